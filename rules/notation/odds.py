"""The exact chance that a comparison holds, where that takes little work."""

import operator
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, factorial, prod

from rules.notation.tree import ARITHMETIC, COMPARISONS, Formula, Operation, Pool, Term

MOST_STEPS = 40_000
"""Enough for 40d6, or for 8d6kh3. Counted in steps, so that it is the same on every machine."""

Ways = Counter[int]
"""In how many ways the dice can give each total."""


class _TooCostly(Exception):
    pass


def chance(formula: Formula) -> Fraction | None:
    """None if nothing is compared, or there are too many ways to count."""
    if not formula.comparison:
        return None
    tally = _Tally()
    try:
        sides = tally.ways(formula.total), tally.ways(formula.target)
        holds = tally.combined(COMPARISONS[formula.comparison], *sides)
    except _TooCostly:
        return None
    return Fraction(holds[True], holds.total())


class _Tally:
    def __init__(self) -> None:
        self.left = MOST_STEPS

    def ways(self, term: Term) -> Ways:
        if isinstance(term, Operation):
            return self.combined(ARITHMETIC[term.sign], self.ways(term.left), self.ways(term.right))
        if isinstance(term, int):
            return Counter([term])
        if term.drops:
            return self._kept(term)
        ways, die = Counter([0]), Counter(range(1, term.sides + 1))
        for _ in range(term.number):
            ways = self.combined(operator.add, ways, die)
        return ways

    def combined(self, how: Callable[[int, int], int], first: Ways, second: Ways) -> Ways:
        self._spend(len(first) * len(second))
        ways: Ways = Counter()
        for one, of_one in first.items():
            for other, of_other in second.items():
                ways[how(one, other)] += of_one * of_other
        return ways

    def _kept(self, pool: Pool) -> Ways:
        self._spend(comb(pool.number + pool.sides - 1, pool.number) * pool.number)
        ways: Ways = Counter()
        for faces in combinations_with_replacement(range(1, pool.sides + 1), pool.number):
            orders = factorial(pool.number) // prod(map(factorial, Counter(faces).values()))
            ways[sum(faces[-pool.keep :] if pool.highest else faces[: pool.keep])] += orders
        return ways

    def _spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise _TooCostly
