"""What every game's rulebook has: a campaign's options and catalogue."""

from dataclasses import dataclass

from rules.catalogue import Catalogue, Entry, TableOptions
from rules.gear.stock import E, Stock

__all__ = ["Book", "E"]


@dataclass(frozen=True, eq=False)
class Book(Stock):
    options: TableOptions
    catalogue: Catalogue

    def facts(self, entry: Entry) -> str:
        return entry.facts_in(self.catalogue, self._names)
