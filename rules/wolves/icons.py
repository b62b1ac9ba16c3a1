"""The icon of a character who has chosen none."""

from rules.icons import PERSON
from rules.wolves.entries import Weapon
from rules.wolves.formulae import INVOCATION
from rules.wolves.sheet import Sheet

_BACKGROUNDS = {
    "bruiser": "hand-fist",
    "street_urchin": "key-round",
    "trapper": "bow-arrow",
    "soldier": "shield",
    "clockmaker": "cog",
    "scholar": "book-open",
    "merchant": "coins",
    "sledge_driver": "compass",
}


def usual(sheet: Sheet) -> str:
    """A wand, or that of their background or, if the GM made that up, of their dearest weapon."""
    if INVOCATION in sheet.proficiencies:
        return "wand-sparkles"
    if known := sheet.background.keys() & _BACKGROUNDS:
        return _BACKGROUNDS[min(known)]
    weapons = (item.thing for item in sheet.items.values() if isinstance(item.thing, Weapon))
    best = max(weapons, key=lambda weapon: (weapon.price, weapon.name), default=None)
    if best is None:
        return PERSON
    return {"": "sword", "firearm": "crosshair"}.get(best.mechanism, "bow-arrow")
