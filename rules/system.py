"""What the web layer asks of a game. `B` is its rulebook, `S` its sheet, `T` its stance."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Generic, Protocol, TypeAlias

from rules.catalogue import Catalogue, Editions, Kind, TableOptions
from rules.dice import Dice
from rules.display import Advance, Band, Prompt, Section, Summary, Track
from rules.engine.actions import Action, Wish
from rules.engine.ask import Ask
from rules.engine.play import B, Play
from rules.engine.state import S, T
from rules.events import Roll
from rules.icons import PERSON
from rules.look import Look
from rules.manual import Manual
from rules.storage import Change
from rules.words import count


@dataclass(frozen=True)
class Step:
    """One part of the creation form."""

    title: str
    hint: str
    inputs: tuple[str, ...]
    progress: str = ""
    problems: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
    """What is legal, but probably not meant."""

    @classmethod
    def spreading(
        cls, title: str, hint: str, inputs: tuple[str, ...], left: int, problems: Iterable[str] = ()
    ) -> "Step":
        """A step in which points are spread, with so many `left`."""
        to_do = (
            f"Spend {count(left, 'more point')}."
            if left > 0
            else f"Take back {count(-left, 'point')}."
        )
        progress = f"{count(left, 'point')} left" if left >= 0 else f"{-left} too many"
        return cls(title, hint, inputs, progress, (to_do, *problems) if left else (*problems,))


@dataclass(frozen=True)
class Draft(Generic[S]):
    """The sheet that a player's choices make so far."""

    sheet: S
    steps: tuple[Step, ...]

    @property
    def problems(self) -> list[str]:
        return [problem for step in self.steps for problem in step.problems]


@dataclass(frozen=True)
class Readiness:
    """Where a combatant stands in the fight, beyond what their sheet says."""

    words: tuple[str, ...]
    """What anyone can see, such as "crouched"."""
    budget: Track
    """What is left of their turn."""
    tags: tuple[str, ...] = ()
    initiative: str = ""
    tracks: tuple[Track, ...] = ()
    """Those that exist only in this encounter."""


@dataclass(frozen=True)
class Pending:
    """A choice that must be made before anything else happens in a fight."""

    actor: str
    question: str
    answers: tuple[Wish, ...]
    """For someone who is not there to choose: the first of these that the rules allow."""


@dataclass(frozen=True)
class Contest:
    """A kind of encounter without weapons or a map, in which each side has a stake."""

    name: str
    blurb: str
    rule: str
    is_house_rule: bool
    actions: Sequence[Action[Any]]
    stated_tactics: tuple[str, ...]


