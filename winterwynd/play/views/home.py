from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns import access, clocks, feed
from campaigns.journal import reading
from campaigns.models import Membership, Notice
from campaigns.services import bookmarks
from campaigns.web import links, replies
from characters import access as character_access
from characters import ledger, panels, schemes
from characters.models import Character, Scheme
from combat.viewing.banners import banners
from rules.games import GAMES
from rules.words import count
from winterwynd.play import overview


def home(request: HttpRequest) -> HttpResponse:
    members = access.user(request).memberships.select_related("campaign").order_by("campaign__name")
    tables = [
        (each, GAMES[each.campaign.system].name, list(_waiting(each)))
        for each in members
        if not each.campaign.archived
    ]
    archived = [each.campaign for each in members if each.campaign.archived]
    return render(request, "home.html", {"tables": tables, "archived": archived})


def table(request: HttpRequest, campaign: str) -> HttpResponse:
    member = access.member(request, campaign)
    scene = access.named_scene(member, "")
    cards = panels.cards(member)
    playing = [card for card in cards if card.status != Character.Status.RETIRED.label]
    alone = access.present(member.campaign).count() == 1
    stash = panels.stash(member)
    # A whisper or a name still waits, at the top: on a phone this log is several screens down.
    newest = feed.cached(member, scene, read_to=bookmarks.catch_up(member, scene))
    context = {
        "game_name": GAMES[member.campaign.system].name,
        "banners": banners(member),
        "cards": playing,
        "needs_character": not member.is_gm
        and not any(card.mine and card.alive for card in playing),
        "waiting": [
            *_sheets_waiting(member),
            *_schemes_waiting(member),
            *_alarms(member, Notice.Kind.WHISPER, Notice.Kind.MENTION),
        ],
        "invites": links.invites(request, member)[:1] if alone or not cards else [],
        "feed": newest,
        "scene": scene,
        "pins": access.pins(member, scene).filter(archived=False),
        "scenes": overview.scenes(member),
        "learned": reading.newly_learned(member),
        "quests": overview.open_quests(member),
        "clocks": clocks.cards(member),
        "schemes": schemes.current(member),
        "nudges": panels.nudges(member),
        "claims": panels.claims(member),
        "stash": stash,
        "stash_in_brief": overview.stash_in_brief(stash),
        **(panels.gm_tools(member, request.GET, scene) if member.is_gm else {}),
    }
    return replies.page(request, member, "table.html", context)


def _waiting(member: Membership) -> Iterator[tuple[str, str]]:
    """What waits for this member, each with where to go."""
    for banner in banners(member):
        if banner.mine:
            yield f"{banner.status} in {banner.name}", banner.url
    if member.is_gm and (claims := ledger.waiting_claims(member.campaign).count()):
        yield f"XP to accept for {count(claims, 'roll')}", member.campaign.get_absolute_url()
    for nudge in panels.nudges(member):
        yield nudge.text, nudge.url
    yield from _sheets_waiting(member)
    yield from _schemes_waiting(member)
    yield from _alarms(member, Notice.Kind.WHISPER, Notice.Kind.MENTION, Notice.Kind.REVEAL)
    for scene in access.scenes_with_news(member).filter(has_news=True, concluded=False)[:5]:
        yield f"New posts in {scene}", scene.get_absolute_url()


def _alarms(member: Membership, *more: Notice.Kind) -> Iterator[tuple[str, str]]:
    """Of several with the same words, the first."""
    kinds = [Notice.Kind.STOPPED, Notice.Kind.DEADLINE, Notice.Kind.CLOCK, *more]
    paths: dict[str, str] = {}
    for notice in access.waiting_notices(member).filter(kind__in=kinds):
        paths.setdefault(notice.text, notice.path)
    yield from paths.items()


def _schemes_waiting(member: Membership) -> Iterator[tuple[str, str]]:
    if member.is_gm:
        proposed = character_access.schemes(member).filter(state=Scheme.State.PROPOSED)
        for scheme in proposed.select_related("character"):
            yield f"{scheme.character} proposes a scheme", scheme.get_absolute_url()


def _sheets_waiting(member: Membership) -> Iterator[tuple[str, str]]:
    sheets = character_access.visible(member).players()
    for draft in sheets.filter(status=Character.Status.DRAFT, player=member):
        text = (
            f"The GM has returned {draft}" if draft.returned_with else f"Finish your draft: {draft}"
        )
        yield text, draft.get_absolute_url()
    if member.is_gm:
        for sheet in sheets.filter(status=Character.Status.SUBMITTED):
            yield f"{sheet} waits for your approval", sheet.get_absolute_url()
