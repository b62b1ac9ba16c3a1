"""Whom an @name in a post stands for: a member, by their own name or their character's."""

import re
from collections import Counter, defaultdict
from html.parser import HTMLParser

from campaigns import access
from campaigns.models import Campaign, Membership, Scene
from campaigns.models.accounts import folded
from campaigns.web import talk

GM = "GM"


def named_in(campaign: Campaign, text: str) -> set[Membership]:
    """The longest name counts, so "@Ann Lee" is not Ann. Whether they can read it is not asked."""
    if "@" not in text:
        return set()
    members = defaultdict(set)
    for name, member in _names(campaign):
        members[_plain(name)].add(member)
    first_words = Counter(name.partition(" ")[0] for name in members)
    for name in list(members):
        if first_words[first := name.partition(" ")[0]] == 1:
            members[first] = members[name]
    choices = "|".join(map(re.escape, sorted(members, key=len, reverse=True)))
    found = re.findall(rf"(?<![\w/@])@({choices})(?!-?\w)", _plain(_Prose.of(text)))
    return {member for name in found for member in members[name]}


def suggestions(member: Membership, scene: Scene, whisper_to: str = "") -> list[tuple[str, str]]:
    """The names of the others who would read a post, each with a word on who that is."""
    readers = {
        each
        for each in access.readers(scene)
        if each != member and (not whisper_to or each.is_gm or each.key == whisper_to)
    }
    notes = {
        name: "" if name == each.name else each.name
        for name, each in _names(member.campaign)
        if each in readers
    }
    return sorted(notes.items(), key=lambda pair: folded(pair[0]))


def _names(campaign: Campaign) -> list[tuple[str, Membership]]:
    """Only those that every member knows: no draft's, and no foe's."""
    present = {each.pk: each for each in access.present(campaign)}
    played = campaign.characters.in_play().filter(player__in=present)
    return [
        *((GM, each) for each in present.values() if each.is_gm),
        *((name, present[player]) for name, player in played.values_list("name", "player")),
        *((each.name, each) for each in present.values()),
    ]


def _plain(text: str) -> str:
    return folded(text).replace("’", "'")


class _Prose(HTMLParser):
    """A post's own words, as they are drawn: without code, and without what it quotes."""

    SKIPPED = ("code", "blockquote")

    def __init__(self) -> None:
        super().__init__()
        self.depth = 0
        self.words: list[str] = []

    @classmethod
    def of(cls, text: str) -> str:
        prose = cls()
        prose.feed(talk.render(text))
        prose.close()
        return "\n".join(prose.words)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.depth += tag in self.SKIPPED

    def handle_endtag(self, tag: str) -> None:
        self.depth -= tag in self.SKIPPED

    def handle_data(self, data: str) -> None:
        if not self.depth:
            self.words.append(data)
