"""A turn's two actions and its Stamina: what a deed costs, and how it spans turns (A2, A3, S1)."""

from collections.abc import Callable
from dataclasses import dataclass

from rules import engine
from rules.conditions import bearing
from rules.display import Track
from rules.engine import Ask
from rules.engine.actions import Group
from rules.events import Reason
from rules.fight import turns
from rules.frozen import changed
from rules.refusal import Refusal
from rules.system import Readiness
from rules.wolves import harm, numbers
from rules.wolves.sheet import Sheet
from rules.wolves.stance import Action, Plan, Play, Progress, Task
from rules.words import count, listed, signed

ACTIONS_A_TURN = 2
# A boost is chosen with the last action, and the GM's terms are kept apart from the choices.
_ASKED_AFRESH = ("boost", "difficulty", "actions")


@dataclass(frozen=True)
class Deed:
    """A plan with its price. Its `run` is called when the last of its actions is paid."""

    plan: Plan
    actions: int = 1
    stamina: int = 0
    whole_turn: bool = False
    attack: bool = False
    """It ends the turn, and pays its own Stamina, swing by swing."""
    doing: str = ""
    """What it is called while under way, such as "reloading"."""
    subject: str = ""
    """What it works on; going on with another subject starts afresh."""
    terms: Task | None = None
    ends_turn: bool = False
    """With its last action, though it is no attack."""


def deed(
    key: str,
    label: str,
    planner: Callable[[Play, Ask], Deed],
    group: Group = "more",
    rule: str = "A2",
    applies: Callable[[Play], bool] = turns.is_running,
) -> Action:
    def plan(view: Play, ask: Ask) -> Plan:
        turns.require_turn(view)
        progress = view.stance(view.actor).progress
        if progress and progress.action == key:
            ask.earlier = progress.args
        return _priced(view, key, planner(view, ask), ask)

    return engine.Action(key, label, plan, group, rule, applies)


def _priced(view: Play, key: str, deed: Deed, ask: Ask) -> Plan:
    actor, stance = view.actor, view.stance(view.actor)
    own_turn = view.fight.turn == actor
    granted = deed.attack and not deed.whole_turn and stance.extra_attacks > 0
    under_way = stance.progress
    if under_way and (under_way.action, under_way.subject) != (key, deed.subject):
        under_way = None
    done = under_way.done if under_way else 0
    price = max(deed.actions - done, min(deed.actions, 1))
    affordable = granted or (not deed.whole_turn and stance.actions >= max(price, 1))
    # The GM may act for someone who has no turn or grant to pay with; then only Stamina is paid.
    out_of_turn = view.by_gm and not own_turn and not affordable
    free = granted or out_of_turn
    due = 0 if free else price
    if deed.whole_turn and not free and not stance.fresh:
        raise Refusal("That needs a whole turn.")
    if due > stance.actions and not (own_turn and stance.actions and deed.doing):
        raise Refusal(f"That takes {count(due, 'action')}, with {stance.actions} left.")
    finishes = due <= stance.actions
    ends_turn = (deed.attack or deed.ends_turn) and not free
    args = {each.name: each.value for each in ask.inputs if each.name not in _ASKED_AFRESH}

    def run(play: Play) -> None:
        if stance.progress and not under_way:
            reason = Reason("Doing anything else abandons an action that spans turns.", "A3")
            play.tell(
                f"{play.name(actor)} stops {stance.progress.doing}.", actor, reasons=(reason,)
            )
        if out_of_turn:
            turns.tell_out_of_turn(play)
        left = 0 if ends_turn else max(stance.actions - due, 0)
        play.change_stance(
            actor,
            actions=left,
            extra_attacks=stance.extra_attacks - granted,
            fresh=stance.fresh and not due,
            progress=None,
        )
        if not finishes:
            paid = done + stance.actions
            progress = Progress(key, deed.subject, args, deed.doing, paid, deed.actions, deed.terms)
            _carry_over(play, progress)
            return
        deed.plan.run(play)
        if not deed.attack:
            spend_stamina(play, actor, deed.stamina)

    notes = [deed.plan.note]
    if not finishes:
        notes.append(
            f"It carries over: {done + stance.actions} of {deed.actions} actions this turn."
        )
    elif ends_turn:
        notes.append("Ends the turn.")
    if stance.progress and not under_way:
        notes.append(f"Abandons {stance.progress.doing}.")
    return changed(
        deed.plan,
        run=run,
        cost=_cost(view, due, deed.stamina),
        note=" ".join(filter(None, notes)),
        button=deed.plan.button if finishes else "Keep going" if under_way else "Begin",
        rolls=deed.plan.rolls and finishes,
        urgent=bool(under_way) or deed.plan.urgent,
        abandons=bool(stance.progress and not under_way),
    )


