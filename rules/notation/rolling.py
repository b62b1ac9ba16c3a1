"""Rolling a formula, with a Why? that shows every die."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rules.dice import Dice, pick
from rules.events import Event, Placed, Reason, Roll
from rules.notation.tree import ARITHMETIC, COMPARISONS, Formula, Operation, Pool, Term, written
from rules.words import aside


def roll(formula: Formula, dice: Dice, who: str, *, place: str = "") -> Event:
    """`place` is what stands for the roll in a sentence, if it was typed in one."""
    throw = _Throw(dice)
    total = throw.total(formula.total)
    result = written(total)
    if formula.comparison:
        target = throw.total(formula.target)
        success = COMPARISONS[formula.comparison](total, target)
        verdict, needs = "success" if success else "failure", written(target)
        label = f"{result} {formula.comparison} {needs}"
        throw.rolls.append(Roll(label, (), verdict=verdict, tone="good" if success else "bad"))
        throw.reasons.append(Reason(f"{label} is {'true' if success else 'false'}."))
        against = "" if isinstance(formula.target, int) else f" against {needs}"
        result = f"{result}{against}, a {verdict}"
    return Event(
        f"{who} rolls {formula}{aside(formula.remark)}: {result}.",
        names=(who,),
        rolls=tuple(throw.rolls),
        reasons=tuple(throw.reasons),
        placed=Placed(place, str(formula), result) if place else None,
    )


@dataclass
class _Throw:
    dice: Dice
    rolls: list[Roll] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)

    def total(self, term: Term) -> int:
        numbers = self._rolled(term)
        total = _value(numbers)
        if isinstance(numbers, Operation):
            self.reasons.append(Reason(f"{written(numbers)} = {written(total)}."))
        return total

    def _rolled(self, term: Term) -> Term:
        """The same, with a number in place of each pool."""
        if isinstance(term, Operation):
            return Operation(self._rolled(term.left), term.sign, self._rolled(term.right))
        return self._pool(term) if isinstance(term, Pool) else term

    def _pool(self, pool: Pool) -> int:
        faces = [pick(self.dice, pool.sides) + 1 for _ in range(pool.number)]
        kept, dropped = pool.split(faces)
        left_out = f"dropped {_listed(dropped)}" if dropped else ""
        # Only a d6 is drawn.
        if pool.sides == 6:
            self.rolls.append(Roll(str(pool), kept, verdict=left_out))
        else:
            self.rolls.append(Roll(str(pool), (), verdict=_listed(kept) + aside(left_out)))
        why = f"{pool} shows {_listed(faces)}."
        if dropped:
            why += f" Kept, as {pool.kept_in_words}: {_listed(kept)}. Dropped: {_listed(dropped)}."
        self.reasons.append(Reason(f"{why} That makes {sum(kept)}." if kept[1:] else why))
        return sum(kept)


def _value(term: Term) -> int:
    if isinstance(term, Operation):
        return ARITHMETIC[term.sign](_value(term.left), _value(term.right))
    assert isinstance(term, int), "Its dice have been rolled."
    return term


def _listed(faces: Sequence[int]) -> str:
    return ", ".join(map(str, faces))
