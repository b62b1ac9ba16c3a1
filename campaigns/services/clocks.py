"""Clocks. Every change is a row of its command, and an undo takes it back by its difference."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from campaigns import access, clocks, signals
from campaigns.live import broadcast
from campaigns.models import Clock, ClockChange, Command, Membership, Notice
from campaigns.services import feed, merging, notices
from campaigns.services.commands import EVERYONE, GMS, Readers, Write, clean_text, writing
from campaigns.services.merging import Start
from rules import storage
from rules.clocks import MOST_DAYS, SIZES, USUAL_SIZE, told
from rules.events import Event, Reason
from rules.refusal import Refusal
from rules.words import listed

MOST_CLOCKS, LONGEST_NAME = 50, 80
LABELS = {
    "name": "Name",
    "size": "Segments",
    "shown": "Show it to the players",
    "page": "On the page",
    "every": "Days to a segment",
}


@dataclass(frozen=True)
class Setup:
    """All of a clock but how full it is."""

    name: str
    size: int = USUAL_SIZE
    shown: bool = False
    page: str = ""
    """Its key."""
    every: int = 0
    since: int = 1
    archived: bool = False

    @classmethod
    def of(cls, clock: Clock) -> "Setup":
        page = clock.page.key if clock.page else ""
        return cls(
            clock.name, clock.size, clock.shown, page, clock.every, clock.since, clock.archived
        )

    @property
    def edited(self) -> dict[str, Any]:
        """The fields that a GM's form has."""
        return {name: getattr(self, name) for name in LABELS}


@dataclass(frozen=True)
class News:
    """An event that names a clock, for the feed entry of a command that may have other readers."""

    clock: Clock
    event: Event

    def is_for_readers_of(self, write: Write) -> bool:
        if self.clock.confidant_id:
            return _readers(self.clock) == Readers(
                write.audience, None, write.confidant, write.whisperer
            )
        return self.clock.is_public


def save(
    gm: Membership, key: str, setup: Setup, once: str = "", *, start: Start | None = None
) -> Clock:
    """With no key, it starts a new one."""
    with writing(gm, Command.Kind.CLOCK, once, gm_only=True, to=GMS) as write:
        if not key:
            _require_room(write)
            clock = create(write, _checked(write, replace(setup, since=write.campaign.day)))
            _tell(write, clock, f"A new clock: “{clock}”, of {clock.size} segments.")
            return clock
        clock = _in_use(write, key, of_a_scheme=False)
        was = Setup.of(clock)
        pages = write.campaign.pages.filter(key__in=[was.page, setup.page], owner=None)
        titles = dict(pages.values_list("key", "title"))
        setup = replace(was, **merging.merged(start, setup.edited, was.edited, LABELS, titles))
        if setup.every != was.every:
            setup = replace(setup, since=write.campaign.day)
        if setup != was:
            was_public = clock.is_public
            set_up(write, clock, _checked(write, setup))
            verb = "shows" if clock.is_public and not was_public else "changes"
            _tell(write, clock, f"The GM {verb} the clock “{clock}”: {clock.dial}.")
        return clock


def fill(gm: Membership, key: str, segments: int, once: str = "") -> None:
    """By hand. A negative number empties it."""
    with writing(gm, Command.Kind.CLOCK, once, gm_only=True, to=GMS) as write:
        clock = _in_use(write, key, of_a_scheme=True)
        write.tell(_readers(clock))
        news = move(write, clock, segments, Reason("The GM moved it by hand.", "Q1"))
        if not news:
            raise Refusal(f"That clock is {'full' if segments > 0 else 'empty'} already.")
        feed.publish(write, [each.event for each in news])


def shelve(gm: Membership, key: str, once: str = "", *, archived: bool) -> None:
    with writing(gm, Command.Kind.CLOCK, once, gm_only=True, to=GMS) as write:
        clock = write.campaign.clocks.filter(key=key, confidant=None, archived=not archived).first()
        if clock is None:
            raise Refusal(f"That clock is {'put away' if archived else 'in use'} already.")
        if not archived:
            _require_room(write)
        set_up(write, clock, replace(Setup.of(clock), archived=archived))
        _tell(write, clock, f"The clock “{clock}” is {'put away' if archived else 'back'}.")


def create(write: Write, setup: Setup, confidant: Membership | None = None) -> Clock:
    """It begins as one that is put away, which is where an undo leaves it."""
    clock = write.campaign.clocks.create(
        name=setup.name, size=setup.size, confidant=confidant, archived=True
    )
    set_up(write, clock, setup)
    return clock


def set_up(write: Write, clock: Clock, setup: Setup, segments: int = 0) -> None:
    was, before, watchers = Setup.of(clock), clock.dial, _watchers(write, clock)
    for name, value in asdict(setup).items():
        if name != "page":
            setattr(clock, name, value)
    clock.page = write.campaign.pages.filter(key=setup.page).first()
    clock.filled = clock.dial.moved(segments).filled
    clock.save()
    clock.changes.create(
        command=write.command,
        segments=clock.filled - before.filled,
        was=storage.dump(Setup, was),
    )
    _spread(write, clock, was_full=before.is_full and not was.archived, watchers=watchers)


