import pytest
from playwright.sync_api import expect

from tests.browser.playing import Link, live, press


@pytest.fixture
def gm(seat):
    page = seat("Keeper", "clocks/new/")
    page.get_by_label("Name").fill("Alarm")
    page.get_by_label("Segments").select_option("8")
    page.get_by_label("Name").press("Enter")
    live(page)
    return page


def shows(gm, text):
    expect(gm.locator(".clock", has_text="Alarm")).to_contain_text(text)


def test_each_of_three_quick_clicks_fills_a_segment(gm):
    gm.get_by_role("button", name="Fill a segment: Alarm").click(click_count=3)
    shows(gm, "3 of 8")


def test_clicks_on_a_slow_link_count_in_their_order(gm):
    press(gm, "Fill a segment: Alarm")
    shows(gm, "1 of 8")
    link = Link(gm)
    for verb in ("Fill", "Fill", "Fill", "Fill", "Empty"):
        press(gm, f"{verb} a segment: Alarm")
    link.write().continue_()
    expect(gm.locator("#page[aria-busy]")).to_have_count(0)
    shows(gm, "4 of 8")
