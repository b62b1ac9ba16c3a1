"""Time passes: rounds of posting, breaks, hours and days (S5, D6)."""

from collections.abc import Iterator
from dataclasses import replace

from rules import engine
from rules.engine import Ask, passing
from rules.wolves import harm, numbers
from rules.wolves.book import Rulebook
from rules.wolves.sheet import Sheet
from rules.wolves.stance import Action, Plan, Play
from rules.words import count, listed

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
    return numbers.refreshed(book, replace(sheet, damage=damage, injuries=injuries))


def pass_time(view: Play, ask: Ask) -> Plan:
    book, free = view.book, passing.present(view)
    bleeding = [key for key in free if numbers.is_bleeding(view.sheet(key))]
    span = ask.key("span", "Time", _SPANS, default="rounds" if bleeding else "days")
    if span != "rounds" and bleeding:
        who = listed(free[key] for key in bleeding)
        ask.reject(f"Still bleeding: {who}. Pass rounds, give first aid, or declare them stable.")
    number = 0 if span == "break" else ask.number("number", "How many", 1, _MOST[span])
    hours = number if span == "hours" else 0
    days = number if span == "days" else passing.midnights(view, hours)
    passes, length = (after_rounds, number) if span == "rounds" else (after_days, days)
    later = {key: passes(book, view.sheet(key), length) for key in free}
    what = {
        "rounds": count(number, "round") + " of posting",
        "break": "a break",
        "hours": count(number, "hour"),
        "days": count(number, "day"),
    }[span]

    def pass_for(play: Play, key: str) -> None:
        before = play.sheet(key)
        play.set_sheet(key, later[key])
        harm.tell_change(play, key, before)
        for _ in range(number):
            if numbers.is_bleeding(play.sheet(key)):
                harm.bleed(play, key)

    def offstage(sheet: Sheet) -> Sheet:
        # Someone is taken to have stopped any bleeding.
        after = passes(book, sheet, length)
        return replace(after, stable=not numbers.is_conscious(after))

    changes = {key: list(_changes(book, view.sheet(key), later[key])) for key in free}
    rule = "D6" if days or hours else "S5"
    return passing.plan(view, what, days, changes, pass_for, rule, offstage=offstage, hours=hours)


def _changes(book: Rulebook, before: Sheet, after: Sheet) -> Iterator[str]:
    if numbers.is_bleeding(before):
        yield "tests to stabilise each round, or bleeds"
    if after.damage != before.damage:
        yield f"damage {before.damage} → {after.damage}"
    if numbers.is_conscious(after) and not numbers.is_conscious(before):
        yield "wakes"
    if after.stamina != numbers.stamina(book, before):
        yield f"Stamina {numbers.stamina(book, before)} → {after.stamina}"
    for key, injury in sorted(before.injuries.items()):
        if key not in after.injuries:
            yield f"the {injury.name.lower()} heals"
        elif after.injuries[key] != injury:
            yield f"the {injury.name.lower()} has {harm.time_left(after.injuries[key].days)} left"


ACTIONS: list[Action] = [engine.Action("time", "Pass time", pass_time, "table", "S5")]
