"""Whom a scene waits for outside a fight, from what the viewer can read in it."""

from dataclasses import dataclass

from django.db.models import QuerySet

from campaigns import access
from campaigns.models import FeedEntry, Membership, Scene
from campaigns.rulebook import game_of
from characters import access as character_access
from characters import sheets


@dataclass(frozen=True)
class Awaited:
    name: str
    to: str
    """What they are to do: "roll" or "post"."""
    is_me: bool


def in_scene(member: Membership, scene: Scene, *, has_fight: bool) -> list[Awaited]:
    """Called tests come first. A fight says itself whose turn it is."""
    if scene.concluded:
        return []
    return _to_roll(member, scene) or (
        [] if has_fight or scene.is_table else _to_post(member, scene)
    )


def _to_roll(member: Membership, scene: Scene) -> list[Awaited]:
    entries = access.entries(member, scene)
    calls = character_access.open_calls().filter(command__feed_entry__in=entries, scheme=None)
    characters = dict.fromkeys(
        each.character
        for each in calls
        # The others are not told when a private test is rolled.
        if each.args.get("audience") != "private" or each.character.is_run_by(member)
    )
    game, party = game_of(member.campaign), sheets.cached_party(member.campaign)[1].actors
    return [
        Awaited(party[each.key].name, "roll", each.player_id == member.pk)
        for each in characters
        if each.key in party and game.is_standing(party[each.key].sheet)
    ]


def _to_post(member: Membership, scene: Scene) -> list[Awaited]:
    """The players who have not posted since the GM last did or, once all have, the GM."""
    posts = scene.entries.filter(audience=FeedEntry.Audience.TABLE).exclude(text="")
    story = posts.filter(voice__in=[FeedEntry.Voice.CHARACTER, FeedEntry.Voice.NARRATOR])
    by_gms = story.filter(command__author__role=Membership.Role.GM)
    cue = by_gms.order_by("-pk").values_list("pk", flat=True).first()
    if cue is None:
        return [Awaited("the GM", "post", member.is_gm)]
    players = access.players(member.campaign)
    taking_part = list(players.filter(scenes=scene) or _authors(players, story))
    answered = set(_authors(players, story.filter(pk__gt=cue)))
    if silent := [each for each in taking_part if each not in answered]:
        return [Awaited(each.name, "post", each == member) for each in silent]
    return [Awaited("the GM", "post", member.is_gm)] if answered else []


def _authors(members: QuerySet[Membership], posts: QuerySet[FeedEntry]) -> QuerySet[Membership]:
    return members.filter(pk__in=posts.values("command__author"))
