from dataclasses import asdict

from django.http import HttpRequest, HttpResponse, JsonResponse

from campaigns import access as campaign_access
from campaigns.web import replies
from characters.services import actions
from combat import access, page, states, viewing
from combat.services import encounters
from combat.viewing import ways
from combat.viewing.panel import query_after


def encounter(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    return page.of(campaign, key).answer(request, campaign_access.member(request, campaign))


def stream(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    """It stays open if the encounter goes, so that its page learns when it is back."""
    return page.of(campaign, key).stream(request, campaign_access.member(request, campaign))


def way(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    """For a token that is being dragged."""
    member, found = access.encounter(request, campaign, key)
    viewer = viewing.Viewer(states.cached(found, member), member)
    actor, square = (request.GET.get(name, "") for name in ("actor", "square"))
    return JsonResponse(asdict(ways.way(viewer, actor, square)))


@replies.write
def act(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, found = access.encounter(request, campaign, key)
    choice, seen = page.choice_in(request.POST), request.POST.get("seen", "")
    outcome = encounters.act(
        member, found, choice.action, choice.actor, choice.args, replies.once(request), seen=seen
    )
    return page.of(campaign, key).done(request, member, query_after(choice.action, outcome))


@replies.write
def suggested(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    gm, found = access.gm_encounter(request, campaign, key)
    seen, all_foes = request.POST.get("seen", ""), "until_a_player" in request.POST
    encounters.play_suggested(gm, found, replies.once(request), seen=seen, until_a_player=all_foes)
    return page.of(campaign, key).done(request, gm, "")


@replies.write
def undo(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, found = access.encounter(request, campaign, key)
    seen, answer = request.POST.get("seen", ""), request.POST.get("answer", "")
    encounters.undo_step(member, found, replies.once(request), seen=seen, answer=answer)
    return page.of(campaign, key).done(request, member, "")


@replies.write
def afterwards(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    """What the GM does for the party once a fight is over, with the beaten at hand for loot."""
    gm, found = access.gm_encounter(request, campaign, key)
    foes = page.beaten_foes(states.load(found, gm)) if found.phase in page.BETWEEN_FIGHTS else []
    action, args = request.POST.get("do", ""), replies.args(request.POST)
    scene = found.scene if found.scene.cast_only or not found.scene.concluded else None
    once = replies.once(request)
    outcome = actions.act_on_party(gm, action, args, once, foes=foes, scene=scene)
    told_in = actions.scene_for(outcome, scene) or "The table"
    return replies.done(request, f"Done. It is told in “{told_in}”.", then="")
