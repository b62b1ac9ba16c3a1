from playwright.sync_api import expect

from tests.browser.playing import Link, at_rest, click_square, live, reads, stands_on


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
