from playwright.sync_api import expect

from tests.browser.playing import choose, commit, live


def test_two_players_reach_for_the_last_one(seat):
    gm = seat("Keeper", "encounter/", "The Salt Road")
    live(gm)
    choose(gm, "end")
    commit(gm)
    gm.goto(gm.table + "shops/")
    gm.get_by_role("link", name="Dam Town").click()
    live(gm)
    gm.get_by_role("link", name="Price of Riot Gear").click()
    gm.get_by_label("Price", exact=True).fill("1")
    commit(gm)
    first, second = (seat(name, "shops/", "The Salt Road", phone=True) for name in ("Zee", "Ace"))
    for page in (first, second):
        page.get_by_role("link", name="Dam Town").click()
        live(page)
        page.get_by_label("Search the shop").fill("soak")
        expect(page.locator(".ware:visible")).to_have_count(1)
        page.get_by_role("link", name="Buy Riot Gear").click()
        expect(page.locator("#commit")).to_be_visible()

    commit(first)
    expect(first.locator(".ware:visible")).to_contain_text(["You have 1"])
    expect(first.get_by_label("Search the shop")).to_have_value("soak")
    assert first.evaluate("document.documentElement.scrollWidth") == 360
    expect(second.locator("#ware-riot_gear")).to_contain_text("Sold out")
    expect(second.locator("#commit")).to_have_count(0)
