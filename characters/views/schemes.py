from django.http import Http404, HttpRequest, HttpResponse

from campaigns import access as campaign_access
from campaigns import clocks
from campaigns.web import replies
from characters import access, schemes
from characters.services import schemes as services

MOST_PUT_AWAY = 30


def page(request: HttpRequest, campaign: str) -> HttpResponse:
    """Clocks and schemes."""
    member = campaign_access.member(request, campaign)
    current, opened = schemes.current(member), request.GET.get("scheme", "")
    context = {
        "clocks": clocks.cards(member),
        "schemes": current,
        "past": schemes.past(member),
        "schemers": schemes.free_to_scheme(member, current),
        "longest_goal": services.LONGEST_GOAL,
        "longest_note": services.LONGEST_NOTE,
    }
    if member.is_gm:
        put_away = member.campaign.clocks.filter(archived=True, confidant=None).order_by("-id")
        context["put_away"] = put_away.values("key", "name", "filled", "size")[:MOST_PUT_AWAY]
        if opened.isalnum():
            offer = schemes.accepting(member, opened, replies.args(request.GET))
            context |= {"opened": opened, "offer": offer}
    return replies.page(request, member, "clocks/listing.html", context)


@replies.write
def propose(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, character = access.own_character(request, campaign, key)
    services.propose(member, character, request.POST.get("text", ""), replies.once(request))
    return replies.done(request)


@replies.write
def accept(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    gm = campaign_access.gm(request, campaign)
    services.accept(gm, key, replies.args(request.POST), replies.once(request))
    return replies.done(request, then="")


@replies.write
def decline(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    gm = campaign_access.gm(request, campaign)
    services.decline(gm, key, request.POST.get("note", ""), replies.once(request))
    return replies.done(request, then="")


@replies.write
def end(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member = campaign_access.member(request, campaign)
    if not access.schemes(member).filter(key=key).exists():
        raise Http404
    services.end(member, key, replies.once(request))
    return replies.done(request)
