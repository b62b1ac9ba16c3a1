"""What a post has besides its words, for one reader. Each is looked up for a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.urls import get_script_prefix, reverse
from django.utils.text import Truncator

from campaigns import access, signals
from campaigns.journal import access as journal
from campaigns.journal import people
from campaigns.models import FeedEntry, Membership
from campaigns.web import marks, page_cache
from campaigns.web.faces import Face, Likeness, foe_picture_url
from rules import icons

Voice = FeedEntry.Voice
COLUMNS = (
    *("character", "person", "portrait", "icon", "quoted", "excerpt"),
    *("picture_description", "picture_width", "picture_height"),
)
"""What the rows must have, besides those of any line."""

_QUOTED = 280
_USUAL_FACES: dict[str, Face] = {
    Voice.NARRATOR: Face("feather", side="narrator"),
    Voice.PLAYER: Face("message-circle", side="player"),
    Voice.CHARACTER: Face(icons.PERSON, side="page"),
}


@dataclass(frozen=True)
class Speaker:
    face: Face
    url: str = ""
    """Of a person's page, if that tells this reader nothing new."""
    title: str = ""
    """For a GM, if a person spoke under another name."""


@dataclass(frozen=True)
class Quotation:
    key: str = ""
    name: str = ""
    words: str = ""
    """None are left of a post that was removed, or that this reader may not read."""


@dataclass(frozen=True)
class Picture:
    url: str
    description: str
    width: int
    height: int


def name_of(voice: str, speaker: str, author: str) -> str:
    return "Narrator" if voice == Voice.NARRATOR else speaker or author


def speakers(member: Membership, rows: Sequence[Any]) -> dict[int, Speaker]:
    """By the id of each row that is a post."""
    pages = journal.pages(member).in_bulk(ids) if (ids := {r.person for r in rows} - {None}) else {}
    in_character = any(row.voice == Voice.CHARACTER and not row.icon for row in rows)
    party, found = _party(member) if in_character else [], {}
    for row in (row for row in rows if row.voice):
        speaker, page = Speaker(_face(member, row, party)), pages.get(row.person)
        if page and people.goes_by(page, row.speaker):
            speaker = replace(speaker, url=page.get_absolute_url())
        elif page and member.is_gm:
            speaker = replace(speaker, url=page.get_absolute_url(), title=page.title)
        found[row.id] = speaker
    return found


def _party(member: Membership) -> list[Likeness]:
    def ask() -> list[Likeness]:
        answers: list[Any] = signals.drawing_posts.send(FeedEntry, member=member)
        return [each for _, answer in answers for each in answer]

    return page_cache.get_or_set(member.campaign, ("likenesses", get_script_prefix()), ask)


def _face(member: Membership, row: Any, party: Sequence[Likeness]) -> Face:
    if row.icon:
        side = "foes" if row.character else "page"
        return Face(row.icon, foe_picture_url(member, row.portrait), side)
    if row.character:
        those = [each for each in party if each.key == row.character]
    else:
        # Never a foe, whose face a mere name must not bring out.
        those = [each for each in party if row.speaker in each.names]
        those = [each for each in those if each.player == row.command__author] or those
    is_known = row.voice == Voice.CHARACTER and len(those) == 1
    return those[0].face if is_known else _USUAL_FACES[row.voice]


def quotations(member: Membership, rows: Sequence[Any]) -> dict[int, Quotation]:
    """By the id of each row that quotes another. They follow an edit of that one."""
    if not (rows := [row for row in rows if row.quoted]):
        return {}
    readable = access.entries(member).filter(pk__in={row.quoted for row in rows})
    columns = ("id", "text", "voice", "speaker", "command__key", "command__author__name")
    found = readable.values_list(*columns, "public_events", named=True)
    sources = {each.id: each for each in found}
    return {row.id: _quotation(sources.get(row.quoted), row.excerpt) for row in rows}


def _quotation(source: Any, excerpt: str) -> Quotation:
    if source is None:
        return Quotation()
    name = name_of(source.voice, source.speaker, source.command__author__name)
    words = marks.in_brief_with_rolls(source.text, source.public_events)
    if excerpt and marks.holds(source.text, source.public_events, excerpt):
        return Quotation(source.command__key, name, excerpt)
    return Quotation(source.command__key, name, Truncator(words).chars(_QUOTED))


def picture(member: Membership, row: Any) -> Picture | None:
    if not row.picture_description:
        return None
    url = reverse("post-picture", args=[member.campaign_id, row.command__key])
    return Picture(url, row.picture_description, row.picture_width, row.picture_height)
