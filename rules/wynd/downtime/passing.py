"""Time passes: rounds for the dying, a break for the knocked out, and days of healing (D4)."""

from dataclasses import replace

from rules import engine
from rules.conditions import timing
from rules.engine import Ask, passing
from rules.words import count, listed
from rules.workshop.shifts import Shifts
from rules.wynd import harm
from rules.wynd.book import Rulebook
from rules.wynd.downtime import building
from rules.wynd.sheet import Sheet
from rules.wynd.stance import Action, Plan, Play

_SPANS = {
    "rest": "Days of rest",
    "toil": "Days of strenuous activity",
    "hours": "Hours",
    "break": "A break",
    "rounds": "Rounds",
}
_MOST = {"rest": 365, "toil": 365, "hours": passing.MOST_HOURS, "rounds": 20}
_EFFORTS = {"rest": "A day of rest", "toil": "A day of strenuous activity"}


def after_days(book: Rulebook, sheet: Sheet, days: int, *, resting: bool) -> Sheet:
    sheet = replace(harm.come_round(sheet), tended=False)
    if not days:
        return sheet
    rate = max(max(sheet.attributes.values()) // 2, 1) if resting else 1
    points = (1 if sheet.fought else rate) + rate * (days - 1)
    return replace(harm.healed(book, sheet, points), treated=False, fought=False)


def after_rounds(sheet: Sheet, rounds: int) -> Sheet:
    if sheet.down == "dying":
        limit = sheet.attributes["resolute"]
        counted = min(sheet.count + rounds, max(limit, sheet.count + 1))
        sheet = replace(sheet, count=counted, down="dead" if counted >= limit else "dying")
    return replace(sheet, tended=False, just_fell=False)


def pass_time(view: Play, ask: Ask) -> Plan:
    free = passing.present(view)
    dying = [name for key, name in free.items() if view.sheet(key).down == "dying"]
    span = ask.key("span", "Time", _SPANS, default="rounds" if dying else "rest")
    if span != "rounds" and dying:
        ask.reject(
            f"Still dying: {listed(dying)}. Pass rounds, stabilise them, or declare them stable."
        )
    number = 0 if span == "break" else ask.number("number", "How many", 1, _MOST[span])
    hours = number if span == "hours" else 0
    days = number if span in _EFFORTS else passing.midnights(view, hours)
    effort = ask.key("effort", "At midnight, count", _EFFORTS, default="rest") if hours else span
    rounds, all_hours = number if span == "rounds" else 0, hours or 24 * days

    def healed(sheet: Sheet, days: int) -> Sheet:
        return after_days(view.book, sheet, days, resting=effort == "rest")

    def pass_for(play: Play, key: str) -> None:
        if rounds:
            _pass_rounds(play, key, rounds)
        else:
            timing.elapse(play, key, all_hours)
            harm.become(play, key, healed(play.sheet(key), days))

    ahead = {key: timing.after(view.game, view.sheet(key), hours=all_hours) for key in free}
    if not (rounds or dying):
        timing.reject_endless_harm(view, ask, free)
        if soon := [free[key] for key, sheet in ahead.items() if sheet.down == "dying"]:
            ask.reject(f"A condition will fell {listed(soon)}. Pass rounds, or end it.")
    then = view.fork()
    for key in free:
        pass_for(then, key)
    later = {key: then.sheet(key) for key in free}
    shifts = Shifts(view, all_hours, lambda key, days: healed(ahead[key], days))
    what = {
        "rest": f"{count(number, 'day')} of rest",
        "toil": f"{count(number, 'day')} of toil",
        "hours": count(number, "hour"),
        "break": "a break",
        "rounds": count(number, "round"),
    }[span]
    changes = {
        key: _changes(view.sheet(key), later[key], effort) + shifts.foreseen(key) for key in free
    }

    def live_and_work(play: Play, key: str) -> None:
        pass_for(play, key)
        shifts.work(play, key, building.roll)

    def offstage(sheet: Sheet) -> Sheet:
        after: Sheet = timing.after(view.game, sheet, rounds=rounds, hours=all_hours)
        # Someone is taken to have tended the dying.
        return after if rounds else healed(harm.stabilised(after), days)

    plan = passing.plan(
        view, what, days, changes, live_and_work, "D4", offstage=offstage, hours=hours
    )
    return shifts.shown(plan, later, building.odds)


def _pass_rounds(play: Play, key: str, rounds: int) -> None:
    for _ in range(rounds):
        harm.become(play, key, after_rounds(play.sheet(key), 1))
        timing.pass_round(play, key)


def _changes(before: Sheet, after: Sheet, span: str) -> list[str]:
    changes = []
    if before.hit_points != after.hit_points:
        changes.append(f"hit points {before.hit_points} → {after.hit_points}")
        if before.fought and span == "rest":
            changes.append("today’s fight means that today heals only 1")
    if after.down == "dying":
        changes.append(f"dying, {after.count} of {after.attributes['resolute']} rounds")
    elif after.down != before.down:
        changes.append("dies" if after.down else "gets up")
    return [*changes, *timing.changes(before, after)]


ACTIONS: list[Action] = [engine.Action("time", "Pass time", pass_time, "table", "D4")]
