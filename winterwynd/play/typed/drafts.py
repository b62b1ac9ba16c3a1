"""A post on its way from what was typed to what is written."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from django.db import transaction

from campaigns.models import Membership, Scene
from campaigns.services import feed
from campaigns.services.commands import Attached, Post
from characters.models import Character
from rules import notation
from rules.dice import Dice
from rules.engine import Chance, Offer

Send = Callable[[str], object]
"""Takes the form's one-time key."""


@dataclass(frozen=True)
class Reading:
    """How some dice were read."""

    formula: notation.Formula

    @cached_property
    def odds(self) -> tuple[Chance, ...]:
        chance = notation.chance(self.formula)
        return () if chance is None else (Chance("to succeed", chance),)


@dataclass(frozen=True)
class Prepared:
    """A post that has been understood. The services check it again as they write it."""

    send: Send
    offer: Offer | None = None
    readings: tuple[Reading, ...] = ()
    remark: str = ""
    notes: tuple[str, ...] = ()
    """Who will read it, and in whose voice, where that is not as the form shows."""
    asks_for_help: bool = False


@dataclass(frozen=True)
class Draft:
    member: Membership
    scene: Scene
    post: Post
    speaker: Character | None
    """The sheet of whoever speaks."""
    dice: Dice
    inline: tuple[tuple[str, notation.Formula], ...] = ()
    """The dice within its sentences, as typed and as read."""
    secret_with: Membership | None = None
    """A GM, if only the GMs and its author are to see its roll."""

    @cached_property
    def character(self) -> Character | None:
        """A player with one character need not post as them."""
        if self.speaker:
            return self.speaker
        mine = list(self.member.characters.in_play()[:2])
        return mine[0] if len(mine) == 1 else None

    @property
    def name(self) -> str:
        return self.post.speaker or self.member.name

    def said(self, remark: str = "") -> Post:
        """This rolls the dice in its sentences, so it is only for sending."""
        rolls = (notation.roll(x, self.dice, self.name, place=typed) for typed, x in self.inline)
        return replace(self.post, rolls=tuple(rolls), remark=remark)

    def sender(self, write: Callable[[str, Post], object], remark: str, *, apart: bool) -> Send:
        """If the words have other readers than the roll, they are posted `apart`, before it."""

        @transaction.atomic
        def send(once: str) -> None:
            said = self.said(remark)
            if apart:
                if said.text:
                    feed.post(self.member, said, self.scene, once)
                    once = ""
                said = replace(
                    said, text="", rolls=(), attached=Attached(), whisper_to=self.secret_with
                )
            write(once, said)

        return send
