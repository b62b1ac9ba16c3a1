import uuid

from django.db import models
from django.db.models import Q
from django.urls import reverse

from campaigns.keys import key_field
from campaigns.models import Campaign, Clock, Command, Membership, Page


class CharacterQuerySet(models.QuerySet["Character"]):
    def players(self) -> "CharacterQuerySet":
        return self.filter(kind=Character.Kind.PLAYER)

    def people(self) -> "CharacterQuerySet":
        """Without what only holds things: the stash, shops and hoards."""
        return self.filter(kind__in=[Character.Kind.PLAYER, Character.Kind.FOE])

    def approved(self) -> "CharacterQuerySet":
        return self.players().filter(status__in=[Character.Status.ACTIVE, Character.Status.RETIRED])

    def in_play(self) -> "CharacterQuerySet":
        return self.players().filter(status=Character.Status.ACTIVE)

    def with_sheets(self) -> "CharacterQuerySet":
        return self.select_related("player").prefetch_related("proficiencies")


class Character(models.Model):
    """The one owner of a sheet's numbers, in a fight or out of one."""

    class Kind(models.TextChoices):
        PLAYER = "player", "player character"
        FOE = "foe", "foe"
        STASH = "stash", "the party’s stash"
        SHOP = "shop", "shop"
        HOARD = "hoard", "hoard"

    class Status(models.TextChoices):
        DRAFT = "draft", "draft"
        SUBMITTED = "submitted", "waiting for the GM"
        ACTIVE = "active", "in play"
        RETIRED = "retired", "retired"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    key = key_field()
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PLAYER)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    player = models.ForeignKey(
        Membership, models.RESTRICT, null=True, blank=True, related_name="characters"
    )
    name = models.CharField(max_length=60, blank=True)

    # A draft is the answers to the creation form; the sheet is made when it is handed in.
    choices = models.JSONField(default=dict, blank=True)
    returned_with = models.TextField(blank=True)
    # Without its proficiencies, which are rows.
    sheet = models.JSONField(null=True, blank=True)
    # The whole sheet as it entered play, from which the audit rebuilds it.
    approved_sheet = models.JSONField(null=True, blank=True)
    # Held by a running encounter, which keeps the character out of any other.
    in_fight = models.BooleanField(default=False)

    details = models.JSONField(default=dict, blank=True)
    story = models.TextField(blank=True)
    # By the key of the member who wrote them, so that a new player never sees the last one's.
    private_notes = models.JSONField(default=dict, blank=True)
    gm_notes = models.TextField(blank=True)
    portrait = models.FileField(blank=True)
    # One of `rules.icons.ICONS`, or nothing for the usual one.
    icon = models.CharField(max_length=30, blank=True, default="")
    # Of a foe who recurs. They take their name and portrait from it.
    page = models.OneToOneField(Page, models.SET_NULL, null=True, blank=True, related_name="+")
    # How many squares wide such a person is. Any other foe's size is in their fight.
    size = models.PositiveSmallIntegerField(default=1)
    # Of any shop but the general one. It goes by this page's title, and is seen by its readers.
    place = models.OneToOneField(Page, models.SET_NULL, null=True, blank=True, related_name="+")

    objects = CharacterQuerySet.as_manager()

    class Meta:
        ordering = ["name", "key"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="one_character_a_key"),
            models.UniqueConstraint(
                fields=["campaign"], condition=Q(kind="stash"), name="one_stash"
            ),
        ]

    def __str__(self) -> str:
        return self.name or "Unnamed"

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.campaign_id, self.key])

    @property
    def has_ledger(self) -> bool:
        """Whether this is a player's character who has been approved."""
        approved = self.status in (self.Status.ACTIVE, self.Status.RETIRED)
        return approved and self.kind == self.Kind.PLAYER

    def is_run_by(self, member: Membership) -> bool:
        return member.is_gm or self.player_id == member.pk


class Proficiency(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="proficiencies")
    key = models.SlugField(max_length=60, db_index=False)
    # A copy of the catalogue's entry, under the version of its character's sheet.
    data = models.JSONField()
    paid_by = models.OneToOneField(
        "characters.XPEntry", models.RESTRICT, null=True, blank=True, related_name="proficiency"
    )

    class Meta:
        verbose_name_plural = "proficiencies"
        constraints = [models.UniqueConstraint(fields=["character", "key"], name="held_once")]

    def __str__(self) -> str:
        return str(self.data["name"])


class SheetChange(models.Model):
    """Who and when are on the command."""

    class Part(models.TextChoices):
        SHEET = "sheet"
        PROFILE = "profile"

    command = models.ForeignKey(Command, models.CASCADE, related_name="sheet_changes")
    character = models.ForeignKey(Character, models.CASCADE, related_name="changes", db_index=False)
    part = models.CharField(max_length=10, choices=Part, default=Part.SHEET)
    path = models.CharField(max_length=100)
    before = models.JSONField(null=True, blank=True)
    after = models.JSONField(null=True, blank=True)
    # Of the stored JSON that `path`, `before` and `after` are part of.
    version = models.PositiveSmallIntegerField(default=1)
    why = models.CharField(max_length=250, blank=True)

    class Meta:
        indexes = [models.Index(fields=["character", "-id"], name="changes_newest_first")]

    def __str__(self) -> str:
        return f"Change to {self.character}"


class CalledTest(models.Model):
    """A test that the GM has asked of a character."""

    key = key_field()
    command = models.ForeignKey(Command, models.CASCADE, related_name="called_tests")
    character = models.ForeignKey(Character, models.CASCADE, related_name="called_tests")
    label = models.CharField(max_length=300)
    action = models.CharField(max_length=30)
    args = models.JSONField()
    # Its roll, or the GM's withdrawal of it.
    answer = models.OneToOneField(
        Command, models.RESTRICT, null=True, blank=True, related_name="answered_test"
    )
    # The clocks that its roll fills. They may be hidden, so its label never names them.
    on_success = models.ForeignKey(Clock, models.SET_NULL, null=True, blank=True, related_name="+")
    on_failure = models.ForeignKey(Clock, models.SET_NULL, null=True, blank=True, related_name="+")
    # Set for a test that a day has offered. Its command is then the passing of that day.
    scheme = models.ForeignKey(
        "characters.Scheme", models.CASCADE, null=True, blank=True, related_name="tests"
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return f"{self.character.get_absolute_url()}?do={self.action}&call={self.key}"
