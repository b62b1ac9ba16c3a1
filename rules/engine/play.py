"""The working copy on which one command is planned or carried out."""

from itertools import product
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from rules.dice import Dice, ScriptedDice
from rules.engine.state import Combatant, Fight, S, Spot, State, T
from rules.events import Call, Event, Verdict
from rules.frozen import changed
from rules.grid import Ground, Square
from rules.refusal import Refusal

if TYPE_CHECKING:
    from rules.rulebook import Book
    from rules.system import GameSystem

B = TypeVar("B", bound="Book")


class Play(Generic[B, S, T]):
    """Holds a frozen state and replaces it as things happen, so the caller's is never touched."""

    def __init__(
        self,
        game: "GameSystem[B, S, T]",
        state: State[S, T],
        *,
        actor: str = "",
        by_gm: bool = False,
        dice: Dice | None = None,
    ) -> None:
        self.game = game
        self.book = game.book
        self.state = state
        self.actor = actor
        self.by_gm = by_gm
        # Planning must never roll, and an empty script makes sure of it.
        self.dice = dice or ScriptedDice([])
        self.new_dice = self.dice
        """For a roll that an answer adds, which must not take the faces kept for later rolls."""
        self.events: list[Event] = []
        self.public_events: list[Event] = []
        self.calls: list[Call] = []
        self.verdicts: list[Verdict] = []
        self._ground: tuple[object, Ground] | None = None

    def fork(self) -> "Play[B, S, T]":
        """A copy on which to try out what might happen."""
        return Play(self.game, self.state, actor=self.actor, by_gm=self.by_gm)

    @property
    def fight(self) -> Fight[T]:
        return self.state.fight

    @property
    def ground(self) -> Ground | None:
        board = self.state.board
        if board is None:
            return None
        known, doors = self._ground, self.fight.doors
        if known is None or known[0] is not doors or known[1].board is not board:
            opened = (d.key for d in board.doors if doors.get(d.key, d.state) == "open")
            alternating = self.game.options.diagonals == "alternating"
            known = self._ground = doors, Ground(board, frozenset(opened), alternating)
        return known[1]

    def name(self, key: str) -> str:
        return self.state.actors[key].name

    def sheet(self, key: str) -> S:
        return self.state.actors[key].sheet

    def combatant(self, key: str) -> Combatant[T]:
        if found := self.state.fight.by_key.get(key):
            return found
        raise Refusal("Choose someone who is in this fight.")

    def stance(self, key: str) -> T:
        return self.combatant(key).stance

    def is_standing(self, combatant: Combatant[T]) -> bool:
        return combatant.out != "fled" and self.game.is_standing(self.sheet(combatant.key))

    def is_fighting(self, combatant: Combatant[T]) -> bool:
        return not combatant.out and self.is_standing(combatant)

    def is_awake(self, combatant: Combatant[T]) -> bool:
        """Fighting, and not dormant."""
        return not combatant.dormant and self.is_fighting(combatant)

    def standing_on(self, square: Square) -> Combatant[T] | None:
        here = (each for each in self.fight.combatants if square in each.squares)
        return next(filter(self.is_standing, here), None)

    def in_the_way(self, key: str, place: Square) -> Combatant[T] | None:
        """Someone else who stands where a combatant would, if this were their place."""
        found = map(self.standing_on, place.block(self.combatant(key).size))
        return next((each for each in found if each and each.key != key), None)

    def distance(self, key: str, other: str) -> int | None:
        """Between the nearest squares of two combatants; None unless both are on a map."""
        ground, pairs = self.ground, self._pairs(key, other)
        return min(ground.distance(*pair) for pair in pairs) if ground and pairs else None

    def sees(self, key: str, other: str) -> bool:
        """Whether any square of one has sight of any of the other's. With no places, all do."""
        ground, pairs = self.ground, self._pairs(key, other)
        return not (ground and pairs) or any(ground.sees(*pair) for pair in pairs)

    def reaches(self, key: str, other: str) -> bool:
        """As `sees`, for melee, which a window bars. It does not ask how far off they are."""
        ground, pairs = self.ground, self._pairs(key, other)
        return not (ground and pairs) or any(ground.reaches(*pair) for pair in pairs)

    def cover(self, attacker: str, target: str) -> int:
        """The least cover that the map gives along any line of sight, as `Terrain.cover` counts."""
        ground, pairs = self.ground, self._pairs(attacker, target)
        if not (ground and pairs):
            return 0
        if len(pairs) > 1:
            pairs = [pair for pair in pairs if ground.sees(*pair)] or pairs
        return min(ground.cover(*pair) for pair in pairs)

    def _pairs(self, key: str, other: str) -> list[tuple[Square, Square]]:
        return list(product(self.combatant(key).squares, self.combatant(other).squares))

    def is_beside(self, key: str, other: str) -> bool:
        """Whether one combatant can touch another."""
        them = self.combatant(other)
        return any(self.can_touch(key, spot) for spot in them.squares or [them.spot])

    def can_touch(self, key: str, spot: Spot | None) -> bool:
        """Whether a spot is beside a combatant, with no wall between. With no places, all is."""
        ground, me = self.ground, self.combatant(key)
        if isinstance(spot, int):
            return me.step == spot
        if ground is None or me.place is None or spot is None:
            return True
        return any(each.is_next_to(spot) and ground.reaches(each, spot) for each in me.squares)

    def party(self, *, standing: bool = False) -> dict[str, str]:
        """The names of the players' living characters, or of only those on their feet."""
        counts = self.game.is_standing if standing else self.game.is_alive
        return {
            key: actor.name
            for key, actor in self.state.actors.items()
            if not (actor.foe or actor.stash) and counts(actor.sheet)
        }

    def people(self) -> dict[str, str]:
        """The names of those who recur, and can be named as an opponent now."""
        return {
            key: actor.person.title if self.by_gm else actor.name
            for key, actor in self.state.actors.items()
            if actor.person and actor.person.at_hand and self.game.is_standing(actor.sheet)
        }

    def rivals(self) -> dict[str, str]:
        """Those whom the actor can roll against outside a fight."""
        everyone = self.party(standing=True) | self.people()
        return {key: name for key, name in everyone.items() if key != self.actor}

    def at_leisure(self) -> dict[str, str]:
        """The party less those who are in a fight, which the actor must not be."""
        if self.actor and self.state.actors[self.actor].in_fight:
            raise Refusal("That must wait for your turn, or for the end of the fight.")
        return {k: name for k, name in self.party().items() if not self.state.actors[k].in_fight}

    def knows(self, key: str) -> bool:
        """Whether the person who acts may see this character's numbers."""
        return self.by_gm or key not in self.state.closed()

    def shows_odds_against(self, key: str) -> bool:
        return self.game.options.odds_against_foes or self.knows(key)

    def set_sheet(self, key: str, sheet: S) -> None:
        actors = self.state.actors
        if sheet is not actors[key].sheet:
            self.state = changed(
                self.state, actors={**actors, key: changed(actors[key], sheet=sheet)}
            )

    def rename(self, key: str, name: str) -> None:
        actors = self.state.actors
        self.state = changed(self.state, actors={**actors, key: changed(actors[key], name=name)})

    def change_fight(self, **changes: Any) -> None:
        self.state = changed(self.state, fight=changed(self.fight, **changes))

    def change_combatant(self, key: str, **changes: Any) -> None:
        fight = self.state.fight
        if key in fight.by_key:
            by_key = {**fight.by_key, key: changed(fight.by_key[key], **changes)}
            self.change_fight(combatants=tuple(by_key.values()))

    def change_sheet(self, key: str, **changes: Any) -> None:
        sheet: Any = self.sheet(key)
        self.set_sheet(key, changed(sheet, **changes))

    def change_stance(self, key: str, **changes: Any) -> None:
        stance: Any = self.stance(key)
        if not changes.items() <= vars(stance).items():
            self.change_combatant(key, stance=changed(stance, **changes))

    def mention(self, text: str, *about: str, **details: Any) -> None:
        """Tell of something that is dull when a foe does it, such as walking."""
        is_a_foe = not self.state.is_party(self.combatant(about[0]))
        self.tell(text, *about, routine=is_a_foe and self.fight.running, **details)

    def tell(self, text: str, *about: str, gm_only: bool = False, **details: Any) -> None:
        """Record an event. Players get it only if they can see everyone it is `about`, now."""
        event = Event(text, names=tuple(self.name(key) for key in about), **details)
        self.events.append(event)
        involved = filter(None, map(self.fight.by_key.get, about))
        if not gm_only and all(map(self.state.is_seen, involved)):
            self.public_events.append(event.veiled(self.state.closed()))


AnyPlay: TypeAlias = Play[Any, Any, Any]
