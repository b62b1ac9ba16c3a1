"""On a map between fights, where nothing takes an action (M11)."""

from functools import partial

from rules.effects import gear
from rules.fight import exploring
from rules.wynd import fate, using
from rules.wynd.combat import deeds
from rules.wynd.combat.movement import COSTS
from rules.wynd.stance import Action

ACTIONS: list[Action] = [
    exploring.action(
        "move", "Move", partial(exploring.plan_move, verb="move", costs=COSTS), group="main"
    ),
    exploring.action(
        "door", "Open or close a door", partial(exploring.plan_door, costs=COSTS), "M3"
    ),
    exploring.action("pick_lock", "Pick a lock", deeds.pick_lock, "M3"),
    exploring.action("break", "Break a door", deeds.break_door, "M3"),
    exploring.action("stabilise", "Stabilise", deeds.stabilise, "D3"),
    exploring.action("heal", "Treat with Medicine", deeds.heal, "D5"),
    exploring.action("use", "Use an item", using.item, "E4", applies=gear.has_any),
    fate.REROLL,
]
