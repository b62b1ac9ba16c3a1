"""Open pages, behind a proxy that buffers and through an upgrade."""

from playwright.sync_api import expect

from tests import mocks
from tests.browser.playing import live, reads
from tests.browser.test_live_pages import say


def test_a_page_polls_while_its_stream_is_held_back(demo, seat, stack):
    proxy = stack.enter_context(mocks.Proxy(demo.port))
    zee, gm = seat("Zee"), seat("Keeper")
    zee.clock.install()
    zee.goto(zee.url.replace(demo.url, proxy.url))
    live(zee)
    zee.get_by_placeholder("Say something").fill("Not yet")
    say(gm, "Through the tunnel")
    reads(zee, "Through the tunnel")
    expect(zee.get_by_placeholder("Say something")).to_have_value("Not yet")

    proxy.buffers = False
    with zee.expect_response("**/stream/"):
        zee.clock.fast_forward(20_000)
    # From here no timer fires by itself, so only the stream can bring news.
    zee.clock.pause_at(zee.evaluate("Date.now()") / 1000 + 2)
    say(gm, "By the stream")
    reads(zee, "By the stream")
    zee.clock.resume()
    live(zee)
    zee.evaluate("polls = 0; addEventListener('htmx:beforeRequest', () => polls++)")
    zee.clock.fast_forward(10_000)
    assert zee.evaluate("polls") == 0


def test_an_open_page_takes_new_scripts_once_nothing_typed_would_be_lost(seat):
    def upgraded(route):
        reply = route.fetch()
        route.fulfill(response=reply, headers=reply.headers | {"x-static": "/static/newer/"})

    def reconnect():
        """As every page does when the server has been started again."""
        zee.evaluate("dispatchEvent(new Event('online'))")

    zee, gm = seat("Zee"), seat("Keeper")
    live(zee)
    box = zee.get_by_placeholder("Say something")
    box.fill("Not yet")
    zee.evaluate("window.isOld = true")
    zee.route(lambda url: url.partition("?")[0] == zee.url, upgraded, times=1)
    say(gm, "Upgraded")
    reads(zee, "Upgraded")
    with zee.expect_response(lambda reply: reply.headers.get("x-static") == "/static/newer/"):
        reconnect()
    live(zee)
    assert zee.evaluate("window.isOld")

    box.fill("")
    zee.route(lambda url: url.partition("?")[0] == zee.url, upgraded, times=1)
    with zee.expect_event("load"):
        reconnect()
    reads(zee, "Upgraded")
    assert not zee.evaluate("window.isOld")
