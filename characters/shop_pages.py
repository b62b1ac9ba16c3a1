"""What the pages of a shop and of the hoards show, built from what their viewer may see."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from django.http import QueryDict
from django.urls import reverse

from campaigns.models import Membership
from campaigns.rulebook import game_of
from campaigns.web import replies
from characters import panels, sheets, stores
from rules.engine import AnyState, Intent, Offer, Play
from rules.gear import carrying, loot, shopkeeping, shopping
from rules.gear.shopping import Listing
from rules.gear.stores import Shop

_ON_A_WARE = ("buy", "set_price", "set_stock")


@dataclass(frozen=True)
class Form:
    """An open offer, with the answers that the click on it has settled."""

    offer: Offer
    fixed: Mapping[str, str]
    url: str


@dataclass(frozen=True)
class ShopLink:
    key: str
    name: str
    closed: bool


@dataclass(frozen=True)
class Ware:
    listing: Listing
    facts: str


def buyers(member: Membership) -> dict[str, str]:
    """The names of those for whom this member can shop."""
    rows, state = sheets.cached_party(member.campaign)
    living = Play(game_of(member.campaign), state).party()
    return {x.key: living[x.key] for x in rows if x.key in living and x.is_run_by(member)}


def links(member: Membership, shops: Mapping[str, Shop], here: str = "") -> list[ShopLink]:
    """A player is not told of a shop that is closed."""
    return [
        ShopLink(key, shop.name, shop.sheet.closed)
        for key, shop in shops.items()
        if key == here or member.is_gm or not shop.sheet.closed
    ]


def shop(
    member: Membership, shops: Mapping[str, Shop], key: str, buyer: str, query: QueryDict
) -> dict[str, Any]:
    game, here = game_of(member.campaign), shops[key]
    party = sheets.cached_party(member.campaign)[1]
    state = replace(party, actors={**party.actors, **shops})
    view, listings = Play(game, state, actor=buyer), []
    if member.is_gm or not here.sheet.closed:
        listings = [each for each in shopping.listings(view, key) if each.price or member.is_gm]
    names = {kind.key: kind.name for kind in game.kinds}
    discounts = {each: here.sheet.discounts.get(each) for each in buyers(member)}
    is_fighting = bool(buyer) and state.actors[buyer].in_fight and not member.is_gm
    return {
        "name": here.name,
        "closed": here.sheet.closed,
        "shelves": [
            (shelf, names[shelf], [Ware(each, game.book.facts(each.thing)) for each in run])
            for shelf, run in groupby(listings, lambda each: each.shelf)
        ],
        "is_long": len(listings) > 12,
        "money": game.book.money,
        "purse": game.book.amount(view.sheet(buyer).money) if buyer else "",
        "discount": discounts.get(buyer),
        "buyers": [(each, view.name(each), given) for each, given in discounts.items()],
        "is_fighting": is_fighting,
        "can_buy": bool(buyer) and not (is_fighting or here.sheet.closed),
        "form": _shop_form(state, member, key, buyer, query, listings),
    }


def _shop_form(
    state: AnyState,
    member: Membership,
    key: str,
    buyer: str,
    query: QueryDict,
    listings: list[Listing],
) -> Form | None:
    action, args, fixed = query.get("do", ""), replies.args(query), {"shop": key}
    if action in _ON_A_WARE:
        listing = next((each for each in listings if each.key == args.get("thing")), None)
        if listing is None or (action == "buy" and (listing.reason or not listing.price)):
            return None
        fixed["thing"] = listing.key
        if action == "buy":
            # A redraw keeps the price that was shown, so the rules say if it has changed.
            fixed["price"] = args.get("price") or str(listing.price)
    elif action not in ("add_wares", "discount"):
        return None
    is_keeping = action in (each.key for each in shopkeeping.ACTIONS)
    intent = Intent(action, "" if is_keeping else buyer, args, member.is_gm)
    return _form(member, state, intent, fixed)


def _form(
    member: Membership, state: AnyState, intent: Intent, fixed: Mapping[str, str]
) -> Form | None:
    offer = panels.open_offer(game_of(member.campaign), state, intent, fixed)
    view, actor = ("sheet-act", [intent.actor]) if intent.actor else ("party-act", [])
    return Form(offer, fixed, reverse(view, args=[member.campaign_id, *actor])) if offer else None


def hoards(gm: Membership, query: QueryDict) -> dict[str, Any]:
    game, every = game_of(gm.campaign), stores.hoards(gm)
    action, args, form = query.get("do", ""), replies.args(query), None
    if args.get("hoard") in every and action in (each.key for each in loot.HOARD_ACTIONS):
        party = sheets.cached_party(gm.campaign)[1]
        state, fixed = replace(party, actors={**party.actors, **every}), {"hoard": args["hoard"]}
        form = _form(gm, state, Intent(action, "", args, by_gm=True), fixed)
    return {
        "form": form,
        "hoards": [
            (
                key,
                hoard.name,
                game.book.amount(hoard.sheet.money) if hoard.sheet.money else "",
                [(k, x.label, game.book.about(x.thing)) for k, x in carrying.loose(hoard.sheet)],
            )
            for key, hoard in every.items()
        ],
    }
