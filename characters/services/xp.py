"""Everything that adds to the ledger."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Max

from campaigns.live import broadcast
from campaigns.models import Command, GameSession, Membership, Scene
from campaigns.rulebook import game_of
from campaigns.services import feed
from campaigns.services.commands import EVERYONE, GMS, Question, Readers, Write, clean_text, writing
from characters import ledger
from characters.models import Character, XPClaim, XPEntry
from characters.services import sheets
from characters.sheets import outside, sheet_of
from rules.events import Award, Event
from rules.refusal import Refusal
from rules.system import AnyGame
from rules.words import listed

USUAL_AWARD = 5
LARGEST_AWARD = 1000
# The player reads the reason, and must not learn from it that there was a roll.
_FROM_A_SECRET = "From the GM"


def append(
    write: Write, character: Character, pool: str, amount: int, reason: str, **fields: Any
) -> XPEntry:
    entries = write.campaign.xp_entries
    return entries.create(
        number=(entries.aggregate(last=Max("number"))["last"] or 0) + 1,
        command=write.command,
        character=character,
        pool=pool,
        amount=amount,
        balance=ledger.balance(character, pool) + amount,
        reason=reason[:250],
        **fields,
    )


def earn(write: Write, character: Character, award: Award) -> None:
    if award.at_once:
        append(write, character, award.pool, award.amount, award.reason, kind=XPEntry.Kind.TEST)
    else:
        character.xp_claims.create(
            command=write.command, pool=award.pool, amount=award.amount, reason=award.reason
        )


@transaction.atomic
def settle_claims(gm: Membership, keys: Sequence[str], once: str = "", *, accept: bool) -> None:
    """Each is settled before those who saw its roll, so this may take several commands."""
    wanted = set(keys)
    while True:
        with writing(gm, Command.Kind.CLAIMS, once, gm_only=True, to=GMS) as write:
            waiting = [each for each in ledger.waiting_claims(write.campaign) if each.key in wanted]
            if not waiting:
                raise Refusal("That XP has been settled already.")
            first = waiting[0].command.feed_entry
            claims = [each for each in waiting if _are_told_alike(each, waiting[0])]
            feed.follow(write, first)
            _settle(write, claims, accept=accept)
        wanted, once = {each.key for each in waiting if each not in claims}, ""
        if not wanted:
            return


def _are_told_alike(claim: XPClaim, other: XPClaim) -> bool:
    return Readers.of(claim.command.feed_entry) == Readers.of(other.command.feed_entry)


def _settle(write: Write, claims: Sequence[XPClaim], *, accept: bool) -> None:
    is_secret = write.audience == "gm"
    for claim in claims:
        claim.waiting = False
        if accept:
            reason = _FROM_A_SECRET if is_secret else claim.reason
            claim.entry = append(
                write, claim.character, claim.pool, claim.amount, reason, kind=XPEntry.Kind.TEST
            )
            _update_pages_of(claim.character)
        claim.save()
    if not is_secret:
        gains = listed(f"{write.game.xp(c.amount, c.pool)} for {c.character}" for c in claims)
        names = (claim.character.name for claim in claims)
        feed.announce(write, f"The GM {'accepts' if accept else 'declines'} {gains}.", *names)


def _update_pages_of(character: Character) -> None:
    """Its player sees the balance move, even where they are told nothing."""
    if character.player:
        broadcast.send_to(character.player)


def award(
    gm: Membership,
    characters: Sequence[Character],
    pool: str,
    amount: int,
    reason: str,
    once: str = "",
    *,
    confirmed: bool = False,
    scene: Scene | None = None,
) -> list[XPEntry]:
    reason = clean_text(reason, "The reason", 200, required=True)
    with writing(gm, Command.Kind.AWARD, once, gm_only=True, to=Readers.of_scene(scene)) as write:
        chosen = list(write.campaign.characters.in_play().filter(pk__in=[c.pk for c in characters]))
        if not chosen or len(chosen) != len(characters):
            raise Refusal("Choose one or more characters of one campaign, who are in play.")
        feed.enter_as_gm(write, scene)
        if absent := outside(write.scene, chosen):
            raise Refusal(
                f"{absent[0].player} is not in this scene, and would read the reason. "
                f"Award {absent[0]} at the table."
            )
        if pool not in write.game.pools:
            raise Refusal(
                f"In this game an award goes to {listed(write.game.pools.values(), 'or')}."
            )
        if not 1 <= amount <= LARGEST_AWARD:
            raise Refusal(f"An award is 1 to {LARGEST_AWARD}. To take one back, reverse its entry.")
        if amount > USUAL_AWARD and not confirmed:
            question = f"An award is usually 1 to {USUAL_AWARD}. Give {amount}?"
            raise Question(question, {"yes": f"Give {amount} {write.game.xp_name}"})
        names = [character.name for character in chosen]
        text = f"The GM awards {write.game.xp(amount, pool)} to {listed(names)}: {reason}"
        awards = tuple(Award(each.key, pool, amount, reason, at_once=True) for each in chosen)
        feed.publish(write, [Event(text, names=tuple(names), awards=awards)])
        return [append(write, c, pool, amount, reason, kind=XPEntry.Kind.AWARD) for c in chosen]


@transaction.atomic
def award_everyone(
    gm: Membership,
    session: GameSession,
    pool: str,
    amount: int,
    reason: str = "",
    once: str = "",
    *,
    confirmed: bool = False,
) -> list[XPEntry]:
    """For a session, to every character who is in play and alive."""
    game, party = game_of(gm.campaign), gm.campaign.characters.in_play().with_sheets()
    if not (living := [each for each in party if game.is_alive(sheet_of(game, each))]):
        raise Refusal("Nobody is in play.")
    entries = award(gm, living, pool, amount, reason or str(session), once, confirmed=confirmed)
    session.awards.add(entries[0].command)
    return entries


def why_not_buy(game: AnyGame, character: Character, sheet: Any) -> str:
    """Empty for a character who may spend XP."""
    if character.kind != Character.Kind.PLAYER or character.status != Character.Status.ACTIVE:
        return f"{character} is not in play."
    return "" if game.is_alive(sheet) else f"{character} is dead."


def buy(
    by: Membership, character: Character, key: str, once: str = "", *, cost: int | None = None
) -> XPEntry:
    """`cost` is the price that the buyer was shown; a second tab must not pay a higher one."""
    with writing(by, Command.Kind.PURCHASE, once, to=EVERYONE) as write:
        game, character = write.game, sheets.locked(write, character)
        sheet = sheet_of(game, character) if character.has_ledger else None
        if barred := why_not_buy(game, character, sheet):
            raise Refusal(barred)
        advance = next((each for each in game.advances(sheet) if each.key == key), None)
        if advance is None or advance.reason:
            raise Refusal(advance.reason if advance else "That is not on offer.")
        price = game.xp(advance.cost, advance.pool)
        if cost not in (None, advance.cost):
            raise Refusal(f"The price has changed: {advance.label} costs {price}.")
        balance = ledger.balance(character, advance.pool)
        if balance < advance.cost:
            raise Refusal(f"{advance.label} costs {price}, and {character} has {balance}.")
        entry = append(
            write,
            character,
            advance.pool,
            -advance.cost,
            advance.label,
            kind=XPEntry.Kind.PURCHASE,
            bought=key,
            basis=dict(advance.basis),
        )
        sheets.save(write, character, game.advance(sheet, key), f"Bought for {price}")
        feed.announce(write, f"{character} spends {price}: {advance.label}.", character.name)
        return entry


def reverse(gm: Membership, entry: XPEntry, reason: str, once: str = "") -> XPEntry:
    """Correct an entry. Reversing a purchase also takes back what it bought."""
    reason = clean_text(reason, "The reason", 200, required=True)
    with writing(gm, Command.Kind.REVERSAL, once, gm_only=True, to=GMS) as write:
        entry = write.campaign.xp_entries.get(pk=entry.pk)
        if entry.kind == XPEntry.Kind.REVERSAL:
            raise Refusal("A reversal cannot be reversed. Make a new award or purchase instead.")
        if hasattr(entry, "reversed_by"):
            raise Refusal("That entry has been reversed already.")
        return _correct(write, entry, reason)


def undo_purchase(by: Membership, character: Character, entry_id: str, once: str = "") -> None:
    """For a slip of the finger; after that, only the GM can refund."""
    with writing(by, Command.Kind.REVERSAL, once, to=GMS) as write:
        entry = ledger.fresh_purchase(sheets.locked(write, character))
        if entry is None or str(entry.pk) != entry_id:
            raise Refusal("Play has gone on since then. Ask the GM for a refund.")
        _correct(write, entry, "Bought by mistake")


def _correct(write: Write, entry: XPEntry, reason: str) -> XPEntry:
    game, character = write.game, sheets.locked(write, entry.character)
    source = entry.claim.command if hasattr(entry, "claim") else entry.command
    if told := getattr(source, "feed_entry", None):
        feed.follow(write, told)
    _update_pages_of(character)
    taken = entry.kind == XPEntry.Kind.PURCHASE and _take_back(write, character, entry, reason)
    change = ledger.in_words(game, -entry.amount, entry.pool)
    who = "The GM" if write.by.is_gm else write.by.name
    undone = f", and takes back {entry.reason}" if taken else ""
    text = f"{who} corrects {character}’s ledger by {change}{undone}: {reason}"
    feed.announce(write, text, character.name)
    return append_reversal(write, entry, reason)


def append_reversal(write: Write, entry: XPEntry, reason: str) -> XPEntry:
    return append(
        write,
        entry.character,
        entry.pool,
        -entry.amount,
        reason,
        kind=XPEntry.Kind.REVERSAL,
        reverses=entry,
    )


def _take_back(write: Write, character: Character, purchase: XPEntry, reason: str) -> bool:
    """False if the GM has taken it away already."""
    game = write.game
    sheet = sheet_of(game, character)
    later = character.xp_entries.filter(
        kind=XPEntry.Kind.PURCHASE, number__gt=purchase.number, reversed_by=None
    )
    for other in later.order_by("-number"):
        if game.depends_on(other.bought, purchase.bought, sheet):
            raise Refusal(f"Refund “{other.reason}” first: it was bought later, and rests on this.")
    if ledger.is_taken_away(game, character, purchase):
        return False
    sheets.save(write, character, game.refund(sheet, purchase.bought), f"Refunded: {reason}")
    return True
