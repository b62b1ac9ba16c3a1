"""The GM tells players of a page or a secret, shows them one, or takes that back."""

import json
from collections.abc import Collection

from django.db import transaction
from django.urls import reverse

from campaigns import access as campaign_access
from campaigns.journal import access
from campaigns.live import broadcast
from campaigns.models import Block, Command, FeedEntry, Membership, Notice, Page, Reveal, Scene
from campaigns.services import feed, notices, pages, undoing
from campaigns.services.commands import GMS, Readers, Write, writing
from rules.refusal import Refusal


@transaction.atomic
def set_readers(
    gm: Membership,
    page: Page,
    secret: str = "",
    once: str = "",
    *,
    everyone: bool = False,
    tell: Collection[str] = (),
    hide_from: Collection[str] = (),
) -> None:
    """`tell` and `hide_from` are members' keys. Each who is told gets a command of their own."""
    players = campaign_access.players(gm.campaign).filter(key__in=tell)
    for player in [None] if everyone else players:
        readers = Readers.gms_and(player) if player else Readers.of_scene(None)
        with writing(gm, Command.Kind.REVEAL, once, gm_only=True, to=readers) as write:
            _reveal(write, _gms_page(write, page), secret, player)
        once = ""
    if hide_from and not everyone:
        with writing(gm, Command.Kind.PAGE, once, gm_only=True, to=GMS) as write:
            page = _gms_page(write, page)
            with pages.changing(write, page):
                _hide(write, _secret(page, secret) if secret else page, hide_from)
            for notice in Notice.objects.filter(entry__page=page, member__key__in=hide_from):
                if not notices.may_read(notice):
                    notice.delete()


def show(gm: Membership, page: Page, scene: Scene | None = None, once: str = "") -> None:
    """It opens on the screens of a scene's readers, and stays in that scene."""
    with writing(gm, Command.Kind.SHOW, once, gm_only=True, to=Readers.of_scene(scene)) as write:
        feed.enter(write, scene)
        page = pages.editable(write, page)
        if page.archived or (page.owner_id and not page.shared):
            raise Refusal("That page is private, or has been put away.")
        readers = campaign_access.readers(write.scene or feed.table_scene(write.campaign.pk))
        players = list(readers.filter(role=Membership.Role.PLAYER))
        with pages.changing(write, page):
            for player in [None] if write.is_public else players:
                _grant(write, page, player)
        _tell(write, page, "The GM shows a page of the journal.")
        gesture = json.dumps({"show": reverse("page-shown", args=[page.campaign_id, page.key])})
        keys = [each.key for each in players]
        broadcast.send(broadcast.Change(page.campaign_id, False, keys, gesture=gesture))


def undo(write: Write, command: Command) -> None:
    if hasattr(command, "undone_by"):
        raise Refusal("That has been undone already.")
    undoing.record(write, command)
    for reveal in command.reveals.select_related("page").order_by("-id"):
        page = reveal.page
        what = page.blocks.filter(key=reveal.block).first() if reveal.block else page
        with pages.changing(write, page):
            if what and reveal.member:
                what.known_by.remove(reveal.member)
            elif what and not (isinstance(what, Block) and what.kind == Block.Kind.TEXT):
                _take_from_everyone(what, reveal)


def _take_from_everyone(what: Page | Block, reveal: Reveal) -> None:
    if not what.shared:
        # Hiding it from one player listed all the others. Those who were told in person stay.
        own = Reveal.objects.filter(page=reveal.page, block=reveal.block, command__undone_by=None)
        what.known_by.set(what.known_by.filter(pk__in=own.values("member")))
    what.shared = False
    what.save(update_fields=["shared"])


def _gms_page(write: Write, page: Page) -> Page:
    page = pages.editable(write, page)
    if page.owner_id or page.archived:
        raise Refusal("Only a GM’s page that is in the journal can be revealed.")
    return page


def _secret(page: Page, key: str) -> Block:
    if (found := page.blocks.filter(kind=Block.Kind.SECRET, key=key).first()) is None:
        raise Refusal("That secret is no longer on the page.")
    return found


def _reveal(write: Write, page: Page, secret: str, player: Membership | None) -> None:
    """A secret cannot be read without its page, so they learn of that too."""
    with pages.changing(write, page):
        is_news = False
        if not (secret and player and access.pages(player).filter(pk=page.pk).exists()):
            is_news = _grant(write, page, player)
        if secret:
            is_news |= _grant(write, _secret(page, secret), player)
    if is_news:
        _tell(write, page, f"The GM reveals {'a secret' if secret else 'a page'}.")
    else:
        write.tell(GMS)


def _grant(write: Write, what: Page | Block, player: Membership | None) -> bool:
    if what.shared or (player and what.known_by.contains(player)):
        return False
    if player:
        what.known_by.add(player)
    else:
        what.shared = True
        what.save(update_fields=["shared"])
    page, block = (what.page, what.key) if isinstance(what, Block) else (what, "")
    Reveal.objects.create(command=write.command, page=page, block=block, member=player)
    return True


def _hide(write: Write, what: Page | Block, keys: Collection[str]) -> None:
    if what.shared:
        what.known_by.add(
            *write.campaign.members.filter(role=Membership.Role.PLAYER, has_left=False)
        )
        what.shared = False
        what.save(update_fields=["shared"])
    what.known_by.remove(*write.campaign.members.filter(key__in=keys))


def _tell(write: Write, page: Page, text: str) -> None:
    feed.announce(write, text)
    FeedEntry.objects.filter(command=write.command).update(page=page)
    # It names no title, since the page may be renamed or hidden again.
    entry, told = write.command.feed_entry, {each.member for each in write.command.reveals.all()}
    notices.notify(
        write,
        [each for each in campaign_access.players(write.campaign) if told & {None, each}],
        Notice.Kind.REVEAL,
        page.key,
        write.command.key,
        text,
        page.get_absolute_url(),
        in_public=text if write.is_public else "",
        only_pings=True,
        scene=entry.scene,
        entry=entry,
    )
