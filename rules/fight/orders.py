"""Standing orders: a turn written ahead of time, and checked by the rules when it comes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from rules import fight as fights
from rules import typed
from rules.dice import Dice, SeededDice
from rules.engine import AnyState, Intent, Offer, Play, Wish
from rules.engine.actions import AnyAction
from rules.fight import automatic, turns, waking
from rules.refusal import Refusal
from rules.system import AnyGame

MOST_STEPS = 6
_ELSE = re.compile(r"[;,.]?\s*\b(?:failing that|otherwise|or else|else)\b[,:]?", re.IGNORECASE)
_THEN = re.compile(r"[,;\n]|\.\s|\b(?:then|and)\b", re.IGNORECASE)
_NEXT_STEP = re.compile(r"[;\n]|\bthen\b", re.IGNORECASE)
_BLANK = "_"


@dataclass(frozen=True)
class Order:
    plans: tuple[tuple[str, ...], ...]
    """The steps of the first choice, then those of each fallback."""

    def __str__(self) -> str:
        return "; failing that, ".join(", ".join(plan) for plan in self.plans)


def read(
    game: AnyGame, state: AnyState, actor: str, words: str, *, by_gm: bool
) -> tuple[Intent, Offer]:
    """One step in words, as the person who typed it knows the fight."""
    action, rest = typed.verb(words, fights.actions(game, state.fight))
    known = state if by_gm else state.seen_by_players()
    names = [known.actors[key].name for key in known.fight.keys]
    args, offer = typed.bind(
        rest, lambda args: fights.offer(game, state, Intent(action, actor, args, by_gm)), names
    )
    return Intent(action, actor, args, by_gm), offer


def parse(game: AnyGame, state: AnyState, text: str) -> Order:
    state = _in_a_fight(state)
    actions = fights.actions(game, state.fight)
    # Only names that players know, or a refusal would tell who is hidden.
    known = state.seen_by_players()
    masked = _masked(text, [known.actors[key].name for key in known.fight.keys])
    plans = [
        tuple(_steps(text[start:end], masked[start:end], actions))
        for start, end in _between(_ELSE, masked)
    ]
    if not all(0 < len(plan) <= MOST_STEPS for plan in plans) or len(plans) > 3:
        raise typed.Typo(f"Give 1 to {MOST_STEPS} steps, and at most two fallbacks.")
    return Order(tuple(plans))


def _masked(text: str, names: Iterable[str]) -> str:
    """With a blank over each name, so that "Dr. Crow" or "Hit and Run" is not taken apart."""
    for name in sorted(set(names), key=len, reverse=True):
        pattern = rf"(?<!\w){re.escape(name)}(?!\w)"
        text = re.sub(pattern, lambda found: _BLANK * len(found[0]), text, flags=re.IGNORECASE)
    return text


def _between(separator: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    edges = [0, *(edge for found in separator.finditer(text) for edge in found.span()), len(text)]
    return zip(edges[::2], edges[1::2], strict=True)


def _steps(plan: str, masked: str, actions: Sequence[AnyAction]) -> list[str]:
    """A part that is no action goes on with the step before: "throw bomb at Wolf 1 and Wolf 2"."""
    spans: list[tuple[int, int]] = []
    for start, end in _between(_THEN, masked):
        if not (part := plan[start:end].strip(" .\r")):
            continue
        is_joined = bool(spans) and not _NEXT_STEP.search(masked, spans[-1][1], start)
        is_a_name = masked[start:end].strip(" .\r").startswith(_BLANK)
        try:
            typed.verb(part, actions)
        except typed.Typo:
            # "walk D7, atack Wolf 1" is a slip, and so is "walk D7, then Wolf 1".
            first = part.partition(" ")[0].lower()
            is_a_slip = not is_a_name and get_close_matches(first, typed.verbs(actions), 1, 0.75)
            goes_on = (is_joined and not is_a_slip) or first in ("with", "using", "boost")
            if not (spans and goes_on):
                raise
            start = spans.pop()[0]
        spans.append((start, end))
    steps = [" ".join(plan[start:end].split()).strip(" .") for start, end in spans]
    for step in steps:
        typed.check_length(step)
    return steps


def doubts(game: AnyGame, state: AnyState, actor: str, order: Order) -> list[str]:
    """Why each plan would be refused if the turn came now. A slip of the pen is a `Typo`."""
    state = _in_a_fight(state, actor)
    play = Play(
        game, state if _is_gms(state, actor) else state.seen_by_players(), dice=SeededDice(0)
    )
    # Trying an order out must not lift the fog.
    fog = play.fight.fog and replace(play.fight.fog, by_sight=False)
    play.change_fight(turn=actor, round=play.fight.round or 1, paused=False, fog=fog)
    if fights.pending(game, play.state):
        return []
    game.end_turn(play, actor)
    game.begin_turn(play, actor)
    found = []
    for plan in order.plans:
        try:
            _follow(game, play.state, plan, SeededDice(0))
        except typed.Typo:
            raise
        except Refusal as refusal:
            found.append(str(refusal))
    return found


def carry_out(game: AnyGame, state: AnyState, order: Order, dice: Dice) -> list[automatic.Done]:
    """The first plan that is legal, or a `Refusal` that says what was wrong with each."""
    reasons = []
    for plan in order.plans:
        try:
            return _follow(game, state, plan, dice)
        except Refusal as refusal:
            reasons.append(str(refusal))
    raise Refusal(" ".join(reasons))


def _follow(
    game: AnyGame, start: AnyState, plan: Sequence[str], dice: Dice
) -> list[automatic.Done]:
    """All of a plan or none. But once dice are down or a secret is out, what happened stands."""
    actor, state, done = start.fight.turn, start, list[automatic.Done]()
    for words in (*plan, automatic.END_TURN.words):
        if fights.pending(game, state) or not turns.is_same(start, state):
            break
        try:
            intent, offer = read(game, state, actor, words, by_gm=_is_gms(state, actor))
            _require_standing_target(game, state, intent, offer)
            outcome = fights.resolve(game, state, intent, dice)
        except Refusal as refusal:
            if any(each.rolled for _, each in done) or fights.revealed(start, state):
                break
            raise type(refusal)(f"“{words}”: {refusal}") from None
        done.append((Wish(words, intent.action, intent.args), outcome))
        state = outcome.state
    return done


def _in_a_fight(state: AnyState, *awake: str) -> AnyState:
    """An order is for a turn, also when it is written while the party explores."""
    return waking.as_if_started(state, awake)


def _is_gms(state: AnyState, actor: str) -> bool:
    return not state.is_party(state.fight.by_key[actor])


def _require_standing_target(game: AnyGame, state: AnyState, intent: Intent, offer: Offer) -> None:
    """The rules allow a blow at the fallen, but whoever wrote the order meant a foe who stood."""
    target = state.fight.by_key.get(intent.args.get(offer.target_name, ""))
    is_help = (
        target and offer.role != "attack" and target.side == state.fight.by_key[intent.actor].side
    )
    if target and not is_help and not Play(game, state).is_fighting(target):
        raise Refusal(f"{state.actors[target.key].name} is out of the fight.")
