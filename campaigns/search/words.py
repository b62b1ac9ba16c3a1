"""Text as a search compares it: without markup, case or accents."""

import re
import unicodedata
from html import unescape
from typing import Any

import nh3

from campaigns.web import markdown, talk
from rules import storage
from rules.events import Event

LONGEST_WORD = 40
MOST_TYPED = 8

# Chinese and Japanese have no spaces, so each of their signs counts as a word.
SIGNS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{SIGNS}]|[^\W_{SIGNS}]+")
# Unicode does not take these letters apart into a plain one and an accent.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th", **dict(zip("øðđħıłŧ’", "oddhilt'", strict=True))}
)
_NO_TAGS = nh3.Cleaner(tags=set())


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return "".join(each for each in apart if not unicodedata.combining(each)).translate(_PLAIN)


def split(text: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in _WORD.findall(fold(text))]


def typed(query: str) -> list[str]:
    return split(query[:200])[:MOST_TYPED]


def as_read(text: str, *, headings: bool = False) -> str:
    """Markdown as its reader sees it. `[[Title|words]]` does not give its title away."""
    html = markdown.render(text, headings) if text else ""
    return " ".join(unescape(_NO_TAGS.clean(html)).split())


def events(stored: Any) -> tuple[Event, ...]:
    return storage.load(tuple[Event, ...], stored) if stored else ()


def of_entry(entry: Any) -> tuple[str, str]:
    """What all the readers of a feed entry can read in either view, and what only a GM can."""
    whole, public = (
        dict.fromkeys(text for each in events(stored) for text in (each.text, each.plain) if text)
        for stored in (entry.events, entry.public_events)
    )
    if entry.audience == "gm":
        public = whole
    for_all = " ".join(filter(None, [entry.speaker, talk.in_brief(entry.text), *public]))
    return fold(for_all), fold(" ".join(text for text in whole if text not in public))
