import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import Server

expect.set_options(timeout=15_000)

NO_BROWSER = (
    "No Chromium was found. To get one: `apt-get install chromium-headless-shell`, "
    "`.venv/bin/playwright install chromium`, or name yours in CHROMIUM."
)

# The first is Chromium without its windows, which takes a quarter less work.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]

UNWANTED_FEATURES = [
    # Work for each window and each page, which no page can see.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),
    *("InitialWebUI", "WebUIReloadButton", "RenderDocument"),
    # From Playwright's own list, which this one replaces.
    *("AimEnabled", "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose"),
    *("AvoidCorsURLLoaderRestartOnRedirect", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades"),
    *("LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
    *("PaintHolding", "PreconnectToSearch", "ThirdPartyStoragePartitioning"),
]


# Not by session: Playwright keeps an event loop running, under which Django refuses a database.
@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        names = [os.environ.get("CHROMIUM", BROWSERS[0]), *BROWSERS]
        paths = [*filter(None, map(shutil.which, names)), playwright.chromium.executable_path]
        if not Path(paths[0]).exists():
            pytest.skip(NO_BROWSER)
        browser = playwright.chromium.launch(
            executable_path=paths[0], args=[f"--disable-features={','.join(UNWANTED_FEATURES)}"]
        )
        yield browser
        browser.close()


@pytest.fixture
def visitor(chromium):
    """Opens a page in a context of its own. A script error or a CSP violation fails the test."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(url=None, *, phone=False, **options):
        size = {"width": 360, "height": 740} if phone else {"width": 1440, "height": 900}
        contexts.append(
            chromium.new_context(viewport=size, has_touch=phone, is_mobile=phone, **options)
        )
        contexts[-1].on("weberror", lambda error: faults.append(str(error.error)))
        contexts[-1].on("console", note)
        contexts[-1].set_default_timeout(15_000)
        page = contexts[-1].new_page()
        if url:
            page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="package")
def demo_server(chromium, demo_data, tmp_path_factory):
    data = shutil.copytree(demo_data, tmp_path_factory.mktemp("served") / "data")
    server = Server(data, ["--demo"], {}).start()
    yield server
    server.stop()
    assert "Traceback" not in server.errors(), server.errors()


@pytest.fixture
def demo(demo_server, demo_data):
    """One server for all these tests, with its database put back as the demo began."""
    with (
        closing(sqlite3.connect(demo_data / "winterwynd.sqlite3")) as untouched,
        closing(sqlite3.connect(demo_server.data / "winterwynd.sqlite3")) as served,
    ):
        untouched.backup(served)
    if demo_server.process.poll() is not None:
        demo_server.start()
    earlier = demo_server.errors()
    yield demo_server
    errors = demo_server.errors().removeprefix(earlier)
    assert "Traceback" not in errors, errors


@pytest.fixture
def seat(demo, visitor):
    """A demo account's browser, on a page of one of the demo's campaigns."""

    def sit(name, path="encounter/", campaign="The Long Frost", **options):
        page = visitor(**options)
        # This shares the browser's cookies, and spares it drawing a page on the way.
        home = page.request.get(demo.demo_links[name]).text()
        page.table = demo.url + re.search(rf'href="(/c/\w+/)">{campaign}', home)[1]
        page.goto(page.table + path)
        return page

    return sit
