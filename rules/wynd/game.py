"""wYnd as a `GameSystem`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, ClassVar

from rules.catalogue import (
    Catalogue,
    Editions,
    Kind,
    TableOptions,
    read_catalogue,
    read_editions,
    with_every_shelf,
)
from rules.dice import Dice
from rules.display import Advance, Band, Prompt, Section, Summary
from rules.engine import Ask, Wish
from rules.events import Roll
from rules.look import Look
from rules.manual import Manual, load_manual
from rules.storage import Change
from rules.system import Draft, GameSystem, Pending, Readiness
from rules.words import count
from rules.wynd import (
    advancement,
    combat,
    creation,
    downtime,
    entries,
    fate,
    harm,
    icons,
    numbers,
    ranges,
    showing,
)
from rules.wynd.book import Options, Rulebook
from rules.wynd.combat import exploring, tactics, turn
from rules.wynd.die import roll_die
from rules.wynd.sheet import Sheet
from rules.wynd.stance import Action, Play, Stance


class Wynd(GameSystem[Rulebook, Sheet, Stance]):
    key = "wynd"
    name = "wYnd"
    blurb = "A wasteland Earth. Roll high on a die that can explode, and spend Fate when it won’t."
    look = Look.of_package("rules.wynd")
    kinds: ClassVar[tuple[Kind, ...]] = entries.KINDS
    options_model: ClassVar[type[TableOptions]] = Options
    first_options = ("meeting_the_dl",)
    pools = {advancement.POOL: "Advances"}
    xp_name = "advances"
    line = (0, 6)
    stated_tactics = tactics.STATED
    safe_turn = tactics.SAFE_TURN
    names = ("Axle", "Cinder", "Dace", "Flint", "Juno", "Mote", "Rook", "Sable", "Tally")
    details = {"gender": "Gender", "age": "Age", "origin": "Origin"}
    amounts = ("attributes", "adjustments", "hit_points", "fate")
    following = ("hit_points",)
    sheet_type = Sheet
    stance_type = Stance

    def __init__(self, options: Mapping[str, Any] = {}, catalogue: Catalogue | None = None) -> None:
        shelves = with_every_shelf(catalogue or self.starting_catalogue(), self.kinds)
        self.book = Rulebook(Options.model_validate(options), shelves)

    @classmethod
    @cache
    def starting_catalogue(cls) -> Catalogue:
        return read_catalogue("rules.wynd", cls.kinds)

    @classmethod
    @cache
    def catalogue_editions(cls) -> Editions:
        return read_editions("rules.wynd")

    def manual(self) -> Manual:
        return load_manual(
            "rules.wynd",
            self.options,
            showing.tables(self.book),
            ("rules.effects", "rules.workshop"),
        )

    def create(self, ask: Ask) -> Draft[Sheet]:
        return creation.create(self.book, ask)

    def random_choices(self, dice: Dice) -> dict[str, str]:
        return creation.random_choices(self.book, dice)

    def foe_sheet(self, key: str) -> Sheet:
        return creation.foe_sheet(self.book, key)

    def foe_size(self, key: str) -> int:
        return self.book.foes[key].size

    def usual_icon(self, sheet: Sheet) -> str:
        return icons.usual(sheet)

    def exported(self, sheet: Sheet) -> Sheet:
        return replace(sheet, rerolls={})

    def empty_sheet(self) -> Sheet:
        return Sheet(dict.fromkeys(entries.ATTRIBUTES, 1), hit_points=1)

    def is_alive(self, sheet: Sheet) -> bool:
        return sheet.down != "dead"

    def is_in_bounds(self, sheet: Sheet, path: str) -> bool:
        return numbers.is_in_bounds(self.book, sheet, path)

    def refitted(self, sheet: Sheet, before: Sheet, was: Rulebook) -> Sheet:
        items = {k: replace(i, rounds=min(i.rounds, i.magazine)) for k, i in sheet.items.items()}
        return numbers.resized(self.book, before, replace(sheet, items=items), was)

    def skills_of(self, sheet: Sheet) -> Iterable[str]:
        return sheet.trained

    def after_edit(self, play: Play, key: str, before: Sheet) -> None:
        harm.tell_change(play, key, before)

    def wasted(self, sheet: Sheet, damage: int) -> Sheet:
        return harm.damaged(sheet, damage, lethal=True)

    def is_helpless(self, sheet: Sheet) -> bool:
        return not turn.slots_a_turn(sheet)

    def prompts(self, sheet: Sheet) -> Sequence[Prompt]:
        return list(showing.prompts(sheet))

    def summary(self, sheet: Sheet) -> Summary:
        return showing.summary(self.book, sheet)

    def sections(self, sheet: Sheet) -> Sequence[Section]:
        return list(showing.sections(self.book, sheet))

    def describe_field(self, path: str, value: Any) -> tuple[str, str]:
        return showing.describe_field(self.book, path, value)

    def hurts(self, sheet: Sheet, changes: Sequence[Change]) -> Sequence[str]:
        return showing.hurts(changes)

    @property
    def sheet_actions(self) -> Sequence[Action]:
        return downtime.ACTIONS

    @classmethod
    def xp(cls, amount: int, pool: str) -> str:
        return count(amount, "advance")

    def advances(self, sheet: Sheet) -> Sequence[Advance]:
        return list(advancement.advances(self.book, sheet))

    def advance(self, sheet: Sheet, key: str) -> Sheet:
        return advancement.advance(self.book, sheet, key)

    def refund(self, sheet: Sheet, key: str) -> Sheet:
        return advancement.refund(self.book, sheet, key)

    def depends_on(self, later: str, earlier: str, sheet: Sheet) -> bool:
        return False

    def price(self, key: str, basis: Mapping[str, int]) -> int:
        return advancement.PRICE

    @property
    def fight_actions(self) -> Sequence[Action]:
        return combat.ACTIONS

    @property
    def exploring_actions(self) -> Sequence[Action]:
        return exploring.ACTIONS

    def is_standing(self, sheet: Sheet) -> bool:
        return not sheet.down

    def initiative(self, play: Play, key: str) -> tuple[int, ...]:
        return turn.initiative(play, key)

    def roll_off(self, dice: Dice) -> tuple[int, Roll]:
        die = roll_die(dice)
        # In halves, like initiative.
        return 2 * die.total, Roll("", die.faces)

    def roll_off_bonus(self, play: Play, key: str) -> int:
        return numbers.initiative_halves(self.book, play.sheet(key))

    def begin_turn(self, play: Play, key: str) -> None:
        turn.begin_turn(play, key)

    def has_moves(self, play: Play, key: str) -> bool:
        return turn.has_moves(play, key)

    def end_turn(self, play: Play, key: str) -> None:
        turn.end_turn(play, key)

    def end_round(self, play: Play) -> None:
        turn.end_round(play)

    def pending(self, play: Play) -> Pending | None:
        return fate.pending(play)

    def distance(self, play: Play, key: str, other: str) -> str:
        band = ranges.band(play, key, other)
        return band.name if band else ""

    def bands(self, play: Play, key: str) -> Sequence[Band]:
        return list(ranges.strip(play, key))

    def plan_end(self, play: Play, ask: Ask) -> Callable[[Play], None]:
        return turn.plan_end(play, ask)

    def suggest(self, play: Play) -> Iterable[Wish]:
        return tactics.suggest(play)

    def abandon(self, play: Play, key: str) -> None:
        turn.abandon(play, key)

    def readiness(self, play: Play, key: str) -> Readiness:
        return turn.readiness(play, key)
