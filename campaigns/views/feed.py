from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from campaigns import access, feed
from campaigns.services import feed as services
from campaigns.services.commands import Question
from campaigns.web import live_pages, replies


def stream(request: HttpRequest, campaign: str) -> HttpResponse:
    return live_pages.stream(request, access.member(request, campaign))


def log(request: HttpRequest, campaign: str) -> HttpResponse:
    member = access.member(request, campaign)
    thread, key, search = (request.GET.get(name, "") for name in ("thread", "scene", "q"))
    page = feed.read(
        member,
        Q(thread=thread) if thread.isalnum() else Q(),
        scene=access.named_scene(member, key) if key else None,
        before=request.GET.get("before", ""),
        search=search,
        size=100,
    )
    context = {"feed": page, "search": search, "scene_key": key, "names_scenes": not key}
    return replies.page(request, member, "campaigns/log.html", context)


def entry(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member = access.member(request, campaign)
    page = feed.read(member, Q(pk=feed.entry_id(member, key)))
    if not page.lines:
        raise Http404
    return replies.page(
        request, member, "campaigns/log.html", {"feed": page, "single": key, "names_scenes": True}
    )


def picture(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    entries = access.entries(access.member(request, campaign))
    return replies.picture(get_object_or_404(entries, command__key=key).picture)


@replies.write
def edit_post(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    text = "" if "remove" in request.POST else request.POST.get("text", "")
    member = access.member(request, campaign)
    if "remove_picture" in request.POST:
        question = Question("Remove the picture?", {"yes": "Remove it"}, ["This cannot be undone."])
        replies.ask_first(request, question)
        services.remove_picture(member, key, replies.once(request))
        return replies.done(request, "Removed.")
    if not text.strip():
        lines = [
            "This cannot be undone. Any picture goes too, and anything that was rolled stands."
        ]
        replies.ask_first(request, Question("Remove these words?", {"yes": "Remove them"}, lines))
    services.edit_post(member, key, text, replies.once(request))
    return replies.done(request, "Saved." if text.strip() else "Removed.")
