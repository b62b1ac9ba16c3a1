"""Fetching and authorising in one call. A stranger gets 404, as if nothing were there."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from campaigns.models import Bookmark, Campaign, FeedEntry, Membership, Notice, Pin, Scene, User
from campaigns.rulebook import kinds_for
from campaigns.web import page_cache
from rules.catalogue import Kind


def user(request: HttpRequest) -> User:
    assert isinstance(request.user, User), "The middleware lets nobody else through."
    return request.user


def member(request: HttpRequest, campaign: str) -> Membership:
    """Who is asking or, for a GM who views the table as a player, that player."""
    members = Membership.objects.select_related("campaign").filter(campaign_id=campaign)
    own = get_object_or_404(members, user=user(request))
    if not (key := getattr(request, "viewing_as", "")):
        return own
    if not own.is_gm:
        raise PermissionDenied("Only a GM can view the table as someone else.")
    player = get_object_or_404(members.exclude(user=None), key=key, role=Membership.Role.PLAYER)
    player.is_borrowed = True
    return player


def gm(request: HttpRequest, campaign: str) -> Membership:
    membership = member(request, campaign)
    if not membership.is_gm:
        raise PermissionDenied("Only a GM of this campaign can do that.")
    return membership


def present(campaign: Campaign) -> QuerySet[Membership]:
    """The members who have not left."""
    return campaign.members.filter(user__isnull=False)


def unclaimed(campaign: Campaign) -> QuerySet[Membership]:
    return campaign.members.filter(user=None, has_left=False)


def players(campaign: Campaign) -> QuerySet[Membership]:
    return present(campaign).filter(role=Membership.Role.PLAYER)


def cached_players(campaign: Campaign) -> list[Membership]:
    """`players`, read once for all the pages that are open."""
    return page_cache.get_or_set(campaign, "players", lambda: [*players(campaign)])


def scenes(member: Membership) -> QuerySet[Scene]:
    found = Scene.objects.filter(campaign_id=member.campaign_id)
    if member.is_gm:
        return found
    cast_in = Scene.cast.through.objects.filter(membership=member).values("scene")
    return found.filter(Q(cast_only=False) | Q(pk__in=cast_in))


def readers(scene: Scene) -> QuerySet[Membership]:
    """Every member who may read a scene, whether they are present or not."""
    members = Membership.objects.filter(campaign_id=scene.campaign_id)
    if not scene.cast_only:
        return members
    return members.filter(Q(role=Membership.Role.GM) | Q(pk__in=scene.cast.all()))


def scene(request: HttpRequest, campaign: str, key: str) -> tuple[Membership, Scene]:
    reader = member(request, campaign)
    return reader, get_object_or_404(scenes(reader), key=key)


def gm_scene(request: HttpRequest, campaign: str, key: str) -> tuple[Membership, Scene]:
    reader = gm(request, campaign)
    return reader, get_object_or_404(scenes(reader), key=key)


def named_scene(member: Membership, key: str) -> Scene:
    """The one that a form names; the table if it names none."""
    if key and not key.isalnum():
        raise Http404
    return get_object_or_404(scenes(member), Q(key=key) if key else Q(is_table=True))


def present_scene(member: Membership) -> Scene:
    """Where their rolls from a sheet go."""
    playable = scenes(member).filter(Q(is_table=True) | Q(key=member.scene_key, concluded=False))
    return playable.earliest("is_table")


def entries(member: Membership, scene: Scene | None = None) -> QuerySet[FeedEntry]:
    """`scene` must be one that they may read."""
    found = FeedEntry.objects.filter(Q(scene=scene) if scene else Q(scene__in=scenes(member)))
    return found.filter(addressed_to(member))


def addressed_to(member: Membership) -> Q:
    if member.is_gm:
        return Q()
    private = Q(audience=FeedEntry.Audience.PRIVATE) & (Q(confidant=member) | Q(whisperer=member))
    return Q(audience=FeedEntry.Audience.TABLE) | private


def pins(member: Membership, *scenes: Scene) -> QuerySet[Pin]:
    """The `scenes` must be ones that they may read."""
    found = Pin.objects.filter(scene__in=scenes)
    return found if member.is_gm else found.filter(shared=True, archived=False)


def waiting_notices(member: Membership) -> QuerySet[Notice]:
    return member.notices.filter(waiting=True).exclude(kind__in=_muted(member)).order_by("id")


def notice_count(member: Membership) -> int:
    """Of the `waiting_notices`."""
    muted = _muted(member)
    return sum(kind not in muted for kind in member.waiting_kinds)


def _muted(member: Membership) -> list[str]:
    return [each.split()[0] for each in member.muted if each.endswith(" app")]


def campaigns_run_by(request: HttpRequest) -> QuerySet[Campaign]:
    return Campaign.objects.filter(members__user=user(request), members__role=Membership.Role.GM)


def other_campaigns(member: Membership) -> QuerySet[Campaign]:
    """Where else this person plays. That is not for a GM who views the table as them."""
    if member.is_borrowed or member.user_id is None:
        return Campaign.objects.none()
    found = Campaign.objects.filter(members__user=member.user_id, archived=False)
    return found.exclude(pk=member.campaign_id)


def scenes_with_news(member: Membership) -> QuerySet[Any]:
    """Their scenes, each saying whether it has posts that they have not read."""
    bookmark = Bookmark.objects.filter(member=member, scene=OuterRef(OuterRef("pk")))
    posts = FeedEntry.objects.filter(addressed_to(member), scene=OuterRef("pk"))
    unread = posts.exclude(voice="").exclude(command__author=member)
    unread = unread.filter(
        pk__gt=Coalesce(Subquery(bookmark.values("entry")), 0, output_field=BigIntegerField())
    )
    return scenes(member).annotate(has_news=Exists(unread)).order_by("-is_table", "-id")


def kind(member: Membership, key: str) -> Kind:
    """A shelf of the catalogue."""
    found = next((each for each in kinds_for(member) if each.key == key), None)
    if found is None:
        raise Http404
    return found
