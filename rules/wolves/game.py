"""Winter of Wolves as a `GameSystem`."""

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
from rules.display import Advance, Prompt, Section, Summary
from rules.engine import Ask, Wish
from rules.events import Roll
from rules.gear import discounts
from rules.look import Look
from rules.manual import Manual, load_manual
from rules.storage import Change
from rules.system import Draft, GameSystem, Readiness
from rules.wolves import (
    advancement,
    combat,
    creation,
    downtime,
    entries,
    guile,
    harm,
    icons,
    numbers,
    questions,
    showing,
)
from rules.wolves.book import Options, Rulebook
from rules.wolves.combat import exploring, tactics, turn
from rules.wolves.magic import showing as magic
from rules.wolves.sheet import Sheet
from rules.wolves.stance import Action, Play, Stance


class WinterOfWolves(GameSystem[Rulebook, Sheet, Stance]):
    key = "wolves"
    name = "Winter of Wolves"
    blurb = "Clockwork and cold. Roll under your skill; fights are short and leave scars."
    look = Look.of_package("rules.wolves")
    kinds: ClassVar[tuple[Kind, ...]] = entries.KINDS
    options_model: ClassVar[type[TableOptions]] = Options
    first_options = ("hit_test",)
    pools = entries.CHARACTERISTICS
    xp_name = "XP"
    contests = {"guile": guile.GUILE}
    stated_tactics = tactics.STATED
    safe_turn = tactics.SAFE_TURN
    names = ("Anka", "Corvin", "Ilse", "Joren", "Mirra", "Oskar", "Sabet", "Tamsin", "Ulric")
    details = {"gender": "Gender", "age": "Age", "ethnicity": "Ethnicity"}
    amounts = ("characteristics", "ranks", "damage", "stamina")
    sheet_type = Sheet
    stance_type = Stance

    def __init__(self, options: Mapping[str, Any] = {}, catalogue: Catalogue | None = None) -> None:
        shelves = with_every_shelf(catalogue or self.starting_catalogue(), self.kinds)
        self.book = Rulebook(Options.model_validate(options), shelves)

    @classmethod
    @cache
    def starting_catalogue(cls) -> Catalogue:
        return read_catalogue("rules.wolves", cls.kinds)

    @classmethod
    @cache
    def catalogue_editions(cls) -> Editions:
        return read_editions("rules.wolves")

    def manual(self) -> Manual:
        return load_manual(
            "rules.wolves",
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
        return replace(sheet, asks={})

    def empty_sheet(self) -> Sheet:
        return Sheet(dict.fromkeys(entries.CHARACTERISTICS, 1))

    def is_alive(self, sheet: Sheet) -> bool:
        return not numbers.is_dead(sheet)

    def is_in_bounds(self, sheet: Sheet, path: str) -> bool:
        return numbers.is_in_bounds(self.book, sheet, path)

    def refitted(self, sheet: Sheet, before: Sheet, was: Rulebook) -> Sheet:
        return numbers.with_stamina(self.book, sheet, 0)

    def skills_of(self, sheet: Sheet) -> Iterable[str]:
        return sheet.ranks

    def after_edit(self, play: Play, key: str, before: Sheet) -> None:
        play.set_sheet(key, numbers.with_stamina(self.book, play.sheet(key), 0))
        harm.tell_change(play, key, before)

    def wasted(self, sheet: Sheet, damage: int) -> Sheet:
        return harm.wasted(sheet, damage)

    def is_helpless(self, sheet: Sheet) -> bool:
        return not turn.actions_a_turn(sheet)

    def prompts(self, sheet: Sheet) -> Sequence[Prompt]:
        return [
            *questions.prompts(sheet),
            *discounts.prompts(sheet),
            *magic.prompts(self.book, sheet),
        ]

    def summary(self, sheet: Sheet) -> Summary:
        return showing.summary(self.book, sheet)

    def sections(self, sheet: Sheet) -> Sequence[Section]:
        return list(showing.sections(self.book, sheet))

    def describe_field(self, path: str, value: Any) -> tuple[str, str]:
        return showing.describe_field(self.book, path, value)

    def hurts(self, sheet: Sheet, changes: Sequence[Change]) -> Sequence[str]:
        return showing.hurts(sheet, changes)

    @property
    def sheet_actions(self) -> Sequence[Action]:
        return downtime.ACTIONS

    @classmethod
    def xp(cls, amount: int, pool: str) -> str:
        return f"{amount} {cls.pools[pool]} XP"

    def advances(self, sheet: Sheet) -> Sequence[Advance]:
        return list(advancement.advances(self.book, sheet))

    def advance(self, sheet: Sheet, key: str) -> Sheet:
        return advancement.advance(self.book, sheet, key)

    def refund(self, sheet: Sheet, key: str) -> Sheet:
        return advancement.refund(self.book, sheet, key)

    def depends_on(self, later: str, earlier: str, sheet: Sheet) -> bool:
        return advancement.depends_on(self.book, later, earlier, sheet)

    def price(self, key: str, basis: Mapping[str, int]) -> int:
        return advancement.price(key, basis)

    @property
    def fight_actions(self) -> Sequence[Action]:
        return combat.ACTIONS

    @property
    def exploring_actions(self) -> Sequence[Action]:
        return exploring.ACTIONS

    def is_standing(self, sheet: Sheet) -> bool:
        return numbers.is_conscious(sheet)

    def initiative(self, play: Play, key: str) -> tuple[int, ...]:
        if play.fight.contest:
            return guile.initiative(play.sheet(key))
        perception = numbers.characteristic(play.sheet(key), "perception")
        return numbers.characteristic(play.sheet(key), "dexterity") + perception, perception

    def roll_off(self, dice: Dice) -> tuple[int, Roll]:
        faces = dice.roll(1)
        return faces[0], Roll("", faces)

    def begin_turn(self, play: Play, key: str) -> None:
        (guile.begin_turn if play.fight.contest else turn.begin_turn)(play, key)

    def has_moves(self, play: Play, key: str) -> bool:
        return turn.has_moves(play, key)

    def end_turn(self, play: Play, key: str) -> None:
        turn.end_turn(play, key)

    def distance(self, play: Play, key: str, other: str) -> str:
        squares = play.distance(key, other)
        return "" if squares is None else f"{squares} sq"

    def plan_end(self, play: Play, ask: Ask) -> Callable[[Play], None]:
        return turn.plan_end(play, ask)

    def suggest(self, play: Play) -> Iterable[Wish]:
        return guile.suggest(play) if play.fight.contest else tactics.suggest(play)

    def abandon(self, play: Play, key: str) -> None:
        turn.abandon(play, key)

    def readiness(self, play: Play, key: str) -> Readiness:
        return (guile.readiness if play.fight.contest else turn.readiness)(play, key)
