"""This process's open streams."""

import asyncio
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from campaigns.live.pushing import Page


@dataclass(frozen=True)
class Change:
    """Says whose pages are out of date, and never what changed."""

    campaign: str = ""
    everyone: bool = True
    """If not, only for the GMs and `members`: even a redraw would betray a secret step."""
    members: Sequence[str] = ()
    disconnect: int | None = None
    """The id of a user whose streams are to be closed."""
    origin: str = ""
    gesture: str = ""
    """Something to show for a moment, such as a pointer, in place of a redraw."""


@dataclass(eq=False)
class Listener:
    campaign: str
    member: str
    user: int
    is_gm: bool
    closed: bool = False
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    is_stale: bool = False
    gestures: deque[str] = field(default_factory=lambda: deque(maxlen=10))
    page: "Page | None" = None
    """If set, the stream draws this page and sends it, and does not only say that it is stale."""
    news: str | None = None
    """The page as it was last drawn, until it is sent; or empty, if it could not be drawn."""

    def hear(self, change: Change) -> None:
        if change.disconnect == self.user:
            self.close()
        elif change.campaign == self.campaign and (
            change.everyone or self.is_gm or self.member in change.members
        ):
            if change.gesture:
                self.gestures.append(change.gesture)
            else:
                self.is_stale = True
            self.woken.set()

    def show(self, html: str) -> None:
        """A slow reader is sent only the newest."""
        self.news = html
        self.woken.set()

    def close(self) -> None:
        self.closed = True
        self.woken.set()


class Hub:
    """Its listeners are touched only on the event loop; any thread may call the rest."""

    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self.listeners: set[Listener] = set()

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        self.listeners.add(listener)
        try:
            yield
        finally:
            self.listeners.discard(listener)

    def deliver(self, change: Change) -> None:
        if self.loop:
            self.loop.call_soon_threadsafe(self._deliver, change)

    def close_all(self) -> None:
        if self.loop:
            self.loop.call_soon_threadsafe(self._close_all)

    def _deliver(self, change: Change) -> None:
        # GMs last: pages are drawn in the order in which they ask, and theirs take longest.
        for listener in sorted(self.listeners, key=attrgetter("is_gm")):
            listener.hear(change)

    def _close_all(self) -> None:
        for listener in self.listeners:
            listener.close()


hub = Hub()
