"""Initiative, a turn's three actions, and the ends of a round and a fight (B1, B2, D1–D3)."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from rules import engine
from rules.conditions import bearing
from rules.display import Track
from rules.engine import Ask
from rules.engine.actions import Group
from rules.events import Reason, Roll
from rules.fight import turns
from rules.refusal import Refusal
from rules.system import Readiness
from rules.words import listed, signed
from rules.wynd import harm, numbers, ranges, resolving
from rules.wynd.die import roll_die
from rules.wynd.sheet import Sheet
from rules.wynd.stance import Action, Plan, Play

Slot = Literal["move", "main", "minor"]
_SLOTS: dict[Slot, str] = {"move": "move", "main": "main action", "minor": "minor action"}


def deed(
    key: str,
    label: str,
    slot: Slot | None,
    planner: Callable[[Play, Ask], Plan],
    group: Group = "more",
    rule: str = "B2",
    applies: Callable[[Play], bool] = turns.is_running,
) -> Action:
    """An action that takes one part of a turn, or with no `slot` is free."""

    def plan(view: Play, ask: Ask) -> Plan:
        turns.require_turn(view)
        paid = _payment(view, slot) if slot else None
        planned, out_of_turn = planner(view, ask), view.fight.turn != view.actor

        def run(play: Play) -> None:
            if paid:
                play.change_stance(play.actor, **{paid: getattr(play.stance(play.actor), paid) - 1})
            elif out_of_turn and play.by_gm:
                turns.tell_out_of_turn(play)
            planned.run(play)

        return replace(planned, run=run, cost=f"your {_SLOTS[paid]}" if paid else "free")

    return engine.Action(key, label, plan, group, rule, applies)


def _payment(view: Play, slot: Slot) -> Slot | None:
    stance = view.stance(view.actor)
    if getattr(stance, slot):
        return slot
    if slot == "minor" and stance.main:
        return "main"
    # The GM may act for someone whose turn it is not.
    if view.by_gm and view.fight.turn != view.actor:
        return None
    raise Refusal(f"There is no {_SLOTS[slot]} left.")


def initiative(play: Play, key: str) -> tuple[int, ...]:
    die, bonus = roll_die(play.dice), numbers.initiative_halves(play.book, play.sheet(key))
    score = 2 * die.total + bonus
    resolving.lapse(play, key)
    # Marked on joining, since not everyone who fights is still there at the end.
    just_fell = play.sheet(key).just_fell and play.fight.running
    play.change_sheet(key, fought=True, tended=False, just_fell=just_fell)
    why = f"The die’s {die.total}, and {numbers.halves(bonus)} for Strength, Agility and Awareness."
    play.tell(
        f"{play.name(key)} rolls initiative.",
        key,
        rolls=(Roll("Initiative", die.faces, numbers.halves(score), secret_of=key),),
        reasons=(Reason(why, "B1", key),),
    )
    return (score,)


def begin_turn(play: Play, key: str) -> None:
    stance = play.stance(key)
    if play.is_fighting(play.combatant(key)):
        slots = slots_a_turn(play.sheet(key))
        play.change_stance(key, **{slot: getattr(stance, slot) + 1 for slot in slots})


def slots_a_turn(sheet: Sheet) -> tuple[Slot, ...]:
    """Conditions take the main action away first (E1)."""
    slots: tuple[Slot, ...] = ("main", "move", "minor")
    return slots[bearing.actions_lost(sheet) :]


def has_moves(play: Play, key: str) -> bool:
    stance = play.stance(key)
    return stance.move + stance.main + stance.minor > 0


def end_turn(play: Play, key: str) -> None:
    play.change_stance(key, move=0, main=0, minor=0)


def end_round(play: Play) -> None:
    for key in play.fight.keys:
        if play.sheet(key).down == "dying":
            harm.count_round(play, key)


def plan_end(view: Play, ask: Ask) -> Callable[[Play], None]:
    dying = [key for key in view.fight.keys if view.sheet(key).down == "dying"]
    ways = {"stable": "Declare them stable", "rounds": "Play out the rounds, from the table"}
    label = f"Still dying: {listed(map(view.name, dying))}"
    played_out = bool(dying) and ask.key("dying", label, ways) == "rounds"

    def settle(play: Play) -> None:
        for key in play.fight.keys:
            sheet = harm.come_round(play.sheet(key))
            if not played_out:
                sheet = harm.stabilised(sheet)
            elif sheet.down == "dying" and play.state.actors[key].foe:
                # Nobody can reach a foe from the table, so its rounds run out here.
                sheet = replace(sheet, down="dead")
            harm.become(play, key, sheet)

    return settle


def abandon(play: Play, key: str) -> None:
    if play.sheet(key).down == "dying":
        harm.become(play, key, replace(play.sheet(key), down="dead"))


def readiness(play: Play, key: str) -> Readiness:
    combatant = play.combatant(key)
    stance, cover = combatant.stance, ranges.given_cover(play, key)
    words = ["on the ground"] if stance.on_the_ground and play.is_standing(combatant) else []
    if cover:
        words.append(f"in {ranges.COVERS[cover]}")
    tags = []
    if ruling := stance.ruling:
        tags.append(f"{'Every' if ruling.lasting else 'Next'} roll: {signed(ruling.amount)}")
    left = [slot for slot in _SLOTS for _ in range(getattr(stance, slot))]
    budget = Track(", ".join(left), len(left), max(len(left), len(_SLOTS)), tone="")
    score = numbers.halves(combatant.initiative[0]) if combatant.initiative else ""
    return Readiness(tuple(words), budget, tuple(tags), score)
