"""The faults that live pages are prone to: acting twice, losing input, and going stale unseen."""

from playwright.sync_api import expect

from tests.browser.playing import (
    choose,
    click_square,
    commit,
    do,
    fill,
    live,
    look_at,
    press,
    reads,
    settled,
    turn_is,
)


def say(page, text):
    page.get_by_placeholder("Say something").fill(text)
    press(page, "Say")
    reads(page, text)


def test_a_refresh_leaves_choices_typing_focus_and_zoom_alone(seat):
    zee, gm = seat("Zee"), seat("Keeper")
    live(zee)
    press(zee, "Zoom in")
    press(zee, "Zoom in")
    fill(zee, skill="finesse", boost="2")
    zee.locator("#feed .why summary").first.click()
    box = zee.get_by_placeholder("Say something")
    box.press_sequentially("Not yet")
    view = "[map.scrollLeft, map.scrollTop, board.clientWidth]"
    before = zee.evaluate(view)
    assert before[1] > 0

    look_at(gm, "Poacher")
    do(gm, "add_condition", which="-label", condition="shaken")
    reads(zee, "Poacher is now shaken, for 2 rounds.")

    expect(zee.get_by_label("Skill", exact=True)).to_have_value("finesse")
    expect(zee.locator("#outlook")).to_contain_text("boost +2")
    expect(box).to_have_value("Not yet")
    expect(box).to_be_focused()
    expect(zee.locator("#feed .why[open]")).to_have_count(1)
    assert zee.evaluate(view) == before


def test_the_gms_half_filled_tool_outlasts_the_players_turns(seat):
    zee, gm = seat("Zee"), seat("Keeper")
    look_at(gm, "Poacher")
    choose(gm, "shift")
    gm.get_by_label("Because of").fill("drifting sn")
    press(zee, "End turn")
    reads(gm, "Zee ends the turn.")
    gm.keyboard.type("ow")
    fill(gm, steps="1")
    commit(gm)
    reads(zee, "+1 difficulty (drifting snow)")


def test_a_double_click_ends_one_turn_however_fast_the_server_is(seat):
    gm = seat("Keeper")
    live(gm)
    press(gm, "End turn")
    turn_is(gm, "Brann’s turn")
    gm.get_by_role("button", name="End turn").hover()
    # The second click of a double click, arriving after the page has moved on.
    gm.mouse.down(click_count=2)
    gm.mouse.up(click_count=2)
    say(gm, "Still Brann")
    turn_is(gm, "Brann’s turn")


def test_a_page_that_was_offline_says_so_and_catches_up(seat):
    zee, gm = seat("Zee"), seat("Keeper")
    live(zee)
    zee.context.set_offline(True)
    expect(zee.locator("#status")).to_have_text("Reconnecting…")
    zee.get_by_placeholder("Say something").fill("Anyone there?")
    press(zee, "Say")
    expect(zee.locator("#toasts")).to_contain_text("did not answer")
    do(gm, "pause")
    zee.context.set_offline(False)
    turn_is(zee, "Paused by the GM")
    live(zee)
    expect(zee.get_by_placeholder("Say something")).to_have_value("Anyone there?")


def test_a_refused_move_says_why_and_keeps_what_was_typed(seat):
    zee = seat("Zee")
    choose(zee, "walk")
    fill(zee, square="p12")
    zee.locator("#commit").click()
    expect(zee.locator("#toasts")).to_contain_text("no way to P12 within 5 squares")
    settled(zee)
    expect(zee.get_by_label("To square")).to_have_value("p12")


