"""A vault as the pages that it would become. Nothing here writes, or needs a database."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from io import BytesIO
from posixpath import basename, splitext
from typing import IO

from campaigns.files import pictures, texts
from campaigns.journal import limits, link_syntax, secrets
from campaigns.journal.link_syntax import Link
from campaigns.journal.vault import linking, properties
from campaigns.journal.vault.files import Files, too_many_notes
from campaigns.journal.vault.linking import Finder, bare, folded
from rules.refusal import Refusal

READERS_NOTES = "readers’ notes"
"""What marks a downloaded file that is no page."""
_MOST_WARNINGS = 200
_MOST_NAMED = 8
_SOUNDS_SECRET = re.compile(r">[ \t]*\[!(gm|dm|spoilers?|hidden|private)\b", re.IGNORECASE)


@dataclass
class Note:
    path: str
    title: str
    kind: str
    state: str
    other_names: list[str]
    parts: list[tuple[str, bool]]
    """Each text, and whether it is a secret."""
    key: str = ""
    """Of the page that it was downloaded from."""
    parent: str = ""
    """This and all that follow refer to files by their paths."""
    picture: str = ""
    illustrations: dict[str, str] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    markers: dict[str, tuple[int, int]] = field(default_factory=dict)

    @property
    def secrets(self) -> int:
        return sum(is_secret for _, is_secret in self.parts)


@dataclass(frozen=True)
class Vault:
    files: Files
    notes: dict[str, Note]
    """By path. Each comes after the one that it lies within."""
    warnings: list[str]


def read(file: IO[bytes], report: Callable[[float], None] = lambda done: None) -> Vault:
    reader = _Reader(Files(file))
    paths = reader.files.notes
    for number, path in enumerate(paths):
        report(number / len(paths) / 2)
        reader.read_note(path)
    if not reader.notes:
        raise Refusal(" ".join(["No note in that zip can be read.", *reader.warnings[:1]]))
    if len(reader.notes) > limits.MOST_PAGES:
        raise too_many_notes()
    reader.index()
    for number, note in enumerate(reader.notes.values()):
        report((1 + number / len(paths)) / 2)
        reader.connect(note)
    notes = reader.parents_first()
    return Vault(reader.files, notes, reader.all_warnings())


class _Reader:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.notes: dict[str, Note] = {}
        self.said: dict[str, properties.Properties] = {}
        self.warnings: list[str] = []
        self.nowhere: set[str] = set()
        self.faults: dict[str, str] = {}

    def warn(self, path: str, what: str) -> None:
        self.warnings.append(f"{path}: {what}")

    def read_note(self, path: str) -> None:
        too_long = f"It is left out, since it has over {limits.LONGEST_PAGE:,} characters."
        if self.files.size(path) > 5 * limits.LONGEST_PAGE:
            return self.warn(path, too_long)
        content = self.files.content(path)
        try:
            text = re.sub("\r\n?", "\n", texts.decoded(content))
        except Refusal:
            text = "\0"
        if "\0" in text:
            return self.warn(path, "It is left out, since it is not text. Save it as UTF-8.")
        if len(text) > 2 * limits.LONGEST_PAGE:
            return self.warn(path, too_long)
        said, parts = _parted(unicodedata.normalize("NFC", properties.storable(text)))
        if said.first(properties.OURS) == READERS_NOTES:
            return None
        if sum(len(text) for text, _ in parts) > limits.LONGEST_PAGE:
            return self.warn(path, too_long)
        if len(parts) > limits.MOST_PARTS:
            why = f"it has over {limits.MOST_PARTS} passages and secrets"
            return self.warn(path, f"It is left out, since {why}.")
        if said.is_broken:
            self.warn(path, "Its front matter is broken. What could not be read is left out.")
        if found := _SOUNDS_SECRET.search("\n".join(x for x, secret in parts if not secret)):
            self.warn(path, f"Its [!{found[1]}] callout is open text. Only [!secret] is a secret.")
        title, *others = self._names(path, said)
        kind, key = said.kind(reversed(path.split("/")[:-1])), said.first(properties.OURS)
        state = said.state() if kind == "quest" else "open"
        self.notes[path], self.said[path] = Note(path, title, kind, state, others, parts, key), said
        return None

    def _names(self, path: str, said: properties.Properties) -> list[str]:
        """Obsidian calls a note by its file. A download has the titles that a file cannot."""
        title = " ".join(bare(basename(path)).split()) or "Untitled"
        others, stated = said.names(), said.first("title")
        if stated and said.first(properties.OURS):
            title = stated
        elif stated and folded(stated) not in map(folded, [title, *others]):
            others.append(stated)
        if any(len(each) > limits.LONGEST_NAME for each in (title, *others)):
            self.warn(path, f"A name is cut to {limits.LONGEST_NAME} characters.")
        if len(others) > limits.MOST_NAMES:
            self.warn(path, f"Only its first {limits.MOST_NAMES} other names are kept.")
        return [x[: limits.LONGEST_NAME].strip() for x in (title, *others[: limits.MOST_NAMES])]

    def index(self) -> None:
        self.root = linking.root_of(self.notes)
        self.note_finder = Finder(self.notes, self.root)
        self.picture_finder = Finder(self.files.pictures, self.root)
        notes = list(self.notes.values())
        self.titles = Counter(folded(each.title) for each in notes)
        self.by_name = {folded(x): each.path for each in notes[::-1] for x in each.other_names}
        self.by_name |= {folded(each.title): each.path for each in notes[::-1]}

    def connect(self, note: Note) -> None:
        said = self.said[note.path]
        stated = [link_syntax.named_by(each) for each in said.words(*properties.PICTURE)]
        note.picture = next(filter(None, (self._picture(x, note) for x in stated)), "")
        # A download says "none" of a page that has pictures only within its text.
        takes_one = said.first("picture") != "none"
        parts = [(self._connected(note, x, takes_one and not y), y) for x, y in note.parts]
        if sum(len(text) for text, _ in parts) > limits.LONGEST_PAGE:
            self.warn(note.path, "It is too long to have its links and pictures put in order.")
        else:
            note.parts = [(text, is_secret) for text, is_secret in parts if text]
        if len(note.links) > limits.MOST_LINKS:
            self.warn(note.path, f"Only the first {limits.MOST_LINKS} links of a passage work.")
        parents = (
            self._note(link_syntax.named_by(x), note) for x in said.words(*properties.PARENT)
        )
        note.parent = next(filter(None, parents), "")
        for typed, x, y in said.markers()[: limits.MOST_MARKERS]:
            if path := self._note(link_syntax.named_by(typed), note):
                note.markers[path] = x, y

    def _connected(self, note: Note, text: str, takes_picture: bool) -> str:
        def change(link: Link) -> str:
            if link.is_picture:
                return self._embed(note, link, takes_picture)
            return self._link(note, link)

        return link_syntax.rewritten(text, change).strip()

    def _note(self, link: Link, source: Note) -> str:
        return self.note_finder.find(link, source.path) or self.by_name.get(folded(link.target), "")

    def _link(self, note: Note, link: Link) -> str:
        """As the journal writes it. One that the journal reads rightly stays as it was typed."""
        if not link.target:
            return link.words or link.heading
        name = bare(link.target)
        is_plain = not link.is_markdown and name == link.target
        if not (path := self._note(link, note)):
            if link.is_markdown and name == link.target:
                return link.typed
            self.nowhere.add(name)
            if is_plain and "/" not in name:
                return link.typed.removeprefix("!")
            return link.to(linking.linkable(name)[-160:], link.words or basename(name))
        is_alone = self.titles[folded(name)] < 2
        if is_plain and is_alone and self.by_name.get(folded(name)) == path:
            note.links[folded(name)] = path
            return link.typed.removeprefix("!")
        title = self.notes[path].title
        if self.titles[folded(title)] > 1 or linking.linkable(title) != title:
            title = linking.linkable(bare(path).removeprefix(f"{self.root}/"))[-160:].strip()
        note.links[folded(title)] = path
        return link.to(title, link.words or basename(name))

    def _embed(self, note: Note, link: Link, takes_picture: bool) -> str:
        if not (path := self._picture(link, note)):
            self.warn(note.path, f"Its picture “{link.target}” is missing, or cannot be read.")
            return f"![[{linking.linkable(basename(link.target))[-160:]}]]"
        if takes_picture and note.picture in ("", path):
            note.picture = path
            return ""
        stem = folded(linking.linkable(splitext(basename(path))[0]))[:100].strip()
        name, number = f"{stem}.webp", 1
        while note.illustrations.get(name, path) != path:
            name = f"{stem} {(number := number + 1)}.webp"
        if name in note.illustrations or len(note.illustrations) < limits.MOST_PICTURES:
            note.illustrations[name] = path
        else:
            self.warn(note.path, f"Only its first {limits.MOST_PICTURES} pictures are kept.")
        return f"![[{name}]]"

    def _picture(self, link: Link, note: Note) -> str:
        path = self.picture_finder.find(link, note.path)
        if path and path not in self.faults:
            self.faults[path] = self._fault(path)
        return "" if self.faults.get(path) else path

    def _fault(self, path: str) -> str:
        if self.files.size(path) > pictures.MOST_MEGABYTES * 2**20:
            return f"That file is over {pictures.MOST_MEGABYTES} MB."
        content = self.files.content(path)
        try:
            pictures.size_of(BytesIO(content))
        except Refusal as refusal:
            return str(refusal)
        return ""

    def parents_first(self) -> dict[str, Note]:
        ordered: dict[str, Note] = {}
        for note in self.notes.values():
            chain: dict[str, Note] = {}
            while note.path not in ordered:
                chain[note.path] = note
                if note.parent in chain:
                    self.warn(note.path, "It would lie within itself, so it lies within nothing.")
                    note.parent = ""
                if not note.parent:
                    break
                note = self.notes[note.parent]
            ordered |= dict(reversed(chain.items()))
        return ordered

    def all_warnings(self) -> list[str]:
        found = list(dict.fromkeys(self.warnings))
        found += [f"{path}: {fault}" for path, fault in self.faults.items() if fault]
        if (more := len(found) - _MOST_WARNINGS) > 0:
            found[_MOST_WARNINGS:] = [f"There are {more:,} more such warnings."]
        shared = {x.title for x in self.notes.values() if self.titles[folded(x.title)] > 1}
        lists: dict[str, Collection[str]] = {
            "Templates are left out": self.files.templates,
            "Files that are neither notes nor pictures are left out": self.files.others,
            "Properties that a page does not have are left out": {
                key for said in self.said.values() for key in said.unread()
            },
            "Several notes have one name, and each becomes a page": shared,
            "Some links lead to no note in this zip": self.nowhere,
        }
        return found + [f"{what}: {_some(names)}." for what, names in lists.items() if names]


def _parted(text: str) -> tuple[properties.Properties, list[tuple[str, bool]]]:
    """Comments are taken out of the front matter before it is read, and come last."""
    front, body = properties.parted(text)
    pieces = front.split("%%")
    comments = pieces[1::2]
    if len(pieces) % 2 == 0:
        rest, _, body = body.partition("%%")
        comments[-1] += rest
    parts = [*secrets.split(body), *((each.strip(), True) for each in comments if each.strip())]
    return properties.read("".join(pieces[::2])), parts


def _some(names: Collection[str]) -> str:
    shown = ", ".join(each[:120] for each in sorted(names)[:_MOST_NAMED])
    return f"{shown} and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else shown
