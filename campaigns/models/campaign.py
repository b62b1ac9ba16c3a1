import uuid
from datetime import date, timedelta

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from campaigns.keys import key_field, new_key, new_token


class Campaign(models.Model):
    id = models.CharField(primary_key=True, max_length=24, default=new_key, editable=False)
    name = models.CharField(max_length=80)
    # Whoever opens an invite sees these two.
    premise = models.CharField(max_length=300, blank=True, default="")
    cover = models.FileField(blank=True, default="")
    system = models.CharField("game", max_length=20, editable=False)
    options = models.JSONField(default=dict)
    # Changes with every edit of options or catalogue, so that each process can cache them.
    rules_stamp = models.CharField(max_length=24, default=new_key, editable=False)
    # The edition of the game's catalogue that its own entries were copied from.
    catalogue_edition = models.PositiveSmallIntegerField(default=1, editable=False)
    needs_approval = models.BooleanField("the GM approves new characters", default=True)
    day = models.PositiveIntegerField(default=1)
    hour = models.PositiveSmallIntegerField(default=8, validators=[MaxValueValidator(23)])
    # The date of day 1. Without one, the days are only counted.
    start_date = models.DateField(null=True, blank=True)
    last_sequence = models.PositiveBigIntegerField(default=0, editable=False)
    # Changes with every command. Unlike a number, it is never used again after a rollback.
    stamp = models.CharField(max_length=24, default=new_key, editable=False)
    # It can be read, but nothing in it changes.
    archived = models.BooleanField(default=False, editable=False)
    # The one case in which the database lets ledger entries be deleted.
    purging = models.BooleanField(default=False, editable=False)
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.pk])

    @property
    def now(self) -> str:
        """The time in the story: "5 February 1632, 19:00", or "Day 3, 19:00"."""
        if not self.start_date or not 0 <= self.day - 1 <= (date.max - self.start_date).days:
            return f"Day {self.day}, {self.hour:02}:00"
        today = self.start_date + timedelta(days=self.day - 1)
        return f"{today.day} {today:%B} {today.year}, {self.hour:02}:00"


class Membership(models.Model):
    """Who someone is in a campaign. History names this, so it outlives its user's leaving."""

    class Role(models.TextChoices):
        GM = "gm", "GM"
        PLAYER = "player", "player"

    NAMELESS = "Someone who left"
    """The name of a seat whose account has been deleted."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    key = key_field()
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="memberships"
    )
    name = models.CharField(max_length=40)
    role = models.CharField(max_length=10, choices=Role)
    # Otherwise one without a user came with an import, and waits to be claimed.
    has_left = models.BooleanField(default=False)
    # So that deleting the account still finds the seat.
    former_user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    advanced_view = models.BooleanField(default=True)
    # The key of the scene where their rolls from a sheet go: the one that they last played in.
    scene_key = models.CharField(max_length=24, blank=True)
    # The notices that they do not want, each as "kind channel".
    muted = models.JSONField(default=list, blank=True)
    holds_mail = models.BooleanField(default=False)
    # If their emails come as one a day: at which hour, in which time zone.
    digest_hour = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MaxValueValidator(23)]
    )
    digest_zone = models.CharField(max_length=64, blank=True, default="")

    # A GM is looking through this player's eyes, and must not see what is theirs alone.
    is_borrowed = False

    class Meta:
        ordering = ["role", "name"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="one_member_a_key"),
            models.UniqueConstraint(fields=["campaign", "user"], name="one_membership_a_user"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_gm(self) -> bool:
        return self.role == self.Role.GM

    @cached_property
    def waiting_kinds(self) -> list[str]:
        """The kind of each notice that waits for them, read once for a page."""
        return list(self.notices.filter(waiting=True).values_list("kind", flat=True))


class InviteQuerySet(models.QuerySet["Invite"]):
    def usable(self) -> "InviteQuerySet":
        return self.filter(revoked=False, expires__gt=timezone.now())


class Invite(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    token = models.CharField(max_length=40, unique=True, default=new_token, editable=False)
    # The imported membership that it hands over, if it is for one person.
    seat = models.ForeignKey(Membership, models.CASCADE, null=True, blank=True, related_name="+")
    expires = models.DateTimeField()
    revoked = models.BooleanField(default=False)

    objects = InviteQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Invite to {self.campaign}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])


class CatalogueEntry(models.Model):
    """A skill, a weapon, a foe: `data` has the shape that the game gives its `kind`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="catalogue")
    kind = models.CharField(max_length=30)
    key = models.SlugField(max_length=60, db_index=False)
    data = models.JSONField()
    # Of a foe. Copies of the entry, and the foes made from it, name the same file.
    picture = models.FileField(blank=True, default="")

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "catalogue entries"
        constraints = [
            models.UniqueConstraint(fields=["campaign", "kind", "key"], name="one_entry_a_key")
        ]

    def __str__(self) -> str:
        return f"{self.kind}: {self.key}"
