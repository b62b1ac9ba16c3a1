"""A character's sheet. Its entries are copies, so a later catalogue edit never rewrites it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from rules.conditions.bearing import Borne
from rules.gear import things
from rules.wolves.entries import (
    Aid,
    Ammunition,
    Armour,
    Background,
    Condition,
    Feature,
    Proficiency,
    Thing,
    Trait,
    Weapon,
)
from rules.wolves.formulae import Formula, Spell
from rules.workshop.projects import Project

Defence = Literal["best", "block", "tumble"]
DEFENCES: Mapping[Defence, str] = {
    "best": "Whichever is harder to hit",
    "block": "Block",
    "tumble": "Tumble",
}


@dataclass(frozen=True)
class Item(things.Item):
    thing: Thing
    loaded: Ammunition | None = None

    @property
    def fires(self) -> str:
        return self.thing.fires if isinstance(self.thing, Weapon) and self.thing.mechanism else ""

    @property
    def is_full(self) -> bool:
        return not self.fires or self.loaded is not None

    @property
    def charge(self) -> str:
        return self.fires and ("loaded" if self.loaded else "empty")

    def loaded_from(self, supply: things.Item) -> tuple["Item", int]:
        assert isinstance(supply.thing, Ammunition)
        return replace(self, loaded=supply.thing), 1


@dataclass(frozen=True)
class Injury:
    place: str
    affects: tuple[str, ...]
    slows: bool
    penalty: int
    days: int
    wound: bool = False
    treated: bool = False

    @property
    def name(self) -> str:
        return f"{self.place} {'wound' if self.wound else 'injury'}"


@dataclass(frozen=True)
class Sheet(things.Carrier):
    characteristics: Mapping[str, int]
    """As bought, before the background's modifiers."""
    background: Mapping[str, Background] = field(default_factory=dict)
    traits: Mapping[str, Trait] = field(default_factory=dict)
    proficiencies: Mapping[str, Proficiency] = field(default_factory=dict)
    ranks: Mapping[str, int] = field(default_factory=dict)
    items: Mapping[str, Item] = field(default_factory=dict, kw_only=True)
    defence: Defence = "best"
    damage: int = 0
    stable: bool = False
    """Unconscious, but no longer bleeding."""
    stamina: int = 0
    rested: bool = False
    """In this round of posting."""
    injuries: Mapping[str, Injury] = field(default_factory=dict)
    exerted: bool = False
    """In this round of posting."""
    conditions: Mapping[str, Borne[Condition]] = field(default_factory=dict)
    had_today: tuple[str, ...] = ()
    """The names of the effects that work once a day, and have."""
    spirit: str = ""
    """A mage's favoured one."""
    formulae: Mapping[str, Formula] = field(default_factory=dict)
    spells: Mapping[str, Spell] = field(default_factory=dict)
    asks: Mapping[str, str] = field(default_factory=dict)
    """What their rolls have left for the GM to say."""
    projects: Mapping[str, Project[Item]] = field(default_factory=dict)
    worked: int = 0
    """Hours on a project, today."""

    @cached_property
    def sums(self) -> dict[object, Any]:
        """What `numbers` has worked out. None of it may depend on damage or Stamina."""
        return {}

    def worn(self, *, stamina: int | None = None, damage: int | None = None) -> "Sheet":
        """These change at nearly every step, so all that has been worked out is carried over."""
        now = {"stamina": self.stamina, "damage": self.damage}
        then = {
            "stamina": self.stamina if stamina is None else stamina,
            "damage": self.damage if damage is None else damage,
        }
        if then == now:
            return self
        after = object.__new__(type(self))
        after.__dict__.update(self.__dict__, sums=self.sums, **then)
        return after

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        groups: tuple[Mapping[str, Feature], ...] = (
            self.background,
            self.traits,
            self.proficiencies,
        )
        return tuple(group[key] for group in groups for key in sorted(group))

    @cached_property
    def aids(self) -> tuple[Aid, ...]:
        return tuple(thing for thing in self.in_use if isinstance(thing, Aid))

    @cached_property
    def armour(self) -> Armour | None:
        """Only the best thing worn counts (H2)."""
        worn = (thing for thing in self.in_use if isinstance(thing, Armour))
        return max(worn, key=lambda armour: armour.value, default=None)

    def weapons(self) -> Iterator[tuple[str, Weapon]]:
        """Those in hand, and natural ones."""
        for key, item in self.ready.items():
            if isinstance(item.thing, Weapon):
                yield key, item.thing

    def is_trained_in(self, grant: str) -> bool:
        return any(grant in proficiency.grants for proficiency in self.proficiencies.values())
