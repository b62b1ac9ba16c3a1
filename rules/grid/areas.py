"""The squares that a burst or a cone covers (M10)."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.grid.ground import Ground
from rules.grid.squares import Area, Square


@dataclass(frozen=True)
class Burst:
    ground: Ground
    centre: Square
    reach: int

    def __contains__(self, square: Square) -> bool:
        ground, centre = self.ground, self.centre
        return ground.distance(centre, square) <= self.reach and ground.sees(centre, square)

    def __iter__(self) -> Iterator[Square]:
        board, (x, y), reach = self.ground.board, self.centre, self.reach
        first = Square(max(x - reach, 0), max(y - reach, 0))
        last = Square(min(x + reach, board.width - 1), min(y + reach, board.height - 1))
        return (s for s in Area(first, last).squares() if not board.is_solid(s) and s in self)


@dataclass(frozen=True)
class Cone(Burst):
    """The part of a burst around its maker that lies within 30° of the line to a square."""

    toward: Square

    def __contains__(self, square: Square) -> bool:
        ax, ay = self.toward.x - self.centre.x, self.toward.y - self.centre.y
        bx, by = square.x - self.centre.x, square.y - self.centre.y
        dot = ax * bx + ay * by
        # The square of the cosine of 30° is 3/4, so whole numbers decide it exactly.
        ahead = dot > 0 and 4 * dot**2 >= 3 * (ax**2 + ay**2) * (bx**2 + by**2)
        return ahead and super().__contains__(square)