def move(
    write: Write, clock: Clock, segments: int, *reasons: Reason, roll: Command | None = None
) -> list[News]:
    """There is no news if it stays as it is. A `roll` is recorded even so, for its reroll."""
    before, after = clock.dial, clock.dial.moved(segments)
    if roll or after != before:
        segments = after.filled - before.filled
        clock.changes.create(command=write.command, segments=segments, roll=roll)
    if after == before:
        return []
    clock.filled = after.filled
    clock.save(update_fields=["filled"])
    _spread(write, clock, was_full=before.is_full)
    return [News(clock, told(clock.name, before, after, *reasons))]


def pass_days(write: Write, first: int, last: int) -> Iterator[News]:
    for clock in clocks.of_the_table(write.campaign).exclude(every=0).select_related("page"):
        why = Reason(f"It gains {clock.pace}.", "Q1")
        yield from move(write, clock, clock.pace.gained(first, last), why)


def revert(write: Write, command: Command) -> None:
    """Take back whatever a command of any kind did to clocks."""
    later = ClockChange.objects.filter(
        command__sequence__gt=command.sequence, command__undone_by=None, command__undoes=None
    )
    for change in command.clock_changes.select_related("clock__page").order_by("-id"):
        clock, since = change.clock, later.filter(clock=change.clock)
        if change.roll_id and since.filter(roll=change.roll_id).exists():
            raise Refusal("That has been rolled again. Take the new roll back first.")
        if change.was is None:
            move(write, clock, -change.segments)
        elif since.filter(was__isnull=False).exists():
            # Half of an old setup could show a clock, or its new name, to the wrong people.
            raise Refusal(f"“{clock}” has been changed since then. Take that back first.")
        else:
            was = storage.load(Setup, change.was)
            if clock.archived and not (was.archived or clock.confidant_id):
                _require_room(write)
            set_up(write, clock, was, -change.segments)


def _in_use(write: Write, key: str, *, of_a_scheme: bool) -> Clock:
    found = clocks.visible(write.by) if of_a_scheme else clocks.of_the_table(write.campaign)
    if (clock := found.filter(key=key).first()) is None:
        raise Refusal("That clock has been put away.")
    return clock


def _require_room(write: Write) -> None:
    if clocks.of_the_table(write.campaign).count() >= MOST_CLOCKS:
        raise Refusal(f"There are {MOST_CLOCKS} clocks. Put one away first.")


def _checked(write: Write, setup: Setup) -> Setup:
    name = clean_text(" ".join(setup.name.split()), "The name", LONGEST_NAME, required=True)
    if setup.size not in SIZES:
        raise Refusal(f"A clock has {listed(map(str, SIZES), 'or')} segments.")
    if not 0 <= setup.every <= MOST_DAYS:
        raise Refusal(f"A segment can take from 1 to {MOST_DAYS} days.")
    # A player can make their page private, or take it with them.
    if setup.page and not write.campaign.pages.filter(key=setup.page, owner=None).exists():
        raise Refusal("A clock can only be on a page that a GM wrote.")
    return replace(setup, name=name)


def _readers(clock: Clock) -> Readers:
    if clock.confidant:
        return Readers.gms_and(clock.confidant)
    return EVERYONE if clock.is_public else GMS


def _tell(write: Write, clock: Clock, text: str) -> None:
    write.tell(_readers(clock))
    feed.announce(write, text, clock.name)


def _watchers(write: Write, clock: Clock) -> set[Membership]:
    """The players who see a clock as it is stored, unless the write wakes everyone anyway."""
    if write.is_public or not (clock.shown or clock.confidant_id):
        return set()
    players = access.players(write.campaign)
    return {each for each in players if clocks.visible(each).filter(pk=clock.pk).exists()}


def _spread(
    write: Write, clock: Clock, *, was_full: bool, watchers: set[Membership] | None = None
) -> None:
    """`watchers` saw it before the change."""
    for player in _watchers(write, clock) | (watchers or set()):
        broadcast.send_to(player)
    if clock.archived or not clock.dial.is_full:
        notices.settle(write, clock.key)
    elif not was_full:
        text, path = f"The clock “{clock}” is full. Say what follows.", clock.get_absolute_url()
        kind, occasion = Notice.Kind.CLOCK, write.command.key
        notices.notify(write, notices.gms(write), kind, clock.key, occasion, text, path)
        schemer = clock.confidant
        if schemer and schemer != write.by and not schemer.is_gm:
            text = f"The clock “{clock}” is full. The GM says what follows."
            notices.notify(write, [schemer], Notice.Kind.SCHEME, clock.key, occasion, text, path)
    signals.clock_changed.send(Clock, write=write, clock=clock)
