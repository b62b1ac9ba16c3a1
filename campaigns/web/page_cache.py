"""What pages have worked out about a campaign, cached until the campaign's next command.

One step makes every page at the table redraw, and this lets them share the work. Every command
changes `Campaign.stamp`, which each request reads anyway, so nothing has to be invalidated.

The cache is on only while a page is drawn. A write, a background job or a script always works
things out afresh, so it can neither act on an old value nor wait for a page that is being drawn.
"""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse

from campaigns.models import Campaign

V = TypeVar("V")
Handler = Callable[[HttpRequest], HttpResponse]

_MOST_ENTRIES = 200
_MISSING: Any = object()
_is_on = ContextVar("page cache is on", default=False)


@dataclass
class _Entry:
    # One lock for each entry, so that a page waits only for a value that it needs too.
    lock: threading.Lock = field(default_factory=threading.Lock)
    value: Any = _MISSING


class _Cache:
    def __init__(self) -> None:
        self.lock, self.stamp = threading.Lock(), ""
        self.entries: dict[Hashable, _Entry] = {}

    def entry(self, stamp: str, key: Hashable) -> _Entry:
        with self.lock:
            if stamp != self.stamp or len(self.entries) > _MOST_ENTRIES:
                self.stamp, self.entries = stamp, {}
            return self.entries.setdefault(key, _Entry())


@lru_cache(maxsize=256)
def _cache_of(campaign: str) -> _Cache:
    return _Cache()


def get_or_set(
    campaign: Campaign, key: Hashable, work_out: Callable[[], V], *, keep: bool = True
) -> V:
    """Every viewer who asks with this key gets the same value, and none may change it.

    Without `keep`, a value that is not there yet is worked out but not stored.
    """
    if not _is_on.get():
        return work_out()
    entry = _cache_of(campaign.pk).entry(campaign.stamp, key)
    with entry.lock:
        if entry.value is _MISSING and not keep:
            return work_out()
        if entry.value is _MISSING:
            entry.value = work_out()
        value: V = entry.value
        return value


@contextmanager
def on(is_on: bool = True) -> Iterator[None]:
    """Only for drawing pages, outside any write."""
    token = _is_on.set(is_on)
    try:
        yield
    finally:
        _is_on.reset(token)


def middleware(get_response: Handler) -> Handler:
    def cache_pages(request: HttpRequest) -> HttpResponse:
        with on(request.method in ("GET", "HEAD")):
            return get_response(request)

    return cache_pages
