"""Rolls as data, since Fate can hold one open across a reload or a restart (F1, F3)."""

from dataclasses import dataclass
from typing import Literal

from rules.display import Modifier, Sum
from rules.effects.landing import Use
from rules.engine import Audience
from rules.wynd.die import DieResult
from rules.wynd.entries import Effect


@dataclass(frozen=True)
class Side:
    """One roller. `actor` is empty for an opponent who is only a number."""

    actor: str
    label: str
    bonus: tuple[Modifier, ...]
    faces: tuple[int, ...] = ()
    rerolled: bool = False
    tied_at: tuple[int, ...] = ()
    """Among three or more: the earlier totals with which they tied for the lead."""

    @property
    def sum(self) -> Sum:
        return Sum(self.bonus)

    @property
    def total(self) -> int:
        return DieResult(self.faces).total + self.sum.total

    @property
    def totals(self) -> tuple[int, ...]:
        return (*self.tied_at, self.total)


@dataclass(frozen=True)
class Check:
    side: Side
    needs: int = 0
    """The least total that succeeds, unless there is a `rival`."""
    against: tuple[Modifier, ...] = ()
    """The parts of the DL or the Defense."""
    rival: Side | None = None
    purpose: Literal[
        "check", "stabilise", "heal", "attack", "unlock", "break", "throw", "build"
    ] = "check"
    subject: str = ""
    """The patient or the target."""
    audience: Audience = "table"
    door: str = ""
    """The key of the door that is picked or broken."""
    others: tuple[Side, ...] = ()
    """Any further opponents."""
    offered_to: tuple[str, ...] = ()
    """With `others`: the losers who may yet reroll. The choice is the first one's."""
    thrown: Use[Effect] | None = None
    """What a throw is to land."""

    @property
    def sides(self) -> tuple[Side, ...]:
        return (self.side, self.rival, *self.others) if self.rival else (self.side,)

    @property
    def succeeded(self) -> bool:
        if self.rival:
            return all(self.side.totals > each.totals for each in self.sides[1:])
        return self.side.total >= self.needs

    @property
    def loser(self) -> Side | None:
        if self.others:
            return next((each for each in self.sides if each.actor in self.offered_to[:1]), None)
        return self.rival if self.succeeded else self.side


@dataclass(frozen=True)
class Shot:
    """One attack of an action, as it was declared."""

    side: Side
    target: str
    damage: tuple[Modifier, ...]
    lethal: bool
    fate: bool = False
    means: str = ""
    """Its weapon, as the end of a sentence: " with the Rifle"."""
    on_a_hit: Use[Effect] | None = None
    falling: Use[Effect] | None = None
    """If set, this is no attack, but an effect that falls on the target with no roll (E3)."""


@dataclass(frozen=True)
class Choice:
    """A roll that waits for someone to spend Fate or not, with the attacks still to come."""

    kind: Literal["reroll", "ignore"]
    check: Check
    shots: tuple[Shot, ...] = ()
    """The first is the one that `check` is the roll of."""
