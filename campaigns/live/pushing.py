"""Drawing the open pages of a campaign after a change, for their streams to send.

A page that asked for itself would be a whole request, with its own session and membership to read.
Here those are read once for all, and each page is drawn by the function that its GET uses.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from datetime import tzinfo
from operator import attrgetter
from typing import Any

from django.contrib.sessions.models import Session
from django.http import Http404
from django.utils import timezone

from campaigns.live.hub import Listener
from campaigns.models import Membership, Notice
from campaigns.web import page_cache

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Page:
    """What a stream keeps of the request that opened it."""

    draw: Callable[[Membership], str]
    zone: tzinfo
    session: str
    proof: str
    """The user's `get_session_auth_hash`, which a new password changes."""


class Pusher:
    def __init__(
        self,
        turn: Callable[[str], AbstractAsyncContextManager[None]],
        in_a_thread: Callable[..., Awaitable[Any]],
    ) -> None:
        self.turn, self.in_a_thread = turn, in_a_thread
        self.stale: dict[str, set[Listener]] = defaultdict(set)
        self.tasks: dict[str, asyncio.Task[None]] = {}

    def add(self, listener: Listener) -> None:
        self.stale[listener.campaign].add(listener)
        if listener.campaign not in self.tasks:
            self.tasks[listener.campaign] = asyncio.create_task(self._catch_up(listener.campaign))

    async def _catch_up(self, campaign: str) -> None:
        """However many changes come while it waits, a page is drawn once, from the newest state."""
        loop = asyncio.get_running_loop()
        try:
            while campaign in self.stale:
                async with self.turn(campaign):
                    # GMs last, since their pages take longest.
                    listeners = sorted(self.stale.pop(campaign), key=attrgetter("is_gm"))
                    await self.in_a_thread(draw_all, listeners, loop.call_soon_threadsafe)
        finally:
            del self.tasks[campaign]


def draw_all(listeners: Sequence[Listener], soon: Callable[..., object]) -> None:
    """Whoever cannot be given their page is told to ask for it, and so learns why."""
    waiting = list(listeners)
    try:
        members = _still_entitled(listeners)
        with page_cache.on():
            while waiting:
                listener = waiting[0]
                soon(listener.show, _draw(listener, members.get(listener)))
                del waiting[0]
    except Exception:
        log.exception("A page could not be drawn for its stream.")
    for listener in waiting:
        soon(listener.show, "")


def _draw(listener: Listener, member: Membership | None) -> str:
    if member is None or listener.page is None or listener.closed:
        return ""
    try:
        with timezone.override(listener.page.zone):
            return listener.page.draw(member)
    except Http404:
        return ""


def _still_entitled(listeners: Sequence[Listener]) -> dict[Listener, Membership]:
    """Each one's membership as it is now, if they have it still and are still signed in."""
    pages = {each: each.page for each in listeners if each.page}
    keys = {page.session for page in pages.values()}
    sessions = Session.objects.filter(session_key__in=keys, expire_date__gt=timezone.now())
    signed_in = set(sessions.values_list("session_key", flat=True))
    rows = Membership.objects.filter(campaign_id=listeners[0].campaign, user__is_active=True)
    members = {(each.key, each.user_id): each for each in rows.select_related("campaign", "user")}
    _read_notices(list(members.values()))
    return {
        listener: member
        for listener, page in pages.items()
        if (member := members.get((listener.member, listener.user)))
        and member.user
        and page.session in signed_in
        and member.user.get_session_auth_hash() == page.proof
    }


def _read_notices(members: Sequence[Membership]) -> None:
    """In one query for all."""
    waiting = Notice.objects.filter(member__in=members, waiting=True).values_list("member", "kind")
    for member in members:
        member.waiting_kinds = [kind for whose, kind in waiting if whose == member.pk]
