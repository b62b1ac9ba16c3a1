"""A campaign's settings, house numbers and catalogue, with their types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, cast

from pydantic import Field

from rules.catalogue import House, Labels, Later, TableOptions, house_number
from rules.rulebook import Book
from rules.wynd import entries
from rules.wynd.entries import ATTRIBUTES
from rules.wynd.sheet import Item

Number = Annotated[int, House()]

LEVELS = {"Easy": 5, "Routine": 7, "Challenging": 9, "Hard": 11, "Extreme": 13, "Insane": 15}
UNARMED = entries.Weapon(
    name="Unarmed", attack="unarmed", hands=0, damage=1, blunt=True, natural=True
)


class Options(TableOptions):
    meeting_the_dl: Annotated[
        Literal["succeeds", "fails"],
        Labels({"succeeds": "Succeeds", "fails": "Fails: it must be exceeded"}),
    ] = Field(
        default="succeeds",
        title="A check that equals its DL",
        description="The game’s page can be read both ways. An attack always hits on a tie (K2).",
    )

    points: Number = house_number(4, 40, 13, "Attribute points for a new character")
    highest_attribute: Number = house_number(1, 12, 6, "A new character’s highest attribute")
    starting_skills: Number = house_number(0, 8, 3, "Trained skills for a new character")
    starting_talents: Number = house_number(0, 4, 1, "Talents for a new character")
    starting_money: Number = house_number(0, 100_000, 100, "Starting scrip")
    base_hit_points: Number = house_number(1, 30, 6, "Hit points, before Strength")
    base_defense: Number = house_number(0, 12, 4, "Defense, before attributes")
    skill_bonus: Number = house_number(1, 6, 2, "A trained skill adds")
    advance_hit_points: Number = house_number(1, 10, 3, "Hit points that an advance buys")
    foe_fate: Number = house_number(0, 6, 0, "A foe’s Fate")
    working_hours: Annotated[Number, Later()] = house_number(
        1, 24, 8, "Hours of work on a project in a day"
    )
    copying_hours: Annotated[Number, Later()] = house_number(1, 100, 2, "Hours to copy a blueprint")


@dataclass(frozen=True, eq=False)
class Rulebook(Book):
    options: Options

    money = "scrip"
    shelves = entries.GOODS
    item_type = Item
    plain_gear = entries.Gear

    @property
    def skills(self) -> Mapping[str, entries.Skill]:
        return cast("Mapping[str, entries.Skill]", self.catalogue["skills"])

    @property
    def talents(self) -> Mapping[str, entries.Talent]:
        return cast("Mapping[str, entries.Talent]", self.catalogue["talents"])

    @property
    def foes(self) -> Mapping[str, entries.Foe]:
        return cast("Mapping[str, entries.Foe]", self.catalogue["foes"])

    def armed(self, gear: Sequence[str]) -> dict[str, Any]:
        things = (self.goods[key] for key in gear)
        ways = [thing.attack for thing in things if isinstance(thing, entries.Weapon)]
        trained = dict.fromkeys(entries.ATTACKS[way].skill for way in ways or ["unarmed"])
        return {**super().armed(gear), "trained": list(trained)}

    def name(self, key: str) -> str:
        """Of a skill or an attribute."""
        return ATTRIBUTES.get(key) or self.skills[key].name

    def attribute(self, key: str) -> str:
        """The attribute that a check of this skill or attribute usually takes."""
        return key if key in ATTRIBUTES else self.skills[key].attribute

    def needed(self, dl: int) -> int:
        """The least total that passes a check."""
        return dl + (self.options.meeting_the_dl == "fails")
