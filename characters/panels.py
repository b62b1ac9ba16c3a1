"""Pieces that several pages show, built from what their viewer may see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.http import QueryDict

from campaigns import access as campaign_access
from campaigns import clocks
from campaigns.models import Campaign, Membership, Scene
from campaigns.rulebook import game_of
from campaigns.web import page_cache, replies
from campaigns.web.faces import Face
from characters import access, ledger, namesakes, people, stores
from characters.faces import face_of
from characters.forms import AwardForm
from characters.models import CalledTest, Character
from characters.sheets import STASH, cached_party, party, party_state, sheet_of
from rules import engine
from rules.display import Link, Section, Summary
from rules.engine import AnyState, Intent, Offer, Outcome, Play
from rules.gear import showing
from rules.refusal import Refusal
from rules.system import AnyGame

MOST_CLAIMS_SHOWN = 20
_SECRET = " (secret: if you accept, the player sees the XP but not why)"


@dataclass(frozen=True)
class Card:
    key: str
    name: str
    url: str
    player: str
    status: str
    mine: bool
    summary: Summary | None
    alive: bool
    in_fight: bool
    portrait: str
    """Changes with the picture, so that a browser fetches the new one."""
    face: Face = Face()


@dataclass(frozen=True)
class Nudge:
    key: str
    text: str
    url: str
    actor: str = ""
    link: Link | None = None
    """For a page that can offer the same action itself."""
    call: str = ""
    """The key of the called test, which is answered in place."""
    scene: str = ""
    """The key of the scene where it was called for, unless a scheme offers it."""


def card(game: AnyGame, character: Character, member: Membership) -> Card:
    in_play = character.status == Character.Status.ACTIVE
    sheet = sheet_of(game, character) if character.sheet else None
    return Card(
        key=character.key,
        name=str(character),
        url=character.get_absolute_url(),
        player=_played_by(character.player),
        status="" if in_play else character.get_status_display(),
        mine=character.player_id == member.pk,
        summary=game.summary(sheet) if sheet else None,
        alive=sheet is None or game.is_alive(sheet),
        in_fight=character.in_fight,
        portrait=(character.portrait.name or "").rpartition("/")[2],
        face=face_of(game, character, sheet, member),
    )


def _played_by(player: Membership | None) -> str:
    if player is None:
        return ""
    if player.has_left and player.name != Membership.NAMELESS:
        return f"{player.name} (has left)"
    return player.name


def cards(member: Membership) -> list[Card]:
    game = game_of(member.campaign)
    rows = access.visible(member).players().with_sheets()
    names = namesakes.names(rows)
    return [replace(card(game, each, member), name=names[each.key]) for each in rows]


def nudges(member: Membership) -> list[Nudge]:
    """What the party's sheets wait for this viewer to do: called tests, and the game's prompts."""
    game, found = game_of(member.campaign), []
    rows, state = cached_party(member.campaign)
    sheets = {
        each.pk: (each, state.actors[each.key].sheet)
        for each in rows
        if each.kind == Character.Kind.PLAYER and each.is_run_by(member)
    }
    calls = page_cache.get_or_set(member.campaign, "calls", lambda: _calls(member.campaign))
    for call in access.readable(member, calls):
        character, sheet = sheets.get(call.character_id, (None, None))
        if character and game.is_standing(sheet):
            verb = " has yet to roll" if character.player_id != member.pk else ": roll"
            text = f"{state.actors[character.key].name}{verb} {call.label}"
            scene = "" if call.scheme_id else call.command.feed_entry.scene.key
            url = call.get_absolute_url()
            found.append(Nudge(call.key, text, url, character.key, call=call.key, scene=scene))
    for character, sheet in sheets.values():
        for prompt in game.prompts(sheet):
            if member.is_gm if prompt.for_gm else character.player_id == member.pk:
                link, key = prompt.link, character.key
                url = character.get_absolute_url() + replies.query(link.action, link.args)
                text = f"{state.actors[key].name} {prompt.text}"
                found.append(Nudge(f"{key}-{link.action}", text, url, key, link))
    return found


def _calls(campaign: Campaign) -> list[CalledTest]:
    # There seldom is one, and the whole query takes as long to build as a page's log to read.
    if not access.unrolled().filter(character__campaign=campaign).exists():
        return []
    return [*access.calls_in(campaign)]


def claims(member: Membership) -> list[tuple[str, str, str, str]]:
    """The XP that waits for a GM's word: each claim's key, character, gain and reason."""
    game = game_of(member.campaign)
    if not member.is_gm:
        return []
    columns = (
        "key",
        "character__key",
        "character__name",
        "amount",
        "pool",
        "reason",
        "command__feed_entry__audience",
    )
    waiting = ledger.waiting_claims(member.campaign).values_list(*columns)[:MOST_CLAIMS_SHOWN]
    names = {key: actor.name for key, actor in cached_party(member.campaign)[1].actors.items()}
    return [
        (
            key,
            names.get(who, name),
            f"+{game.xp(amount, pool)}",
            reason + _SECRET if audience == "gm" else reason,
        )
        for key, who, name, amount, pool, reason, audience in waiting
    ]


def stash(member: Membership) -> Section:
    game = game_of(member.campaign)
    return showing.stash(game.book, cached_party(member.campaign)[1].actors[STASH].sheet)


def open_offer(
    game: AnyGame, state: AnyState, intent: Intent, fixed: Mapping[str, str] | None = None
) -> Offer | None:
    """The offer that a page has open outside a fight, without the inputs that are `fixed`."""
    fixed = fixed or {}
    try:
        offer = engine.offer(
            game, game.sheet_actions, state, replace(intent, args={**intent.args, **fixed})
        )
    except Refusal:
        return None
    return replace(offer, inputs=tuple(each for each in offer.inputs if each.name not in fixed))


def call_offer(member: Membership, call: CalledTest, args: Mapping[str, str]) -> Offer | None:
    """A called test with its odds, and the choices that the GM has left open."""
    scene, state = campaign_access.present_scene(member), cached_party(member.campaign)[1]
    state = people.joined(state, member, scene, call.args.values())
    intent = Intent(call.action, call.character.key, args, member.is_gm)
    return open_offer(game_of(member.campaign), state, intent, call.args)


def receipt(sent: QueryDict, outcome: Outcome) -> str:
    """What was done, if the form asks for it because its page's log may be out of sight."""
    return outcome.events[0].text if "receipt" in sent and outcome.events else ""


def gm_tools(
    gm: Membership, query: QueryDict, scene: Scene, foes: Sequence[Character] = ()
) -> dict[str, Any]:
    """What a GM can do for the whole party, with the form that the page's `query` has open."""
    game = game_of(gm.campaign)
    state = party_state(game, gm.campaign, party(gm.campaign, *foes), scene)
    state = people.joined(state, gm, scene)
    intent = Intent(query.get("do", ""), "", replies.args(query), by_gm=True)
    if intent.action:
        state = replace(state, clocks=clocks.to_tie(gm.campaign))
    offer = open_offer(game, stores.joined(state, gm, scene, intent.action), intent)
    living = [key for key in Play(game, state).party() if not state.actors[key].elsewhere]
    initial = {"characters": living if len(living) == 1 else []}
    return {
        "offers": engine.offers(game, game.sheet_actions, state, "", by_gm=True),
        "offer": clocks.foreseen(gm.campaign, state, offer),
        "award_form": AwardForm([gm.campaign], initial=initial, scene=scene)
        if intent.action == "award"
        else None,
    }
