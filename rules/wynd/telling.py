"""A check as the log shows it."""

from collections.abc import Iterator

from rules.display import Sum, Tone
from rules.events import Reason, Roll
from rules.words import signed
from rules.wynd.die import DieResult
from rules.wynd.rolls import Check, Side
from rules.wynd.stance import Play


def name_of(play: Play, side: Side) -> str:
    return play.name(side.actor) if side.actor else side.label or "the opponent"


def about(check: Check) -> list[str]:
    keys = (*(side.actor for side in check.sides), check.subject)
    return [key for key in dict.fromkeys(keys) if key]


def headline(play: Play, check: Check, means: str = "") -> str:
    name, won, label = play.name(check.side.actor), check.succeeded, check.side.label
    if check.rival:
        return f"{name} {'beats' if won else 'loses to'} {name_of(play, check.rival)} at {label}."
    if check.purpose == "check":
        return f"{name} {'succeeds' if won else 'fails'} at {label}."
    if check.purpose == "throw":
        return f"{name}’s throw {'is true' if won else 'goes astray'}."
    if check.purpose == "build":
        return f"{name}’s work {'holds' if won else 'has a flaw'}."
    if check.door:
        verb = check.purpose
        return f"{name} {f'{verb}s' if won else f'fails to {verb}'} the door."
    passed, failed = {
        "attack": ("hits", "misses"),
        "stabilise": ("stabilises", "fails to stabilise"),
        "heal": ("treats", "cannot help"),
    }[check.purpose]
    return f"{name} {passed if won else failed} {play.name(check.subject)}{means}."


def rolls(play: Play, check: Check) -> tuple[Roll, ...]:
    if check.rival:
        return tuple(
            _roll(
                side,
                _label(play, side),
                str(side.total),
                "loses" if side is check.loser else "wins",
                side is not check.loser,
                side.actor,
            )
            for side in (check.side, check.rival)
        )
    side, won, is_attack = check.side, check.succeeded, check.purpose == "attack"
    # The reading gives away both a roller's bonus and a target's Defense.
    secret_of = check.subject if is_attack and side.actor not in play.state.closed() else side.actor
    verdict = ("hit" if won else "miss") if is_attack else "success" if won else "failure"
    reading = f"{side.total} against {Sum(check.against).total}"
    return (_roll(side, "Attack" if is_attack else side.label, reading, verdict, won, secret_of),)


def tied(play: Play, check: Check) -> tuple[Roll, ...]:
    sides = (side for side in (check.side, check.rival) if side)
    return tuple(
        Roll(_label(play, s), s.faces, str(s.total), "a tie, rolled again", secret_of=s.actor)
        for s in sides
    )


def reasons(play: Play, check: Check) -> Iterator[Reason]:
    for side in check.sides:
        die, name = DieResult(side.faces).total, _label(play, side)
        exploded = "; each 6 counts 5 and is rolled again" if len(side.faces) > 1 else ""
        yield Reason(f"{name}’s die: {die}{exploded}", "K1")
        for part in side.bonus:
            yield Reason(f"{part.label}: {signed(part.amount)}", part.rule, side.actor)
    if check.rival:
        yield Reason("The highest total wins.", "K3")
        return
    base, *rest = check.against
    yield Reason(
        f"Against {base.label} {base.amount}",
        base.rule,
        check.subject if check.purpose == "attack" else "",
    )
    for part in rest:
        yield Reason(f"{part.label.capitalize()}: {signed(part.amount)}", part.rule)
    if check.needs > Sum(check.against).total:
        yield Reason("In this campaign a DL must be exceeded.", "K2")


def _label(play: Play, side: Side) -> str:
    return play.name(side.actor) if side.actor else name_of(play, side).capitalize()


def _roll(side: Side, label: str, reading: str, verdict: str, won: bool, secret_of: str) -> Roll:
    tone: Tone = "bad" if not won else "great" if len(side.faces) > 1 else "good"
    return Roll(label, side.faces, reading, verdict, tone, secret_of)
