from django.db import models
from django.db.models import Q
from django.utils import timezone

from campaigns.keys import key_field
from campaigns.models.campaign import Campaign, Membership
from campaigns.models.scenes import FeedEntry, Scene


class Notice(models.Model):
    """Something that waits for a member, or once did."""

    class Kind(models.TextChoices):
        TURN = "turn", "Your turn"
        TEST = "test", "A test called for"
        CHOICE = "choice", "A choice waiting"
        DEADLINE = "deadline", "A deadline near or past"
        WHISPER = "whisper", "A whisper to you"
        MENTION = "mention", "Your @name in a post"
        POST = "post", "New posts in a scene you follow"
        REVEAL = "reveal", "A page or secret revealed"
        RETURNED = "returned", "A sheet sent back"
        SHEET = "sheet", "A sheet to approve"
        PROMPT = "prompt", "A question for the GM"
        CLOCK = "clock", "A clock is full"
        SCHEME = "scheme", "News of a scheme"
        STOPPED = "stopped", "Something has stopped"

    FOR_GMS = (Kind.SHEET, Kind.PROMPT, Kind.CLOCK, Kind.STOPPED)
    # These ask only to be read, so reading settles them.
    TO_READ = (Kind.WHISPER, Kind.MENTION, Kind.POST, Kind.REVEAL)
    # Once one of these is settled, it is not worth a letter.
    LAPSING = (*TO_READ, Kind.TEST, Kind.RETURNED, Kind.PROMPT)

    member = models.ForeignKey(Membership, models.CASCADE, related_name="notices", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    # The key of what it is about, and which time this is. Each is told once.
    subject = models.CharField(max_length=40)
    occasion = models.CharField(max_length=80)
    text = models.CharField(max_length=500)
    path = models.CharField(max_length=200)
    # What it tells of, which its member must still be able to read when a letter is sent.
    scene = models.ForeignKey(Scene, models.CASCADE, null=True, blank=True, related_name="+")
    entry = models.ForeignKey(FeedEntry, models.CASCADE, null=True, blank=True, related_name="+")
    waiting = models.BooleanField(default=True)
    emailed = models.BooleanField(default=False, db_default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "subject", "occasion"], name="told_once")
        ]
        indexes = [
            models.Index(fields=["member"], condition=Q(waiting=True), name="notices_waiting"),
            models.Index(fields=["subject"], condition=Q(waiting=True), name="subjects_waiting"),
        ]

    def __str__(self) -> str:
        return self.text


class Following(models.Model):
    """Someone's own choice to follow a scene or not, which counts before the default."""

    member = models.ForeignKey(Membership, models.CASCADE, related_name="followings")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="followings")
    follows = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "scene"], name="one_following")]

    def __str__(self) -> str:
        return f"{self.member} {'follows' if self.follows else 'does not follow'} {self.scene}"


class Webhook(models.Model):
    """Its address is a secret, so it is kept apart from the campaign that every page has."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    url = models.CharField(max_length=300)
    sends_log = models.BooleanField(default=False)
    # Why nothing more is sent.
    failure = models.CharField(max_length=200, blank=True)
    # What went wrong with the last message, though sending goes on.
    trouble = models.CharField(max_length=200, blank=True, db_default="")

    def __str__(self) -> str:
        return f"Webhook of {self.campaign}"


class Letter(models.Model):
    """The outbox. A row is written with the command that causes it, and deleted once it is sent."""

    class Channel(models.TextChoices):
        EMAIL = "email", "By email"
        DISCORD = "discord", "Name me on Discord"

    DIGEST = "daily digest"

    key = key_field()
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="letters")
    channel = models.CharField(max_length=10, choices=Channel)
    # For an email, which says what its notice says.
    notice = models.ForeignKey(Notice, models.CASCADE, null=True, blank=True, related_name="+")
    # A member's emails of one batch go as one. It is a scene's key, or `DIGEST`.
    batch = models.CharField(max_length=24, blank=True, default="", db_default="")
    # For Discord: the ids of the notices whose members it names.
    about = models.JSONField(default=list, blank=True)
    # It is sent only if there is someone to ping, and the other messages do not wait for it.
    only_pings = models.BooleanField(default=False, db_default=False)
    text = models.TextField(blank=True)
    path = models.CharField(max_length=200, blank=True)
    # A sender claims a letter by moving this on, so that a crash only delays it.
    due = models.DateTimeField(default=timezone.now, db_index=True)
    failures = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.get_channel_display()} for {self.campaign}"
