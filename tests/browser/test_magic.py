"""A bomb is looked at before it is thrown, and a saved spell takes two clicks."""

from playwright.sync_api import expect

from tests.browser.playing import choose, click_square, commit, press, reads, settled, turn_is


def test_an_area_is_shown_before_the_roll_and_a_saved_spell_is_two_clicks(seat):
    zee, brann = seat("Zee"), seat("Brann", phone=True)
    choose(zee, "use")
    expect(zee.locator("#prospects .warned")).to_contain_text("Zee (yourself)")
    click_square(zee, "J4")
    expect(zee.locator("#prospects")).to_contain_text("Poacher")
    expect(zee.locator("#area")).to_have_attribute("d", "M8 2h3v1h-3zM8 3h3v1h-3zM8 4h3v1h-3z")
    expect(zee.locator("#feed")).not_to_contain_text("throws the Bomb")
    commit(zee)
    reads(zee, "Zee throws the Bomb at J4.")
    press(zee, "End turn")

    turn_is(brann, "Your turn")
    brann.get_by_role("link", name="Ember").click()
    expect(brann.locator("#outlook")).to_contain_text("97% to cast")
    settled(brann)
    commit(brann)
    reads(zee, "Ember at Wolf.")
