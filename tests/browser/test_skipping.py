from playwright.sync_api import expect


def test_the_skip_link_shows_without_moving_the_page(seat):
    """Or a click that takes the focus from it would land beside its button."""
    page = seat("Keeper", "people/")
    before = page.locator("main").bounding_box()
    page.keyboard.press("Tab")
    link = page.get_by_role("link", name="Skip to the content")
    expect(link).to_be_focused()
    assert link.bounding_box()["width"] > 100
    assert page.locator("main").bounding_box() == before
