from django.db import models
from django.utils import timezone

from campaigns.keys import key_field
from campaigns.models.campaign import Campaign, Membership


class Command(models.Model):
    """That someone did something. XP, sheet changes, log and feed all point here."""

    class Kind(models.TextChoices):
        """The column has no `choices`, since a program that calls `writing` may have its own."""

        # A roll, a trade, an edit or the passing of time, outside a fight.
        ACTION = "action"
        APPROVE = "approve"
        ARCHIVE = "archive"
        AWARD = "award"
        CATALOGUE = "catalogue"
        CLAIMS = "claims"
        # Starting, editing or filling one by hand.
        CLOCK = "clock"
        DEADLINE = "deadline"
        DRAFT = "draft"
        # Of a post.
        EDIT = "edit"
        ENCOUNTER = "encounter"
        HALT = "halt"
        HAND = "hand"
        IMPORT = "import"
        INVITE = "invite"
        JOIN = "join"
        MAP = "map"
        ORDER = "order"
        # An edit of a journal page, or of a note or a marker on one.
        PAGE = "page"
        PIN = "pin"
        POST = "post"
        PROFILE = "profile"
        PURCHASE = "purchase"
        REMINDER = "reminder"
        # Of a member.
        REMOVE = "remove"
        RESUME = "resume"
        RETIRE = "retire"
        # Of a sheet that waited for approval.
        RETURN = "return"
        REVEAL = "reveal"
        REVERSAL = "reversal"
        ROLE = "role"
        SCENE = "scene"
        # Proposing, answering or ending one. Its tests are actions.
        SCHEME = "scheme"
        # Planning, starting, ending or reopening one.
        SESSION = "session"
        SETTINGS = "settings"
        # Of a page, on the players' screens.
        SHOW = "show"
        # Anything done in an encounter's turn log.
        STEP = "step"
        SUBMIT = "submit"
        UNDO = "undo"
        WEBHOOK = "webhook"

    # The kinds whose line in the feed has a Take back.
    TAKEN_BACK = (Kind.ACTION, Kind.CLOCK, Kind.REVEAL, Kind.SCHEME, Kind.SHOW)

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="commands")
    key = key_field()
    sequence = models.PositiveBigIntegerField()
    # From the form that sent it, so that a double click or a retry acts once.
    once = models.CharField(max_length=64)
    author = models.ForeignKey(Membership, models.RESTRICT, related_name="commands")
    kind = models.CharField(max_length=20)
    # Played by the server, from an order, tactics or a deadline.
    automatic = models.BooleanField(default=False)
    undoes = models.OneToOneField(
        "self", models.RESTRICT, null=True, blank=True, related_name="undone_by"
    )
    # "time" or "gift" if undoing something earlier must not cross this; "edit" if it must ask.
    barrier = models.CharField(max_length=10, blank=True)
    days_passed = models.PositiveIntegerField(default=0)
    # The hour after it less the hour before, which midnight can make negative.
    hour_change = models.SmallIntegerField(default=0)
    created = models.DateTimeField("date", default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="one_command_a_key"),
            models.UniqueConstraint(fields=["campaign", "sequence"], name="one_command_a_number"),
            models.UniqueConstraint(fields=["campaign", "once"], name="a_form_acts_once"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} by {self.author}"


class Ring(models.Model):
    """One broadcast, as JSON, for the other server processes that share an SQLite file."""

    bell = models.TextField()

    def __str__(self) -> str:
        return self.bell
