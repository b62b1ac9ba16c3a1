"""Everything that the rules read and write. `S` is a game's sheet, `T` its stance in a fight."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from rules.grid import Board, Door, DoorState, Fog, Square

S = TypeVar("S")
T = TypeVar("T")

Spot = Square | int
"""A square of a map, or a step of a line."""

SIDES = {"party": "The party", "foes": "The foes", "others": "A third side"}


def spot_name(spot: Spot | None) -> str:
    return f"step {spot}".replace("-", "−") if isinstance(spot, int) else str(spot or "")


@dataclass(frozen=True)
class Person:
    """What sets a foe who recurs apart. They keep one sheet, from fight to fight."""

    title: str
    """What the GM calls them. Players may know them by another name, or by none."""
    size: int = 1
    at_hand: bool = True
    """Whether whoever acts may name them as an opponent."""


@dataclass(frozen=True)
class Actor(Generic[S]):
    name: str
    sheet: S
    foe: bool = False
    """Run by the GM: it earns no XP, and keeps its numbers to itself."""
    stash: bool = False
    """Not a person, but what the party owns in common."""
    in_fight: bool = False
    elsewhere: bool = False
    """Their player cannot read the scene in which this is played, or they have no part in it."""
    person: Person | None = None


@dataclass(frozen=True)
class Combatant(Generic[T]):
    key: str
    side: str
    stance: T
    place: Square | None = None
    initiative: tuple[int, ...] = ()
    """The score and its tie-breakers; the highest goes first."""
    hidden: bool = False
    open: bool = False
    """Whether players may see this foe's numbers."""
    surprised: bool = False
    controller: str = ""
    """The player to whom the GM has handed this foe."""
    out: Literal["", "surrendered", "fled", "yielded"] = ""
    conditions: tuple[str, ...] = ()
    """Labels that belong to this encounter. Conditions with a time are on the sheet."""
    step: int | None = None
    """Where they stand in a fight on a line."""
    dropped: Mapping[str, Spot] = field(default_factory=dict)
    """Where their items on the ground lie."""
    entry: str = ""
    """The key in the bestiary from which a foe was made."""
    stem: str = ""
    """A foe's name without its number, until players have seen it and the number is settled."""
    dormant: bool = False
    """On the map, but not in the order (M12)."""
    size: int = 1
    """How many squares wide they are. Their place is the top left one."""
    called: str = ""
    """The name of a person in this encounter, once the GM has chosen it or players have seen it."""
    met: bool = False
    """Whether players have seen this person here."""
    counting: tuple[str, ...] = ()
    """The conditions on their sheet with which this turn began, until it is counted (E1)."""

    @property
    def squares(self) -> tuple[Square, ...]:
        return self.place.block(self.size) if self.place else ()

    @property
    def spot(self) -> Spot | None:
        return self.place or self.step