def test_two_people_who_change_one_field_both_see_their_words(seat):
    zee, gm = seat("Zee", ""), seat("Keeper", "")
    for page in (zee, gm):
        page.get_by_role("link", name="Zee", exact=True).last.click()
        live(page)
    zee.context.set_offline(True)
    zee.get_by_label("Story").fill("Raised by wolves.")
    gm.get_by_label("Story").fill("Raised by bears.")
    gm.get_by_label("Story").blur()
    expect(gm.locator("#saving-story")).to_have_text("Saved.")
    zee.context.set_offline(False)

    expect(zee.locator("#question")).to_contain_text("Theirs: Raised by bears.")
    expect(zee.locator("#question")).to_contain_text("Yours: Raised by wolves.")
    press(zee, "Keep mine")
    expect(gm.get_by_label("Story")).to_have_value("Raised by wolves.")
    expect(zee.locator("#question")).to_have_count(0)
    expect(zee.get_by_label("Story")).to_have_value("Raised by wolves.")


def test_a_whole_turn_by_touch_on_a_phone(seat):
    zee = seat("Zee", phone=True)
    live(zee)
    zee.get_by_text("More…").tap()
    click_square(zee, "F2")
    expect(zee.locator("#more")).not_to_have_attribute("open", "")
    # On squares this small, the first tap picks one and the second walks there.
    click_square(zee, "G5")
    expect(zee.get_by_label("To square")).to_have_value("G5")
    settled(zee)
    click_square(zee, "G5")
    expect(zee.locator("#roster")).to_contain_text("G5")
    zee.get_by_role("button", name="Undo").tap()
    expect(zee.locator("#roster")).not_to_contain_text("G5")
    settled(zee)
    click_square(zee, "J4")
    expect(zee.locator("#choice")).to_contain_text("Poacher is 4 squares away")
    expect(zee.locator("#commit")).to_have_count(0)
    click_square(zee, "G6")
    zee.get_by_role("button", name="More: Stamina boost").tap()
    expect(zee.locator("#choice")).to_contain_text("2 of 7 Stamina")
    expect(zee.locator("#commit")).to_be_in_viewport(ratio=1)
    zee.locator("#commit").tap()
    turn_is(zee, "Brann’s turn")
    expect(zee.locator("#toasts .dice").first).to_be_visible()
    zee.get_by_role("button", name="Log (2)").tap()
    expect(zee.locator("#feed .line").first).to_contain_text("Dire Wolf")


def test_a_whole_turn_by_keyboard(seat):
    zee = seat("Zee")
    live(zee)
    zee.locator("#do-walk").press("Enter")
    expect(zee.get_by_label("To square")).to_be_focused()
    zee.keyboard.type("g5\n")
    reads(zee, "Zee walks to G5.")
    settled(zee)
    zee.locator("#do-attack").press("Enter")
    expect(zee.get_by_label("Target")).to_be_focused()
    zee.locator("#commit").press("Enter")
    turn_is(zee, "Brann’s turn")
    expect(zee.locator("#whose-turn")).to_be_focused()


def test_a_removed_members_open_page_gets_nothing_more(seat):
    gm, zee = seat("Keeper", "people/"), seat("Zee")
    live(zee)
    gm.locator("li", has_text="Zee").get_by_role("button", name="Remove").click()
    gm.locator("#question").get_by_role("button", name="Remove").click()
    expect(zee.locator("h1")).to_have_text("Nothing here but snow")


def test_a_new_campaign_keeps_its_name_when_the_game_is_chosen(seat):
    gm = seat("Keeper", "../../new/")
    gm.get_by_label("Campaign name").fill("Dust")
    gm.locator("#game-wynd").click()
    expect(gm.locator(".pick[aria-current]")).to_contain_text("wYnd")
    press(gm, "Start the campaign")
    expect(gm.get_by_role("heading", level=1)).to_have_text("Dust")
    expect(gm.locator("main")).to_contain_text("Day 1, 08:00 · wYnd")


def test_an_offer_does_not_move_on_to_another_target(seat):
    gm, other = seat("Keeper"), seat("Keeper")
    live(gm)
    do(other, "label", text="Well", square="A1")
    do(other, "label", text="Trap", square="A2")
    reads(gm, "labels A2")
    choose(gm, "unlabel")
    key = gm.input_value("#arg-label")
    do(other, "unlabel", label=key)
    expect(gm.locator("#outlook")).to_contain_text("no longer on offer")
    expect(gm.locator("#arg-label")).to_have_value(key)
    gm.locator("#commit").click()
    expect(gm.locator("#toasts")).to_contain_text("not one of the choices")


