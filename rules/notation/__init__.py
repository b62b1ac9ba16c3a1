"""Dice as people type them, such as "4d6kh3 + 2 for luck". No rule of a game reads such a roll."""

from rules.notation.odds import chance
from rules.notation.parsing import MOST_DICE, Unclear, is_dice, parse, plain, stray
from rules.notation.rolling import roll
from rules.notation.tree import Formula

__all__ = [
    "MOST_DICE",
    "Formula",
    "Unclear",
    "chance",
    "is_dice",
    "parse",
    "plain",
    "roll",
    "stray",
]
