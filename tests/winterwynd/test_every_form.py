"""Each field of each form, given what nobody should type."""

from html.parser import HTMLParser

import pytest
from django.core.cache import cache
from django.db import transaction

from tests.cast import client_for
from tests.winterwynd.rich import enrich

NONSENSE = [
    pytest.param("", id="empty"),
    # Only PostgreSQL minds a text that is too long for its column, or a NUL.
    pytest.param("9" * 30_000, id="huge", marks=pytest.mark.both_databases),
    pytest.param("-1", id="negative"),
    pytest.param("a\0b", id="NUL", marks=pytest.mark.both_databases),
    pytest.param("雪Ж <b>'\"\r\n٣", id="foreign"),
]


class Forms(HTMLParser):
    def __init__(self, page, url):
        super().__init__()
        self.url, self.found, self.open, self.select = url, [], {}, ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = attrs.get("name")
        if tag == "form":
            self.open = {}
            self.found.append(
                (attrs.get("method", "get"), attrs.get("action", self.url), self.open)
            )
        elif tag == "select":
            self.select = name
        elif tag == "option" and self.select:
            self.open.setdefault(self.select, attrs.get("value", ""))
        elif tag in ("input", "textarea") and name not in (None, "csrfmiddlewaretoken"):
            self.open[name] = attrs.get("value") or "1"


def pages(cast, fight):
    scene = cast.campaign.scenes.get(is_table=False).get_absolute_url()
    names = "table people notices characters maps map-new encounter-new scene-new settings"
    yield from map(cast.url, names.split())
    yield from (
        "/new/",
        "/account/",
        "/account/password/",
        "/account/delete/",
        "/import/",
        "/sign-in/",
    )
    yield from (scene, f"{scene}pins/new/", f"{scene}?do=award", f"{scene}?do=call")
    yield from (f"{fight.url}?look={cast.ace.key}", f"{fight.url}foe/", f"{fight.url}replay/")
    yield from (cast.zee.get_absolute_url() + tail for tail in ("?do=roll", "advancement/"))
    yield cast.url("draft", cast.campaign.characters.get(name="Kit").key)
    yield cast.campaign.invites.get().get_absolute_url()
    editor = cast.campaign.maps.get().get_absolute_url()
    yield from (f"{editor}?do={tool}" for tool in ("paint", "wall", "label", "resize", "line_up"))


@pytest.mark.parametrize("text", NONSENSE)
@pytest.mark.slow
def test_no_form_breaks(cast, text):
    fight = enrich(cast)
    client, tried = client_for(cast.gm), set()
    for url in pages(cast, fight):
        for method, action, values in Forms(client.get(url, follow=True).text, url).found:
            for name in values.keys() - {"once"}:
                if (key := (action, values.get("do"), name)) in tried:
                    continue
                tried.add(key)
                cache.clear()
                with transaction.atomic():
                    reply = getattr(client, method)(
                        action, values | {name: text}, headers={"HX-Request": "true"}
                    )
                    transaction.set_rollback(True)
                assert reply.status_code in (200, 404, 409, 422), (action, name)
                assert "<b>'" not in reply.text
    assert len(tried) > 120
