"""Taking one letter from the outbox. It is sent at least once: twice only after a crash."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone

from campaigns.live import broadcast
from campaigns.models import Command, Letter, Notice, Webhook
from campaigns.outbox import discord, mail
from campaigns.outbox.failures import Gone, Later, Misconfigured, Never
from campaigns.services import notices
from campaigns.services.commands import GMS, by_itself

CLAIM = timedelta(minutes=1)
LONGEST_WAIT_SECONDS = 300
PATIENCE = timedelta(days=14)

log = logging.getLogger(__name__)
_last_logged: dict[str, str] = {}


def send_next(channel: str) -> bool:
    letter = _claim(channel)
    if letter is None:
        return False
    try:
        if channel == Letter.Channel.EMAIL:
            _send_by_email(letter)
        else:
            _send_to_discord(letter)
    except Later as later:
        if timezone.now() - letter.created < PATIENCE:
            _put_off(letter, later)
            return True
        log.warning("A notice by %s is given up: %s.", channel, later)
    except Never as never:
        log.warning("A notice by %s is given up: %s.", channel, never)
    letter.delete()
    return True


def _claim(channel: str) -> Letter | None:
    now, letters = timezone.now(), Letter.objects.filter(channel=channel)
    due = letters.filter(due__lte=now).select_related("campaign", "notice__member__user")
    if channel == Letter.Channel.DISCORD:
        # Only a campaign's oldest, which keeps the order and makes a 429 hold up all of them.
        earlier = letters.filter(campaign=OuterRef("campaign"), pk__lt=OuterRef("pk"))
        due = due.exclude(Exists(earlier.exclude(only_pings=True, failures=0)))
    else:
        # Only a batch's oldest, which takes the others along, so that two senders cannot share it.
        batch = letters.filter(notice__member=OuterRef("notice__member"), batch=OuterRef("batch"))
        due = due.exclude(Exists(batch.exclude(batch="").filter(pk__lt=OuterRef("pk"))))
    letter = due.order_by("due", "pk").first()
    won = letter and letters.filter(pk=letter.pk, due=letter.due).update(due=now + CLAIM)
    return letter if won else None


def _put_off(letter: Letter, later: Later) -> None:
    seconds = later.seconds or min(2 ** min(letter.failures + 1, 10), LONGEST_WAIT_SECONDS)
    is_news = not letter.failures or _last_logged.get(letter.channel) != str(later)
    if is_news and later.seconds is None:
        log.warning("A notice by %s will be tried again: %s.", letter.channel, later)
        _last_logged[letter.channel] = str(later)
    due = timezone.now() + timedelta(seconds=seconds)
    if isinstance(later, Misconfigured):
        # A wrong password, tried once for each letter, would get the account locked.
        due = timezone.now() + timedelta(seconds=LONGEST_WAIT_SECONDS)
        Letter.objects.filter(channel=letter.channel, due__lt=due).update(due=due)
    Letter.objects.filter(pk=letter.pk).update(due=due, failures=letter.failures + 1)


def _send_by_email(letter: Letter) -> None:
    assert letter.notice is not None
    member, letters = letter.notice.member, [letter]
    if letter.batch:
        batch = Letter.objects.filter(notice__member=member, batch=letter.batch)
        others = batch.filter(due__lte=timezone.now()).exclude(pk=letter.pk).order_by("pk")
        letters += others.select_related("notice__member", "notice__entry")
    is_digest = letter.batch == Letter.DIGEST
    only_waiting = is_digest or member.holds_mail
    news = [
        notice
        for notice in (each.notice for each in letters)
        if notice and _stands(notice, letter.channel) and (notice.waiting or not only_waiting)
    ]
    if news and mail.address_of(member) and (is_digest or not _has_unread_email(letter.notice)):
        mail.send(letter, notices.with_titles(member, news))
        Notice.objects.filter(pk__in=[each.pk for each in news]).update(emailed=True)
    Letter.objects.filter(pk__in=[each.pk for each in letters[1:]]).delete()


def _has_unread_email(notice: Notice) -> bool:
    """A scene sends one email, and no other until it has been read."""
    unread = notice.member.notices.filter(waiting=True, kind__in=Notice.TO_READ, emailed=True)
    return notice.kind in Notice.TO_READ and unread.filter(scene=notice.scene_id).exists()


def _stands(notice: Notice, channel: str) -> bool:
    """Much can change while a letter waits."""
    is_news = notice.waiting or notice.kind not in Notice.LAPSING
    return (
        is_news and notices.wants(notice.member, notice.kind, channel) and notices.may_read(notice)
    )


def _send_to_discord(letter: Letter) -> None:
    webhook = Webhook.objects.filter(campaign=letter.campaign, failure="").first()
    if webhook is None:
        return
    about = Notice.objects.filter(pk__in=letter.about).exclude(scene__cast_only=True)
    standing = [each for each in about.order_by("pk") if _stands(each, letter.channel)]
    users = (each.member.user for each in standing)
    pinged = [user.discord_id for user in users if user and user.is_active and user.discord_id]
    if (letter.about and not standing) or (letter.only_pings and not pinged):
        return
    # News whose first post has been removed now leads to the next.
    path = standing[0].path if standing else letter.path
    try:
        discord.send(webhook.url, letter.text, path and settings.SITE_URL + path, pinged)
    except Gone as gone:
        _stop(webhook, str(gone))
    except Later as later:
        _note(webhook, f"{later}. Messages wait, and are tried again.")
        raise
    except Never as never:
        _note(webhook, f"{never}, so the last message was dropped.")
        raise
    else:
        _note(webhook, "")


def _note(webhook: Webhook, trouble: str) -> None:
    """For the GMs' page. It is the state of the outbox, and no part of the campaign's history."""
    if trouble != webhook.trouble:
        Webhook.objects.filter(pk=webhook.pk, url=webhook.url).update(trouble=trouble[:200])
        broadcast.send(broadcast.Change(webhook.campaign_id, everyone=False))


def _stop(webhook: Webhook, why: str) -> None:
    with by_itself(webhook.campaign_id, Command.Kind.WEBHOOK, to=GMS) as write:
        # Unless the GM has given another address meanwhile.
        if Webhook.objects.filter(pk=webhook.pk, url=webhook.url).update(failure=why[:200]):
            write.campaign.letters.filter(channel=Letter.Channel.DISCORD).delete()
            text = f"{why}, so nothing more is sent to the webhook. Mend it, or give a new address."
            path = reverse("notices", args=[webhook.campaign_id])
            kind = Notice.Kind.STOPPED
            notices.notify(
                write, notices.gms(write), kind, "webhook", write.command.key, text, path
            )
