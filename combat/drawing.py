"""A map as a few SVG paths, holding nothing that its viewer may not see.

Coordinates are formatted here, so that no locale can write 1.5 as "1,5".
"""

import math
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any
from weakref import ref

from cachetools import LRUCache, cached

from combat import tiles
from rules.engine import Fight, Offer
from rules.grid import Board, Door, Fog, Label, Segment, Square, Terrain, column_name, marks, rooms
from rules.grid.barriers import HAIR, uncovered
from rules.grid.fog import runs_of


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    terrain: tuple[tuple[str, str, str], ...]
    """The CSS name, label and path of each kind that is in view."""
    walls: str
    doors: tuple[tuple[str, str], ...]
    """The state and path of each."""
    labels: tuple[Label, ...]
    fog: str
    tiles: tuple[tuple[str, str, str, str, str, str], ...]
    """The name, stamp, place and size of each piece of the picture that is in view."""
    windows: str = ""

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(map(column_name, range(self.width)))

    @property
    def door_states(self) -> list[str]:
        return sorted({state for state, _ in self.doors})

    @property
    def rows(self) -> range:
        return range(1, self.height + 1)


def draw(board: Board, fight: Fight[Any], *, for_gm: bool) -> Drawing:
    return _draw(board, tuple(map(fight.door, board.doors_on_map)), fight.fog, for_gm)


def _size(drawing: Drawing) -> int:
    """In bytes, roughly, with the fog in its key."""
    paths = (drawing.walls, drawing.windows, drawing.fog, *(path for _, _, path in drawing.terrain))
    return sum(map(len, paths)) + 300 * len(drawing.doors) + 100 * drawing.width * drawing.height


# The key holds its board weakly, so that only the cache of boards keeps big ones in memory.
@cached(LRUCache(48 * 2**20, _size), lambda board, *rest: (ref(board), *rest), threading.Lock())
def _draw(board: Board, doors: tuple[Door, ...], fog: Fog | None, for_gm: bool) -> Drawing:
    lifted = fog.lifted if fog and not for_gm else None

    def known(square: Square) -> bool:
        return lifted is None or square in lifted

    def seen(lines: Sequence[Segment]) -> Sequence[Segment]:
        if lifted is None:
            return lines
        return [piece for line in lines for piece in _pieces(line) if _in_view(piece, known)]

    shown = [d for d in doors if (for_gm or not d.secret) and _is_door_in_view(board, d, known)]
    doorways = [door.line for door in shown]
    windows = seen(uncovered(board.windows, doorways))
    near = board.walls if lifted is None else _about(board.walls, lifted)
    # A secret door is drawn as the wall that it lies in, or else as a wall of its own.
    secret = uncovered([door.line for door in doors if door.secret and not for_gm], near)
    walls = seen(uncovered([*near, *secret], [*doorways, *windows]))
    everywhere = (Square(x, y) for y in range(board.height) for x in range(board.width))
    return Drawing(
        board.width,
        board.height,
        tuple(_terrain(board, known)),
        lines_path(_joined(walls)),
        tuple(
            (f"{door.state} secret" if door.secret else door.state, lines_path([door.line]))
            for door in shown
        ),
        tuple(x for x in board.labels if known(x.square) and (for_gm or not x.secret)),
        squares_path(square for square in everywhere if square not in fog.lifted) if fog else "",
        tuple(_tiles(board, lifted)),
        lines_path(_joined(windows)),
    )


def _tiles(
    board: Board, lifted: frozenset[Square] | None
) -> Iterator[tuple[str, str, str, str, str, str]]:
    for tile in tiles.layout(board, lifted):
        # A hair too large, or a browser's rounding would show the seams.
        box = (tile.x, tile.y, tile.width * 1.002, tile.height * 1.002)
        x, y, width, height = (f"{n:.4f}" for n in box)
        yield tile.name, tile.stamp, x, y, width, height


