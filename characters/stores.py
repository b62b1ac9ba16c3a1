"""Shops, hoards and those who can be paid, as the rules see them for one member."""

from dataclasses import replace
from typing import Any

from django.db.models import Q, QuerySet

from campaigns.journal import access as journal
from campaigns.journal import people
from campaigns.models import Campaign, Membership, Page, Scene
from campaigns.rulebook import game_of
from campaigns.web import page_cache
from characters.models import Character
from characters.sheets import sheet_of
from rules.engine import Actor, AnyState
from rules.gear import trading
from rules.gear.stores import GENERAL, Hoard, Payee, Shop, general_shop


def places(campaign: Campaign) -> QuerySet[Page]:
    """Those that can be shops. Not a player's pages, which their writer could take away."""
    return campaign.pages.filter(kind=Page.Kind.PLACE, owner=None, archived=False)


def shop_rows(campaign: Campaign) -> QuerySet[Character]:
    wanted = Q(key=GENERAL) | Q(place__in=places(campaign))
    return campaign.characters.filter(wanted, kind=Character.Kind.SHOP)


def hoard_rows(campaign: Campaign) -> QuerySet[Character]:
    """One that is gone keeps its row, so that an undo can bring it back."""
    return campaign.characters.filter(kind=Character.Kind.HOARD, sheet__data__closed=False)


def rows(campaign: Campaign, action: str) -> list[Character]:
    """Those of the shops or hoards that an action may change."""
    if action in trading.WITH_SHOPS:
        return list(shop_rows(campaign))
    return list(hoard_rows(campaign)) if action in trading.WITH_HOARDS else []


def joined(state: AnyState, by: Membership, scene: Scene | None, action: str) -> AnyState:
    """The state with those that an action needs, as far as this member knows of them."""
    more: dict[str, Actor[Any]] = {}
    if action in trading.WITH_SHOPS:
        more |= shops(by)
    elif action in trading.WITH_HOARDS:
        more |= hoards(by)
    elif action in trading.WITH_PAYEES:
        more |= _payees(state, by, scene)
    return replace(state, actors={**state.actors, **more}) if more else state


def shops(member: Membership) -> dict[str, Shop]:
    """The general shop, and those whose page the member can see, open or not."""
    campaign = member.campaign
    every = page_cache.get_or_set(campaign, "shops", lambda: _read_shops(campaign))
    if member.is_gm or len(every) == 1:
        return every
    seen = shop_rows(campaign).filter(journal.sees(member, "place")).values_list("key", flat=True)
    keys = {GENERAL, *seen}
    return {key: shop for key, shop in every.items() if key in keys}


def _read_shops(campaign: Campaign) -> dict[str, Shop]:
    game = game_of(campaign)
    # The general shop has no row until it is first closed, or grants a discount.
    found = {GENERAL: general_shop(game.empty_sheet())}
    every = shop_rows(campaign).select_related("place").prefetch_related("proficiencies")
    for row in every.order_by("place__sort_title", "key"):
        sheet, place = sheet_of(game, row), row.place
        found[row.key] = (
            Shop(place.title, sheet, is_known=place.shared) if place else general_shop(sheet)
        )
    return found


def hoards(member: Membership) -> dict[str, Hoard]:
    if not member.is_gm:
        return {}
    game, every = game_of(member.campaign), hoard_rows(member.campaign)
    return {
        row.key: Hoard(row.name, sheet_of(game, row))
        for row in every.prefetch_related("proficiencies")
    }


def _payees(state: AnyState, by: Membership, scene: Scene | None) -> dict[str, Payee]:
    """By their page's key, so that nothing tells a player which of them have sheets."""
    campaign, empty = by.campaign, game_of(by.campaign).empty_sheet()
    known = set(people.known(campaign, scene).values_list("pk", flat=True))
    purses = dict(campaign.characters.filter(page__isnull=False).values_list("page", "key"))
    pages = (people.of(campaign) & journal.pages(by)).only("key", "title", "campaign")
    return {
        f"page-{page.key}": Payee(
            page.title,
            empty,
            told_as=page.title if page.pk in known else people.STRANGER,
            purse=purse if (purse := purses.get(page.pk, "")) in state.actors else "",
        )
        for page in pages
    }
