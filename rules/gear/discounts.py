"""The GM's discounts, and the rolls that lead to them (P3)."""

from dataclasses import replace

from rules.display import Link, Prompt
from rules.engine import AnyPlay, Ask, Plan
from rules.gear import stores
from rules.gear.stores import Shop
from rules.gear.things import Carrier
from rules.gear.wares import Discount
from rules.words import aside, listed

USUAL, MOST = 20, 90
_LASTS = {"once": "One purchase", "lasting": "Until I end it"}


def earn(play: AnyPlay, key: str, roll: str) -> None:
    """Ask the GM for a discount, on the strength of a roll such as "a critical Barter"."""
    if not play.state.actors[key].foe:
        # The answer finds its readers by the last change to this field, so it must change.
        is_repeated = play.sheet(key).bargain == roll
        play.change_sheet(key, bargain=f"{roll} again" if is_repeated else roll)


def prompts(sheet: Carrier) -> list[Prompt]:
    if not sheet.bargain:
        return []
    text = f"rolled {sheet.bargain}: grant a discount?"
    return [Prompt(text, Link("Grant a discount", "discount"), for_gm=True, is_optional=True)]


def applies(view: AnyPlay) -> bool:
    return bool(stores.of_kind(view, Shop)) and not view.state.actors[view.actor].foe


def grant(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    shops, bargain = stores.of_kind(view, Shop), view.sheet(view.actor).bargain
    # The open ones come first, so that the first choice is one where something can be bought.
    names = {key: shops[key].name for key in sorted(shops, key=lambda key: shops[key].sheet.closed)}
    key = ask.key("shop", "At", names)
    shop = shops[key]
    percent = ask.number("percent", "Per cent off", 0, MOST, default=USUAL, help="0 for none.")
    discount = Discount(percent, ask.key("lasts", "Good for", _LASTS) == "lasting")
    buyers = [view.actor]
    if ask.flag("everyone", "For their companions too"):
        actors = view.state.actors
        buyers += [k for k in view.party() if k != view.actor and not actors[k].elsewhere]
    held = {k: each for k, each in shop.sheet.discounts.items() if k not in buyers}
    held |= dict.fromkeys(buyers, discount) if percent else {}
    what = f"{listed(map(view.name, buyers))} {discount if percent else 'no discount'}"

    def run(play: AnyPlay) -> None:
        play.change_sheet(play.actor, bargain=None)
        play.set_sheet(key, replace(play.sheet(key), discounts=held))
        play.tell(f"The GM grants {what}{stores.at(key, shop)}{aside(bargain or '')}.", *buyers)

    button = "Grant" if percent else "Save"
    return Plan(run, f"Grant {what}", button=button, follows="bargain" if bargain else "")
