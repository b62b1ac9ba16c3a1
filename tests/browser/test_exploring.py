"""Two evenings in a dungeon, with a GM at a desk and a player on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import (
    choose,
    click_square,
    click_token,
    commit,
    do,
    fill,
    live,
    look_at,
    press,
    reads,
    settled,
    stands_on,
    turn_is,
)
from tests.combat.map_files import points, vtt

# A hall and three rooms in a row. Each door is on row 4.
DUNGEON = vtt(
    resolution={
        "map_origin": {"x": 0, "y": 0},
        "map_size": {"x": 18, "y": 7},
        "pixels_per_grid": 70,
    },
    line_of_sight=[
        points((0, 0), (18, 0), (18, 7), (0, 7), (0, 0)),
        *(points((x, y), (x, y + 3)) for x in (4, 9, 14) for y in (0, 4)),
    ],
    objects_line_of_sight=[],
    portals=[{"bounds": points((x, 3), (x, 4)), "closed": True} for x in (4, 9, 14)],
    image=...,
)


def prepare(seat, campaign="The Long Frost"):
    """The demo's fight is ended, which frees its characters for the dungeon."""
    gm = seat("Keeper", campaign=campaign)
    do(gm, "end")
    gm.goto(gm.table + "maps/")
    gm.set_input_files("#file", {"name": "crypt.dd2vtt", "mimeType": "", "buffer": DUNGEON})
    press(gm, "Keep this map")
    gm.get_by_role("link", name="Prepare an encounter here").click()
    press(gm, "Prepare it")
    live(gm)
    return gm


def stock(gm, search, *squares):
    gm.get_by_label("Search the bestiary").fill(search)
    gm.locator(".beast:visible").first.click()
    for square in squares:
        click_square(gm, square)


def door(page, number):
    return page.locator(".handle").nth(number - 1)


def open_door(phone, number):
    """What the dice leave in the panel decides how big the squares are. Small ones ask first."""
    settled(phone)
    door(phone, number).scroll_into_view_if_needed()
    is_small = phone.evaluate("document.getElementById('board').getScreenCTM().a < 32")
    door(phone, number).tap()
    if is_small:
        expect(phone.locator("#choice")).to_contain_text("Open the door")
        commit(phone)


def test_three_characters_and_ten_foes_take_at_most_fifteen_clicks(seat):
    gm = prepare(seat)
    gm.evaluate("clicks = 0; addEventListener('pointerdown', () => clicks++, true)")
    click_square(gm, "B4")
    expect(gm.locator(".token")).to_have_count(3)
    choose(gm, "add_foes")
    wolves, bandits = ["F2", "G2", "H2", "F6", "G6", "H6"], ["K2", "L2", "K6", "L6"]
    stock(gm, "dire", *wolves)
    stock(gm, "band", *bandits)
    expect(gm.locator(".token")).to_have_count(13)

    assert gm.evaluate("clicks") <= 15
    names = gm.locator(".token > title").all_text_contents()
    places = {name.partition(":")[0].rpartition(", ")[2]: name for name in names}
    assert all("Dire Wolf" in places.pop(square) for square in wolves)
    assert all("Bandit" in places.pop(square) for square in bandits)
    assert places.keys() <= {f"{column}{row}" for column in "ABC" for row in "345"}


