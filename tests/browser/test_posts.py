from playwright.sync_api import expect

from tests.browser.playing import Link, press
from tests.browser.test_by_post import enter_scene
from tests.cast import picture_file

WIDE = "|" + "Somewhere|" * 12 + "\n|" + "-|" * 12


def test_a_spoiler_a_quotation_and_a_picture_last_through_redraws(seat):
    zee, ace = enter_scene(seat("Zee", "scenes/", phone=True)), enter_scene(seat("Ace", "scenes/"))
    ace.fill("#text", f"It was ||the ferryman||.\n\nHe lied.\n\n{WIDE}")
    press(ace, "Post")
    secret = zee.get_by_text("the ferryman", exact=True)
    spoiler = zee.get_by_role("button", name="Spoiler")
    expect(spoiler).to_be_visible()
    expect(secret).to_be_hidden()
    assert zee.evaluate("document.documentElement.scrollWidth") == 360
    spoiler.press("Enter")

    zee.get_by_text("He lied.").select_text()
    zee.get_by_role("link", name="Quote").last.click()
    file = {"name": "ford.png", "mimeType": "image/png", "buffer": picture_file((90, 60))}
    zee.set_input_files("#picture", file)
    sent = []
    zee.on("request", lambda request: sent.append(request.url))
    press(zee, "Post")
    expect(zee.locator("#toasts")).to_contain_text("Describe the picture")
    assert not [url for url in sent if url.endswith("/post/")]
    zee.evaluate("""bars = 0; document.addEventListener("drawn", () => {
        bars += document.querySelectorAll(".progress").length })""")
    ace.fill("#text", "Well?")
    press(ace, "Post")
    expect(zee.locator(".said").last).to_have_text("Well?")
    expect(secret).to_be_visible()
    assert zee.evaluate("bars") == 0

    zee.fill("#description", "The ford")
    link = Link(zee)
    press(zee, "Post")
    slow = link.write()
    expect(zee.locator(".progress")).to_be_visible()
    slow.continue_()
    expect(zee.locator(".progress")).to_have_count(0)
    expect(ace.get_by_role("img", name="The ford")).to_have_js_property("naturalWidth", 90)
    expect(ace.locator(".line .quotation")).to_have_text("Ace He lied.")
    expect(zee.locator(".attachment:visible")).to_have_count(0)
