"""What a hand does on the encounter's map."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.playing import (
    click_square,
    click_token,
    commit,
    do,
    drag,
    fill,
    hover_over,
    live,
    look_at,
    press,
    reads,
    settled,
    stands_on,
    turn_is,
)
from tests.browser.test_looks import faults
from tests.server import run


@pytest.fixture
def gm(demo, seat):
    code = "from tests.browser import ambush; ambush.start()"
    result = run("manage", "--data", demo.data, "shell", "-v0", "-c", code)
    assert result.returncode == 0, result.stderr
    gm = seat("Keeper", result.stdout.strip().split("/", 3)[3])
    live(gm)
    expect(gm.locator(".token")).to_have_count(5)
    return gm


def test_a_drag_shows_its_path_and_cost_and_goes_only_where_the_rules_allow(seat, gm):
    zee = seat("Zee", gm.url.removeprefix(gm.table))
    live(zee)
    hover_over(zee, 4.5, 4.5)
    zee.mouse.down()
    hover_over(zee, 12.5, 4.5)
    expect(zee.locator("#way-words")).to_contain_text("Run to M5 · 8 squares · 2 actions")
    hover_over(zee, 6.5, 4.5)
    expect(zee.locator("#way-words")).to_have_text("Walk to G5 · 2 squares · 1 action")
    expect(zee.locator("#dragged .way")).to_have_attribute("d", "M4.5 4.5L5.5 4.5L6.5 4.5")
    zee.mouse.up()
    reads(gm, "Zee walks to G5.")
    settled(zee)

    drag(zee, (6.5, 4.5), (15.5, 11.5))
    expect(zee.locator("#toasts")).to_contain_text("no way to P12")
    drag(gm, (9.5, 3.5), (14.5, 9.5))
    stands_on(zee, "Wolf", "O10")
    stands_on(zee, "Zee", "G5")


def test_the_gm_boxes_several_and_moves_and_hides_them_together(seat, gm):
    gm.keyboard.down("Shift")
    drag(gm, (8.2, 2.2), (12.5, 7.5))
    gm.keyboard.up("Shift")
    expect(gm.locator(".mark.selected")).to_have_count(2)
    settled(gm)
    drag(gm, (9.5, 3.5), (13.5, 9.5))
    expect(gm.locator("#feed .line").first).to_contain_text("moves Wolf")
    expect(gm.locator("#feed .line").first).to_contain_text("moves Duellist")

    phone = seat("Keeper", gm.url.removeprefix(gm.table), phone=True)
    phone.get_by_role("link", name="Select several").tap()
    expect(phone.locator("#together")).to_be_visible()
    for name in ("Wolf", "Duellist"):
        phone.locator(".token", has_text=name).tap()
    expect(phone.locator(".mark.selected")).to_have_count(2)
    do(phone, "hide_several")
    expect(gm.locator(".token.secret")).to_have_count(2)


def test_a_tokens_menu_deals_a_hit_which_shows_and_a_click_helps_the_fallen(seat, gm):
    zee = seat("Zee", gm.url.removeprefix(gm.table))
    live(zee)
    zee.evaluate("""() => {
        const animate = Element.prototype.animate;
        window.jolted = new Set();
        Element.prototype.animate = function (...frames) {
            jolted.add(this.closest(".token").querySelector("title").textContent.split(",")[0]);
            return animate.apply(this, frames);
        };
    }""")
    look_at(gm, "Ace")
    do(gm, "place", square="E6")
    click_token(gm, "Ace")
    gm.locator("#token-menu").get_by_role("link", name="Damage").click()
    expect(gm.locator("#token-menu")).to_be_hidden()
    fill(gm, damage="8")
    commit(gm)
    expect(zee.locator(".token.down")).to_contain_text("Ace")
    assert zee.evaluate("[...jolted]") == ["Ace"]
    click_token(zee, "Ace")
    expect(zee.locator("#choice [name=do]")).to_have_value("first_aid")


def test_the_map_keeps_half_the_window_with_thirty_in_the_order(gm):
    for foe, count in (("bandit", "13"), ("thug", "6"), ("poacher", "6")):
        do(gm, "add_foes", foe=foe, count=count)
    expect(gm.locator(".token")).to_have_count(30)
    turn_is(gm, "Zee’s turn")
    box = gm.locator("#map-card").bounding_box()
    assert box["width"] * box["height"] >= 1440 * 900 / 2
    for part in ("#order .active", "#rail", "#commit", "#undo"):
        expect(gm.locator(part)).to_be_in_viewport(ratio=1)

    gm.evaluate(Axe().axe_script)
    found = []
    press(gm, "Details")
    for name, key in (("Add foes", "add_foes"), ("Select several", "place_several")):
        gm.get_by_role("link", name=name).click()
        expect(gm.locator("#choice [name=do]")).to_have_value(key)
        found += faults(gm)
    assert found == []


def test_the_map_follows_the_turn_and_a_held_ruler_leaves_tokens_alone(gm):
    for _ in range(3):
        press(gm, "Zoom in")
    look_at(gm, "Wolf")
    do(gm, "place", square="P12")
    while "Wolf" not in gm.inner_text("#whose-turn"):
        do(gm, "skip")
    expect(gm.locator(".token.active .plate").first).to_be_in_viewport(ratio=1)

    press(gm, "Fit the map")
    press(gm, "Measure")
    click_square(gm, "O11")
    drag(gm, (15.5, 11.5), (13.5, 11.5))
    gm.get_by_placeholder("Say something").fill("Hold on")
    press(gm, "Say")
    reads(gm, "Hold on")
    expect(gm.locator("#map")).to_have_attribute("data-tool", "measure")
    stands_on(gm, "Wolf", "P12")
