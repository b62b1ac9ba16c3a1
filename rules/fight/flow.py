"""Starting, pausing and ending a fight, and a combatant's ways out of a turn or a fight (A5)."""

from dataclasses import replace

from rules.conditions import bearing, timing
from rules.engine import Action, AnyPlay, Ask, Plan
from rules.engine.actions import AnyAction
from rules.engine.state import SIDES
from rules.events import Reason
from rules.fight import mapping, spoils, turns
from rules.gear import handling
from rules.refusal import Refusal
from rules.words import sentence


def start(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    if len(turns.sides_left(view)) < 2:
        raise Refusal("Add combatants first: a fight needs two sides.")

    note = "Sets the order, and shows the encounter to the players."
    return Plan(begin, note=note, rolls=True, urgent=True)


def begin(play: AnyPlay) -> None:
    play.tell(f"The {play.fight.noun} begins.")
    mapping.first_sight(play)
    turns.take_places(play, [each.key for each in play.fight.combatants if not each.dormant])
    play.change_fight(round=1)
    play.tell("Round 1", heading=True)


def end(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    sides = turns.sides_left(view)
    settle_up = (lambda play: None) if view.fight.contest else view.game.plan_end(view, ask)

    def run(play: AnyPlay) -> None:
        turns.close(play)
        for key in play.fight.keys:
            timing.end_fight(play, key)
        spoils.record(play)
        settle_up(play)
        for key in play.fight.keys:
            play.game.end_turn(play, key)
            handling.gather(play, key)
        play.change_fight(ended=True, turn="", paused=False)
        play.tell(f"The {play.fight.noun} is over.")

    note = "More than one side is still fighting."
    if len(sides) < 2:
        note = (
            f"Only {SIDES[min(sides)].lower()} can fight on." if sides else "Nobody can fight on."
        )
    return Plan(run, note=note, urgent=len(sides) < 2)


def pause(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    paused = not view.fight.paused

    def run(play: AnyPlay) -> None:
        play.change_fight(paused=paused)
        play.tell(f"The GM {'pauses' if paused else 'resumes'} the fight.")

    return Plan(
        run, note="Players cannot act while the fight is paused; you can.", urgent=not paused
    )


def skip(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    # Asked, so that a form which is open as the turn passes does not skip the next one's.
    key = ask.key("whose", "Whose turn", {view.fight.turn: view.name(view.fight.turn)})

    def run(play: AnyPlay) -> None:
        play.game.end_turn(play, key)
        play.tell(f"The GM skips {play.name(key)}’s turn.", key)

    return Plan(run, headline=f"Skip {view.name(key)}’s turn")


def play_round(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    if all(each.out == "fled" or each.dormant for each in view.fight.combatants):
        raise Refusal("Nobody is left.")

    def run(play: AnyPlay) -> None:
        turns.next_turn(play)
        while turns.waiting(play) and not turns.can_go_on(play, play.fight.turn):
            turns.close(play)
            turns.next_turn(play)

    return Plan(run, note="Nobody can act, but time passes for the fallen.")


def end_turn(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    turns.require_turn(view)
    key = view.actor
    if not turns.can_go_on(view, key):
        raise Refusal(f"It is not {view.name(key)}’s turn.")

    def run(play: AnyPlay) -> None:
        play.game.end_turn(play, key)
        play.mention(f"{play.name(key)} ends the turn.", key)

    return Plan(run, note="What is left of the turn is given up.")


def surrender(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    turns.require_turn(view)

    def run(play: AnyPlay) -> None:
        play.change_combatant(play.actor, out="surrendered")
        play.game.end_turn(play, play.actor)
        play.tell(f"{play.name(play.actor)} surrenders.", play.actor)

    return Plan(run, cost="free", note="No more turns, unless the GM brings you back.")


def flee(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    turns.require_turn(view)
    bearing.require_mobile(view)
    board, squares = view.state.board, view.combatant(view.actor).squares
    if board and squares and not any(map(board.is_edge, squares)):
        raise Refusal("Reach the edge of the map first.")
    if view.fight.line and view.combatant(view.actor).step not in view.fight.line:
        raise Refusal("Reach an end of the field first.")

    def run(play: AnyPlay) -> None:
        reason = Reason("Anyone may flee from the edge of the field.", "A5")
        play.tell(f"{play.name(play.actor)} flees.", play.actor, reasons=(reason,))
        seen = play.state.is_seen(play.combatant(play.actor))
        play.change_combatant(play.actor, out="fled", place=None, step=None, hidden=not seen)
        play.game.end_turn(play, play.actor)

    return Plan(run, cost="free", note="You leave the fight.")


def set_stakes(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    ask.earlier = view.fight.stakes
    sides = {"party", "foes", *(each.side for each in view.fight.combatants)}
    stakes = {
        key: ask.text(key, name, required=True) for key, name in SIDES.items() if key in sides
    }

    def run(play: AnyPlay) -> None:
        play.change_fight(stakes=stakes)
        play.tell(" ".join(sentence(f"{SIDES[k]}, on winning: {v}") for k, v in stakes.items()))

    return Plan(run, "What each side stands to win", button="Set the stakes")


def _with_weapons(play: AnyPlay) -> bool:
    return play.fight.running and not play.fight.contest


ACTIONS: list[AnyAction] = [
    Action("end_turn", "End turn", end_turn, "main", "A5", turns.is_running, role="end_turn"),
    Action("flee", "Flee", flee, "more", "A5", _with_weapons),
    Action("surrender", "Surrender", surrender, "more", "A5", _with_weapons),
    Action("stakes", "Change the stakes", set_stakes, "table", "", lambda p: bool(p.fight.contest)),
    Action("start", "Start the fight", start, "table", "A1", lambda p: not p.fight.round),
    Action("skip", "Skip the turn", skip, "table", "", lambda p: bool(p.fight.turn)),
    Action(
        "round",
        "Play a round",
        play_round,
        "table",
        applies=lambda p: p.fight.running and not p.fight.turn,
    ),
    Action("pause", "Pause", pause, "table", "", lambda p: p.fight.running and not p.fight.paused),
    Action("resume", "Resume", pause, "table", "", lambda p: p.fight.paused),
    Action("end", "End the fight", end, "table", "A5", turns.is_running),
]
IN_A_CONTEST = [replace(each, label=each.label.replace("fight", "contest")) for each in ACTIONS]
