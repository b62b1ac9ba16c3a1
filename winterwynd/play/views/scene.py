from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from campaigns import access, feed
from campaigns.journal import people
from campaigns.models import Membership, Scene
from campaigns.rulebook import game_of
from campaigns.services import attachments, bookmarks, talk
from campaigns.web import replies
from characters import mentions, namesakes, panels
from combat.viewing.banners import banners
from rules.refusal import Refusal
from winterwynd.play import awaited, posting


def scene(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, found = access.scene(request, campaign, key)
    before = request.GET.get("before", "")
    # The marker stays where it was on arrival, however often the page is drawn again.
    marked = request.GET.get("new", "")
    read_to = None if before else bookmarks.catch_up(member, found)
    if replies.is_htmx(request) and "new" in request.GET:
        read_to = feed.entry_id(member, marked) - 1 if marked.isalnum() else None
    page = feed.read(member, scene=found, before=before, read_to=read_to)
    bookmarks.settle_lines(member, (line.key for line in page.lines))
    fights = banners(member, found)
    context: dict[str, Any] = {
        "scene": found,
        "follows": talk.followers(found).filter(pk=member.pk).exists(),
        "awaited": awaited.in_scene(member, found, has_fight=bool(fights)),
        "cast": found.cast.exclude(user=None),
        "feed": page,
        "before": before,
        "first_new": next(
            (line.key for line in page.lines[::-1] if line.is_new and line.voice), ""
        ),
        "pins": access.pins(member, found),
        "banners": fights,
        "nudges": panels.nudges(member),
        "claims": panels.claims(member),
    }
    if not found.concluded:
        context |= _composer(member, found) | (
            panels.gm_tools(member, request.GET, found) if member.is_gm else {}
        )
    return replies.page(request, member, "scenes/scene.html", context)


@replies.write
def post(request: HttpRequest, campaign: str) -> HttpResponse:
    member = access.member(request, campaign)
    where = access.named_scene(member, request.POST.get("scene", ""))
    sent = request.POST.dict()
    with attachments.received(member, sent, request.FILES.get("file")) as attached:
        prepared = posting.prepare(member, where, sent, attached)
        prepared.send(replies.once(request))
    if prepared.asks_for_help:
        messages.info(request, render_to_string("scenes/_help.html"))
    return replies.done(request)


@require_POST
def preview(request: HttpRequest, campaign: str) -> HttpResponse:
    """The odds of a typed command. It changes nothing, but a draft is too long for an address."""
    member = access.member(request, campaign)
    where = access.named_scene(member, request.POST.get("scene", ""))
    context: dict[str, Any] = {"member": member}
    try:
        if request.POST.get("text", "").strip():
            sent = request.POST.dict()
            context["typed_to"] = posting.typed_addressee(member, where, sent["text"])
            context["prepared"] = posting.prepare(member, where, sent, attachments.foreseen(sent))
    except Refusal as refusal:
        context["error"] = str(refusal)
    return render(request, "scenes/_preview.html", context)


def names(request: HttpRequest, campaign: str) -> HttpResponse:
    """What can follow an @ in a post."""
    member = access.member(request, campaign)
    where = access.named_scene(member, request.GET.get("scene", ""))
    return JsonResponse({"names": mentions.suggestions(member, where, request.GET.get("to", ""))})


def _composer(member: Membership, scene: Scene) -> dict[str, Any]:
    catalogue, readers = game_of(member.campaign).catalogue, access.present(member.campaign)
    cast = set(scene.cast.all()) if scene.cast_only else None
    return {
        "speakers": namesakes.names(posting.speakers(member, scene).order_by("kind", "name")),
        "persons": _persons(member, scene) if member.is_gm else [],
        "listeners": [m for m in readers if m != member and (cast is None or m.is_gm or m in cast)],
        "bestiary": [foe.name for foe in catalogue["foes"].values() if member.is_gm],
        "skills": sorted(skill.name for skill in catalogue["skills"].values()),
    }


def _persons(gm: Membership, scene: Scene) -> list[tuple[str, str]]:
    """The voice and the label of each person of the journal."""
    everyone = list(people.of(gm.campaign).values_list("key", "title"))
    known = set(people.known(gm.campaign, scene).values_list("key", flat=True) if everyone else ())
    return [
        (posting.PERSON + key, title if key in known else f"{title} (as {people.STRANGER})")
        for key, title in everyone
    ]
