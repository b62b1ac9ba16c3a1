"""Each reader's copy of the feed. Templates get these lines, and never the rows."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from itertools import groupby
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.safestring import SafeString

from campaigns import access, posts
from campaigns.journal import access as journal
from campaigns.journal.links import Addresses, addresses
from campaigns.journal.reading import Card, card, drawn_post
from campaigns.models import Command, FeedEntry, Membership, Scene
from campaigns.search.words import fold
from campaigns.services.feed import Events
from campaigns.web import page_cache
from rules import storage
from rules.events import Event, summed_up
from rules.games import GAMES
from rules.system import AnyGame
from rules.words import listed

PAGE = 30
_COLUMNS = (
    *("id", "audience", "voice", "speaker", "text", "edited", "earlier_texts", "thread"),
    *("command__key", "command__kind", "command__created", "command__author"),
    *("command__author__name", "command__undone_by__author__name"),
    *("confidant__name", "confidant__role", "whisperer__name", "whisperer__role"),
    *("scene__key", "scene__title", "scene__concluded", "page"),
    *posts.COLUMNS,
)


@dataclass(frozen=True)
class Told:
    event: Event
    xp: tuple[str, ...]
    folded: tuple[Event, ...] = ()
    """The dull steps that `event` sums up."""


@dataclass(frozen=True)
class Line:
    key: str
    author: str
    when: datetime
    text: str
    privacy: str
    undone_by: str
    can_take_back: bool
    voice: str
    speaker: str
    edited: datetime | None
    earlier_texts: tuple[str, ...]
    can_edit: bool
    can_remove: bool
    scene: tuple[str, str]
    """Its title and key."""
    thread: str
    is_new: bool
    _stored: tuple[str, ...]
    """Its events as JSON; those of several entries, oldest first, if they were all routine."""
    _game: type[AnyGame]
    _advanced: bool
    links: Addresses = ()
    page: Card | None = None
    """What it reveals or shows, while this reader may see that."""
    shows_picture: bool = False
    person: posts.Speaker | None = None
    quotation: posts.Quotation | None = None
    picture: posts.Picture | None = None
    can_quote: bool = False

    @property
    def name(self) -> str:
        return posts.name_of(self.voice, self.speaker, self.author)

    @property
    def html(self) -> SafeString:
        return drawn_post(self.text, self.links)

    @property
    def told(self) -> tuple[Told, ...]:
        """Decoded only if it is asked for, which it is not once the line's HTML is cached.

        It is not kept, since the line stays in memory as the key of that HTML.
        """
        events = (event for stored in self._stored for event in _events(stored))
        return tuple(
            Told(each if self._advanced else _plainly(each), tuple(_xp(self._game, each)))
            for each in events
        )

    @property
    def briefly(self) -> Iterator[Told]:
        """The same, with each run of foes' dull steps as one."""
        for is_routine, run in groupby(self.told, lambda told: told.event.routine):
            told = [*run]
            if is_routine and len(told) > 1:
                steps = tuple(each.event for each in told)
                yield Told(summed_up(steps), (), steps)
            else:
                yield from told

    @property
    def is_routine(self) -> bool:
        is_plain = self._stored and not (self.voice or self.undone_by)
        return bool(is_plain) and all(map(_is_routine, self._stored))


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    older: str
    """The key of the last line, if there are more beyond it."""


def read(
    member: Membership,
    where: Q | None = None,
    *,
    scene: Scene | None = None,
    before: str = "",
    search: str = "",
    read_to: int | None = None,
    size: int = PAGE,
) -> Page:
    """The newest entries, or those before the one whose key is given."""
    entries = access.entries(member, scene).filter(where or Q())
    if before.isalnum():
        entries = entries.filter(id__lt=entry_id(member, before))
    for word in fold(search.replace("\0", " ")[:200]).split():
        entries = entries.filter(words__contains=word)
    return _page(member, _rows(member, entries, size), read_to, size)


def by_id(member: Membership, ids: Sequence[int]) -> dict[int, Line]:
    """Those of them that this member may read."""
    rows = _rows(member, access.entries(member).filter(pk__in=ids), len(ids))
    lines = _page(member, rows, None, len(ids)).lines
    return {row.id: line for row, line in zip(rows, lines, strict=True)}


def cached(
    member: Membership, scene: Scene, where: Q | None = None, *, read_to: int | None = None
) -> Page:
    """The newest, for a live page. Readers who may see the same entries share their reading."""
    ids = _newest_ids(member, scene, where or Q())
    rows = page_cache.get_or_set(
        member.campaign,
        ("feed", ids, member.is_gm),
        lambda: _rows(member, FeedEntry.objects.filter(id__in=ids), PAGE),
    )
    page = _page(member, rows, read_to, PAGE)
    return replace(page, lines=[*_joined(page.lines)])


def _newest_ids(member: Membership, scene: Scene, where: Q) -> tuple[int, ...]:
    """Most players have no private entry among the newest, and so need no query of their own."""
    if not member.is_gm:
        key = ("newest entries", scene.pk, where)
        ids, in_private = page_cache.get_or_set(member.campaign, key, lambda: _open(scene, where))
        if member.pk not in in_private:
            return ids
    entries = access.entries(member, scene).filter(where).order_by("-id")
    return tuple(entries.values_list("id", flat=True)[: PAGE + 1])


