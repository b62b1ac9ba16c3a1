"""What every game's catalogue and options are made of. Their forms derive from these models."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

MAX_WIDTH = 3
"""Of a combatant, in squares."""

Names = Mapping[str, str]
"""What a campaign calls each entry of its catalogue, by key."""


class Labels:
    """Marks a field of fixed choices with the words to show for each."""

    def __init__(self, labels: Mapping[Any, str]) -> None:
        self.labels = labels


class Refers:
    """Marks a field that holds keys: of the `fixed` choices, or of entries of these kinds.

    Fixed choices that are entries of the kind `named_by` go by the names that the GM gives them.
    The field is one key or none, a tuple of keys, or a mapping to bonuses or to `counts`.
    """

    def __init__(
        self,
        *kinds: str,
        fixed: Mapping[str, str] | None = None,
        named_by: str = "",
        counts: bool = False,
    ) -> None:
        self.counts = counts
        self.kinds = kinds
        self.fixed = fixed or {}
        self.named_by = named_by

    def names(self, catalogue: "Catalogue") -> Names:
        own = catalogue.get(self.named_by, {})
        fixed = {key: own[key].name if key in own else name for key, name in self.fixed.items()}
        return {**fixed, **names_in({kind: catalogue[kind] for kind in self.kinds})}


class House:
    """Marks an option as a number of our own, where the game's page is silent."""


class Later:
    """Marks a field that the first release lacked. A form sent without it leaves it as it is."""


class Clash(ValueError):
    """Fields of an entry that make no sense together."""

    def __init__(self, message: str, *fields: str) -> None:
        super().__init__(message)
        self.fields = fields


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Entry(Data):
    name: str = Field(min_length=1, max_length=60)
    description: str = Field(default="", max_length=400)
    house: bool = Field(
        default=True, title="A house entry", description="Not from the game's own pages."
    )

    @property
    def gm_only(self) -> bool:
        """Whether it is kept off the shelves that players read."""
        return False

    def renewal(self, entry: Self) -> Self:
        """What a sheet's copy becomes when it is brought up to date with the catalogue's entry."""
        return entry

    def facts(self, names: Names) -> str:
        """What the entry does, in a line."""
        return ""

    def facts_in(self, catalogue: "Catalogue", names: Names) -> str:
        """The same, with what it takes from other entries, such as its effect."""
        return self.facts(names)


Size = Annotated[
    int, Field(ge=1, le=MAX_WIDTH, description="How many squares wide it is (M9)."), Later()
]


class TableOptions(Data):
    """The options that mean the same in every game."""

    diagonals: Annotated[
        Literal["one", "alternating"],
        Labels({"one": "Each counts 1", "alternating": "They count 1, 2, 1, 2"}),
    ] = Field(default="one", title="Diagonal steps", description="For movement and range (M4).")
    sight: int = Field(
        default=20, ge=1, le=40, title="Sight lifts fog within", description="Squares (M8)."
    )
    odds_against_foes: bool = Field(
        default=True,
        title="Show players their odds against foes",
        description="When off, they see odds only against foes whose numbers you have opened.",
    )
    resale: Annotated[int, House()] = Field(
        default=50, ge=0, le=100, title="Selling price", description="Per cent of the price."
    )


def house_number(low: int, high: int, default: int, title: str, description: str = "") -> Any:
    return Field(default=default, ge=low, le=high, title=title, description=description)


@dataclass(frozen=True)
class Kind:
    """One shelf of a catalogue, such as its weapons."""

    key: str
    name: str
    singular: str
    model: type[Entry]
    can_add: bool = True
    can_remove: bool = True
    """Whether the game's own entries can go, and not only those that a GM added."""
    gm_only: bool = False
    on_edit: str = ""
    """What an edit does to sheets, if they do not keep their own copies."""


Catalogue = Mapping[str, Mapping[str, Entry]]
"""Entries by kind, then by key."""

Editions = Mapping[tuple[str, str], int]
"""By kind and key, the edition of a starting catalogue that added an entry, if not the first."""


def read_catalogue(package: str, kinds: Iterable[Kind]) -> Catalogue:
    """A game's starting catalogue, from its data files."""
    data = _read_shelves(package)
    for shelf in data.values():
        for entry in shelf.values():
            entry.pop("edition", None)
    return {
        kind.key: {key: kind.model.model_validate(entry) for key, entry in data[kind.key].items()}
        for kind in kinds
    }


def read_editions(package: str) -> Editions:
    """From the `edition = 2` or later that marks an entry added since the first release."""
    return {
        (kind, key): entry["edition"]
        for kind, shelf in _read_shelves(package).items()
        for key, entry in shelf.items()
        if "edition" in entry
    }


def _read_shelves(package: str) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for name in ("characters.toml", "goods.toml", "foes.toml", "effects.toml"):
        if files(package).joinpath("data", name).is_file():
            data |= read_data(package, name)
    return data


def with_every_shelf(catalogue: Catalogue, kinds: Iterable[Kind]) -> Catalogue:
    """A catalogue that was made for an earlier release lacks the newer shelves."""
    return {**{kind.key: {} for kind in kinds}, **catalogue}


def references(entry: Entry) -> Iterator[tuple[Refers, str]]:
    """Each key that an entry holds, with the mark that says of what."""
    for name, info in type(entry).model_fields.items():
        for refers in info.metadata:
            if isinstance(refers, Refers):
                yield from ((refers, key) for key in keys_in(entry, name))


def keys_in(entry: Entry, name: str) -> list[str]:
    """Those of a field that `Refers`."""
    held = getattr(entry, name)
    return [key for key in ([held] if isinstance(held, str) else held) if key]


def names_in(catalogue: Catalogue) -> Names:
    return {key: entry.name for shelf in catalogue.values() for key, entry in shelf.items()}


def read_data(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads(files(package).joinpath("data", name).read_text(encoding="utf-8"))
