"""The catalogue's entries. Effects are a closed vocabulary of data, never code."""

from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from rules.catalogue import Catalogue, Clash, Entry, Kind, Labels, Names, Refers, Size
from rules.conditions import bearing
from rules.effects import entries as effects
from rules.gear.things import Goods, Hands, Supply
from rules.icons import FOE, Icon
from rules.words import listed, signed
from rules.workshop import blueprints

ATTRIBUTES = {
    "strength": "Strength",
    "agility": "Agility",
    "resolute": "Resolute",
    "intellect": "Intellect",
}
VITALS = {
    "hit_points": "hit points",
    "defense": "Defense",
    "initiative": "initiative",
    "move": "squares a move",
}


class Attack(NamedTuple):
    name: str
    attribute: str
    skill: str


ATTACKS = {
    "unarmed": Attack("Unarmed", "strength", "unarmed_combat"),
    "melee": Attack("Melee", "strength", "melee_combat"),
    "thrown": Attack("Thrown", "agility", "throwing"),
    "ranged": Attack("Ranged", "agility", "ranged_combat"),
}


class Band(NamedTuple):
    name: str
    steps: int
    squares: int
    """How far apart two can be, on a line and on a grid, and still be within it."""


BANDS = {
    "melee": Band("Melee", 0, 1),
    "close": Band("Close", 1, 4),
    "medium": Band("Medium", 3, 15),
    "long": Band("Long", 30, 100),
    "far": Band("Far", 300, 1000),
}


class Mode(NamedTuple):
    name: str
    attacks: int
    modifier: int
    rounds: int


MODES = {
    "single": Mode("Single shot", 1, 0, 1),
    "semi": Mode("Semi-automatic", 2, -2, 2),
    "burst": Mode("Burst", 1, 2, 3),
    "auto": Mode("Full auto", 2, 2, 10),
}

_ATTACK_NAMES = {key: attack.name for key, attack in ATTACKS.items()}
Amount = Annotated[int, Field(ge=-12, le=12)]
Bonuses = Annotated[Mapping[str, Amount], Refers("skills", fixed=ATTRIBUTES)]
Score = Annotated[int, Field(ge=1, le=20)]


def _amounts(amounts: Mapping[str, int], names: Names, suffix: str = "") -> list[str]:
    # A copy on a sheet may name a skill that has been removed since.
    return [f"{signed(amounts[key])} {names.get(key, key)}{suffix}" for key in sorted(amounts)]


class Skill(Entry):
    attribute: Annotated[
        Literal["strength", "agility", "resolute", "intellect"], Labels(ATTRIBUTES)
    ]

    def facts(self, names: Names) -> str:
        return ATTRIBUTES[self.attribute]


class Talent(Entry):
    bonuses: Bonuses = Field(default={}, description="To rolls.")
    vitals: Annotated[Mapping[str, Amount], Refers(fixed=VITALS)] = Field(
        default={}, title="Other numbers"
    )
    damage: Annotated[Mapping[str, Amount], Refers(fixed=_ATTACK_NAMES)] = Field(
        default={}, title="Extra damage", description="By kind of attack."
    )
    effect: effects.EffectKey = effects.effect_field("With one, it is used, once a fight.")

    def facts_in(self, catalogue: Catalogue, names: Names) -> str:
        effect = effects.effect_of(catalogue, self)
        return effects.joined(self.facts(names), effect and f"once a fight: {effect.facts(names)}")

    def facts(self, names: Names) -> str:
        damage = _amounts(self.damage, {key: key for key in ATTACKS}, " damage")
        return ", ".join(
            _amounts(self.bonuses, {**names, **ATTRIBUTES}) + _amounts(self.vitals, VITALS) + damage
        )


class Weapon(effects.Striking):
    kind: Literal["weapon"] = "weapon"
    attack: Annotated[Literal["unarmed", "melee", "thrown", "ranged"], Labels(_ATTACK_NAMES)] = (
        "melee"
    )
    hands: Hands = 1
    damage: int = Field(default=2, ge=0, le=20, title="Base damage")
    band: Annotated[
        Literal["melee", "close", "medium", "long", "far"],
        Labels({k: b.name for k, b in BANDS.items()}),
    ] = Field(default="melee", title="Reaches")
    blunt: bool = Field(default=False, description="It knocks out, and never kills.")
    natural: bool = Field(default=False, description="Part of a body, like teeth.")
    modes: Annotated[tuple[str, ...], Refers(fixed={k: m.name for k, m in MODES.items()})] = Field(
        default=(), title="Rates of fire"
    )
    magazine: int = Field(default=0, ge=0, le=200, description="The rounds that it holds.")
    fires: str = Field(
        default="", max_length=30, description="The sort of ammunition, such as “shells”."
    )

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.attack != "ranged":
            if self.modes or self.magazine or self.fires:
                raise Clash(
                    "Only a ranged weapon has rates of fire, a magazine and ammunition.", "attack"
                )
        elif not (self.modes and self.fires):
            raise Clash(
                "A ranged weapon needs a rate of fire and a sort of ammunition.", "modes", "fires"
            )
        elif any(MODES[mode].rounds > self.magazine for mode in self.modes if mode in MODES):
            raise Clash("The magazine must hold the rounds for each rate of fire.", "magazine")
        return self

    @property
    def is_natural(self) -> bool:
        return self.natural

    def facts(self, names: Names) -> str:
        facts = [ATTACKS[self.attack].name, f"damage {self.damage}"]
        if self.blunt:
            facts.append("blunt")
        if self.band != "melee":
            facts.append(f"to {BANDS[self.band].name}")
        if self.modes:
            facts.append(
                listed(
                    (mode.name.lower() for key, mode in MODES.items() if key in self.modes), "or"
                )
            )
            facts.append(f"holds {self.magazine} ({self.fires})")
        if self.hands == 2:
            facts.append("two hands")
        return ", ".join(facts)


