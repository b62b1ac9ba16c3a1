"""Pages that redraw after a change are drawn one by one, and after the write that caused it.

Python's threads share one processor. Side by side, six pages are all late, and so is the reply to
whoever acted. A write that shares it also holds the lock for longer, until others time out.
So writes go one by one too, and before any page that has yet to begin.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from functools import cache
from weakref import WeakValueDictionary

from campaigns.live.stream import Receive, Scope, Send

_MARK = (b"x-queued", b"yes")
_PATIENCE_SECONDS = 2
# A request that takes longer gives its place up, so that it delays no other campaign.
_PLACE_SECONDS = 0.3
# Even then. On a busy server every page is slow, and each one let in would slow the rest further.
_MOST_PAGES = 3


class PageQueue:
    def __init__(self, inner: Callable[..., Awaitable[None]]) -> None:
        self.inner = inner
        self.queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.pages, self.writes = asyncio.Semaphore(), asyncio.Semaphore()
        self.most_pages = asyncio.Semaphore(_MOST_PAGES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        campaign = scope["path"].partition("/c/")[2].partition("/")[0]
        queue = self.queues.setdefault(campaign, asyncio.Lock())
        async with AsyncExitStack() as held:
            if _MARK in scope["headers"] and scope["method"] == "GET":
                await held.enter_async_context(self.turn(campaign))
            elif scope["method"] == "POST" and campaign:
                if not queue.locked():
                    await held.enter_async_context(_holding(queue, _PATIENCE_SECONDS))
                await held.enter_async_context(
                    _holding(self.writes, _PATIENCE_SECONDS, _PLACE_SECONDS)
                )
            await self.inner(scope, receive, send)

    @asynccontextmanager
    async def turn(self, campaign: str) -> AsyncIterator[None]:
        """To draw pages that a change has woken."""
        queue = self.queues.setdefault(campaign, asyncio.Lock())
        place = _holding(self.pages, patience=None, longest=_PLACE_SECONDS)
        async with _holding(queue, _PATIENCE_SECONDS), self.most_pages, place:
            async with _holding(self.writes, _PATIENCE_SECONDS):
                pass  # The writes that had come by now are done.
            yield


@asynccontextmanager
async def _holding(
    places: asyncio.Lock | asyncio.Semaphore,
    patience: float | None,
    longest: float | None = None,
) -> AsyncIterator[None]:
    """After `patience` it goes ahead out of turn, rather than wait for a slow upload, say.

    After `longest` it gives its place to the next, and carries on.
    """
    has_place = False
    with suppress(TimeoutError):
        async with asyncio.timeout(patience):
            has_place = await places.acquire()
    # So that it happens once.
    release = cache(places.release if has_place else lambda: None)
    with ExitStack() as leaving:
        leaving.callback(release)
        if longest is not None:
            leaving.callback(asyncio.get_running_loop().call_later(longest, release).cancel)
        yield
