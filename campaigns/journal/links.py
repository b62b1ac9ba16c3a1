"""`[[Links]]`. To a reader who may not see its page, one looks exactly like a link to no page."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from html import unescape
from urllib.parse import urlencode

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from campaigns.journal import access, limits
from campaigns.models import Block, FeedEntry, Link, Membership, Page, PageName
from campaigns.models.accounts import folded
from campaigns.web import markdown, talk

Addresses = tuple[tuple[str, str], ...]
"""For each name in a text, where it leads for one reader. The name "" is where to make a page."""

MOST_IN_A_TEXT = limits.MOST_LINKS
PICTURE = "["
"""Before a picture's name among the addresses, since no link's name can have it."""
_PICTURE = re.compile(r'<span data-picture="([^"]*)"></span>')
_PLACE = re.compile(r'<span data-page="([^"]*)">([^<]*)</span>')


def name_of(typed: str) -> str:
    return " ".join(folded(typed).split())[:240]


def names_in(text: str, *, is_post: bool = False) -> list[str]:
    if "[[" not in text:
        return []
    html = talk.render(text) if is_post else markdown.render(text)
    typed = (unescape(found[1]) for found in _PLACE.finditer(html))
    return list(dict.fromkeys(map(name_of, typed)))[:MOST_IN_A_TEXT]


def pictures_in(text: str) -> set[str]:
    found = _PICTURE.findall(markdown.render(text)) if "![[" in text else []
    return {name_of(unescape(each)) for each in found}


def named(member: Membership, names: Collection[str]) -> dict[str, Page]:
    """Among the pages that this member may see. A title counts before another name."""
    rows = PageName.objects.filter(access.sees(member), name__in=names)
    found = sorted(rows.select_related("page"), key=lambda r: (r.name != r.page.sort_title, r.pk))
    return {row.name: row.page for row in reversed(found)}


def record(writer: Membership, text: str, source: Block | FeedEntry) -> None:
    """Tie each new link of a text to the page that its writer means by it."""
    names = names_in(text, is_post=isinstance(source, FeedEntry))
    source.links.exclude(name__in=names).delete()
    if not names:
        return
    kept = set(source.links.values_list("name", flat=True))
    pages = named(writer, new := [name for name in names if name not in kept])
    where = {"block" if isinstance(source, Block) else "entry": source}
    Link.objects.bulk_create(
        Link(campaign_id=writer.campaign_id, name=name, page=pages.get(name), **where)
        for name in new
    )


def addresses(
    member: Membership, texts: Mapping[int, str], source: str = ""
) -> dict[int, Addresses]:
    """By the id of each "block" or "entry". With no `source`, links go by their names alone."""
    is_post = source == "entry"
    names = {pk: found for pk, text in texts.items() if (found := names_in(text, is_post=is_post))}
    if not names:
        return {}
    by_name = named(member, {name for each in names.values() for name in each})
    tied: dict[int, dict[str, Page]] = defaultdict(dict)
    if source:
        rows = Link.objects.filter(access.sees(member), **{f"{source}__in": names})
        for row in rows.select_related("page"):
            assert row.page is not None
            tied[getattr(row, f"{source}_id")][row.name] = row.page
    make = [("", reverse("page-new", args=[member.campaign_id]))] if member.is_gm else []

    def of(pk: int) -> Iterable[tuple[str, str]]:
        pages = by_name | tied[pk]
        return ((name, pages[name].get_absolute_url()) for name in names[pk] if name in pages)

    return {pk: (*of(pk), *make) for pk in names}


def linked(html: str, known: Addresses = ()) -> SafeString:
    """Markdown that has been rendered, with its links made for one reader."""
    urls = dict(known)

    def link(found: re.Match[str]) -> str:
        typed, words = unescape(found[1]), unescape(found[2])
        if url := urls.get(name_of(typed)):
            return format_html('<a href="{}">{}</a>', url, words)
        if "" in urls:
            url = f"{urls['']}?{urlencode({'title': typed})}"
            return format_html(
                '<a class="no-page" href="{}" title="Make this page">{}</a>', url, words
            )
        return format_html('<span class="no-page">{}</span>', words)

    def picture(found: re.Match[str]) -> str:
        """Its file's name is not shown, since that may say too much."""
        if url := urls.get(PICTURE + name_of(unescape(found[1]))):
            return format_html('<img src="{}" alt="A picture" loading="lazy">', url)
        return '<span class="muted">(a picture)</span>'

    return mark_safe(_PICTURE.sub(picture, _PLACE.sub(link, html)))


def to(member: Membership, page: Page) -> QuerySet[Link]:
    """Those that would lead this reader to the page. Filter them by what the reader may see."""
    own = list(page.names.values_list("name", flat=True))
    names = [name for name, found in named(member, own).items() if found == page]
    by_name = Q(~access.sees(member), campaign=member.campaign_id, name__in=names)
    return Link.objects.filter(Q(page=page) | by_name)
