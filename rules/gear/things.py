"""What a game's goods, items and sheets build on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from rules.catalogue import Entry
from rules.gear.wares import Trader

Place = Literal["ready", "pack", "ground"]
Hands = Annotated[int, Field(ge=0, le=2, description="0 if it needs none.")]


class Goods(Entry):
    price: int = Field(
        default=0, ge=0, le=1_000_000, description="0 if it is not for sale, nor shown to players."
    )

    @property
    def gm_only(self) -> bool:
        # Fangs and hides are part of a foe's numbers.
        return not self.price

    @property
    def hands_needed(self) -> int:
        return 0

    @property
    def is_handy(self) -> bool:
        """Whether it can be taken out during a fight, as armour cannot."""
        return False

    @property
    def is_natural(self) -> bool:
        """Part of a body, like fangs."""
        return False

    @property
    def stacks(self) -> bool:
        """Whether it is only counted, and never held or worn."""
        return False

    @property
    def can_be_used(self) -> bool:
        """Whether the action "use" takes it (E4)."""
        return False

    @property
    def bought_at_once(self) -> int:
        return 1


class Tool(Goods):
    """Something that can be taken in hand: a weapon, a lantern."""

    hands: Hands = 0

    @property
    def hands_needed(self) -> int:
        return self.hands

    @property
    def is_handy(self) -> bool:
        return not self.stacks


class Supply(Goods):
    """Ammunition."""

    sort: str = Field(min_length=1, max_length=30, description="What a weapon fires: “arrows”.")
    bundle: int = Field(default=10, ge=1, le=100, description="How many the price buys.")

    @property
    def stacks(self) -> bool:
        return True

    @property
    def bought_at_once(self) -> int:
        return self.bundle


@dataclass(frozen=True)
class Item:
    thing: Goods
    quantity: int = 1
    place: Place = "pack"
    """Ready is in hand or, for what needs no hands, worn."""
    made_up: bool = field(default=False, kw_only=True)
    """A player added it by name, so it stands for nothing in the catalogue."""

    @property
    def hands(self) -> int:
        return self.thing.hands_needed

    @property
    def label(self) -> str:
        return self.thing.name + (f" × {self.quantity}" if self.quantity != 1 else "")

    @property
    def fires(self) -> str:
        """The sort of ammunition that it takes, if any."""
        return ""

    @property
    def is_full(self) -> bool:
        return True

    @property
    def is_empty(self) -> bool:
        return not self.is_full

    def loaded_from(self, supply: "Item") -> tuple["Item", int]:
        """This item loaded as far as the supply allows, and how much of it that takes."""
        return self, 0

    @property
    def charge(self) -> str:
        """How far it is loaded, in words."""
        return ""

    @property
    def whereabouts(self) -> str:
        words = {
            "ready": "in hand" if self.hands else "worn",
            "pack": "",
            "ground": "on the ground",
        }
        place = "" if self.thing.is_natural else words[self.place]
        return ", ".join(filter(None, [place, self.charge]))


@dataclass(frozen=True, kw_only=True)
class Carrier(Trader):
    """The part of a sheet that holds things."""

    items: Mapping[str, Item] = field(default_factory=dict)
    money: int = 0

    @cached_property
    def ready(self) -> Mapping[str, Item]:
        # Sorted, because a database may hand a mapping back in any order.
        return {key: item for key, item in sorted(self.items.items()) if item.place == "ready"}

    @cached_property
    def in_use(self) -> tuple[Goods, ...]:
        """Each ready thing once, or ten sets of lockpicks would be +10."""
        return tuple({item.thing.name: item.thing for item in self.ready.values()}.values())

    @property
    def free_hands(self) -> int:
        return 2 - sum(item.hands for item in self.ready.values())
