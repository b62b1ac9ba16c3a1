"""Reading the journal."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from campaigns import access as campaign_access
from campaigns import feed
from campaigns.forms.journal import MarkerForm
from campaigns.journal import access, history, links, reading
from campaigns.models import Membership, Page
from campaigns.search import finding, words
from campaigns.services import bookmarks
from campaigns.web import replies

_SUGGESTED = 8


def index(request: HttpRequest, campaign: str) -> HttpResponse:
    member, kind = campaign_access.member(request, campaign), request.GET.get("kind", "")
    context: dict[str, Any] = {"shelves": reading.index(member)}
    if kind in reading.KINDS or kind == "archived":
        found = access.archived(member) if kind == "archived" else reading.of_kind(member, kind)
        page = Paginator(found, 100).get_page(request.GET.get("page"))
        heading = reading.KINDS[kind][0] if kind in reading.KINDS else "Put away"
        shown = found.filter(pk__in=[each.pk for each in page])
        context |= {"page": page, "heading": heading, "cards": reading.cards(member, shown, 100)}
    else:
        context["learned"] = reading.newly_learned(member)
        context["has_archive"] = access.archived(member).exists()
    return replies.page(request, member, "journal/index.html", context)


def page(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, found = access.page(request, campaign, key)
    bookmarks.settle(member, entry__page=found)
    visible, passages = access.pages(member), reading.passages(member, found)
    markers = found.markers.filter(access.sees(member, "target")).select_related("target")
    context: dict[str, Any] = {
        "shelves": reading.index(member),
        "card": reading.card(found),
        "kind_name": found.get_kind_display(),
        "other_names": found.other_names,
        "is_archived": found.archived,
        "state": found.get_state_display() if found.kind == Page.Kind.QUEST else "",
        "parent": reading.cards(member, visible.filter(pk=found.parent_id or 0)),
        "children": reading.cards(member, visible.filter(parent=found)),
        "passages": [each for each in passages if each.kind != "note"],
        "notes": [each for each in passages if each.kind == "note"],
        "markers": [(reading.card(m.target), m.x / 10, m.y / 10) for m in markers],
        "mentions": list(reading.mentions(member, found)),
        "may_edit": access.may_edit(member, found),
        "byline": found.owner and f"By {found.owner}{'' if found.shared else ', private'}",
    }
    if member.is_gm:
        context |= _gms_tools(member, found)
    return replies.page(request, member, "journal/page.html", context)


def _gms_tools(gm: Membership, page: Page) -> dict[str, Any]:
    knowers = list(page.known_by.all())
    pinned = page.pins.filter(shared=True, archived=False).values_list("scene__title", flat=True)
    return {
        "is_gms": page.owner_id is None,
        "readers": reading.who_knows(page.shared, knowers),
        "shared": page.shared,
        "known_by": [each.key for each in knowers],
        "pinned_in": [] if page.shared else pinned,
        "players": campaign_access.cached_players(gm.campaign),
        "scenes": campaign_access.scenes(gm).filter(concluded=False).values("key", "title"),
        "present_scene": campaign_access.present_scene(gm),
        "marker_form": MarkerForm(gm),
    }


def shown(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    """What opens over a player's page when the GM shows it."""
    member, found = access.page(request, campaign, key)
    passages = [each for each in reading.passages(member, found) if each.kind != "note"]
    context = {"card": reading.card(found), "passages": passages}
    return (
        HttpResponse(status=204)
        if member.is_gm
        else render(request, "journal/_shown.html", context)
    )


def versions(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, found = access.page(request, campaign, key)
    context = {"card": reading.card(found), "versions": history.of(member, found)}
    return replies.page(request, member, "journal/history.html", context)


def posts(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    """Those of one scene that mention a page."""
    member, found = access.page(request, campaign, key)
    scene = campaign_access.named_scene(member, request.GET.get("scene", ""))
    mentioning = Q(pk__in=links.to(member, found).values("entry"))
    lines = feed.read(member, mentioning, scene=scene, size=100).lines
    context = {"card": reading.card(found), "scene": scene, "feed": feed.Page(lines, "")}
    return replies.page(request, member, "journal/posts.html", context)


def picture(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    return replies.picture(access.page(request, campaign, key)[1].picture)


def of_pin(request: HttpRequest, campaign: str, key: str, pin: str) -> HttpResponse:
    member, scene = campaign_access.scene(request, campaign, key)
    if found := get_object_or_404(campaign_access.pins(member, scene), key=pin).page:
        return redirect(found)
    raise Http404


def titles(request: HttpRequest, campaign: str) -> JsonResponse:
    """What `[[` offers."""
    member = campaign_access.member(request, campaign)
    typed = words.typed(request.GET.get("q", ""))
    found = finding.pages(member, typed, _SUGGESTED, names_only=True)
    return JsonResponse({"titles": [each.title for each in found]})
