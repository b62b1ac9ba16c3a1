"""Pages that redraw after a change are drawn one by one, and after the write that caused it.

Python's threads share one processor. Side by side, six pages are all late, and so is the reply to
whoever acted. A write that shares it also holds the lock for longer, until others time out.
So writes go one by one too, and before any page that has yet to begin.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, nullcontext, suppress
from functools import cache
from weakref import WeakValueDictionary

from campaigns.live.stream import Message, Receive, Scope, Send

_MARK = (b"x-queued", b"yes")
_PATIENCE_SECONDS = 2
# A request that takes longer gives its place up, so that it delays no other campaign.
_PLACE_SECONDS = 0.3
# Even then. On a busy server all are slow, and each one let in would slow the rest further.
_MOST_AT_ONCE = 3


class PageQueue:
    def __init__(self, inner: Callable[..., Awaitable[None]]) -> None:
        self.inner = inner
        self.queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.pages, self.writes = asyncio.Semaphore(), asyncio.Semaphore()
        self.most_pages = asyncio.Semaphore(_MOST_AT_ONCE)
        self.most_writes = asyncio.Semaphore(_MOST_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        campaign = scope["path"].partition("/c/")[2].partition("/")[0]
        async with AsyncExitStack() as held:
            if _MARK in scope["headers"] and scope["method"] == "GET":
                await held.enter_async_context(self.turn(campaign))
            elif scope["method"] == "POST" and campaign:
                first = await receive()
                receive = _beginning_with(first, receive)
                # One that is still on its way, such as an upload, must keep nobody waiting.
                if not first.get("more_body"):
                    await held.enter_async_context(self._turn_to_write(campaign))
            await self.inner(scope, receive, send)

    @asynccontextmanager
    async def _turn_to_write(self, campaign: str) -> AsyncIterator[None]:
        """However long it waits, it does not go out of turn: then all would, and jam the server."""
        queue = self.queues.setdefault(campaign, asyncio.Lock())
        async with (
            nullcontext() if queue.locked() else _holding(queue),
            _holding(self.most_writes, longest=_PATIENCE_SECONDS),
            _holding(self.writes, longest=_PLACE_SECONDS),
        ):
            yield

    @asynccontextmanager
    async def turn(self, campaign: str) -> AsyncIterator[None]:
        """To draw pages that a change has woken."""
        queue = self.queues.setdefault(campaign, asyncio.Lock())
        place = _holding(self.pages, longest=_PLACE_SECONDS)
        async with _holding(queue, patience=_PATIENCE_SECONDS), self.most_pages, place:
            among_writes = _holding(self.most_writes, patience=_PATIENCE_SECONDS)
            async with among_writes, _holding(self.writes):
                pass  # The writes that had come by now are done.
            yield


def _beginning_with(first: Message, receive: Receive) -> Receive:
    unread = [first]

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return again


@asynccontextmanager
async def _holding(
    places: asyncio.Lock | asyncio.Semaphore,
    *,
    patience: float | None = None,
    longest: float | None = None,
) -> AsyncIterator[None]:
    """After `patience` it goes ahead out of turn, rather than wait for something slow.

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
