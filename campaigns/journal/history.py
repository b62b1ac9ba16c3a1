"""A page's earlier versions. A player gets only what they could see then, and still can."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from campaigns.journal import access, links, reading, versions
from campaigns.journal.versions import Part, Version
from campaigns.models import Block, Membership, Page
from rules import storage

MOST = 50


@dataclass(frozen=True)
class Earlier:
    key: str
    author: str
    when: datetime | None
    title: str
    passages: list[reading.Passage]


def of(member: Membership, page: Page) -> list[Earlier]:
    """Newest first. A version in which nothing changed for this reader is left out."""
    as_read = reader(member, page)
    rows = page.versions.select_related("command__author").order_by("-id")
    found: list[tuple[Version, Earlier]] = []
    for row in rows.iterator(chunk_size=20):
        version = storage.load(Version, row.data)
        if not was_shown(member, page, version):
            continue
        seen = as_read(version)
        seen = Version(seen.title, parts=tuple(Part(p.text, p.secret) for p in seen.parts))
        if found and found[-1][0] == seen:
            found.pop()
        elif len(found) == MOST:
            break
        author, when = (row.command.author.name, row.command.created) if row.command else ("", None)
        key = row.key if access.may_edit(member, page) else ""
        found.append((seen, Earlier(key, author, when, seen.title, [])))
    texts = {n: "\n\n".join(p.text for p in seen.parts) for n, (seen, _) in enumerate(found)}
    known = links.addresses(member, texts)
    return [
        replace(earlier, passages=[passage(each, known.get(n, ())) for each in seen.parts])
        for n, (seen, earlier) in enumerate(found)
    ]


def reader(member: Membership, page: Page) -> Callable[[Version], Version]:
    """What this member may read today of any version of the page."""
    if member.is_gm:
        return lambda version: version
    secrets = access.blocks(member).filter(page=page, kind=Block.Kind.SECRET)
    now, still_known = versions.of(page), set(secrets.values_list("key", flat=True))
    return lambda version: as_seen(versions.keeping_secrets(version, now), member.key, still_known)


def passage(part: Part, urls: links.Addresses) -> reading.Passage:
    return reading.Passage(reading.drawn(part.text, urls), "secret" if part.secret else "text")


def as_seen(version: Version, reader: str, still_known: set[str] | None = None) -> Version:
    """Without the secrets that this player was not told, and without the seams that they leave."""
    parts: list[Part] = []
    for each in version.parts:
        if each.secret:
            was_told = each.shared or reader in each.known_by
            if was_told and (still_known is None or each.key in still_known):
                parts.append(Part(each.text, secret=True, shared=each.shared))
        elif parts and not parts[-1].secret:
            parts[-1] = Part(f"{parts[-1].text}\n\n{each.text}")
        else:
            parts.append(Part(each.text))
    return replace(version, parts=tuple(parts), known_by=())


def was_shown(member: Membership, page: Page, version: Version) -> bool:
    is_theirs = page.owner_id == member.pk and not member.is_borrowed
    is_gms = member.is_gm and page.owner_id is None
    return is_theirs or is_gms or version.shared or member.key in version.known_by
