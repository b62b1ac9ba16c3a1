"""Pages that redraw after a change are drawn one by one, and after the write that caused it.

Python's threads share one processor. Side by side, six pages are all late, and so is the reply to
whoever acted. A write that shares it also holds the lock for longer, until others time out.
So writes go one by one too, and before any page that has yet to begin.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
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
                    await held.enter_async_context(_turn_in(queue))
                await held.enter_async_context(_place_in(self.writes, _PATIENCE_SECONDS))
            await self.inner(scope, receive, send)

    @asynccontextmanager
    async def turn(self, campaign: str) -> AsyncIterator[None]:
        """To draw pages that a change has woken."""
        queue = self.queues.setdefault(campaign, asyncio.Lock())
        async with _turn_in(queue), self.most_pages, _place_in(self.pages):
            async with _place_in(self.writes, _PATIENCE_SECONDS):
                pass  # The writes that had come by now are done.
            yield


@asynccontextmanager
async def _turn_in(queue: asyncio.Lock) -> AsyncIterator[None]:
    """Goes ahead out of turn rather than wait for a slow request, such as an upload."""
    is_first = False
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            is_first = await queue.acquire()
    try:
        yield
    finally:
        if is_first:
            queue.release()


@asynccontextmanager
async def _place_in(
    places: asyncio.Semaphore, patience: float | None = None
) -> AsyncIterator[None]:
    has_place = False
    with suppress(TimeoutError):
        async with asyncio.timeout(patience):
            has_place = await places.acquire()
    # So that it happens once.
    release = cache(places.release if has_place else lambda: None)
    timer = asyncio.get_running_loop().call_later(_PLACE_SECONDS, release)
    try:
        yield
    finally:
        timer.cancel()
        release()
