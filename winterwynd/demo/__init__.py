"""A campaign in each game to try, played through the same services as any other."""

from django.db import transaction

from campaigns.models import Membership, Notice, User
from campaigns.services import bookmarks
from campaigns.web import links
from winterwynd.demo import long_frost, salt_road


def ensure() -> list[tuple[str, str, str]]:
    """Make the demo unless it is there. Returns each account's name, role and sign-in path."""
    with transaction.atomic():
        if not User.objects.filter(is_demo=True).exists():
            gm, *players = map(_account, ["Keeper", "Zee", "Ace", "Brann"])
            long_frost.play(gm, players)
            salt_road.play(gm, players)
            # The world was revealed before the visitor came, and is no news to ring the bell for.
            for member in Membership.objects.filter(user__in=players):
                bookmarks.settle(member, kind=Notice.Kind.REVEAL)
    return [
        (user.username, "GM" if number == 0 else "player", links.demo_path(user))
        for number, user in enumerate(User.objects.filter(is_demo=True).order_by("pk"))
    ]


def _account(name: str) -> User:
    while User.objects.named(name).exists():
        name += "_demo"
    return User.objects.create_user(name, is_demo=True)
