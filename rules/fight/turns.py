"""The order, and whose turn it is (A1). Actions only spend; `settle` alone moves the turn on."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from rules.conditions import timing
from rules.engine import AnyPlay, AnyState, Combatant
from rules.events import Reason
from rules.refusal import Refusal
from rules.system import optional
from rules.words import listed


def refuse_if_over(state: AnyState) -> None:
    if state.fight.ended:
        raise Refusal("This fight is over.")


def require_turn(play: AnyPlay) -> None:
    """Refuse unless the actor may act now. The GM may act for anyone who is still fighting."""
    combatant, name = play.combatant(play.actor), play.name(play.actor)
    if combatant.out:
        raise Refusal(f"{name} has {combatant.out}.")
    if not play.is_standing(combatant):
        raise Refusal(f"{name} is down.")
    if combatant.dormant:
        raise Refusal(f"{name} is dormant. Wake them first.")
    if play.by_gm:
        return
    if play.fight.paused:
        raise Refusal("The GM has paused the fight.")
    if not can_go_on(play, play.actor):
        raise Refusal(f"It is not {name}’s turn.")


def tell_out_of_turn(play: AnyPlay) -> None:
    play.tell(f"The GM has {play.name(play.actor)} act out of turn.", play.actor)


def is_running(play: AnyPlay) -> bool:
    return play.fight.running


def is_same(before: AnyState, after: AnyState) -> bool:
    return (before.fight.round, before.fight.turn) == (after.fight.round, after.fight.turn)


def can_go_on(play: AnyPlay, key: str) -> bool:
    return (
        key in play.fight.keys
        and play.is_awake(play.combatant(key))
        and play.game.has_moves(play, key)
    )


def sides_left(play: AnyPlay) -> set[str]:
    return {each.side for each in play.fight.combatants if play.is_awake(each)}


def settle(play: AnyPlay) -> None:
    """Pass the turn on until it rests with someone who can use it, or nobody can."""
    while play.fight.running and not (can_go_on(play, play.fight.turn) or play.game.pending(play)):
        close(play)
        # With nobody able to act, rounds would pass for ever; the GM plays them one by one.
        if not any(_is_able(play, each) for each in play.fight.combatants):
            return
        next_turn(play)


def close(play: AnyPlay) -> None:
    """End the turn that is on, if any. Every way for a turn to end comes through here."""
    key = play.fight.turn
    if key in play.fight.keys:
        play.game.end_turn(play, key)
        timing.end_turn(play, key)
    play.change_fight(turn="")


def _is_able(play: AnyPlay, combatant: Combatant[Any]) -> bool:
    is_helpless = optional(play.game, "is_helpless")
    return play.is_awake(combatant) and not is_helpless(play.sheet(combatant.key))


def next_turn(play: AnyPlay) -> None:
    if not waiting(play):
        play.game.end_round(play)
        play.change_fight(round=play.fight.round + 1, acted=())
        play.tell(f"Round {play.fight.round}", heading=True)
    key = waiting(play)[0]
    play.change_fight(turn=key, acted=(*play.fight.acted, key))
    play.game.begin_turn(play, key)
    timing.begin_turn(play, key)
    combatant = play.combatant(key)
    if combatant.surprised:
        play.change_combatant(key, surprised=False)
        play.game.end_turn(play, key)
        if play.is_fighting(combatant):
            reason = Reason("The surprised lose their first turn.", "A5")
            play.tell(f"{play.name(key)} is surprised, and loses a turn.", key, reasons=(reason,))


def waiting(play: AnyPlay) -> list[str]:
    fight = play.fight
    present = (each for each in fight.combatants if not each.dormant and each.out != "fled")
    return [each.key for each in present if each.key not in fight.acted]


def take_places(play: AnyPlay, keys: Collection[str]) -> None:
    """Give these combatants their initiative, and put each where it belongs among the others."""
    for key in keys:
        play.change_combatant(key, initiative=play.game.initiative(play, key))
    _break_ties(play, keys, depth=len(play.combatant(next(iter(keys))).initiative))
    fight = play.fight
    others = [each for each in fight.combatants if each.key not in keys]
    order = [each for each in others if not each.dormant]
    for newcomer in (each for each in fight.combatants if each.key in keys):
        slower = (n for n, each in enumerate(order) if each.initiative < newcomer.initiative)
        order.insert(next(slower, len(order)), newcomer)
    play.change_fight(combatants=(*order, *(each for each in others if each.dormant)))
    if fight.turn:
        passed = play.fight.keys[: play.fight.keys.index(fight.turn)]
        late = (key for key in passed if key in keys and key not in fight.acted)
        play.change_fight(acted=(*fight.acted, *late))


def _break_ties(play: AnyPlay, newcomers: Collection[str], depth: int) -> None:
    """Roll off within each tie that holds a newcomer. Earlier roll-offs stand."""
    ties = defaultdict(list)
    for combatant in play.fight.combatants:
        if len(combatant.initiative) >= depth:
            ties[combatant.initiative[:depth]].append(combatant)
    contested = [t for t in ties.values() if len(t) > 1 and any(c.key in newcomers for c in t)]
    for tied in contested:
        rolls = []
        for combatant in tied:
            if len(combatant.initiative) == depth:
                score, roll = play.game.roll_off(play.dice)
                score += play.game.roll_off_bonus(play, combatant.key)
                play.change_combatant(combatant.key, initiative=(*combatant.initiative, score))
                rolls.append(replace(roll, label=play.name(combatant.key)))
        keys = [combatant.key for combatant in tied]
        play.tell(
            f"{listed(map(play.name, keys))} roll off for their places in the order.",
            *keys,
            rolls=tuple(rolls),
            reasons=(Reason("A tie in the order is settled by a roll-off, which stands.", "A1"),),
            # A tie with a player's character would give a foe's score away.
            gm_only=not play.state.closed().isdisjoint(keys),
        )
    if contested:
        _break_ties(play, newcomers, depth + 1)
