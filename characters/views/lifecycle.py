from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns import access as campaign_access
from campaigns.rulebook import game_of
from campaigns.services.commands import Question
from campaigns.services.merging import texts_of
from campaigns.web import editing, replies
from characters import access, draft_steps, drafts
from characters.models import Character
from characters.services import lifecycle
from rules.engine import Ask


@replies.write
def new(request: HttpRequest, campaign: str) -> HttpResponse:
    draft = lifecycle.begin_draft(campaign_access.member(request, campaign), replies.once(request))
    return redirect("draft", campaign, draft.key)


def draft(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, character = access.own_character(request, campaign, key)
    if character.status != Character.Status.DRAFT:
        return redirect(character)
    game, ask = game_of(member.campaign), Ask(character.choices, strict=False)
    made = game.create(ask)
    steps = draft_steps.of(made, ask.inputs, character.name)
    context = {
        "key": key,
        "name": character.name,
        "was": texts_of(drafts.values_of(game, character)),
        "returned_with": character.returned_with,
        "details": [(k, label, character.details.get(k, "")) for k, label in game.details.items()],
        "steps": steps,
        "at": draft_steps.chosen(steps, request.GET.get("step", "")).number,
        "problems": [problem for each in steps for problem in each.problems],
        "advice": [line for step in made.steps for line in step.advice],
        "picks": [
            o.label for i in ask.inputs if i.name != "goods" for o in i.options if o.key in i.values
        ],
        "summary": game.summary(made.sheet),
        "sections": [section for section in game.sections(made.sheet) if section.head],
        "needs_approval": member.campaign.needs_approval and not member.is_gm,
    }
    return replies.page(request, member, "characters/draft.html", context)


@replies.write
def save_draft(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, character = access.own_character(request, campaign, key)
    sent = request.POST
    if sent.get("then") == "submit" and character.status != Character.Status.DRAFT:
        return redirect(character)  # A double click.
    name, start = sent.get("name", ""), editing.start(request)
    lifecycle.save_draft(member, character, name, sent.dict(), replies.args(sent), start=start)
    if sent.get("then") == "roll":
        character.refresh_from_db()
        lifecycle.roll_draft(member, character)
        message = "Rolled. Change what you like, or roll again."
        return replies.done(request, message, then=_step(draft_steps.LAST))
    if sent.get("then") == "submit":
        return redirect(lifecycle.submit(member, character, replies.once(request)))
    return replies.done(request, then=_step(sent.get("step")))


def _step(number: str | None) -> str | None:
    return replies.query(step=number) if number else None


@replies.write
def discard(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, character = access.own_character(request, campaign, key)
    if (character.name or character.choices) and not request.POST.get("answer"):
        raise Question(f"Discard the draft “{character}” for good?", {"yes": "Discard"})
    lifecycle.discard_draft(member, character, replies.once(request))
    return redirect("characters", campaign)


@replies.write
def approve(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    lifecycle.approve(*access.gm_character(request, campaign, key), replies.once(request))
    return replies.done(request, "Approved.")


@replies.write
def send_back(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, character = access.own_character(request, campaign, key)
    lifecycle.send_back(member, character, request.POST.get("note", ""), replies.once(request))
    return redirect(character) if character.player == member else redirect("characters", campaign)


@replies.write
def hand_to(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    gm, character = access.gm_character(request, campaign, key)
    lifecycle.hand_to(gm, character, request.POST.get("player", ""), replies.once(request))
    return replies.done(request)


@replies.write
def retire(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    gm, character = access.gm_character(request, campaign, key)
    lifecycle.retire(gm, character, replies.once(request), retired="return" not in request.POST)
    return replies.done(request)
