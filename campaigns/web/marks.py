"""What the Markdown parser makes of the marks in a post: its code, and its double brackets."""

import re
from collections.abc import Iterable
from html import unescape
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from campaigns.web.talk import in_brief, render
from rules import storage
from rules.events import Event, Placed

# Unicode keeps this sign for a program's own use.
_FLAG = "\ufdd1"
_FLAGGED = re.compile(rf"{_FLAG}([0-9]+){_FLAG}")
_CODE = re.compile(r"<code>(.*?)</code>", re.DOTALL)
_BRACKETED = re.compile(r'<span data-page="([^"]*)">([^<]*)</span>')
_TYPED = re.compile(r"\[\[([^\[\]|\n]{1,240})(?=\]\])")
_LINK_TO_NO_PAGE = re.compile(r'<(a|span) class="no-page"[^>]*>([^<]*)</\1>')


def outside_code(text: str, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    """The matches that do not end in code. A flag after each shows where the parser puts it."""
    matches = list(pattern.finditer(text))
    if not matches or "`" not in text:
        return matches
    ends, clean = [each.end() for each in matches], text.replace(_FLAG, "?")
    pieces = (clean[start:end] for start, end in zip([0, *ends], ends, strict=False))
    flagged = "".join(f"{piece}{_FLAG}{n}{_FLAG}" for n, piece in enumerate(pieces))
    code = "".join(_CODE.findall(render(flagged + clean[ends[-1] :])))
    in_code = set(map(int, _FLAGGED.findall(code)))
    return [each for n, each in enumerate(matches) if n not in in_code]


def bracketed(text: str) -> list[str]:
    """What stands in each `[[…]]` that is not in code, and has no other words to show."""
    found = _BRACKETED.findall(render(text)) if "[[" in text else []
    return [unescape(words) for name, words in found if words.partition("#")[0].strip() == name]


def with_rolls(html: SafeString, rolls: Iterable[Placed]) -> SafeString:
    """A drawn post, with each roll that was stored with it in the place where it was typed.

    The text holds no result, so editing it can neither change one nor make another.
    """
    left = list(rolls)

    def result(found: re.Match[str]) -> str:
        if not (roll := next((x for x in left if x.typed == unescape(found[2])), None)):
            return found[0]
        left.remove(roll)
        return format_html(
            '<span class="tag rolled">{}: <b>{}</b></span>', roll.formula, roll.result
        )

    return mark_safe(_LINK_TO_NO_PAGE.sub(result, html)) if left else html


def in_brief_with_rolls(text: str, stored_events: Any) -> str:
    """A post's plain words on one line, with what the dice in its sentences came to."""
    may_have_rolls = stored_events and "[[" in text
    events = storage.load(tuple[Event, ...], stored_events) if may_have_rolls else ()
    left, pieces, done = [each.placed for each in events if each.placed], [], 0
    for found in outside_code(text, _TYPED) if left else ():
        if roll := next((x for x in left if x.typed == found[1].strip()), None):
            left.remove(roll)
            # As the words of a link, in which no sign is taken for a mark.
            pieces += [text[done : found.end(1)], f"|{roll.formula}: {roll.result}"]
            done = found.end(1)
    return in_brief("".join(pieces) + text[done:])


def holds(text: str, stored_events: Any, excerpt: str) -> bool:
    """Whether a post's open words have this in them, with or without its rolls."""
    return excerpt in in_brief(text) or excerpt in in_brief_with_rolls(text, stored_events)