class GameSystem(Protocol[B, S, T]):
    """A game as one campaign plays it: built from that campaign's options and catalogue.

    What has a body here is optional, and a game that subclasses this gets it.
    """

    key: ClassVar[str]
    name: ClassVar[str]
    blurb: ClassVar[str]
    look: ClassVar[Look] = Look()
    kinds: ClassVar[tuple[Kind, ...]]
    options_model: ClassVar[type[TableOptions]]
    first_options: ClassVar[tuple[str, ...]]
    """The options worth asking about when a campaign starts."""
    pools: ClassVar[Mapping[str, str]]
    """The names of the XP pools, by key."""
    xp_name: ClassVar[str]
    """What the ledger counts, in the plural."""
    line: ClassVar[tuple[int, int] | None] = None
    """The ends of the line on which a fight without a map is played, if there is one."""
    contests: ClassVar[Mapping[str, Contest]] = {}
    stated_tactics: ClassVar[tuple[str, ...]]
    """What `suggest` does, in sentences."""
    safe_turn: ClassVar[tuple[Wish, ...]]
    """What is tried for someone whose time has run out."""
    names: ClassVar[tuple[str, ...]]
    """For a rolled character who has none."""
    details: ClassVar[Mapping[str, str]]
    """The labels of a sheet's free-text lines, by key."""
    amounts: ClassVar[tuple[str, ...]] = ()
    """The fields of a sheet, numbers or mappings of them, that are undone by their difference.
    Money and stacks of things are amounts in every game."""
    following: ClassVar[tuple[str, ...]] = ()
    """The fields that move with a maximum. They are no part of what a purchase buys."""
    sheet_type: type[S]
    """A frozen dataclass. Its `proficiencies`, a mapping, are stored as rows of their own."""
    stance_type: type[T]
    """A frozen dataclass whose fields all have defaults."""
    book: B

    def __init__(self, options: Mapping[str, Any], catalogue: Catalogue) -> None: ...

    @classmethod
    def starting_catalogue(cls) -> Catalogue: ...

    @classmethod
    def catalogue_editions(cls) -> Editions:
        """Which starting entries came later, so that older campaigns can be given them."""
        return {}

    @property
    def options(self) -> TableOptions:
        return self.book.options

    @property
    def catalogue(self) -> Catalogue:
        """It has the kinds "foes", "skills" and "weapons"."""
        return self.book.catalogue

    def manual(self) -> Manual: ...

    # Characters

    def create(self, ask: Ask) -> Draft[S]: ...

    def random_choices(self, dice: Dice) -> dict[str, str]:
        """Answers to `create` that make a legal character."""

    def foe_sheet(self, key: str) -> S: ...

    def foe_size(self, key: str) -> int:
        """How many squares wide an entry of the bestiary is, from 1 to 3."""
        return 1

    def usual_icon(self, sheet: S) -> str:
        """One of `rules.icons.ICONS`, for a character whose player has chosen none."""
        return PERSON

    def exported(self, sheet: S) -> S:
        """For a character's file: without whatever it holds of anyone else's numbers."""
        return sheet

    def empty_sheet(self) -> S:
        """For the party's stash."""

    def is_alive(self, sheet: S) -> bool: ...

    def is_in_bounds(self, sheet: S, path: str) -> bool:
        """Whether one of the `amounts` is legal, given the rest of the sheet."""
        return True

    def refitted(self, sheet: S, before: S, was: B) -> S:
        """A sheet that was `before` under the rulebook `was`, its tracks following their maxima."""
        return sheet

    def skills_of(self, sheet: S) -> Iterable[str]:
        """The keys of the skills that a sheet has learned."""
        return ()

    def after_edit(self, play: Play[B, S, T], key: str, before: S) -> None:
        """Bring a sheet that the GM has changed within its bounds, and tell what follows."""

    def wasted(self, sheet: S, damage: int) -> S:
        """After a condition's damage (E1). Only a game with a shelf of "conditions" is asked."""
        return sheet

    def is_helpless(self, sheet: S) -> bool:
        """Whether conditions take every action of a turn away."""
        return False

    def prompts(self, sheet: S) -> Sequence[Prompt]:
        return ()

    def summary(self, sheet: S) -> Summary: ...

    def sections(self, sheet: S) -> Sequence[Section]: ...

    def describe_field(self, path: str, value: Any) -> tuple[str, str]:
        """The name of a stored field of a sheet, and its value in words."""

    def hurts(self, sheet: S, changes: Sequence[Change]) -> Sequence[str]:
        """The harm among some of a sheet's past changes, in words, for a recap."""
        return ()

    @property
    def sheet_actions(self) -> Sequence[Action[Play[B, S, T]]]:
        """What can be done outside a fight."""

    # Advancement

    @classmethod
    def xp(cls, amount: int, pool: str) -> str:
        """An amount from one pool, in words."""

    def advances(self, sheet: S) -> Sequence[Advance]: ...

    def advance(self, sheet: S, key: str) -> S: ...

    def refund(self, sheet: S, key: str) -> S: ...

    def depends_on(self, later: str, earlier: str, sheet: S) -> bool:
        """Whether one advance must be refunded before another can be."""

    def price(self, key: str, basis: Mapping[str, int]) -> int: ...

    # Fights

    @property
    def fight_actions(self) -> Sequence[Action[Play[B, S, T]]]:
        """The game's own; `rules.fight` adds those that every game has."""

    @property
    def exploring_actions(self) -> Sequence[Action[Play[B, S, T]]]:
        """What a character does on a map between fights (M11). With none, they just walk."""
        return ()

    def is_standing(self, sheet: S) -> bool: ...

    def initiative(self, play: Play[B, S, T], key: str) -> tuple[int, ...]: ...

    def roll_off(self, dice: Dice) -> tuple[int, Roll]:
        """One more tie-breaker for the order."""

    def roll_off_bonus(self, play: Play[B, S, T], key: str) -> int:
        """What a combatant adds to a tie-breaker."""
        return 0

    def begin_turn(self, play: Play[B, S, T], key: str) -> None:
        """Called once a round for each combatant who has not fled, standing or not."""

    def has_moves(self, play: Play[B, S, T], key: str) -> bool:
        """Whether a standing combatant has anything left to spend."""

    def end_turn(self, play: Play[B, S, T], key: str) -> None: ...

    def end_round(self, play: Play[B, S, T]) -> None:
        return None

    def pending(self, play: Play[B, S, T]) -> Pending | None:
        """While there is one, only actions of the group "answer" can be taken."""
        return None

    def distance(self, play: Play[B, S, T], key: str, other: str) -> str:
        """In the game's own words; empty where it is the GM's to say."""

    def bands(self, play: Play[B, S, T], key: str) -> Sequence[Band]:
        """The picture of a fight on a line, as seen from one combatant."""
        return ()

    def plan_end(self, play: Play[B, S, T], ask: Ask) -> Callable[[Play[B, S, T]], None]:
        """Ask what the end of a fight needs, and return what settles it."""

    def suggest(self, play: Play[B, S, T]) -> Iterable[Wish]:
        """The actor's next action by simple tactics: the first of these that the rules allow."""

    def abandon(self, play: Play[B, S, T], key: str) -> None:
        """Play out what becomes of a fallen combatant whom nobody tends."""

    def readiness(self, play: Play[B, S, T], key: str) -> Readiness: ...


AnyGame: TypeAlias = GameSystem[Any, Any, Any]


def optional(game: AnyGame | type[AnyGame], name: str) -> Any:
    """A member that is newer than version 0.1, which a game that is no subclass may lack."""
    default = getattr(GameSystem, name)
    return getattr(game, name, partial(default, game) if callable(default) else default)
