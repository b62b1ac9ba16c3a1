"""Belongings in the display vocabulary."""

from dataclasses import replace

from rules.display import Link, Row, Section
from rules.gear import carrying
from rules.gear.stock import Stock
from rules.gear.things import Carrier


def in_use(sheet: Carrier) -> str:
    names = []
    for key, item in sorted(sheet.items.items()):
        if item.place == "ready":
            spare = sum(sheet.items[o.key].quantity for o in carrying.ammunition_for(sheet, key))
            name = item.thing.name
            names.append(f"{name} ({item.charge}, {spare} spare)" if item.fires else name)
    return " · ".join(names) or "Unarmed"


def section(book: Stock, sheet: Carrier) -> Section:
    keys = sorted(sheet.items, key=lambda key: (sheet.items[key].place != "ready", key))
    return Section(
        "Gear",
        (Row(_money(book), str(sheet.money)), *(_row(book, sheet, key) for key in keys)),
        links=(
            Link("Buy", "buy"),
            Link("Pay", "pay"),
            Link("Add your own", "custom"),
            Link("Give", "give"),
            Link("Stash", "take"),
        ),
    )


def without_shop(section: Section) -> Section:
    """For someone who cannot buy."""
    links = (each for each in section.links if each.action not in ("buy", "pay"))
    return replace(section, links=tuple(links))


def stash(book: Stock, sheet: Carrier) -> Section:
    take_money = (Link("Take", "take", {"item": "-money"}),)
    rows = [Row(_money(book), str(sheet.money), links=take_money)] if sheet.money else []
    for key, item in carrying.loose(sheet):
        note = book.facts(item.thing) or item.thing.description
        take = Link("Take", "take", {"item": key}, at_once=item.quantity == 1)
        rows.append(Row(item.label, note=note, links=(take,)))
    return Section("The party’s stash", tuple(rows), empty="Empty. Give things to it from a sheet.")


def _money(book: Stock) -> str:
    return book.money[:1].upper() + book.money[1:]


def _row(book: Stock, sheet: Carrier, key: str) -> Row:
    item, args, links = sheet.items[key], {"item": key}, []
    if item.thing.can_be_used:
        links.append(Link("Use", "use", args))
    if not item.thing.is_natural:
        if item.place == "ready":
            links.append(Link("Put away" if item.hands else "Take off", "stow", args, at_once=True))
        elif not item.thing.stacks:
            links.append(Link("Hold" if item.hands else "Wear", "ready", args, at_once=True))
        if not item.is_full:
            links.append(Link("Load", "load", args))
        links += [
            Link("Give", "give", args),
            Link("Sell" if item.thing.price else "Discard", "sell", args),
        ]
    note = book.facts(item.thing) or item.thing.description
    return Row(item.label, item.whereabouts, note, links=tuple(links))
