"""The copies of catalogue entries that sheets hold, and bringing them up to date."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from typing import Any, NamedTuple

from rules.catalogue import Entry
from rules.gear import carrying
from rules.gear.things import Goods, Item
from rules.system import AnyGame, optional


class Copy(NamedTuple):
    entry: Entry
    field: str
    key: str
    part: str = ""
    """Which of an item's fields it is: the thing itself, or what it is loaded with."""


def held(sheet: Any) -> Iterator[Copy]:
    for field in fields(sheet):
        mapping = getattr(sheet, field.name)
        for key, value in sorted(mapping.items()) if isinstance(mapping, Mapping) else ():
            if isinstance(value, Entry):
                yield Copy(value, field.name, key)
            elif isinstance(value, Item):
                for part in fields(value):
                    if isinstance(thing := getattr(value, part.name), Entry):
                        yield Copy(thing, field.name, key, part.name)


class Shelf:
    """One kind of entry, which knows its copies on any sheet."""

    def __init__(self, game: AnyGame, kind: str) -> None:
        self.game, self.entries = game, game.catalogue[kind]
        self._model = next(each.model for each in game.kinds if each.key == kind)
        # An item does not say where it came from. An entry's key is made from its first name, so
        # that finds the copies of a renamed one. Where names clash, the present one wins.
        first = game.starting_catalogue()[kind]
        self._keys = {
            **{_plain(key): key for key in self.entries},
            **{_plain(first[key].name): key for key in self.entries if key in first},
            **{entry.name: key for key, entry in self.entries.items()},
        }

    def outdated(self, sheet: Any) -> Iterator[tuple[str, Copy]]:
        """Each copy that differs from its entry, with that entry's key."""
        for copy in held(sheet):
            key = self._source(copy) if type(copy.entry) is self._model else None
            if key and key in self.entries and copy.entry != copy.entry.renewal(self.entries[key]):
                yield key, copy

    def renewed(self, before: Any, key: str) -> Any:
        """The sheet with every copy of this entry as the catalogue has it now."""
        sheet = before
        for copy in (copy for source, copy in self.outdated(before) if source == key):
            mapping, entry = getattr(sheet, copy.field), copy.entry.renewal(self.entries[key])
            value: Any = replace(mapping[copy.key], **{copy.part: entry}) if copy.part else entry
            sheet = replace(sheet, **{copy.field: {**mapping, copy.key: value}})
            if (
                copy.part
                and value.place == "ready"
                and (value.thing.stacks or sheet.free_hands < 0)
            ):
                sheet = carrying.moved(sheet, copy.key, "pack")
        if sheet is before:
            return before
        return optional(self.game, "refitted")(sheet, before, self.game.book)

    def _source(self, copy: Copy) -> str | None:
        if not copy.part:
            return copy.key
        name = copy.entry.name
        key = self._keys.get(name) or self._keys.get(_plain(name))
        # An item keeps its key when it is renewed under another name.
        if not key and copy.part == "thing" and not _plain(copy.key).startswith(_plain(name)):
            key = self._keys.get(_plain(re.sub(r"_[0-9]+$", "", copy.key)))
        # What a player made up must not turn into the real thing because it has its name.
        if key and self._has_no_numbers(copy.entry) and not self._has_no_numbers(self.entries[key]):
            return None
        return key

    def _has_no_numbers(self, thing: Entry) -> bool:
        bare: Goods = self.game.book.plain_gear(name=thing.name, description=thing.description)
        return thing == bare


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())
