"""Each reader's copy of the schemes that they may see."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import QuerySet

from campaigns.clocks import Card as ClockCard
from campaigns.models import Membership
from campaigns.rulebook import game_of
from characters import access
from characters.models import Character, Scheme
from characters.sheets import cached_party
from rules import clocks, engine
from rules.engine import AnyPlay, Chance, Intent, Offer, Play
from rules.events import Call

MOST_PAST = 20


@dataclass(frozen=True)
class Card:
    key: str
    goal: str
    schemer: str
    player: str
    status: str
    is_proposed: bool
    is_open: bool
    is_decided: bool
    """One of its clocks is full."""
    note: str
    test: str
    clocks: list[ClockCard]
    odds: tuple[Chance, ...]
    rolls: int
    """How many wait to be made."""
    roll_url: str


def current(member: Membership) -> list[Card]:
    return _cards(member, access.schemes(member).filter(state__in=Scheme.OPEN))


def past(member: Membership) -> list[Card]:
    found = access.schemes(member).exclude(state__in=Scheme.OPEN)
    return _cards(member, found.order_by("-id")[:MOST_PAST])


def free_to_scheme(member: Membership, under_way: list[Card]) -> dict[str, str]:
    """The names of this member's own characters who could begin one, by key."""
    living = _view(member).party()
    busy = access.schemes(member).filter(player=member, state__in=Scheme.OPEN)
    taken = set(busy.values_list("character", flat=True)) if under_way else set()
    return {
        each.key: living[each.key]
        for each in cached_party(member.campaign)[0]
        if each.player_id == member.pk and each.key in living and each.pk not in taken
    }


def accepting(gm: Membership, key: str, args: Mapping[str, str]) -> Offer | None:
    """The form for a proposed scheme's terms."""
    found = access.schemes(gm).filter(state=Scheme.State.PROPOSED, key=key)
    schemer, view = found.values_list("character__key", flat=True).first(), _view(gm)
    if schemer is None or schemer not in view.state.actors:
        return None
    intent = Intent(clocks.ACCEPT.key, schemer, args, by_gm=True)
    return engine.offer(view.game, [clocks.ACCEPT], view.state, intent)


def _view(member: Membership) -> AnyPlay:
    state = cached_party(member.campaign)[1]
    return Play(game_of(member.campaign), state, by_gm=member.is_gm)


def _cards(member: Membership, found: QuerySet[Scheme]) -> list[Card]:
    rows = list(found.select_related("character", "player", "progress", "suspicion"))
    if not rows:
        return []
    view = _view(member)
    waiting = Counter(access.unrolled().filter(scheme__in=rows).values_list("scheme", flat=True))
    calls = {each.scheme_id: each for each in access.open_calls().filter(scheme__in=rows)}
    cards = []
    for scheme in rows:
        key, is_open, call = scheme.character.key, scheme.state in Scheme.OPEN, calls.get(scheme.pk)
        hindrance = _hindrance(view, scheme) if is_open else ""
        can_roll = scheme.state == Scheme.State.ACCEPTED and not (scheme.ending or hindrance)
        test = Call(key, scheme.label, scheme.action, scheme.args)
        card = Card(
            key=scheme.key,
            goal=scheme.goal,
            schemer=scheme.character.name,
            player=scheme.player.name,
            status=scheme.ending or hindrance or scheme.get_state_display(),
            is_proposed=scheme.state == Scheme.State.PROPOSED,
            is_open=is_open,
            is_decided=bool(scheme.ending),
            note=scheme.note,
            test=scheme.label if can_roll else "",
            clocks=[
                ClockCard(clock.key, name, clock.dial)
                for name, clock in zip(("Progress", "Suspicion"), scheme.clocks, strict=False)
            ],
            odds=clocks.odds(view, test) if can_roll else (),
            rolls=waiting[scheme.pk] if can_roll else 0,
            roll_url=call.get_absolute_url() if call and can_roll else "",
        )
        cards.append(card)
    return cards


def _hindrance(view: AnyPlay, scheme: Scheme) -> str:
    character = scheme.character
    if character.status != Character.Status.ACTIVE:
        return f"on hold: {character} is retired"
    if character.key not in view.party():
        return f"on hold: {character} is dead"
    if character.player_id != scheme.player_id:
        return f"on hold: someone else plays {character}"
    return f"on hold: {scheme.player} has left" if scheme.player.has_left else ""
