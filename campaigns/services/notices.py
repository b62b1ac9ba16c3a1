"""Telling people what waits for them. Nothing is sent here: `campaigns.outbox` does that later."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from campaigns import access
from campaigns.journal import access as journal
from campaigns.journal import reading
from campaigns.live import broadcast, workers
from campaigns.models import Command, FeedEntry, Letter, Membership, Notice, Scene, Webhook
from campaigns.outbox import discord
from campaigns.services.commands import GMS, Write, writing
from rules.refusal import Refusal

Channel = Letter.Channel
APP = "app"
HOLD = timedelta(minutes=5)
TIME_TO_READ = timedelta(seconds=30)
"""Whoever has the scene open has read the post by then, and gets no letter."""


def gms(write: Write) -> list[Membership]:
    return list(access.present(write.campaign).filter(role=Membership.Role.GM))


def wants(member: Membership, kind: str, channel: str) -> bool:
    return f"{kind} {channel}" not in member.muted


def notify(
    write: Write,
    members: Iterable[Membership],
    kind: Notice.Kind,
    subject: str,
    occasion: str,
    text: str,
    path: str,
    *,
    in_public: str = "",
    only_pings: bool = False,
    scene: Scene | None = None,
    entry: FeedEntry | None = None,
) -> None:
    """`in_public` is what Discord may be told, if anything.

    With `only_pings`, Discord is told only if that pings someone. A notice is sent only to those
    who can still read its `scene` and its `entry`.
    """
    named = []
    for member in members:
        if member.user_id is None:
            continue
        told = {"member": member, "subject": subject, "occasion": occasion}
        if Notice.objects.filter(**told).update(waiting=True, text=text[:500]):
            continue
        notice = Notice.objects.create(
            **told, kind=kind, text=text[:500], path=path, scene=scene, entry=entry
        )
        # Whoever has just acted is at the table, and needs no letter.
        if member == write.by and not write.command.automatic:
            continue
        if wants(member, kind, Channel.DISCORD):
            named.append(notice)
        if settings.EMAIL_HOST and wants(member, kind, Channel.EMAIL):
            _post(write, channel=Channel.EMAIL, notice=notice, **_timing(notice))
    if not (in_public and _webhook(write)):
        return
    if only_pings:
        named = [each for each in named if each.member.user and each.member.user.discord_id]
    if named:
        _post(
            write,
            channel=Channel.DISCORD,
            text=in_public,
            path=path,
            about=[each.pk for each in named],
            only_pings=only_pings,
            due=timezone.now() + _time_to_read(kind),
        )


def _timing(notice: Notice) -> dict[str, object]:
    """When its email is due, and with which others."""
    member = notice.member
    if member.digest_hour is not None:
        return {"batch": Letter.DIGEST, "due": next_digest(member.digest_hour, member.digest_zone)}
    wait = HOLD if member.holds_mail else _time_to_read(notice.kind)
    batch = notice.scene.key if notice.scene and notice.kind in Notice.TO_READ else ""
    return {"batch": batch, "due": timezone.now() + wait}


def _time_to_read(kind: str) -> timedelta:
    return TIME_TO_READ if kind in Notice.TO_READ else timedelta()


def next_digest(hour: int, zone: str) -> datetime:
    now = timezone.now()
    # An archive may name a zone that this server does not know.
    with suppress(KeyError, ValueError, OSError):
        now = now.astimezone(ZoneInfo(zone))
    today = now.replace(hour=hour, minute=0, second=0, microsecond=0, fold=0)
    return today if today > now else today + timedelta(days=1)


def about(write: Write, *subjects: str) -> QuerySet[Notice]:
    members = write.campaign.members.values("pk")
    return Notice.objects.filter(subject__in=subjects, member__in=members)


def settle(write: Write, *subjects: str) -> None:
    """They wait no longer."""
    about(write, *subjects).filter(waiting=True).update(waiting=False)


def may_read(notice: Notice) -> bool:
    """Whether its member is still there, and still may know what it tells of."""
    member, entry = notice.member, notice.entry
    if member.user_id is None:
        return False
    if entry and notice.kind == Notice.Kind.REVEAL:
        return reading.learned(member).filter(command=entry.command_id).exists()
    if entry:
        return access.entries(member).filter(pk=entry.pk).exists()
    return not notice.scene_id or access.scenes(member).filter(pk=notice.scene_id).exists()


def with_titles(member: Membership, found: Iterable[Notice]) -> list[Notice]:
    """A reveal's notice stores no title. It shows the one that its member may read now."""
    found = list(found)
    revealed = {each.subject for each in found if each.kind == Notice.Kind.REVEAL}
    titles = dict(journal.pages(member).filter(key__in=revealed).values_list("key", "title"))
    for each in found:
        if each.kind == Notice.Kind.REVEAL and each.subject in titles:
            each.text = f"{each.text.removesuffix('.')}: {titles[each.subject]}"
    return found


