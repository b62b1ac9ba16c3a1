"""Buying and selling (P2)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.engine import AnyPlay, Ask, Option, Plan
from rules.events import Reason
from rules.gear import carrying, stores
from rules.gear.asking import ask_item, ask_quantity, living
from rules.gear.stock import Stock
from rules.gear.stores import GENERAL
from rules.gear.things import Carrier, Goods
from rules.gear.wares import Discount, Ware
from rules.refusal import Refusal

MOST_AT_ONCE = 99


@dataclass(frozen=True)
class Listing:
    """One thing on a shop's shelves, as it is offered to one buyer."""

    key: str
    shelf: str
    thing: Goods
    label: str
    full_price: int
    price: int
    """After the buyer's discount."""
    left: int | None
    """None if there is no limit."""
    held: int
    """How many the buyer has already."""
    lacking: int
    """How much more money the buyer would need."""

    @property
    def reason(self) -> str:
        """Why it cannot be bought."""
        if self.left == 0:
            return f"The {self.thing.name} is sold out."
        return f"The {self.thing.name} costs {self.price}." if self.lacking else ""


def listings(view: AnyPlay, shop: str) -> Iterator[Listing]:
    """For the actor, if there is one. What a GM has yet to price is among them, at 0."""
    book, counter = view.book, stores.shops(view)[shop].sheet
    buyer: Carrier | None = view.sheet(view.actor) if view.actor else None
    discount, held = counter.discounts.get(view.actor), Counter[str]()
    for item in buyer.items.values() if buyer else ():
        held[item.thing.name] += item.quantity
    wares = _whole_catalogue(book) if shop == GENERAL else counter.wares
    for shelf in book.shelves:
        for key in (key for key in book.catalogue[shelf] if key in wares):
            ware, thing = wares[key], book.goods[key]
            price = discount.off(ware.price) if discount and ware.price else ware.price
            yield Listing(
                key,
                shelf,
                thing,
                label=book.bundle(thing).label,
                full_price=ware.price,
                price=price,
                left=counter.stock.get(key, 0) if ware.limited else None,
                held=held[thing.name],
                lacking=max(price - buyer.money, 0) if buyer else 0,
            )


def _whole_catalogue(book: Stock) -> dict[str, Ware]:
    return {key: Ware(thing.price) for key, thing in book.goods.items() if thing.price}


def buy(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    sheet, book = living(view), view.book
    key = _ask_shop(view, ask)
    shop, listing = stores.shops(view)[key], _ask_listing(view, ask, key)
    thing, number = listing.thing, 1
    if thing.stacks:
        most = min(sheet.money // listing.price, listing.left or MOST_AT_ONCE, MOST_AT_ONCE)
        label = "How many bundles" if book.bundle(thing).quantity > 1 else "How many"
        number = ask.number("number", label, 1, most)
    item, price = book.bundle(thing), listing.price * number
    item = replace(item, quantity=item.quantity * number)
    bought = replace(carrying.added(sheet, item, ready=True), money=sheet.money - price)
    discount = shop.sheet.discounts.get(view.actor)
    counter = _after_sale(shop.sheet, view.actor, listing, number)

    def run(play: AnyPlay) -> None:
        play.set_sheet(play.actor, bought)
        if counter != shop.sheet:
            play.set_sheet(key, counter)
        what = f"{item.label}{stores.at(key, shop)} for {book.amount(price)}"
        reasons = tuple(_reasons(listing, number, discount))
        play.tell(f"{play.name(play.actor)} buys {what}.", play.actor, reasons=reasons)

    # Whoever names a shop is on its page, which says what each thing does.
    note = "" if ask.args.get("shop") else book.about(thing)
    for name in sorted(_loadable(bought) - _loadable(sheet)) if thing.stacks else ():
        note += f" Afterwards, use Load to put it in your {name}."
    if discount and discount != counter.discounts.get(view.actor):
        note += " This uses up your discount."
    cost = f"{price} of your {book.amount(sheet.money)}"
    return Plan(run, f"Buy {item.label}", cost, note=note.strip())


def _ask_shop(view: AnyPlay, ask: Ask) -> str:
    """A command that names no shop means the general one, and never another in its stead."""
    key = ask.args.get("shop") or GENERAL
    shop = stores.shops(view).get(key)
    if shop is None:
        raise Refusal("You know of no such shop.")
    if shop.sheet.closed:
        raise Refusal(f"{shop.name} is closed.")
    return ask.key("shop", "Shop", {key: shop.name}) if ask.args.get("shop") else key


def _ask_listing(view: AnyPlay, ask: Ask, shop: str) -> Listing:
    options = [
        Option(x.key, f"{x.label} ({x.price})", x, reason=x.reason, group=x.shelf.capitalize())
        for x in listings(view, shop)
        if x.price
    ]
    none = "You cannot afford anything." if options else "Nothing is for sale here."
    listing = ask.choice("thing", "Buy", options, none=none)
    # A page sends the price that it showed, so that nobody pays one that they have not seen.
    if quoted := ask.args.get("price"):
        if quoted != str(listing.price):
            now = view.book.amount(listing.price)
            raise Refusal(f"The price has changed: {listing.label} now costs {now}.")
        ask.number("price", "Price", listing.price, listing.price)
    return listing


def _after_sale(counter: Carrier, buyer: str, listing: Listing, number: int) -> Carrier:
    stock = dict(counter.stock)
    if listing.left:
        stock[listing.key] -= number
    # A discount that took nothing off is kept for something dearer.
    spent = buyer if listing.price < listing.full_price else ""
    return replace(
        counter,
        stock={key: left for key, left in stock.items() if left},
        discounts={k: each for k, each in counter.discounts.items() if each.lasting or k != spent},
    )


def _reasons(listing: Listing, number: int, discount: Discount | None) -> Iterator[Reason]:
    """None where the price is simply the catalogue's."""
    if listing.price == listing.full_price == listing.thing.price:
        return
    yield Reason(f"The shop asks {listing.full_price} for {listing.label}.", "P2")
    if discount:
        yield Reason(f"{discount.percent}% off, rounded up, leaves {listing.price}.", "P3")
    if number > 1:
        yield Reason(f"{number} × {listing.price} is {number * listing.price}.", "P2")


def _loadable(sheet: Carrier) -> set[str]:
    return {each.label for each in carrying.reloadable(sheet, in_hand=False) if not each.reason}


def sell(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    sheet = living(view)
    key, item = ask_item(ask, carrying.loose(sheet), "You have nothing to sell.")
    if item.thing.price and all(shop.sheet.closed for shop in stores.shops(view).values()):
        raise Refusal("No shop is open, so there is nobody to sell to.")
    item = ask_quantity(ask, item)
    worth = item.thing.price * item.quantity * view.book.options.resale
    price = worth // (100 * item.thing.bought_at_once)
    sold = replace(carrying.removed(sheet, key, item.quantity), money=sheet.money + price)
    what = f"{item.label} for {view.book.amount(price)}" if price else item.label

    def run(play: AnyPlay) -> None:
        play.set_sheet(play.actor, sold)
        play.tell(f"{play.name(play.actor)} {'sells' if price else 'discards'} {what}.", play.actor)

    verb = "Sell" if price else "Discard"
    note = "What it is loaded with goes too." if item.fires and not item.is_empty else ""
    return Plan(run, f"{verb} {what}", note=note, button=verb, barrier="gift")
