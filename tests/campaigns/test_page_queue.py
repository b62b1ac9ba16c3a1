"""The order in which requests that arrive together are answered."""

import asyncio
from functools import partial

import pytest

from campaigns.live import page_queue


def queued(campaign="a"):
    return {"method": "GET", "path": f"/c/{campaign}/", "headers": [(b"x-queued", b"yes")]}


def plain(method, campaign="a"):
    return {"method": method, "path": f"/c/{campaign}/", "headers": []}


async def whole():
    return {"type": "http.request", "body": b"a=1"}


def overlap(first, second, fails=False, receive=whole):
    """Whether the second request begins while the first is still being answered."""
    seen = []

    async def answer(scope, receive, send):
        seen.append("begins")
        for _ in range(10):
            await asyncio.sleep(0)
        seen.append("ends")
        if fails:
            raise RuntimeError

    async def both():
        app = page_queue.PageQueue(answer)
        requests = [app(each, receive, None) for each in (first, second)]
        await asyncio.gather(*requests, return_exceptions=fails)

    asyncio.run(both())
    assert len(seen) == 4
    return seen[1] == "begins"


@pytest.mark.parametrize("first", [queued(), queued("b"), plain("POST"), plain("POST", "b")])
def test_a_woken_page_waits_for_writes_and_for_other_woken_pages(first):
    assert not overlap(first, queued())


@pytest.mark.parametrize("second", [plain("GET"), plain("POST")])
def test_a_click_never_waits_for_a_woken_page(second):
    assert overlap(queued(), second)


def test_writes_go_one_by_one_unless_one_is_slow(monkeypatch):
    assert not overlap(plain("POST"), plain("POST", "b"))
    monkeypatch.setattr(page_queue, "_PLACE_SECONDS", 0)
    assert overlap(plain("POST"), plain("POST", "b"))


def test_a_write_that_is_still_arriving_keeps_nobody_waiting():
    async def begun():
        return {"type": "http.request", "body": b"a", "more_body": True}

    assert overlap(plain("POST"), plain("POST", "b"), receive=begun)


def test_a_page_that_fails_gives_up_its_turn():
    assert not overlap(queued(), queued(), fails=True)


def test_a_slow_page_holds_up_the_next_only_for_a_while(monkeypatch):
    monkeypatch.setattr(page_queue, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(page_queue, "_PLACE_SECONDS", 0)
    assert overlap(queued(), queued())


@pytest.mark.parametrize("make", [queued, partial(plain, "POST")], ids=["pages", "writes"])
@pytest.mark.parametrize(("seconds", "at_once"), [(60, 1), (0, 3)])
def test_a_flood_is_let_in_a_few_at_a_time(monkeypatch, make, seconds, at_once):
    monkeypatch.setattr(page_queue, "_PLACE_SECONDS", seconds)
    answering, most = set(), []

    async def answer(scope, receive, send):
        answering.add(scope["path"])
        for _ in range(50):
            await asyncio.sleep(0)
        most.append(len(answering))
        answering.remove(scope["path"])

    async def flood():
        app = page_queue.PageQueue(answer)
        await asyncio.gather(*(app(make(number), whole, None) for number in range(50)))

    asyncio.run(flood())
    assert (len(most), max(most)) == (50, at_once)


def test_slow_pages_give_up_their_places_to_other_campaigns(monkeypatch):
    monkeypatch.setattr(page_queue, "_PLACE_SECONDS", 0)
    done = []

    async def three():
        third_has_run = asyncio.Event()

        async def answer(scope, receive, send):
            if scope["path"] == queued(2)["path"]:
                third_has_run.set()
            await third_has_run.wait()
            done.append(scope["path"])

        app = page_queue.PageQueue(answer)
        async with asyncio.timeout(30):
            await asyncio.gather(*(app(queued(number), None, None) for number in range(3)))

    asyncio.run(three())
    assert done[0] == queued(2)["path"]
