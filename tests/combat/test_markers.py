"""A marker is planted in every secret, and looked for in all that a player can be sent."""

import html
import re
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image, ImageDraw

from campaigns.services import fields
from characters.services import profile
from combat import states
from combat.services import maps, preparing
from rules.grid import Label, Square
from tests.cast import client_for, send
from tests.combat.test_secrets import PER_REQUEST

MARKER = "Xyzzy"


def is_magenta(content):
    """By the colour alone, so that it is found even under full transparency."""
    picture = Image.open(BytesIO(content)).convert("RGB")
    colours = picture.getcolors(picture.width * picture.height)
    return any(red > 180 and green < 90 and blue > 180 for _, (red, green, blue) in colours)


@pytest.fixture
def fight(cast):
    """10 × 8 squares, of which columns F to J are in the fog, and magenta."""
    picture = Image.new("RGB", (700, 560), "white")
    ImageDraw.Draw(picture).rectangle((352, 0, 700, 560), "magenta")
    picture.save(file := BytesIO(), "PNG")
    file.seek(0)
    board = states.board_of(maps.import_file(cast.gm, f"{MARKER} map", file).geometry_id)
    labels = (Label(Square(0, 5), f"{MARKER} trap", True), Label(Square(8, 1), f"{MARKER} vault"))
    fight = cast.fight(start=False, board=replace(board, labels=labels))
    fight.step(cast.gm, "", "fog", mode="gm")
    fight.step(cast.gm, "", "lift", area="A1:E8")
    fight.step(cast.gm, "", "add_foes", foe="thug", name=f"{MARKER} fogged", square="H4")
    fight.step(
        cast.gm, "", "add_foes", foe="ice_bear", name=f"{MARKER} hid", square="B6", hidden="yes"
    )
    fight.step(cast.gm, "", "start")
    fight.step(cast.gm, f"{MARKER} hid", "add_condition", condition=f"{MARKER} rabid")
    fight.step(cast.gm, "", "label", text=f"{MARKER} late", square="J8")
    fight.step(cast.gm, "", "build_door", line="B2 top", secret="yes")
    fight.step(cast.other, "Ace", "walk", square="A2")
    preparing.set_field(cast.gm, fight.encounter, fields.Edit("gm_notes", f"{MARKER} plan", ""))
    preparing.create(cast.gm, f"{MARKER} next", None)
    profile.set_field(cast.gm, cast.ace, "gm_notes", f"{MARKER} traitor", was="")
    return fight


def crawl(member, start, *, prefix="", **headers):
    """Every page and picture that links lead to, and each step of the replay."""
    client, found = client_for(member), {}
    waiting = [prefix + start, *(f"{prefix}{start}replay/?step={n}" for n in range(1, 7))]
    waiting += [f"{prefix}{start}summary/"]
    while waiting:
        if (url := waiting.pop()) in found:
            continue
        found[url] = response = client.get(url, headers=headers, follow=True)
        if response["Content-Type"].startswith("text/html"):
            for link in map(html.unescape, re.findall(r'href="([/?][^"#]*)', response.text)):
                if link.startswith(f"{prefix}/c/") and "/catalogue/" not in link:
                    waiting.append(link)
                elif link.startswith("?") and url == prefix + start:
                    waiting.append(url + link)
    return found


def leaks(responses):
    return [
        url
        for url, each in responses.items()
        if (
            is_magenta(each.content)
            if each["Content-Type"] == "image/webp"
            else MARKER in each.text or "door closed secret" in each.text
        )
    ]


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}], ids=["pages", "partials"])
def test_no_marker_reaches_a_player(cast, fight, headers):
    responses = crawl(cast.other, fight.url, **headers)
    assert sum("tile=" in url for url in responses) >= 2
    assert len(responses) > 25
    assert leaks(responses) == []


def test_the_markers_can_be_found_by_those_who_may(cast, fight):
    gm = client_for(cast.gm)
    page = gm.get(fight.url).text
    for word in ("trap", "vault", "fogged", "hid", "rabid", "late", "plan"):
        assert f"{MARKER} {word}" in page
    assert is_magenta(gm.get(f"{fight.url}picture/?tile=0-0").content)

    fight.step(cast.gm, "", "lift", area="F1")
    assert is_magenta(client_for(cast.other).get(f"{fight.url}picture/?tile=0-0").content)


def test_a_player_cannot_ask_for_what_no_page_links_to(cast, fight):
    ace, earlier = client_for(cast.other), fight.encounter.log.earliest("id").command.key
    for query in ("tile=1-0", "tile=thumbnail", f"tile=0-0&at={earlier}"):
        assert ace.get(f"{fight.url}picture/?{query}").status_code == 404


def test_viewing_as_a_player_shows_just_what_they_are_sent(cast, fight):
    prefix, gm = f"/as/{cast.other.key}", client_for(cast.gm)
    profile.set_field(cast.other, cast.ace, "notes", f"{MARKER} diary", was="")

    def main(page):
        return PER_REQUEST.sub("", page.text.partition("<main")[2]).replace(prefix, "")

    assert main(gm.get(prefix + fight.url)) == main(client_for(cast.other).get(fight.url))
    assert leaks(crawl(cast.gm, fight.url, prefix=prefix)) == []
    assert "only looking" in send(gm, f"{prefix}{fight.url}act/", do="end_turn").text
    assert client_for(cast.owner).get(prefix + fight.url).status_code == 403
