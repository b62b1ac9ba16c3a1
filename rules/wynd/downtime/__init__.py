"""Play outside a fight: checks, Fate, belongings, the GM's edits, and time."""

from rules.conditions import giving
from rules.gear import trading
from rules.wynd import afflictions, fate
from rules.wynd.downtime import building, edits, passing, rolls
from rules.wynd.stance import Action

ACTIONS: list[Action] = [
    *rolls.ACTIONS,
    *fate.OUTSIDE,
    *afflictions.ACTIONS,
    *giving.ACTIONS,
    *edits.ACTIONS,
    *building.ACTIONS,
    *passing.ACTIONS,
    *trading.ACTIONS,
]
