"""What an import would do to the pages that are there already."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from posixpath import basename

from django.db.models import Q
from django.db.models.fields.files import FieldFile

from campaigns.files import uploads
from campaigns.journal import access, limits, link_syntax, versions
from campaigns.journal.vault.linking import folded
from campaigns.journal.vault.reading import Note, Vault
from campaigns.journal.versions import Part, Version
from campaigns.models import Membership, Origin, Page
from rules.refusal import Refusal
from rules.words import count

# Of its words, for a secret to count as the same one after an edit.
_ALIKE = 0.8


@dataclass(frozen=True)
class Line:
    """Of the preview."""

    note: Note
    verdict: str
    remarks: Sequence[str] = ()


def pages_for(gm: Membership, vault: Vault) -> dict[str, Page]:
    """By each note's path: the page that it was downloaded from, or that it became before."""
    rows = (access.pages(gm) | access.archived(gm)).select_related("origin")
    free = {page.key: page for page in rows}
    found = {x.path: free.pop(x.key) for x in vault.notes.values() if x.key in free}
    by_path = {folded(x.origin.path): x.key for x in free.values() if hasattr(x, "origin")}
    for path in vault.notes:
        if path not in found and (key := by_path.pop(folded(path), "")):
            found[path] = free[key]
    # What is left may have been moved, or zipped within another folder.
    namesakes = defaultdict(list)
    for old in by_path:
        namesakes[basename(old)].append(old)
    for path in vault.notes:
        if path not in found and (olds := namesakes[basename(new := folded(path))]):
            old = max(olds, key=lambda each: len({*each.split("/")} & {*new.split("/")}))
            olds.remove(old)
            found[path] = free[by_path[old]]
    total = gm.campaign.pages.filter(owner=None).count() + len(vault.notes) - len(found)
    if total > limits.MOST_PAGES:
        raise Refusal(f"That would make {total:,} pages, and {limits.MOST_PAGES:,} is the most.")
    return found


def digest(note: Note) -> str:
    said = (note.title, note.kind, note.state, note.other_names, note.parts)
    places = (basename(note.parent), *note.markers.values())
    return hashlib.sha256(repr((said, places)).encode()).hexdigest()


def is_as_before(note: Note, page: Page) -> bool:
    """Such a note leaves its page alone, with whatever has been done to that since."""
    return hasattr(page, "origin") and page.origin.digest == digest(note)


def parts_for(note: Note, old: Sequence[Part]) -> tuple[Part, ...]:
    """Each with the key of the block that it takes over, and so with those who know that."""
    read = Version(note.title, parts=tuple(Part(text, secret) for text, secret in note.parts))
    kept = versions.keeping_secrets(read, replace(read, parts=tuple(old)))
    parts = [Part(each.text, each.secret) for each in kept.parts]
    secrets = [each for each in old if each.secret]
    words = {each.text: _words(each.text) for each in (*secrets, *parts) if each.secret}
    for least in (1, _ALIKE):
        for number, part in enumerate(parts):
            if part.secret and not part.key and secrets:
                scores = [_likeness(words[x.text], words[part.text], least) for x in secrets]
                if max(scores) >= least:
                    parts[number] = replace(secrets.pop(scores.index(max(scores))), text=part.text)
    keys = (each.key for each in old if not each.secret)
    return tuple(x if x.secret else replace(x, key=next(keys, "")) for x in parts)


def preview(gm: Membership, vault: Vault) -> list[Line]:
    pages = pages_for(gm, vault)
    is_read = Q(shared=True) | Q(known_by__isnull=False) | Q(pins__shared=True)
    known = set(access.pages(gm).filter(is_read).values_list("pk", flat=True))
    others = {x.sort_title for x in set(access.pages(gm)) - set(pages.values())}
    lines = []
    for path, note in vault.notes.items():
        if page := pages.get(path):
            parent = pages[note.parent].key if note.parent in pages else note.parent
            lines.append(_line(vault, note, page, parent, is_known=page.pk in known))
        else:
            remarks = ["Another page has this title, and stays."] * (folded(note.title) in others)
            lines.append(Line(note, "new", remarks))
    order = ["changed", "new", "the same"]
    return sorted(lines, key=lambda x: (order.index(x.verdict), not x.remarks, x.note.path))


def _line(vault: Vault, note: Note, page: Page, parent: str, *, is_known: bool) -> Line:
    if page.owner_id:
        return Line(note, "the same", ["A player’s page is never changed."])
    origin, remarks = getattr(page, "origin", Origin(path=note.path)), []
    stamp = vault.files.stamp(note.picture) if note.picture else ""
    if stamp != origin.stamp and stamp != stamp_of(page.picture):
        remarks.append("Its picture changes.")
    if is_as_before(note, page):
        return Line(note, "changed" if remarks else "the same", remarks)
    now = versions.of(page)
    parts = parts_for(note, now.parts)
    said = (note.title, note.kind, tuple(note.other_names), _outline(parts))
    is_in_place = parent in ("", now.parent) and note.state == now.state
    if is_in_place and said == (now.title, now.kind, now.other_names, _outline(now.parts)):
        return Line(note, "changed" if remarks else "the same", remarks)
    if basename(origin.path) == basename(note.path) and origin.path != note.path:
        remarks.append(f"It came from {origin.path}.")
    if is_known:
        remarks.append("Players can read this page, and will see its new text.")
    new = {each.key: each.text for each in parts}
    told = [each for each in now.parts if each.secret and (each.shared or each.known_by)]
    if reworded := sum(new.get(each.key, each.text) != each.text for each in told):
        remarks.append(f"They still know {count(reworded, 'secret')}, in new words.")
    if gone := sum(each.key not in new for each in told):
        remarks.append(f"They lose {count(gone, 'secret')}, removed or rewritten.")
    if page.archived:
        remarks.append("It stays put away.")
    return Line(note, "changed", remarks)


def _outline(parts: Sequence[Part]) -> tuple[str, list[str]]:
    open_text = "\n\n".join(each.text for each in parts if not each.secret)
    return open_text, [each.text for each in parts if each.secret]


def _words(text: str) -> list[str]:
    """As a reader sees them, so that a link may be written in another way."""
    return link_syntax.rewritten(text, lambda link: link.words or link.target).split()


def _likeness(old: list[str], new: list[str], least: float) -> float:
    if old == new or least == 1:
        return old == new
    matcher = SequenceMatcher(None, old, new)
    return matcher.ratio() if matcher.quick_ratio() >= least else 0


def stamp_of(picture: FieldFile) -> str:
    """As `Files.stamp` gives it for this picture in a download."""
    content = uploads.content(picture)
    return f"{zlib.crc32(content)}-{len(content)}" if content else ""
