from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from campaigns import access
from campaigns.models import Membership
from campaigns.web import page_cache
from combat.models import BattleMap, Encounter


def visible(member: Membership) -> QuerySet[Encounter]:
    """Players do not know of an encounter until it starts, nor of one in a scene closed to them."""
    encounters = member.campaign.encounters.select_related("scene")
    if member.is_gm:
        return encounters
    return encounters.filter(scene__in=access.scenes(member)).exclude(
        phase=Encounter.Phase.PREPARING
    )


def find(member: Membership, key: str) -> Encounter | None:
    """One of the `visible`."""
    return _if_visible(member, _row(member, key))


def _row(member: Membership, key: str) -> Encounter | None:
    return next(iter(member.campaign.encounters.select_related("scene").filter(key=key)), None)


def _if_visible(member: Membership, found: Encounter | None) -> Encounter | None:
    """Every page asks this at every step, so the usual case takes no query."""
    if found is None or member.is_gm:
        return found
    # By the row in hand, which may be older than the database's.
    if found.phase == Encounter.Phase.PREPARING:
        # A GM who views it as a player is shown what its start would show.
        return found if member.is_borrowed else None
    is_shut_out = found.scene.cast_only and not access.scenes(member).filter(pk=found.scene_id)
    return None if is_shut_out else found


def encounter(request: HttpRequest, campaign: str, key: str) -> tuple[Membership, Encounter]:
    member = access.member(request, campaign)
    return member, shown_to(member, key)


def shown_to(member: Membership, key: str) -> Encounter:
    """Pages share one cached row. A service reads it again with `find`, under the lock."""
    row = page_cache.get_or_set(member.campaign, ("row", key), lambda: _row(member, key))
    if (found := _if_visible(member, row)) is None:
        raise Http404
    return found


def gm_encounter(request: HttpRequest, campaign: str, key: str) -> tuple[Membership, Encounter]:
    gm = access.gm(request, campaign)
    return gm, get_object_or_404(visible(gm), key=key)


def battle_map(request: HttpRequest, campaign: str, key: str) -> tuple[Membership, BattleMap]:
    gm = access.gm(request, campaign)
    return gm, get_object_or_404(gm.campaign.maps, key=key)
