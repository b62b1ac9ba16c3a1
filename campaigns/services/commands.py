"""One command, one transaction: every write to a campaign happens inside `writing`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import cast

from django.db import transaction
from django.db.models import F

from campaigns.keys import new_key, new_token
from campaigns.live import broadcast
from campaigns.models import Campaign, Command, FeedEntry, Membership, Page, Scene
from campaigns.rulebook import game_of
from rules.engine import Audience
from rules.events import Event
from rules.refusal import Refusal
from rules.system import AnyGame

_ALLOWED_WHEN_ARCHIVED = (Command.Kind.ARCHIVE, Command.Kind.REMOVE, Command.Kind.ROLE)


class AlreadyDone(Refusal):
    """The same form came twice."""


class NothingToDo(Exception):
    """Raised within a write to take back a command that turns out to be needless."""


class Question(Refusal):
    """Nothing was done, because the person must first choose one of the `answers`."""

    def __init__(self, text: str, answers: Mapping[str, str], lines: Sequence[str] = ()) -> None:
        super().__init__(text)
        self.answers = answers
        self.lines = lines


@dataclass(frozen=True)
class Picture:
    """One that has been stored for a post."""

    name: str
    description: str
    width: int
    height: int


@dataclass(frozen=True)
class Attached:
    """What comes with a post's words."""

    picture: Picture | None = None
    quoted: str = ""
    """The key of a post."""
    excerpt: str = ""


@dataclass(frozen=True)
class Post:
    text: str
    voice: str = FeedEntry.Voice.PLAYER
    speaker: str = ""
    whisper_to: Membership | None = None
    person: Page | None = None
    icon: str = ""
    """With a `person`: their face, if their page has no picture."""
    rolls: tuple[Event, ...] = ()
    """Those of the dice in its sentences."""
    remark: str = ""
    """On the roll or the step that it comes with, for whoever sees that."""
    character: str = ""
    """The key of the one who speaks."""
    attached: Attached = field(default_factory=Attached)


@dataclass(frozen=True)
class Readers:
    """Who is told of a write, and where. With no scene, that is at the table."""

    audience: Audience
    scene: Scene | None = None
    confidant: Membership | None = None
    whisperer: Membership | None = None

    @classmethod
    def of(cls, entry: FeedEntry) -> "Readers":
        return cls(cast("Audience", entry.audience), entry.scene, entry.confidant, entry.whisperer)

    @classmethod
    def of_scene(cls, scene: Scene | None) -> "Readers":
        return cls("table", scene)

    @classmethod
    def gms_and(cls, player: Membership | None) -> "Readers":
        return cls("private", confidant=player)


EVERYONE, GMS = Readers("table"), Readers("gm")


@dataclass
class Write:
    command: Command
    campaign: Campaign
    by: Membership
    audience: Audience = "table"
    """Whose open pages are told that something changed."""
    confidant: Membership | None = None
    whisperer: Membership | None = None
    scene: Scene | None = None
    """Where it is told; the table if nowhere else."""
    post: Post | None = None
    """What its author says with it."""
    remark: str = ""
    afterwards: list[Callable[[], object]] = field(default_factory=list)
    """Further writes that it causes, which follow it in the same transaction."""

    @property
    def is_public(self) -> bool:
        return self.audience == "table" and not (self.scene and self.scene.cast_only)

    @property
    def game(self) -> AnyGame:
        return game_of(self.campaign)

    def keep_between_gm_and(self, player: Membership | None) -> None:
        self.audience, self.confidant = "private", player

    def tell_readers_of(self, entry: FeedEntry) -> None:
        """For a write that changes what was told before."""
        self.tell(Readers.of(entry))

    def tell(self, readers: Readers) -> None:
        self.audience, self.scene = readers.audience, readers.scene
        self.confidant, self.whisperer = readers.confidant, readers.whisperer


@contextmanager
def writing(
    by: Membership,
    kind: Command.Kind,
    once: str = "",
    *,
    gm_only: bool = False,
    to: Readers = EVERYONE,
) -> Iterator[Write]:
    """Lock the campaign, and number the command. What was read before this may be stale.

    Every write of ours states `to`, and a test checks that. One that learns its readers only under
    the lock starts with `GMS`, so that a slip tells too few people rather than too many.
    """
    with transaction.atomic():
        campaign = _locked(by.campaign_id)
        author = campaign.members.get(pk=by.pk)
        if author.user_id is None:
            raise Refusal("You are no longer in this campaign.")
        if gm_only and not author.is_gm:
            raise Refusal("Only a GM can do that.")
        if campaign.archived and kind not in _ALLOWED_WHEN_ARCHIVED:
            raise Refusal("This campaign is archived. A GM can bring it back under Settings.")
        if once and campaign.commands.filter(once=once).exists():
            raise AlreadyDone("That is done already.")
        yield from _numbered(campaign, author, to, kind=kind, once=once or new_token())


@contextmanager
def by_itself(campaign_id: str, kind: Command.Kind, *, to: Readers = EVERYONE) -> Iterator[Write]:
    """What the server does unasked, in the name of a GM."""
    with transaction.atomic():
        campaign = _locked(campaign_id)
        gm = campaign.members.order_by(F("user").asc(nulls_last=True)).filter(role="gm")[0]
        yield from _numbered(campaign, gm, to, kind=kind, once=new_token(), automatic=True)


def _locked(campaign_id: str) -> Campaign:
    campaigns = Campaign.objects.select_for_update(of=["self"]).select_related("webhook")
    return campaigns.get(pk=campaign_id)


def _numbered(
    campaign: Campaign, author: Membership, to: Readers, **fields: object
) -> Iterator[Write]:
    # Auto-increment ids can commit out of order; a number taken under the lock cannot.
    campaign.last_sequence += 1
    campaign.stamp = new_key()
    campaign.save(update_fields=["last_sequence", "stamp"])
    command = campaign.commands.create(sequence=campaign.last_sequence, author=author, **fields)
    write = Write(command, campaign, author)
    write.tell(to)
    yield write
    broadcast.send(broadcast.Change(campaign.pk, write.is_public, _told(write)))
    for follow_up in write.afterwards:
        follow_up()


def _told(write: Write) -> list[str]:
    """The players who hear of a write that is not public."""
    if write.audience == "table" and write.scene and write.scene.cast_only:
        return list(write.scene.cast.values_list("key", flat=True))
    ends = (write.confidant, write.whisperer, write.by) if write.confidant else ()
    return [member.key for member in ends if member]


def clean_text(text: str, label: str, limit: int, *, required: bool = False) -> str:
    text = text.replace("\r\n", "\n").strip()
    if required and not text:
        raise Refusal(f"{label} cannot be empty.")
    if len(text) > limit:
        raise Refusal(f"{label} has {len(text):,} characters; at most {limit:,} fit.")
    if re.search("[\0\ud800-\udfff]", text):
        raise Refusal(f"{label} has a character that cannot be stored.")
    return text
