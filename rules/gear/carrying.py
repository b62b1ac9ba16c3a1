"""Changes to what a sheet holds."""

import re
from dataclasses import replace
from itertools import count
from typing import TypeVar

from rules.engine import Option
from rules.gear.things import Carrier, Item, Place, Supply
from rules.refusal import Refusal

C = TypeVar("C", bound=Carrier)

MOST_ITEMS = 200


def changed(sheet: C, key: str, item: Item) -> C:
    return replace(sheet, items={**sheet.items, key: item})


def moved(sheet: C, key: str, place: Place) -> C:
    return changed(sheet, key, replace(sheet.items[key], place=place))


def added(sheet: C, item: Item, *, ready: bool = False) -> C:
    """With the item in its pack; or, if asked and there are hands for it, ready."""
    thing = item.thing
    for key, held in sorted(sheet.items.items()):
        if thing.stacks and (held.thing, held.made_up) == (thing, item.made_up):
            return changed(sheet, key, replace(held, quantity=held.quantity + item.quantity))
    if len(sheet.items) >= MOST_ITEMS:
        raise Refusal(f"A sheet holds at most {MOST_ITEMS} kinds of thing.")
    stem = re.sub(r"[^a-z0-9]+", "_", thing.name.lower()).strip("_")[:40] or "item"
    keys = (stem if n == 1 else f"{stem}_{n}" for n in count(1))
    key = next(key for key in keys if key not in sheet.items)
    ready = (ready or thing.is_natural) and not thing.stacks and item.hands <= sheet.free_hands
    return changed(sheet, key, replace(item, place="ready" if ready else "pack"))


def removed(sheet: C, key: str, quantity: int) -> C:
    item = sheet.items[key]
    if quantity < item.quantity:
        return changed(sheet, key, replace(item, quantity=item.quantity - quantity))
    return replace(sheet, items={k: held for k, held in sheet.items.items() if k != key})


def loose(sheet: Carrier) -> list[tuple[str, Item]]:
    """What can change hands: not teeth."""
    return [(key, item) for key, item in sorted(sheet.items.items()) if not item.thing.is_natural]


def no_hands_for(sheet: Carrier, item: Item) -> str:
    if item.hands <= sheet.free_hands:
        return ""
    return f"The {item.thing.name} needs {'both hands' if item.hands == 2 else 'a free hand'}."


def ammunition_for(sheet: Carrier, weapon: str) -> list[Option[str]]:
    sort = sheet.items[weapon].fires.lower()
    return [
        Option(key, item.label, key)
        for key, item in sorted(sheet.items.items())
        if isinstance(item.thing, Supply) and item.thing.sort.lower() == sort
    ]


def reloadable(sheet: Carrier, *, in_hand: bool) -> list[Option[str]]:
    options = []
    for key, item in sorted(sheet.items.items()):
        name, reason = item.thing.name, ""
        if item.is_full:
            reason = f"The {name} is loaded."
        elif in_hand and item.place != "ready":
            reason = f"The {name} is not in hand."
        elif not ammunition_for(sheet, key):
            reason = f"There are no {item.fires} left."
        if item.fires:
            options.append(Option(key, name, key, reason=reason))
    return options


def loaded(sheet: C, weapon: str, ammunition: str) -> C:
    item, taken = sheet.items[weapon].loaded_from(sheet.items[ammunition])
    return removed(changed(sheet, weapon, item), ammunition, taken)


def all_loaded(sheet: C) -> C:
    for key in (option.key for option in reloadable(sheet, in_hand=False)):
        if not sheet.items[key].is_full and (shots := ammunition_for(sheet, key)):
            sheet = loaded(sheet, key, shots[0].key)
    return sheet
