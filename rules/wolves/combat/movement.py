"""Walking, running, climbing, swimming and doors (A2, A4, M2, M3)."""

from collections.abc import Mapping

from rules import engine
from rules.conditions import bearing
from rules.engine import Ask
from rules.events import Reason
from rules.fight import moving
from rules.grid import Terrain
from rules.refusal import Refusal
from rules.wolves import numbers
from rules.wolves.combat.turn import Deed, deed
from rules.wolves.stance import Action, Plan, Play
from rules.words import count

ON_FOOT = {
    Terrain.OPEN: 1,
    Terrain.ROUGH: 2,
    Terrain.PARTIAL_COVER: 2,
    Terrain.HALF_COVER: 2,
    Terrain.NEAR_TOTAL_COVER: 2,
}


def walk(view: Play, ask: Ask) -> Deed:
    pace = numbers.pace(view.sheet(view.actor)).total
    if view.stance(view.actor).crouched:
        return Deed(_move(view, ask, "walk", pace // 2, "halved by crouching", ON_FOOT))
    return Deed(_move(view, ask, "walk", pace, "", ON_FOOT))


def run(view: Play, ask: Ask) -> Deed:
    if view.stance(view.actor).crouched:
        raise Refusal("Stand up first.")
    pace = numbers.pace(view.sheet(view.actor)).total
    plan = _move(view, ask, "run", 3 * pace, "times 3", ON_FOOT)
    return Deed(plan, actions=2, stamina=1, whole_turn=True)


def climb(view: Play, ask: Ask) -> Deed:
    return _struggle(view, ask, "climb", Terrain.STEEP, "There is no steep ground next to you.")


def swim(view: Play, ask: Ask) -> Deed:
    return _struggle(view, ask, "swim", Terrain.WATER, "There is no water next to you.")


def _struggle(view: Play, ask: Ask, verb: str, terrain: Terrain, nowhere: str) -> Deed:
    squares = numbers.pace(view.sheet(view.actor)).total // 4
    return Deed(_move(view, ask, verb, squares, "divided by 4", {terrain: 1}, nowhere), stamina=1)


def _move(
    view: Play,
    ask: Ask,
    verb: str,
    squares: int,
    how: str,
    costs: Mapping[Terrain, int],
    nowhere: str = "There is nowhere to go.",
) -> Plan:
    bearing.require_mobile(view)
    actor, squares = view.actor, max(squares, 1)
    detail = ", ".join(filter(None, [str(numbers.pace(view.sheet(actor))), how])) + "."
    reason = Reason(f"Up to {count(squares, 'square')}: {detail}", "A2", actor)
    headline = f"{verb.capitalize()} up to {count(squares, 'square')}"
    ground, start = view.ground, view.combatant(actor).place
    if ground is None or start is None:
        where = ask.text("where", "Where", limit=100, help="Such as “behind the cart”.")
        text = f"{view.name(actor)} {verb}s {where}".strip().rstrip(".") + "."
        return engine.Plan(
            lambda play: play.tell(text, actor, reasons=(reason,)),
            headline=headline,
            detail=detail,
            note="With no map, the GM says how far that gets you.",
        )
    move = moving.Move(view, ground, start, squares, costs)
    path = move.ask_path(ask, nowhere)
    return engine.Plan(
        lambda play: moving.travel(play, actor, path, f"{verb}s", (reason,)),
        headline=headline,
        detail=detail,
        squares=move.squares,
    )


def work_door(view: Play, ask: Ask) -> Deed:
    return Deed(moving.work_door(view, ask))


ACTIONS: list[Action] = [
    deed("walk", "Walk", walk, "main"),
    deed("run", "Run", run, "main"),
    deed("climb", "Climb", climb),
    deed("swim", "Swim", swim),
    deed("door", "Open or close a door", work_door, rule="M3", applies=moving.has_doors),
]
