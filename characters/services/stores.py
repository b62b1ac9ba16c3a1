"""Making a shop or a hoard. All that is done with one afterwards is an action."""

from dataclasses import replace

from campaigns.journal import people
from campaigns.models import Command, Membership, Page
from campaigns.services.commands import GMS, clean_text, writing
from characters import stores
from characters.models import Character
from characters.services import sheets
from rules.refusal import Refusal

# Every purchase reads all the shops, and every handing out of loot all the hoards.
MOST_SHOPS, MOST_HOARDS = 100, 100


def make_shop(gm: Membership, place: Page, once: str = "") -> Character:
    """It begins closed, so that the GM can fill its shelves unseen."""
    with writing(gm, Command.Kind.PROFILE, once, gm_only=True, to=GMS) as write:
        campaign = write.campaign
        page = stores.places(campaign).filter(pk=place.pk).first()
        if page is None:
            raise Refusal("Only a GM’s page of a place can be a shop, unless it is put away.")
        if campaign.characters.filter(place=page).exists():
            raise Refusal(f"{page} is a shop already.")
        if stores.shop_rows(campaign).exclude(place=None).count() >= MOST_SHOPS:
            raise Refusal(f"{MOST_SHOPS} places are shops. Put one’s page away to make another.")
        shop = Character(
            campaign=campaign,
            kind=Character.Kind.SHOP,
            status=Character.Status.ACTIVE,
            name=people.name_of(page),
            place=page,
        )
        sheets.start(write, shop, replace(write.game.empty_sheet(), closed=True))
        return shop


def make_hoard(gm: Membership, name: str, once: str = "") -> Character:
    name = clean_text(" ".join(name.split()), "A hoard’s name", 60, required=True)
    with writing(gm, Command.Kind.PROFILE, once, gm_only=True, to=GMS) as write:
        if stores.hoard_rows(write.campaign).count() >= MOST_HOARDS:
            raise Refusal(f"{MOST_HOARDS} hoards are waiting, and that is the most.")
        hoard = Character(
            campaign=write.campaign,
            kind=Character.Kind.HOARD,
            status=Character.Status.ACTIVE,
            name=name,
        )
        sheets.start(write, hoard, write.game.empty_sheet())
        return hoard
