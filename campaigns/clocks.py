"""The clocks that a member may see, and their copy of each."""

from dataclasses import dataclass, replace

from django.db.models import Q, QuerySet

from campaigns.journal import access as journal
from campaigns.models import Campaign, Clock, Membership
from campaigns.rulebook import game_of
from rules.clocks import Dial, change_in_words, days_in
from rules.engine import AnyState, Offer
from rules.words import count, sentence


@dataclass(frozen=True)
class Card:
    key: str
    name: str
    dial: Dial
    pace: str = ""
    page: tuple[str, str] | None = None
    """Its title and address."""
    privacy: str = ""
    """For a GM, if not every player sees it."""


def visible(member: Membership) -> QuerySet[Clock]:
    """Without those that are put away."""
    found = Clock.objects.filter(campaign_id=member.campaign_id, archived=False)
    if member.is_gm:
        return found
    shown = Q(shown=True) & (Q(page=None) | journal.sees(member))
    return found.filter(shown | Q(confidant=member))


def of_the_table(campaign: Campaign) -> QuerySet[Clock]:
    """Those in use that are no scheme's. For a GM's eyes."""
    return campaign.clocks.filter(archived=False, confidant=None)


def cards(member: Membership, page: str = "") -> list[Card]:
    """All but the schemes', or those on the page of this key."""
    found = visible(member).filter(confidant=None).select_related("page")
    return [_card(member, each) for each in (found.filter(page__key=page) if page else found)]


def to_tie(campaign: Campaign) -> dict[str, str]:
    """By key, what the GM's call for a test offers."""
    return {
        each.key: f"{each} ({each.dial}{'' if each.is_public else ', hidden'})"
        for each in of_the_table(campaign).select_related("page")
    }


def foreseen(campaign: Campaign, state: AnyState, offer: Offer | None) -> Offer | None:
    """A GM's offer, whose preview also says what its days will do to the clocks.

    The rules' own preview is told to everyone afterwards, so a hidden clock cannot be in that.
    """
    if not (offer and offer.preview and (timed := of_the_table(campaign).exclude(every=0))):
        return offer
    last = state.day + days_in(game_of(campaign), state, offer)
    later = {each: each.dial.moved(each.pace.gained(state.day, last)) for each in timed}
    lines = (
        f"The clock “{clock}” {change_in_words(clock.dial, dial)}."
        for clock, dial in later.items()
        if dial != clock.dial
    )
    return replace(offer, preview=(*offer.preview, *lines))


def _privacy(clock: Clock) -> str:
    if clock.is_public:
        return ""
    return "Only those who can read its page" if clock.shown else "Only the GM"


def _card(member: Membership, clock: Clock) -> Card:
    pace = ""
    if clock.every and not clock.dial.is_full:
        wait = count(clock.pace.days_to_next(member.campaign.day), "day")
        pace = sentence(f"{clock.pace}; the next in {wait}" if clock.every > 1 else str(clock.pace))
    page = (clock.page.title, clock.page.get_absolute_url()) if clock.page else None
    return Card(
        clock.key, clock.name, clock.dial, pace, page, _privacy(clock) if member.is_gm else ""
    )
