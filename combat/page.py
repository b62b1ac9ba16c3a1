"""All that an encounter's page is drawn from, for one member and what they have open."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.db.models import Q
from django.http import QueryDict
from django.urls import reverse

from campaigns import access as campaign_access
from campaigns import feed
from campaigns.models import Campaign, FeedEntry, Membership
from campaigns.services import bookmarks
from campaigns.web import page_cache, replies
from campaigns.web.live_pages import LivePage, MustAsk
from characters import panels
from characters.models import Character
from combat import access, states, viewing
from combat.forms import TurnTimeForm
from combat.models import Encounter
from combat.services import preparing
from rules import fight as fights
from rules.engine import Play
from rules.fight import spoils

BETWEEN_FIGHTS = (Encounter.Phase.ENDED, Encounter.Phase.EXPLORING)


def of(campaign: str, key: str) -> LivePage:
    path = reverse("encounter", args=[campaign, key])
    return LivePage("encounter", path, "combat/encounter.html", partial(_context, key))


def _context(key: str, member: Membership, query: QueryDict, is_asked: bool) -> dict[str, Any]:
    found = access.shown_to(member, key)
    loaded, choice = states.cached(found, member), choice_in(query)
    view = viewing.view(found, loaded, member, choice)
    context: dict[str, Any] = {
        "key": found.key,
        "name": found.name,
        "scene": found.scene,
        "seen": states.last_seen(found, member),
        "view": view,
        "can_undo": states.can_undo(found, member),
        "feed": feed.cached(member, found.scene, _turn_log(member.campaign, found)),
        "nudges": _nudges(member, loaded, view),
        "claims": panels.claims(member),
    }
    shown = [line.key for line in context["feed"].lines]
    if is_asked:
        bookmarks.settle_lines(member, shown)
    elif bookmarks.has_unread_lines(member, shown):
        # A stream stays open for a while after a laptop has gone to sleep.
        raise MustAsk
    context["struck"] = _struck(context["feed"], view)
    if member.is_gm:
        context["fields"] = preparing.editable(found)
        context["turn_time"] = TurnTimeForm.showing(found.turn_minutes)
        context["players"] = campaign_access.cached_players(member.campaign)
    if member.is_gm and found.phase in BETWEEN_FIGHTS:
        context["afterwards"] = panels.gm_tools(member, query, found.scene, beaten_foes(loaded))
    return context


def choice_in(sent: QueryDict) -> viewing.Choice:
    look, actor, action = (sent.get(name, "") for name in ("look", "actor", "do"))
    return viewing.Choice(look, actor, action, replies.args(sent), "menu" in sent)


def _struck(log: feed.Page, view: viewing.View) -> list[str]:
    """Whom the newest line of the log tells this viewer that an attack has harmed."""
    events = (told.event for line in log.lines[:1] if not line.undone_by for told in line.told)
    names = {event.names[-1] for event in events if event.dealt and event.dealt.damage}
    return [token.key for token in view.tokens if token.name in names]


def _nudges(member: Membership, loaded: states.Loaded, view: viewing.View) -> list[panels.Nudge]:
    """Without the questions that the panel asks already."""
    asked = {query for _, query in view.panel.asked}
    nudges = (_answered_here(each, loaded) for each in panels.nudges(member))
    return [each for each in nudges if each.url not in asked]


def _answered_here(nudge: panels.Nudge, loaded: states.Loaded) -> panels.Nudge:
    """So that nobody leaves a fight for what can be done in it."""
    fight, link = loaded.state.fight, nudge.link
    if not (link and fight.is_open and nudge.actor in fight.keys):
        return nudge
    if all(action.key != link.action for action in fights.actions(loaded.game, fight)):
        return nudge
    return replace(nudge, url=replies.query(link.action, link.args, look=nudge.actor))


def beaten_foes(loaded: states.Loaded) -> list[Character]:
    return [loaded.characters[key] for key in spoils.beaten(Play(loaded.game, loaded.state))]


def _turn_log(campaign: Campaign, encounter: Encounter) -> Q:
    """Its own lines, and what was said and rolled in its scene while it ran."""

    def span() -> tuple[int | None, int | None]:
        own = FeedEntry.objects.filter(scene=encounter.scene_id, thread=encounter.key)
        ids = own.order_by("id").values_list("id", flat=True)
        first = ids.filter(audience=FeedEntry.Audience.TABLE).first()
        return first, ids.last() if encounter.phase == Encounter.Phase.ENDED else None

    first, last = page_cache.get_or_set(
        campaign, ("span", encounter.key, encounter.last_step), span
    )
    meanwhile = Q(thread="", id__gt=first) if first else Q()
    return (Q(thread=encounter.key) | meanwhile) & (Q(id__lte=last) if last else Q())
