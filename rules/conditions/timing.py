"""Counting conditions down: by turns in a fight, and by rounds of posting or hours outside one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from rules.conditions.bearing import Time, borne, end
from rules.engine import Actor, AnyPlay, Ask, Play, State
from rules.events import Reason
from rules.system import AnyGame
from rules.words import count, listed

_OVER = "Its time is up."


def begin_turn(play: AnyPlay, key: str) -> None:
    if on := borne(play.sheet(key)):
        play.change_combatant(key, counting=tuple(on))
        _suffer_a_round(play, key)


def end_turn(play: AnyPlay, key: str) -> None:
    """Count a round for what the turn began with. A second call counts nothing."""
    if slots := play.combatant(key).counting:
        play.change_combatant(key, counting=())
        _count(play, key, slots, "rounds", 1)


def end_fight(play: AnyPlay, key: str) -> None:
    actor = play.state.actors[key]
    if actor.foe and not actor.person:
        # Nobody passes rounds for them afterwards.
        elapse(play, key, 0)
    for slot, each in borne(play.sheet(key)).items():
        if each.time.unit == "fight":
            _expire(play, key, slot, "It lasted until the fight ended.")


def pass_round(play: AnyPlay, key: str) -> None:
    """A round of posting."""
    _suffer_a_round(play, key)
    _count(play, key, borne(play.sheet(key)), "rounds", 1)


def elapse(play: AnyPlay, key: str, hours: int) -> None:
    """A break, or more. The rounds that are left play out first."""
    for slot, each in borne(play.sheet(key)).items():
        if each.time.unit == "rounds":
            cause = f"{each.condition.name}, for {count(each.time.number, 'more round')}"
            _suffer(play, key, each.condition.damage * each.time.number, cause)
        if each.time.unit in ("rounds", "fight"):
            _expire(play, key, slot, _OVER)
    if hours:
        _count(play, key, borne(play.sheet(key)), "hours", hours)


def after(game: AnyGame, sheet: Any, *, rounds: int = 0, hours: int = 0) -> Any:
    """A sheet once so many rounds have passed or, with none, a break or so many hours."""
    if not borne(sheet):
        return sheet
    play = Play(game, State({"": Actor("", sheet)}))
    for _ in range(rounds):
        pass_round(play, "")
    if not rounds:
        elapse(play, "", hours)
    return play.sheet("")


def reject_endless_harm(view: AnyPlay, ask: Ask, keys: Iterable[str]) -> None:
    """Hours cannot pass over a condition that would deal damage in every round of them."""
    harmed = [
        f"{view.name(key)} ({each.condition.name})"
        for key in keys
        for each in borne(view.sheet(key)).values()
        if each.condition.damage and each.time.unit in ("hours", "removed")
    ]
    if harmed:
        ask.reject(f"Still taking damage each round: {listed(harmed)}. Pass rounds, or end it.")


def changes(before: Any, later: Any) -> Iterator[str]:
    """For the preview of passing time."""
    left = borne(later)
    for slot, each in borne(before).items():
        if slot not in left:
            yield f"{each.condition.name} ends"
        elif left[slot].time != each.time:
            yield f"{each.condition.name} has {left[slot].time} left"


def _suffer_a_round(play: AnyPlay, key: str) -> None:
    for each in borne(play.sheet(key)).values():
        _suffer(play, key, each.condition.damage, each.condition.name)


def _suffer(play: AnyPlay, key: str, damage: int, cause: str) -> None:
    before, name = play.sheet(key), play.name(key)
    if not damage or (hurt := play.game.wasted(before, damage)) == before:
        return
    play.set_sheet(key, hurt)
    play.tell(
        f"{name} takes {damage} damage ({cause}).",
        key,
        plain=f"{name} is hurt ({cause}).",
        reasons=(Reason("A condition’s damage passes armour, and leaves no injury.", "E1"),),
    )
    play.game.after_edit(play, key, before)


def _count(play: AnyPlay, key: str, slots: Iterable[str], unit: str, passed: int) -> None:
    for slot in slots:
        held = play.sheet(key).conditions
        each = held.get(slot)
        if each is None or each.time.unit != unit:
            continue
        if each.time.number <= passed:
            _expire(play, key, slot, _OVER)
        else:
            left = replace(each, time=Time(each.time.unit, each.time.number - passed))
            play.change_sheet(key, conditions={**held, slot: left})


def _expire(play: AnyPlay, key: str, slot: str, why: str) -> None:
    """A condition that lowers Endurance can be what killed them, and then it stays."""
    sheet = play.sheet(key)
    freed = replace(sheet, conditions={k: v for k, v in sheet.conditions.items() if k != slot})
    if play.game.is_alive(sheet) or not play.game.is_alive(freed):
        end(play, key, slot, why)
