from contextlib import suppress

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.crypto import constant_time_compare

from campaigns import access
from campaigns.files.spreadsheets import entries as spreadsheets
from campaigns.forms.catalogue import EntryForm, PictureForm
from campaigns.models import CatalogueEntry
from campaigns.rulebook import game_of, kinds_for
from campaigns.services import catalogue, entry_merging
from campaigns.services.commands import AlreadyDone, Question
from campaigns.web import faces, replies
from campaigns.web.editing import Editing


def shelf(request: HttpRequest, campaign: str, kind: str) -> HttpResponse:
    member = access.member(request, campaign)
    chosen, game = access.kind(member, kind), game_of(member.campaign)
    portraits = faces.of_bestiary(member) if kind == "foes" else {}
    entries = [
        (key, entry, game.book.facts(entry), portraits.get(key))
        for key, entry in game.catalogue[kind].items()
        if member.is_gm or not entry.gm_only
    ]
    context = {
        "kinds": kinds_for(member),
        "kind": chosen,
        "entries": entries,
        "has_spreadsheets": chosen in spreadsheets.kinds(game),
    }
    return replies.page(request, member, "campaigns/catalogue.html", context)


def edit(request: HttpRequest, campaign: str, kind: str, key: str = "") -> HttpResponse:
    gm = access.gm(request, campaign)
    chosen, everything = access.kind(gm, kind), game_of(gm.campaign).catalogue
    if key not in everything[kind] and (key or not chosen.can_add):
        raise Http404
    like = "" if key else request.GET.get("like", "")
    start = everything[kind].get(key or like)
    face = faces.of_bestiary(gm).get(key or like) if kind == "foes" else None
    has_picture = bool(face and face.picture)
    picture = PictureForm(request.POST or None, request.FILES or None, has_one=has_picture)
    form = EntryForm(chosen, everything, request.POST or None, initial=dict(start or {}))
    editing = Editing(request, entry_merging.values_of(start) if start and key else {})
    if form.is_valid() and (kind != "foes" or picture.is_valid()):
        change = picture.change(like if start else "") if kind == "foes" else None
        with replies.into(form), editing.asking():
            with suppress(AlreadyDone):
                once = replies.once(request)
                catalogue.save_entry(
                    gm, chosen, key, form.entry, once, start=editing.start, picture=change
                )
            messages.success(request, f"{form.entry.name} is saved.")
            return redirect("catalogue", campaign, kind)
    context = {
        "kind": chosen,
        "key": key,
        "name": start.name if start and key else "",
        "form": form,
        "face": face,
        "picture_form": picture if kind == "foes" else None,
        "can_remove": key and catalogue.can_remove(game_of(gm.campaign), chosen, key),
        "editing": editing,
    }
    return replies.page(request, gm, "campaigns/catalogue_entry.html", context)


@replies.write
def remove(request: HttpRequest, campaign: str, kind: str, key: str) -> HttpResponse:
    gm = access.gm(request, campaign)
    chosen = access.kind(gm, kind)
    if not request.POST.get("answer"):
        lines = ["Characters who have it keep their copy."] if chosen.can_remove else []
        raise Question("Remove this from the catalogue?", {"yes": "Remove"}, lines)
    catalogue.remove_entry(gm, chosen, key, replies.once(request))
    return redirect("catalogue", campaign, kind)


def foe_picture(request: HttpRequest, campaign: str, proof: str, name: str) -> HttpResponse:
    member, file = access.member(request, campaign), f"{campaign}/{name}"
    if not constant_time_compare(proof, faces.proof(member, file)):
        raise Http404
    return replies.picture(CatalogueEntry(picture=file).picture)
