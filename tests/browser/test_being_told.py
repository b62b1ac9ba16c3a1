from playwright.sync_api import expect

from tests.browser.playing import live, press, reads
from tests.browser.test_by_post import enter_scene


def test_a_name_is_suggested_and_a_called_test_is_rolled_in_the_thread(seat):
    gm = enter_scene(seat("Keeper", "scenes/"))
    zee = enter_scene(seat("Zee", "scenes/", phone=True))
    gm.wait_for_load_state()
    gm.locator("#text").press_sequentially("Listen, @")
    names = gm.get_by_role("listbox", name="Names").get_by_role("option")
    expect(names).to_have_text(["Ace", "Brann", "Zee"])
    gm.keyboard.type("ze")
    expect(names).to_have_text(["Zee"])
    gm.keyboard.press("Enter")
    expect(gm.locator("#text")).to_have_value("Listen, @Zee ")
    zee.locator("#text").press_sequentially("@kee")
    zee.get_by_role("listbox", name="Names").get_by_role("option").tap()
    expect(zee.locator("#text")).to_have_value("@Keeper ")

    gm.goto(f"{gm.url}?do=call&arg-who=all&arg-skill=jump")
    live(gm)
    gm.locator("#commit").click()
    called = zee.locator(".called", has_text="Jump")
    called.locator("summary").tap()
    odds = called.locator(".odds")
    expect(odds).to_contain_text("to succeed")
    plain = odds.text_content()
    called.get_by_role("button", name="More").first.tap()
    expect(odds).not_to_have_text(plain)
    boosted = odds.text_content()

    press(gm, "Withdraw: Ace has yet to roll a Normal Jump test")
    reads(zee, "no longer calls")
    expect(odds).to_have_text(boosted)
    called.locator("button.primary").tap()
    reads(gm, "at Jump")
    expect(called).to_have_count(0)
    expect(zee.locator("#text")).to_have_value("@Keeper ")
