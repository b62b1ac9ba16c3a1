"""Handing out loot, and the hoards in which the GM prepares it (P4)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from rules.engine import Action, AnyPlay, Ask, Option, Plan
from rules.engine.actions import AnyAction
from rules.gear import carrying, stores
from rules.gear.asking import ask_item, loose_goods
from rules.gear.stores import Hoard
from rules.gear.things import Carrier, Item
from rules.words import listed

MOST_MONEY = 1_000_000


def hand_out_loot(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    stash, gear = stores.party_stash(view), _foes_gear(view)
    hoards = {k: h for k, h in stores.of_kind(view, Hoard).items() if not _is_empty(h.sheet)}
    loot = _ask_gear(ask, gear)
    hoard = _ask_which(ask, hoards)
    label = "Anything else" if gear or hoards else "An item"
    things = _ask_things(view, ask, label, {"-none": "Nothing"})
    usual = 0 if gear or hoards or things else 10
    money = ask.number("money", "Money", 0, MOST_MONEY, default=usual)
    if hoard:
        things += [item for _, item in carrying.loose(view.sheet(hoard))]
        money += view.sheet(hoard).money
    if not (loot or things or money):
        ask.reject("Choose some loot, or give an amount.")
    by_owner = defaultdict(list)
    for owner, key in loot:
        by_owner[owner].append(view.sheet(owner).items[key].label)
    # A hoard's name is the GM's own note, and is never told.
    found = [f"{listed(labels)} from {view.name(owner)}" for owner, labels in by_owner.items()]
    found += filter(None, [_in_words(things), view.book.amount(money) if money else ""])
    items = [*(view.sheet(owner).items[key] for owner, key in loot), *things]
    filled = _filled(view.sheet(stash), items, money)

    def run(play: AnyPlay) -> None:
        for owner, key in loot:
            item = play.sheet(owner).items[key]
            play.set_sheet(owner, carrying.removed(play.sheet(owner), key, item.quantity))
        if hoard:
            play.set_sheet(hoard, _gone(play.sheet(hoard)))
        play.set_sheet(stash, filled)
        play.tell(f"Loot for the party’s stash: {'; '.join(found)}.")

    note = "It goes to the party’s stash, where the players share it out."
    return Plan(run, "Hand out loot", note=note, preview=tuple(found), barrier="gift")


def _foes_gear(view: AnyPlay) -> list[Option[tuple[str, str]]]:
    return [
        Option(f"{owner}-{key}", item.label, (owner, key), group=actor.name)
        for owner, actor in view.state.actors.items()
        for key, item in carrying.loose(actor.sheet)
        if actor.foe and not actor.elsewhere and item.thing.price
    ]


def _ask_gear(ask: Ask, gear: Sequence[Option[tuple[str, str]]]) -> list[tuple[str, str]]:
    """Each thing that is taken from the beaten, as its owner's key and its own."""
    which = {"all": "All of it", "some": "Let me choose"}
    if not gear or ask.key("which", "The beaten foes’ gear", which) == "all":
        return [option.value for option in gear]
    return list(ask.many("loot", "From the foes", gear).values())


def _ask_which(ask: Ask, hoards: dict[str, Hoard]) -> str:
    if not (hoards or ask.args.get("hoard")):
        return ""
    options = [Option(key, each.name, key) for key, each in hoards.items()]
    if (given := ask.args.get("hoard")) and given not in ("-none", *hoards):
        options.append(Option(given, "That one", "", reason="That hoard is empty, or is gone."))
    return ask.choice("hoard", "A hoard", [Option("-none", "None", ""), *options])


def _ask_things(view: AnyPlay, ask: Ask, label: str, first: dict[str, str]) -> list[Item]:
    """Some of one thing, from the catalogue or made up. `first` are choices of nothing."""
    book = view.book
    options = [Option(key, text, key) for key, text in first.items()]
    options.append(Option("-own", "Something made up", "-own"))
    options += (Option(x.key, x.label, x.key, group=x.group) for x in loose_goods(book))
    key = ask.choice("thing", label, options, default=next(iter(first or book.goods), ""))
    if key in first:
        return []
    if key == "-own":
        name = ask.text("name", "Name", required=True, limit=60)
        description = ask.text("description", "Description", limit=400)
        price = ask.number("price", "Its price", 0, MOST_MONEY, help="0 if nobody would buy it.")
        thing = book.plain_gear(
            name=name[:60] or "Item", description=description[:400], price=price
        )
    else:
        thing = book.goods[key]
    item: Item = book.bundle(thing)
    number = ask.number("number", "How many", 1, 999 if thing.stacks else 20)
    return [replace(item, quantity=item.quantity * number)] if thing.stacks else [item] * number


def _in_words(items: Iterable[Item]) -> str:
    totals = Counter[str]()
    for item in items:
        totals[item.thing.name] += item.quantity
    return listed(name if n == 1 else f"{name} × {n}" for name, n in totals.items())


def _filled(sheet: Carrier, items: Iterable[Item], money: int = 0) -> Carrier:
    return reduce(carrying.added, items, replace(sheet, money=sheet.money + money))


def _is_empty(sheet: Carrier) -> bool:
    return not (sheet.money or sheet.items)


def _gone(sheet: Carrier) -> Carrier:
    return replace(sheet, items={}, money=0, closed=True)


def add_to_hoard(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    key, hoard = _ask_hoard(view, ask)
    things = _ask_things(view, ask, "What", {})
    what = _in_words(things)
    plan = _secretly(key, _filled(hoard.sheet, things), f"puts {what} in “{hoard.name}”")
    return replace(
        plan, headline=f"Add {what}", button="Add", note=view.book.about(things[0].thing)
    )


def set_hoard_money(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    key, hoard = _ask_hoard(view, ask)
    money = ask.number("money", "Money", 0, MOST_MONEY, default=hoard.sheet.money)
    told = f"sets the money in “{hoard.name}” to {view.book.amount(money)}"
    return replace(_secretly(key, replace(hoard.sheet, money=money), told), button="Save")


def take_from_hoard(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    key, hoard = _ask_hoard(view, ask)
    held, item = ask_item(ask, hoard.sheet.items.items(), "There is nothing in it.")
    sheet = carrying.removed(hoard.sheet, held, item.quantity)
    return _secretly(key, sheet, f"takes {item.label} out of “{hoard.name}”")


def discard_hoard(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    key, hoard = _ask_hoard(view, ask)
    return _secretly(key, _gone(hoard.sheet), f"discards “{hoard.name}”")


def _ask_hoard(view: AnyPlay, ask: Ask) -> tuple[str, Hoard]:
    options = (Option(k, h.name, (k, h)) for k, h in stores.of_kind(view, Hoard).items())
    return ask.choice("hoard", "Hoard", options, none="There is no hoard.")


def _secretly(key: str, sheet: Carrier, told: str) -> Plan[AnyPlay]:
    def run(play: AnyPlay) -> None:
        play.set_sheet(key, sheet)
        play.tell(f"The GM {told}.")

    return Plan(run, audience="gm")


def _has_hoards(view: AnyPlay) -> bool:
    return bool(stores.of_kind(view, Hoard))


HOARD_ACTIONS: list[AnyAction] = [
    Action(key, label, plan, "aside", applies=_has_hoards, who="gm")
    for key, label, plan in (
        ("add_to_hoard", "Add a thing", add_to_hoard),
        ("set_hoard_money", "Set the money", set_hoard_money),
        ("take_from_hoard", "Take out", take_from_hoard),
        ("discard_hoard", "Discard", discard_hoard),
    )
]
