"""Casting a spell: the Formulae test, and what follows a success, a critical or a slip (Z2, Z3)."""

from dataclasses import dataclass, replace

from rules import engine
from rules.conditions import bearing
from rules.conditions.bearing import Borne, Time
from rules.display import Link
from rules.effects import aiming, landing, outlook
from rules.engine import Ask, Chance
from rules.events import Reason, Roll
from rules.refusal import Refusal
from rules.wolves import effects, questions, trials
from rules.wolves.effects import Use
from rules.wolves.magic import spells
from rules.wolves.magic.spells import Composed
from rules.wolves.stance import Plan, Play
from rules.wolves.tests import chances
from rules.wolves.trials import Trial
from rules.words import listed

_BACKLASH, _TWIST = 5, 6
_FIERCE = "A critical is Fierce for free."


@dataclass(frozen=True)
class Casting:
    plan: Plan
    composed: Composed
    on_an_enemy: bool = False


def is_mage(play: Play) -> bool:
    return spells.is_mage(play.sheet(play.actor))


def declare(view: Play, ask: Ask) -> Casting:
    sheet = view.sheet(view.actor)
    composed = spells.ask_spell(view.book, sheet, ask)
    if not spells.has_focus(sheet):
        raise Refusal("A spell needs a focus in hand.")
    test, effect = spells.trial(view, composed), composed.effect()
    odds = chances(test.target.total, test.difficulty)
    saved = sorted(sheet.spells.items())
    bare: Plan = engine.Plan(
        lambda play: None,
        detail=f"{composed.recipe}: {test}.",
        note=idle(composed),
        button="Cast",
        rolls=True,
        odds=lambda: [Chance("to cast", odds.success)],
        links=tuple(Link(spell.name, "cast", {"spell": f"saved-{key}"}) for key, spell in saved),
    )
    if effect is None:
        return Casting(_word(bare, ask, composed, test), composed)

    use = aiming.ask_use(
        view,
        ask,
        composed.spell.name,
        effect,
        barred=lambda key: effects.spent_on(view, effect, key),
    )
    use = replace(use, more=composed.more_bonus())
    fierce = replace(
        use,
        effect=composed.effect(critical=True) or effect,
        more=composed.more_bonus(critical=True),
    )
    on_an_enemy = bool(landing.enemies(view, use)) and landing.is_harmful(view, effect)
    plan = replace(
        bare,
        run=lambda play: _cast(play, composed, test, use, fierce, on_an_enemy),
        headline=f"Cast {use.name}{landing.aimed_at(view, use)[0]}",
    )
    ways = [(odds.plain, use), (odds.critical, fierce)]
    return Casting(
        outlook.shown(view, ask, plan, use, effects.odds, lambda: ways), composed, on_an_enemy
    )


def idle(composed: Composed) -> str:
    names = composed.idle_shapes()
    return f"{listed(names)} would change nothing in this spell." if names else ""


def _cast(
    play: Play, composed: Composed, test: Trial, use: Use, fierce: Use, on_an_enemy: bool
) -> None:
    landing.declare(play, use)
    name, (where, named) = play.name(play.actor), landing.aimed_at(play, use)
    about = [Reason(f"{composed.recipe}. {outlook.about(play, use)}", "Z2", play.actor)]
    result = trials.attempt(
        play,
        test,
        f"{name} casts {use.name}{where}.",
        f"{name} fails to cast {use.name}{where}.",
        *named,
        at_once=on_an_enemy or play.by_gm,
        reasons=about,
        if_critical=Reason(f"{_FIERCE} {outlook.about(play, fierce)}", "Z3", play.actor, _FIERCE),
    )
    if result.success:
        effects.land(play, fierce if result.critical else use)
    else:
        _slip(play, composed)


def _word(bare: Plan, ask: Ask, composed: Composed, test: Trial) -> Plan:
    hint = "Such as “the lock rusts through”."
    words = ask.text("words", "What you mean it to do", required=True, limit=200, help=hint)
    spell = composed.spell.name

    def run(play: Play) -> None:
        name = play.name(play.actor)
        result = trials.attempt(
            play,
            test,
            f"{name} casts {spell}: “{words}”. The GM says what comes of it.",
            f"{name} fails to cast {spell}: “{words}”.",
            at_once=play.by_gm,
            reasons=[Reason(f"{composed.recipe}.", "Z2", play.actor)],
            if_critical=Reason(_FIERCE, "Z3"),
        )
        if result.success:
            how = ", with a critical" if result.critical else ""
            questions.put(
                play, play.actor, "word", f"cast {spell}{how}: “{words}”. What comes of it?"
            )
        else:
            _slip(play, composed)

    return replace(
        bare, run=run, headline=f"Cast {spell}", note="On a success the GM says what comes of it."
    )


def _slip(play: Play, composed: Composed) -> None:
    key, name, spirit = play.actor, play.name(play.actor), play.book.spirits[composed.spell.spirit]
    (face,) = play.dice.roll(1)
    text, verdict = {
        _BACKLASH: (f"{spirit.name} turns on {name}.", "backlash"),
        _TWIST: (f"{name}’s spell twists: the GM will say how.", "a twist"),
    }.get(face, ("Nothing comes of it.", "nothing"))
    why = "After a failure, a 5 brings the spirit’s condition for a round, and a 6 a twist."
    play.tell(
        text, key, rolls=(Roll("Slip", (face,), verdict=verdict),), reasons=(Reason(why, "Z3"),)
    )
    if face == _BACKLASH:
        condition = play.book.conditions[spirit.condition]
        bearing.give(play, key, spirit.condition, Borne(condition, Time("rounds", 1), spirit.name))
    elif face == _TWIST:
        questions.put(play, key, "twist", f"lost hold of {composed.recipe}. What is the twist?")
