"""Parts of a page that have their own address, and are fetched again after each redraw."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import live, press

PANEL = "**/journal/*/encounters/"


@pytest.fixture
def gm(seat):
    """On a place's page, whose panel lists one map."""
    page = seat("Keeper", "journal/")
    page.locator("#shelves").get_by_text("The ice house", exact=True).click()
    live(page)
    page.get_by_label("A map or an encounter").select_option(index=1)
    press(page, "Put it here")
    expect(page.locator("#held li")).to_have_count(1)
    page.reload()
    live(page)
    expect(page.locator("#held li")).to_have_count(1)
    return page


def redraw(page):
    page.evaluate(
        """() => new Promise((done) => {
            document.addEventListener("drawn", () => done(), { once: true });
            dispatchEvent(new Event("online"));
        })"""
    )


def held_up(page):
    """Redraws, and returns what lets the panel's reply, already made, reach the page."""
    routes = []
    page.route(PANEL, lambda route: routes.append(route), times=1)
    redraw(page)
    while not routes:
        page.wait_for_timeout(10)
    reply = routes[0].fetch()

    def let_through():
        page.evaluate(
            """() => { window.swapped = new Promise((done) => document
                .getElementById("its-encounters")
                .addEventListener("htmx:afterSwap", () => done(), { once: true })) }"""
        )
        routes[0].fulfill(response=reply)
        page.evaluate("window.swapped")

    return let_through


def test_a_button_acts_while_its_panel_is_being_fetched(gm):
    let_through = held_up(gm)
    gm.locator("#held li button").click()
    expect(gm.locator("#toasts")).to_contain_text("is taken out")
    let_through()
    expect(gm.locator("#held li")).to_have_count(0)


def test_a_click_counts_if_its_panel_arrives_halfway_through_it(gm):
    let_through = held_up(gm)
    gm.locator("#held li button").hover()
    gm.mouse.down()
    let_through()
    gm.mouse.up()
    expect(gm.locator("#held li")).to_have_count(0)


def test_a_fresh_panel_keeps_the_choice_and_the_focus(gm):
    choice = gm.get_by_label("A map or an encounter")
    (chosen,) = choice.select_option(index=2)
    gm.locator("#hold").focus()
    held_up(gm)()
    expect(choice).to_have_value(chosen)
    expect(gm.locator("#hold")).to_be_focused()


def test_a_late_panel_does_not_replace_a_newer_one(gm):
    let_through = held_up(gm)
    other = gm.context.new_page()
    other.goto(gm.url)
    other.locator("#held li button").click()
    expect(other.locator("#held li")).to_have_count(0)
    redraw(gm)
    # Time for a second request to overtake the first, if one is sent.
    gm.wait_for_timeout(300)
    let_through()
    expect(gm.locator("#held li")).to_have_count(0)