@cached(LRUCache(8), ref, threading.Lock())
def cut_off(board: Board) -> tuple[str, tuple[str, ...]]:
    """The path of the rooms that cannot be reached, and where each of them is."""
    found = rooms.cut_off(board)
    places = tuple(f"{len(room):,} squares from {room[0]}" for room in found)
    return squares_path(square for room in found for square in room), places


def squares_path(squares: Iterable[Square]) -> str:
    return "".join(f"M{x} {y}h{length}v1h-{length}z" for y, x, length in runs_of(squares))


def marked(offer: Offer | None) -> str:
    """The squares and lines that an open offer names."""
    for each in offer.inputs if offer else ():
        if each.value and not each.error and each.kind == "lines":
            return lines_path(marks.parse_lines(each.value))
        if each.value and not each.error and each.kind in ("square", "areas"):
            areas = marks.parse_areas(each.value)
            return "".join(f"M{a.x} {a.y}H{b.x + 1}V{b.y + 1}H{a.x}z" for a, b in areas)
    return ""


def _terrain(board: Board, known: Callable[[Square], bool]) -> Iterator[tuple[str, str, str]]:
    for kind in list(Terrain)[1:]:
        found = (
            Square(match.start(), y)
            for y, row in enumerate(board.rows)
            for match in re.finditer(re.escape(kind), row)
        )
        if path := squares_path(filter(known, found)):
            yield kind.name.lower(), kind.label, path


def _about(lines: Iterable[Segment], squares: frozenset[Square]) -> list[Segment]:
    """The lines that could come within a square of these, which on a big map are few."""
    xs, ys = [each.x for each in squares] or [0], [each.y for each in squares] or [0]
    left, right, top, bottom = min(xs) - 1, max(xs) + 2, min(ys) - 1, max(ys) + 2
    return [
        line
        for line in lines
        if not (line.x1 < left > line.x2 or line.x1 > right < line.x2)
        and not (line.y1 < top > line.y2 or line.y1 > bottom < line.y2)
    ]


def _in_view(line: Segment, known: Callable[[Square], bool]) -> bool:
    x, y = line.middle
    columns, rows = ({math.floor(n - HAIR), math.floor(n + HAIR)} for n in (x, y))
    return any(known(Square(column, row)) for column in columns for row in rows)


def _is_door_in_view(board: Board, door: Door, known: Callable[[Square], bool]) -> bool:
    """A door that is off the grid lines may lie in the fog, and yet be used from outside it."""
    return _in_view(door.line, known) or board.is_used_from(door, known)


def _pieces(line: Segment) -> Iterator[Segment]:
    """The line cut wherever it crosses the grid."""
    dx, dy = line.x2 - line.x1, line.y2 - line.y1
    cuts = {0.0, 1.0}
    for start, length in ((line.x1, dx), (line.y1, dy)):
        low, high = sorted((start, start + length))
        cuts |= {(n - start) / length for n in range(math.floor(low) + 1, math.ceil(high))}
    points = [(line.x1 + dx * cut, line.y1 + dy * cut) for cut in sorted(cuts)]
    return (Segment(*a, *b) for a, b in pairwise(points))


def _joined(lines: Iterable[Segment]) -> list[Segment]:
    """Pieces of a straight line made one, and sorted, so that no seam shows a secret door."""
    straights = defaultdict(list)
    for line in lines:
        start, end = sorted(
            [(round(line.x1, 3), round(line.y1, 3)), (round(line.x2, 3), round(line.y2, 3))]
        )
        if length := math.dist(start, end):
            across, down = (end[0] - start[0]) / length, (end[1] - start[1]) / length
            offset = across * start[1] - down * start[0]
            straights[round(across, 2), round(down, 2), round(offset, 2)].append((start, end))
    joined = []
    for spans in straights.values():
        (start, end), *rest = sorted(spans)
        for next_start, next_end in rest:
            if next_start > end:
                joined.append(Segment(*start, *end))
                start = next_start
            end = max(end, next_end)
        joined.append(Segment(*start, *end))
    return sorted(joined)


def lines_path(lines: Iterable[Segment]) -> str:
    return "".join("M{:g} {:g}L{:g} {:g}".format(*line) for line in lines)
