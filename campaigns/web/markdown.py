"""Documents as HTML. Raw HTML stays text, and no picture is fetched from anywhere.

Posts have a dialect of their own, which `campaigns.web.talk` builds on this one.

A few thousand characters of Markdown can ask for minutes of work or megabytes of HTML. So a text
has an allowance that follows its length, and one that overspends it is shown as it was typed.
"""

import re
import threading
from dataclasses import dataclass
from sys import getsizeof
from typing import Any

import nh3
from cachetools import LRUCache, cached
from django.utils.html import format_html, linebreaks
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# Each level of a list takes two.
_DEEPEST = 40
_PAGE_LINK = re.compile(r"\[\[([^\[\]|\n]{1,240})(?:\|([^\[\]\n]{1,240}))?\]\]")
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".avif")
_CALLOUT = re.compile(r"\[!(?!secret)([^\]|]{1,40})(?:\|[^\]]*)?\][+-]?\s*", re.IGNORECASE)
_STEP = re.compile(r"\[[ xX]\]\s")
_TAGS = {"a", "blockquote", "br", "code", "em", "hr", "li", "ol", "p", "pre", "s", "strong", "ul"}
_TAGS |= {"h2", "h3", "h4", "span", "table", "tbody", "td", "th", "thead", "tr"}
_ATTRIBUTES = {
    "a": {"href"},
    "blockquote": {"data-callout"},
    "ol": {"start"},
    "span": {"data-page", "data-picture", "data-step", "data-done"},
}


def cleaner(**more: set[str]) -> nh3.Cleaner:
    """It lets through what `new_parser` draws, and `more` tags, each with its attributes."""
    tags = _TAGS | set(more)
    return nh3.Cleaner(
        tags=tags,
        attributes={tag: _ATTRIBUTES.get(tag, set()) | more.get(tag, set()) for tag in tags},
        url_schemes={"http", "https", "mailto"},
        link_rel="noopener noreferrer nofollow",
    )


class TooCostly(Exception):
    pass


@dataclass
class _Allowance:
    """Counted in the parser's steps and tokens, so that it is the same on every machine."""

    left: int

    def spend(self, amount: int = 1) -> None:
        self.left -= amount
        if self.left < 0:
            raise TooCostly


def environment(text: str) -> dict[str, Any]:
    """What a parser needs to be given with a text."""
    return {"allowance": _Allowance(min(500 + 4 * len(text), 30_000))}


class _Tokens(list[Token]):
    """A table makes all of its cells in one step, so they are counted as they are added."""

    def __init__(self, allowance: _Allowance) -> None:
        self.allowance = allowance

    def append(self, token: Token) -> None:
        self.allowance.spend()
        super().append(token)


def _count_tokens(state: StateCore) -> None:
    state.tokens = _Tokens(state.env["allowance"])


def _count_step(state: StateBlock | StateInline, *position: object) -> bool:
    """A rule that is tried before every other, and never matches."""
    if state.level > _DEEPEST:
        raise TooCostly
    state.env["allowance"].spend()
    return False


