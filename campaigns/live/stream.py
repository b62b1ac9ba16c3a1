"""Holds server-sent event streams open outside Django, which would spend a thread on each.

An ordinary view authorises a stream and leaves a `Listener` in the request's scope.
"""

import asyncio
import json
import signal
import threading
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from types import FrameType
from typing import Any

from campaigns.live.differences import Differences
from campaigns.live.hub import Listener, hub
from campaigns.live.relay import Relay

Scope = dict[str, Any]
Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Alongside = Callable[[], AbstractContextManager[None]]
"""What else runs for as long as the server does."""
Push = Callable[[Listener], None]
"""Has a listener's page drawn, and handed to its `show`."""

NOTE = "winterwynd.listener"
PING_SECONDS = 15
# Each reconnection is authorised afresh, so this bounds how long a lapsed session hears of changes.
LIFETIME_SECONDS = 30 * 60


class Streams:
    def __init__(
        self,
        django: Callable[..., Awaitable[None]],
        alongside: Alongside = nullcontext,
        push: Push = lambda listener: listener.show(""),
    ) -> None:
        self.django, self.alongside, self.push = django, alongside, push

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await _lifespan(receive, send, self.alongside)
            return
        scope[NOTE] = None
        shielded = _Shielded(receive)

        async def send_unless_streaming(message: Message) -> None:
            if scope[NOTE] is None:
                await send(message)

        try:
            await self.django(scope, shielded, send_unless_streaming)
            if scope[NOTE] is not None:
                await _stream(scope[NOTE], shielded, send, self.push)
        finally:
            shielded.cancel()


class _Shielded:
    """Django cancels its wait for a disconnect when the view returns; we still need the answer."""

    def __init__(self, receive: Receive) -> None:
        self.receive = receive
        self.waiting: asyncio.Future[Message] | None = None

    async def __call__(self) -> Message:
        self.waiting = self.waiting or asyncio.ensure_future(self.receive())
        message = await asyncio.shield(self.waiting)
        self.waiting = None
        return message

    def cancel(self) -> None:
        if self.waiting:
            self.waiting.cancel()


async def _stream(listener: Listener, receive: Receive, send: Send, push: Push) -> None:
    async def say(text: str, *, more: bool = True) -> None:
        await send({"type": "http.response.body", "body": text.encode(), "more_body": more})

    headers = [
        (b"content-type", b"text/event-stream"),
        (b"cache-control", b"no-store"),
        (b"x-accel-buffering", b"no"),
    ]
    gone = asyncio.ensure_future(receive())
    gone.add_done_callback(lambda _: listener.close())
    expiry = asyncio.get_running_loop().call_later(LIFETIME_SECONDS, listener.close)
    try:
        with hub.listening(listener):
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            # Said once we are listening, so that the page's catching up can miss nothing.
            await say("data: changed\n\n")
            differences = Differences()
            while not listener.closed:
                news = await _wait(listener, push, differences)
                if news and not listener.closed:
                    await say(news)
            await say("", more=False)
    finally:
        gone.cancel()
        expiry.cancel()


async def _wait(listener: Listener, push: Push, differences: Differences) -> str:
    """What there is to say next. Nothing, while a page is being drawn."""
    with suppress(TimeoutError):
        async with asyncio.timeout(PING_SECONDS):
            await listener.woken.wait()
    listener.woken.clear()
    said = "".join(f"event: gesture\ndata: {each}\n\n" for each in listener.gestures)
    listener.gestures.clear()
    is_stale, html = listener.is_stale, listener.news
    listener.is_stale, listener.news = False, None
    if is_stale and listener.page:
        push(listener)
    if html:
        parts = json.dumps(differences.of(html), ensure_ascii=False, separators=(",", ":"))
        return f"{said}event: page\ndata: {parts}\n\n"
    if html is not None or (is_stale and not listener.page):
        return f"{said}data: changed\n\n"
    return said if is_stale else f"{said}data: ping\n\n"


async def _lifespan(receive: Receive, send: Send, alongside: Alongside) -> None:
    await receive()
    hub.loop = asyncio.get_running_loop()
    _close_streams_on_signals()
    relay = Relay()
    relay.start()
    # A stream that opened sooner would be closed as soon as the relay began.
    await asyncio.to_thread(relay.listening.wait, 10)
    with alongside():
        await send({"type": "lifespan.startup.complete"})
        await receive()
    relay.stopping.set()
    await asyncio.to_thread(relay.join, 1)
    hub.loop = None
    await send({"type": "lifespan.shutdown.complete"})


def _close_streams_on_signals() -> None:
    """uvicorn waits for responses to end before it stops, and a stream never would."""
    if threading.current_thread() is not threading.main_thread():
        return
    uvicorns = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def handle(number: int, frame: FrameType | None) -> None:
        hub.close_all()
        if callable(handler := uvicorns[signal.Signals(number)]):
            handler(number, frame)

    for number in uvicorns:
        signal.signal(number, handle)
