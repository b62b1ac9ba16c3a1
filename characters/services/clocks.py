"""What play does to clocks: the days that pass, and the rolls of tied tests."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.db.models import Q, Sum

from campaigns.clocks import of_the_table
from campaigns.models import Clock, ClockChange, Command
from campaigns.services import clocks
from campaigns.services.clocks import News
from campaigns.services.commands import Write
from characters.models import CalledTest, Character
from characters.services import schemes
from rules.clocks import fills, why_filled
from rules.engine import AnyState, Outcome
from rules.events import Call, Event, Verdict


def tied_to(write: Write, call: Call) -> tuple[Clock | None, Clock | None]:
    """The clocks for its success and its failure."""
    found = of_the_table(write.campaign)
    success, failure = (
        found.get(key=key) if key else None for key in (call.on_success, call.on_failure)
    )
    return success, failure


def stakes(on_success: Clock | None, on_failure: Clock | None) -> Iterator[News]:
    for result, clock in (("success", on_success), ("failure", on_failure)):
        if clock:
            text = f"A {result} will fill the clock “{clock}”."
            yield News(clock, Event(text, names=(clock.name,)))


def pass_days(write: Write, before: AnyState, after: AnyState) -> Iterator[News]:
    yield from clocks.pass_days(write, before.day, after.day)
    yield from schemes.offer_tests(write, after, after.day - before.day)


def count_roll(write: Write, test: CalledTest, verdicts: Sequence[Verdict]) -> Iterator[News]:
    """Fill the clocks of a test that has been rolled. A reroll replaces what its roll filled."""
    result = next((each.result for each in verdicts if each.actor == test.character.key), None)
    if result is None:
        return
    reasons = why_filled(result, rerolled=test.answer != write.command)
    counted = ClockChange.objects.filter(roll=test.answer_id, command__undone_by=None)
    for clock, due in zip((test.on_success, test.on_failure), fills(result), strict=True):
        if clock and not clock.archived:
            so_far = counted.filter(clock=clock).aggregate(n=Sum("segments", default=0))["n"]
            yield from clocks.move(write, clock, due - so_far, *reasons, roll=test.answer)
    if test.scheme:
        yield from schemes.after_a_roll(write, test.scheme)


def rerolled(origin: Command, roller: Character) -> CalledTest | None:
    """The tied test, if any, whose check was put on the roller's sheet by `origin`."""
    # A later failure with the very same dice leaves the sheet as it was, and is the one rerolled.
    same_again = Q(
        character=roller, answer__sequence__gt=origin.sequence, answer__undone_by=None
    ) & Q(answer__clock_changes__isnull=False)
    tests = CalledTest.objects.filter(
        Q(answer__in=origin.clock_changes.values("roll")) | same_again
    )
    return tests.order_by("answer__sequence").last()


def with_news(write: Write, outcome: Outcome, news: Sequence[News]) -> Outcome:
    """The GM's copy gets all of it, and says what the other readers were not told."""
    events, public_events = [*outcome.events], [*outcome.public_events]
    for each in news:
        if each.is_for_readers_of(write):
            events.append(each.event)
            public_events.append(each.event)
        else:
            events.append(replace(each.event, text=f"Only the GM reads this: {each.event.text}"))
    return replace(outcome, events=tuple(events), public_events=tuple(public_events))
