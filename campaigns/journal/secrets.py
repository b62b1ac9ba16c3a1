"""Finding the secrets in a text: `> [!secret]` callouts and `%% comments %%`.

Where a text can be read in two ways, it is read in the one that hides more.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator

from campaigns.journal import code

# An atomic group, since `*+` after a group matches wrongly in Debian 12's Python 3.11.2.
_MARK = re.compile(
    r"^(?P<before>(?>(?:[ \t>\xa0]|(?:[-*+]|\d{1,9}[.)]|\[.\])[ \t])*))"
    r"\[![ \t]*secrets?[ \t]*(?:\|[^\]\n]*)?\][+-]?"
    rf"|{code.SPAN}"
    r"|(?P<comment>%%|<!--)",
    re.MULTILINE | re.IGNORECASE,
)
_COMMENT_ENDS = {"%%": "%%", "<!--": "-->"}
_QUOTES = re.compile(r"[ \t>]*")
_HEADING = re.compile(r"#{1,6}[ \t]")
_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)])[ \t]")


def split(text: str) -> Iterator[tuple[str, bool]]:
    """Each part, and whether it is a secret. One within a paragraph comes after that paragraph."""
    text = re.sub("\r\n?", "\n", text)
    fences = code.fences(text)
    open_text, waiting, done = "", list[str](), 0
    for start, end, secret in [*_secrets(text, fences), (len(text), len(text), "")]:
        if waiting and (gap := _gap(text, done, start, fences)) >= 0:
            yield from _parts(open_text + text[done:gap], waiting)
            open_text, waiting, done = "", [], gap
        between = text[done:start]
        open_text += between if text[end : end + 1].isalnum() else between.rstrip(" ")
        waiting.append(secret)
        done = end
    yield from _parts(open_text, waiting)


def joined(parts: Iterable[tuple[str, bool]]) -> str:
    """What `split` reads as these parts."""
    return "\n\n".join(as_callout(text) if secret else code.closed(text) for text, secret in parts)


def as_callout(secret: str) -> str:
    """What `split` reads as this secret."""
    if secret.count("%%") % 2:
        # It would begin a comment that runs on past the callout.
        secret = re.sub("%(?=%)", r"%\\", secret)
    return "\n".join(f"> {line}" if line else ">" for line in ["[!secret]", *secret.split("\n")])


def _secrets(text: str, fences: list[code.Fence]) -> Iterator[tuple[int, int, str]]:
    """Where each begins and ends, and its words."""
    # The Admonition plug-in draws a block such as `ad-note` as a callout, so that is not code.
    ahead = [
        each
        for each in reversed(fences)
        if each.language.startswith("ad-secret")
        or (each.is_closed and not each.language.startswith("ad-"))
    ]
    place = 0
    while True:
        found = _MARK.search(text, place, ahead[-1].start if ahead else len(text))
        if found is None and not ahead:
            return
        if found is None:
            fence = ahead.pop()
            place = fence.end
            if fence.language.startswith("ad-secret"):
                lines = text[fence.start : place].split("\n")[1 : -1 if fence.is_closed else None]
                yield fence.start, place, "\n".join(lines)
            continue
        place = found.end()
        if found["ticks"] and _is_doubtful(text, found):
            place = found.end("ticks")
        elif found["comment"]:
            secret, place = _comment(text, place, _COMMENT_ENDS[found["comment"]])
            yield found.start(), place, secret
        elif found["before"] is not None:
            secret, place = _callout(text, place, found["before"])
            # With the line break before it, so that it leaves no gap in a list or a quotation.
            yield max(found.start() - 1, 0), place, secret
        while ahead and ahead[-1].start < place:
            if ahead.pop().end > place:
                # It began within a secret, so each later fence may have been read inside out.
                ahead = [each for each in ahead if each.language.startswith("ad-secret")]


def _is_doubtful(text: str, span: re.Match[str]) -> bool:
    """With an odd backtick in its line, what looks like code may lie between two pieces of code."""
    if "%%" not in span[0] and "<!--" not in span[0]:
        return False
    start = text.rfind("\n", 0, span.start()) + 1
    return text.count("`", start, _line_end(text, span.end())) % 2 == 1


def _comment(text: str, start: int, mark: str) -> tuple[str, int]:
    end = text.find(mark, start)
    return (text[start:], len(text)) if end < 0 else (text[start:end], end + len(mark))


def _callout(text: str, start: int, before: str) -> tuple[str, int]:
    """Its words and its end. A line that lacks its `>` still belongs to it, as in Markdown."""
    depth, is_in_list = before.count(">"), not re.fullmatch("(> ?)*", before)
    end = _line_end(text, start)
    lines = [text[start:end]]
    while end < len(text):
        line = text[end + 1 : _line_end(text, end + 1)]
        words = _QUOTES.sub("", line, count=1)
        if line.removesuffix(words).count(">") < max(depth, 1):
            is_next_item = is_in_list and _ITEM.match(words)
            if not words or _HEADING.match(words) or is_next_item:
                break
        lines.append(re.sub(rf"^(?:[ \t]*> ?){{0,{depth}}}", "", line))
        end += 1 + len(line)
    secret = "\n".join(lines)
    if secret.count("%%") % 2:
        rest, end = _comment(text, end, "%%")
        secret = "".join(secret.rsplit("%%", 1)) + rest
    return secret, end


def _line_end(text: str, start: int) -> int:
    return end if (end := text.find("\n", start)) >= 0 else len(text)


def _gap(text: str, start: int, end: int, fences: list[code.Fence]) -> int:
    """The first empty line that is not in code, or -1."""
    gap = text.find("\n\n", start, end)
    while (before := bisect(fences, gap, key=lambda x: x.start)) and gap < fences[before - 1].end:
        gap = text.find("\n\n", fences[before - 1].end, end)
    return gap


def _parts(open_text: str, secrets: list[str]) -> Iterator[tuple[str, bool]]:
    for text, is_secret in [(open_text, False), *((each, True) for each in secrets)]:
        if text.strip():
            yield text.strip(), is_secret
