"""Giving a campaign the entries that its game's catalogue has gained since the campaign began."""

from rules.catalogue import Catalogue, Editions, Entry, references
from rules.system import AnyGame


def newest(system: type[AnyGame]) -> int:
    return max(_editions(system).values(), default=1)


def brought_up_to_date(system: type[AnyGame], own: Catalogue, edition: int) -> Catalogue:
    """A catalogue that was copied from an older edition, with what later ones added.

    The GM's work comes first. A new entry is left out if they have one of its key or its name, or
    have removed something that it needs. Nothing of their own edition is ever brought back.
    An entry that was stored before one of its fields existed takes that field from the game's.
    """
    shelves = {kind.key: dict(own.get(kind.key, {})) for kind in system.kinds}
    for kind, shelf in system.starting_catalogue().items():
        for key in shelf.keys() & shelves[kind].keys():
            filled = _with_new_fields(shelves[kind][key], shelf[key])
            if filled is not shelves[kind][key] and _is_whole(filled, shelves):
                shelves[kind][key] = filled
    essential = {kind.key for kind in system.kinds if not kind.can_remove}
    taken = {key for shelf in shelves.values() for key in shelf}
    added = {}
    for (kind, key), since in _editions(system).items():
        entry = system.starting_catalogue()[kind][key]
        if since <= edition or key in shelves[kind]:
            continue
        # The rules look some entries up by key, so those are added whatever their name.
        if kind in essential or not (key in taken or _has_name(shelves[kind], entry)):
            shelves[kind][key] = added[kind, key] = entry
    while lacking := [place for place, entry in added.items() if not _is_whole(entry, shelves)]:
        for kind, key in lacking:
            del shelves[kind][key], added[kind, key]
    return shelves


def _editions(system: type[AnyGame]) -> Editions:
    # A game need not subclass the protocol, and one written for version 0.1 then lacks this.
    editions: Editions = getattr(system, "catalogue_editions", dict)()
    return editions


def _with_new_fields(own: Entry, shipped: Entry) -> Entry:
    # An entry is stored with every field that it has, so one that is not set did not exist yet.
    new = shipped.model_fields_set - own.model_fields_set
    return own.model_copy(update={name: getattr(shipped, name) for name in new}) if new else own


def _has_name(shelf: dict[str, Entry], entry: Entry) -> bool:
    return any(each.name.casefold() == entry.name.casefold() for each in shelf.values())


def _is_whole(entry: Entry, catalogue: Catalogue) -> bool:
    return all(target in refers.names(catalogue) for refers, target in references(entry))
