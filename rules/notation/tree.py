"""What a typed roll is made of. Each part prints as the notation that it was read as."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rules.words import count

ARITHMETIC: Mapping[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "−": operator.sub,
    "×": operator.mul,
}
COMPARISONS: Mapping[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "≤": operator.le,
    "=": operator.eq,
    "≥": operator.ge,
    ">": operator.gt,
}
_IN_WORDS = {"<": "under", "≤": "at most", "=": "exactly", "≥": "at least", ">": "over"}


@dataclass(frozen=True)
class Pool:
    """Dice of one kind, of which `keep` count."""

    number: int
    sides: int
    keep: int
    highest: bool = True

    def __str__(self) -> str:
        kept = f"k{'h' if self.highest else 'l'}{self.keep}" if self.drops else ""
        return f"{self.number}d{self.sides}{kept}"

    @property
    def drops(self) -> bool:
        return self.keep < self.number

    @property
    def kept_in_words(self) -> str:
        return f"the {'highest' if self.highest else 'lowest'} {self.keep}"

    def split(self, faces: Sequence[int]) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The faces that are kept and those that are dropped, each in the order rolled."""
        ranked = sorted(range(len(faces)), key=faces.__getitem__, reverse=self.highest)
        kept, dropped = sorted(ranked[: self.keep]), sorted(ranked[self.keep :])
        return tuple(faces[n] for n in kept), tuple(faces[n] for n in dropped)


@dataclass(frozen=True)
class Operation:
    left: "Term"
    sign: str
    right: "Term"


Term = int | Pool | Operation


@dataclass(frozen=True)
class Formula:
    total: Term
    comparison: str = ""
    target: Term = 0
    remark: str = ""

    def __str__(self) -> str:
        compared = f" {self.comparison} {written(self.target)}" if self.comparison else ""
        return written(self.total) + compared

    @property
    def pools(self) -> list[Pool]:
        return [*_pools(self.total), *_pools(self.target)]

    @property
    def explained(self) -> str:
        """What the notation alone may not make plain."""
        parts = [
            f"{pool} keeps {pool.kept_in_words} of {count(pool.number, 'die', 'dice')}."
            for pool in dict.fromkeys(self.pools)
            if pool.drops
        ]
        if self.comparison:
            needs = f"{_IN_WORDS[self.comparison]} {written(self.target)}"
            parts.append(f"It succeeds if the total is {needs}.")
        return " ".join(parts)


def written(term: Term) -> str:
    """With brackets only where they change the meaning."""
    if not isinstance(term, Operation):
        return str(term).replace("-", "−")
    left, right = written(term.left), written(term.right)
    if term.sign == "×" and _is_sum(term.left):
        left = f"({left})"
    if (term.sign != "+" and _is_sum(term.right)) or right.startswith("−"):
        right = f"({right})"
    return f"{left}{term.sign}{right}"


def _is_sum(term: Term) -> bool:
    return isinstance(term, Operation) and term.sign != "×"


def _pools(term: Term) -> Iterator[Pool]:
    if isinstance(term, Pool):
        yield term
    elif isinstance(term, Operation):
        yield from _pools(term.left)
        yield from _pools(term.right)
