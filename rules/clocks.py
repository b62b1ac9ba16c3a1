"""Clocks (Q1) and schemes (Q2), which are house rules of every game."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from rules import engine
from rules.dice import SeededDice
from rules.engine import Action, AnyPlay, AnyState, Ask, Chance, Intent, Offer, Option, Plan
from rules.events import Call, Event, Reason, Result
from rules.refusal import Refusal
from rules.system import AnyGame
from rules.words import count

SIZES = (4, 6, 8, 12)
USUAL_SIZE = 6
MOST_DAYS = 365
"""Between two segments."""

Ending = Literal["", "succeeded", "found out"]

_FILLS: Mapping[Result, tuple[int, int]] = {
    "critical": (2, 0),
    "success": (1, 0),
    "failure": (0, 1),
}


@dataclass(frozen=True)
class Dial:
    size: int
    filled: int = 0

    @property
    def left(self) -> int:
        return self.size - self.filled

    @property
    def is_full(self) -> bool:
        return self.left <= 0

    def moved(self, segments: int) -> "Dial":
        """It stops at empty and at full."""
        return replace(self, filled=min(max(self.filled + segments, 0), self.size))

    def __str__(self) -> str:
        return f"{self.filled} of {self.size}"


@dataclass(frozen=True)
class Pace:
    """A segment `every` so many days, counted from the day `since`. With 0, none."""

    every: int = 0
    since: int = 1

    def gained(self, first: int, last: int) -> int:
        """While the day goes from `first` to `last`."""
        return self._by(last) - self._by(first) if self.every else 0

    def days_to_next(self, today: int) -> int:
        return self.since + (self._by(today) + 1) * self.every - today

    def _by(self, day: int) -> int:
        # An undo can take the campaign back to before the count began.
        return max(day - self.since, 0) // self.every

    def __str__(self) -> str:
        return f"a segment every {'day' if self.every == 1 else count(self.every, 'day')}"


@dataclass(frozen=True)
class Terms:
    """On which the GM accepts a scheme."""

    test: Call
    progress: int
    suspicion: int


def fills(result: Result) -> tuple[int, int]:
    """How many segments a tied test adds to its clock for success, and to that for failure."""
    return _FILLS[result]


def why_filled(result: Result, *, rerolled: bool) -> list[Reason]:
    reasons = [Reason(f"A {result} fills {count(max(fills(result)), 'segment')}.", "Q1")]
    if rerolled:
        reasons.append(Reason("The new roll counts in place of the old one.", "Q1"))
    return reasons


def change_in_words(before: Dial, after: Dial) -> str:
    gain = after.filled - before.filled
    moves = f"{'gains' if gain > 0 else 'loses'} {count(abs(gain), 'segment')}"
    return f"{moves}, and is full" if after.is_full else f"{moves}: {after}"


def told(name: str, before: Dial, after: Dial, *reasons: Reason) -> Event:
    text = f"The clock “{name}” {change_in_words(before, after)}."
    if after.is_full:
        reasons += (Reason("When a clock is full, the GM says what follows.", "Q1"),)
    return Event(text, names=(name,), reasons=reasons)


def days_in(game: AnyGame, state: AnyState, offer: Offer) -> int:
    """How many would pass with a GM's offer as it stands, which is tried out on a copy."""
    intent = Intent(offer.key, "", offer.args, by_gm=True)
    try:
        later = engine.resolve(game, game.sheet_actions, state, intent, SeededDice(0)).state
    except Refusal:
        return 0
    return later.day - state.day


def ending(progress: Dial, suspicion: Dial) -> Ending:
    return "found out" if suspicion.is_full else "succeeded" if progress.is_full else ""


def tests_offered(days: int, waiting: int, progress: Dial, suspicion: Dial) -> int:
    """One a day, until those `waiting` to be rolled are enough to end the scheme either way."""
    if ending(progress, suspicion):
        return 0
    return max(min(days, progress.left + suspicion.left - 1 - waiting), 0)


def ask_terms(view: AnyPlay, ask: Ask) -> Terms:
    """The game's own call asks for the skill and the difficulty. The schemer is the actor."""
    if view.actor not in view.party(standing=True):
        raise Refusal(f"{view.name(view.actor)} is in no state to scheme.")
    call = next((each for each in view.game.sheet_actions if each.key == "call"), None)
    if call is None:
        raise Refusal("This game has no called tests, which a scheme needs.")
    fixed = {"who": view.actor, "kind": "plain", "audience": "private", "why": ""}
    ask.args |= fixed
    trial = view.fork()
    call.plan(view, ask).run(trial)
    ask.inputs = [each for each in ask.inputs if each.name not in fixed]
    sizes = [Option(str(size), count(size, "segment"), size) for size in SIZES]
    progress, suspicion = (
        ask.choice(label.lower(), label, sizes, default=str(USUAL_SIZE))
        for label in ("Progress", "Suspicion")
    )
    return Terms(trial.calls[0], progress, suspicion)


def odds(view: AnyPlay, test: Call) -> tuple[Chance, ...]:
    """Of a scheme's test, as its schemer stands now."""
    intent = Intent(test.action, test.actor, test.args, view.by_gm)
    return engine.offer(view.game, view.game.sheet_actions, view.state, intent).odds


def _plan_accepting(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    test = ask_terms(view, ask).test
    return Plan(
        lambda play: None,
        f"Each day, {test.label}",
        note="A success fills Progress, and a failure Suspicion.",
        button="Accept the scheme",
        odds=lambda: odds(view, test),
    )


ACCEPT: Action[AnyPlay] = Action("accept", "Accept", _plan_accepting, "override", "Q2")
"""Only to be offered. A scheme is no part of the state, so its keeper stores `ask_terms`."""
