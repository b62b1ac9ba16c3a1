"""What a person can ask the rules for, and what comes back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic, Literal, TypeVar

from rules.display import Link
from rules.engine.ask import Ask, Input
from rules.engine.state import AnyState
from rules.events import Call, Event, Verdict
from rules.grid import Square

P = TypeVar("P")

Audience = Literal["table", "private", "gm"]
"""Everyone; the GM and whoever acted; or the GM alone."""

Barrier = Literal["", "time", "gift", "edit"]
"""What an undo of something earlier must not cross: time passing, or an item changing hands."""

Group = Literal["main", "more", "free", "answer", "aside", "override", "table", "map"]
"""Where a page puts an action: among a character's common or rarer ones, those that need no turn,
the answers to a pending choice, or those reached only by a link; or among the GM's tools for a
character, the fight or the map."""

Who = Literal["character", "gm_on_character", "gm"]
"""Who may use an action: whoever plays a character; the GM, on a character; the GM, on nobody."""

Role = Literal["", "attack", "end_turn"]
"""What a page must know of an action: a click on an enemy opens the attack, and the end of the
turn has a button of its own."""

Purpose = Literal["", "help", "harm"]
"""Of an action that can be either, as a spell can: whether a click should aim it at friends."""

# For an action that does not say who may use it.
_USUAL_USERS: Mapping[Group, Who] = {"override": "gm_on_character", "table": "gm", "map": "gm"}


@dataclass(frozen=True)
class Intent:
    """A command: an action, for whom, and the values of its inputs as they were typed."""

    action: str
    actor: str = ""
    args: Mapping[str, str] = field(default_factory=dict)
    by_gm: bool = False


@dataclass(frozen=True)
class Wish:
    """An action that is thought of ahead of time, and that the rules may yet refuse."""

    words: str
    """Such as "walk to D7"."""
    action: str
    args: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Chance:
    label: str
    value: Fraction


@dataclass(frozen=True)
class Prospect:
    """What may come of an action for one of several people, such as those caught in a burst."""

    key: str
    text: str
    odds: tuple[Chance, ...] = ()
    warning: str = ""


@dataclass(frozen=True)
class Plan(Generic[P]):
    """An action that has been checked. Its offer and its resolution both come from here.

    Odds and squares are functions, because resolving never needs them.
    """

    run: Callable[[P], None]
    headline: str = ""
    cost: str = ""
    detail: str = ""
    """The arithmetic, for the Advanced view."""
    note: str = ""
    button: str = ""
    rolls: bool = False
    odds: Callable[[], Iterable[Chance]] = tuple
    squares: Callable[[], Iterable[Square]] = tuple
    targets: tuple[str, ...] = ()
    urgent: bool = False
    """Probably what is wanted now, such as going on with a reload."""
    audience: Audience = "table"
    why: str = ""
    """The GM's reason, for the sheet's history."""
    preview: tuple[str, ...] = ()
    """What will happen, line by line."""
    barrier: Barrier = ""
    rule: str = ""
    """If not the action's own."""
    follows: str = ""
    """The path, on the actor's sheet, of what this answers. It is told to whoever was told that."""
    again: Mapping[str, str] | None = None
    """For a tool that is used many times running: the inputs with which it opens again."""
    on_request: bool = False
    """Never open before it is clicked, however urgent, since it gives something up."""
    abandons: bool = False
    """It gives up an action under way, so a stray click must not be enough to do it."""
    area: Callable[[], Iterable[Square]] = tuple
    """The squares that it will cover (M10)."""
    prospects: Callable[[], Iterable[Prospect]] = tuple
    links: tuple[Link, ...] = ()
    """Ways to open it with its inputs chosen, such as saved spells."""
    purpose: Purpose = ""
    is_reroll: bool = False
    """Its verdict takes the place of that of the roll which it `follows`."""


@dataclass(frozen=True)
class Action(Generic[P]):
    key: str
    label: str
    plan: Callable[[P, Ask], Plan[P]]
    group: Group = "more"
    rule: str = ""
    applies: Callable[[P], bool] = lambda play: True
    """False where the action is not even worth listing, as for doors without a map."""
    who: Who | None = None
    role: Role = ""

    @property
    def gm_only(self) -> bool:
        return self._who != "character"

    @property
    def needs_actor(self) -> bool:
        return self._who != "gm"

    @property
    def _who(self) -> Who:
        return self.who or _USUAL_USERS.get(self.group, "character")


AnyAction = Action[Any]


@dataclass(frozen=True)
class Offer:
    key: str
    label: str
    group: Group
    rule: str = ""
    reason: str = ""
    """Why it is not available; if set, the rest is empty."""
    cost: str = ""
    inputs: tuple[Input, ...] = ()
    complete: bool = False
    """Whether the inputs, as they stand, will be accepted."""
    headline: str = ""
    detail: str = ""
    note: str = ""
    button: str = ""
    preview: tuple[str, ...] = ()
    odds: tuple[Chance, ...] = ()
    squares: frozenset[Square] = frozenset()
    targets: tuple[str, ...] = ()
    urgent: bool = False
    role: Role = ""
    needs_actor: bool = True
    target_name: str = ""
    """The input that one of the `targets` fills. It is known even when nobody is in reach."""
    on_request: bool = False
    held: Mapping[str, str] = field(default_factory=dict)
    """The answers given to an offer that is refused. Its form keeps them, or it would come back
    aimed at something else."""
    abandons: bool = False
    area: frozenset[Square] = frozenset()
    prospects: tuple[Prospect, ...] = ()
    links: tuple[Link, ...] = ()
    purpose: Purpose = ""

    @property
    def args(self) -> dict[str, str]:
        return {each.name: each.value for each in self.inputs}

    @property
    def target(self) -> Input | None:
        return next((each for each in self.inputs if each.name == self.target_name), None)

    @property
    def aimed_at(self) -> tuple[str, ...]:
        """The combatants who are chosen as the inputs stand."""
        named = (each.value for each in self.inputs if each.role == "target")
        return (*named, *(each.key for each in self.prospects))

    @property
    def stroke(self) -> Input | None:
        """The input that a drag across the map fills."""
        return next((each for each in self.inputs if each.kind in ("areas", "lines")), None)

    def refused(self, reason: str, held: Mapping[str, str] | None = None) -> "Offer":
        return Offer(
            self.key,
            self.label,
            self.group,
            reason=reason,
            role=self.role,
            needs_actor=self.needs_actor,
            held=held or {},
        )


@dataclass(frozen=True)
class Outcome:
    state: AnyState
    events: tuple[Event, ...]
    public_events: tuple[Event, ...]
    """The players' copy of the events."""
    audience: Audience = "table"
    why: str = ""
    barrier: Barrier = ""
    calls: tuple[Call, ...] = ()
    follows: str = ""
    again: Mapping[str, str] | None = None
    verdicts: tuple[Verdict, ...] = ()

    is_reroll: bool = False

    @property
    def rolled(self) -> bool:
        return any(roll.faces for event in self.events for roll in event.rolls)
