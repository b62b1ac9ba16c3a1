from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from campaigns import access
from campaigns.forms.clocks import ClockForm
from campaigns.journal import access as journal
from campaigns.services import clocks
from campaigns.services.commands import AlreadyDone
from campaigns.web import replies
from campaigns.web.editing import Editing


def edit(request: HttpRequest, campaign: str, key: str = "") -> HttpResponse:
    gm = access.gm(request, campaign)
    clock = get_object_or_404(gm.campaign.clocks, key=key, confidant=None) if key else None
    wanted = request.GET.get("page", "")
    came_from = journal.pages(gm).filter(key=wanted).first() if wanted.isalnum() else None
    form = ClockForm(gm, clock, clock.page if clock else came_from, request.POST or None)
    editing = Editing(request, clocks.Setup.of(clock).edited if clock else {})
    if form.is_valid():
        with replies.into(form), editing.asking():
            with suppress(AlreadyDone):
                clocks.save(gm, key, form.setup(), replies.once(request), start=editing.start)
            return redirect(came_from) if came_from else redirect("clocks", campaign)
    context = {"form": form, "name": clock and clock.name, "editing": editing}
    return replies.page(request, gm, "clocks/edit.html", context)


@replies.write
def fill(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    gm = access.gm(request, campaign)
    clocks.fill(gm, key, -1 if "empty" in request.POST else 1, replies.once(request))
    return replies.done(request)


@replies.write
def shelve(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    gm = access.gm(request, campaign)
    clocks.shelve(gm, key, replies.once(request), archived="restore" not in request.POST)
    return replies.done(request)
