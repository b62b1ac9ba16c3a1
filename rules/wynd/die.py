"""The die (K1), and exact odds for it although it has no highest total."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import compress, product
from math import prod

from rules.dice import Dice

# A total is 5 for each six rolled, and then a last face of 1 to 5.
_LAST_FACES = range(1, 6)
_SIX = Fraction(1, 6)


@dataclass(frozen=True)
class DieResult:
    faces: tuple[int, ...]

    @property
    def total(self) -> int:
        return sum(min(face, 5) for face in self.faces)


def roll_die(dice: Dice) -> DieResult:
    """A 6 counts 5, and is rolled again."""
    faces = dice.roll(1)
    while faces[-1] == 6:
        faces += dice.roll(1)
    return DieResult(faces)


def at_least(total: int) -> Fraction:
    """The chance that the die comes to this or more."""
    sixes, short = divmod(max(total, 1) - 1, 5)
    return _SIX**sixes * Fraction(6 - short, 6)


def success_odds(bonus: int, dl: int, *, must_exceed: bool = False) -> Fraction:
    return at_least(dl + must_exceed - bonus)


def opposed_odds(first: int, second: int) -> Fraction:
    """That the side with the first bonus wins. Ties are rolled again, so they are left out."""
    wins, losses = _ahead_by(second - first + 1), _ahead_by(first - second + 1)
    return wins / (wins + losses)


def odds_among(mine: int, others: Iterable[int]) -> Fraction:
    """As `opposed_odds`, against any number. Only those who tie for the lead roll again."""
    return _odds_among(tuple(sorted(bonus - mine for bonus in others)))


@lru_cache(maxsize=1024)
def _odds_among(leads: tuple[int, ...]) -> Fraction:
    """`leads` is how far each opponent's bonus is above one's own."""
    if not leads:
        return Fraction(1)
    wins = Fraction()
    for tied, below in _splits(leads):
        if below:
            wins += _shares_the_lead((0, *tied), below) * _odds_among(tied)
    return wins / (1 - _shares_the_lead((0, *leads), ()))


def _shares_the_lead(tied: tuple[int, ...], below: tuple[int, ...]) -> Fraction:
    """The chance that the sides with these bonuses make one total, and the rest make less.

    "None of the rest reaches it" is counted by inclusion and exclusion. Then every factor falls
    to a sixth with each 5 more of the total, so the endless sum is a geometric series.
    """
    least, chance = max(tied + below) + 1, Fraction()
    for total in range(least, least + len(_LAST_FACES)):
        exactly = prod(at_least(total - bonus) - at_least(total + 1 - bonus) for bonus in tied)
        for reaching, _ in _splits(below):
            term = exactly * prod(-at_least(total - bonus) for bonus in reaching)
            chance += term / (1 - _SIX ** (len(tied) + len(reaching)))
    return chance


def _splits(bonuses: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Every way to take some of them, with those that are left."""
    for taken in product((True, False), repeat=len(bonuses)):
        yield tuple(compress(bonuses, taken)), tuple(compress(bonuses, (not x for x in taken)))


def _ahead_by(margin: int) -> Fraction:
    """The chance that one die beats another by at least this much."""
    needed = (-((mine - theirs - margin) // 5) for mine, theirs in product(_LAST_FACES, repeat=2))
    return sum(map(_more_sixes, needed), Fraction()) / len(_LAST_FACES) ** 2


def _more_sixes(number: int) -> Fraction:
    """The chance that one die explodes at least this many times more than another."""
    return _SIX**number / (1 + _SIX) if number > 0 else 1 - _more_sixes(1 - number)


def damage_dealt(margin: int, base: int, soak: int) -> int:
    """B8, for an attack that exceeded Defense by `margin`."""
    return max(base + margin - soak, 0)


def damage_odds(bonus: int, defense: int, base: int, soak: int, hp: int) -> dict[int, Fraction]:
    """The chance of each number of hit points lost to one attack."""

    def loses_at_least(points: int) -> Fraction:
        if not 0 < points <= hp:
            return Fraction(points <= 0)
        return success_odds(bonus, defense + max(points + soak - base, 0))

    odds = {lost: loses_at_least(lost) - loses_at_least(lost + 1) for lost in range(max(hp, 0) + 1)}
    return {lost: chance for lost, chance in odds.items() if chance}
