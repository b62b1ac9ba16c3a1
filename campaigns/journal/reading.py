"""One reader's copy of a page. Blocks are filtered first, and only then drawn or counted."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Count, Exists, Max, OuterRef, QuerySet
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from campaigns import access as campaign_access
from campaigns.journal import access, illustrations, links
from campaigns.models import Block, Membership, Page, Pin, Reveal
from campaigns.web import markdown, talk
from campaigns.web.faces import Face
from rules.words import count, listed

KINDS = {
    "person": ("People", "user"),
    "place": ("Places", "map-pin"),
    "faction": ("Factions", "flag"),
    "quest": ("Quests", "compass"),
    "handout": ("Handouts", "scroll"),
    "session": ("Sessions", "notebook-pen"),
    "note": ("Notes", "sticky-note"),
}
"""The heading and the icon of each."""

MOST_LISTED = 30
_IN_THE_INDEX = 8
_BOX = re.compile(r'<span data-step="(\d+)" data-done="(yes|no)"></span>')


@dataclass(frozen=True)
class Card:
    """A page where it is only named."""

    key: str
    title: str
    kind: str
    url: str
    face: Face
    is_hidden: bool
    """From every player; or, of a player's page, from everyone else."""
    note: str = ""


@dataclass(frozen=True)
class Passage:
    html: SafeString
    kind: str
    key: str = ""
    """Only for someone who can reveal or remove it."""
    label: str = ""
    shared: bool = False
    known_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class Shelf:
    kind: str
    heading: str
    icon: str
    cards: list[Card]
    has_more: bool


def cards(member: Membership, pages: QuerySet[Page], most: int = MOST_LISTED) -> list[Card]:
    """`pages` must be ones that the member may see."""
    told = Page.known_by.through.objects.filter(page=OuterRef("pk"))
    pinned = Pin.objects.filter(page=OuterRef("pk"), shared=True, archived=False)
    rows = pages.annotate(is_told=Exists(told), is_pinned=Exists(pinned))[:most]
    return [
        card(each, is_hidden=not (each.shared or each.is_told or each.is_pinned)) for each in rows
    ]


def card(page: Page, *, is_hidden: bool = False, note: str = "") -> Card:
    face = Face(KINDS[page.kind][1], picture_url(page), "page")
    return Card(page.key, page.title, page.kind, page.get_absolute_url(), face, is_hidden, note)


def picture_url(page: Page) -> str:
    if not page.picture.name:
        return ""
    stamp = page.picture.name.rpartition("/")[2].removesuffix(".webp")
    return f"{reverse('page-picture', args=[page.campaign_id, page.key])}?{stamp}"


def index(member: Membership) -> list[Shelf]:
    """The first few of each kind, so that its cost does not grow with the journal."""
    shelves = []
    for kind, (heading, icon) in KINDS.items():
        if found := cards(member, of_kind(member, kind), _IN_THE_INDEX + 1):
            shelves.append(
                Shelf(kind, heading, icon, found[:_IN_THE_INDEX], len(found) > _IN_THE_INDEX)
            )
    return shelves


def of_kind(member: Membership, kind: str) -> QuerySet[Page]:
    pages = access.pages(member).filter(kind=kind)
    return pages.order_by("-id") if kind == Page.Kind.SESSION else pages


def passages(member: Membership, page: Page) -> list[Passage]:
    blocks = access.blocks(member).filter(page=page).select_related("author", "session")
    rows = list(blocks.prefetch_related("known_by") if member.is_gm else blocks)
    known = links.addresses(member, {each.pk: each.text for each in rows}, "block")
    ticks, found = access.may_edit(member, page), []
    # A seam in the text would show a reader where a secret lies.
    for _, run in groupby(rows, lambda b: "" if b.kind == Block.Kind.TEXT and not ticks else b.key):
        block, *rest = run
        text = "\n\n".join(each.text for each in (block, *rest))
        urls = tuple(pair for each in (block, *rest) for pair in known.get(each.pk, ()))
        if block.kind != Block.Kind.NOTE:
            urls += illustrations.addresses(page, text)
        html = drawn(text, urls, block.key if ticks and block.kind != Block.Kind.NOTE else "")
        found.append(_passage(member, block, html))
    return found