def test_a_tick_stays_with_its_character_when_the_list_shifts(seat):
    gm, other = seat("Keeper", ""), seat("Keeper")
    do(other, "end")
    choose(gm, "award")
    boxes = gm.locator("#award label:has([type=checkbox])")
    first, second = (text.strip() for text in boxes.all_inner_texts()[:2])
    gm.locator("#award").get_by_label(second).check()
    other.goto(gm.table)
    other.locator("#party").get_by_role("link", name=first, exact=True).click()
    other.get_by_text("The GM’s tools").click()
    press(other, "Retire")
    expect(boxes.first).to_have_text(second)
    expect(gm.locator("#award label:has(:checked[type=checkbox])")).to_have_text([second])


def test_a_click_on_the_map_does_not_send_a_label(seat):
    gm, zee = seat("Keeper"), seat("Zee")
    choose(gm, "label")
    fill(gm, text="Pit trap")
    click_square(gm, "B2")
    expect(gm.get_by_label("On square")).to_have_value("B2")
    fill(gm, secret=True)
    commit(gm)
    expect(gm.locator("#labels")).to_contain_text("Pit trap (GM)")
    say(gm, "Go on")
    reads(zee, "Go on")
    expect(zee.locator("main")).not_to_contain_text("labels B2")


def test_a_stray_click_does_not_abandon_a_reload(seat):
    gm, ace = seat("Keeper"), seat("Ace")
    for name in ("Brann", "Ace"):
        press(gm, "End turn")
        turn_is(gm, f"{name}’s turn")
    turn_is(ace, "Your turn")
    for square in ("D6", "C6"):
        click_square(ace, square)
        expect(ace.get_by_label("To square")).to_have_value(square)
        expect(ace.locator("#outlook")).to_contain_text("Abandons reloading")
        settled(ace)
    expect(ace.locator("#feed")).not_to_contain_text("Ace stops")
    click_square(ace, "C6")
    reads(gm, "Ace stops reloading")


def test_a_tap_is_a_tap_where_a_click_has_no_pointer_type(seat):
    zee = seat("Zee", phone=True)
    zee.evaluate("addEventListener('click', e => Object.defineProperty(e, 'pointerType', {}), 1)")
    live(zee)
    click_square(zee, "G5")
    expect(zee.get_by_label("To square")).to_have_value("G5")
    expect(zee.locator("#roster")).not_to_contain_text("G5")


def test_an_error_does_not_cover_the_menu(seat):
    zee = seat("Zee", "", phone=True)
    zee.get_by_placeholder("Say something").fill("/roll Nonsense")
    press(zee, "Say")
    expect(zee.locator("#toasts .error")).to_be_visible()
    press(zee, "Menu")
    for link in zee.locator("#top nav a").all():
        link.click(trial=True)
    expect(zee.locator("#toasts .error")).to_be_in_viewport(ratio=1)


def test_a_players_page_comes_back_when_an_undone_start_is_made_again(seat):
    gm = seat("Keeper")
    do(gm, "end")
    gm.goto(f"{gm.table}encounters/new/")
    gm.fill("#id_name", "Ambush")
    press(gm, "Prepare it")
    live(gm)
    do(gm, "add_characters")
    do(gm, "add_foes", foe="bandit")
    do(gm, "start")
    zee = seat("Zee", gm.url.removeprefix(gm.table))
    live(zee)

    press(gm, "Undo")
    expect(zee.locator("h1")).to_have_text("Nothing here but snow")
    live(zee)
    do(gm, "start")
    expect(zee.locator("h1")).to_have_text("Ambush")
    expect(zee.locator("#tokens")).to_contain_text("Ba")
    say(gm, "Here they come")
    reads(zee, "Here they come")
