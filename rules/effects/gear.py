"""Using a piece of gear that has an effect (E4). A game says what that costs, and how to throw."""

from dataclasses import dataclass
from typing import Any

from rules.effects import landing, outlook
from rules.effects.entries import Usable, effect_of
from rules.effects.landing import Use
from rules.engine import AnyPlay, Ask, Option
from rules.events import Reason
from rules.gear import carrying
from rules.gear.things import Item
from rules.refusal import Refusal


@dataclass(frozen=True)
class Chosen:
    key: str
    thing: Usable
    effect: Any

    @property
    def is_thrown(self) -> bool:
        return self.thing.usage == "thrown" and self.effect.falls_on in ("target", "burst")


def usable(play: AnyPlay) -> dict[str, Item]:
    return {
        key: item
        for key, item in sorted(play.sheet(play.actor).items.items())
        if item.thing.can_be_used and item.place != "ground"
    }


def has_any(play: AnyPlay) -> bool:
    return bool(usable(play))


def ask_item(view: AnyPlay, ask: Ask) -> Chosen:
    options = []
    for key, item in usable(view).items():
        assert isinstance(item.thing, Usable)
        effect = effect_of(view.book.catalogue, item.thing)
        gone = "" if effect else f"The {item.thing.name}’s effect is no longer in the catalogue."
        label = f"{item.thing.name} ({item.quantity})" if item.quantity > 1 else item.thing.name
        options.append(Option(key, label, Chosen(key, item.thing, effect), reason=gone))
    return ask.choice("item", "Item", options, none="" if options else "You have nothing to use.")


def require_free(view: AnyPlay) -> None:
    """For a use from the sheet's own page."""
    view.at_leisure()
    if not view.game.is_standing(view.sheet(view.actor)):
        raise Refusal(f"{view.name(view.actor)} is down.")


def headline(view: AnyPlay, chosen: Chosen, use: Use[Any]) -> str:
    verb = "Throw" if chosen.is_thrown else "Use"
    return f"{verb} the {use.name}{landing.aimed_at(view, use)[0]}"


def spend(play: AnyPlay, chosen: Chosen, use: Use[Any]) -> None:
    """Use it up if that is its way, and tell of it."""
    landing.declare(play, use)
    if chosen.thing.usage != "kept":
        play.set_sheet(use.actor, carrying.removed(play.sheet(use.actor), chosen.key, 1))
    where, named = landing.aimed_at(play, use)
    text = (
        f"{play.name(use.actor)} {'throws' if chosen.is_thrown else 'uses'} the {use.name}{where}."
    )
    play.tell(text, use.actor, *named, reasons=(Reason(outlook.about(play, use), "E4", use.actor),))
