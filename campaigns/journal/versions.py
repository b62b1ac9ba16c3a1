"""A page as a value: what an editor sends, and what its history stores."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from campaigns.journal import secrets
from campaigns.models import Block, Page

_LABELS = {
    "title": "title",
    "kind": "kind",
    "other_names": "other names",
    "parent": "place",
    "state": "state",
    "shared": "readers",
}


@dataclass(frozen=True)
class Part:
    text: str
    secret: bool = False
    key: str = ""
    """Its block's; a new part has none."""
    shared: bool = False
    known_by: tuple[str, ...] = ()
    """Members' keys. An edit never changes who knows a secret."""


@dataclass(frozen=True)
class Version:
    title: str
    kind: str = Page.Kind.NOTE.value
    parts: tuple[Part, ...] = ()
    other_names: tuple[str, ...] = ()
    parent: str = ""
    """A page's key."""
    state: str = Page.State.OPEN.value
    shared: bool = False
    """An edit changes it only on a player's page. A GM's is revealed."""
    known_by: tuple[str, ...] = ()


def of(page: Page) -> Version:
    blocks = page.blocks.exclude(kind=Block.Kind.NOTE).prefetch_related("known_by")
    return Version(
        page.title,
        page.kind,
        tuple(
            Part(
                each.text,
                each.kind == Block.Kind.SECRET,
                each.key,
                each.shared,
                tuple(sorted(member.key for member in each.known_by.all())),
            )
            for each in blocks
        ),
        tuple(page.other_names),
        page.parent.key if page.parent else "",
        page.state,
        page.shared,
        tuple(sorted(page.known_by.values_list("key", flat=True))),
    )


def split(part: Part) -> Iterator[Part]:
    """A secret that was typed into a passage becomes a part of its own, which nobody knows yet."""
    pieces = list(secrets.split(part.text))
    if part.secret and any(is_secret for _, is_secret in pieces):
        if around := [text for text, is_secret in pieces if not is_secret]:
            yield Part("\n\n".join(around), secret=True, key=part.key)
        yield from (Part(text, secret=True) for text, is_secret in pieces if is_secret)
    elif part.secret:
        yield Part(part.text, secret=True, key=part.key)
    else:
        key = part.key
        for text, is_secret in pieces:
            inherits = not is_secret or len(pieces) == 1
            yield Part(text, is_secret, key if inherits else "")
            key = "" if inherits else key


def keeping_secrets(old: Version, now: Version) -> Version:
    """An earlier version or an imported one, in which what has been made a secret since is one."""
    keys = {each.key for each in old.parts if each.secret}
    texts = {each.text for each in old.parts if each.secret}
    later = {x.key: x for x in now.parts if x.secret and x.key not in keys}
    whole = {each.key: later.pop(each.key) for each in old.parts if each.key in later}
    lost = [each for each in later.values() if each.text not in texts]
    still_open = "\n\n".join(each.text for each in now.parts if not each.secret)
    phrases = {each.text: each for each in lost if each.text not in still_open}
    paragraphs = {text: each for each in lost for text in (each.text, *each.text.split("\n\n"))}
    for text in ("", *still_open.split("\n\n")):
        paragraphs.pop(text, None)

    parts, used = [], set()
    for part in old.parts:
        if part.key in whole:
            pieces = [replace(whole[part.key], text=part.text)]
        else:
            pieces = [part] if part.secret else list(_hiding(part, paragraphs, phrases))
        for piece in pieces:
            # Only one part can take a block over, and with it those who know it.
            parts.append(Part(piece.text, piece.secret) if piece.key in used else piece)
            used.add(piece.key)
    return replace(old, parts=tuple(parts))


def _hiding(part: Part, paragraphs: dict[str, Part], phrases: dict[str, Part]) -> Iterator[Part]:
    """Secret paragraphs stay where they are, and a secret phrase follows its passage."""
    pieces = [part.text]
    if found := sorted((x for x in paragraphs if x in part.text), key=len, reverse=True):
        choices = "|".join(map(re.escape, found))
        pieces = re.split(rf"(?:\A|(?<=\n\n))({choices})(?=\n\n|\Z)", part.text)
    for number, text in enumerate(pieces):
        if number % 2:
            yield replace(paragraphs[text], text=text)
            continue
        within = [secret for phrase, secret in phrases.items() if phrase in text]
        around = text
        for secret in within:
            around = around.replace(secret.text, "")
        if around.strip():
            yield part if around == part.text else replace(part, text=around.strip())
        yield from within


def merged(base: Version, mine: Version, theirs: Version) -> tuple[Version, list[str]]:
    """Two edits of one version as one, and what to tell my editor of where they met."""
    values, notes = {}, []
    for name, label in _LABELS.items():
        was, my, their = (getattr(each, name) for each in (base, mine, theirs))
        values[name] = their if my == was else my
        if was != my != their != was:
            notes.append(f"Someone else changed the {label} too. Theirs is in the history.")
    parts, met = _merged_parts(base.parts, mine.parts, theirs.parts)
    if met:
        notes.append("Someone else changed the same words. The page now has both versions.")
    return replace(theirs, **values, parts=parts), notes


def _merged_parts(
    base: Sequence[Part], mine: Sequence[Part], theirs: Sequence[Part]
) -> tuple[tuple[Part, ...], bool]:
    old, now = ({each.key: each for each in parts} for parts in (base, theirs))
    parts, met = [], False
    for part in mine:
        was, their = old.get(part.key), now.get(part.key)
        if was is None or their is None:
            if was is None or was.text != part.text:
                parts.append(part)
            continue
        text, clashed = _merged_text(was.text, part.text, their.text)
        secret = their.secret if part.secret == was.secret else part.secret
        parts.append(replace(their, text=text, secret=secret))
        met |= clashed
    place = 0
    for their in theirs:
        keys = [each.key for each in parts]
        if their.key in keys:
            place = keys.index(their.key) + 1
        elif their.key not in old or old[their.key].text != their.text:
            parts.insert(place, their)
            place += 1
    return tuple(parts), met


def _merged_text(base: str, mine: str, theirs: str) -> tuple[str, bool]:
    """Line by line. Where both changed a line, both stay."""
    if mine == base or theirs in (base, mine):
        return theirs if mine == base else mine, False
    lines = base.split("\n")
    changes = sorted({*_changes(lines, mine), *_changes(lines, theirs)})
    result, done, met = list[str](), 0, False
    for start, end, new in changes:
        met |= start < done
        result += [*lines[done:start], *new]
        done = max(done, end)
    return "\n".join([*result, *lines[done:]]), met


def _changes(lines: list[str], text: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    new = text.split("\n")
    for kind, start, end, first, last in SequenceMatcher(None, lines, new).get_opcodes():
        if kind != "equal":
            yield start, end, tuple(new[first:last])
