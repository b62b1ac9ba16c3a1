from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns import access as campaign_access
from campaigns.web import replies
from characters import access, panels
from characters.services import actions


def offer(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    """The inside of a called test's form, for whichever page it is opened on."""
    member = campaign_access.member(request, campaign)
    if (call := access.own_call(member, key)) is None:
        raise Http404
    found = panels.call_offer(member, call, replies.args(request.GET))
    context = {"member": member, "offer": found, "scope": f"{key}-"}
    return render(request, "characters/_called_test.html", context)


@replies.write
def withdraw(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    actions.withdraw_call(campaign_access.gm(request, campaign), key, replies.once(request))
    return replies.done(request, "Withdrawn. You can take that back in the log.")
