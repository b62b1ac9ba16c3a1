"""What the GM can do to any combatant in any game, always on the record."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rules.conditions import giving
from rules.engine import Action, AnyPlay, Ask, Combatant, Plan
from rules.engine.actions import AnyAction
from rules.engine.state import SIDES, spot_name
from rules.fight import line, moving, naming

MAX_CONDITIONS = giving.MOST_LABELS
add_condition, remove_condition = giving.add, giving.remove


def _change(view: AnyPlay, headline: str, told: str, **changes: Any) -> Plan[AnyPlay]:
    """A plan that sets fields of the actor. In its texts, `@` stands for their name."""
    key = view.combatant(view.actor).key

    def run(play: AnyPlay) -> None:
        play.change_combatant(key, **changes)
        naming.update(play)
        play.tell(told.replace("@", play.name(key), 1), key)

    return Plan(run, headline=headline.replace("@", view.name(key), 1))


def place(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    combatant, board = view.combatant(view.actor), view.state.board
    if board:
        square = ask.square("square", "To square", board)
        if square and square.block(combatant.size)[-1] not in board:
            ask.reject(moving.no_room(view, view.actor, square))
        elif square and (someone := view.in_the_way(view.actor, square)):
            ask.reject(f"{view.name(someone.key)} is standing on {square}.")
        moved = replace(combatant, place=square)
    else:
        usual = line.usual_step(view, combatant.side)
        moved = replace(
            combatant,
            step=line.ask_step(view, ask, usual if combatant.step is None else combatant.step),
        )
    out = "" if combatant.out == "fled" else combatant.out
    told = f"The GM moves @ to {spot_name(moved.spot)}."
    return _change(view, "Put @ anywhere", told, place=moved.place, step=moved.step, out=out)


def _has_places(play: AnyPlay) -> bool:
    return bool(play.state.board or play.fight.line)


def change_side(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    now = view.combatant(view.actor).side
    side = ask.key("side", "Side", {key: name for key, name in SIDES.items() if key != now})
    return _change(view, "Change @’s side", f"@ now fights for {SIDES[side].lower()}.", side=side)


def hide(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    return _change(view, "Hide @ from the players", "The GM hides @.", hidden=True)


def reveal(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    def run(play: AnyPlay) -> None:
        moving.reveal(play, play.actor)
        play.tell(f"{play.name(play.actor)} comes into view.", play.actor)

    return Plan(run, headline=f"Show {view.name(view.actor)} to the players")


def open_numbers(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    return _change(view, "Show players @’s numbers", "The GM opens @’s numbers.", open=True)


def close_numbers(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    return _change(view, "Keep @’s numbers secret", "The GM closes @’s numbers.", open=False)


def surprise(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    return _change(view, "@ loses their next turn", "@ is taken by surprise.", surprised=True)


def alert(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    return _change(view, "@ keeps their turn", "@ is not surprised after all.", surprised=False)


def bring_back(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    if view.combatant(view.actor).out == "fled" and _has_places(view):
        return place(view, ask)
    return _change(view, "Bring @ back into the fight", "@ is back in the fight.", out="")


def hand_over(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    combatant = view.combatant(view.actor)
    people = {**view.state.players, "gm": "The GM"}
    people.pop(combatant.controller or "gm", None)
    player = ask.key("player", "Played by", people, none="This campaign has no players yet.")
    if player == "gm":
        return _change(view, "Take @ back", "The GM plays @ again.", controller="")
    told = f"The GM hands @ to {people[player]}."
    headline = "Hand @ to a player, with their numbers open"
    return _change(view, headline, told, controller=player, open=True, hidden=False)


def _when(test: Callable[[Combatant[Any]], object]) -> Callable[[AnyPlay], bool]:
    return lambda play: play.actor in play.fight.keys and bool(test(play.combatant(play.actor)))


def _when_foe(test: Callable[[Combatant[Any]], object]) -> Callable[[AnyPlay], bool]:
    return lambda play: play.state.actors[play.actor].foe and _when(test)(play)


def _unseen(play: AnyPlay) -> bool:
    return _when(lambda combatant: not play.state.is_seen(combatant))(play)


ACTIONS: list[AnyAction] = [
    Action("place", "Move anywhere", place, "override", "", _has_places),
    *giving.ACTIONS,
    Action("open", "Open numbers", open_numbers, "override", "", _when_foe(lambda c: not c.open)),
    Action(
        "close",
        "Close numbers",
        close_numbers,
        "override",
        applies=_when_foe(lambda c: c.open and not c.controller),
    ),
    Action(
        "hide",
        "Hide",
        hide,
        "override",
        applies=_when_foe(lambda c: not c.hidden and not c.controller),
    ),
    Action("reveal", "Reveal", reveal, "override", "", _unseen),
    Action("surprise", "Surprise", surprise, "override", "A5", _when(lambda c: not c.surprised)),
    Action("alert", "Not surprised", alert, "override", "A5", _when(lambda c: c.surprised)),
    Action("bring_back", "Bring back", bring_back, "override", "A5", _when(lambda c: c.out)),
    Action("side", "Change side", change_side, "override"),
    Action("hand_over", "Hand to a player", hand_over, "override", "", _when_foe(lambda c: True)),
]
