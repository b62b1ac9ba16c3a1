from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from campaigns import access
from campaigns.models import Campaign, Membership
from characters.models import CalledTest, Character, Scheme
from characters.models.character import CharacterQuerySet


def visible(member: Membership) -> CharacterQuerySet:
    """A player sees the party's approved sheets and their own drafts; never a foe's."""
    characters = Character.objects.people().filter(campaign=member.campaign)
    if member.is_gm:
        return characters
    approved = Q(status__in=[Character.Status.ACTIVE, Character.Status.RETIRED])
    return characters.players().filter(approved | Q(player=member))


def character(request: HttpRequest, campaign: str, key: str) -> tuple[Membership, Character]:
    member = access.member(request, campaign)
    return member, shown_to(member, key)


def shown_to(member: Membership, key: str) -> Character:
    return get_object_or_404(visible(member).with_sheets(), key=key)


def own_character(request: HttpRequest, campaign: str, key: str) -> tuple[Membership, Character]:
    member, found = character(request, campaign, key)
    if not found.is_run_by(member):
        raise PermissionDenied(f"{found} is not your character.")
    return member, found


def gm_character(request: HttpRequest, campaign: str, key: str) -> tuple[Membership, Character]:
    gm = access.gm(request, campaign)
    return gm, get_object_or_404(visible(gm), key=key)


def schemes(member: Membership) -> QuerySet[Scheme]:
    found = Scheme.objects.filter(character__campaign=member.campaign_id)
    return found if member.is_gm else found.filter(player=member)


def running_schemes() -> QuerySet[Scheme]:
    """Those whose clocks have room, and whose author is there to play the schemer."""
    return Scheme.objects.filter(
        state=Scheme.State.ACCEPTED,
        progress__filled__lt=F("progress__size"),
        suspicion__filled__lt=F("suspicion__size"),
        character__status=Character.Status.ACTIVE,
        character__player=F("player"),
        player__has_left=False,
    )


def unrolled() -> QuerySet[CalledTest]:
    return CalledTest.objects.filter(answer=None, command__undone_by=None)


def open_calls() -> QuerySet[CalledTest]:
    """A scheme's tests come one at a time."""
    running = running_schemes().filter(pk=OuterRef("scheme"))
    earlier = unrolled().filter(scheme=OuterRef("scheme"), pk__lt=OuterRef("pk"))
    calls = unrolled().filter(Q(scheme=None) | (Exists(running) & ~Exists(earlier)))
    return calls.filter(character__status=Character.Status.ACTIVE).select_related(
        "character", "command__feed_entry__scene"
    )


def calls_in(campaign: Campaign) -> QuerySet[CalledTest]:
    return open_calls().filter(character__campaign=campaign)


def readable(member: Membership, calls: Iterable[CalledTest]) -> list[CalledTest]:
    """Without those of scenes that are closed to the member, who may be new to the character."""
    calls = list(calls)
    if member.is_gm or not any(each.command.feed_entry.scene.cast_only for each in calls):
        return calls
    scenes = set(access.scenes(member))
    return [each for each in calls if each.scheme_id or each.command.feed_entry.scene in scenes]


def own_call(member: Membership, key: str) -> CalledTest | None:
    """An open one that this member may roll."""
    found = readable(member, calls_in(member.campaign).filter(key=key))
    return next((each for each in found if each.character.is_run_by(member)), None)