def relays_log(write: Write) -> bool:
    webhook = _webhook(write)
    return webhook is not None and webhook.sends_log


def relay_log(write: Write, text: str, path: str) -> None:
    if relays_log(write):
        _post(write, channel=Channel.DISCORD, text=text, path=path)


def choose(member: Membership, muted: Collection[str], *, holds_mail: bool) -> None:
    """A preference of the reader's, and no part of the campaign's history."""
    Membership.objects.filter(pk=member.pk).update(muted=sorted(muted), holds_mail=holds_mail)


@transaction.atomic
def choose_digest(member: Membership, hour: int | None, zone: str = "") -> None:
    """With no hour, emails come one by one. Those that wait follow the new choice."""
    if hour is not None and not 0 <= hour <= 23:
        raise Refusal("Choose an hour from 0 to 23.")
    seat = Membership.objects.filter(pk=member.pk)
    if seat.filter(digest_hour=hour).exists():
        return
    seat.update(digest_hour=hour, digest_zone="" if hour is None else zone)
    letters = Letter.objects.filter(notice__member=member)
    if hour is None:
        letters.update(due=timezone.now())
    else:
        letters.update(batch=Letter.DIGEST, due=next_digest(hour, zone))


@transaction.atomic
def stop_mail(member: Membership, kinds: Iterable[str]) -> None:
    member = Membership.objects.select_for_update().get(pk=member.pk)
    muted = {*member.muted, *(f"{kind} {Channel.EMAIL}" for kind in kinds)}
    choose(member, muted, holds_mail=member.holds_mail)
    broadcast.send_to(member)


def dismiss(member: Membership) -> None:
    member.notices.filter(waiting=True).update(waiting=False)
    broadcast.send_to(member)


def set_webhook(gm: Membership, url: str, once: str = "", *, sends_log: bool = False) -> None:
    """With no address, the present one stays. A greeting shows at once whether it works."""
    with writing(gm, Command.Kind.WEBHOOK, once, gm_only=True, to=GMS) as write:
        old = getattr(write.campaign, "webhook", None)
        url = discord.checked(url.strip() or (old.url if old else ""))
        values = {"url": url, "sends_log": sends_log, "failure": ""}
        if old and (old.failure or old.url != url):
            values["trouble"] = ""
            # What waited for the old address need wait no longer.
            write.campaign.letters.filter(channel=Channel.DISCORD, failures__gt=0).update(
                due=timezone.now(), failures=0
            )
        Webhook.objects.update_or_create(campaign=write.campaign, defaults=values)
        settle(write, "webhook")
        if old is None or old.failure or old.url != url:
            text = f"Notices from {write.campaign} will come here."
            _post(write, channel=Channel.DISCORD, text=text, path=write.campaign.get_absolute_url())


def drop_webhook(gm: Membership, once: str = "") -> None:
    with writing(gm, Command.Kind.WEBHOOK, once, gm_only=True, to=GMS) as write:
        if not Webhook.objects.filter(campaign=write.campaign).delete()[0]:
            raise Refusal("There is no webhook.")
        write.campaign.letters.filter(channel=Channel.DISCORD).delete()
        settle(write, "webhook")


def _webhook(write: Write) -> Webhook | None:
    webhook = getattr(write.campaign, "webhook", None)
    return webhook if webhook and not webhook.failure else None


def _post(write: Write, **fields: object) -> None:
    Letter.objects.create(campaign=write.campaign, **fields)
    transaction.on_commit(workers.wake)