def _passage(member: Membership, block: Block, html: SafeString) -> Passage:
    if block.kind == Block.Kind.NOTE:
        key = block.key if member.is_gm or block.author_id == member.pk else ""
        when = str(block.session or "").lower()
        words = (str(block.author), when, "" if block.shared else "private")
        return Passage(html, block.kind, key, ", ".join(filter(None, words)))
    if block.kind == Block.Kind.TEXT:
        return Passage(html, block.kind)
    if not member.is_gm:
        return Passage(html, block.kind, label="everyone knows" if block.shared else "told to you")
    knowers = list(block.known_by.all())
    keys = tuple(each.key for each in knowers)
    return Passage(
        html, block.kind, block.key, who_knows(block.shared, knowers), block.shared, keys
    )


def who_knows(shared: bool, knowers: Sequence[Membership]) -> str:
    """For a GM."""
    if shared or not knowers:
        return "everyone knows" if shared else "only you"
    return f"{listed(each.name for each in knowers)} know{'s' if len(knowers) == 1 else ''}"


def drawn(
    text: str, urls: links.Addresses, block: str = "", *, headings: bool = True
) -> SafeString:
    """With the key of its `block`, a step's box is a button of the form #tick."""
    return _finished(markdown.render(text, headings), urls, block, text.split("\n"))


def drawn_post(text: str, urls: links.Addresses) -> SafeString:
    return _finished(talk.render(text), urls)


def _finished(
    html: str, urls: links.Addresses, block: str = "", lines: Sequence[str] = ()
) -> SafeString:
    def box(found: re.Match[str]) -> str:
        words = "Done" if found[2] == "yes" else "Not done"
        if not block:
            return format_html(
                '<span class="step {}" role="img" aria-label="{}"></span>', found[2], words
            )
        return format_html(
            '<button class="step {}" form="tick" name="step" value="{} {}" '
            'aria-label="{}"></button>',
            *(found[2], block, step_key(lines[int(found[1])]), f"{words}. Change"),
        )

    return mark_safe(_BOX.sub(box, links.linked(html, urls)))


def step_key(line: str) -> str:
    """It names the line by its words and its box, so that a stale click changes nothing else."""
    return hashlib.sha256(line.encode()).hexdigest()[:12]


def steps_done(member: Membership, quests: Iterable[Page]) -> dict[int, str]:
    """Such as "2 of 3", by the quest's id, counting only the steps that this member may see."""
    blocks = access.blocks(member).filter(page__in=quests).exclude(kind=Block.Kind.NOTE)
    boxes: dict[int, list[str]] = {}
    for page, text in blocks.values_list("page", "text"):
        boxes.setdefault(page, []).extend(
            done for _, done in _BOX.findall(markdown.render(text, True))
        )
    return {page: f"{found.count('yes')} of {len(found)}" for page, found in boxes.items() if found}


def mentions(member: Membership, page: Page) -> Iterator[Card]:
    """The pages, and then the scenes, in which this reader can see a link to it."""
    found = links.to(member, page)
    blocks = access.blocks(member).filter(pk__in=found.values("block"))
    yield from cards(
        member, access.pages(member).filter(pk__in=blocks.values("page")).exclude(pk=page.pk)
    )
    posts = campaign_access.entries(member).filter(pk__in=found.values("entry"))
    scenes = posts.values("scene__key", "scene__title").annotate(posts=Count("id"), last=Max("id"))
    for scene in scenes.order_by("-last")[:MOST_LISTED]:
        key, title, number = scene["scene__key"], scene["scene__title"], scene["posts"]
        url = reverse("page-posts", args=[member.campaign_id, page.key]) + f"?scene={key}"
        yield Card(key, title, "scene", url, Face("messages-square"), False, count(number, "post"))


def newly_learned(member: Membership, most: int = 6) -> list[Card]:
    """The pages that were last revealed to this member, or had a secret revealed."""
    found = learned(member).select_related("page").order_by("-id")[: 4 * most]
    return [card(page) for page in dict.fromkeys(each.page for each in found)][:most]


def learned(member: Membership) -> QuerySet[Reveal]:
    """The reveals that were made to this member and still hold. A GM gets everyone's."""
    secret = access.blocks(member).filter(page=OuterRef("page"), key=OuterRef("block"))
    found = Reveal.objects.filter(page__in=access.pages(member), command__undone_by=None)
    found = found.filter(block="") | found.filter(Exists(secret))
    return found if member.is_gm else found.filter(member=None) | found.filter(member=member)
