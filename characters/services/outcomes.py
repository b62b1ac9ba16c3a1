"""Storing what the rules decided, in a fight or out of one."""

from collections.abc import Iterable, Iterator

from campaigns.models import FeedEntry, Notice, Scene
from campaigns.services import feed, notices
from campaigns.services.clocks import News
from campaigns.services.commands import Write
from characters.models import CalledTest, Character
from characters.services import clocks, sheets, xp
from rules.engine import AnyState, Outcome
from rules.events import Call


def store(
    write: Write,
    characters: Iterable[Character],
    before: AnyState,
    outcome: Outcome,
    answered: CalledTest | None = None,
) -> list[News]:
    """Sheets, XP, called tests, the time and clocks, of which it returns the news.

    The feed is the caller's, who knows where it goes.
    """
    rows = {character.key: character for character in characters}
    for key, actor in outcome.state.actors.items():
        old = before.actors.get(key)
        if old is not None and old.sheet == actor.sheet:
            continue
        if key not in rows:
            placed = outcome.state.fight.by_key.get(key)
            rows[key] = sheets.create(write, key, old or actor, placed.entry if placed else "")
        if old is not None:
            sheets.save(write, rows[key], actor.sheet, outcome.why)
    for event in outcome.events:
        for award in event.awards:
            xp.earn(write, rows[award.actor], award)
    for call in outcome.calls:
        _call(write, rows[call.actor], call)
    if outcome.barrier:
        write.command.barrier = outcome.barrier
        write.command.days_passed = outcome.state.day - before.day
        write.command.hour_change = outcome.state.hour - before.hour
        write.command.save(update_fields=["barrier", "days_passed", "hour_change"])
        write.campaign.day += write.command.days_passed
        write.campaign.hour += write.command.hour_change
        write.campaign.save(update_fields=["day", "hour"])
    return [*_move_clocks(write, before, outcome, answered or _rerolled(write, outcome))]


def origin(actor: Character | None, outcome: Outcome) -> FeedEntry | None:
    """The entry that told of what an outcome follows from, such as the roll of a reroll."""
    if not (actor and outcome.follows):
        return None
    entries = FeedEntry.objects.filter(
        command__sheet_changes__character=actor,
        command__sheet_changes__path=outcome.follows,
        command__undone_by=None,
    )
    return entries.order_by("id").last()


def _rerolled(write: Write, outcome: Outcome) -> CalledTest | None:
    if not outcome.is_reroll:
        return None
    change = write.command.sheet_changes.filter(path=outcome.follows).first()
    entry = origin(change.character, outcome) if change else None
    return clocks.rerolled(entry.command, change.character) if change and entry else None


def _move_clocks(
    write: Write, before: AnyState, outcome: Outcome, rolled: CalledTest | None
) -> Iterator[News]:
    if outcome.calls:
        yield from clocks.stakes(*clocks.tied_to(write, outcome.calls[0]))
    if rolled:
        yield from clocks.count_roll(write, rolled, outcome.verdicts)
    if write.command.days_passed:
        yield from clocks.pass_days(write, before, outcome.state)


def _call(write: Write, character: Character, call: Call) -> None:
    on_success, on_failure = clocks.tied_to(write, call)
    called = character.called_tests.create(
        command=write.command,
        label=call.label,
        action=call.action,
        args=call.args,
        on_success=on_success,
        on_failure=on_failure,
    )
    tell_of_call(write, character, called, write.scene or feed.table_scene(write.campaign.pk))


def tell_of_call(write: Write, character: Character, called: CalledTest, scene: Scene) -> None:
    text = f"The GM calls for {called.label} from {character}."
    notices.notify(
        write,
        filter(None, [character.player]),
        Notice.Kind.TEST,
        called.key,
        "",
        text,
        f"{scene.get_absolute_url()}#nudge-{called.key}",
        in_public=text if write.is_public and called.command == write.command else "",
        only_pings=notices.relays_log(write),
        scene=scene,
    )
