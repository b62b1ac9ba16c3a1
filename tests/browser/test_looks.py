"""Every main page, in both themes and at both widths: accessible, and no wider than the screen."""

import re
from urllib.parse import urljoin

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings

from tests.browser.playing import press

PATHS = [
    *("", "encounter/", "characters/", "people/", "catalogue/armour/", "encounters/new/"),
    *("encounters/", "scenes/", "scenes/new/", "notices/", "maps/", "maps/new/", "settings/"),
    *("rules/", "log/", "spreadsheets/weapons/import/"),
]
OUTSIDE = ["/", "/new/", "/import/", "/account/", "/account/delete/"]
# Only these leave the page: handing over axe's whole report is slow.
VIOLATIONS = """async () => {
    const report = await axe.run({resultTypes: ["violations"]});
    return report.violations.map(each => [each.id, each.nodes[0].target]);
}"""


def faults(page):
    found = page.evaluate(VIOLATIONS)
    if page.evaluate("document.documentElement.scrollWidth > screen.width"):
        found.append(("wider than the screen", ""))
    return [(page.url, *fault) for fault in found]


@pytest.mark.parametrize(
    ("campaign", "phone", "theme"),
    [("The Long Frost", False, "light"), ("The Salt Road", True, "dark")],
)
def test_pages_have_no_faults(seat, campaign, phone, theme):
    page, found = seat("Keeper", campaign=campaign, phone=phone, color_scheme=theme), []
    page.add_init_script(Axe().axe_script)
    for path in PATHS:
        page.goto(page.table + path)
        found += faults(page)
    for path in OUTSIDE:
        page.goto(urljoin(page.table, path))
        found += faults(page)
    page.goto(page.table + "encounter/")
    fight = page.url
    for path in ("forecast/", "foe/", "replay/", "summary/"):
        page.goto(fight + path)
        found += faults(page)
    page.goto(page.table + "scenes/")
    page.locator("main a[href*='/scenes/']:not([href$='/new/'])").first.click()
    page.wait_for_url("**/scenes/*/")
    found += faults(page)
    page.goto(page.table + "maps/new/")
    page.get_by_label("Name", exact=True).fill("The yard")
    press(page, "Draw it")
    page.wait_for_url(re.compile("/maps/(?!new/)"))
    found += faults(page)
    page.goto(page.table)
    sheet = page.locator(".character h3 a").first.evaluate("link => link.href")
    for path in ("?do=roll", "advancement/", "history/"):
        page.goto(sheet + path)
        found += faults(page)
    page.goto(page.table + "characters/")
    press(page, "Make a character")
    page.wait_for_url("**/draft/")
    assert found + faults(page) == []


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_sheet_prints_on_one_page(seat, paper):
    page = seat("Zee", "")
    page.locator(".character.mine a").click()
    page.wait_for_url("**/characters/*/")
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1


RULES = """text => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    return [...sheet.cssRules].flatMap(rule => rule.cssText.split("\\n"));
}"""


def test_a_minified_style_sheet_has_the_same_selectors(seat):
    """Within a container query, the minifier joins `.a :is(b)`. Write `.a *:is(b)` there."""
    page = seat("Zee", "")

    def selectors(text):
        return [line.partition("{")[0] for line in page.evaluate(RULES, text)]

    for source in sorted((settings.STATICFILES_DIRS[0] / "css").iterdir()):
        served = page.request.get(urljoin(page.url, f"/static/css/{source.name}")).text()
        assert selectors(served) == selectors(source.read_text("utf-8")) != []
