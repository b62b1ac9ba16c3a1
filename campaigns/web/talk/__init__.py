"""Posts as HTML, and as plain words."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from sys import getsizeof
from typing import Any

from cachetools import LRUCache, cached
from django.utils.html import escape, format_html, linebreaks
from django.utils.safestring import SafeString, mark_safe
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from campaigns.web import markdown
from campaigns.web.talk import dialect, spoilers

HIDDEN = "(spoiler)"
_DEEPEST_SPOILER = 3
# Stands for a spoiler while the text around it is parsed. Unicode keeps this sign for such uses.
_SIGN = "\ufdd0"
_PLACE = re.compile(rf"<{_SIGN}(\d+)>")
_ESCAPED_PLACE = re.compile(rf"&lt;{_SIGN}(\d+)&gt;")
_QUOTING = re.compile(r"(?:> ?)*")
_TABLE = '<div class="scrolls" role="group" aria-label="Table" tabindex="0"><table>'
_CLEANER = markdown.cleaner(
    button={"type", "tabindex"},
    details={"class"},
    div={"class", "role", "aria-label", "tabindex"},
    li={"value"},
    span={"class", "tabindex"},
    summary=set(),
)

_Draw = Callable[[str, Sequence[str], bool], str]
"""Takes a text, the HTML of the spoilers in it, and whether it lies within a line."""


def _spoiler(state: StateInline, silent: bool) -> bool:
    if not (found := _PLACE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = state.env["spoilers"][int(found[1])]
    state.pos = found.end()
    return True


_PARSER = dialect.new_parser()
_PARSER.inline.ruler.before("autolink", "spoiler", _spoiler)


@cached(LRUCache(16 * 2**20, lambda html: 2 * getsizeof(html)), lock=threading.Lock())
def render(text: str) -> SafeString:
    text = _tidied(text)
    try:
        html = _with_spoilers(text, partial(_as_markdown, markdown.environment(text)))
    except markdown.TooCostly:
        html = _with_spoilers(text, _as_typed)
    html = html.replace("<table>", _TABLE).replace("</table>", "</table></div>")
    # A spoiler that has paragraphs of its own leaves the one that it stood in empty.
    return mark_safe(_CLEANER.clean(markdown.without_headings(html)).replace("<p></p>", ""))


@cached(LRUCache(4 * 2**20, lambda words: 2 * getsizeof(words)), lock=threading.Lock())
def plain(text: str, *, addresses: bool = False) -> str:
    """A post's words and lines for anywhere that cannot hide a spoiler, such as a notice.

    `[[Title|words]]` does not give its title away. With `addresses`, each follows its link's words.
    """
    parts = spoilers.split(_tidied(text))
    text = "".join(each if isinstance(each, str) else f"<{_SIGN}0>" for each in parts)
    try:
        tokens = _PARSER.parse(text, markdown.environment(text) | {"spoilers": [HIDDEN]})
        text = "".join(_words(tokens, addresses))
    except markdown.TooCostly:
        text = re.sub(r"\[\[[^\[\]|\n]*\|", "[[", text)
    lines = (" ".join(line.split()) for line in _PLACE.sub(HIDDEN, text).split("\n"))
    return "\n".join(filter(None, lines))


def in_brief(text: str) -> str:
    """The `plain` words on one line."""
    return plain(text).replace("\n", " ")


def _tidied(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).replace(_SIGN, "\ufffd")


def _with_spoilers(text: str, draw: _Draw, depth: int = 0, *, in_line: bool = False) -> str:
    """Each spoiler is drawn by itself, so that no mark outside it can bring its words out."""
    outside, drawn = "", list[str]()
    for part in spoilers.split(text) if depth < _DEEPEST_SPOILER else [text]:
        if isinstance(part, str):
            outside += part
            continue
        place, title = f"<{_SIGN}{len(drawn)}>", part.title or "Spoiler"
        if "\n" in part.text:
            quoting = _QUOTING.match(outside, outside.rfind("\n") + 1)
            marks = quoting[0] if quoting else ""
            inside = _with_spoilers(part.text.replace(f"\n{marks}", "\n"), draw, depth + 1)
            shape = '<details class="spoiler"><summary>{}</summary><div>{}</div></details>'
            gap = f"\n{marks}\n{marks}"
            outside += (
                f"{place}{gap}" if f"\n{outside}".endswith(f"\n{marks}") else gap + place + gap
            )
        else:
            inside = _with_spoilers(part.text, draw, depth + 1, in_line=True)
            # Safari gives a button the focus only if it has a tabindex.
            shape = (
                '<span class="spoiler"><button type="button" tabindex="0">{}</button>'
                '<span tabindex="-1">{}</span></span>'
            )
            outside += place
        drawn.append(format_html(shape, title, mark_safe(inside)))
    return draw(outside, drawn, in_line)


def _as_markdown(env: dict[str, Any], text: str, drawn: Sequence[str], in_line: bool) -> str:
    html = (_PARSER.renderInline if in_line else _PARSER.render)(text, env | {"spoilers": drawn})
    # One that is left lies in the name of a page, or in code.
    return _ESCAPED_PLACE.sub(HIDDEN, html)


def _as_typed(text: str, drawn: Sequence[str], in_line: bool) -> str:
    html = escape(text) if in_line else linebreaks(text, autoescape=True)
    return _ESCAPED_PLACE.sub(lambda place: drawn[int(place[1])], html)


def _words(tokens: Sequence[Token], addresses: bool) -> Iterator[str]:
    address = ""
    for token in tokens:
        match token.type:
            case "inline":
                yield from _words(token.children or (), addresses)
            case "link_open":
                address = f" ({token.attrs['href']})" if addresses and not token.markup else ""
            case "link_close":
                yield address
            case "list_item_open":
                yield f"{token.info}{token.markup} "
            case "picture":
                yield "(a picture)"
            case "th_close" | "td_close":
                yield " "
            case "softbreak" | "hardbreak" | "paragraph_close" | "heading_close" | "tr_close":
                yield "\n"
            case _:
                yield token.content
