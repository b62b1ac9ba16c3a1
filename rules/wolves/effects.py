"""What an effect does to someone in this game: a wound test, healing, and Fortitude (E2, E3)."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from rules.display import Modifier, Sum
from rules.effects import landing
from rules.engine import Chance
from rules.events import Dealt, Reason
from rules.wolves import harm, numbers, trials
from rules.wolves.entries import Effect
from rules.wolves.stance import Play
from rules.wolves.tests import Difficulty, chances, roll_test, success_odds
from rules.wolves.trials import Trial

Use: TypeAlias = landing.Use[Effect]


def land(play: Play, use: Use) -> None:
    for key in landing.arrive(play, use):
        _fall_on(play, landing.as_noticed(play, use), key)


def spent_on(play: Play, effect: Effect, key: str) -> str:
    """Why an effect would do nothing for someone today; empty if it would."""
    if effect.once_a_day and effect.name in play.sheet(key).had_today:
        return f"{play.name(key)} has had {effect.name} today."
    return ""


def odds(view: Play, use: Use, key: str) -> Iterator[Chance]:
    effect, sheet = use.effect, view.sheet(key)
    if not landing.is_harmful(view, effect):
        return
    resistance = _resistance(view, effect, key)
    holds = Fraction(not spent_on(view, effect, key))
    if resistance:
        holds *= 1 - success_odds(resistance.target.total, resistance.difficulty)
    if not effect.damage:
        yield Chance("to take hold", holds)
        return
    test = _wound_test(view, use, key)
    wound = chances(test.target.total, test.difficulty)
    yield Chance("to hurt", holds * wound.success)
    if view.knows(key):
        awake = numbers.is_conscious(sheet)
        left = numbers.endurance(sheet) + (0 if awake else numbers.DEATH_MARGIN) - sheet.damage
        fells = (chance for more, chance in enumerate(wound) if effect.damage + more >= left)
        yield Chance("to fell" if awake else "to kill", holds * sum(fells, Fraction()))


def _fall_on(play: Play, use: Use, key: str) -> None:
    effect, name = use.effect, play.name(key)
    if why := spent_on(play, effect, key):
        play.tell(why, key, reasons=(Reason("It works once a day for each person.", "E2"),))
        return
    if effect.once_a_day:
        play.change_sheet(key, had_today=(*play.sheet(key).had_today, effect.name))
    if test := _resistance(play, effect, key):
        told = f"{name} shakes off the {use.name}.", f"{name} fails to resist the {use.name}."
        if trials.attempt(play, test, *told).success:
            return
    if effect.damage and not _wound(play, use, key):
        return
    if effect.healing:
        _heal(play, use, key)
    landing.change_conditions(play, use, key)


def _resistance(play: Play, effect: Effect, key: str) -> Trial | None:
    if not (effect.resisted and numbers.is_conscious(play.sheet(key))):
        return None
    difficulty = Difficulty(effect.resisted)
    source = Reason(f"Resisting {effect.name} is {difficulty.label}", "E2")
    return trials.ruled(play, trials.trial(play, key, "fortitude", difficulty, source))


def _wound_test(play: Play, use: Use, key: str) -> Trial:
    power = Sum((Modifier("Power", use.effect.power, "E2"),))
    return Trial(use.actor, "", power, *harm.armour_of(play, key))


def _wound(play: Play, use: Use, key: str) -> bool:
    test, before = _wound_test(play, use, key), play.sheet(key)
    result = roll_test(test.target.total, test.difficulty, play.dice)
    rolls, reasons = [trials.shown("Wound", result, use.actor)], [*test.reasons("Wound test")]
    what, user = landing.subject(play, use)
    damage = use.effect.damage + result.critical if result.success else 0
    text, plain = f"{what} hits {play.name(key)}, but does no harm.", ""
    if damage:
        blow = harm.deal_blow(play, key, damage)
        rolls += blow.rolls
        reasons.append(Reason(f"{use.name}: {use.effect.damage} damage.", "E2"))
        reasons += [Reason("A critical: 1 more damage.", "H4")] if result.critical else []
        reasons += blow.reasons
        text = f"{what} hits {play.name(key)}: {damage} damage, {blow.words}."
        plain = f"{what} hits {play.name(key)}: {blow.words}."
    dealt = Dealt(use.actor, damage) if use.actor else None
    play.tell(
        text, *user, key, plain=plain, rolls=tuple(rolls), reasons=tuple(reasons), dealt=dealt
    )
    if damage:
        harm.tell_change(play, key, before)
    return bool(damage)


def _heal(play: Play, use: Use, key: str) -> None:
    before, name, points = play.sheet(key), play.name(key), use.effect.healing
    play.set_sheet(key, replace(before, damage=max(before.damage - points, 0), stable=True))
    stops = ", and stops the bleeding" if numbers.is_bleeding(before) else ""
    play.tell(
        f"The {use.name} heals {name} of up to {points} damage{stops}.",
        key,
        plain=f"The {use.name} heals {name}{stops}.",
        reasons=(Reason("Healing stabilises, and takes off damage. Injuries stay.", "E2"),),
    )
    harm.tell_change(play, key, before)
