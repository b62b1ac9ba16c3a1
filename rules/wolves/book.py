"""A campaign's settings, house numbers and catalogue, with their types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, cast

from pydantic import Field

from rules.catalogue import (
    House,
    Labels,
    Later,
    TableOptions,
    house_number,
)
from rules.rulebook import Book
from rules.wolves import entries
from rules.wolves.entries import CHARACTERISTICS
from rules.wolves.formulae import Formula, Spirit
from rules.wolves.sheet import Item
from rules.wolves.tests import Difficulty, challenge_difficulty

DIFFICULTIES = Labels({each: each.label for each in Difficulty})
Steps = Annotated[int, House(), Field(ge=0, le=3, description="Steps of difficulty.")]
LaterNumber = Annotated[int, House(), Later()]
HouseDifficulty = Annotated[Difficulty, House(), DIFFICULTIES]


class Options(TableOptions):
    hit_test: Annotated[
        Literal["challenge", "opposed"],
        Labels({"challenge": "Challenge test", "opposed": "Opposed test"}),
    ] = Field(
        default="challenge",
        title="How attacks hit",
        description="In a Challenge test only the attacker rolls. In an Opposed test both do, "
        "and fights are about a third shorter (H1).",
    )
    skill_of_nine: Annotated[
        Literal["table", "example"],
        Labels({"table": "Normal, as in the table", "example": "Difficult, as in the example"}),
    ] = Field(
        default="table",
        title="A challenge against a skill of 9",
        description="The game’s page gives both (T4).",
    )
    test_xp: Annotated[
        Literal["dice", "flat", "none"],
        Labels({"dice": "Its dice − 1, at least 1", "flat": "A flat 1", "none": "Nothing"}),
    ] = Field(default="dice", title="XP for a successful test", description="See X2.")

    free_proficiencies: Annotated[int, House()] = house_number(0, 6, 2, "Free proficiencies")
    starting_money: Annotated[int, House()] = house_number(0, 100_000, 100, "Starting Guerrmarks")
    prepared_shift: Steps = Field(default=1, title="Preparing to defend or dodge")
    crouch_shift: Steps = Field(default=1, title="Shooting at someone crouched")
    cover_shift: Steps = Field(default=1, title="Shooting at half cover or better")
    untrained_shift: Steps = Field(default=1, title="An exotic weapon or firearm, untrained")
    free_attacks: Annotated[int, House()] = house_number(0, 2, 1, "One-twos, and Ripostes, a round")
    unarmed_power: Annotated[int, House()] = house_number(-3, 3, -2, "Unarmed Power")
    unarmed_damage: Annotated[int, House()] = house_number(0, 10, 1, "Unarmed Damage")
    first_aid_actions: Annotated[int, House()] = house_number(1, 6, 2, "Actions for first aid")
    first_aid: HouseDifficulty = Field(default=Difficulty.EASY, title="First aid")
    treatment: HouseDifficulty = Field(default=Difficulty.NORMAL, title="Treating a wound")
    injury_penalty: Annotated[int, House()] = house_number(0, 6, 1, "An injury’s penalty")
    injury_days: Annotated[int, House()] = house_number(1, 60, 3, "Days that an injury lasts")
    wound_penalty: Annotated[int, House()] = house_number(0, 6, 2, "A wound’s penalty")
    wound_weeks: Annotated[int, House()] = house_number(
        1, 8, 2, "Weeks that a wound lasts", "Times 1d6."
    )
    daily_healing: Annotated[int, House()] = house_number(0, 10, 1, "Damage healed in a day")
    first_formulae: LaterNumber = house_number(1, 6, 2, "Formulae that a new mage knows")
    formula_xp: LaterNumber = house_number(1, 100, 10, "XP for a further formula")
    favoured_bonus: LaterNumber = house_number(0, 6, 2, "Invoking the favoured spirit adds")
    working_hours: LaterNumber = house_number(1, 24, 8, "Hours of work on a project in a day")
    copying_hours: LaterNumber = house_number(1, 100, 2, "Hours to copy a blueprint")


@dataclass(frozen=True, eq=False)
class Rulebook(Book):
    options: Options

    money = "Guerrmarks"
    one_coin = "Guerrmark"
    shelves = entries.GOODS
    item_type = Item
    plain_gear = entries.Gear

    @property
    def skills(self) -> Mapping[str, entries.Skill]:
        return cast("Mapping[str, entries.Skill]", self.catalogue["skills"])

    @property
    def backgrounds(self) -> Mapping[str, entries.Background]:
        return cast("Mapping[str, entries.Background]", self.catalogue["backgrounds"])

    @property
    def traits(self) -> Mapping[str, entries.Trait]:
        return cast("Mapping[str, entries.Trait]", self.catalogue["traits"])

    @property
    def proficiencies(self) -> Mapping[str, entries.Proficiency]:
        return cast("Mapping[str, entries.Proficiency]", self.catalogue["proficiencies"])

    @property
    def foes(self) -> Mapping[str, entries.Foe]:
        return cast("Mapping[str, entries.Foe]", self.catalogue["foes"])

    @property
    def conditions(self) -> Mapping[str, entries.Condition]:
        return cast("Mapping[str, entries.Condition]", self.catalogue["conditions"])

    @property
    def spirits(self) -> Mapping[str, Spirit]:
        return cast("Mapping[str, Spirit]", self.catalogue["spirits"])

    @property
    def formulae(self) -> Mapping[str, Formula]:
        return cast("Mapping[str, Formula]", self.catalogue["formulae"])

    @cached_property
    def places(self) -> tuple[entries.InjuryPlace, ...]:
        """For a d6 of 1 to 6."""
        return cast("tuple[entries.InjuryPlace, ...]", tuple(self.catalogue["injuries"].values()))

    @cached_property
    def unarmed(self) -> entries.Weapon:
        return entries.Weapon(
            name="Unarmed",
            weapon_class="natural",
            hands=0,
            skills={"strike": 0, "finesse": 0},
            power=self.options.unarmed_power,
            damage=self.options.unarmed_damage,
        )

    def armed(self, gear: Sequence[str]) -> dict[str, Any]:
        things = (self.goods[key] for key in gear)
        classes = {thing.weapon_class for thing in things if isinstance(thing, entries.Weapon)}
        held = [
            key for key, each in self.proficiencies.items() if classes.intersection(each.grants)
        ]
        return {**super().armed(gear), "proficiencies": held}

    def name(self, key: str) -> str:
        """Of a skill or a characteristic."""
        return CHARACTERISTICS.get(key) or self.skills[key].name

    def characteristic(self, key: str) -> str:
        """The characteristic that a test of this skill or characteristic uses."""
        return key if key in CHARACTERISTICS else self.skills[key].characteristic

    def challenge(self, skill: int) -> Difficulty:
        return challenge_difficulty(skill, by_example=self.options.skill_of_nine == "example")
