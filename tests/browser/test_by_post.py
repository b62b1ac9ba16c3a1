from playwright.sync_api import expect

from tests.browser.playing import commit, do, live, press, reads, settled, turn_is


def enter_scene(page):
    page.get_by_role("link", name="The ferryman’s hut").click()
    live(page)
    return page


def test_a_draft_survives_a_reload_and_is_posted_with_its_roll(seat):
    zee, ace = enter_scene(seat("Zee", "scenes/", phone=True)), enter_scene(seat("Ace", "scenes/"))
    zee.fill("#text", "I *creep* to the door.")
    zee.select_option("#attach", label="Sneak")
    zee.keyboard.type("dificult")
    expect(zee.locator("#foresight")).to_contain_text("Did you mean “Difficult”?")
    zee.reload()
    expect(zee.locator("#text")).to_have_value("I *creep* to the door.\n/roll Sneak dificult")

    ace.fill("#text", "Half a thought")
    zee.fill("#text", "I *creep* to the door.\n/roll Sneak easy")
    expect(zee.locator("#foresight")).to_contain_text("% to succeed")
    press(zee, "Post")
    reads(ace, "at Sneak")
    expect(ace.locator(".line em").last).to_have_text("creep")
    expect(ace.locator("#text")).to_have_value("Half a thought")
    expect(zee.locator("#text")).to_have_value("")
    zee.reload()
    live(zee)
    expect(zee.locator("#text")).to_have_value("")


def test_an_order_plays_with_its_player_away(seat):
    brann, zee, ace = seat("Brann", phone=True), seat("Zee"), seat("Ace", "")
    live(brann)
    brann.locator("#standing-order summary").click()
    brann.fill("#order-text", "walk to F9, attack Wolf; failing that, prepare to dodge")
    press(brann, "Queue it")
    expect(brann.locator("#standing-order summary")).to_contain_text("Queued: walk to F9")
    brann.close()

    turn_is(zee, "Your turn")
    zee.fill("#say [name=text]", "/end turn")
    press(zee, "Say")
    reads(zee, "Brann follows a standing order.")
    # The turn, and the unread posts in the hut.
    expect(ace).to_have_title("(2) The Long Frost · Winterwynd")


def test_a_contest_of_guile(seat):
    gm, zee = seat("Keeper"), seat("Zee")
    do(gm, "end")
    gm.goto(f"{gm.table}encounters/new/")
    gm.fill("#id_name", "At the gate")
    gm.get_by_label("Guile").check()
    gm.fill("#id_party", "The gate opens.")
    gm.fill("#id_foes", "They pay.")
    press(gm, "Prepare it")
    live(gm)
    do(gm, "add_characters")
    do(gm, "add_foes", foe="clockwork_sentry")
    do(gm, "start")

    zee.goto(gm.url)
    expect(zee.locator("#no-map")).to_contain_text("House rule")
    expect(zee.locator("#card")).to_contain_text("Composure 3/3")
    expect(gm.locator("#outlook")).to_contain_text("% to win")
    commit(gm)
    reads(zee, "presses Clockwork Sentry")


def test_a_whisper_stays_one_when_its_recipient_leaves_the_cast(seat):
    zee, gm = enter_scene(seat("Zee", "scenes/")), enter_scene(seat("Keeper", "scenes/"))
    zee.select_option("#to", label="Whisper: Ace (the GM reads it too)")
    zee.fill("#text", "Brann is the thief.")
    gm.get_by_role("link", name="Edit the scene").click()
    gm.get_by_label("Ace").uncheck()
    gm.get_by_label("Only the cast can read it").check()
    press(gm, "Save")
    chosen = zee.locator("#to option:checked")
    expect(chosen).to_have_text("Whisper: Ace (the GM reads it too) (no longer a choice)")
    press(zee, "Post")
    expect(zee.locator("#toasts .error")).to_contain_text("Ace is not in this scene.")
    settled(zee)
    expect(chosen).to_have_text("Whisper: Ace (the GM reads it too) (no longer a choice)")
    expect(zee.locator("#text")).to_have_value("Brann is the thief.")
    expect(zee.locator("#feed")).not_to_contain_text("thief")
