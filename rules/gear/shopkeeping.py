"""The GM's running of a shop: what it sells, at what price, and whether it is open (P2)."""

from dataclasses import replace

from rules.engine import Action, AnyPlay, Ask, Option, Plan
from rules.engine.actions import AnyAction
from rules.gear import stores
from rules.gear.asking import loose_goods
from rules.gear.stores import GENERAL, Shop
from rules.gear.things import Carrier
from rules.gear.wares import Ware
from rules.refusal import Refusal
from rules.words import count, listed

MOST_WARES, MOST_STOCK, DEAREST = 200, 999, 1_000_000


def add_wares(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    key, shop = _ask_shop(view, ask)
    book, sheet = view.book, shop.sheet
    options = [
        replace(each, label=f"{each.label} ({each.value.price or 'no price yet'})")
        for each in loose_goods(book)
        if each.key not in sheet.wares
    ]
    if not options:
        raise Refusal("It sells everything in the catalogue already.")
    # What has gone from the catalogue is on no shelf, and must not take up room.
    wares = {each: ware for each, ware in sheet.wares.items() if each in book.goods}
    things = ask.many("things", "From the catalogue", options)
    if not things:
        ask.reject("Tick what it sells.")
    elif len(wares) + len(things) > MOST_WARES:
        ask.reject(f"A shop sells at most {MOST_WARES} kinds of thing.")
    percent = ask.number("percent", "Prices", 1, 1000, default=100, help="Per cent of the usual.")
    number = ask.number("number", "How many of each", 0, MOST_STOCK, help="0 for no limit.")
    for each, thing in things.items():
        price = min(-(-thing.price * percent // 100), DEAREST)
        wares[each] = Ware(price, limited=number > 0)
    sheet = replace(sheet, wares=wares)
    for each in things:
        sheet = _with_stock(sheet, each, number)
    names = [thing.name for thing in things.values()]
    what = listed(names) if 0 < len(names) < 6 else count(len(names), "thing")
    return _plan(key, shop, sheet, "Add wares", f"adds {what} to {shop.name}", "Add")


def set_price(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    key, shop = _ask_shop(view, ask)
    each, name = _ask_ware(view, ask, shop)
    ware, hint = shop.sheet.wares[each], "0 hides it from players."
    price = ask.number("price", "Price", 0, DEAREST, default=ware.price, help=hint)
    sheet = replace(shop.sheet, wares={**shop.sheet.wares, each: replace(ware, price=price)})
    told = f"prices {name} at {view.book.amount(price)} in {shop.name}"
    return _plan(key, shop, sheet, f"The price of {name}", told)


def set_stock(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    key, shop = _ask_shop(view, ask)
    each, name = _ask_ware(view, ask, shop)
    ware, left = shop.sheet.wares[each], 0
    if limited := ask.flag("limited", "It can run out", default=ware.limited):
        had = shop.sheet.stock.get(each, 0) if ware.limited else 1
        left = ask.number("number", "How many are left", 0, MOST_STOCK, default=had)
    sheet = replace(shop.sheet, wares={**shop.sheet.wares, each: replace(ware, limited=limited)})
    told = f"sets the stock of {name} in {shop.name} to {left if limited else 'no limit'}"
    return _plan(key, shop, _with_stock(sheet, each, left), f"The stock of {name}", told)


def remove_ware(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    key, shop = _ask_shop(view, ask)
    each, name = _ask_ware(view, ask, shop)
    sheet = replace(shop.sheet, wares={k: w for k, w in shop.sheet.wares.items() if k != each})
    told = f"removes {name} from {shop.name}"
    return _plan(key, shop, _with_stock(sheet, each, 0), f"Remove {name}", told, "Remove")


def open_shop(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    return _set_closed(view, ask, closed=False)


def close_shop(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    return _set_closed(view, ask, closed=True)


def _set_closed(view: AnyPlay, ask: Ask, *, closed: bool) -> Plan[AnyPlay]:
    key, shop = _ask_shop(view, ask, general=True)
    verb, now = ("Close", "closed") if closed else ("Open", "open")
    if shop.sheet.closed == closed:
        raise Refusal(f"{shop.name} is {now} already.")
    subject = shop.name if key == GENERAL else f"The shop at {shop.name}"

    def run(play: AnyPlay) -> None:
        play.change_sheet(key, closed=closed)
        play.tell(f"{subject} is {now}.")

    return Plan(run, f"{verb} the shop", audience="table" if shop.is_known else "gm")


def _ask_shop(view: AnyPlay, ask: Ask, *, general: bool = False) -> tuple[str, Shop]:
    """The general shop's wares and prices are the catalogue's, and are edited there."""
    shops = stores.of_kind(view, Shop).items()
    options = (Option(k, shop.name, (k, shop)) for k, shop in shops if general or k != GENERAL)
    return ask.choice("shop", "Shop", options, none="No place is a shop.")


def _ask_ware(view: AnyPlay, ask: Ask, shop: Shop) -> tuple[str, str]:
    names = {key: each.name for key, each in view.book.goods.items() if key in shop.sheet.wares}
    key = ask.key("thing", "Ware", names, none="It sells nothing yet.")
    return key, names[key]


def _with_stock(sheet: Carrier, key: str, left: int) -> Carrier:
    return replace(sheet, stock={k: n for k, n in {**sheet.stock, key: left}.items() if n})


def _plan(
    key: str, shop: Shop, sheet: Carrier, headline: str, told: str, button: str = "Save"
) -> Plan[AnyPlay]:
    """Only the GM reads of it, but the pages of those who can see the shelves are redrawn."""

    def run(play: AnyPlay) -> None:
        play.set_sheet(key, sheet)
        play.tell(f"The GM {told}.", gm_only=True)

    is_seen = shop.is_known and not sheet.closed
    return Plan(run, headline, button=button, audience="table" if is_seen else "gm", barrier="edit")


def _has_shops(view: AnyPlay) -> bool:
    return bool(stores.of_kind(view, Shop))


ACTIONS: list[AnyAction] = [
    Action(key, label, plan, "aside", applies=_has_shops, who="gm")
    for key, label, plan in (
        ("add_wares", "Add wares", add_wares),
        ("set_price", "Price", set_price),
        ("set_stock", "Stock", set_stock),
        ("remove_ware", "Remove", remove_ware),
        ("open_shop", "Open the shop", open_shop),
        ("close_shop", "Close the shop", close_shop),
    )
]
