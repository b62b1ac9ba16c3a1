"""Writing the journal's pages. Every change leaves a version."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import IO

from django.db.models import Q

from campaigns import access as campaign_access
from campaigns import signals
from campaigns.files import pictures
from campaigns.journal import access, history, limits, links, reading, versions
from campaigns.journal.versions import Part, Version
from campaigns.keys import new_key
from campaigns.live import broadcast
from campaigns.models import Block, Command, Link, Membership, Page, PageName
from campaigns.services import foe_pictures, jobs
from campaigns.services.commands import GMS, Write, clean_text, writing
from rules import storage
from rules.refusal import Refusal

MOST_PAGES = limits.MOST_PAGES
LONGEST_PAGE = limits.LONGEST_PAGE
MOST_PARTS = limits.MOST_PARTS
MOST_NAMES = limits.MOST_NAMES
PICTURE_PIXELS = 2000
_STEP = re.compile(r"\[([ xX])\](?=\s)")


def save(
    by: Membership,
    page: Page | None,
    edit: Version,
    once: str = "",
    *,
    base: str = "",
    picture: IO[bytes] | None = None,
    drop_picture: bool = False,
) -> tuple[Page, list[str]]:
    """`base` is the key of the version that the editor began from, so that a later edit survives.

    Also returns what to tell them, if the two edits met.
    """
    content = pictures.shrunk(picture, PICTURE_PIXELS) if picture else None
    with jobs.saved(by.campaign_id, "handouts", content) as name, _writing(by, once) as write:
        page, notes = editable(write, page) if page else new(write), list[str]()
        if began := page.pk and page.versions.filter(key=base).first():
            edit, notes = versions.merged(
                storage.load(Version, began.data), edit, versions.of(page)
            )
        with changing(write, page):
            if name or drop_picture:
                set_picture(write, page, name)
            store(write, page, edit)
        return page, notes


def restore(by: Membership, page: Page, version: str, once: str = "") -> None:
    """Its words come back. Who knows what stays as it is now."""
    with _writing(by, once) as write:
        page = editable(write, page)
        if not any(each.key == version for each in history.of(write.by, page)):
            raise Refusal("That version is not in this page’s history.")
        now = versions.of(page)
        old = storage.load(Version, page.versions.get(key=version).data)
        old = versions.keeping_secrets(old, now)
        with changing(write, page):
            store(write, page, replace(old, parent=now.parent, shared=now.shared))


def tick(by: Membership, page: Page, block: str, step: str, once: str = "") -> None:
    with _writing(by, once) as write:
        page = editable(write, page)
        now = versions.of(page)
        part = next((each for each in now.parts if each.key == block), Part(""))
        lines = part.text.split("\n")
        found = (n for n, line in enumerate(lines) if reading.step_key(line) == step)
        if (number := next(found, None)) is None:
            raise Refusal("That step has been changed meanwhile. This is how it stands now.")
        lines[number] = _STEP.sub(lambda box: "[x]" if box[1] == " " else "[ ]", lines[number], 1)
        ticked = replace(part, text="\n".join(lines))
        with changing(write, page):
            parts = tuple(ticked if each is part else each for each in now.parts)
            store(write, page, replace(now, parts=parts))


def shelve(by: Membership, page: Page, once: str = "", *, archived: bool) -> None:
    with _writing(by, once) as write:
        page = editable(write, page)
        with changing(write, page):
            page.archived = archived
            page.save(update_fields=["archived"])
            if archived:
                page.pins.update(archived=True)


def new(write: Write) -> Page:
    """Not saved yet. A GM's starts hidden."""
    owner = None if write.by.is_gm else write.by
    if write.campaign.pages.filter(owner=owner).count() >= MOST_PAGES:
        raise Refusal(f"You have {MOST_PAGES:,} pages, and that is the most.")
    return Page(campaign=write.campaign, owner=owner)


def editable(write: Write, page: Page) -> Page:
    """As it stands now that the campaign is locked."""
    found = (access.pages(write.by) | access.archived(write.by)).filter(pk=page.pk).first()
    if found is None or not access.may_edit(write.by, found):
        raise Refusal("That page is not yours to change.")
    return found


@contextmanager
def changing(write: Write, page: Page) -> Iterator[None]:
    """Around any change of a page. Only players for whom something changes are told of it."""
    players = list(campaign_access.players(write.campaign))
    before = _copies(page, players)[1] if page.pk else {}
    yield
    version, after = _copies(page, players)
    # A shared pin shows it to a scene's readers, and their history of it begins here.
    readers = {*version.known_by, *(each.key for each in after)} if not page.owner_id else set()
    data = storage.dump(Version, replace(version, known_by=tuple(sorted(readers))))
    page.versions.create(command=write.command, data=data)
    open_text = "\n\n".join(each.text for each in version.parts if not each.secret)
    page.pins.update(title=page.title, text=open_text, picture=page.picture.name or "")
    signals.page_changed.send(Page, write=write, page=page)
    for player in players:
        if before.get(player) != after.get(player):
            broadcast.send_to(player)


