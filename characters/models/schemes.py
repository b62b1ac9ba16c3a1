from django.db import models
from django.urls import reverse

from campaigns.keys import key_field
from campaigns.models import Clock, Command, Membership
from characters.models.character import Character
from rules.clocks import Ending, ending


class Scheme(models.Model):
    """A goal that a character works at in secret. Whether it has come off is on its clocks."""

    class State(models.TextChoices):
        PROPOSED = "proposed", "waiting for the GM"
        ACCEPTED = "accepted", "under way"
        DECLINED = "declined", "declined"
        ENDED = "ended", "given up"

    OPEN = (State.PROPOSED, State.ACCEPTED)

    key = key_field()
    character = models.ForeignKey(Character, models.CASCADE, related_name="schemes")
    # Who wrote it. It stays their secret if the character is handed to someone else.
    player = models.ForeignKey(Membership, models.RESTRICT, related_name="schemes")
    goal = models.CharField(max_length=120)
    state = models.CharField(max_length=10, choices=State)
    # Why the GM declined it.
    note = models.CharField(max_length=200, blank=True)

    # Once it is accepted: the test that each day offers, as a `CalledTest` has it, and its clocks.
    label = models.CharField(max_length=150, blank=True)
    action = models.CharField(max_length=30, blank=True)
    args = models.JSONField(default=dict, blank=True)
    progress = models.OneToOneField(Clock, models.RESTRICT, null=True, blank=True, related_name="+")
    suspicion = models.OneToOneField(
        Clock, models.RESTRICT, null=True, blank=True, related_name="+"
    )

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["character", "key"], name="one_scheme_a_key"),
            models.CheckConstraint(
                condition=~models.Q(state="accepted")
                | models.Q(progress__isnull=False, suspicion__isnull=False),
                name="an_accepted_scheme_has_clocks",
            ),
        ]

    def __str__(self) -> str:
        return self.goal

    def get_absolute_url(self) -> str:
        page = reverse("clocks", args=[self.character.campaign_id])
        return f"{page}?scheme={self.key}#scheme-{self.key}"

    @property
    def clocks(self) -> list[Clock]:
        """Progress and Suspicion, or none."""
        return [self.progress, self.suspicion] if self.progress and self.suspicion else []

    @property
    def ending(self) -> Ending:
        return ending(*(each.dial for each in self.clocks)) if self.clocks else ""


class SchemeChange(models.Model):
    command = models.OneToOneField(Command, models.CASCADE, related_name="scheme_change")
    scheme = models.ForeignKey(Scheme, models.CASCADE, related_name="changes")
    before = models.CharField(max_length=10, choices=Scheme.State)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Change to {self.scheme}"