class Ammunition(Supply):
    kind: Literal["ammunition"] = "ammunition"


class Armour(Goods):
    kind: Literal["armour"] = "armour"
    layer: str = Field(
        default="worn",
        min_length=1,
        max_length=30,
        title="Type",
        description="Of one type only the best counts; different types add up.",
    )
    soak: int = Field(default=1, ge=0, le=20)
    bonuses: Bonuses = Field(default={}, description="To rolls, while it is worn.")

    def facts(self, names: Names) -> str:
        return ", ".join(
            [f"Soaks {self.soak} ({self.layer})", *_amounts(self.bonuses, {**names, **ATTRIBUTES})]
        )


class Gear(effects.Usable):
    kind: Literal["gear"] = "gear"
    bonuses: Bonuses = Field(default={}, description="To rolls, while it is in hand or worn.")
    medical: bool = Field(default=False, description="It is the equipment that Medicine needs.")

    @property
    def stacks(self) -> bool:
        return not self.hands and not self.bonuses

    def facts(self, names: Names) -> str:
        facts = _amounts(self.bonuses, {**names, **ATTRIBUTES})
        return ", ".join([*facts, "lets a medic heal"] if self.medical else facts)


_PRODUCTS = ("weapons", "ammunition", "armour", "gear")


class Blueprint(blueprints.Blueprint):
    product: Annotated[str, Refers(*_PRODUCTS)] = Field(min_length=1)
    difficulty: int = Field(default=9, ge=1, le=30, title="DL")

    def test(self, names: Names) -> str:
        return f"{names.get(self.skill, self.skill)} at DL {self.difficulty}"


Thing = Annotated[Weapon | Ammunition | Armour | Gear | Blueprint, Field(discriminator="kind")]
GOODS = (*_PRODUCTS, "blueprints")


class Condition(bearing.Condition):
    bonuses: Bonuses = Field(default={}, description="To rolls.")
    defense: int = Field(default=0, ge=-12, le=12)
    actions_lost: int = Field(
        default=0, ge=0, le=3, description="First the main action, then the move, then the minor."
    )

    def amounts(self) -> list[int]:
        return [*super().amounts(), self.defense]

    def changes(self, names: Names) -> list[str]:
        defense = [f"{signed(self.defense)} Defense"] if self.defense else []
        return _amounts(self.bonuses, {**names, **ATTRIBUTES}) + defense


class Effect(effects.Effect):
    blunt: bool = Field(default=False, description="Its damage knocks out, and never kills.")

    @property
    def damage_in_words(self) -> str:
        return f"{self.damage} {'blunt ' if self.blunt else ''}damage less armour"


class Foe(Entry):
    strength: Score = 3
    agility: Score = 3
    resolute: Score = 2
    intellect: Score = 2
    vitals: Annotated[Mapping[str, Amount], Refers(fixed=VITALS)] = Field(
        default={}, title="Adjustments", description="To the numbers that its attributes give."
    )
    trained: Annotated[tuple[str, ...], Refers("skills")] = ()
    talents: Annotated[tuple[str, ...], Refers("talents")] = ()
    gear: Annotated[tuple[str, ...], Refers(*GOODS)] = ()
    size: Size = 1
    icon: Icon = FOE

    def facts(self, names: Names) -> str:
        scores = [f"{name} {getattr(self, key)}" for key, name in ATTRIBUTES.items()]
        size = [f"{self.size} × {self.size} squares"] if self.size > 1 else []
        return ", ".join(scores + size + [names[key] for key in self.gear])


KINDS = (
    # The rules refer to their own skills, so those are renamed or moved, never removed.
    Kind("skills", "Skills", "skill", Skill, can_remove=False),
    Kind("talents", "Talents", "talent", Talent),
    Kind("weapons", "Weapons", "weapon", Weapon),
    Kind("ammunition", "Ammunition", "ammunition", Ammunition),
    Kind("armour", "Armour", "armour", Armour),
    Kind("gear", "Gear", "gear", Gear),
    Kind("blueprints", "Blueprints", "blueprint", Blueprint),
    bearing.kind(Condition),
    effects.kind(Effect),
    Kind("foes", "Foes", "foe", Foe, gm_only=True),
)
