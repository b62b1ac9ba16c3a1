"""What a sheet holds for trade. A shop has a sheet too, which gives it a history and an undo."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rules.catalogue import Entry


@dataclass(frozen=True)
class Ware:
    price: int
    """0 while it is not for sale, nor shown to players."""
    limited: bool = False


@dataclass(frozen=True)
class Discount:
    percent: int
    lasting: bool = False
    """Otherwise one purchase uses it up."""

    def off(self, price: int) -> int:
        """Rounded up, so that nothing is free."""
        return max(price - price * self.percent // 100, 1)

    def __str__(self) -> str:
        return f"{self.percent}% off {'every' if self.lasting else 'the next'} purchase"


@dataclass(frozen=True, kw_only=True)
class Trader:
    wares: Mapping[str, Ware] = field(default_factory=dict)
    """What a shop sells, by its key in the catalogue."""
    stock: Mapping[str, int] = field(default_factory=dict)
    """How many are left of each limited ware. One that is sold out has no entry."""
    discounts: Mapping[str, Discount] = field(default_factory=dict)
    """What a shop allows, by the buyer's key."""
    closed: bool = False
    """A shop that does not trade now, or a hoard that is gone."""
    bargain: str | None = None
    """A character's roll that waits for the GM to name a discount."""


SHOP_FIELDS = ("wares", "stock", "discounts", "closed")


def describe_field(goods: Mapping[str, Entry], path: str, value: Any) -> tuple[str, str]:
    """One of the `SHOP_FIELDS`, as `GameSystem.describe_field` gives it."""
    name, _, key = path.partition(".")
    thing = goods[key].name if key in goods else key
    match name:
        case "wares":
            return f"Price of {thing}", str(value["price"]) if value else "not sold"
        case "stock":
            return f"Stock of {thing}", str(value or 0)
        case "discounts":
            return "Discount", str(Discount(**value)) if value else "none"
    return "Closed", "yes" if value else "no"
