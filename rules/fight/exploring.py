"""Moving about a map between fights, with no order and no rounds (M11)."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rules.conditions import bearing
from rules.engine import Action, AnyPlay, Ask, Combatant, Option, Plan
from rules.engine.actions import AnyAction
from rules.events import Reason
from rules.fight import moving, naming
from rules.grid import MAX_SIZE, Door, Square, Terrain
from rules.grid.ground import Path
from rules.refusal import Refusal
from rules.words import listed

Costs = Mapping[Terrain, int]

ANYWHERE_BUT_ROCK: Costs = {kind: 1 for kind in Terrain if kind != Terrain.SOLID}
_ANY_DISTANCE = 4 * MAX_SIZE**2


def require_free(play: AnyPlay) -> None:
    """Refuse unless the actor can get about now."""
    me, name = play.combatant(play.actor), play.name(play.actor)
    if me.place is None:
        raise Refusal(f"{name} is not on the map.")
    if not play.is_standing(me):
        raise Refusal(f"{name} is down.")
    if play.state.actors[me.key].in_fight:
        raise Refusal(f"{name} is in a fight elsewhere.")
    if play.fight.paused and not play.by_gm:
        raise Refusal("The GM has halted everyone.")


def action(
    key: str, label: str, planner: Callable[[Any, Ask], Plan[Any]], rule: str = "M11", **more: Any
) -> AnyAction:
    """One that takes no turn, and needs only a character who is free to act."""

    def plan(view: AnyPlay, ask: Ask) -> Plan[Any]:
        require_free(view)
        return planner(view, ask)

    return Action(key, label, plan, **{"group": "more", "rule": rule, **more})


def plan_move(
    view: AnyPlay,
    ask: Ask,
    verb: str,
    costs: Costs,
    then: Callable[[Any, Path], None] = lambda play, path: None,
) -> Plan[AnyPlay]:
    """`then` is given the part of the way that was gone."""
    bearing.require_mobile(view)
    path = _move(view, costs).ask_path(ask, "There is nowhere to go.")

    def run(play: AnyPlay) -> None:
        then(play, go(play, path, f"{verb}s"))

    return Plan(run, f"{verb.capitalize()} any distance", note="You stop if you see a new foe.")


def plan_door(view: AnyPlay, ask: Ask, costs: Costs) -> Plan[AnyPlay]:
    """Open or close any door that the party knows of, walking up to it first."""
    ground, start = view.ground, view.combatant(view.actor).place
    assert ground is not None
    assert start is not None
    doors = map(view.fight.door, ground.board.doors_on_map)
    known = sorted(
        (each for each in doors if moving.is_known(view, each) or view.by_gm),
        key=lambda each: ground.distance(start, Square(*map(int, each.line.middle))),
    )
    options = (Option(d.key, f"The {moving.door_name(d)} ({d.state})", d) for d in known)
    door = ask.choice("door", "Door", options, none="You have found no door.")
    name, path = moving.door_name(door), _way_to(view, door, costs)
    if path is None:
        ask.reject(f"There is no way to the {name}.")
    elif path and (rooted := bearing.why_rooted(view, view.actor)):
        ask.reject(rooted)
    elif door.state == "locked" and not path:
        ask.reject(f"The {name} is locked.")

    def run(play: AnyPlay) -> None:
        known_before = play.state.seen_by_players().fight.keys
        arrived = go(play, path or (), "walks") == path
        # A foe who comes into view at the last step stops them too.
        new = (
            c for c in play.state.seen_by_players().fight.combatants if c.key not in known_before
        )
        calm = not any(_is_a_threat(play, each) for each in new)
        if arrived and calm and door.state != "locked":
            moving.work_door(play, Ask({"door": door.key}, strict=True)).run(play)

    verb = {"open": "Close", "closed": "Open", "locked": "Go to"}[door.state]
    return Plan(
        run, f"{verb} the {name}", note="You walk there first." if path else "", button=verb
    )


def go(play: AnyPlay, path: Path, verb: str) -> Path:
    """Follow a path, looking about at each square. Returns as much of it as was gone."""
    key, start = play.actor, play.combatant(play.actor).place
    unseen = [each for each in play.fight.combatants if not play.state.is_seen(each)]
    noticed: list[str] = []
    for number, square in enumerate(path, start=1):
        someone = play.in_the_way(key, square)
        if someone and someone.hidden:
            break
        for eye in square.block(play.combatant(key).size):
            _look_from(play, eye)
        noticed = [each.key for each in unseen if play.state.is_seen(each)]
        if any(_is_a_threat(play, play.combatant(each)) for each in noticed):
            path = path[:number]
            while path and play.in_the_way(key, path[-1]):
                path = path[:-1]
            break
    moving.travel(play, key, path, verb, ())
    if noticed:
        naming.update(play)
        reason = Reason("A move stops on the first square from which a new foe is seen.", "M11")
        text = f"{play.name(key)} sees {listed(map(play.name, noticed))}."
        play.tell(text, key, *noticed, reasons=(reason,))
    end = play.combatant(key).place
    return path[: path.index(end) + 1] if end and end != start else ()


def in_sight(play: AnyPlay) -> Iterator[Combatant[Any]]:
    """The foes still fighting whom a standing member of the party can see now."""
    everyone, sight = play.fight.combatants, play.game.options.sight
    eyes = [c.key for c in everyone if c.place and c.side == "party" and play.is_standing(c)]
    for each in everyone:
        if each.place and _is_a_threat(play, each) and play.state.is_seen(each):
            near = (eye for eye in eyes if (play.distance(eye, each.key) or 0) <= sight)
            if any(play.sees(eye, each.key) for eye in near):
                yield each


def ask_for_a_fight(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    foes = {each.key: view.name(each.key) for each in in_sight(view)}
    target = ask.key("target", "Target", foes, none="No foe is in sight.", role="target")

    def run(play: AnyPlay) -> None:
        play.change_fight(challenge=(play.actor, target))
        text = f"{play.name(play.actor)} goes for {play.name(target)}, and asks for a fight."
        play.tell(text, play.actor, target)

    return Plan(
        run,
        f"Attack {foes[target]}",
        note="Nothing is rolled until the GM starts the fight.",
        button="Ask for a fight",
        targets=tuple(foes),
        on_request=True,
    )


def actions(own: Sequence[AnyAction]) -> list[AnyAction]:
    return [*(own or _PLAIN), _ATTACK]


def _move(view: AnyPlay, costs: Costs) -> moving.Move:
    ground, start = view.ground, view.combatant(view.actor).place
    assert ground is not None
    assert start is not None
    return moving.Move(view, ground, start, _ANY_DISTANCE, costs)


def _way_to(view: AnyPlay, door: Door, costs: Costs) -> Path | None:
    move = _move(view, costs)
    size = view.combatant(view.actor).size

    def is_beside(place: Square) -> bool:
        return any(move.ground.is_beside(square, door) for square in place.block(size))

    if is_beside(move.start):
        return ()
    paths = move.paths(Square(*map(int, door.line.middle)))
    return next((path for path in paths if is_beside(path[-1])), None)


def _look_from(play: AnyPlay, eye: Square) -> None:
    fog, ground = play.fight.fog, play.ground
    if fog and ground and fog.by_sight and play.state.is_party(play.combatant(play.actor)):
        sight = play.game.options.sight
        if new := list(ground.in_view(eye, sight, fog.lifted.__contains__)):
            play.change_fight(fog=fog.lift(new))


def _is_a_threat(play: AnyPlay, combatant: Combatant[Any]) -> bool:
    return combatant.side != "party" and play.is_fighting(combatant)


_ATTACK = replace(action("attack", "Attack", ask_for_a_fight, "M13"), group="main", role="attack")
_PLAIN = [
    action(
        "walk", "Walk", lambda v, ask: plan_move(v, ask, "walk", ANYWHERE_BUT_ROCK), group="main"
    ),
    action(
        "door", "Open or close a door", lambda v, ask: plan_door(v, ask, ANYWHERE_BUT_ROCK), "M3"
    ),
]
