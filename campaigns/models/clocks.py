from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from campaigns.keys import key_field
from campaigns.models.campaign import Campaign, Membership
from campaigns.models.history import Command
from campaigns.models.journal import Page
from rules.clocks import SIZES, Dial, Pace


class Clock(models.Model):
    # A scheme's clocks are named after its goal.
    LONGEST_NAME = 140

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="clocks")
    key = key_field()
    name = models.CharField(max_length=LONGEST_NAME)
    size = models.PositiveSmallIntegerField()
    filled = models.PositiveSmallIntegerField(default=0)
    # To every player who can read its page, if it has one.
    shown = models.BooleanField(default=False)
    # One of the GM's, which are never deleted.
    page = models.ForeignKey(Page, models.CASCADE, null=True, blank=True, related_name="clocks")
    # Set for a scheme's clock, which this player alone shares with the GM.
    confidant = models.ForeignKey(
        Membership, models.RESTRICT, null=True, blank=True, related_name="+"
    )
    # It gains a segment `every` so many days, counted from the day `since`.
    every = models.PositiveSmallIntegerField(default=0)
    since = models.PositiveIntegerField(default=1)
    archived = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="one_clock_a_key"),
            models.CheckConstraint(
                condition=Q(size__in=SIZES, filled__lte=F("size")), name="a_clock_holds_its_fill"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"{reverse('clocks', args=[self.campaign_id])}#clock-{self.key}"

    @property
    def dial(self) -> Dial:
        return Dial(self.size, self.filled)

    @property
    def pace(self) -> Pace:
        return Pace(self.every, self.since)

    @property
    def is_public(self) -> bool:
        """Whether every player may be told of it."""
        return self.shown and (self.page is None or (self.page.shared and not self.page.archived))


class ClockChange(models.Model):
    """What a command did to a clock. Its changes add up to what it holds."""

    command = models.ForeignKey(Command, models.CASCADE, related_name="clock_changes")
    clock = models.ForeignKey(Clock, models.CASCADE, related_name="changes")
    segments = models.SmallIntegerField(default=0)
    # The roll of a tied test that this counts for: the command itself, or the one that it rerolls.
    roll = models.ForeignKey(Command, models.CASCADE, null=True, blank=True, related_name="+")
    # For an edit, the `campaigns.services.clocks.Setup` that it replaced.
    was = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Change to {self.clock}"
