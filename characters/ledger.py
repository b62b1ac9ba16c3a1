"""Reading the XP ledger."""

from collections.abc import Iterable

from django.db import connection
from django.db.models import Q, QuerySet

from campaigns.models import Campaign, Command, GameSession
from characters.models import Character, XPClaim, XPEntry
from characters.sheets import changes_of, current
from rules import amounts, storage
from rules.games import GAMES
from rules.system import AnyGame, optional


def balances(character: Character, pools: Iterable[str]) -> dict[str, int]:
    """From each pool's newest entry, so that a long history costs nothing."""
    # In SQL, because the ORM takes a tenth of a sheet's time to write six subqueries.
    newest = f"SELECT balance FROM {XPEntry._meta.db_table} WHERE character_id = %s AND pool = %s"
    key, pools = Character._meta.pk.get_db_prep_value(character.pk, connection), list(pools)
    with connection.cursor() as cursor:
        columns = ", ".join([f"({newest} ORDER BY number DESC LIMIT 1)"] * len(pools))
        cursor.execute(f"SELECT {columns}", [value for pool in pools for value in (key, pool)])
        return {pool: left or 0 for pool, left in zip(pools, cursor.fetchone(), strict=True)}


def in_words(game: AnyGame | type[AnyGame], amount: int, pool: str) -> str:
    """With its sign. A damaged entry may name a pool that the game lacks."""
    size = game.xp(abs(amount), pool) if pool in game.pools else abs(amount)
    return f"{'−' if amount < 0 else '+'}{size}"


def balance(character: Character, pool: str) -> int:
    return balances(character, [pool])[pool]


def fresh_purchase(character: Character) -> XPEntry | None:
    """The character's newest entry, if it is a purchase and nothing has been played since."""
    entry = character.xp_entries.select_related("command").order_by("number").last()
    if entry is None or entry.kind != XPEntry.Kind.PURCHASE:
        return None
    later = Command.objects.filter(
        campaign=character.campaign_id, sequence__gt=entry.command.sequence
    )
    played = later.filter(kind__in=[Command.Kind.ACTION, Command.Kind.STEP])
    return None if played.exists() else entry


def is_taken_away(game: AnyGame, character: Character, purchase: XPEntry) -> bool:
    """Whether the sheet has no more than it would have had without this purchase."""
    bought = [
        change
        for row in character.changes.filter(command=purchase.command)
        for change in changes_of(game, row)
        if change.path not in optional(game, "following")
    ]
    if len(bought) != 1:
        return False
    path, before, _ = bought[0]
    now = storage.read(current(game, character), path)
    if not amounts.is_number(game, path):
        return now is None
    return bool((now or 0) <= (before or 0) + _bought_since(game, character, purchase, path))


def _bought_since(game: AnyGame, character: Character, purchase: XPEntry, path: str) -> int:
    """What other purchases have added to a number since this one, less their refunds."""
    others = character.xp_entries.filter(kind=XPEntry.Kind.PURCHASE)
    later = others.filter(number__gt=purchase.number, reversed_by=None)
    refunded = others.filter(number__lt=purchase.number, reversed_by__number__gt=purchase.number)
    return sum(
        sign * ((change.after or 0) - (change.before or 0))
        for sign, entries in ((1, later), (-1, refunded))
        for row in character.changes.filter(command__in=entries.values("command"))
        for change in changes_of(game, row)
        if change.path == path
    )


def waiting_claims(campaign: Campaign) -> QuerySet[XPClaim]:
    return XPClaim.objects.filter(character__campaign=campaign, waiting=True).select_related(
        "character", "command__feed_entry__scene"
    )


def pools_of(campaigns: Iterable[Campaign]) -> dict[str, str]:
    return {key: name for each in campaigns for key, name in GAMES[each.system].pools.items()}


def of_session(session: GameSession) -> QuerySet[XPEntry]:
    """What was earned and spent in it, with any corrections.

    A roll's XP goes with the roll, whenever the GM accepted it. That of a secret roll does not,
    which would tell its player when the roll was.
    """
    entries = XPEntry.objects.filter(campaign=session.campaign_id)
    originals = entries.filter(reverses=None)
    rolled = Q(claim__command__feed_entry__audience__in=["table", "private"])
    awarded = GameSession.awards.through.objects.values("command")
    own = (
        Q(pk__in=originals.filter(rolled, session.during("claim__command")))
        | Q(pk__in=originals.filter(session.during()).exclude(rolled).exclude(command__in=awarded))
        | Q(command__in=session.awards.all())
    )
    return entries.filter(own | Q(reverses__in=entries.filter(own)))
