from playwright.sync_api import expect

from tests.browser.playing import (
    Link,
    choose,
    click_square,
    commit,
    do,
    drag,
    fill,
    live,
    press,
    reads,
    settled,
)
from tests.cast import picture_file
from tests.combat.map_files import points, vtt


def upload(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})


def new_map(page):
    page.fill("#id_name", "Cellar")
    press(page, "Draw it")
    live(page)


def test_drawing_with_a_mouse_and_lining_up_a_picture(seat):
    gm = seat("Keeper", "maps/new/")
    new_map(gm)
    # Faster than the server answers.
    for y in (0.5, 2.5, 4.5):
        drag(gm, (0.5, y), (2.5, y))
    rough = "M0 0h3v1h-3zM0 2h3v1h-3zM0 4h3v1h-3z"
    expect(gm.locator("#board .rough")).to_have_attribute("d", rough)

    choose(gm, "wall")
    drag(gm, (5.1, 1.9), (9, 2.1))
    expect(gm.locator("#walls")).to_have_attribute("d", "M5 2L9 2")
    choose(gm, "build_door")
    drag(gm, (6.5, 2.1))
    expect(gm.locator("#doors path")).to_have_attribute("d", "M6 2L7 2")
    settled(gm)
    press(gm, "Undo")
    expect(gm.locator("#doors path")).to_have_count(0)

    upload(gm, "floor.png", picture_file((800, 600)))
    expect(gm.locator("#arg-across")).to_have_value("16")
    settled(gm)
    drag(gm, (2, 2), (8, 8))
    expect(gm.locator("#arg-across")).to_have_value("8")
    gm.fill("#arg-down", "5")
    gm.locator("#arg-down").blur()
    settled(gm)
    gm.reload()
    choose(gm, "line_up")
    expect(gm.locator("#arg-across")).to_have_value("8")
    expect(gm.locator("#arg-down")).to_have_value("5")
    press(gm, "Undo")
    expect(gm.locator("#arg-down")).to_have_value("6")


def test_waiting_strokes_keep_their_terrain_and_their_tool(seat):
    gm = seat("Keeper", "maps/new/")
    new_map(gm)
    link = Link(gm)
    drag(gm, (0.5, 0.5))
    slow = link.write()
    drag(gm, (0.5, 2.5))
    gm.select_option("#arg-terrain", "water")
    drag(gm, (0.5, 4.5))
    gm.locator("#do-wall").click()
    drag(gm, (5.1, 1.9), (9, 2.1))
    slow.continue_()
    expect(gm.locator("#walls")).to_have_attribute("d", "M5 2L9 2")
    expect(gm.locator("#board .rough")).to_have_attribute("d", "M0 0h1v1h-1zM0 2h1v1h-1z")
    expect(gm.locator("#board .water")).to_have_attribute("d", "M0 4h1v1h-1z")
    expect(gm.locator("#choice [name=do]")).to_have_value("wall")


def test_the_editor_is_not_left_unasked_while_strokes_wait(seat):
    gm = seat("Keeper", "maps/new/")
    new_map(gm)
    link, asked = Link(gm), []
    gm.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    drag(gm, (0.5, 0.5))
    slow = link.write()
    drag(gm, (0.5, 2.5))
    with gm.expect_event("dialog"):
        gm.get_by_role("link", name="All maps").click(no_wait_after=True)
    slow.continue_()
    expect(gm.locator("#board .rough")).to_have_attribute("d", "M0 0h1v1h-1zM0 2h1v1h-1z")
    gm.get_by_role("link", name="All maps").click()
    expect(gm.get_by_role("heading", name="Maps")).to_be_visible()
    assert asked == ["beforeunload"]


def test_strokes_in_a_fight_follow_one_another(seat):
    gm = seat("Keeper")
    live(gm)
    choose(gm, "paint")
    for x in (0.5, 1.5):
        drag(gm, (x, 0.5))
    reads(gm, "makes B1 rough")
    reads(gm, "makes A1 rough")


def test_drawing_by_taps(seat):
    gm = seat("Keeper", "maps/new/", phone=True)
    new_map(gm)
    for square in ("B2", "C3"):
        click_square(gm, square)
        settled(gm)
    commit(gm)
    expect(gm.locator("#board .rough")).to_have_attribute("d", "M1 1h2v1h-2zM1 2h2v1h-2z")


def test_from_a_file_to_a_forecast(seat):
    gm = seat("Keeper", "maps/")
    upload(gm, "mill.dd2vtt", vtt())
    expect(gm.locator("#warnings")).to_contain_text("1 light")
    press(gm, "Keep this map")
    gm.get_by_role("link", name="Prepare an encounter here").click()
    press(gm, "Prepare it")
    live(gm)
    do(gm, "add_characters", square="C1")
    choose(gm, "add_foes")
    fill(gm, foe="feral_dog")
    commit(gm)
    expect(gm.locator("#picture image")).to_have_count(2)

    gm.route("**/forecast/?so_far=*", lambda route: route.abort(), times=1)
    gm.get_by_role("link", name="How deadly is this?").click()
    expect(gm.locator("#forecast [role=alert]")).to_be_visible()
    expect(gm.locator("#forecast")).to_contain_text("The party wins")


def test_the_replay_follows_its_slider_and_its_buttons(seat):
    zee = seat("Zee")
    zee.goto(f"{zee.url}replay/")
    zee.locator("#step").fill("9")
    expect(zee.locator("#moment")).to_contain_text("Step 9 of")
    zee.locator("#back").click()
    expect(zee.locator("#moment")).to_contain_text("Step 8 of")
    expect(zee.locator("#step")).to_have_value("8")
    zee.reload()
    expect(zee.locator("#moment")).to_contain_text("Step 8 of")


def test_a_bad_size_that_was_folded_away_is_shown(seat):
    gm = seat("Keeper", "encounters/new/")
    gm.fill("#id_name", "Ambush")
    gm.get_by_label("An empty grid").check()
    gm.fill("#id_width", "999")
    gm.get_by_label("No map").check()
    press(gm, "Prepare it")
    expect(gm.get_by_text("less than or equal to 200")).to_be_visible()
    gm.fill("#id_width", "9")
    press(gm, "Prepare it")
    expect(gm.locator("h1")).to_have_text("Ambush")


def test_a_window_is_asked_about_on_import_and_built_by_hand(seat):
    gm = seat("Keeper", "maps/")
    portal = {"bounds": points((6, 2), (6, 3)), "closed": False}
    upload(gm, "hut.uvtt", vtt(line_of_sight=[points((6, 1), (6, 5))], portals=[portal]))
    expect(gm.locator("#rooms")).to_contain_text("8 squares from E1")
    live(gm)
    gm.get_by_label("Open doors").check()
    expect(gm.locator("#doors .open")).to_have_count(1)
    expect(gm.locator("#cut-off")).to_have_count(0)
    settled(gm)
    press(gm, "Keep this map")
    choose(gm, "window")
    drag(gm, (1, 1), (3, 1))
    expect(gm.locator("#windows")).to_have_attribute("d", "M1 1L3 1")
