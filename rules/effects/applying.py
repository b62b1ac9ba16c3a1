"""The GM lets any effect of the catalogue fall on anyone: a trap, a twist, a ruling."""

from collections.abc import Callable
from typing import Any

from rules.effects import aiming, landing, outlook
from rules.effects.landing import Use
from rules.engine import Action, AnyPlay, Ask, Option, Plan
from rules.engine.actions import AnyAction

Land = Callable[[Any, Any], None]
"""A game's way to resolve a `Use` for each one who is caught."""


def options(view: AnyPlay) -> list[Option[Any]]:
    """Not those that give a spirit's condition, which need a caster."""
    return [
        Option(key, effect.name, effect)
        for key, effect in view.book.catalogue["effects"].items()
        if not effect.gives or landing.condition_of(view, effect)
    ]


def ask_whom(view: AnyPlay, ask: Ask, effect: Any) -> Use[Any]:
    """The character whom the GM has picked out is ticked to begin with."""
    labels = aiming.everyone(view) if _is_at_hand(view) else {view.actor: view.name(view.actor)}
    options = (Option(key, label, key) for key, label in labels.items())
    keys = tuple(ask.many("who", "On", options, default=[view.actor]))
    if not keys:
        ask.reject("Tick whom it falls on.")
    return aiming.ask_skill(view, ask, Use("", effect.name, effect, keys))


def _is_at_hand(view: AnyPlay) -> bool:
    """Someone who is in a fight is alone on their sheet's own page."""
    return view.actor in view.fight.keys or not view.state.actors[view.actor].in_fight


def action(land: Land) -> AnyAction:
    def plan(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
        effect = ask.choice("effect", "Effect", options(view), none="The catalogue has no effects.")
        use = ask_whom(view, ask, effect)
        return Plan(
            lambda play: land(play, use),
            f"Apply {effect.name}",
            note=outlook.about(view, use),
            button="Apply",
            rolls=True,
        )

    return Action("effect", "Apply an effect", plan, "override", "E2", _is_alive)


def _is_alive(play: AnyPlay) -> bool:
    return not play.state.actors[play.actor].stash and play.game.is_alive(play.sheet(play.actor))
