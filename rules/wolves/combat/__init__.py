"""Fighting: turns, Stamina, hitting and wounding."""

from rules.wolves import answers
from rules.wolves.combat import attacks, handling, movement, postures, powers, rulings, skills
from rules.wolves.stance import Action

ACTIONS: list[Action] = [
    *attacks.ACTIONS,
    powers.CAST,
    *movement.ACTIONS,
    *postures.ACTIONS,
    powers.USE,
    *handling.ACTIONS,
    *skills.ACTIONS,
    *rulings.ACTIONS,
    *answers.ACTIONS,
]
