from dataclasses import replace
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns import access as campaign_access
from campaigns import feed
from campaigns.models import Membership, Scene
from campaigns.rulebook import game_of
from campaigns.web import replies
from characters import access, history, ledger, panels, people, profile, sheets, stores
from characters.models import Character
from characters.services import actions, xp
from characters.services import profile as profile_services
from rules import engine
from rules.engine import AnyState, Intent
from rules.gear import showing
from rules.refusal import Refusal


def sheet(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member = campaign_access.member(request, campaign)
    character = access.shown_to(member, key)
    if character.status == Character.Status.DRAFT:
        return redirect("draft", campaign, key)
    game, mine = game_of(member.campaign), character.is_run_by(member)
    _, state = sheets.cached_party(member.campaign)
    if key not in state.actors:
        state = replace(state, actors={**state.actors, **sheets.actors(game, [character])})
    scene = campaign_access.present_scene(member)
    numbers, has_xp = state.actors[key].sheet, mine and character.has_ledger
    balances = ledger.balances(character, game.pools) if has_xp else {}
    can_buy, sections = not xp.why_not_buy(game, character, numbers), game.sections(numbers)
    if not game.is_alive(numbers):
        sections = [showing.without_shop(section) for section in sections]
    context: dict[str, Any] = {
        "card": panels.card(game, character, member),
        "status": character.status,
        "page_url": character.page.get_absolute_url() if character.page else "",
        "can_shop": character.kind == Character.Kind.PLAYER,
        "chosen_icon": character.icon,
        "can_edit": mine,
        "has_xp": has_xp,
        "xp_left": sum(n for n in balances.values() if n > 0) if can_buy else 0,
        "fields": profile.fields(game, character, member).values(),
        "sections": [(section, balances.get(section.pool)) for section in sections],
        "feed": feed.read(member, scene=scene, size=6),
        "scene": scene,
        "scenes": [*campaign_access.scenes(member).filter(concluded=False)],
    }
    if member.is_gm:
        context["people"] = [
            *campaign_access.present(member.campaign).exclude(characters=character)
        ]
    if mine and character.status == Character.Status.ACTIVE:
        context |= _actions(request, member, character, state, scene) | {
            "nudges": panels.nudges(member)
        }
    return replies.page(request, member, "characters/sheet.html", context)


def _actions(
    request: HttpRequest, member: Membership, character: Character, state: AnyState, scene: Scene
) -> dict[str, Any]:
    game = game_of(member.campaign)
    own = [action for action in game.sheet_actions if action.needs_actor]
    intent = Intent(
        request.GET.get("do", ""), character.key, replies.args(request.GET), member.is_gm
    )
    call, offer = None, None
    if wanted := request.GET.get("call"):
        calls = access.readable(member, access.open_calls().filter(character=character))
        call = next((each for each in calls if each.key == wanted), None)
    if call:
        intent = replace(intent, action=call.action)
    state = people.joined(state, member, scene, call.args.values() if call else ())
    state = stores.joined(state, member, scene, intent.action)
    offers = engine.offers(game, own, state, character.key, by_gm=member.is_gm)
    if (call or not wanted) and intent.action in (each.key for each in offers):
        offer = panels.open_offer(game, state, intent, call.args if call else None)
    return {"can_act": True, "offers": offers, "offer": offer, "call": call}


@replies.write
def act(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, character = access.own_character(request, campaign, key)
    action, args = request.POST.get("do", ""), replies.args(request.POST)
    call = request.POST.get("call", "")
    if not call.isalnum() and call:
        raise Http404
    outcome = actions.act(member, character, action, args, replies.once(request), call=call)
    message = panels.receipt(request.POST, outcome) if outcome.events else "Saved."
    return replies.done(request, message, then="")


@replies.write
def save_field(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, character = access.own_character(request, campaign, key)
    sent = replies.edit(request)
    profile_services.set_field(
        member,
        character,
        sent.key,
        sent.text,
        was=sent.was,
        answer=sent.answer,
        unanswered=sent.unanswered,
    )
    return replies.saved(request)


@replies.write
def set_portrait(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, character = access.own_character(request, campaign, key)
    upload = request.FILES.get("portrait")
    if upload is None and "remove" not in request.POST:
        raise Refusal("Choose a picture first.")
    profile_services.set_portrait(member, character, upload)
    return replies.done(request, "Saved.")


@replies.write
def set_icon(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, character = access.own_character(request, campaign, key)
    if "icon" not in request.POST:
        raise Refusal("Choose an icon first.")
    profile_services.set_icon(member, character, request.POST["icon"])
    hidden = " The icon shows once the picture is removed." if character.portrait else ""
    return replies.done(request, f"Saved.{hidden}")


def portrait(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    _, character = access.character(request, campaign, key)
    return replies.picture(character.portrait)


def changes(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, character = access.own_character(request, campaign, key)
    game = game_of(member.campaign)
    rows = character.changes.select_related("command__author").order_by("-id")
    page = Paginator(rows, 100).get_page(request.GET.get("page"))
    context = {
        "card": panels.card(game, character, member),
        "has_xp": character.has_ledger,
        "page": page,
        "lines": [history.describe(game, change) for change in page],
    }
    return replies.page(request, member, "characters/history.html", context)
