"""What is true of a combatant only while a fight lasts."""

from dataclasses import dataclass
from typing import TypeAlias

from rules import engine
from rules.engine.state import Spot
from rules.wynd.book import Rulebook
from rules.wynd.rolls import Choice
from rules.wynd.sheet import Sheet


@dataclass(frozen=True)
class Ruling:
    """The GM's modifier to a combatant's rolls."""

    amount: int
    lasting: bool
    why: str


@dataclass(frozen=True)
class Stance:
    move: int = 0
    main: int = 0
    minor: int = 0
    on_the_ground: bool = False
    cover: int = 0
    """From the GM, as `Terrain.cover` counts it. It holds only at `cover_at`."""
    cover_at: Spot | None = None
    ruling: Ruling | None = None
    choice: Choice | None = None
    used_talents: tuple[str, ...] = ()
    """Those with an effect, which work once a fight."""


Play: TypeAlias = engine.Play[Rulebook, Sheet, Stance]
Plan: TypeAlias = engine.Plan[Play]
Action: TypeAlias = engine.Action[Play]