def store(write: Write, page: Page, edit: Version) -> None:
    """Within `changing`."""
    title = clean_text(" ".join(edit.title.split()), "The title", 80, required=True)
    others = [clean_text(" ".join(x.split()), "A name", 80) for x in edit.other_names if x.strip()]
    if len(others) > MOST_NAMES:
        raise Refusal(f"A page has at most {MOST_NAMES} other names.")
    if edit.kind not in Page.Kind.values or edit.state not in Page.State.values:
        raise Refusal("That is not a kind of page.")
    page.parent = _parent(write, page, edit.parent)
    page.title, page.sort_title, page.other_names = title, links.name_of(title), others
    page.kind, page.state = edit.kind, edit.state
    if page.owner_id == write.by.pk:
        page.shared = edit.shared
    page.save()
    _store_names(page)
    _store_parts(write, page, list(_parts(page, edit)))


def set_picture(write: Write, page: Page, name: str) -> None:
    """Within `changing`. The old file stays for as long as a post or a sheet shows it."""
    write.afterwards.append(partial(foe_pictures.release, write, page.picture.name))
    page.picture = name


@contextmanager
def _writing(by: Membership, once: str) -> Iterator[Write]:
    with writing(by, Command.Kind.PAGE, once, to=GMS) as write:
        yield write


def _copies(page: Page, players: list[Membership]) -> tuple[Version, dict[Membership, object]]:
    """The page, and what each player who can read it has of it."""
    version, copies = versions.of(page), dict[Membership, object]()
    if access.is_for_gms_alone(page):
        return version, copies
    for player in players:
        known = access.pages(player).filter(pk__in=filter(None, [page.pk, page.parent_id]))
        if page.key in (keys := set(known.values_list("key", flat=True))):
            seen = replace(version, parent=version.parent if version.parent in keys else "")
            copies[player] = history.as_seen(seen, player.key), page.picture.name
    return version, copies


def _parent(write: Write, page: Page, key: str) -> Page | None:
    if page.parent and page.parent.key == key:
        return page.parent
    parent = above = access.pages(write.by).filter(key=key).first()
    if key and parent is None:
        raise Refusal("The page that it lies within is no longer there.")
    seen = {page.pk}
    while above:
        if above.pk in seen:
            raise Refusal("A page cannot lie within itself.")
        seen.add(above.pk)
        above = above.parent
    return parent


def _store_names(page: Page) -> None:
    names = dict.fromkeys(map(links.name_of, [page.title, *page.other_names]))
    old = set(page.names.values_list("name", flat=True))
    # Links that were written before the page was, and have gone by its name until now.
    loose = Link.objects.filter(campaign=page.campaign_id, page=None, name__in=old - names.keys())
    by_a_gm = Q(block__page__owner=None, block__author=None, entry=None)
    by_a_gm |= Q(entry__command__author__role=Membership.Role.GM)
    if page.shared or not page.owner_id:
        (loose if page.shared else loose.filter(by_a_gm)).update(page=page)
    page.names.exclude(name__in=names).delete()
    PageName.objects.bulk_create(PageName(page=page, name=x) for x in names if x not in old)


def _parts(page: Page, edit: Version) -> Iterator[Part]:
    clean_text("".join(each.text for each in edit.parts), "The page", LONGEST_PAGE)
    for part in edit.parts:
        text = clean_text(part.text, "The page", LONGEST_PAGE)
        if text and page.owner_id:
            yield Part(text, key=part.key)
        elif text:
            yield from versions.split(replace(part, text=text))


def _store_parts(write: Write, page: Page, parts: list[Part]) -> None:
    if len(parts) > MOST_PARTS:
        raise Refusal(f"A page has at most {MOST_PARTS} passages and secrets.")
    old = {each.key: each for each in page.blocks.exclude(kind=Block.Kind.NOTE)}
    for position, part in enumerate(parts):
        kind = Block.Kind.SECRET if part.secret else Block.Kind.TEXT
        block = old.pop(part.key, None) or Block(page=page, key=new_key())
        if (block.kind, block.text, block.position) == (kind, part.text, position):
            continue
        is_another_kind = block.kind != kind
        block.kind, block.text, block.position = kind, part.text, position
        if is_another_kind:
            block.shared = not part.secret
        block.save()
        if is_another_kind:
            block.known_by.clear()
        links.record(write.by, block.text, block)
    page.blocks.filter(key__in=old).delete()
