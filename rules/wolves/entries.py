"""The catalogue's entries. Effects are a closed vocabulary of data, never code."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules.catalogue import Clash, Entry, Kind, Labels, Later, Names, Refers, Size
from rules.conditions import bearing
from rules.effects import entries as effects
from rules.gear.things import Goods, Hands, Supply
from rules.icons import FOE, Icon
from rules.wolves.formulae import SPIRITS_OWN, Formula, Spirit
from rules.wolves.tests import Difficulty
from rules.words import a, count, listed, signed
from rules.workshop import blueprints

CHARACTERISTICS = {
    "strength": "Strength",
    "endurance": "Endurance",
    "dexterity": "Dexterity",
    "intelligence": "Intelligence",
    "perception": "Perception",
    "charisma": "Charisma",
}
PHYSICAL = ("strength", "endurance", "dexterity")

CLASSES = {
    "simple": "Simple",
    "martial": "Martial",
    "exotic": "Exotic",
    "firearm": "Firearm",
    "natural": "Natural",
}
GRANTS = {
    "simple": "Simple weapons",
    "martial": "Martial weapons",
    "exotic": "Exotic weapons",
    "firearm": "Firearms",
    "two_weapons": "Fighting with two weapons",
}
QUALITIES = {
    "recoil": "Recoil",
    "armor_piercing": "Armor Piercing",
    "bodkin": "Bodkin",
    "one_two": "One-two",
    "riposte": "Riposte",
    "fragile": "Fragile",
    "strong_grip": "Strong-grip",
    "template": "Template",
}
REMINDERS = {
    "fragile": "Fragile: the GM may rule that it breaks.",
    "strong_grip": "Strong-grip: its wielder cannot be disarmed.",
}
RELOADS = {"bow": 1, "crossbow": 2, "advanced": 3, "firearm": 4}
MELEE_SKILLS = ("strike", "finesse")
_HIT_SKILLS = {"strike": "Strike", "finesse": "Finesse", "throw": "Throw", "aim": "Aim"}
_MECHANISMS = {
    "": "Not a missile weapon",
    "bow": "Bow",
    "crossbow": "Crossbow",
    "advanced": "Advanced weapon",
    "firearm": "Firearm",
}

Characteristic = Annotated[
    Literal["strength", "endurance", "dexterity", "intelligence", "perception", "charisma"],
    Labels(CHARACTERISTICS),
]
Amount = Annotated[int, Field(ge=-12, le=12)]
Bonuses = Annotated[Mapping[str, Amount], Refers("skills", fixed=CHARACTERISTICS)]
Qualities = Annotated[tuple[str, ...], Refers(fixed=QUALITIES)]
Score = Annotated[int, Field(ge=1, le=20)]


def _name(key: str, names: Names) -> str:
    # A copy on a sheet may name a skill that has been removed since.
    return CHARACTERISTICS.get(key) or names.get(key, key)


def _bonus_facts(bonuses: Mapping[str, int], names: Names) -> list[str]:
    ordered = sorted(bonuses.items(), key=lambda bonus: (-bonus[1], bonus[0]))
    return [f"{signed(amount)} {_name(key, names)}" for key, amount in ordered]


class Skill(Entry):
    characteristic: Characteristic

    def facts(self, names: Names) -> str:
        return CHARACTERISTICS[self.characteristic]


class Feature(Entry):
    bonuses: Bonuses = Field(
        default={}, description="Lasting changes to skills or characteristics."
    )
    eases: Annotated[tuple[str, ...], Refers("skills")] = Field(
        default=(),
        title="One step easier",
        description="Tests of these skills, but not below Easy.",
    )

    def facts(self, names: Names) -> str:
        eased = [f"{_name(key, names)} one step easier" for key in self.eases]
        return ", ".join(_bonus_facts(self.bonuses, names) + eased)


class Background(Feature):
    pass


class Trait(Feature):
    negative: bool = False


class Proficiency(Feature):
    characteristic: Characteristic
    requires: Annotated[tuple[str, ...], Refers("proficiencies")] = ()
    grants: Annotated[tuple[str, ...], Refers(fixed=GRANTS)] = Field(
        default=(), title="Lifts the penalty for"
    )

    def facts(self, names: Names) -> str:
        lifted = [f"no penalty for {GRANTS[key].lower()}" for key in self.grants]
        return ", ".join(filter(None, [super().facts(names), *lifted]))


class Weapon(effects.Striking):
    kind: Literal["weapon"] = "weapon"
    weapon_class: Annotated[
        Literal["simple", "martial", "exotic", "firearm", "natural"], Labels(CLASSES)
    ] = Field(default="simple", title="Class")
    hands: Hands = 1
    skills: Annotated[Mapping[str, Amount], Refers(fixed=_HIT_SKILLS, named_by="skills")] = Field(
        min_length=1,
        description="Each skill that it allows, with its modifier. Throw or Aim on anything "
        "but a missile weapon means that it can be thrown.",
    )
    power: int = Field(
        default=0,
        ge=-3,
        le=20,
        description="−3 to +3 on Strength; for a missile weapon, its Power score.",
    )
    damage: int = Field(
        default=1, ge=0, le=20, description="A missile weapon takes its ammunition’s."
    )
    reach: int = Field(default=1, ge=1, le=5, description="Squares, in melee.")
    range: int = Field(
        default=0,
        ge=0,
        le=200,
        description="Squares, shot or thrown. 0 means the thrower’s Throw skill.",
    )
    mechanism: Annotated[
        Literal["", "bow", "crossbow", "advanced", "firearm"], Labels(_MECHANISMS)
    ] = ""
    reload: int = Field(
        default=0, ge=0, le=12, description="Actions; 0 means the usual for its mechanism."
    )
    fires: str = Field(
        default="", max_length=30, description="The sort of ammunition, such as “arrows”."
    )
    qualities: Qualities = ()

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.mechanism and not (self.fires and self.range and set(self.skills) == {"aim"}):
            raise Clash(
                "A missile weapon needs a range, ammunition, and Aim as its one skill.",
                "range",
                "fires",
                "skills",
            )
        if not self.mechanism and self.power > 3:
            raise Clash("The Power of a melee weapon is −3 to +3.", "power")
        return self

    @property
    def is_natural(self) -> bool:
        return self.weapon_class == "natural"

    @property
    def reload_actions(self) -> int:
        return self.reload or RELOADS[self.mechanism]

    def facts(self, names: Names) -> str:
        facts = [CLASSES[self.weapon_class]]
        if self.mechanism:
            facts += [f"Power {self.power}", f"range {self.range}", f"fires {self.fires}"]
            facts.append(f"reloads in {self.reload_actions}")
        else:
            skills = [
                names[key] + (f" {signed(self.skills[key])}" if self.skills[key] else "")
                for key in _HIT_SKILLS
                if key in self.skills
            ]
            facts += [listed(skills, "or"), f"Power {signed(self.power)}", f"Damage {self.damage}"]
            if self.reach > 1:
                facts.append(f"reach {self.reach}")
            if self.range > 0:
                facts.append(f"range {self.range}")
        if self.hands == 2:
            facts.append("two hands")
        return ", ".join(facts + [QUALITIES[quality] for quality in self.qualities])


class Ammunition(Supply):
    kind: Literal["ammunition"] = "ammunition"
    damage: int = Field(ge=0, le=20)
    qualities: Qualities = ()

    def facts(self, names: Names) -> str:
        return ", ".join([f"Damage {self.damage}", *(QUALITIES[key] for key in self.qualities)])


class Armour(Goods):
    kind: Literal["armour"] = "armour"
    value: Annotated[Difficulty, Labels({each: each.label for each in Difficulty})] = Field(
        default=Difficulty.EASY, title="Armor Value"
    )
    bonuses: Bonuses = Field(default={}, description="While it is worn.")

    def facts(self, names: Names) -> str:
        return ", ".join([f"Armor Value {self.value.label}", *_bonus_facts(self.bonuses, names)])


class Gear(effects.Usable):
    kind: Literal["gear"] = "gear"
    bonuses: Bonuses = Field(
        default={}, description="While it is in hand or, if it needs none, worn."
    )
    focus: Annotated[bool, Later()] = Field(
        default=False, title="A focus", description="A mage can cast with it in hand."
    )

    @property
    def stacks(self) -> bool:
        return not (self.hands or self.bonuses or self.focus)

    def facts(self, names: Names) -> str:
        facts = (["A focus for spells"] if self.focus else []) + _bonus_facts(self.bonuses, names)
        return ", ".join(
            [*facts, f"in {count(self.hands, 'hand')}"] if self.hands and facts else facts
        )


class Aid(Goods):
    kind: Literal["aid"] = "aid"
    bonuses: Bonuses = Field(default={}, description="These may pass the natural limits.")

    def facts(self, names: Names) -> str:
        return ", ".join(_bonus_facts(self.bonuses, names))


_PRODUCTS = ("weapons", "ammunition", "armour", "gear", "aids")
_DIFFICULTIES = {each: each.label for each in Difficulty}


class Blueprint(blueprints.Blueprint):
    product: Annotated[str, Refers(*_PRODUCTS)] = Field(min_length=1)
    difficulty: Annotated[Difficulty, Labels(_DIFFICULTIES)] = Difficulty.NORMAL

    def test(self, names: Names) -> str:
        return f"{self.difficulty.label} {_name(self.skill, names)}"


Thing = Annotated[
    Weapon | Ammunition | Armour | Gear | Aid | Blueprint, Field(discriminator="kind")
]
GOODS = (*_PRODUCTS, "blueprints")


class Condition(bearing.Condition):
    bonuses: Bonuses = Field(default={}, description="These may pass the natural limits.")
    skills_of: Annotated[Mapping[str, Amount], Refers(fixed=CHARACTERISTICS)] = Field(
        default={}, title="To every skill of", description="The characteristic itself stays."
    )

    def amounts(self) -> list[int]:
        return [*super().amounts(), *self.skills_of.values()]

    def changes(self, names: Names) -> list[str]:
        spread = [f"{fact} skills" for fact in _bonus_facts(self.skills_of, names)]
        return _bonus_facts(self.bonuses, names) + spread


class Effect(effects.Effect):
    gives: Annotated[str, Refers("conditions", fixed={SPIRITS_OWN: "The spirit’s condition"})] = (
        Field(
            default="",
            title="Gives the condition",
            description="With damage, only to those it hurts.",
        )
    )
    power: int = Field(default=8, ge=1, le=30, description="The target of its damage’s wound test.")
    resisted: Annotated[
        Literal[0, 1, 2, 3, 4, 5, 6],
        Labels({0: "It cannot be", **{int(d): d.label for d in Difficulty}}),
    ] = Field(
        default=0, title="Resisted", description="Passing this Fortitude test escapes it all."
    )
    once_a_day: bool = Field(default=False, title="Once a day for each person")

    @property
    def damage_in_words(self) -> str:
        return f"{self.damage} damage at Power {self.power}"

    def does(self, names: Names) -> str:
        text = super().does({**names, SPIRITS_OWN: "the spirit’s condition"})
        if self.resisted:
            text += (
                f", unless they pass {a(Difficulty(self.resisted).label)} {names['fortitude']} test"
            )
        return f"{text}, once a day each" if self.once_a_day else text


class InjuryPlace(Entry):
    affects: Annotated[tuple[str, ...], Refers("skills", fixed=CHARACTERISTICS)] = Field(
        description="Skills; a characteristic stands for all of its skills."
    )
    slows: bool = Field(default=False, title="Slows movement")

    def facts(self, names: Names) -> str:
        skills = [
            f"{_name(key, names)} skills" if key in CHARACTERISTICS else _name(key, names)
            for key in self.affects
        ]
        return listed([*skills, "movement"] if self.slows else skills)


class Foe(Entry):
    strength: Score = 5
    endurance: Score = 5
    dexterity: Score = 5
    intelligence: Score = 5
    perception: Score = 5
    charisma: Score = 5
    ranks: Annotated[Mapping[str, Amount], Refers("skills")] = Field(
        default={}, description="How far a skill stands above or below its characteristic."
    )
    gear: Annotated[tuple[str, ...], Refers(*GOODS)] = ()
    proficiencies: Annotated[tuple[str, ...], Refers("proficiencies")] = ()
    spirit: Annotated[str, Refers("spirits"), Later()] = Field(
        default="", title="Favoured spirit", description="A mage also needs Invocation and a focus."
    )
    formulae: Annotated[tuple[str, ...], Refers("formulae"), Later()] = ()
    size: Size = 1
    icon: Icon = FOE

    def facts(self, names: Names) -> str:
        scores = [f"{name[:3]} {getattr(self, key)}" for key, name in CHARACTERISTICS.items()]
        size = [f"{self.size} × {self.size} squares"] if self.size > 1 else []
        return ", ".join(
            scores + size + [_name(key, names) for key in (*self.gear, *self.formulae)]
        )


_OF_A_FORMULA = (
    "Mages keep their copy until you bring it up to date from the shelf. A form’s numbers are "
    "those of its effect, and a change there applies at once."
)
KINDS = (
    # The rules refer to their own skills, so those are renamed or moved, never removed.
    Kind("skills", "Skills", "skill", Skill, can_remove=False),
    Kind("backgrounds", "Backgrounds", "background", Background),
    Kind("traits", "Traits", "trait", Trait),
    Kind("proficiencies", "Proficiencies", "proficiency", Proficiency),
    Kind("weapons", "Weapons", "weapon", Weapon),
    Kind("ammunition", "Ammunition", "ammunition", Ammunition),
    Kind("armour", "Armour", "armour", Armour),
    Kind("gear", "Gear", "gear", Gear),
    Kind("aids", "Aids", "aid", Aid),
    Kind("blueprints", "Blueprints", "blueprint", Blueprint),
    Kind("formulae", "Formulae", "formula", Formula, on_edit=_OF_A_FORMULA),
    Kind("spirits", "Spirits", "spirit", Spirit, on_edit="A change applies at once to every mage."),
    bearing.kind(Condition),
    effects.kind(Effect),
    Kind("injuries", "Injury places", "place", InjuryPlace, can_add=False, can_remove=False),
    Kind("foes", "Foes", "foe", Foe, gm_only=True),
)
