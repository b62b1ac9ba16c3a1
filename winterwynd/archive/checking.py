"""Whether an archive's rows make sense together, so that no page of the campaign will fail.

It checks shape and never legality: an archive that a corrected rule would forbid still opens.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import chain
from typing import Any

from pydantic import TypeAdapter, ValidationError

from campaigns.files import pictures, texts
from campaigns.journal.versions import Version
from campaigns.models import Clock
from campaigns.services.clocks import Setup
from campaigns.services.commands import clean_text
from campaigns.services.feed import Events
from campaigns.services.scenes import HANDOUT_PIXELS
from characters import sheets
from characters.models import SheetChange
from combat import boards, states, tiles, uvtt
from rules import editions, storage
from rules import fight as fights
from rules.catalogue import MAX_WIDTH, Refers, keys_in
from rules.clocks import MOST_DAYS, SIZES
from rules.engine import Actor, Play, State
from rules.engine.state import SIDES
from rules.games import GAMES
from rules.grid import MAX_SIZE, Board, Terrain
from rules.grid.board import MAX_WALLS
from rules.icons import ICONS
from rules.refusal import Refusal
from rules.system import AnyGame
from winterwynd.archive.reading import Archive, Damaged
from winterwynd.archive.tables import MANIFEST, TABLES, Row

_TEXTS, _LIST = TypeAdapter(dict[str, str]), TypeAdapter(list[str])
_SHAPES: dict[str, TypeAdapter[Any]] = {
    **dict.fromkeys(("choices", "details", "private_notes", "args"), _TEXTS),
    **dict.fromkeys(("muted", "earlier_texts", "warnings", "other_names"), _LIST),
    "runs": TypeAdapter(dict[str, list[list[int]]]),
    "basis": TypeAdapter(dict[str, int] | None),
}


def check(archive: Archive, report: Callable[[float], None] = lambda done: None) -> None:
    checker, done = _Checker(archive.manifest.gm), 0
    total = sum(archive.counts.values()) + len(archive.manifest.pictures)
    for table in TABLES:
        each_row: Callable[[Row], None] | None = getattr(checker, table.name, None)
        for where, row in archive.rows(table):
            with _blaming(where):
                for name in row.keys() & _SHAPES:
                    _SHAPES[name].validate_python(row[name], strict=True)
                if each_row:
                    each_row(row)
            report((done := done + 1) / total)
        with _blaming(table.file):
            getattr(checker, f"after_{table.name}", lambda: None)()
    if len(set(archive.manifest.pictures)) != len(archive.manifest.pictures):
        raise Damaged(MANIFEST, "it names a picture twice.")
    for name in archive.manifest.pictures:
        _require_picture(name, archive.picture(name))
        report((done := done + 1) / total)


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise Damaged(where, texts.complaint(error)) from None
    except Damaged:
        raise
    except (Refusal, ValueError) as error:
        raise Damaged(where, error) from None
    except (*sheets.DAMAGE, ArithmeticError, StopIteration):
        raise Damaged(where, "something that it needs is missing, or of the wrong kind.") from None


def _require(holds: object, why: str) -> None:
    if not holds:
        raise Refusal(why)


def _require_picture(name: str, content: bytes) -> None:
    largest = tiles.SIDE if name.startswith("maps/") else HANDOUT_PIXELS
    with _blaming(f"pictures/{name}"):
        _require(content[8:12] == b"WEBP", "it is not a WebP picture.")
        _require(max(pictures.size_of(BytesIO(content))) <= largest, "it is too large.")
        pictures.opened(BytesIO(content), 16)


class _Checker:
    """A method for a table's rows, and one for after its last, where there is any need."""

    game: AnyGame

    def __init__(self, gm: str) -> None:
        self.gm, self.seen = gm, Counter[str]()
        self.own: Row = {}
        self.shelves: dict[str, dict[str, Any]] = defaultdict(dict)
        self.people: list[Row] = []
        self.actors: dict[str, Actor[Any]] = {}
        # Without their walls, which together could fill the memory.
        self.boards: list[Board] = []
        self.outlines: list[Row] = []
        self.balances: Counter[tuple[int, str]] = Counter()
        self.told: set[int] = set()
        self.logged: set[int] = set()

    def campaign(self, row: Row) -> None:
        _require(not self.own, "an archive holds one campaign.")
        _require(row["system"] in GAMES, f"this server has no game “{row['system']}”.")
        self.own, self.system = row, GAMES[row["system"]]
        self.options = storage.load(self.system.options_model, row["options"])

    def after_campaign(self) -> None:
        _require(self.own, "it is empty.")

    def members(self, row: Row) -> None:
        _require(all(" " in each for each in row["muted"]), "a muted notice names no channel.")
        self.seen["gm"] += (row["key"], row["role"], row["has_left"]) == (self.gm, "gm", False)

    def after_members(self) -> None:
        _require(self.seen["gm"], "the campaign’s GM is not among them.")

    def catalogue(self, row: Row) -> None:
        models = {kind.key: kind.model for kind in self.system.kinds}
        _require(row["kind"] in models, f"the game has no “{row['kind']}”.")
        self.shelves[row["kind"]][row["key"]] = storage.load(models[row["kind"]], row["data"])

    def after_catalogue(self) -> None:
        stored = {kind.key: self.shelves[kind.key] for kind in self.system.kinds}
        shelves = editions.brought_up_to_date(self.system, stored, self.own["catalogue_edition"])
        for kind in self.system.kinds:
            needed = () if kind.can_remove else self.system.starting_catalogue()[kind.key]
            _require(shelves[kind.key].keys() >= set(needed), f"some {kind.key} are missing.")
            for name, info in kind.model.model_fields.items():
                for refers in (each for each in info.metadata if isinstance(each, Refers)):
                    used = {
                        key for each in shelves[kind.key].values() for key in keys_in(each, name)
                    }
                    _require(used <= refers.names(shelves).keys(), f"some {name} are unknown.")
        self.game = self.system(dict(self.options), shelves)

    def commands(self, row: Row) -> None:
        in_order = self.seen["sequence"] < row["sequence"] <= self.own["last_sequence"]
        _require(in_order, "its sequence is out of order.")
        self.seen["sequence"] = row["sequence"]

    def scenes(self, row: Row) -> None:
        self.seen["table"] += row["is_table"]

    def after_scenes(self) -> None:
        _require(self.seen["table"] == 1, "exactly one scene must be the table.")

    def page_versions(self, row: Row) -> None:
        storage.load(Version, row["data"])

    def markers(self, row: Row) -> None:
        _require(max(row["x"], row["y"]) <= 1000, "it lies off its picture.")

    def feed(self, row: Row) -> None:
        self.told.add(row["command"])
        _require(row["icon"] in ("", *ICONS), "its icon is unknown.")
        for stored in (row["events"], row["public_events"]):
            for event in storage.load(Events, stored) if stored is not None else ():
                faces = {face for roll in event.rolls for face in roll.faces}
                _require(faces <= set(range(1, 7)), "a die shows 1 to 6.")
                _require(all(a.pool in self.game.pools for a in event.awards), "its XP is unknown.")

    def characters(self, row: Row) -> None:
        _require(row["sheet"] or row["status"] == "draft", "only a draft has no sheet.")
        _require(row["icon"] in ("", *ICONS), "its icon is unknown.")
        _require(row["page"] is None or row["kind"] == "foe", "only a foe has a page.")
        _require(row["place"] is None or row["kind"] == "shop", "only a shop has a place.")
        _require(1 <= row["size"] <= MAX_WIDTH, "its size is unknown.")
        self.people.append({**row, "held": {}})
        if row["sheet"] is not None:
            storage.load(self.game.sheet_type, row["approved_sheet"])

    def ledger(self, row: Row) -> None:
        pool = row["character"], row["pool"]
        self.balances[pool] += row["amount"]
        self.seen["entries"] += 1
        _require(row["pool"] in self.game.pools, f"the game has no XP for “{row['pool']}”.")
        _require(row["number"] == self.seen["entries"], "the ledger’s numbering has a gap.")
        _require(row["balance"] == self.balances[pool], "its balance does not add up.")

    def claims(self, row: Row) -> None:
        _require(row["pool"] in self.game.pools and row["amount"], "it is for no XP of this game.")
        _require(row["command"] in self.told, "its roll is not in the feed.")

    def proficiencies(self, row: Row) -> None:
        self.people[row["character"]]["held"][row["key"]] = row["data"]

    def after_proficiencies(self) -> None:
        for row in (each for each in self.people if each["sheet"] is not None):
            with _blaming(f"the sheet of {row['name']}"):
                data = {**row["sheet"]["data"], "proficiencies": row["held"]}
                sheet = sheets.checked(self.game, {**row["sheet"], "data": data})
            self.actors[row["key"]] = Actor(row["name"], sheet, foe=row["kind"] == "foe")

    def clock_changes(self, row: Row) -> None:
        if row["was"] is not None:
            # An undo puts this back on the clock.
            was = storage.load(Setup, row["was"])
            fits = was.size in SIZES and 0 <= was.every <= MOST_DAYS and 0 <= was.since < 2**31
            _require(fits, "its clock had no sensible size or pace.")
            clean_text(was.name, "its clock’s name", Clock.LONGEST_NAME)

    def schemes(self, row: Row) -> None:
        _require(
            self.people[row["character"]]["kind"] == "player", "it is no player’s character’s."
        )
        actions = {each.key for each in self.game.sheet_actions if not each.gm_only}
        _require(row["state"] != "accepted" or row["action"] in actions, "its test is unknown.")

    def called_tests(self, row: Row) -> None:
        _require(row["command"] in self.told, "its call is not in the feed.")

    def sheet_changes(self, row: Row) -> None:
        _require(1 <= row["version"] <= storage.VERSION, "its version is unknown.")
        if row["part"] != SheetChange.Part.SHEET:
            return
        # Undo, the summary and the replay put these values back on a sheet.
        empty = self.game.empty_sheet()
        sheet = storage.dump(self.game.sheet_type, empty)
        change = storage.Change(row["path"], row["before"], row["after"])
        for path, *values in storage.normalised_changes(empty, change, row["version"]):
            for value in values:
                data = storage.written(sheet["data"], path, value)
                storage.load(self.game.sheet_type, {**sheet, "data": data})

    def geometries(self, row: Row) -> None:
        board = storage.load(Board, row["board"])
        Board.blank(board.width, board.height)
        rows_fit = all(len(each) == board.width and {*each} <= {*Terrain} for each in board.rows)
        _require(rows_fit, "its rows differ in length, or have unknown terrain.")
        lines = board.lines
        near = all(abs(n) <= MAX_SIZE + uvtt.MARGIN for line in lines for n in line)
        _require(near and len(lines) <= MAX_WALLS, "it has too many walls, or some far away.")
        _require(sum(x.length for x in lines) <= 10 * uvtt.MOST_LENGTH, "its walls are too long.")
        if p := board.picture:
            sized = 0 < min(p.width, p.height) <= max(p.width, p.height) <= tiles.LARGEST
            placed = (
                min(p.across, p.down) > 0
                and max(p.across, p.down, abs(p.left), abs(p.top)) <= MAX_SIZE
            )
            _require(sized and placed and p.key.isalnum(), "its picture has no sensible size.")
        self.boards.append(Board.blank(board.width, board.height))
        counts = {name: len(getattr(board, name)) for name in boards.SHARED}
        self.outlines.append({"base": row["base"], "runs": row["runs"], **counts})

    def after_geometries(self) -> None:
        for own in (each for each in self.outlines if each["base"] is not None):
            base, taken = self.outlines[own["base"]], 0
            _require(base["base"] is None, "a base has a base of its own.")
            for name in boards.SHARED:
                runs = own["runs"].get(name, ())
                edges = [0, *chain(*sorted(runs)), base[name] + own[name]]
                _require(edges == sorted(edges), "its runs overlap, or reach too far.")
                taken += sum(stop - start for start, stop in runs)
            _require(taken <= MAX_WALLS, "it has too many walls.")

    def encounters(self, row: Row) -> None:
        self.seen["encounters"] += 1
        state = self._state(row)
        phase = states.phase_of(state.fight)
        _require(row["phase"] == phase, f"its phase should be {phase}.")
        for key in state.fight.keys:
            self.game.readiness(Play(self.game, state), key)
        fights.offers(self.game, state, state.fight.turn, by_gm=True)

    def turn_log(self, row: Row) -> None:
        self._state(row)
        self.logged.add(row["encounter"])

    def after_turn_log(self) -> None:
        _require(len(self.logged) == self.seen["encounters"], "an encounter has no steps.")

    def _state(self, row: Row) -> State[Any, Any]:
        fight = states.fight_of(self.game, row["fight"])
        board = None if row["geometry"] is None else self.boards[row["geometry"]]
        _require(len(fight.keys) == len(fight.combatants), "someone is in the fight twice.")
        _require(self.actors.keys() >= set(fight.keys), "someone in the fight has no sheet.")
        _require(fight.turn in ("", *fight.keys), "the turn is nobody’s.")
        _require({*(fight.challenge or ())} <= {*fight.keys}, "a stranger asks for a fight.")
        can_explore = board and not (fight.round or fight.ended or fight.contest)
        _require(can_explore or not fight.exploring, "it cannot be explored.")
        _require(fight.contest in ("", *self.game.contests), "the game has no such contest.")
        _require(
            SIDES.keys() >= {*fight.stakes, *(c.side for c in fight.combatants)},
            "a side is unknown.",
        )
        _require(all(1 <= c.size <= MAX_WIDTH for c in fight.combatants), "a size is unknown.")
        placed = all(board and square in board for c in fight.combatants for square in c.squares)
        _require(placed, "someone stands off the map.")
        runs = fight.fog.runs if fight.fog else ()
        _require(
            all(min(run) >= 0 and max(run) <= MAX_SIZE for run in runs), "its fog is off the map."
        )
        return State({key: self.actors[key] for key in fight.keys}, fight, board)
