"""What pops up over a page."""

from playwright.sync_api import expect

from tests.browser.playing import live


def test_a_page_is_shown_over_the_map_and_an_error_goes_with_its_cause(seat):
    zee, gm = seat("Zee", phone=True), seat("Keeper", "journal/")
    live(zee)
    expect(zee.locator(".bell b")).to_have_text("2")
    gm.get_by_role("link", name="Captain Orlov").first.click()
    gm.get_by_text("Show players").click()
    gm.locator("details[open] button").first.click()
    zee.locator("#shown [data-closes]").click()

    zee.context.set_offline(True)
    zee.click("#tool-point")
    zee.locator(".token", has_text="Ace,").tap()
    expect(zee.locator(".toast.error")).to_contain_text("could not be shown")
    zee.context.set_offline(False)
    expect(zee.locator(".toast.error")).to_have_count(0)