def _count_addresses(state: StateCore) -> None:
    """A reference link repeats its address each time that it is used."""
    inside = (child for token in state.tokens for child in token.children or ())
    length = sum(len(str(value)) for token in inside for value in token.attrs.values())
    state.env["allowance"].spend(length // 4)


def _page_link(state: StateInline, silent: bool) -> bool:
    """`[[Title]]` or `[[Title|words]]`, left for `journal.links` to finish for each reader."""
    found = _PAGE_LINK.match(state.src, state.pos, state.posMax)
    if found is None or not (name := found[1].partition("#")[0].removesuffix("\\").strip()):
        return False
    if not silent:
        token = state.push("page_link", "span", 0)
        token.content, token.info = (found[2] or found[1]).strip(), name
    state.pos = found.end()
    return True


def _picture(state: StateInline, silent: bool) -> bool:
    """`![[name.png]]`, which `journal.links` finishes too."""
    if state.src[state.pos] != "!":
        return False
    found = _PAGE_LINK.match(state.src, state.pos + 1, state.posMax)
    name = found[1].removesuffix("\\").strip() if found else ""
    if found is None or not name.lower().endswith(PICTURE_ENDINGS):
        return False
    if not silent:
        state.push("picture", "span", 0).info = name
    state.pos = found.end()
    return True


def _callouts(state: StateCore) -> None:
    """A quotation that begins with `[!name]` has its first line, or else that name, as a title."""
    for quote, token in zip(state.tokens, state.tokens[2:], strict=False):
        words = token.children if quote.type == "blockquote_open" else None
        if words and words[0].type == "text" and (found := _CALLOUT.match(words[0].content)):
            end = next((n for n, x in enumerate(words) if x.type.endswith("break")), len(words))
            title = words[0].content[found.end() :]
            words[0].content = title if title or end > 1 else found[1].capitalize()
            words.insert(end, Token("strong_close", "strong", -1))
            words.insert(0, Token("strong_open", "strong", 1))
            quote.attrSet("data-callout", found[1].lower())


def _steps(state: StateCore) -> None:
    """A list item that begins with `[ ]` or `[x]` gets a box, which knows its line."""
    for item, token in zip(state.tokens, state.tokens[2:], strict=False):
        if item.type == "list_item_open" and token.children and _STEP.match(token.content):
            first = token.children[0]
            if first.type == "text" and token.map and _STEP.match(first.content + " "):
                box = Token("step", "span", 0, info=str(token.map[0]), markup=first.content[1])
                first.content = first.content[3:]
                token.children.insert(0, box)


def _draw_mark(renderer: object, tokens: list[Token], index: int, *rest: object) -> str:
    token = tokens[index]
    if token.type == "picture":
        return format_html('<span data-picture="{}"></span>', token.info)
    if token.type == "step":
        done = "no" if token.markup == " " else "yes"
        return format_html('<span data-step="{}" data-done="{}"></span>', token.info, done)
    return format_html('<span data-page="{}">{}</span>', token.info, token.content)


def new_parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": True}).disable("image")
    parser.core.ruler.before("block", "count_tokens", _count_tokens)
    also_within = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("table", "count_step", _count_step, {"alt": also_within})
    parser.inline.ruler.before("text", "count_step", _count_step)
    parser.core.ruler.push("count_addresses", _count_addresses)
    parser.inline.ruler.before("link", "page_link", _page_link)
    parser.core.ruler.push("steps", _steps)
    parser.inline.ruler.before("link", "picture", _picture)
    parser.core.ruler.push("callouts", _callouts)
    for kind in ("page_link", "picture", "step"):
        parser.add_render_rule(kind, _draw_mark)
    return parser


_PARSER, _CLEANER = new_parser(), cleaner()


def blocks(text: str) -> list[Token]:
    """Its paragraphs, lists and code, with their lines. A text that costs too much has none."""
    env = environment(text)
    tokens = _Tokens(env["allowance"])
    try:
        _PARSER.block.parse(text, _PARSER, env, tokens)
    except TooCostly:
        return []
    return tokens


@cached(LRUCache(16 * 2**20, lambda html: 2 * getsizeof(html)), lock=threading.Lock())
def render(text: str, headings: bool = False) -> SafeString:
    try:
        html = _PARSER.render(text, environment(text))
    except TooCostly:
        return mark_safe(linebreaks(text, autoescape=True))
    if headings:
        # The page's title is its only first level.
        html = re.sub("(</?h)([1-6])>", lambda m: f"{m[1]}{min(max(int(m[2]), 2), 4)}>", html)
        return mark_safe(_CLEANER.clean(html))
    return mark_safe(_CLEANER.clean(without_headings(html)))


def without_headings(html: str) -> str:
    """They would break the outline of the page around a short text."""
    return re.sub("</h[1-6]>", "</strong></p>", re.sub("<h[1-6]>", "<p><strong>", html))