def _open(scene: Scene, where: Q) -> tuple[tuple[int, ...], set[UUID]]:
    """The newest entries for the whole table, and who has private ones among them."""
    entries = FeedEntry.objects.filter(where, scene=scene).order_by("-id")
    table = entries.filter(audience=FeedEntry.Audience.TABLE)
    ids = tuple(table.values_list("id", flat=True)[: PAGE + 1])
    oldest = ids[-1] if len(ids) > PAGE else 0
    private = entries.filter(audience=FeedEntry.Audience.PRIVATE, id__gt=oldest)
    return ids, {each for pair in private.values_list("confidant", "whisperer") for each in pair}


def _joined(lines: list[Line]) -> Iterator[Line]:
    """Routine lines in a row become one, which keeps the oldest's key as it grows."""
    for kind, run in groupby(lines, lambda line: line.is_routine and (line.thread, line.privacy)):
        newest_first = [*run]
        if kind:
            stored = tuple(each for line in reversed(newest_first) for each in line._stored)
            yield replace(newest_first[-1], _stored=stored)
        else:
            yield from newest_first


@lru_cache(maxsize=16)
def _events(stored: str) -> Events:
    return storage.load(Events, json.loads(stored))


def _is_routine(stored: str) -> bool:
    # Every page asks this of every line, so it is read off the JSON, as both databases print it.
    return '"routine": false' not in stored and '"routine": true' in stored


def _rows(member: Membership, entries: QuerySet[FeedEntry], size: int) -> list[Any]:
    """One more than a page, to tell whether there are older ones."""
    events = Cast("events" if member.is_gm else "public_events", TextField())
    newest = entries.annotate(stored=events).order_by("-id")
    return list(newest.values_list(*_COLUMNS, "stored", named=True)[: size + 1])


def _page(member: Membership, rows: list[Any], read_to: int | None, size: int) -> Page:
    shown, pages = rows[:size], {}
    known = addresses(member, {row.id: row.text for row in shown}, "entry")
    if ids := {row.page for row in shown if row.page}:
        pages = {each.pk: card(each) for each in journal.pages(member).filter(pk__in=ids)}
    speakers, quotations = posts.speakers(member, shown), posts.quotations(member, shown)
    lines = [
        _line(
            member,
            row,
            read_to,
            links=known.get(row.id, ()),
            page=pages.get(row.page),
            person=speakers.get(row.id),
            quotation=quotations.get(row.id),
        )
        for row in shown
    ]
    return Page(lines, lines[-1].key if len(rows) > size else "")


def entry_id(member: Membership, key: str) -> int:
    """0 for one that they cannot read."""
    found = access.entries(member).filter(command__campaign=member.campaign_id, command__key=key)
    return found.values_list("id", flat=True).first() or 0


def _line(member: Membership, row: Any, read_to: int | None, **looked_up: Any) -> Line:
    mine, undone_by = row.command__author == member.pk, row.command__undone_by__author__name
    editable, is_gm = bool(row.text) and not row.scene__concluded, member.is_gm
    return Line(
        key=row.command__key,
        author=row.command__author__name,
        when=row.command__created,
        text=row.text,
        privacy=_privacy(row),
        undone_by=undone_by or "",
        can_take_back=is_gm and row.command__kind in Command.TAKEN_BACK and not undone_by,
        voice=row.voice,
        speaker=row.speaker,
        edited=row.edited,
        earlier_texts=tuple(row.earlier_texts) if mine or is_gm else (),
        can_edit=editable and mine,
        can_remove=editable and (mine or is_gm),
        scene=(row.scene__title, row.scene__key),
        thread=row.thread,
        is_new=read_to is not None and row.id > read_to and not mine,
        _stored=(row.stored,) if row.stored else (),
        _game=GAMES[member.campaign.system],
        _advanced=member.advanced_view,
        shows_picture=row.command__kind == Command.Kind.SHOW and not undone_by,
        picture=posts.picture(member, row),
        can_quote=editable,
        **looked_up,
    )


def _privacy(row: Any) -> str:
    if row.audience == FeedEntry.Audience.TABLE:
        return ""
    ends = ((row.whisperer__name, row.whisperer__role), (row.confidant__name, row.confidant__role))
    is_private = row.audience == FeedEntry.Audience.PRIVATE
    players = dict.fromkeys(name for name, role in ends if is_private and role == "player")
    readers = f"Only {listed([*players, 'the GM'])}"
    return f"A whisper. {readers}" if row.whisperer__name else readers


def _plainly(event: Event) -> Event:
    # The dice stay, since they are half the fun; the sums wait behind "Why?".
    rolls = tuple(replace(roll, reading="") for roll in event.rolls)
    return replace(event, text=event.plain or event.text, rolls=rolls)


def _xp(game: type[AnyGame], event: Event) -> Iterable[str]:
    totals: Counter[tuple[str, str, bool]] = Counter()
    for award in event.awards:
        totals[award.actor, award.pool, award.at_once] += award.amount
    # Once, where several were given the same.
    return dict.fromkeys(
        f"+{game.xp(amount, pool)}{'' if at_once else ' if the GM accepts it'}"
        for (_, pool, at_once), amount in totals.items()
    )
