"""Django behind ASGI, on a fixed pool of threads.

Django's own handler starts a thread for each request, which then opens a database connection, and
it passes between that thread and the event loop at each middleware. That doubles a small request.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from typing import IO, Any, TypeVar

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.db import close_old_connections
from django.http.response import HttpResponseBase
from django.urls import set_script_prefix

from campaigns.live.stream import Receive, Scope, Send

V = TypeVar("V")

THREADS = 32
"""At most. A thread is started only when all the others are busy."""


class Threads:
    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(THREADS, "django")

    async def run(self, work: Callable[..., V], *args: Any) -> V:
        """The thread keeps its SQLite connection, and gives one to PostgreSQL back to the pool."""

        def tidily() -> V:
            try:
                # A context of its own, so that no time zone or prefix passes to the next request.
                return Context().run(work, *args)
            finally:
                close_old_connections()

        return await asyncio.get_running_loop().run_in_executor(self.pool, tidily)


class Handler(ASGIHandler):
    def __init__(self, threads: Threads) -> None:
        self.threads = threads
        self.load_middleware(is_async=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:  # type: ignore[override]
        try:
            body = await self.read_body(receive)  # type: ignore[arg-type]
        except RequestAborted:
            return
        with body:
            response = await self.threads.run(self._answer, scope, body)
            try:
                await self.send_response(response, send)
            finally:
                if response.streaming:
                    await self.threads.run(response.close)

    def _answer(self, scope: Scope, body: IO[bytes]) -> HttpResponseBase:
        set_script_prefix(get_script_prefix(scope))
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        if not response.streaming:
            response.close()
        return response
