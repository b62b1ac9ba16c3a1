"""One search, over all that a member may read in a campaign."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from threading import Lock
from typing import TypeVar

from cachetools import LRUCache, cached
from django.urls import reverse
from django.utils.safestring import SafeString

from campaigns import access
from campaigns.journal import access as journal
from campaigns.journal import reading
from campaigns.models import Block, FeedEntry, Membership
from campaigns.rulebook import game_of
from campaigns.search import finding, snippets, words
from campaigns.web import talk
from campaigns.web.faces import Face
from characters import access as character_access
from characters import faces, profile, sheets
from rules.catalogue import Kind
from rules.system import AnyGame

T = TypeVar("T")
Typed = Sequence[str]


@dataclass(frozen=True)
class Hit:
    title: SafeString
    url: str
    snippet: SafeString
    face: Face
    note: str = ""
    when: datetime | None = None


@dataclass(frozen=True)
class Group:
    key: str
    heading: str
    hits: list[Hit]
    has_more: bool


@dataclass(frozen=True)
class _Text:
    """Something that is searched without the index, since a campaign has few of its kind."""

    title: str
    body: str
    in_title: str
    in_all: str
    """Its words, each after a space."""

    @classmethod
    def of(cls, title: str, body: str) -> "_Text":
        in_title, in_body = (" ".join(["", *words.split(each)]) for each in (title, body))
        return cls(title, " ".join(body.split()), in_title, in_title + in_body)

    def hit(self, typed: Typed, url: str, face: Face, note: str = "") -> Hit:
        title, snippet = snippets.marked(self.title, typed), snippets.around(self.body, typed)
        return Hit(title, url, snippet, face, note)


def search(member: Membership, query: str, most: int, only: str = "") -> list[Group]:
    """The groups that have a match, or `only` the one with that key."""
    typed, groups = words.typed(query), []
    for key, (heading, find) in GROUPS.items():
        if typed and only in ("", key) and (hits := list(find(member, typed, most + 1))):
            groups.append(Group(key, heading, hits[:most], len(hits) > most))
    return groups


def _pages(member: Membership, typed: Typed, most: int) -> Iterator[Hit]:
    pages, texts = finding.pages(member, typed, most), defaultdict(list)
    blocks = journal.blocks(member).filter(page__in=pages).order_by("page_id", "position", "id")
    # Open text is read as one, as on its page, so that no seam shows where a secret lies.
    for (pk, _), run in groupby(blocks, lambda b: (b.page_id, b.kind != Block.Kind.TEXT and b.pk)):
        texts[pk].append(words.as_read("\n\n".join(each.text for each in run), headings=True))
    for page in pages:
        body = " ".join(texts[page.pk])
        also = [name for name in page.other_names if snippets.matches(name, typed)]
        card, note = reading.card(page), ", also called ".join([page.get_kind_display(), *also[:1]])
        title = snippets.marked(page.title, typed)
        yield Hit(title, card.url, snippets.around(body, typed), card.face, note)


def _posts(member: Membership, typed: Typed, most: int) -> Iterator[Hit]:
    ids = finding.posts(member, typed, most)
    related = ("scene", "command__author", "command__undone_by")
    entries = FeedEntry.objects.select_related(*related).in_bulk(ids)
    for entry in filter(None, map(entries.get, ids)):
        command, name = entry.command, entry.speaker or entry.command.author.name
        notes = [f"in {entry.scene}"]
        notes += ["private"] if entry.audience != FeedEntry.Audience.TABLE else []
        notes += ["undone"] if hasattr(command, "undone_by") else []
        yield Hit(
            snippets.marked({"narrator": "Narrator", "": "The log"}.get(entry.voice, name), typed),
            reverse("log-entry-in-scene", args=[member.campaign_id, command.key]),
            snippets.around(_told(member, entry, typed), typed),
            Face("message-square" if entry.voice else "dices", "", "page"),
            " · ".join(notes),
            command.created,
        )


def _told(member: Membership, entry: FeedEntry, typed: Typed) -> str:
    """In the reader's own view, unless more of the words are in the other."""
    events = words.events(entry.events if member.is_gm else entry.public_events)
    views = [[each.text for each in events], [each.plain or each.text for each in events]]
    said = talk.in_brief(entry.text)
    texts = [
        " ".join([said, *view]).strip() for view in views[:: 1 if member.advanced_view else -1]
    ]
    return max(texts, key=lambda text: sum(word in words.fold(text) for word in typed))


