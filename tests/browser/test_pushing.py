from playwright.sync_api import expect

from tests.browser.playing import Link, at_rest, click_square, live, press, reads, stands_on


def centre_of(page, name):
    at_rest(page)
    return page.locator(".token", has_text=f"{name},").get_attribute("transform").split(")")[0]


def test_a_move_shows_at_once_and_reaches_everyone_with_no_request_for_the_page(seat):
    zee, ace = seat("Zee"), seat("Ace")
    asked = []
    for page in (zee, ace):
        live(page)
        page.on("request", lambda request: request.method == "GET" and asked.append(request.url))
    zee.evaluate("drawn = 0; document.addEventListener('drawn', () => drawn++)")
    link = Link(zee)
    click_square(zee, "F5")
    held = link.write()
    assert centre_of(zee, "Zee") == "translate(5.5 4.5"
    held.continue_()
    for page in (zee, ace):
        stands_on(page, "Zee", "F5")
        reads(page, "Zee walks to F5.")
    assert asked == []
    # The stream has brought Zee the same page as the reply did.
    assert zee.evaluate("drawn") == 1

    link.holding = True
    click_square(zee, "F4")
    link.write().fulfill(status=422, body="")
    expect(zee.locator("form.htmx-request")).to_have_count(0)
    assert centre_of(zee, "Zee") == "translate(5.5 4.5"


def test_the_gms_menu_says_what_is_unavailable_for_as_long_as_it_is_open(seat):
    gm, zee = seat("Keeper"), seat("Zee")
    live(gm)
    press(zee, "End turn")
    gm.get_by_role("button", name="Details").click()
    menu, heal = gm.locator("#tools-override summary"), gm.locator("#do-remove_injury")
    expect(menu).to_have_text("Overrule: Brann")
    expect(heal).to_have_attribute("title", "")
    menu.click()
    expect(heal).to_have_attribute("title", "Brann has no injuries.")

    gm.evaluate("""titles = new Set(); document.addEventListener("drawn", () => {
        titles.add(document.getElementById("do-remove_injury").title) })""")
    zee.get_by_placeholder("Say something").fill("Careful")
    press(zee, "Say")
    expect(gm.locator("#feed")).to_contain_text("Careful")
    assert gm.evaluate("[...titles]") == ["Brann has no injuries."]


def test_a_push_that_overtakes_the_reply_to_ones_own_step_costs_no_request(seat):
    zee, ace = seat("Zee"), seat("Ace")
    for page in (zee, ace):
        live(page)
    asked = []
    zee.on("request", lambda request: request.method == "GET" and asked.append(request.url))
    link = Link(zee)
    click_square(zee, "F5")
    held = link.write()
    reply = held.fetch()
    stands_on(ace, "Zee", "F5")
    held.fulfill(response=reply)
    reads(zee, "Zee walks to F5.")
    assert asked == []
