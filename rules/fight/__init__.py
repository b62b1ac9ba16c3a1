"""Fights: what is the same in every game, and the calls through which one is played."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn

from rules import engine
from rules.dice import Dice
from rules.engine import AnyPlay, AnyState, Ask, Fight, Intent, Offer, Outcome, Play
from rules.engine.actions import AnyAction
from rules.fight import (
    building,
    exploring,
    flow,
    line,
    mapping,
    naming,
    overrides,
    roster,
    together,
    turns,
    waking,
)
from rules.frozen import changed
from rules.refusal import Refusal
from rules.system import AnyGame, Pending


def actions(game: AnyGame, fight: Fight[Any] | None = None) -> list[AnyAction]:
    if fight and fight.contest:
        own = [*_with_an_attack(game.contests[fight.contest].actions), *flow.IN_A_CONTEST]
    elif fight and fight.exploring:
        rulings = (each for each in game.fight_actions if each.gm_only)
        own = [
            *exploring.actions(getattr(game, "exploring_actions", ())),
            *rulings,
            *waking.WHILE_EXPLORING,
        ]
    else:
        own = [*_with_an_attack(game.fight_actions), *flow.ACTIONS, *waking.ACTIONS]
    singles = [*own, *roster.ACTIONS, *overrides.ACTIONS]
    return [
        *singles,
        *together.actions(singles),
        *mapping.ACTIONS,
        *building.ACTIONS,
        *line.ACTIONS,
    ]


def _with_an_attack(own: Sequence[AnyAction]) -> Sequence[AnyAction]:
    """A game written for version 0.1 gives no roles, and lists its attack first."""
    if any(each.role == "attack" for each in own):
        return own
    first = next((each for each in own if each.group == "main"), None)
    return [replace(each, role="attack") if each is first else each for each in own]


def begin(game: AnyGame, *, has_map: bool) -> Fight[Any]:
    """A fight with nobody in it yet."""
    return Fight(line=None if has_map else game.line)


def begin_contest(contest: str, stakes: Mapping[str, str]) -> Fight[Any]:
    """One of a game's `contests`, with what each side stands to win."""
    return Fight(contest=contest, stakes=dict(stakes))


def pending(game: AnyGame, state: AnyState) -> Pending | None:
    return game.pending(Play(game, state))


def _open(game: AnyGame, state: AnyState, *, by_gm: bool) -> list[AnyAction]:
    """While a choice is pending, every action but an answer gives that as its reason."""
    waiting = pending(game, state)
    if waiting is None:
        return actions(game, state.fight)
    known = by_gm or waiting.actor in state.seen_by_players().actors
    who = state.actors[waiting.actor].name if known else "the GM"

    def wait(view: AnyPlay, ask: Ask) -> NoReturn:
        raise Refusal(f"Everything waits for {who} to choose.")

    everything = actions(game, state.fight)
    return [each if each.group == "answer" else replace(each, plan=wait) for each in everything]


def offers(
    game: AnyGame,
    state: AnyState,
    actor: str,
    *,
    by_gm: bool = False,
    wanted: Callable[[AnyAction], bool] = lambda action: True,
    planned: Callable[[AnyAction], bool] = lambda action: True,
) -> list[Offer]:
    if state.fight.ended:
        return []
    listed = filter(wanted, _open(game, state, by_gm=by_gm))
    return engine.offers(game, listed, state, _present(state, actor), by_gm=by_gm, planned=planned)


def offer(game: AnyGame, state: AnyState, intent: Intent) -> Offer:
    turns.refuse_if_over(state)
    intent = replace(intent, actor=_present(state, intent.actor))
    return engine.offer(game, _open(game, state, by_gm=intent.by_gm), state, intent)


def resolve(game: AnyGame, state: AnyState, intent: Intent, dice: Dice) -> Outcome:
    if intent.action != waking.EXPLORE.key:
        turns.refuse_if_over(state)

    intent = changed(intent, actor=_present(state, intent.actor))
    return engine.resolve(
        game,
        _open(game, state, by_gm=intent.by_gm),
        state,
        intent,
        dice,
        lambda play: _settle(play, state),
    )


def settled(game: AnyGame, state: AnyState, dice: Dice, *, whose: str, was: Any) -> Outcome:
    """What follows by itself once someone's sheet, which `was` another, has changed elsewhere."""
    play, earlier = Play(game, state, by_gm=True, dice=dice), Play(game, state)
    earlier.set_sheet(whose, was)
    _settle(play, earlier.state)
    return Outcome(play.state, tuple(play.events), tuple(play.public_events))


def at_first_sight(game: AnyGame, state: AnyState) -> AnyState:
    """A fight that is being prepared, with the fog lifted as far as its start would lift it."""
    play = Play(game, state)
    mapping.first_sight(play)
    return play.state


def _settle(play: AnyPlay, since: AnyState) -> None:
    naming.update(play)
    waking.settle(play, since)
    turns.settle(play)
    places = [square for each in play.fight.combatants for square in each.squares]
    if len(set(places)) < len(places):
        fallen = [key for key, was in since.actors.items() if not play.game.is_standing(was.sheet)]
        roster.make_room(play, risen=fallen)
    mapping.lift_fog_by_sight(play, since)
    naming.tell_the_gm(play, since)


def _present(state: AnyState, actor: str) -> str:
    """Someone who is not in the fight has no place in its log, least of all a removed foe."""
    return actor if actor in state.fight.keys else ""


def may_act(game: AnyGame, state: AnyState, key: str) -> bool:
    """Whether it is this combatant's turn, or the GM has granted them something outside it.

    While the party explores, it is everyone's turn.
    """
    play = Play(game, state)
    if state.fight.exploring:
        return key in state.fight.keys and play.is_awake(play.combatant(key))
    return state.fight.running and turns.can_go_on(play, key)


def revealed(before: AnyState, after: AnyState) -> bool:
    """Whether players learned of a combatant or a square between two states."""
    known, now = before.seen_by_players().fight, after.seen_by_players().fight
    return known.fog != now.fog or not set(now.keys) <= set(known.keys)
