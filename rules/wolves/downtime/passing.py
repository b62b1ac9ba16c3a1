"""Time passes: rounds of posting, breaks, hours and days (S5, D6)."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from rules import engine
from rules.conditions import timing
from rules.engine import Ask, passing
from rules.wolves import harm, numbers, questions
from rules.wolves.book import Rulebook
from rules.wolves.downtime import building
from rules.wolves.sheet import Sheet
from rules.wolves.stance import Action, Plan, Play
from rules.words import count, listed
from rules.workshop.shifts import Shifts

_SPANS = {"rounds": "Rounds of posting", "break": "A break", "hours": "Hours", "days": "Days"}
_MOST = {"rounds": 20, "hours": passing.MOST_HOURS, "days": 365}


def after_rounds(book: Rulebook, sheet: Sheet, rounds: int) -> Sheet:
    returned = rounds if numbers.stamina(book, sheet) else 0
    return replace(numbers.with_stamina(book, sheet, returned), rested=False, exerted=False)


def after_days(book: Rulebook, sheet: Sheet, days: int) -> Sheet:
    injuries = {
        k: replace(i, days=i.days - days) for k, i in sheet.injuries.items() if i.days > days
    }
    damage = max(sheet.damage - days * book.options.daily_healing, 0)
    had_today = () if days else sheet.had_today
    return numbers.refreshed(
        book, replace(sheet, damage=damage, injuries=injuries, had_today=had_today)
    )


def pass_time(view: Play, ask: Ask) -> Plan:
    book, free = view.book, passing.present(view)
    in_danger = any(numbers.is_bleeding(view.sheet(key)) for key in free)
    span = ask.key("span", "Time", _SPANS, default="rounds" if in_danger else "days")
    number = 0 if span == "break" else ask.number("number", "How many", 1, _MOST[span])
    rounds, hours = (number if span == unit else 0 for unit in ("rounds", "hours"))
    days = number if span == "days" else passing.midnights(view, hours)
    all_hours = hours or 24 * days

    def worn(sheet: Sheet) -> Sheet:
        """Conditions run their course before anything heals."""
        after: Sheet = timing.after(view.game, sheet, rounds=rounds, hours=all_hours)
        return after

    def rested(sheet: Sheet) -> Sheet:
        return after_rounds(book, sheet, rounds) if rounds else after_days(book, sheet, days)

    ahead = {key: worn(view.sheet(key)) for key in free}
    if not rounds:
        timing.reject_endless_harm(view, ask, free)
        _reject_bleeding(view, ask, ahead)
    later = {key: rested(sheet) for key, sheet in ahead.items()}
    shifts = Shifts(view, all_hours, lambda key, days: after_days(book, ahead[key], days))
    what = {
        "rounds": count(number, "round") + " of posting",
        "break": "a break",
        "hours": count(number, "hour"),
        "days": count(number, "day"),
    }[span]

    def pass_for(play: Play, key: str) -> None:
        if not rounds:
            timing.elapse(play, key, all_hours)
        questions.lapse(play, key)
        before = play.sheet(key)
        play.set_sheet(key, rested(before))
        harm.tell_change(play, key, before)
        for _ in range(rounds):
            if numbers.is_bleeding(play.sheet(key)):
                harm.bleed(play, key)
            timing.pass_round(play, key)
        shifts.work(play, key, building.roll)

    def offstage(sheet: Sheet) -> Sheet:
        # Someone is taken to have stopped any bleeding.
        after = rested(worn(sheet))
        return replace(after, stable=not numbers.is_conscious(after))

    changes = {
        key: [*_changes(book, view.sheet(key), later[key]), *shifts.foreseen(key)] for key in free
    }
    rule = "D6" if days or hours else "S5"
    plan = passing.plan(view, what, days, changes, pass_for, rule, offstage=offstage, hours=hours)
    return shifts.shown(plan, later, building.odds)


def _reject_bleeding(view: Play, ask: Ask, ahead: Mapping[str, Sheet]) -> None:
    if now := [view.name(key) for key in ahead if numbers.is_bleeding(view.sheet(key))]:
        ask.reject(
            f"Still bleeding: {listed(now)}. Pass rounds, give first aid, or declare them stable."
        )
    elif soon := [
        view.name(k) for k, s in ahead.items() if numbers.is_bleeding(s) or numbers.is_dead(s)
    ]:
        ask.reject(f"A condition will fell {listed(soon)}. Pass rounds, or end it.")


def _changes(book: Rulebook, before: Sheet, after: Sheet) -> Iterator[str]:
    if numbers.is_bleeding(before):
        yield "tests to stabilise each round, or bleeds"
    if after.damage != before.damage:
        yield f"damage {before.damage} → {after.damage}"
    if numbers.is_conscious(after) and not numbers.is_conscious(before):
        yield "wakes"
    elif numbers.is_conscious(before) and not numbers.is_conscious(after):
        yield "falls unconscious"
    yield from timing.changes(before, after)
    if after.stamina != numbers.stamina(book, before):
        yield f"Stamina {numbers.stamina(book, before)} → {after.stamina}"
    for key, injury in sorted(before.injuries.items()):
        if key not in after.injuries:
            yield f"the {injury.name.lower()} heals"
        elif after.injuries[key] != injury:
            yield f"the {injury.name.lower()} has {harm.time_left(after.injuries[key].days)} left"


ACTIONS: list[Action] = [engine.Action("time", "Pass time", pass_time, "table", "S5")]
