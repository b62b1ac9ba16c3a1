"""An effect as an entry of the catalogue, and the entries that name one."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from rules.catalogue import Catalogue, Clash, Entry, Kind, Labels, Later, Names, Refers
from rules.conditions.bearing import LONGEST, UNITS, Time, Unit
from rules.gear.things import Tool
from rules.words import count, listed

_FALLS_ON = {"target": "One target", "self": "Oneself", "burst": "A burst", "cone": "A cone"}
_USAGES = {"kept": "It is kept", "used_up": "It is used up", "thrown": "It is thrown, and used up"}


class Effect(Entry):
    falls_on: Annotated[Literal["target", "self", "burst", "cone"], Labels(_FALLS_ON)] = "target"
    range: int = Field(
        default=1, ge=1, le=30, description="Squares to the target or the burst; a cone’s length."
    )
    radius: int = Field(default=1, ge=1, le=10, description="Squares around a burst’s middle.")
    damage: int = Field(default=0, ge=0, le=30)
    healing: int = Field(default=0, ge=0, le=30)
    gives: Annotated[str, Refers("conditions")] = Field(
        default="", title="Gives the condition", description="With damage, only to those it hurts."
    )
    lasts: Annotated[Unit, Labels(UNITS)] = Field(default="rounds", title="Which lasts")
    number: int = Field(
        default=2, ge=1, le=LONGEST, title="How many", description="Rounds or hours."
    )
    ends: Annotated[tuple[str, ...], Refers("conditions")] = Field(
        default=(), title="Ends the conditions"
    )

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.damage or self.healing or self.gives or self.ends):
            message = "An effect deals damage, heals, gives a condition or ends one."
            raise Clash(message, "damage", "healing", "gives", "ends")
        if self.damage and self.healing:
            raise Clash("An effect deals damage or heals, not both.", "damage", "healing")
        return self

    @property
    def is_area(self) -> bool:
        return self.falls_on in ("burst", "cone")

    @property
    def time(self) -> Time:
        return Time(self.lasts, self.number if self.lasts in ("rounds", "hours") else 0)

    @property
    def damage_in_words(self) -> str:
        return f"{self.damage} damage"

    def does(self, names: Names) -> str:
        """What it does, to whomever it falls on."""
        parts = [self.damage_in_words] if self.damage else []
        if self.healing:
            parts.append(f"heals {self.healing}")
        if self.gives:
            given = f"{names.get(self.gives, self.gives)} {self.time.phrase}"
            parts.append(f"{given} if it hurts" if self.damage else given)
        if self.ends:
            parts.append(f"ends {listed(names.get(key, key) for key in self.ends)}")
        return ", ".join(parts)

    def facts(self, names: Names) -> str:
        away = f"within {count(self.range, 'square')}"
        where = {
            "self": "on oneself",
            "target": f"one target {away}",
            "burst": f"a burst of radius {self.radius}, aimed {away}",
            "cone": f"everyone in a cone of {count(self.range, 'square')}",
        }
        return f"{self.does(names)}; {where[self.falls_on]}"


def kind(model: type[Effect]) -> Kind:
    # It may hold what a foe's fangs do, so players read of an effect only on its item.
    on_edit = "A change applies at once to everything that has this effect, on any sheet."
    return Kind("effects", "Effects", "effect", model, gm_only=True, on_edit=on_edit)


def effect_field(description: str, title: str = "Effect") -> Any:
    return Field(
        default="", title=title, description=f"{description} Add more on the Effects shelf."
    )


EffectKey = Annotated[str, Refers("effects"), Later()]


def effect_of(catalogue: Catalogue, entry: Entry) -> Any:
    """None if it has none, or if it is a sheet's copy whose effect has been removed since."""
    return catalogue["effects"].get(getattr(entry, "effect", ""))


def joined(own: str, more: str) -> str:
    text = "; ".join(filter(None, [own, more]))
    return text[:1].upper() + text[1:]


class Striking(Tool):
    """A weapon."""

    effect: EffectKey = effect_field("It falls on whoever is hit.", "Effect on a hit")

    def facts_in(self, catalogue: Catalogue, names: Names) -> str:
        effect = effect_of(catalogue, self)
        if effect is None:
            return self.facts(names)
        whom = {"target": "", "self": ", its wielder"}.get(
            effect.falls_on, f", in a {effect.falls_on}"
        )
        return joined(self.facts(names), f"on a hit{whom}: {effect.does(names)}")


class Usable(Tool):
    """A piece of gear."""

    effect: EffectKey = effect_field("With one, it can be used, for an action.")
    usage: Annotated[Literal["kept", "used_up", "thrown"], Labels(_USAGES), Later()] = Field(
        default="kept", title="When used"
    )

    @property
    def can_be_used(self) -> bool:
        return bool(self.effect)

    def facts_in(self, catalogue: Catalogue, names: Names) -> str:
        effect = effect_of(catalogue, self)
        how = {"kept": "when used", "used_up": "one use", "thrown": "thrown"}[self.usage]
        return joined(self.facts(names), effect and f"{how}: {effect.facts(names)}")
