"""An opposed check among three or more (K3), in which each loser may reroll with Fate (F3).

Sides are ranked by their `totals`, so a roll that breaks a tie orders only those who tied.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from rules.display import Tone
from rules.events import Reason, Roll, Verdict
from rules.words import listed
from rules.wynd import die, resolving, telling
from rules.wynd.rolls import Check, Choice, Side
from rules.wynd.stance import Play


def attempt(play: Play, check: Check) -> None:
    check = _settled(play, check, [resolving.rolled(play, side, check) for side in check.sides])
    _offer_rerolls(play, check, (side.actor for side in check.sides))


def answer(play: Play, check: Check, *, spend: bool) -> None:
    """Go on from the choice of the loser to whom the reroll was offered."""
    loser, waiting = check.loser, _still_offered(play, check)
    assert loser is not None
    if spend:
        resolving.spend_reroll(play, loser.actor)
        # Their offers are made anew below, against the totals as they will then stand.
        for key in waiting:
            resolving.lapse(play, key)
        again = resolving.rolled(play, _rewound(loser, check), check)
        # If the lead changes hands, whoever had it has now failed too.
        waiting.append(_leader(check.sides).actor)
        check = _settled(play, check, [again if side is loser else side for side in check.sides])
    _offer_rerolls(play, check, waiting)


def reroll_odds(check: Check) -> Fraction:
    """To beat one of the leader's totals after tying those before it, or to win a full tie."""
    loser, leader = check.loser, _leader(check.sides)
    assert loser is not None
    bonus, wins, level = loser.sum.total, Fraction(), Fraction(1)
    for total in leader.totals[len(_rewound(loser, check).tied_at) :]:
        beats = die.success_odds(bonus, total, must_exceed=True)
        wins += level * beats
        level *= die.success_odds(bonus, total) - beats
    return wins + level * die.opposed_odds(bonus, leader.sum.total)


def _leader(sides: Sequence[Side]) -> Side:
    return max(sides, key=lambda side: side.totals)


def _rewound(loser: Side, check: Check) -> Side:
    """As they stood before the roll with which they fell behind the leader."""
    pairs = enumerate(zip(loser.totals, _leader(check.sides).totals, strict=False))
    level = next(number for number, (mine, theirs) in pairs if mine != theirs)
    return replace(loser, tied_at=loser.totals[:level], rerolled=True)


def _settled(play: Play, check: Check, sides: list[Side]) -> Check:
    """Break any tie for the lead, and tell who has won."""
    while len(tied := _tied(sides)) > 1:
        # Someone who rerolls into a tie that was broken already has only to catch up with it.
        fewest = min(len(sides[number].totals) for number in tied)
        again = [number for number in tied if len(sides[number].totals) == fewest]
        rolls = tuple(_shown(play, sides[number], "a tie, rolled again") for number in again)
        play.tell("A tie.", *telling.about(check), rolls=rolls)
        for number in again:
            side = replace(sides[number], tied_at=sides[number].totals)
            sides[number] = resolving.rolled(play, side, check)
    check = replace(check, side=sides[0], rival=sides[1], others=tuple(sides[2:]), offered_to=())
    _tell(play, check)
    play.verdicts.append(Verdict.of(check.side.actor, check.succeeded))
    return check


def _tied(sides: Sequence[Side]) -> list[int]:
    """The places of the leader, and of those who have matched them roll for roll."""
    best = _leader(sides).totals
    return [n for n, side in enumerate(sides) if side.totals == best[: len(side.totals)]]


def _still_offered(play: Play, check: Check) -> list[str]:
    """The other losers who have neither declined their reroll nor let it lapse."""
    if play.fight.running:
        return list(check.offered_to[1:])
    keys = (key for key in telling.about(check) if key not in check.offered_to)
    held = {key: play.sheet(key).rerolls.get("last") for key in keys}
    return [key for key, theirs in held.items() if theirs and theirs.sides == check.sides]


def _offer_rerolls(play: Play, check: Check, to: Iterable[str]) -> None:
    """In a fight they choose one at a time. Outside one, each has the offer on their sheet."""
    asked, leader = set(to), _leader(check.sides)
    losers = [side for side in check.sides if side is not leader and side.actor in asked]
    keys = tuple(side.actor for side in losers if resolving.may_reroll(play, side, check))
    if not play.fight.running:
        for key in keys:
            play.change_sheet(key, rerolls={"last": replace(check, offered_to=(key,))})
    elif keys:
        check, policy = replace(check, offered_to=keys), play.sheet(keys[0]).on_failure
        if policy == "ask":
            play.change_stance(keys[0], choice=Choice("reroll", check))
        else:
            answer(play, check, spend=policy == "always")


def _tell(play: Play, check: Check) -> None:
    leader = _leader(check.sides)
    winner = telling.name_of(play, leader)
    losers = listed(telling.name_of(play, side) for side in check.sides if side is not leader)
    result = f"{winner} beats {losers}" if check.succeeded else f"{losers} lose to {winner}"
    won: Tone = "great" if len(leader.faces) > 1 else "good"
    rolls = tuple(
        _shown(play, side, "wins", won) if side is leader else _shown(play, side, "loses", "bad")
        for side in check.sides
    )
    reasons = [*telling.reasons(play, check)]
    if any(side.tied_at for side in check.sides):
        reasons.append(Reason("Only those who tie for the lead roll again.", "K3"))
    text = f"{result} at {check.side.label}."
    play.tell(text, *telling.about(check), rolls=rolls, reasons=tuple(reasons))


def _shown(play: Play, side: Side, verdict: str, tone: Tone = "") -> Roll:
    name = play.name(side.actor) if side.actor else telling.name_of(play, side).capitalize()
    reading = ", then ".join(map(str, side.totals))
    return Roll(name, side.faces, reading, verdict, tone, side.actor)
