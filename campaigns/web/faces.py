"""What someone looks like, wherever they are drawn."""

from dataclasses import dataclass
from uuid import UUID

from django.urls import reverse
from django.utils.crypto import salted_hmac

from campaigns.models import Membership
from campaigns.rulebook import game_of
from rules import icons
from rules.catalogue import Entry


@dataclass(frozen=True)
class Face:
    icon: str = icons.PERSON
    """A Lucide icon's name. It is drawn if there is no picture."""
    picture: str = ""
    """An address that this viewer may fetch."""
    side: str = "party"
    """One of a fight's sides, which gives the colour and the shape."""


@dataclass(frozen=True)
class Likeness:
    """A player character's face, and what tells their posts from others'."""

    key: str
    names: frozenset[str]
    """Those that they have and have had."""
    player: UUID | None
    face: Face


def icon_of(entry: Entry | None) -> str:
    """A game's foes need not have icons."""
    return getattr(entry, "icon", icons.FOE)


def of_bestiary(gm: Membership) -> dict[str, Face]:
    """By the entry's key."""
    rows = gm.campaign.catalogue.filter(kind="foes").exclude(picture="")
    pictures = dict(rows.values_list("key", "picture"))
    return {
        key: Face(icon_of(entry), foe_picture_url(gm, pictures.get(key)), "foes")
        for key, entry in game_of(gm.campaign).catalogue["foes"].items()
    }


def foe_picture_url(member: Membership, file: str | None) -> str:
    """It works for this member alone, so ask only for a foe that they are being shown."""
    if not file:
        return ""
    name = file.removeprefix(f"{member.campaign_id}/")
    return reverse("foe-picture", args=[member.campaign_id, proof(member, file), name])


def proof(member: Membership, file: str) -> str:
    """That the server has shown this member a foe with this picture."""
    shown = f"{member.pk} {member.role} {file}"
    return salted_hmac("foe picture", shown, algorithm="sha256").hexdigest()[:24]