@dataclass(frozen=True)
class Fight(Generic[T]):
    combatants: tuple[Combatant[T], ...] = ()
    """In turn order."""
    round: int = 0
    """0 while the GM prepares, and while the party explores."""
    turn: str = ""
    acted: tuple[str, ...] = ()
    """Whose turn has come this round. Unlike an index, this survives any change of roster."""
    paused: bool = False
    ended: bool = False
    doors: Mapping[str, DoorState] = field(default_factory=dict)
    """Doors that no longer stand as the map has them."""
    found_doors: tuple[str, ...] = ()
    fog: Fog | None = None
    line: tuple[int, int] | None = None
    """The first and last step, if the fight is on a line."""
    contest: str = ""
    """The key of the game's contest, if this is no fight with weapons."""
    stakes: Mapping[str, str] = field(default_factory=dict)
    """What each side of a contest stands to win."""
    table_dice: tuple[int, ...] = ()
    """Faces that the GM entered for an action which a pending choice has stopped."""
    exploring: bool = False
    earlier_fights: int = 0
    """How many have been fought here before this one."""
    challenge: tuple[str, str] | None = None
    """Who has asked the GM to start a fight, and against whom (M13)."""
    beaten: Mapping[str, str] = field(default_factory=dict)
    """Who was down or had surrendered when the last fight here ended, each with the word for it."""
    lost: bool = False
    """Whether that left another side fighting, and none of the party's."""

    @property
    def noun(self) -> str:
        return "contest" if self.contest else "fight"

    @property
    def named_stakes(self) -> dict[str, str]:
        """By the side's name and in the sides' order, which stored JSON does not keep."""
        return {name: self.stakes[side] for side, name in SIDES.items() if side in self.stakes}

    @property
    def running(self) -> bool:
        """There is an order, and its characters are held in the fight."""
        return self.round > 0 and not self.ended

    @property
    def is_open(self) -> bool:
        """Players can act here."""
        return self.running or self.exploring

    @property
    def is_shown(self) -> bool:
        """Players know of it."""
        return self.round > 0 or self.exploring or self.ended

    @cached_property
    def by_key(self) -> Mapping[str, Combatant[T]]:
        return {combatant.key: combatant for combatant in self.combatants}

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(self.by_key)

    def door(self, door: Door) -> Door:
        """A map's door as it stands now."""
        state = self.doors.get(door.key, door.state)
        # Paths and sight go through an open door, so it cannot pass for a wall.
        secret = door.secret and door.key not in self.found_doors and state != "open"
        return replace(door, state=state, secret=secret)

    def is_fogged(self, square: Square) -> bool:
        return self.fog is not None and square not in self.fog.lifted


@dataclass(frozen=True)
class State(Generic[S, T]):
    actors: Mapping[str, Actor[S]]
    """The combatants, and whoever else could be drawn in."""
    fight: Fight[T] = field(default_factory=Fight)
    board: Board | None = None
    players: Mapping[str, str] = field(default_factory=dict)
    """Names by key, of those to whom a foe can be handed."""
    fresh_key: str = "new"
    """A stem that no character's key has yet, from which new foes get theirs."""
    day: int = 1
    hour: int = 8
    spare_keys: tuple[str, ...] = field(default=(), compare=False)
    """Used before those of the stem, whose numbers would tell of a foe's hidden fellows."""
    clocks: Mapping[str, str] = field(default_factory=dict)
    """Names by key, of those that the GM can tie to a called test. Never in a player's state."""

    def is_seen(self, combatant: Combatant[T]) -> bool:
        """Whether players know of a combatant."""
        if combatant.hidden:
            return False
        in_fog = combatant.place is not None and all(map(self.fight.is_fogged, combatant.squares))
        return self.is_party(combatant) or not in_fog

    def is_party(self, combatant: Combatant[T]) -> bool:
        return not self.actors[combatant.key].foe or bool(combatant.controller)

    def seen_by_players(self) -> "State[S, T]":
        """This state without whoever is hidden or in the fog."""
        fight = self.fight
        unseen = {combatant.key for combatant in fight.combatants if not self.is_seen(combatant)}
        if not fight.combatants:
            return self
        seen = tuple(combatant for combatant in fight.combatants if combatant.key not in unseen)
        return replace(
            self,
            actors={combatant.key: self.actors[combatant.key] for combatant in seen},
            fight=replace(
                fight,
                combatants=seen,
                turn="" if fight.turn in unseen else fight.turn,
                acted=(),
                table_dice=(),
                beaten={key: word for key, word in fight.beaten.items() if key not in unseen},
                challenge=None if unseen.intersection(fight.challenge or ()) else fight.challenge,
            ),
        )

    def closed(self) -> frozenset[str]:
        """The foes whose numbers players may not see."""
        opened = {combatant.key for combatant in self.fight.combatants if combatant.open}
        return frozenset(key for key, actor in self.actors.items() if actor.foe) - opened


AnyState: TypeAlias = State[Any, Any]
