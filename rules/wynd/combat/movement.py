"""Moving on a grid or along a line, and going to ground (B3–B5)."""

from dataclasses import replace
from functools import partial

from rules import engine
from rules.conditions import bearing
from rules.engine import Ask, Option
from rules.engine.state import spot_name
from rules.events import Reason
from rules.fight import moving
from rules.grid import Terrain
from rules.refusal import Refusal
from rules.words import count
from rules.wynd import numbers, ranges
from rules.wynd.combat.turn import deed
from rules.wynd.stance import Action, Plan, Play

COSTS: dict[Terrain, int] = {
    kind: 1 if kind == Terrain.OPEN else 2 for kind in Terrain if kind != Terrain.SOLID
}


def move(view: Play, ask: Ask) -> Plan:
    _require_footing(view)
    actor, ground, start = view.actor, view.ground, view.combatant(view.actor).place
    if ground is None or start is None:
        ways = (("back", "Back", -1), ("on", "On", 1))
        options = [
            Option(
                key,
                f"{label}, to {spot_name(_step(view) + way)}",
                way,
                reason=_off_the_end(view, way),
            )
            for key, label, way in ways
        ]
        return _stride(view, ask.choice("way", "Which way", options), "")
    pace = numbers.pace(view.sheet(actor))
    squares = max(pace.total, 1)
    reach = moving.Move(view, ground, start, squares, COSTS)
    path = reach.ask_path(ask, "There is nowhere to go.")
    reason = Reason(f"Up to {count(squares, 'square')}: {pace}.", "B3", actor)

    def run(play: Play) -> None:
        moving.travel(play, actor, path, "moves", (reason,))
        # Someone hidden can stop a move before its first step.
        if play.combatant(actor).place != start:
            play.change_stance(actor, cover=0)

    return engine.Plan(
        run, f"Move up to {count(squares, 'square')}", detail=f"{pace}.", squares=reach.squares
    )


def approach(closer: bool, view: Play, ask: Ask) -> Plan:
    _require_footing(view)
    me, options = view.combatant(view.actor), []
    # Enemies come first, so that the choice already made is a likely one.
    for other in sorted(
        view.fight.combatants, key=lambda each: each.side == me.side or not view.is_fighting(each)
    ):
        if other is not me and other.step is not None:
            toward = (other.step > _step(view)) - (other.step < _step(view))
            way = toward if closer else -toward or _way_out(view)
            reason = _off_the_end(view, way) if way else f"{view.name(other.key)} is within reach."
            options.append(Option(other.key, view.name(other.key), (other.key, way), reason=reason))
    target, way = ask.choice(
        "target",
        "To" if closer else "From",
        options,
        none="" if options else "Nobody is here.",
        role="target",
    )
    plan = _stride(view, way, target)
    return replace(plan, targets=tuple(option.key for option in options if not option.reason))


def _stride(view: Play, way: int, target: str) -> Plan:
    actor, step = view.actor, _step(view) + way

    def run(play: Play) -> None:
        play.change_combatant(actor, step=step)
        play.change_stance(actor, cover=0)
        band = ranges.band(play, actor, target) if target else None
        # Whom it was measured from stays out of it if the players do not know of them.
        named = [target] if band and play.state.is_seen(play.combatant(target)) else []
        now = f": {play.name(target)} is at {band.name} range" if band and named else ""
        reason = Reason("A move is one Close band.", "B3")
        play.mention(
            f"{play.name(actor)} moves to {spot_name(step)}{now}.", actor, *named, reasons=(reason,)
        )

    return engine.Plan(run, f"Move to {spot_name(step)}", button="Move")


def _step(view: Play) -> int:
    return view.combatant(view.actor).step or 0


def _off_the_end(view: Play, way: int) -> str:
    first, last = view.fight.line or (0, 0)
    return (
        "" if first <= _step(view) + way <= last else "The field ends there. To step off it, flee."
    )


def _way_out(view: Play) -> int:
    """From someone on the same step: away from the bulk of the enemy that can be seen."""
    side, here = view.combatant(view.actor).side, _step(view)
    seen = [
        each
        for each in view.fight.combatants
        if view.state.is_seen(each) and view.is_fighting(each)
    ]
    pull = sum(((c.step or 0) - here) * (1 if c.side == side else -1) for c in seen)
    way = (pull > 0) - (pull < 0) or (-1 if side == "party" else 1)
    return -way if _off_the_end(view, way) else way


def _require_footing(view: Play) -> None:
    bearing.require_mobile(view)
    if view.stance(view.actor).on_the_ground:
        raise Refusal("Get up first.")


def go_to_ground_or_get_up(view: Play, ask: Ask) -> Plan:
    actor, dropping = view.actor, not view.stance(view.actor).on_the_ground
    effect = "It counts as partial cover, +2 Defense beyond Melee range. Get up before you move."

    def run(play: Play) -> None:
        play.change_stance(actor, on_the_ground=dropping)
        text = f"{play.name(actor)} {'goes to ground' if dropping else 'gets up'}."
        play.mention(text, actor, reasons=(Reason(effect, "B5"),) if dropping else ())

    return engine.Plan(run, note=effect if dropping else "")


def _is_down(play: Play) -> bool:
    return play.stance(play.actor).on_the_ground


def _on_a_line(play: Play) -> bool:
    return play.fight.running and bool(play.fight.line)


ACTIONS: list[Action] = [
    deed("move", "Move", "move", move, "main", "B3"),
    deed("closer", "Closer", "move", partial(approach, True), "aside", "B3", _on_a_line),
    deed("farther", "Farther", "move", partial(approach, False), "aside", "B3", _on_a_line),
    deed(
        "go_to_ground",
        "Go to ground",
        "minor",
        go_to_ground_or_get_up,
        "main",
        "B5",
        lambda p: p.fight.running and not _is_down(p),
    ),
    deed("get_up", "Get up", "minor", go_to_ground_or_get_up, "main", "B5", _is_down),
    deed(
        "door",
        "Open or close a door",
        "minor",
        moving.work_door,
        rule="M3",
        applies=moving.has_doors,
    ),
]
