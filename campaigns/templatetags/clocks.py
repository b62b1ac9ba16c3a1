"""What the templates in `clocks/` need."""

from functools import lru_cache
from math import cos, sin, tau

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from campaigns import clocks
from rules.clocks import Dial

register = template.Library()

register.simple_tag(clocks.cards, name="clocks_for")

# In a box 48 wide. The gap between two segments is a share of the whole turn.
_OUTER, _INNER, _GAP = 23, 12, 0.016


@register.filter
@lru_cache(maxsize=64)
def ring(dial: Dial) -> SafeString:
    """Only a picture: the count must stand beside it."""
    segments = (("on" * (n < dial.filled), _segment(n, dial.size)) for n in range(dial.size))
    return format_html(
        '<svg class="ring" viewBox="-24 -24 48 48" aria-hidden="true">{}</svg>',
        format_html_join("", '<path class="{}" d="{}"/>', segments),
    )


def _segment(number: int, size: int) -> str:
    start, end = number / size + _GAP / 2, (number + 1) / size - _GAP / 2
    return (
        f"M{_point(start, _OUTER)}A{_OUTER} {_OUTER} 0 0 1 {_point(end, _OUTER)}"
        f"L{_point(end, _INNER)}A{_INNER} {_INNER} 0 0 0 {_point(start, _INNER)}Z"
    )


def _point(turn: float, radius: int) -> str:
    """Clockwise from the top."""
    return f"{radius * sin(turn * tau):.1f} {-radius * cos(turn * tau):.1f}"
