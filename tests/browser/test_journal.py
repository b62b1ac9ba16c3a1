import re

from playwright.sync_api import expect

from tests.browser.playing import live


def test_a_page_is_written_linked_revealed_and_shown(seat):
    gm = seat("Keeper", "journal/new/")
    gm.get_by_label("Title").fill("The red door")
    text = gm.get_by_label("Passage 1")
    text.press_sequentially("Used by [[orl")
    expect(gm.get_by_role("option", name="Captain Orlov")).to_be_visible()
    text.press("Enter")
    text.press_sequentially(". %%It is a trap.%%")
    expect(gm.locator("#preview .secret")).to_contain_text("It is a trap.")
    gm.reload()
    expect(text).to_have_value("Used by [[Captain Orlov]]. %%It is a trap.%%")
    gm.get_by_role("button", name="Save").click()
    expect(gm.locator("#passages").get_by_role("link", name="Captain Orlov")).to_be_visible()

    # A player is in the middle of a form, on a page that is never redrawn.
    zee = seat("Zee", "rules/", phone=True)
    zee.goto("about:blank")  # Or the first page's stream, if late, would pass for the form's.
    with zee.expect_response(re.compile("/stream/")):
        zee.goto(zee.table + "journal/new/")
    zee.get_by_label("Title").press_sequentially("My dia")
    gm.locator("#show summary").click()
    gm.get_by_role("button", name="Open it on their screens").click()
    expect(zee.locator("#shown")).to_contain_text("Used by Captain Orlov.")
    zee.keyboard.type("ry")
    expect(zee.get_by_label("Title")).to_have_value("My diary")

    zee.locator("#shown").get_by_role("link", name="The red door").click()
    live(zee)
    expect(zee.locator("#passages")).not_to_contain_text("trap")
    gm.locator(".secret summary").click()
    gm.locator(".secret").get_by_role("button", name="Zee").click()
    expect(zee.locator("#passages")).to_contain_text("It is a trap.")


def test_saving_in_one_tab_leaves_the_draft_of_another(seat):
    first = seat("Keeper", "journal/new/")
    first.get_by_label("Title").fill("The red door")
    second = first.context.new_page()
    second.goto(first.table + "journal/")
    second.locator("#shelves").get_by_role("link", name="Captain Orlov").click()
    second.get_by_role("link", name="Edit", exact=True).click()
    second.get_by_label("Title").fill("Major Orlov")

    first.get_by_role("button", name="Save").click()
    first.wait_for_url(re.compile(r"/journal/(?!new/)\w+/$"))
    second.reload()
    expect(second.get_by_label("Title")).to_have_value("Major Orlov")
    first.goto(first.table + "journal/new/")
    expect(first.get_by_label("Title")).to_have_value("")