def _carry_over(play: Play, progress: Progress) -> None:
    play.change_stance(play.actor, progress=progress)
    play.mention(
        f"{play.name(play.actor)} is {progress.doing} ({progress.done} of {progress.needed}).",
        play.actor,
        reasons=(Reason("What costs more actions than are left carries over.", "A3"),),
    )


def _cost(play: Play, actions: int, stamina: int) -> str:
    parts = [count(actions, "action")] if actions else []
    if stamina:
        parts.append(f"{stamina} of {numbers.stamina(play.book, play.sheet(play.actor))} Stamina")
    return ", ".join(parts) or "free"


def spend_stamina(play: Play, key: str, points: int) -> None:
    if points:
        play.set_sheet(key, numbers.with_stamina(play.book, play.sheet(key), -points))
        if not play.sheet(key).stamina:
            play.change_stance(key, winded=True)


def begin_turn(play: Play, key: str) -> None:
    sheet = play.sheet(key)
    if numbers.is_dead(sheet):
        return
    winded = not numbers.stamina(play.book, sheet)
    if not winded:
        play.set_sheet(key, numbers.with_stamina(play.book, sheet, 1))
    if sheet.rested or sheet.exerted:
        play.change_sheet(key, rested=False, exerted=False)
    play.change_stance(key, prepared=(), winded=winded)
    if numbers.is_bleeding(sheet):
        harm.bleed(play, key)
    elif play.is_fighting(play.combatant(key)):
        play.change_stance(
            key, actions=play.stance(key).actions + actions_a_turn(sheet), fresh=True
        )


def actions_a_turn(sheet: Sheet) -> int:
    return max(ACTIONS_A_TURN - bearing.actions_lost(sheet), 0)


def has_moves(play: Play, key: str) -> bool:
    stance = play.stance(key)
    return stance.actions + stance.extra_attacks > 0


def end_turn(play: Play, key: str) -> None:
    play.change_stance(key, actions=0, extra_attacks=0, fresh=False, winded=False)
    if play.combatant(key).out:
        play.change_stance(key, progress=None, prepared=())


def plan_end(view: Play, ask: Ask) -> Callable[[Play], None]:
    bleeding = [key for key in view.fight.keys if numbers.is_bleeding(view.sheet(key))]
    ways = {"stable": "Declare them stable", "roll": "Roll out the turns, until stable or dead"}
    label = f"Still bleeding: {listed(map(view.name, bleeding))}"
    rolled_out = bool(bleeding) and ask.key("bleeding", label, ways) == "roll"

    def settle(play: Play) -> None:
        # The end of a condition may have felled one more.
        for key in (key for key in play.fight.keys if numbers.is_bleeding(play.sheet(key))):
            if rolled_out:
                abandon(play, key)
            else:
                play.change_sheet(key, stable=True)
                play.tell(f"The GM declares {play.name(key)} stable.", key)

    return settle


def abandon(play: Play, key: str) -> None:
    while numbers.is_bleeding(play.sheet(key)):
        harm.bleed(play, key)


def readiness(play: Play, key: str) -> Readiness:
    stance, initiative = play.stance(key), play.combatant(key).initiative
    words = ["crouched"] if stance.crouched and numbers.is_conscious(play.sheet(key)) else []
    words += [{"block": "defending", "tumble": "dodging"}[skill] for skill in stance.prepared]
    if progress := stance.progress:
        words.append(f"{progress.doing} {progress.done} of {progress.needed}")
    tags = [count(stance.extra_attacks, "extra attack")] if stance.extra_attacks else []
    for kind, ruling in sorted(stance.rulings.items()):
        changes = [f"{signed(ruling.steps)} difficulty"] if ruling.steps else []
        if ruling.points:
            changes.append(f"{signed(ruling.points)} to the target")
        which = {"tests": "test", "wounds": "wound test"}[kind]
        tags.append(f"{'Every' if ruling.lasting else 'Next'} {which}: {listed(changes)}")
    if task := stance.task:
        tags.append(f"Task: {task.difficulty.label} {play.book.name(task.skill)}")
    budget = Track(
        count(stance.actions, "action"),
        stance.actions,
        max(stance.actions, ACTIONS_A_TURN),
        tone="",
    )
    return Readiness(tuple(words), budget, tuple(tags), str(initiative[0]) if initiative else "")
