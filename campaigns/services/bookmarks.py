"""How far each member has read. Reading moves a mark and settles notices, and never waits to."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

from django.db import IntegrityError, OperationalError, connection
from django.db.models import QuerySet

from campaigns import access
from campaigns.models import Bookmark, Membership, Notice, Scene

# By member and scene, those that found the database busy.
_waiting: dict[tuple[UUID, int], int] = {}
# The ids of notices that did.
_read: set[int] = set()


def catch_up(member: Membership, scene: Scene) -> int:
    """Move their bookmark to the newest post, and return the id of the entry where it was."""
    key = (member.pk, scene.pk)
    marks = Bookmark.objects.filter(member=member, scene=scene)
    was = max(marks.values_list("entry", flat=True).first() or 0, _waiting.get(key, 0))
    newest = access.entries(member, scene).exclude(voice="").filter(pk__gt=was).order_by("-id")
    if not member.is_borrowed and (entry := newest.values_list("id", flat=True).first()):
        try:
            with _without_waiting():
                _store(*key, entry)
        except OperationalError:
            _waiting[key] = entry
    # A whisper or their name waits until its own line is shown, which may be on an earlier page.
    settle(member, scene=scene, kind__in=[Notice.Kind.POST, Notice.Kind.REVEAL])
    return was


def has_unread_lines(member: Membership, keys: Iterable[str]) -> bool:
    """Whether a notice that they have yet to read tells of one of these lines."""
    return _is_behind(member) and _unread(member, entry__command__key__in=list(keys)).exists()


def _is_behind(member: Membership) -> bool:
    return any(kind in Notice.TO_READ for kind in member.waiting_kinds)


def _unread(member: Membership, **which: object) -> QuerySet[Notice]:
    return member.notices.filter(waiting=True, kind__in=Notice.TO_READ).filter(**which)


def settle_lines(member: Membership, keys: Iterable[str]) -> None:
    """For the lines that a page shows."""
    if _is_behind(member):
        settle(member, entry__command__key__in=list(keys))


def settle(member: Membership, **which: object) -> None:
    """They have read what these notices tell of."""
    if member.is_borrowed:
        return
    if ids := list(_unread(member, **which).values_list("pk", flat=True)):
        vars(member).pop("waiting_kinds", None)
        try:
            with _without_waiting():
                _settle(ids)
        except OperationalError:
            _read.update(ids)


def _settle(ids: list[int]) -> None:
    Notice.objects.filter(pk__in=ids).update(waiting=False)


def store_waiting() -> None:
    if ids := list(_read.copy()):
        _settle(ids)
        _read.difference_update(ids)
    for key, entry in _waiting.copy().items():
        # Its campaign may have been deleted since.
        with suppress(IntegrityError):
            _store(*key, entry)
        if _waiting.get(key) == entry:
            del _waiting[key]


def _store(member: UUID, scene: int, entry: int) -> None:
    marks = Bookmark.objects.filter(member=member, scene=scene)
    if not marks.filter(entry__lt=entry).update(entry=entry):
        new = Bookmark(member_id=member, scene_id=scene, entry_id=entry)
        Bookmark.objects.bulk_create([new], ignore_conflicts=True)


@contextmanager
def _without_waiting() -> Iterator[None]:
    """PostgreSQL locks only rows. No write of ours holds a bookmark's, or a notice's for long."""
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()
    sqlite = connection.connection
    (usual,) = sqlite.execute("PRAGMA busy_timeout").fetchone()
    sqlite.execute("PRAGMA busy_timeout = 0")
    try:
        yield
    finally:
        sqlite.execute(f"PRAGMA busy_timeout = {usual}")
