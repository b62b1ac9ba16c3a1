"""A scene for reading from its beginning, with each fight folded into one card."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.db.models import Q
from django.urls import reverse

from campaigns import access, feed
from campaigns.models import Command, FeedEntry, Membership, Scene
from combat import access as encounters
from combat import history
from combat.models import Encounter
from winterwynd.play.recap import fights
from winterwynd.play.story import STANDS

_BOOKKEEPING = (
    *(Command.Kind.APPROVE, Command.Kind.AWARD, Command.Kind.CATALOGUE, Command.Kind.CLAIMS),
    *(Command.Kind.HAND, Command.Kind.IMPORT, Command.Kind.JOIN, Command.Kind.PURCHASE),
    *(Command.Kind.REMOVE, Command.Kind.REVERSAL, Command.Kind.ROLE, Command.Kind.SETTINGS),
)


@dataclass
class Fight:
    """Where one lies in its encounter's log, as far as the reader saw it."""

    encounter: Encounter
    number: int
    """0 stands for an encounter that was only explored."""
    place: int
    """Of its first step in the replay."""
    first: int
    last: int
    """The numbers of its first and last commands."""
    said: list[int] = field(default_factory=list)
    """The ids of the posts that came with its steps."""


@dataclass(frozen=True)
class Card:
    key: str
    result: fights.Fought
    replay: str
    said: list[feed.Line]


def outline(member: Membership, scene: Scene, *, with_chat: bool) -> list[int | Fight]:
    """Its fights, and the ids of the entries around them, in order."""
    opened = encounters.visible(member).filter(scene=scene).exclude(phase=Encounter.Phase.PREPARING)
    fought = {each.key: _fights(member, each) for each in opened}
    parts: dict[int, list[int | Fight]] = defaultdict(list)
    for fight in (fight for each in fought.values() for fight in each):
        parts[fight.first].append(fight)
    entries = access.entries(member, scene).filter(STANDS, Q(thread="") | ~Q(text=""))
    entries = entries.exclude(command__kind__in=_BOOKKEEPING)
    # Nothing is left to read of a removed post that had no roll.
    entries = entries.exclude(text="", events__isnull=True)
    if not with_chat:
        entries = entries.exclude(voice=FeedEntry.Voice.PLAYER, events__isnull=True)
    rows = entries.order_by("id").values_list("id", "command__sequence", "thread")
    for pk, sequence, thread in rows:
        during = (x for x in fought.get(thread, ()) if x.number and x.first <= sequence <= x.last)
        if within := next(during, None):
            within.said.append(pk)
        else:
            parts[sequence].append(pk)
    return [part for sequence in sorted(parts) for part in parts[sequence]]


def _fights(member: Membership, encounter: Encounter) -> list[Fight]:
    columns = ("command__sequence", "fight__data__round", "fight__data__earlier_fights")
    steps = list(history.steps(encounter, member).values_list(*columns))
    found: dict[int, Fight] = {}
    for place, (sequence, in_round, earlier) in enumerate(steps, start=1):
        if in_round:
            number = (earlier or 0) + 1
            found.setdefault(number, Fight(encounter, number, place, sequence, 0)).last = sequence
    explored = [Fight(encounter, 0, 1, steps[0][0], steps[-1][0])] if steps else []
    return list(found.values()) or explored


def read(member: Membership, parts: Sequence[int | Fight]) -> Iterator[feed.Line | Card]:
    """Some of an `outline`, ready for a page."""
    ids = [pk for part in parts for pk in (part.said if isinstance(part, Fight) else [part])]
    lines = feed.by_id(member, ids)
    for part in parts:
        if isinstance(part, Fight):
            url = reverse("encounter-replay", args=[member.campaign_id, part.encounter.key])
            said = [lines[pk] for pk in part.said if pk in lines]
            key = f"{part.encounter.key}-{part.number}"
            yield Card(key, _result(member, part), f"{url}?step={part.place}", said)
        elif part in lines:
            yield lines[part]


def _result(member: Membership, fight: Fight) -> fights.Fought:
    encounter = fight.encounter
    steps = history.steps_of_fight(encounter, member, fight.number)
    if (step := steps.filter(fight__data__round__gt=0).last()) is None:
        return fights.Fought(encounter.name, "", "Explored", "", [])
    return fights.result(member, encounter, fight.number, step, steps.last() or step)
