"""A shop and a hoard for each demo campaign."""

from collections.abc import Mapping

from campaigns.models import Membership, Page
from characters.services import actions, stores


def stock(gm: Membership, place: Page, percent: int, wares: Mapping[int, str]) -> None:
    """`wares` has the keys of goods, by how many there are of each; 0 is no limit."""
    shop = {"shop": stores.make_shop(gm, place).key}
    for number, things in wares.items():
        args = {"things": things, "percent": str(percent), "number": str(number)}
        actions.act_on_party(gm, "add_wares", shop | args)
    actions.act_on_party(gm, "open_shop", shop)


def bury(gm: Membership, name: str, money: int, *things: Mapping[str, str]) -> None:
    hoard = {"hoard": stores.make_hoard(gm, name).key}
    actions.act_on_party(gm, "set_hoard_money", {**hoard, "money": str(money)})
    for thing in things:
        actions.act_on_party(gm, "add_to_hoard", {**hoard, **thing})


def in_the_long_frost(gm: Membership, pages: Mapping[str, Page]) -> None:
    wares = {0: "lantern,rations,bodkin_arrows", 2: "lockpicks,heavy_furs", 1: "dao,brass_eye"}
    stock(gm, pages["The Mage Market"], 80, wares)
    seal = {"name": "Lamplighter’s seal", "description": "Brass, and still sooty.", "price": "60"}
    bury(gm, "The ice house strongbox", 120, {"thing": "sabre"}, {"thing": "-own", **seal})


def on_the_salt_road(gm: Membership, pages: Mapping[str, Page]) -> None:
    wares = {0: "dust_mask,rope,bolts", 3: "water,rifle_rounds,medical_kit", 1: "riot_gear"}
    stock(gm, pages["Dam Town"], 120, wares)
    bury(gm, "The toll box", 85, {"thing": "shotgun"}, {"thing": "water", "number": "6"})
