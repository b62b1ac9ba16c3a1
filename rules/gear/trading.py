"""Giving and readying things outside a fight, and the list of all actions on belongings."""

from dataclasses import replace

from rules.engine import Action, AnyPlay, Ask, Option, Plan
from rules.engine.actions import AnyAction
from rules.engine.edits import edit, quietly
from rules.gear import carrying, discounts, shopkeeping
from rules.gear.asking import ask_item, ask_quantity, at_leisure, living
from rules.gear.loot import HOARD_ACTIONS, hand_out_loot
from rules.gear.paying import pay
from rules.gear.shopping import buy, sell
from rules.gear.stores import is_party_stash, party_stash
from rules.gear.things import Item
from rules.refusal import Refusal


def add_custom(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    sheet = view.sheet(view.actor)
    name = ask.text("name", "Name", required=True, limit=60)
    description = ask.text("description", "Description", limit=400)
    thing = view.book.plain_gear(name=name[:60] or "Item", description=description[:400])
    quantity = ask.number("quantity", "How many", 1, 999)
    added = carrying.added(sheet, view.book.item_type(thing, quantity, made_up=True))
    note = "It has no numbers. For a weapon or armour of your own, ask the GM."
    return quietly(added, "Add something of your own", "Add", note)


def ready(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    sheet = at_leisure(view)
    options = [
        Option(key, item.thing.name, key, reason=carrying.no_hands_for(sheet, item))
        for key, item in sorted(sheet.items.items())
        if item.place != "ready" and not item.thing.stacks
    ]
    key = ask.choice("item", "Item", options, none="" if options else "Everything is ready.")
    return quietly(carrying.moved(sheet, key, "ready"), "Hold or wear something", "Ready")


def stow(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    sheet = at_leisure(view)
    key, _ = ask_item(
        ask,
        (pair for pair in carrying.loose(sheet) if pair[1].place == "ready"),
        "Everything is packed.",
    )
    return quietly(carrying.moved(sheet, key, "pack"), "Put something away", "Put away")


def load(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    sheet = at_leisure(view)
    weapons = carrying.reloadable(sheet, in_hand=False)
    key = ask.choice("item", "Weapon", weapons, none="" if weapons else "You have nothing to load.")
    shot = ask.choice("ammunition", "Ammunition", carrying.ammunition_for(sheet, key), follows=True)
    return quietly(
        carrying.loaded(sheet, key, shot), f"Load the {sheet.items[key].thing.name}", "Load"
    )


def give(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    at_leisure(view)
    free = {
        key: actor
        for key, actor in view.state.actors.items()
        if key != view.actor and not actor.in_fight
    }
    takers = {k: each.name for k, each in free.items() if is_party_stash(each) or k in view.party()}
    return _transfer(view, ask, view.actor, ask.key("to", "To", takers, none="Nobody can take it."))


def take(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    living(view)
    if party_stash(view) == view.actor:
        raise Refusal("The stash cannot take from itself.")
    return _transfer(view, ask, party_stash(view), view.actor)


def _transfer(view: AnyPlay, ask: Ask, giver: str, taker: str) -> Plan[AnyPlay]:
    source, sink, taking = view.sheet(giver), view.sheet(taker), taker == view.actor
    options: list[Option[tuple[str, Item] | None]] = [
        Option(key, item.label, (key, item)) for key, item in carrying.loose(source)
    ]
    if source.money > 0:
        options.append(Option[tuple[str, Item] | None]("-money", view.book.money, None))
    chosen = ask.choice(
        "item", "What", options, none="The stash is empty." if taking else "You have nothing."
    )
    if chosen is None:
        amount = ask.number(
            "amount", "How many", 1, source.money, default=source.money if taking else 1
        )
        source, sink = (
            replace(source, money=source.money - amount),
            replace(sink, money=sink.money + amount),
        )
        what = view.book.amount(amount)
    else:
        item = ask_quantity(ask, chosen[1])
        source, sink = (
            carrying.removed(source, chosen[0], item.quantity),
            carrying.added(sink, item),
        )
        what = item.label
    verb, rest = (
        ("take", f"from {view.name(giver)}") if taking else ("give", f"to {view.name(taker)}")
    )
    rest = rest.replace(" The party", " the party")

    def run(play: AnyPlay) -> None:
        play.set_sheet(giver, source)
        play.set_sheet(taker, sink)
        play.tell(f"{play.name(play.actor)} {verb}s {what} {rest}.", giver, taker)

    return Plan(run, f"{verb.capitalize()} {what} {rest}", button=verb.capitalize(), barrier="gift")


def set_money(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    sheet, name = view.sheet(view.actor), view.name(view.actor)
    money = ask.number("money", "Money", 0, 100_000_000, default=sheet.money)
    told = f"sets {name}’s {view.book.money} from {sheet.money} to {money}"
    return edit(view, ask, f"Set {name}’s money", replace(sheet, money=money), told)


def grant_item(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    book, name = view.book, view.name(view.actor)
    options = (
        Option(key, thing.name, thing, group=shelf.capitalize())
        for shelf in book.shelves
        for key, thing in book.catalogue[shelf].items()
    )
    item = book.bundle(ask.choice("thing", "Item", options, none="The catalogue has no gear."))
    sheet = carrying.added(view.sheet(view.actor), item)
    return edit(view, ask, f"Give {name} {item.label}", sheet, f"gives {name} {item.label}")


def take_item(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    sheet, name = view.sheet(view.actor), view.name(view.actor)
    key, item = ask_item(ask, sheet.items.items(), f"{name} has nothing.")
    taken = carrying.removed(sheet, key, item.quantity)
    return edit(
        view, ask, f"Take {item.label} from {name}", taken, f"takes {item.label} from {name}"
    )


ACTIONS: list[AnyAction] = [
    Action("buy", "Buy", buy, "aside"),
    Action("sell", "Sell", sell, "aside"),
    Action("pay", "Pay", pay, "aside", "P1"),
    Action("custom", "Add your own", add_custom, "aside"),
    Action("ready", "Ready", ready, "aside"),
    Action("stow", "Put away", stow, "aside"),
    Action("load", "Load", load, "aside"),
    Action("give", "Give", give, "aside"),
    Action("take", "Take from the stash", take, "aside"),
    Action("loot", "Hand out loot", hand_out_loot, "table"),
    Action("set_money", "Set money", set_money, "override"),
    Action("grant_item", "Give an item", grant_item, "override"),
    Action("take_item", "Take an item", take_item, "override"),
    Action(
        "discount",
        "Grant a discount",
        discounts.grant,
        "aside",
        "P3",
        applies=discounts.applies,
        who="gm_on_character",
    ),
    *shopkeeping.ACTIONS,
    *HOARD_ACTIONS,
]

# The keys of the actions that need each kind of `stores.Store` in their state.
WITH_SHOPS = {"buy", "sell", "discount", *(each.key for each in shopkeeping.ACTIONS)}
WITH_HOARDS = {"loot", *(each.key for each in HOARD_ACTIONS)}
WITH_PAYEES = {"pay"}
