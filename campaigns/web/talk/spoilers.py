"""Finding the spoilers in a post. It comes before Markdown, since one can span paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_CODE = re.compile(
    r"^[ \t>]*(?P<fence>`{3,8})[^`\n]*$(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)"
    r"|\\[^\n]|(?<!`)(?P<ticks>`{1,8})(?!`)[^\n]+?(?<!`)(?P=ticks)(?!`)",
    re.MULTILINE,
)
_TAG = r"\[spoiler(?: ?=[^\]\n]{0,300})?\]"
_OPENING = re.compile(rf"{_TAG}(?!\(http)|\|\|(?!\|)|>!", re.IGNORECASE)
_EITHER_TAG = re.compile(rf"{_TAG}|\[/spoiler\]", re.IGNORECASE)
_CLOSING = {"||": "||", ">!": "!<"}
_LONE_BAR = re.compile(r"(?<!\|)\|(?!\|)")
_UNDER_A_HEADING = re.compile(r"[ \t>]*[|:-][ \t|:-]*")


@dataclass(frozen=True)
class Spoiler:
    text: str
    title: str = ""


def split(text: str) -> Iterator[str | Spoiler]:
    """Its open words and its spoilers, in order."""
    marks = _without_empty_cells(without_code(text))
    done = position = 0
    while opening := _OPENING.search(marks, position):
        position = opening.end()
        end, after = _end(marks, opening)
        if inside := text[position:end].strip():
            title = text[opening.start() : position - 1].partition("=")[2]
            yield text[done : opening.start()]
            yield Spoiler(inside, title.strip(' "“”'))
            done = position = after
    yield text[done:]


def _end(marks: str, opening: re.Match[str]) -> tuple[int, int]:
    """Where the closing mark begins and ends. A tag that is never closed hides all the rest."""
    if closing := _CLOSING.get(opening[0]):
        end = marks.find(closing, opening.end())
        return (end, end + len(closing)) if end >= 0 else (opening.end(), opening.end())
    depth = 1
    for tag in _EITHER_TAG.finditer(marks, opening.end()):
        depth += -1 if tag[0][1] == "/" else 1
        if not depth:
            return tag.span()
    return len(marks), len(marks)


def without_code(text: str) -> str:
    """With an x for each character of a fence, an escape, or code within one line."""
    return _CODE.sub(lambda code: re.sub(r"[^\n]", "x", code[0]), text)


def _without_empty_cells(text: str) -> str:
    """`||` is an empty cell in a row that has a lone `|`, and no more cells than its table."""
    lines, columns = text.split("\n"), 0
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        if "|" not in line or line.strip() == "||":
            columns = 0
        elif not columns and {"-", "|"} <= set(below) and _UNDER_A_HEADING.fullmatch(below):
            columns = _cells(below)
        if _cells(line) <= columns and _LONE_BAR.search(line):
            lines[number] = line.replace("|", " ")
    return "\n".join(lines)


def _cells(row: str) -> int:
    return row.strip(" \t>").removeprefix("|").removesuffix("|").count("|") + 1
