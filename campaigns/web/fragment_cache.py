"""Includes whose HTML is cached, since a step changes little of the six pages that it wakes.

Such a template sees only the values that it is handed, and they are the key. So nothing goes
stale, and one viewer's HTML reaches another only if they would have been sent the same.
"""

import re
from collections.abc import Hashable, Iterable
from contextlib import suppress
from operator import itemgetter
from sys import getsizeof
from threading import Lock

from cachetools import LRUCache
from cachetools.keys import hashkey
from django import template
from django.db.models import Model
from django.template import Context, Template
from django.urls import get_script_prefix
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timezone import get_current_timezone_name

from campaigns.keys import new_key

register = template.Library()

# Where a form's keys go, which differ each time. Escaping keeps it out of what people write.
_KEYS = SafeString("<form-keys>")
_Values = tuple[tuple[str, Hashable], ...]


@register.simple_tag(takes_context=True)
def keys(context: Context) -> SafeString:
    """A form's CSRF token and its one-time key."""
    if "is_cached" in context:
        return _KEYS
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="once" value="{}">',
        context.get("csrf_token", ""),
        new_key(),
    )


@register.simple_tag(takes_context=True)
def include_cached(context: Context, name: str, /, **values: Hashable) -> SafeString:
    return _include(context, name, [tuple(values.items())])


@register.simple_tag(takes_context=True)
def include_each(
    context: Context, name: str, alias: str, items: Iterable[Hashable], /, **values: Hashable
) -> SafeString:
    """`include_cached` for each of the items, which the template knows as `alias`."""
    return _include(context, name, [((alias, item), *values.items()) for item in items])


def _include(context: Context, name: str, each: Iterable[_Values]) -> SafeString:
    assert context.template is not None
    found = context.template.engine.get_template(name)
    surroundings = (get_script_prefix(), get_current_timezone_name())
    html = "".join(_store.drawn(found, surroundings, values) for values in each)
    return mark_safe(re.sub(_KEYS, lambda _: keys(context), html))


class _Store:
    """Limited by size, since one line of a log can hold fifty versions of a long post.

    What has gone unused for longest is dropped, so a full store does not slow every table at once.
    """

    def __init__(self, most_bytes: int) -> None:
        self.lock = Lock()
        self.html: LRUCache[Hashable, tuple[str, int]] = LRUCache(most_bytes, itemgetter(1))

    def drawn(self, found: Template, surroundings: Hashable, values: _Values) -> str:
        """`{% url %}` and dates depend on the `surroundings`."""
        key = hashkey(found, surroundings, values)
        with self.lock, suppress(KeyError):
            return self.html[key][0]
        if any(isinstance(value, Model) for _, value in values):
            raise TypeError("A row stays equal to itself when it changes. Hand over its values.")
        html = found.render(Context({**dict(values), "is_cached": True}))
        if (size := getsizeof(html) + getsizeof(repr(values))) <= self.html.maxsize:
            with self.lock:
                self.html[key] = html, size
        return html


_store = _Store(most_bytes=40 * 2**20)
