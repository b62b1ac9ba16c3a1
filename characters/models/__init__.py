from characters.models.character import CalledTest, Character, Proficiency, SheetChange
from characters.models.ledger import XPClaim, XPEntry
from characters.models.schemes import Scheme, SchemeChange

__all__ = [
    "CalledTest",
    "Character",
    "Proficiency",
    "Scheme",
    "SchemeChange",
    "SheetChange",
    "XPClaim",
    "XPEntry",
]