@pytest.mark.parametrize(
    ("campaign", "hero", "guard", "beast", "best_dice", "rest"),
    [
        ("The Long Frost", "Zee", "Bandit", "Wolf", "1 1 1", "days"),
        ("The Salt Road", "Juno", "Raider", "Dust Hound", "6", "rest"),
    ],
)
def test_a_dungeon_over_two_evenings(seat, campaign, hero, guard, beast, best_dice, rest):
    # The GM stocks three rooms, and locks the first.
    gm = prepare(seat, campaign)
    click_square(gm, "B4")
    expect(gm.locator(".token")).to_have_count(3)
    choose(gm, "add_foes")
    stock(gm, guard, "F4", "G2")
    stock(gm, beast, "L4", "Q4")
    expect(gm.locator(".token")).to_have_count(7)
    settled(gm)
    door(gm, 1).click()
    expect(gm.locator("#choice [name=do]")).to_have_value("set_door")
    fill(gm, state="locked")
    commit(gm)
    do(gm, "explore")

    # The player sees only the hall, walks up to its door, and tries the lock.
    path = gm.url.removeprefix(gm.table)
    player = seat("Zee", path, campaign=campaign, phone=True)
    live(player)
    turn_is(player, "Exploring")
    assert guard not in player.content()
    click_square(player, "D4")
    stands_on(gm, hero, "D4")
    settled(player)
    door(player, 1).tap()
    expect(player.locator("#choice")).to_contain_text("Unlock the door")
    commit(player)
    # Those dice were real. If the lock has held, the table's dice open it.
    if "locked" in door(player, 1).get_attribute("class"):
        look_at(gm, hero)
        do(gm, "pick_lock", difficulty="easy", dice=best_dice)
    expect(player.locator(".handle.closed")).to_have_count(1)
    open_door(player, 1)

    # The fog lifts on two guards, who are taken by surprise.
    expect(player.locator(".token", has_text=guard)).to_have_count(2)
    expect(player.locator(".token", has_text=guard).locator(".state")).to_have_count(0)
    expect(player.locator("#order")).not_to_contain_text(guard)
    click_square(player, "E4")
    stands_on(player, hero, "E4")
    click_square(player, "F4")
    press(player, "Ask for a fight")
    turn_is(gm, f"{hero} asks for a fight")
    do(gm, "start", surprised="foes")
    expect(player.locator("#order")).to_contain_text(guard)
    expect(gm.locator("#order")).not_to_contain_text(beast)
    while hero not in gm.inner_text("#whose-turn"):
        do(gm, "skip")
    turn_is(player, "Your turn")
    click_square(player, "F4")
    expect(player.locator("#outlook")).to_contain_text("to hit")
    commit(player)
    while player.locator("#asked").count():
        press(player, "Keep it")
        settled(player)

    # The GM fells both at once. The party loots them, and rests a day.
    expect(gm.locator("#asked")).to_have_count(0)
    for number in (1, 2):
        click_token(gm, f"{guard} {number}", modifiers=["Shift"])
    expect(gm.locator(".mark.selected")).to_have_count(2)
    do(gm, "deal_damage_several", damage="30")
    expect(player.locator(".token.down", has_text=guard)).to_have_count(2)
    do(gm, "stand_down")
    turn_is(player, "Exploring")
    do(gm, "loot")
    reads(player, f"from {guard}")
    do(gm, "time", span=rest, number="1")
    reads(player, "1 day")
    do(gm, "end")
    player.close()

    # A week later, everything is where it was left.
    gm = seat("Keeper", path, campaign=campaign)
    press(gm, "Open the map again")
    turn_is(gm, "Exploring")
    player = seat("Zee", path, campaign=campaign, phone=True)
    live(player)
    stands_on(player, hero, "E4")
    expect(player.locator(".token.down", has_text=guard)).to_have_count(2)
    assert beast not in player.locator("#tokens").text_content()
    open_door(player, 2)
    expect(player.locator(".token", has_text=beast)).to_have_count(1)
    expect(gm.locator(".handle.open")).to_have_count(2)
    do(gm, "start")
    while beast not in gm.inner_text("#whose-turn"):
        do(gm, "skip")
    press(gm, "Play foes until a player’s turn")
    expect(gm.locator("#whose-turn")).not_to_contain_text(beast)
    expect(gm.locator("#sleepers")).to_contain_text(beast)
    gm.goto(f"{gm.url}summary/?fight=1")
    expect(gm.locator("main")).to_contain_text(guard)
