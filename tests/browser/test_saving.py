"""Text that saves itself is not lost, and overwrites nobody's."""

from playwright.sync_api import expect

from tests.browser.playing import Link, live, next_step, press, settled


def sheet(seat, name="Zee"):
    page = seat(name, "")
    page.get_by_role("link", name="Zee", exact=True).last.click()
    live(page)
    return page


def write(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).blur()


def test_a_draft_on_two_devices(seat):
    laptop = seat("Zee", "characters/")
    press(laptop, "Make a character")
    expect(laptop.locator("#draft")).to_be_visible()
    phone = seat("Zee", laptop.url.removeprefix(laptop.table), phone=True)
    next_step(laptop)
    laptop.locator("[name=arg-background][value=trapper]").check()
    next_step(laptop, "Back")
    laptop.get_by_label("Name", exact=True).fill("Ash")
    expect(laptop.locator("#so-far h2")).to_have_text("Ash")

    phone.get_by_label("Name", exact=True).fill("Birch")
    expect(phone.locator("#question")).to_contain_text("Name, theirs: Ash")
    expect(phone.get_by_label("Name", exact=True)).to_have_value("Birch")
    press(phone, "Keep mine")
    expect(phone.locator("#so-far h2")).to_have_text("Birch")
    expect(phone.locator("[name=arg-background][value=trapper]")).to_be_checked()

    laptop.get_by_label("Ethnicity").fill("Daguerre")
    expect(laptop.get_by_label("Name", exact=True)).to_have_value("Birch")


def test_typing_during_a_slow_save_is_no_clash_and_outlasts_leaving(seat):
    zee, gm = sheet(seat), sheet(seat, "Keeper")
    link = Link(zee)
    write(zee, "Story", "One.")
    slow = link.write()
    write(zee, "Story", "One. Two.")
    slow.continue_()
    expect(gm.get_by_label("Story")).to_have_value("One. Two.")
    expect(zee.locator("#saving-story")).to_have_text("Saved.")
    settled(zee)

    link.holding = True
    write(zee, "Story", "One. Two. Three.")
    link.write().fetch()
    zee.get_by_label("Story").fill("One. Two. Three. Four.")
    zee.unroute_all()
    zee.goto(zee.table)
    expect(gm.get_by_label("Story")).to_have_value("One. Two. Three. Four.")


def test_notes_outlast_a_reload_during_an_outage(seat):
    zee = sheet(seat)
    zee.context.set_offline(True)
    write(zee, "Private notes", "The ferryman lies.")
    expect(zee.locator("#saving-notes")).to_contain_text("Not saved yet")
    url = zee.url
    zee.goto("about:blank")
    zee.context.set_offline(False)
    zee.goto(url)
    expect(zee.get_by_label("Private notes")).to_have_value("The ferryman lies.")
    expect(sheet(seat).get_by_label("Private notes")).to_have_value("The ferryman lies.")


def test_a_story_outlasts_the_end_of_a_sign_in(seat, demo):
    zee, gm = sheet(seat), sheet(seat, "Keeper")
    url = zee.url
    zee.context.clear_cookies(name="sessionid")
    write(zee, "Story", "Raised by wolves.")
    expect(zee.locator("#toasts")).to_contain_text("Sign in again, and it will be saved.")
    zee.goto(demo.demo_links["Zee"])
    zee.goto(url)
    expect(gm.get_by_label("Story")).to_have_value("Raised by wolves.")


def test_each_field_says_how_its_own_save_went(seat):
    zee = sheet(seat)
    write(zee, "Name", "")
    write(zee, "Story", "x" * 20_001)
    zee.get_by_label("Private notes").fill("Short. ")
    zee.locator("#form-notes").dispatch_event("change")
    expect(zee.locator("#saving-notes")).to_have_text("Saved.")
    expect(zee.locator("#saving-story")).to_contain_text("Not saved. Story has 20,001 characters")
    expect(zee.get_by_text("Not saved. Name cannot be empty.")).to_have_css("clip-path", "none")
    settled(zee)
    expect(zee.get_by_label("Private notes")).to_have_value("Short. ")


def test_an_open_question_is_not_asked_a_second_time(seat):
    zee, gm = sheet(seat), sheet(seat, "Keeper")
    link = Link(zee)
    write(zee, "Story", "Raised by wolves.")
    first = link.write()
    write(gm, "Story", "Raised by bears.")
    expect(gm.locator("#saving-story")).to_have_text("Saved.")

    # A second save waits behind the first. Its reply could come after the answer's.
    zee.locator("#form-story").evaluate("form => form.requestSubmit()")
    link.holding = True
    first.continue_()
    expect(zee.locator("#question")).to_contain_text("Theirs: Raised by bears.")
    expect(zee.locator("#form-story.htmx-request")).to_have_count(0)
    link.holding = False
    press(zee, "Keep mine")
    expect(zee.locator("#question")).to_have_count(0)
    expect(gm.get_by_label("Story")).to_have_value("Raised by wolves.")
