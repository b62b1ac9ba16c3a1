"""A character's sheet. Its entries are copies, so a later catalogue edit never rewrites it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from rules.conditions.bearing import Borne
from rules.gear import things
from rules.workshop.projects import Project
from rules.wynd.entries import Condition, Talent, Thing, Weapon
from rules.wynd.rolls import Check

Policy = Literal["ask", "always", "never"]
POLICIES: Mapping[Policy, str] = {"ask": "Ask me", "always": "Always", "never": "Never"}


@dataclass(frozen=True)
class Item(things.Item):
    thing: Thing
    rounds: int = 0

    @property
    def fires(self) -> str:
        return self.thing.fires if isinstance(self.thing, Weapon) else ""

    @property
    def magazine(self) -> int:
        return self.thing.magazine if isinstance(self.thing, Weapon) else 0

    @property
    def is_full(self) -> bool:
        return self.rounds >= self.magazine

    @property
    def is_empty(self) -> bool:
        return self.magazine > 0 and not self.rounds

    @property
    def charge(self) -> str:
        return self.fires and f"{self.rounds} of {self.magazine}"

    def loaded_from(self, supply: things.Item) -> tuple["Item", int]:
        taken = min(self.magazine - self.rounds, supply.quantity)
        return replace(self, rounds=self.rounds + taken), taken


@dataclass(frozen=True)
class Sheet(things.Carrier):
    attributes: Mapping[str, int]
    trained: Mapping[str, bool] = field(default_factory=dict)
    proficiencies: Mapping[str, Talent] = field(default_factory=dict)
    """Talents, under the name by which every game's are stored."""
    adjustments: Mapping[str, int] = field(default_factory=dict)
    """To the vitals, from advances and the GM."""
    items: Mapping[str, Item] = field(default_factory=dict, kw_only=True)
    hit_points: int = 0
    """Under 0 only when stable."""
    down: Literal["", "knocked out", "dying", "stable", "dead"] = ""
    count: int = 0
    """The rounds counted while dying."""
    just_fell: bool = False
    """They began to die in this round, which is not counted. It is not on the stance, because a
    blow can be dealt from the sheet's own page, and a combatant can leave and come back."""
    fate: int = 0
    on_killing_blow: Policy = "ask"
    on_failure: Policy = "ask"
    wish: str = ""
    """A change to the story that waits for the GM (F2)."""
    rerolls: Mapping[str, Check] = field(default_factory=dict)
    """Under "last", a failed roll outside a fight that Fate can still reroll (F3)."""
    treated: bool = False
    """With Medicine, today."""
    fought: bool = False
    """Today."""
    tended: bool = False
    """They have tried to stabilise someone in this round outside a fight."""
    conditions: Mapping[str, Borne[Condition]] = field(default_factory=dict)
    projects: Mapping[str, Project[Item]] = field(default_factory=dict)
    worked: int = 0
    """Hours on a project, today."""

    @property
    def talents(self) -> list[Talent]:
        return [self.proficiencies[key] for key in sorted(self.proficiencies)]

    def weapons(self) -> Iterator[tuple[str, Weapon]]:
        """Those in hand, and natural ones."""
        for key, item in self.ready.items():
            if isinstance(item.thing, Weapon):
                yield key, item.thing
