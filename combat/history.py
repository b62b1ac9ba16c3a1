"""An encounter as it stood at an earlier step, from what was stored: no rule is run again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Min, Q, QuerySet, Sum

from campaigns.models import Command, FeedEntry, Membership
from campaigns.rulebook import game_of
from campaigns.web.faces import Face
from characters import namesakes, sheets
from characters.faces import face_of
from characters.models import Character, SheetChange, XPEntry
from combat import states
from combat.models import Encounter, TurnLogEntry
from combat.viewing import Viewer
from rules import amounts, storage
from rules.display import Track
from rules.engine import Actor, Fight, Play, State
from rules.engine.state import SIDES
from rules.events import Event
from rules.fight import turns
from rules.storage import Change
from rules.system import AnyGame


@dataclass(frozen=True)
class Result:
    """What a fight did to one combatant, as far as the reader may know."""

    name: str
    side: str
    state: str
    tracks: list[tuple[Track, int]]
    """Each as it ended, with its value at the start."""
    marks: list[str]
    xp: list[str]
    dealt: int = 0
    face: Face | None = None


def steps(encounter: Encounter, member: Membership) -> QuerySet[TurnLogEntry]:
    """The steps since it was opened that stand and that this member could see, oldest first."""
    standing = states.shown_steps(encounter).order_by("id")
    return standing if member.is_gm else standing.filter(public=True)


def at(step: TurnLogEntry, member: Membership, *, sheets_as_now: bool = False) -> states.Loaded:
    game = game_of(member.campaign)
    fight = states.fight_of(game, step.fight)
    found = member.campaign.characters.filter(key__in=fight.keys).with_sheets()
    rows = [states.as_called(row, fight) for row in found]
    actors = sheets.actors(game, rows) if sheets_as_now else _actors_after(game, rows, step)
    for key, name in _names_after(rows, step).items():
        actors[key] = replace(actors[key], name=name)
    board = states.board_of(step.geometry_id) if step.geometry_id else None
    return states.Loaded(game, State(actors, fight, board), {row.key: row for row in rows})


def steps_of_fight(
    encounter: Encounter, member: Membership, number: int | None = None
) -> QuerySet[TurnLogEntry]:
    """From its start to its end. Fights are numbered from 1, and the last is the usual one."""
    every = steps(encounter, member)
    facts = every.values_list("id", "fight__data__round", "fight__data__earlier_fights")
    numbers = {pk: (earlier or 0) + 1 for pk, in_round, earlier in facts if in_round}
    wanted = number or max(numbers.values(), default=0)
    if not (ids := [pk for pk, each in numbers.items() if each == wanted]):
        return every.none()
    # Standing down ends the fight, and is already a step of exploring.
    after = every.filter(id__gt=ids[-1]).values_list("id", flat=True).first()
    has_ended = every.filter(id=ids[-1], fight__data__ended=True).exists()
    return every.filter(id__range=(ids[0], after if after and not has_ended else ids[-1]))


def results(encounter: Encounter, member: Membership, number: int | None = None) -> list[Result]:
    """Each combatant from the step that brought them in to the last that they were in."""
    game, its_steps = game_of(member.campaign), steps_of_fight(encounter, member, number)
    fights: dict[TurnLogEntry, Fight[Any]] = {}
    for step in its_steps:
        fight = states.fight_of(game, step.fight)
        fights[step] = fight if fight.round else [*fights.values()][-1]
    if not fights:
        return []
    awake = {c.key for fight in fights.values() for c in fight.combatants if not c.dormant}
    first = {key: step for step, fight in reversed(fights.items()) for key in fight.keys}
    last = {key: step for step, fight in fights.items() for key in fight.keys if key in awake}
    rows = {row.key: row for row in member.campaign.characters.filter(key__in=last).with_sheets()}
    start, end = (
        _actors_at(game, {rows[key]: when[key] for key in rows}) for when in (first, last)
    )
    earned, dealt = _earned(its_steps, member), _dealt(its_steps, member)
    names, final, found = namesakes.names([*rows.values()]), [*fights.values()][-1], []
    for key in dict.fromkeys([*filter(awake.__contains__, final.keys), *last]):
        play = Play(game, State(end, fights[last[key]]), by_gm=member.is_gm)
        combatant, known = play.combatant(key), play.knows(key)
        if not (member.is_gm or play.state.is_seen(combatant)):
            continue
        before, after = game.summary(start[key].sheet), game.summary(end[key].sheet)
        began = {track.label: track.value for track in before.tracks}
        gone = "" if key in final.keys else f"taken out in round {play.fight.round}"
        found.append(
            Result(
                combatant.called or names[key],
                combatant.side,
                " · ".join(filter(None, [after.state, combatant.out, gone])),
                [(track, began.get(track.label, 0)) for track in after.tracks if known],
                [*(Counter(after.tags) - Counter(before.tags)).elements()] if known else [],
                earned[key],
                dealt[key],
                face_of(game, rows[key], end[key].sheet, member, combatant.side),
            )
        )
    return sorted(found, key=lambda result: result.side != "party")


def winner(encounter: Encounter, member: Membership) -> str:
    """The name of the last side left in a contest, if this member can see anyone of it."""
    if not states.fight_of(game_of(member.campaign), encounter.fight).contest:
        return ""
    end = at(steps(encounter, member).latest("id"), member)
    left = turns.sides_left(Play(end.game, end.state))
    seen = {each.side for each in Viewer(end, member).state.fight.combatants}
    return SIDES[min(left)] if len(left) == 1 and left <= seen else ""


def _earned(its_steps: QuerySet[TurnLogEntry], member: Membership) -> dict[str, list[str]]:
    """What its rolls paid, whenever the GM accepted it. A player is told only their own."""
    game, commands = game_of(member.campaign), its_steps.values("command")
    entries = XPEntry.objects.filter(
        Q(command__in=commands) | Q(claim__command__in=commands), reversed_by=None
    )
    if not member.is_gm:
        secret = Q(claim__command__feed_entry__audience="gm")
        entries = entries.filter(character__player=member).exclude(secret)
    totals = entries.values_list("character__key", "pool").annotate(Sum("amount")).order_by("pool")
    earned = defaultdict(list)
    for key, pool, amount in totals:
        earned[key].append(game.xp(amount, pool))
    return earned


def _dealt(its_steps: QuerySet[TurnLogEntry], member: Membership) -> Counter[str]:
    """From the events as this member was told them."""
    told = FeedEntry.objects.filter(command__in=its_steps.values("command"))
    column = "events" if member.is_gm else "public_events"
    totals: Counter[str] = Counter()
    for stored in filter(None, told.values_list(column, flat=True)):
        for event in storage.load(tuple[Event, ...], stored):
            if event.dealt:
                totals[event.dealt.by] += event.dealt.damage
    return totals


def _actors_after(
    game: AnyGame, characters: Iterable[Character], step: TurnLogEntry
) -> dict[str, Actor[Any]]:
    return _actors_at(game, dict.fromkeys(characters, step))


def _actors_at(game: AnyGame, when: Mapping[Character, TurnLogEntry]) -> dict[str, Actor[Any]]:
    """A field stood then as the first change after its character's step found it."""
    rows = {character.pk: character for character in when}
    since = Q(pk__in=[])
    for step in set(when.values()):
        those = [character for character in when if when[character] == step]
        since |= Q(character__in=those, command__sequence__gt=step.command.sequence)
    later = SheetChange.objects.filter(since, part=SheetChange.Part.SHEET)
    firsts = later.values("character", "path").annotate(first=Min("id")).values("first")
    stored = {pk: storage.normalised(game.sheet_type, sheets.stored(r)) for pk, r in rows.items()}
    # Oldest last, since a renamed field has a first change under each of its names.
    for record in SheetChange.objects.filter(id__in=firsts).order_by("-id"):
        sheet = stored[record.character_id]
        for change in sheets.changes_of(game, record):
            sheet["data"] = storage.written(sheet["data"], change.path, change.before)
    # Maxima come from today's settings, so what moved with them must stay moved.
    for record in later.filter(command__kind=Command.Kind.SETTINGS).order_by("id"):
        sheet = stored[record.character_id]
        again = [Change(path, new, old) for path, old, new in sheets.changes_of(game, record)]
        for path, amount in amounts.without(game, sheet["data"], again).items():
            if amount.is_legal:
                sheet["data"] = storage.written(sheet["data"], path, amount.stored)
    return {
        row.key: sheets.actor(row, storage.load(game.sheet_type, stored[pk]))
        for pk, row in rows.items()
    }


def _names_after(characters: Iterable[Character], step: TurnLogEntry) -> dict[str, str]:
    """Of the foes whom a later step numbered."""
    later = SheetChange.objects.filter(
        character__in=characters,
        part=SheetChange.Part.PROFILE,
        path=states.NUMBERING,
        command__kind=Command.Kind.STEP,
        command__undone_by=None,
        command__sequence__gt=step.command.sequence,
    )
    oldest_last = later.order_by("-id").values_list("character__key", "before")
    return {key: str(name) for key, name in oldest_last}
