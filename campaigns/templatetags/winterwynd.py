"""Tags and filters that every template has."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from campaigns.feed import Line, Told
from campaigns.files import pictures
from campaigns.journal import reading
from campaigns.journal.links import Addresses, addresses
from campaigns.models import Membership
from campaigns.web import marks, replies
from rules import words
from rules.display import Link, Track
from rules.engine import Chance
from rules.events import Event

register = template.Library()

_PIPS = {
    1: [(12, 12)],
    2: [(17, 7), (7, 17)],
    3: [(17, 7), (12, 12), (7, 17)],
    4: [(7, 7), (17, 7), (7, 17), (17, 17)],
    5: [(7, 7), (17, 7), (12, 12), (7, 17), (17, 17)],
    6: [(7, 6), (17, 6), (7, 12), (17, 12), (7, 18), (17, 18)],
}
_MOST_PIPS = 14

register.filter("percent", words.percent)
register.filter("likelihood", words.likelihood)
register.filter("signed", words.signed)


@register.filter(name="markdown")
def from_markdown(text: str, links: Addresses = ()) -> SafeString:
    return reading.drawn(text, links, headings=False)


@register.filter
def with_rolls(html: SafeString, line: Line) -> SafeString:
    return marks.with_rolls(html, (told.event.placed for told in line.told if told.event.placed))


@register.filter
def links_for(text: str, member: Membership) -> Addresses:
    """For a text whose links are not stored, and so go by their names."""
    return addresses(member, {0: text}).get(0, ())


@register.simple_tag
def posts(view: str, *args: object) -> SafeString:
    """The attributes of a form that writes, with htmx or without it."""
    return format_html('method="post" action="{0}" hx-post="{0}"', reverse(view, args=args))


@register.simple_tag
def panel(view: str, *args: object) -> SafeString:
    """The attributes of a part of a page that another view draws, after each of the page's redraws.

    htmx forgets a request that is out if a redraw finds its element's class changed, and an older
    reply could then replace a newer one. So the class that marks a request goes on the body.
    """
    return format_html(
        'data-keep hx-get="{}" hx-trigger="load, drawn from:document" hx-swap="morph"'
        ' hx-sync="this:queue last" hx-indicator="body"',
        reverse(view, args=args),
    )


@register.simple_tag
def most_megabytes() -> int:
    return pictures.MOST_MEGABYTES


@register.filter
def opening(link: Link) -> str:
    return replies.query(link.action, link.args)


@register.filter
def with_names(event: Event) -> SafeString:
    """An event's text, with the names in it made bold."""
    names = sorted(set(event.names), key=len, reverse=True)
    pattern = rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)"
    parts = re.split(pattern, event.text) if names else [event.text]
    bold = (
        format_html("<b>{}</b>", part) if n % 2 else escape(part) for n, part in enumerate(parts)
    )
    return mark_safe("".join(bold))


@register.filter
def dice(faces: Sequence[int]) -> SafeString:
    drawn = mark_safe("".join(map(_die, faces)))
    return format_html(
        '<span class="dice" role="img" aria-label="{}">{}</span>', ", ".join(map(str, faces)), drawn
    )


@cache
def _die(face: int) -> str:
    pips = "".join(f"M{x} {y}h.01" for x, y in _PIPS[face])
    return f'<svg viewBox="0 0 24 24"><path d="{pips}"/></svg>'


@register.filter
def pips(track: Track) -> SafeString:
    """A box for each point; a long track becomes a bar."""
    if track.size > _MOST_PIPS:
        value = min(max(track.value, 0), track.size)
        return format_html(
            '<progress class="{}" value="{}" max="{}" aria-hidden="true"></progress>',
            track.tone,
            value,
            track.size,
        )
    boxes = ('<i class="on"></i>' if n < track.value else "<i></i>" for n in range(track.size))
    return format_html(
        '<span class="pips {}" aria-hidden="true">{}</span>', track.tone, mark_safe("".join(boxes))
    )


@register.filter
def odds_bar(odds: Sequence[Chance]) -> SafeString:
    """Each chance lies within the one before, so their bars are drawn over one another."""

    def width(value: Fraction) -> str:
        return f"{float(value) * 100:.1f}%"

    bars: list[tuple[Any, ...]] = [(n, width(chance.value)) for n, chance in enumerate(odds)]
    drawn = format_html_join("", '<rect class="bar{}" width="{}" height="100%"/>', bars)
    return format_html('<svg class="odds-bar" aria-hidden="true">{}</svg>', drawn)


@register.filter
def told(line: Line, newest_first: bool) -> list[Told]:
    """In a log that runs newest first, a round's heading lies under all that happens in it."""
    runs = [[*run] for _, run in groupby(line.briefly, lambda told: told.event.heading)]
    return [told for run in (runs[::-1] if newest_first else runs) for told in run]
