"""Play outside a fight: tests, belongings, the GM's edits, and time."""

from rules.conditions import giving
from rules.gear import trading
from rules.wolves import afflictions, answers
from rules.wolves.downtime import building, edits, passing, powers, rolls
from rules.wolves.magic import learning
from rules.wolves.stance import Action

ACTIONS: list[Action] = [
    *rolls.ACTIONS,
    *powers.ACTIONS,
    *building.ACTIONS,
    *trading.ACTIONS,
    *afflictions.ACTIONS,
    *giving.ACTIONS,
    *answers.ACTIONS,
    *edits.ACTIONS,
    *learning.ACTIONS,
    *passing.ACTIONS,
]
