"""A blueprint, which is an item like any other, and what a sheet has toward building it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from rules.catalogue import Names, Refers
from rules.gear import carrying
from rules.gear.carrying import C
from rules.gear.stock import Stock
from rules.gear.things import Carrier, Goods, Item
from rules.words import count, listed


class Blueprint(Goods):
    """A game gives `product` its shelves, and `difficulty` its meaning."""

    kind: Literal["blueprint"] = "blueprint"
    product: str
    materials: Annotated[
        Mapping[str, Annotated[int, Field(ge=1, le=99)]], Refers("gear", counts=True)
    ] = {}
    hours: int = Field(default=8, ge=1, le=2000)
    skill: Annotated[str, Refers("skills")] = Field(min_length=1)
    difficulty: int
    common: bool = Field(
        default=False,
        title="Common knowledge",
        description="Anyone can build it, with no blueprint.",
    )

    @property
    def gm_only(self) -> bool:
        return not (self.price or self.common)

    @property
    def stacks(self) -> bool:
        return True

    def copied(self) -> Self:
        """With its price, a copy would be money for nothing."""
        return self.model_copy(update={"price": 0})

    def renewal(self, entry: Self) -> Self:
        return entry if self.price else entry.copied()

    def test(self, names: Names) -> str:
        """Such as "Easy Forge"."""
        raise NotImplementedError

    def facts(self, names: Names) -> str:
        needs = listed(
            _counted(names.get(key, key), n) for key, n in sorted(self.materials.items())
        )
        terms = [count(self.hours, "hour"), self.test(names), needs and f"from {needs}"]
        return f"Makes {names.get(self.product, self.product)}: {', '.join(filter(None, terms))}"


def known(book: Stock, sheet: Carrier) -> dict[str, Blueprint]:
    """Those that a sheet holds, by the item's key; then those that everyone knows."""
    held = {k: i.thing for k, i in sorted(sheet.items.items()) if isinstance(i.thing, Blueprint)}
    shelf: Any = book.catalogue["blueprints"]
    return held | {f"-{key}": each for key, each in shelf.items() if each.common}


def lacking(book: Stock, sheet: Carrier, blueprint: Blueprint) -> str:
    """What stands in the way of building it; empty if nothing does."""
    if not {blueprint.product, *blueprint.materials} <= book.goods.keys():
        return "What it needs or makes is no longer in the catalogue."
    short = [
        _counted(book.goods[key].name, needed - held)
        for key, needed in sorted(blueprint.materials.items())
        if (held := sum(item.quantity for item in _stock(book, sheet, key).values())) < needed
    ]
    return f"Missing: {listed(short)}." if short else ""


def used_up(book: Stock, sheet: C, blueprint: Blueprint) -> tuple[C, tuple[Item, ...]]:
    """The sheet without the materials, and those materials."""
    taken = []
    for key, needed in sorted(blueprint.materials.items()):
        stock, left = _stock(book, sheet, key), needed
        taken.append(replace(next(iter(stock.values())), quantity=needed, place="pack"))
        for held, item in stock.items():
            sheet = carrying.removed(sheet, held, min(left, item.quantity))
            if (left := left - item.quantity) <= 0:
                break
    return sheet, tuple(taken)


def _counted(name: str, number: int) -> str:
    return f"{name} × {number}"


def _stock(book: Stock, sheet: Carrier, key: str) -> dict[str, Item]:
    """An item keeps its entry's key through a renaming.

    What a player made up under version 0.1 has no mark, but no price either.
    """
    thing = book.goods[key]
    return {
        held: item
        for held, item in sorted(sheet.items.items())
        if (held == key or item.thing.name == thing.name)
        and (item.thing.price or not (thing.price or item.made_up))
    }
