"""The link in each email that stops them. It does nothing else, so it needs no sign-in."""

from django.core import signing
from django.urls import reverse

from campaigns.models import Membership

_SALT = "stop email"


def path(member: Membership) -> str:
    token = signing.Signer(salt=_SALT).sign(f"{member.pk.hex}-{member.user_id}")
    return reverse("unsubscribe", args=[token])


def member_of(token: str) -> Membership | None:
    """Nobody, once the seat is no longer that account's."""
    try:
        seat, _, user = signing.Signer(salt=_SALT).unsign(token).partition("-")
    except signing.BadSignature:
        return None
    return Membership.objects.filter(pk=seat, user=int(user)).first()
