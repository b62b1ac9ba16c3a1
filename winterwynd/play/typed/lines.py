"""Taking a post apart into its words and its commands."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from campaigns.models import Membership
from campaigns.web import marks, private_commands
from campaigns.web.talk import plain, spoilers
from rules.refusal import Refusal
from winterwynd.play.typed import verbs

_SPACE = r"[^\S\n]"
_COMMAND = re.compile(rf"{_SPACE}*/([^\W\d_]+)(.*)")
_FIRST_IN_ITS_LINE = re.compile(rf"^{_SPACE}*/(?=[^\W\d_])", re.MULTILINE)

Addressee = Callable[[str], tuple[Membership, str]]
"""Gives whom a text begins by naming, and the rest of it."""


@dataclass(frozen=True)
class Line:
    text: str
    is_deed: bool = False
    """It follows /me."""


@dataclass
class Typed:
    lines: list[Line] = field(default_factory=list)
    verb: str = ""
    """Of the one command that does something, in lower case."""
    command: str = ""
    """The whole of that, without its slash."""
    whisper_to: Membership | None = None
    out_of_character: bool = False

    @property
    def rest(self) -> str:
        return self.command[len(self.verb) :].strip()

    def words(self, name: str) -> str:
        """`name` is of whoever does what follows /me."""
        name = re.sub(r"[\\`*_\[\]|~<&]", r"\\\g<0>", name)
        bare = self._joined(name, "")
        # A mark that its writer typed can pair with ours, and leave one of the two to be seen.
        marked = (self._joined(name, mark) for mark in "*_")
        return next((x for x in marked if x == bare or plain(x) == plain(bare)), bare)

    def _joined(self, name: str, mark: str) -> str:
        lines = (mark + (name + x.text).strip() + mark if x.is_deed else x.text for x in self.lines)
        return "\n".join(lines).strip()


def read(text: str, addressee: Addressee) -> Typed:
    typed = Typed()
    starts = {found.start() for found in marks.outside_code(text, _FIRST_IN_ITS_LINE)}
    for start, line in _lines(text):
        if start in starts:
            _take(typed, line, addressee)
        else:
            typed.lines.append(Line(line))
    if not any(isinstance(part, str) and typed.command in part for part in spoilers.split(text)):
        raise Refusal(
            "A command and its remark are shown under their post, so a spoiler cannot hide them."
        )
    return typed


def refuse_misplaced(text: str) -> None:
    """For a post that would be public."""
    if verb := private_commands.verb_in(text):
        raise Refusal(
            f"Nothing was posted, as that may be meant to be private. Begin the post with /{verb}. "
            f"To only speak of it, write `/{verb}`."
        )


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return ((found.start(), found[0]) for found in re.finditer("^.*$", text, re.MULTILINE))


def _take(typed: Typed, line: str, addressee: Addressee) -> None:
    """A command that says how a post is told can be followed by another, on the same line."""
    is_deed = is_aside = False
    while found := _COMMAND.fullmatch(line):
        verb, line = found[1].lower(), found[2]
        if verb in verbs.WHISPER:
            if typed.whisper_to:
                raise Refusal("A post is whispered to one person, so it takes one /w.")
            typed.whisper_to, line = addressee(line)
        elif verb in verbs.DEED:
            is_deed = True
        elif verb in verbs.OUT_OF_CHARACTER:
            # The words before it stay in character.
            is_aside = any(each.text.strip() for each in typed.lines)
            typed.out_of_character |= not is_aside
            line = line.removeprefix(":")
        elif typed.verb:
            raise Refusal("A post takes one command. To begin a line with a slash, write \\/.")
        else:
            typed.verb, typed.command = verb, (found[1] + line).strip()
            return
    if not (words := line.strip()):
        return
    if is_deed:
        typed.lines.append(Line(words if words[0] in "'’," else f" {words}", is_deed=True))
    else:
        typed.lines.append(Line(f"(Out of character: {words})" if is_aside else words))
