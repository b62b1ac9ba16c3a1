"""Fights, each as it stood at the last step of it that the reader saw."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from django.urls import reverse

from campaigns.models import GameSession, Membership
from combat import access, history, states
from combat.models import Encounter, TurnLogEntry
from rules.engine import AnyPlay, Combatant, Play
from rules.engine.state import SIDES
from rules.words import count, listed


@dataclass(frozen=True)
class Fought:
    name: str
    url: str
    verdict: str
    """Such as "Fight won", as the party would say it."""
    ending: str
    details: list[str]
    """What became of the foes, or what the winner of a contest gained."""


def fought(member: Membership, session: GameSession) -> Iterator[Fought]:
    played = TurnLogEntry.objects.filter(session.during()).values("encounter")
    found = []
    opened = access.visible(member).exclude(phase=Encounter.Phase.PREPARING)
    for encounter in opened.filter(pk__in=played):
        steps = history.steps(encounter, member).filter(session.during())
        rounds = steps.filter(fight__data__round__gt=0)
        facts = rounds.values_list("id", "fight__data__earlier_fights")
        lasts = {(earlier or 0) + 1: pk for pk, earlier in facts}
        found += [(pk, encounter, number) for number, pk in lasts.items()]
        # Standing down can be all that a session has of a fight that the one before left running.
        earlier = history.steps(encounter, member).filter(id__lt=getattr(steps.first(), "pk", 0))
        if (step := earlier.last()) and (left := _left_running(step)) and left not in lasts:
            found.append((step.pk, encounter, left))
    for pk, encounter, number in sorted(found, key=lambda each: each[0]):
        if told := _told(member, session, encounter, number, TurnLogEntry.objects.get(pk=pk)):
            yield told


def _left_running(step: TurnLogEntry) -> int:
    """The number of the fight that was on after a step, or 0."""
    data = step.fight["data"]
    return data.get("earlier_fights", 0) + 1 if data["round"] and not data["ended"] else 0


def _told(
    member: Membership, session: GameSession, encounter: Encounter, number: int, step: TurnLogEntry
) -> Fought | None:
    """`step` is the last that had a round. None for a fight that was over before the session."""
    its_steps = history.steps_of_fight(encounter, member, number)
    earlier = its_steps.filter(command__sequence__lt=session.first_sequence).last()
    last = its_steps.filter(session.by_its_end()).last()
    if last is None or (earlier and not _left_running(earlier)):
        return None
    return result(member, encounter, number, step, last)


def result(
    member: Membership, encounter: Encounter, number: int, step: TurnLogEntry, last: TurnLogEntry
) -> Fought:
    """As it stood after `last`. Up to there, `step` is the last that had a round."""
    end = history.at(last, member)
    fight = states.fight_of(end.game, step.fight)
    there = tuple(each for each in fight.combatants if each.key in end.state.actors)
    state = replace(
        end.state, fight=replace(fight, combatants=there, beaten=end.state.fight.beaten)
    )
    play = Play(end.game, state if member.is_gm else state.seen_by_players())
    noun = end.game.contests[fight.contest].name if fight.contest else "Fight"
    url = f"{reverse('encounter-summary', args=[member.campaign_id, encounter.key])}?fight={number}"
    name = encounter.name if number == 1 else f"{encounter.name}, fight {number}"
    if _left_running(last):
        return Fought(name, url, f"{noun} under way", f"Under way, in round {fight.round}.", [])
    winner, rounds = _winner(play), count(fight.round, "round")
    verdict = "ended" if not winner else "won" if winner == "party" else "lost"
    ending = f"{SIDES[winner]} won after {rounds}." if winner else f"It ended after {rounds}."
    stake = [f"The stake: {fight.stakes[winner]}"] if winner in fight.stakes else []
    return Fought(name, url, f"{noun} {verdict}", ending, stake if fight.contest else _ends(play))


def _came_round(play: AnyPlay, combatant: Combatant[Any]) -> bool:
    return combatant.key in play.fight.beaten and play.is_standing(combatant)


def _winner(play: AnyPlay) -> str:
    """The one side that is left, of several."""
    sides = {each.side for each in play.fight.combatants if not each.dormant}
    left = {c.side for c in play.fight.combatants if play.is_awake(c) and not _came_round(play, c)}
    return min(left) if len(left) == 1 and len(sides) > 1 else ""


def _ends(play: AnyPlay) -> list[str]:
    """In words that anyone may have of a foe."""
    names = defaultdict(list)
    for each in play.fight.combatants:
        if play.state.actors[each.key].foe and not each.dormant:
            now = each.out or play.game.summary(play.sheet(each.key)).state
            end = play.fight.beaten[each.key] if _came_round(play, each) else now
            names[end].append(play.name(each.key))
    return [f"{listed(sorted(those))}: {end}." for end, those in sorted(names.items())]
