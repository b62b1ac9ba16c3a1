"""Reading a character's row as the rules see it."""

from collections.abc import Iterable
from dataclasses import replace
from threading import Lock
from typing import Any

from cachetools import LRUCache
from django.db.models import Q, QuerySet

from campaigns import access
from campaigns.models import Campaign, Scene
from campaigns.rulebook import game_of
from campaigns.web import page_cache
from characters import namesakes
from characters.models import Character, SheetChange
from rules import engine, storage
from rules.engine import Actor, AnyState, State
from rules.engine.state import Person
from rules.storage import Change
from rules.system import AnyGame

Cast = dict[str, tuple[Character, Actor[Any]]]
"""By key: each character's row, and what the rules see of it."""

STASH = "stash"
_last_read: LRUCache[tuple[Any, ...], tuple[storage.Json, Any]] = LRUCache(1500)
_lock = Lock()
_PARTY = Q(kind__in=[Character.Kind.PLAYER, Character.Kind.STASH], status=Character.Status.ACTIVE)
# What reading stored JSON raises once someone has tampered with it.
DAMAGE = (AssertionError, AttributeError, LookupError, TypeError, ValueError)


def stored(character: Character) -> storage.Json:
    """The whole sheet in its stored form, with the proficiencies' rows folded in."""
    assert character.sheet is not None
    held = {row.key: row.data for row in character.proficiencies.all()}
    return {**character.sheet, "data": {**character.sheet["data"], "proficiencies": held}}


def sheet_of(game: AnyGame, character: Character) -> Any:
    """A step changes few of the sheets that it reads, and an unchanged one keeps its sums."""
    data, key = stored(character), (game.sheet_type, storage.VERSION, character.pk)
    with _lock:
        known = _last_read.get(key)
    if known and known[0] == data:
        return known[1]
    sheet = storage.load(game.sheet_type, data)
    with _lock:
        _last_read[key] = data, sheet
    return sheet


def current(game: AnyGame, character: Character) -> storage.Json:
    """The sheet's data as this release would store it, which is what changes are taken against."""
    data: storage.Json = storage.normalised(game.sheet_type, stored(character))["data"]
    return data


def changes_of(game: AnyGame, row: SheetChange) -> list[Change]:
    """What a row of a sheet's history says, in the terms of `current`."""
    change = Change(row.path, row.before, row.after)
    return storage.normalised_changes(game.empty_sheet(), change, row.version)


def checked(game: AnyGame, sheet: storage.Json) -> Any:
    """A sheet from outside, once all that its pages ask of it has worked. It raises `DAMAGE`."""
    loaded = storage.load(game.sheet_type, sheet)
    for show in (game.summary, game.sections, game.advances, game.prompts):
        show(loaded)
    state: AnyState = State(
        {"own": Actor("", loaded), STASH: Actor("", game.empty_sheet(), stash=True)}
    )
    engine.offers(game, game.sheet_actions, state, "own", by_gm=True)
    return loaded


def actor(character: Character, sheet: Any) -> Actor[Any]:
    return Actor(
        character.name,
        sheet,
        foe=character.kind == Character.Kind.FOE,
        stash=character.kind == Character.Kind.STASH,
        in_fight=character.in_fight,
        person=Person(character.name, character.size) if character.page_id else None,
    )


def actors(game: AnyGame, characters: Iterable[Character]) -> dict[str, Actor[Any]]:
    characters = list(characters)
    names = namesakes.names(characters)
    return {
        each.key: replace(actor(each, sheet_of(game, each)), name=names[each.key])
        for each in characters
    }


def party_state(
    game: AnyGame, campaign: Campaign, characters: Iterable[Character], scene: Scene | None = None
) -> AnyState:
    characters = list(characters)
    known = actors(game, characters)
    for each in outside(scene, characters):
        known[each.key] = replace(known[each.key], elsewhere=True)
    return _with_stash(game, campaign, known)


def outside(scene: Scene | None, characters: Iterable[Character]) -> list[Character]:
    """Those whose player cannot read a scene."""
    if scene is None or not scene.cast_only:
        return []
    readers = {each.pk for each in access.readers(scene)}
    return [each for each in characters if each.player_id and each.player_id not in readers]


def _with_stash(game: AnyGame, campaign: Campaign, known: dict[str, Actor[Any]]) -> AnyState:
    # The stash has no row until something is put in it.
    known.setdefault(STASH, Actor("The party’s stash", game.empty_sheet(), stash=True))
    return State(known, day=campaign.day, hour=campaign.hour)


def party(campaign: Campaign, *others: Character) -> list[Character]:
    """Everyone whom an action outside a fight could touch."""
    wanted = _PARTY | Q(pk__in=[each.pk for each in others])
    found = list(campaign.characters.filter(wanted).with_sheets())
    # A person who is looted goes by the name that they had in the fight.
    names = {each.pk: each.name for each in others if each.page_id}
    for each in found:
        each.name = names.get(each.pk, each.name)
    return found


def read(game: AnyGame, characters: QuerySet[Character]) -> Cast:
    """Only the columns that the rules need, since every step reads everyone in its fight."""
    columns = ("key", "campaign", "kind", "status", "player", "name", "sheet", "in_fight")
    rows = characters.only(*columns, "portrait", "icon", "page", "size").prefetch_related(
        "proficiencies"
    )
    known = actors(game, rows)
    return {row.key: (row, known[row.key]) for row in rows}


def cached(campaign: Campaign) -> Cast:
    """The party and everyone in a running fight, read once for all pages."""
    wanted = _PARTY | Q(in_fight=True)
    return page_cache.get_or_set(
        campaign, "characters", lambda: read(game_of(campaign), campaign.characters.filter(wanted))
    )


def cached_party(campaign: Campaign) -> tuple[list[Character], AnyState]:
    """Those in play and their stash, for a page."""
    found = [(row, each) for row, each in cached(campaign).values() if not each.foe]
    state = _with_stash(game_of(campaign), campaign, {row.key: each for row, each in found})
    return [row for row, _ in found], state
