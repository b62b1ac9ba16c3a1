"""A campaign's story as one HTML file that needs no server, with what one reader may see."""

import base64
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from django.db.models import Q
from django.db.models.fields.files import FieldFile
from django.template.loader import render_to_string

from campaigns import access, feed
from campaigns.files import uploads
from campaigns.models import Membership, Pin, Scene
from campaigns.rulebook import game_of
from characters import access as character_access
from characters import profile
from combat import access as encounters

STANDS = Q(command__undone_by=None) | ~Q(voice="")
"""What was undone never happened, unless it came with a post."""

_PAGE = 2000


def write(member: Membership) -> str:
    game = game_of(member.campaign)
    characters = character_access.visible(member).approved().select_related("player")
    scenes = [*access.scenes(member)]
    pins, lines = _pins(member, scenes), _lines(member)
    fights = dict(encounters.visible(member).values_list("key", "name"))
    context = {
        "campaign": member.campaign,
        "reader": member.name,
        "game": game.name,
        "characters": [
            (
                each.name,
                each.player,
                [f for f in profile.fields(game, each, member).values() if f.value][1:],
            )
            for each in characters
        ],
        "scenes": [
            (scene, pins[scene.pk], [*_with_fights(lines[scene.key], fights)]) for scene in scenes
        ],
    }
    return render_to_string("story.html", context)


def _pins(member: Membership, scenes: Iterable[Scene]) -> dict[int, list[tuple[Pin, str]]]:
    found = defaultdict(list)
    for pin in access.pins(member, *scenes).filter(archived=False):
        found[pin.scene_id].append((pin, _inline(pin.picture)))
    return found


def _lines(member: Membership) -> dict[str, list[feed.Line]]:
    """By scene, oldest first."""
    pages, found = [feed.read(member, STANDS, size=_PAGE)], defaultdict(list)
    while pages[-1].older:
        pages.append(feed.read(member, STANDS, before=pages[-1].older, size=_PAGE))
    with_pictures = access.entries(member).exclude(picture="").select_related("command")
    files = {entry.command.key: entry.picture for entry in with_pictures}
    for line in (line for page in reversed(pages) for line in reversed(page.lines)):
        if line.picture and line.key in files:
            line = replace(line, picture=replace(line.picture, url=_inline(files[line.key])))
        found[line.scene[1]].append(replace(line, links=()) if line.links else line)
    return found


def _with_fights(
    lines: Iterable[feed.Line], fights: Mapping[str, str]
) -> Iterator[tuple[str, feed.Line]]:
    """Each line, after the name of the fight that it begins or goes back to."""
    thread = ""
    for line in lines:
        yield fights.get(line.thread, "") if line.thread != thread else "", line
        thread = line.thread or thread


def _inline(file: FieldFile) -> str:
    picture = uploads.content(file)
    return f"data:image/webp;base64,{base64.b64encode(picture).decode()}" if picture else ""
