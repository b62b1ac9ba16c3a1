"""A test as a character faces it: every modifier labelled, and the XP that it earns (X2)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from rules.display import Modifier, Sum, Tone
from rules.engine import Ask, Chance, Option
from rules.events import Award, Reason, Roll, Verdict
from rules.frozen import changed
from rules.wolves import numbers, questions
from rules.wolves.book import Rulebook
from rules.wolves.entries import CHARACTERISTICS, PHYSICAL
from rules.wolves.sheet import Sheet
from rules.wolves.stance import Play
from rules.wolves.tests import (
    Difficulty,
    OpposedResult,
    TestResult,
    roll_test,
    success_odds,
)
from rules.words import signed


@dataclass(frozen=True)
class Trial:
    actor: str
    pool: str
    """The characteristic tested; empty for a Power score."""
    target: Sum
    base: Difficulty
    source: Reason
    """Where the base difficulty comes from."""
    shifts: tuple[Modifier, ...] = ()
    eased_by: str = ""

    @property
    def all_shifts(self) -> tuple[Modifier, ...]:
        if self.eased_by and self.base + sum(s.amount for s in self.shifts) > Difficulty.EASY:
            return (*self.shifts, Modifier(self.eased_by, -1, "C3"))
        return self.shifts

    @property
    def difficulty(self) -> Difficulty:
        if not (self.shifts or self.eased_by):
            return self.base
        return Difficulty.held(self.base + sum(shift.amount for shift in self.all_shifts))

    def shifted(self, *shifts: Modifier) -> "Trial":
        more = [shift for shift in shifts if shift.amount]
        return changed(self, shifts=(*self.shifts, *more)) if more else self

    def helped(self, *parts: Modifier) -> "Trial":
        target = self.target.plus(*parts)
        return self if target is self.target else changed(self, target=target)

    def odds(self) -> list[Chance]:
        return [Chance("to succeed", success_odds(self.target.total, self.difficulty))]

    def __str__(self) -> str:
        shifts = "".join(f"; {s.label} {signed(s.amount)}d6" for s in self.all_shifts)
        return f"{self.difficulty.value}d6 at or under {self.target.total} ({self.target}{shifts})"

    def reasons(self, label: str) -> Iterator[Reason]:
        base, *rest = self.target.parts
        who = self.actor
        dice = f"{self.difficulty.label}, {self.difficulty.value}d6"
        yield Reason(
            f"{label}: {dice}, at or under {self.target.total}.", "T1", who, f"{label}: {dice}."
        )
        yield Reason(f"{base.label} {base.amount}", base.rule, who)
        for part in rest:
            yield Reason(f"{part.label}: {signed(part.amount)} to the target", part.rule, who)
        yield self.source
        for shift in self.all_shifts:
            text = f"{shift.label}: {signed(shift.amount)} difficulty"
            yield Reason(text, shift.rule, who, f"{signed(shift.amount)} difficulty")


def trial(
    play: Play, actor: str, skill: str, base: Difficulty, source: Reason | None = None
) -> Trial:
    sheet = play.sheet(actor)
    eased_by = next((feature.name for feature in sheet.features if skill in feature.eases), "")
    return Trial(
        actor,
        play.book.characteristic(skill),
        numbers.target(play.book, sheet, skill),
        base,
        source or Reason(f"The test is {base.label}", "T1"),
        eased_by=eased_by,
    )


def exerted(play: Play, test: Trial, boost: int = 0) -> Trial:
    """The test as an action of its actor: with their boost (S2), or their exhaustion (S3)."""
    exhausted = numbers.stamina(play.book, play.sheet(test.actor)) == 0
    boosted = test.helped(Modifier("boost", boost, "S2"))
    return boosted.shifted(Modifier("exhausted", int(exhausted), "S3"))


def ruled(play: Play, test: Trial, kind: str = "tests") -> Trial:
    """The test with the shift that the GM has set for its actor in this fight, if any."""
    ruling = play.stance(test.actor).rulings.get(kind) if test.actor in play.fight.keys else None
    if ruling is None:
        return test
    label = f"the GM ({ruling.why})" if ruling.why else "the GM"
    return test.helped(Modifier(label, ruling.points)).shifted(Modifier(label, ruling.steps))


def spend_ruling(play: Play, actor: str, kind: str = "tests") -> None:
    if actor in play.fight.keys:
        rulings = play.stance(actor).rulings
        play.change_stance(
            actor, rulings={k: r for k, r in rulings.items() if k != kind or r.lasting}
        )


def stamina_cost(book: Rulebook, skill: str) -> int:
    return int(book.characteristic(skill) in PHYSICAL)


def ask_boost(ask: Ask, spare: int, name: str = "boost", label: str = "Stamina boost") -> int:
    """`spare` is the Stamina left once the action itself is paid for."""
    return ask.number(name, label, 0, max(spare, 0))


def ask_difficulty(ask: Ask, default: Difficulty = Difficulty.NORMAL) -> Difficulty:
    options = (Option(d.name.lower(), f"{d.label} ({d.value}d6)", d) for d in Difficulty)
    return ask.choice("difficulty", "Difficulty", options, default=default.name.lower())


def ask_skill(
    ask: Ask,
    book: Rulebook,
    sheet: Sheet | None,
    name: str = "skill",
    label: str = "Skill",
    default: str = "notice",
) -> str:
    """A skill or a bare characteristic, each with its target if a sheet is given."""
    options = []
    for parent, group in CHARACTERISTICS.items():
        for key in (parent, *(k for k, s in book.skills.items() if s.characteristic == parent)):
            value = f" {numbers.target(book, sheet, key).total}" if sheet else ""
            options.append(Option(key, book.name(key) + value, key, group=group))
    return ask.choice(name, label, options, default=default)


def shown(label: str, result: TestResult, actor: str, verdict: str = "") -> Roll:
    tone: Tone = "great" if result.critical else "good" if result.success else "bad"
    if result.automatic:
        return Roll(label, (), f"cannot fail at {result.target}", "automatic", tone, actor)
    word = "on" if result.critical else "under" if result.success else "over"
    usual = "critical" if result.critical else "success" if result.success else "failure"
    reading = f"{result.total} {word} {result.target}"
    return Roll(label, result.faces, reading, verdict or usual, tone, actor)


def earned(
    play: Play, test: Trial, result: TestResult, why: str, at_once: bool, *, opposed: bool = False
) -> tuple[Award, ...]:
    rule = play.book.options.test_xp
    if play.state.actors[test.actor].foe or not test.pool or rule == "none" or not result.success:
        return ()
    # A test that is rolled only for its critical could not fail either; an opposed one can be lost.
    if not opposed and success_odds(result.target, result.difficulty) == 1:
        return ()
    amount = max(result.difficulty - 1, 1) if rule == "dice" else 1
    return (Award(test.actor, test.pool, amount, why, at_once),)


def attempt(
    play: Play,
    test: Trial,
    passed: str,
    failed: str,
    *others: str,
    at_once: bool = False,
    reasons: Iterable[Reason] = (),
    if_critical: Reason | None = None,
    secret: bool = False,
) -> TestResult:
    """Roll a test, and tell of it in one of two ways.

    Unless a rule says what happens `if_critical`, the GM is offered to add an effect. That would
    show on the sheet, so it is left out of a roll that is `secret` from its player.
    """
    result = roll_test(test.target.total, test.difficulty, play.dice)
    label = test.target.parts[0].label
    extra = [Reason("It cannot fail, so it is not rolled.", "T3")] if result.automatic else []
    if result.critical:
        extra.append(if_critical or Reason("A critical: the GM may add an effect.", "T2"))
    play.tell(
        passed if result.success else failed,
        test.actor,
        *others,
        rolls=(shown(label, result, test.actor),),
        reasons=(*reasons, *test.reasons(label), *extra),
        awards=earned(play, test, result, f"{test.difficulty.label} {label} test", at_once),
    )
    play.verdicts.append(Verdict.of(test.actor, result.success, result.critical))
    spend_ruling(play, test.actor)
    if not secret:
        questions.after_test(play, test.actor, label, critical=result.critical and not if_critical)
    return result


def shown_opposed(
    contest: OpposedResult, labels: tuple[str, str], sides: tuple[Trial, Trial]
) -> Iterator[Roll]:
    for number, results in enumerate(contest.rounds, start=1):
        for side, result in enumerate(results):
            roll = shown(labels[side], result, sides[side].actor)
            if number < len(contest.rounds):
                yield replace(roll, verdict="a tie, rolled again", tone="")
            elif side == contest.winner:
                tone: Tone = "great" if result.critical else "good"
                yield replace(roll, verdict=f"{roll.verdict}, wins", tone=tone)
            else:
                yield replace(roll, verdict=f"{roll.verdict}, loses", tone="bad")
