"""The vocabulary in which a game describes a character. Pages draw these without knowing why."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal

from rules.words import signed

Tone = Literal["", "good", "bad", "great"]
_amount = attrgetter("amount")


@dataclass(frozen=True)
class Modifier:
    label: str
    amount: int
    rule: str = ""


@dataclass(frozen=True)
class Sum:
    """A number that can explain itself. The first part is its base."""

    parts: tuple[Modifier, ...]

    @property
    def total(self) -> int:
        return sum(map(_amount, self.parts))

    def plus(self, *parts: Modifier) -> "Sum":
        more = [part for part in parts if part.amount]
        return Sum((*self.parts, *more)) if more else self

    def __str__(self) -> str:
        base, *rest = self.parts
        changes = (f"{part.label} {signed(part.amount)}" for part in rest)
        return ", ".join([f"{base.label} {base.amount}", *changes])


@dataclass(frozen=True)
class Track:
    label: str
    value: int
    size: int
    tone: Tone = "good"

    @property
    def left(self) -> int:
        """How much is still to lose, whether the track counts harm or health."""
        return min(max(self.size - self.value if self.tone == "bad" else self.value, 0), self.size)


@dataclass(frozen=True)
class Summary:
    """A character at a glance. Only `state` may be shown for a foe whose numbers are closed."""

    state: str
    tracks: tuple[Track, ...] = ()
    tags: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class Link:
    """Opens an action's offer with some of its inputs chosen."""

    label: str
    action: str
    args: Mapping[str, str] = field(default_factory=dict)
    at_once: bool = False
    """There is nothing more to choose, so a click may do it."""


@dataclass(frozen=True)
class Row:
    label: str
    value: str = ""
    note: str = ""
    click: Link | None = None
    links: tuple[Link, ...] = ()
    tone: Tone = ""


@dataclass(frozen=True)
class Section:
    title: str
    rows: tuple[Row, ...]
    layout: Literal["numbers", "list"] = "list"
    head: Row | None = None
    pool: str = ""
    """The XP pool that pays for what is in this section."""
    empty: str = ""
    links: tuple[Link, ...] = ()


@dataclass(frozen=True)
class Advance:
    """Something that XP can buy."""

    key: str
    pool: str
    label: str
    basis: Mapping[str, int]
    """The inputs to the price, which the ledger keeps so that an audit can check it."""
    cost: int
    note: str = ""
    reason: str = ""
    """Why it cannot be bought, whatever the balance."""


@dataclass(frozen=True)
class Prompt:
    """Something on a sheet that waits for a person."""

    text: str
    link: Link
    for_gm: bool = False
    is_optional: bool = False
    """Nobody waits for the answer, so it is worth no notice."""


@dataclass(frozen=True)
class Band:
    """The combatants within one range of the chosen one."""

    name: str
    note: str
    keys: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    title: str
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
