"""Notices of posts: a whisper, an @name, and news in a scene that one follows.

None of them quotes its post, which can be edited or removed after an email has gone.
"""

from collections.abc import Collection
from typing import TypeAlias

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.dispatch import receiver
from django.urls import reverse

from campaigns import access, signals
from campaigns.live import broadcast
from campaigns.models import Command, FeedEntry, Following, Membership, Notice, Scene
from campaigns.services import notices
from campaigns.services.commands import Write

Kind: TypeAlias = Notice.Kind


def followers(scene: Scene) -> QuerySet[Membership]:
    """Until they choose: the GMs, the cast, and whoever has posted there for all to read."""
    posts = _open_posts(scene).filter(command__author=OuterRef("pk"))
    by_default = Q(role=Membership.Role.GM) | Q(pk__in=scene.cast.all()) | Q(Exists(posts))
    chosen = scene.followings.filter(member=OuterRef("pk")).values("follows")
    present = access.readers(scene).exclude(user=None)
    return present.alias(follows=Coalesce(Subquery(chosen), by_default)).filter(follows=True)


def follow(member: Membership, scene: Scene, *, follows: bool = True) -> None:
    """A preference of the reader's, and no part of the campaign's history."""
    Following.objects.update_or_create(member=member, scene=scene, defaults={"follows": follows})
    if not follows:
        member.notices.filter(scene=scene, kind=Kind.POST).delete()
    broadcast.send_to(member)


def tell(write: Write, entry: FeedEntry, named: Collection[Membership]) -> None:
    """Each reader gets the notice that says most: a whisper, else their name, else news."""
    scene, said = entry.scene, write.post
    readers = [each for each in _readers(entry) if each != write.by]
    who = (said.speaker if said else "") or write.by.name

    to = said.whisper_to if said else None
    # A player's whisper to one GM is for all of them.
    to_gms = to and to.is_gm and not write.by.is_gm
    whispered = [each for each in readers if each == to or (to_gms and each.is_gm)]
    does = "whispers to you" if entry.text else "shows you something in private"
    _notify(write, entry, whispered, Kind.WHISPER, f"{who} {does} in {scene}.")
    named = [each for each in readers if each in named and each not in whispered]
    _notify(write, entry, named, Kind.MENTION, f"{who} names you in {scene}.")
    if not (entry.text and entry.audience == FeedEntry.Audience.TABLE):
        return

    news = Notice.objects.filter(scene=scene, kind=Kind.POST)
    told = [
        each.pk
        for each in named
        if all(
            notices.wants(each, Kind.MENTION, way) for way in (notices.APP, notices.Channel.EMAIL)
        )
    ]
    untold = followers(scene).exclude(pk__in=[write.by.pk, *told])
    if members := list(untold.exclude(pk__in=news.filter(waiting=True).values("member"))):
        # One row for each follower, however long the scene runs.
        news.filter(member__in=members).delete()
        _notify(write, entry, members, Kind.POST, f"New posts in {scene}.")


def revise(entry: FeedEntry, named: Collection[Membership]) -> None:
    """An edit takes notices back, and makes none."""
    if entry.text:
        Notice.objects.filter(entry=entry, kind=Kind.MENTION).exclude(member__in=named).delete()
    else:
        retract(entry.command)


def retract(command: Command) -> None:
    """It has been undone, or its words removed. Words outlive an undo, and so do their notices.

    News of later posts in its scene still waits.
    """
    found = Notice.objects.filter(entry__command=command, entry__text="")
    for news in found.filter(kind=Kind.POST, waiting=True).select_related("entry__scene"):
        assert news.entry is not None
        later = _open_posts(news.entry.scene).filter(pk__gt=news.entry.pk)
        later = later.exclude(text="").exclude(command__author=news.member_id)
        if entry := later.order_by("pk").first():
            Notice.objects.filter(pk=news.pk).update(entry=entry, path=_path(entry))
    found.delete()


@receiver(signals.recast)
def forget_a_closed_scene(scene: Scene, **_: object) -> None:
    Notice.objects.filter(scene=scene).exclude(member__in=access.readers(scene)).delete()


def _open_posts(scene: Scene) -> QuerySet[FeedEntry]:
    return scene.entries.filter(audience=FeedEntry.Audience.TABLE).exclude(voice="")


def _readers(entry: FeedEntry) -> QuerySet[Membership]:
    present = access.readers(entry.scene).exclude(user=None)
    if entry.audience == FeedEntry.Audience.TABLE:
        return present
    is_private = entry.audience == FeedEntry.Audience.PRIVATE
    ends = [end for end in (entry.confidant_id, entry.whisperer_id) if end and is_private]
    return present.filter(Q(role=Membership.Role.GM) | Q(pk__in=ends))


def _path(entry: FeedEntry) -> str:
    return reverse("log-entry-in-scene", args=[entry.scene.campaign_id, entry.command.key])


def _notify(
    write: Write, entry: FeedEntry, members: list[Membership], kind: Notice.Kind, text: str
) -> None:
    # Even a bare ping would show the channel that someone has been told a secret.
    is_public = write.is_public and entry.audience == FeedEntry.Audience.TABLE
    notices.notify(
        write,
        members,
        kind,
        entry.scene.key,
        f"{kind} {write.command.key}",
        text,
        _path(entry),
        in_public=text if is_public else "",
        only_pings=True,
        scene=entry.scene,
        entry=entry,
    )
