"""On a map between fights: nothing takes actions, but Stamina is still paid (M11)."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rules.effects import gear
from rules.engine import Ask
from rules.fight import exploring
from rules.grid import Terrain
from rules.grid.ground import Path
from rules.refusal import Refusal
from rules.wolves import exertion, numbers
from rules.wolves.combat import powers, skills
from rules.wolves.combat.movement import ON_FOOT
from rules.wolves.combat.turn import Deed
from rules.wolves.magic import casting
from rules.wolves.stance import Action, Plan, Play


def walk(view: Play, ask: Ask) -> Plan:
    return exploring.plan_move(view, ask, "walk", ON_FOOT)


def struggle(verb: str, terrain: Terrain, view: Play, ask: Ask) -> Plan:
    """Any way that leads over this terrain, and over dry and level ground."""
    board, fog = view.state.board, view.fight.fog
    assert board is not None
    is_known = any(terrain in row for row in board.rows)
    if is_known and fog and not view.by_gm:
        is_known = any(
            terrain in board.rows[y][x : x + n] for y, x, n in fog.runs if y < board.height
        )
    if not is_known:
        raise Refusal(
            f"You have found no {'water' if terrain == Terrain.WATER else 'steep ground'}."
        )
    exertion.require_able(view)

    def pay(play: Play, path: Path) -> None:
        if any(board[square] == terrain for square in path):
            exertion.pay(play, 1)

    plan = exploring.plan_move(view, ask, verb, {**ON_FOOT, terrain: 2}, pay)
    return replace(plan, cost=_cost(view, 1))


def at_once(planner: Callable[[Play, Ask], Deed], view: Play, ask: Ask) -> Plan:
    deed = planner(view, ask)
    if deed.stamina:
        exertion.require_able(view)

    def run(play: Play) -> None:
        deed.plan.run(play)
        exertion.pay(play, deed.stamina)

    return replace(deed.plan, run=run, cost=_cost(view, deed.stamina))


def _cost(view: Play, points: int) -> str:
    return (
        f"{points} of {numbers.stamina(view.book, view.sheet(view.actor))} Stamina"
        if points
        else ""
    )


ACTIONS: list[Action] = [
    exploring.action("walk", "Walk", walk, group="main"),
    exploring.action("swim", "Swim", partial(struggle, "swim", Terrain.WATER)),
    exploring.action("climb", "Climb", partial(struggle, "climb", Terrain.STEEP)),
    exploring.action(
        "door", "Open or close a door", partial(exploring.plan_door, costs=ON_FOOT), "M3"
    ),
    exploring.action("pick_lock", "Pick a lock", partial(at_once, skills.pick_lock), "A2"),
    exploring.action("break", "Break something", partial(at_once, skills.break_something), "A2"),
    exploring.action("first_aid", "First aid", partial(at_once, skills.first_aid), "A2"),
    exploring.action("cast", "Cast", partial(at_once, powers.cast), "Z2", applies=casting.is_mage),
    exploring.action(
        "use", "Use an item", partial(at_once, powers.use), "E4", applies=gear.has_any
    ),
]
