"""One figure in a real browser, to check what the benchmark's own clients leave out."""

import shutil
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.browsers import Browser
from benchmarks.figures import served

ROUNDS = 15
# A timer that is set in a frame's callback runs once that frame has been painted.
WATCH = """() => {
    const seen = () => document.querySelector("[name=seen]").value, before = seen();
    addEventListener("click", () => (window.clicked = Date.now()), { capture: true, once: true });
    window.painted = new Promise((done) => document.addEventListener("drawn", () => {
        if (seen() !== before) requestAnimationFrame(() => setTimeout(() => done(Date.now())));
    }));
}"""


def click_to_paint():
    """Seconds from a click on Roll attack, for the attacker and for one other player."""
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with served({}) as (server, (world,)), sync_playwright() as playwright:
        browser, fight = playwright.chromium.launch(executable_path=program), world["fight"]
        pages = [_opened(browser, server.url, each, fight) for each in world["sessions"][1:3]]
        gm, times = Browser(server.port, world["sessions"][0]), []
        for _ in range(3 + ROUNDS):
            for page in pages:
                page.evaluate(WATCH)
            pages[0].click("#commit")
            painted = [page.evaluate("painted") for page in pages]
            times.append([(each - pages[0].evaluate("clicked")) / 1000 for each in painted])
            for page in pages:
                page.evaluate(WATCH)
            gm.fetch(f"{fight}undo/", {"seen": gm.seen(fight)})
            for page in pages:
                page.evaluate("painted")
            pages[0].wait_for_timeout(500)  # Or it would pass for a double click.
        browser.close()
    return [median(each) for each in zip(*times[3:], strict=True)]


def _opened(browser, url, session, path):
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.add_cookies([{"name": "sessionid", "value": session, "url": url}])
    page = context.new_page()
    page.goto(url + path)
    page.wait_for_selector("#status.up")
    return page