def _scenes(member: Membership, typed: Typed, most: int) -> Iterator[Hit]:
    rows = access.scenes(member).order_by("-id").values_list("key", "title", "description")
    texts = ((_written(title, description), key) for key, title, description in rows)
    for text, key in _best(texts, typed, most):
        url = reverse("scene", args=[member.campaign_id, key])
        yield text.hit(typed, url, Face("messages-square", "", "page"))


def _characters(member: Membership, typed: Typed, most: int) -> Iterator[Hit]:
    game, texts = game_of(member.campaign), []
    for each in character_access.visible(member).players().select_related("player"):
        _, *fields = profile.fields(game, each, member).values()
        texts.append((_Text.of(str(each), " · ".join(x.value for x in fields if x.value)), each))
    for text, each in _best(texts, typed, most):
        face = faces.face_of(game, each, each.sheet and sheets.sheet_of(game, each), member)
        note = f"played by {each.player}" if each.player else ""
        yield text.hit(typed, each.get_absolute_url(), face, note)


def _catalogue(member: Membership, typed: Typed, most: int) -> Iterator[Hit]:
    for text, (kind, key) in _best(_shelves(game_of(member.campaign), member.is_gm), typed, most):
        url = reverse("catalogue", args=[member.campaign_id, kind.key]) + f"#entry-{key}"
        yield text.hit(typed, url, Face("library", "", "page"), kind.name)


def _rules(member: Membership, typed: Typed, most: int) -> Iterator[Hit]:
    for text, (label, chapter) in _best(_manual(game_of(member.campaign)), typed, most):
        url = reverse("rules", args=[member.campaign_id]) + f"#{label}"
        yield text.hit(typed, url, Face("book-open", "", "page"), chapter)


GROUPS: dict[str, tuple[str, Callable[[Membership, Typed, int], Iterator[Hit]]]] = {
    "pages": ("Pages", _pages),
    "posts": ("Posts", _posts),
    "scenes": ("Scenes", _scenes),
    "characters": ("Characters", _characters),
    "catalogue": ("The catalogue", _catalogue),
    "rules": ("The rules", _rules),
}


def _best(texts: Iterable[tuple[_Text, T]], typed: Typed, most: int) -> list[tuple[_Text, T]]:
    """Those that have all the words: first by the very title, then by the words in the title."""
    starts = [f" {word}" for word in typed]

    def rank(pair: tuple[_Text, T]) -> tuple[bool, int]:
        title = pair[0].in_title
        return title != "".join(starts), sum(each not in title for each in starts)

    found = (pair for pair in texts if all(each in pair[0].in_all for each in starts))
    return sorted(found, key=rank)[:most]


@cached(LRUCache(1024), lock=Lock())
def _written(title: str, markdown: str) -> _Text:
    return _Text.of(title, words.as_read(markdown))


# A game is built anew after any edit of its options or catalogue, so these never go stale.
@cached(LRUCache(32), lock=Lock())
def _shelves(game: AnyGame, is_gm: bool) -> list[tuple[_Text, tuple[Kind, str]]]:
    return [
        (
            _Text.of(
                entry.name, " · ".join(filter(None, [game.book.facts(entry), entry.description]))
            ),
            (kind, key),
        )
        for kind in game.kinds
        for key, entry in game.catalogue[kind.key].items()
        if is_gm or not (kind.gm_only or entry.gm_only)
    ]


@cached(LRUCache(32), lock=Lock())
def _manual(game: AnyGame) -> list[tuple[_Text, tuple[str, str]]]:
    found = []
    for chapter in game.manual().chapters:
        for rule in chapter.rules:
            rows = (" · ".join(row) for table in rule.tables for row in (table.head, *table.rows))
            body = " ".join([*(each.text for each in rule.passages), *rows])
            found.append(
                (_Text.of(f"{rule.label} {rule.title}", body), (rule.label, chapter.title))
            )
    return found
