"""Reading an encounter's rows as the rules see them."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet

from campaigns import access
from campaigns.keys import new_key
from campaigns.models import Campaign, Command, Membership
from campaigns.rulebook import game_of
from campaigns.web import page_cache
from characters import people, sheets
from characters.models import Character
from combat.boards import board_of as board_of
from combat.models import Encounter, TurnLogEntry
from rules import fight as fights
from rules import storage
from rules.display import Summary
from rules.engine import AnyState, Fight, State
from rules.fight import roster
from rules.system import AnyGame

NUMBERING = "Name in the fight"
"""The path under which a foe's history has the numbers and letters that it was given."""


@dataclass(frozen=True)
class Loaded:
    game: AnyGame
    state: AnyState
    characters: dict[str, Character]

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        """Of every sheet, for all the pages that share this reading."""
        return {key: self.game.summary(actor.sheet) for key, actor in self.state.actors.items()}

    @cached_property
    def worked_out(self) -> dict[object, Any]:
        """See `Viewer.shared`."""
        return {}

    def is_like(self, other: "Loaded") -> bool:
        """Whether any step would come out the same, and be allowed to the same people."""
        players = [{k: row.player_id for k, row in x.characters.items()} for x in (self, other)]
        same_state = self.state == replace(other.state, fresh_key=self.state.fresh_key)
        return self.game is other.game and same_state and players[0] == players[1]

    def controls(self, member: Membership, key: str) -> bool:
        """Whether this is a combatant whom the member plays; a GM may act for others too."""
        combatant = next((each for each in self.state.fight.combatants if each.key == key), None)
        if combatant is None:
            return False
        return self.characters[key].player_id == member.pk or combatant.controller == member.key


def fight_type(game: AnyGame) -> Any:
    generic: Any = Fight
    return generic[game.stance_type]


def fight_of(game: AnyGame, stored: storage.Json) -> Fight[Any]:
    fight: Fight[Any] = storage.load(fight_type(game), stored)
    return fight


def load(encounter: Encounter, member: Membership) -> Loaded:
    """The whole truth, which is for the rules alone. A GM's includes who could be drawn in."""
    campaign = member.campaign
    game = game_of(campaign)
    fight = fight_of(game, encounter.fight)
    wanted, players = Q(key__in=fight.keys), []
    if member.is_gm:
        # The next fight can be prepared for those who are still in this one.
        free = Q(in_fight=False) if fight.round else Q()
        wanted |= Q(free, kind=Character.Kind.PLAYER, status=Character.Status.ACTIVE)
        wanted |= free & people.at_hand(campaign)
        players = [*access.players(campaign)]
    cast = sheets.read(game, campaign.characters.filter(wanted))
    loaded = _loaded(encounter, campaign, fight, cast, players)
    if member.is_gm:
        spare = tuple(new_key() for _ in range(roster.MOST_AT_ONCE))
        return replace(loaded, state=replace(loaded.state, spare_keys=spare))
    if member.is_borrowed and not fight.is_shown:
        return replace(loaded, state=fights.at_first_sight(game, loaded.state))
    return loaded


def cached(encounter: Encounter, member: Membership) -> Loaded:
    """What `load` gives, read once for all players' pages and once for all GMs'."""
    read = _running if encounter.phase == Encounter.Phase.RUNNING else load
    key = ("fight", encounter.key, encounter.last_step, member.is_gm)
    return page_cache.get_or_set(member.campaign, key, lambda: read(encounter, member))


def _running(encounter: Encounter, member: Membership) -> Loaded:
    """What `load` gives, from the characters that all pages share."""
    campaign = member.campaign
    fight, known = fight_of(game_of(campaign), encounter.fight), sheets.cached(campaign)
    if not known.keys() >= fight.by_key.keys():
        # A step came between the two readings.
        return load(encounter, member)
    if member.is_gm:
        known = people.offered(campaign) | known
    cast = {
        key: (row, actor)
        for key, (row, actor) in known.items()
        if key in fight.by_key or (member.is_gm and not actor.in_fight and not actor.stash)
    }
    players = access.cached_players(campaign) if member.is_gm else []
    return _loaded(encounter, campaign, fight, cast, players)


def _loaded(
    encounter: Encounter,
    campaign: Campaign,
    fight: Fight[Any],
    cast: sheets.Cast,
    players: list[Membership],
) -> Loaded:
    board = board_of(encounter.geometry_id) if encounter.geometry_id else None
    cast = dict(cast)
    for each in (each for each in fight.combatants if each.called):
        row, actor = cast[each.key]
        cast[each.key] = as_called(row, fight), replace(actor, name=each.called)
    actors = {key: actor for key, (_, actor) in cast.items()}
    state = State(
        actors,
        fight,
        board,
        {p.key: p.name for p in players},
        new_key(),
        campaign.day,
        campaign.hour,
    )
    return Loaded(game_of(campaign), state, {key: row for key, (row, _) in cast.items()})


def as_called(character: Character, fight: Fight[Any]) -> Character:
    """A person under the name that they go by in this fight. It is a copy, and is not saved so."""
    if called := fight.by_key[character.key].called:
        character = copy(character)
        character.name = called
    return character


def phase_of(fight: Fight[Any]) -> Encounter.Phase:
    if fight.ended:
        return Encounter.Phase.ENDED
    if fight.exploring:
        return Encounter.Phase.EXPLORING
    return Encounter.Phase.RUNNING if fight.round else Encounter.Phase.PREPARING


def standing_steps(encounter: Encounter) -> QuerySet[TurnLogEntry]:
    """Those that no undo has taken back, newest first. The last is the encounter's creation."""
    return encounter.log.filter(stands=True).select_related("command").order_by("-id")


def shown_steps(encounter: Encounter) -> QuerySet[TurnLogEntry]:
    """Those of the `standing_steps` since players first saw it."""
    later = Q(fight__data__exploring=True) | Q(fight__data__ended=True)
    return standing_steps(encounter).filter(later | Q(fight__data__round__gt=0))


def step_to_undo(encounter: Encounter, member: Membership) -> TurnLogEntry | None:
    """The newest step, if this member may undo it."""
    return _if_theirs(_newest_step(encounter, member), member)


def can_undo(encounter: Encounter, member: Membership) -> bool:
    """Whether to show this member an Undo button."""
    key = ("newest step", encounter.key, encounter.last_step, member.is_gm)
    step = page_cache.get_or_set(member.campaign, key, lambda: _newest_step(encounter, member))
    return _if_theirs(step, member) is not None


def _newest_step(encounter: Encounter, member: Membership) -> TurnLogEntry | None:
    steps = standing_steps(encounter).defer("fight")
    # What the GM did unseen must not show, even as a missing button.
    return (steps if member.is_gm else steps.filter(public=True)).first()


def _if_theirs(step: TurnLogEntry | None, member: Membership) -> TurnLogEntry | None:
    if member.is_gm:
        return step if step and step.command.kind == Command.Kind.STEP else None
    return step if step and step.harmless and step.command.author_id == member.pk else None


def last_seen(encounter: Encounter, member: Membership) -> str:
    return encounter.last_step if member.is_gm else encounter.last_public_step
