from django.http import HttpRequest, HttpResponse

from campaigns import access
from campaigns.web import replies
from characters import panels, shop_pages, stores
from characters.services import actions, undo


def roster(request: HttpRequest, campaign: str) -> HttpResponse:
    member = access.member(request, campaign)
    context = {
        "cards": panels.cards(member),
        "stash": panels.stash(member),
        "shops": shop_pages.links(member, stores.shops(member)),
        "people": access.present(member.campaign),
    }
    return replies.page(request, member, "characters/roster.html", context)


@replies.write
def act(request: HttpRequest, campaign: str) -> HttpResponse:
    gm = access.gm(request, campaign)
    action, args = request.POST.get("do", ""), replies.args(request.POST)
    scene = access.named_scene(gm, request.POST.get("scene", ""))
    outcome = actions.act_on_party(gm, action, args, replies.once(request), scene=scene)
    if actions.scene_for(outcome, scene) != scene:
        return replies.done(
            request, "Time passes for everyone, so it is told at the table.", then=""
        )
    return replies.done(request, panels.receipt(request.POST, outcome), then="")


@replies.write
def take_back(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    gm = access.gm(request, campaign)
    undo.take_back(gm, key, replies.once(request), answer=request.POST.get("answer", ""))
    return replies.done(request)
