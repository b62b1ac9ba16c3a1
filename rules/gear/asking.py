"""The checks and questions that many actions on belongings begin with."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rules.engine import AnyPlay, Ask, Option
from rules.gear.stock import Stock
from rules.gear.things import Carrier, Goods, Item
from rules.refusal import Refusal


def at_leisure(view: AnyPlay) -> Carrier:
    return _outside_a_fight(
        view, "You are in a fight. Do it there on your turn, or wait for the end."
    )


def living(view: AnyPlay) -> Carrier:
    """What the dead leave can be given away, but they make no bargains."""
    if not (view.state.actors[view.actor].stash or view.game.is_alive(view.sheet(view.actor))):
        raise Refusal(f"{view.name(view.actor)} is dead.")
    return _outside_a_fight(view, "That must wait for the end of the fight.")


def _outside_a_fight(view: AnyPlay, otherwise: str) -> Carrier:
    if view.state.actors[view.actor].in_fight and not view.by_gm:
        raise Refusal(otherwise)
    sheet: Carrier = view.sheet(view.actor)
    return sheet


def ask_item(ask: Ask, items: Iterable[tuple[str, Item]], none: str) -> tuple[str, Item]:
    options = (Option(key, item.label, (key, item)) for key, item in sorted(items))
    return ask.choice("item", "Item", options, none=none)


def ask_quantity(ask: Ask, item: Item) -> Item:
    if item.quantity == 1:
        return item
    return replace(
        item, quantity=ask.number("quantity", "How many", 1, item.quantity, default=item.quantity)
    )


def loose_goods(book: Stock) -> Iterator[Option[Goods]]:
    """All in the catalogue that can change hands, priced or not."""
    for shelf in book.shelves:
        for key in book.catalogue[shelf]:
            if not (thing := book.goods[key]).is_natural:
                yield Option(key, book.bundle(thing).label, thing, group=shelf.capitalize())
