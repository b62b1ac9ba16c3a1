"""Finding the links in a text as it was typed, in double brackets or in Markdown's own form."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote

from campaigns.journal import code
from campaigns.web.markdown import PICTURE_ENDINGS

_WIKI = r"\[\[(?P<inside>[^\[\]\n]{1,800})\]\]"
_LINK = re.compile(
    rf"{code.SPAN}|\\\[|(?P<embed>!)?(?:{_WIKI}"
    r"|\[(?P<words>[^\[\]\n]{0,240})\]\("
    r"(?:<(?P<wrapped>[^<>\n]{1,800})>|(?P<address>(?:[^()\n\"]|\([^()\n]{0,80}\)){1,800}))"
    r"(?: ?\"[^\"\n]{0,240}\")?\))"
)
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|//|www\.", re.IGNORECASE)


@dataclass(frozen=True)
class Link:
    typed: str
    target: str
    heading: str = ""
    words: str = ""
    is_embed: bool = False
    is_markdown: bool = False
    is_in_table: bool = False

    @property
    def is_picture(self) -> bool:
        return self.is_embed and self.target.lower().endswith(PICTURE_ENDINGS)

    def to(self, name: str, words: str) -> str:
        bar = "\\|" if self.is_in_table else "|"
        address = f"{name}#{self.heading}" if self.heading else name
        return f"[[{address}]]" if words in ("", address) else f"[[{address}{bar}{words}]]"


def rewritten(text: str, change: Callable[[Link], str]) -> str:
    """With each link that is not in code as `change` gives it."""

    def line_of(line: str) -> str:
        is_in_table = "|" in re.sub(_WIKI, "", line)
        return _LINK.sub(lambda x: change(y) if (y := _link(x, is_in_table)) else x[0], line)

    def prose(piece: str) -> str:
        return "\n".join(line_of(x) if "[" in x else x for x in piece.split("\n"))

    pieces, done = [], 0
    for fence in code.fences(text):
        pieces += [prose(text[done : fence.start]), text[fence.start : fence.end]]
        done = fence.end
    return "".join([*pieces, prose(text[done:])])


def named_by(value: str) -> Link:
    """For a property, which may be a link or a bare name."""
    found = _LINK.fullmatch(value)
    return (found and _link(found, False)) or Link(value, value)


def _link(found: re.Match[str], is_in_table: bool) -> Link | None:
    if found["inside"]:
        address, _, words = found["inside"].replace("\\|", "|").partition("|")
        target, _, heading = address.partition("#")
    elif (address := found["wrapped"] or found["address"]) and not _ELSEWHERE.match(address):
        target, _, heading = map(unquote, address.partition("#"))
        target, words = target.replace("\0", ""), found["words"]
        heading = re.sub(r"[\[\]|\x00-\x1f]", "", heading)
    else:
        return None
    is_embed, is_markdown = bool(found["embed"]), not found["inside"]
    return Link(
        found[0], target.strip(), heading.strip(), words.strip(), is_embed, is_markdown, is_in_table
    )
