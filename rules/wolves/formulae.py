"""What magic is made of: spirits and formulae in the catalogue, and spells on a sheet (Z1, Z2)."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules.catalogue import Catalogue, Clash, Entry, Labels, Names, Refers
from rules.effects.entries import effect_of
from rules.words import count

INVOCATION = "invocation"
"""The key of the proficiency that makes a mage."""
SPIRITS_OWN = "spirit"
"""Stands, in an effect, for the condition of whichever spirit is invoked."""


class Spirit(Entry):
    condition: Annotated[str, Refers("conditions")] = Field(
        min_length=1, description="What its Hex gives, and what a slip brings on the caster."
    )
    opposite: Annotated[str, Refers("spirits")] = Field(
        default="", description="Name it on one of the two; it holds for both."
    )

    def facts(self, names: Names) -> str:
        return f"Its condition is {names.get(self.condition, self.condition)}"

    def facts_in(self, catalogue: Catalogue, names: Names) -> str:
        key = next((key for key, each in catalogue["spirits"].items() if each == self), "")
        against = "".join(f"; opposed to {names[other]}" for other in opposites(catalogue, key))
        return self.facts(names) + against


def opposites(catalogue: Catalogue, key: str) -> list[str]:
    named = {k: getattr(spirit, "opposite", "") for k, spirit in catalogue["spirits"].items()}
    return [other for other in named if key and (named[other] == key or named.get(key) == other)]


class Formula(Entry):
    part: Annotated[Literal["form", "shape"], Labels({"form": "A form", "shape": "A shape"})] = (
        Field(
            default="form", title="It is", description="A spell is one form and up to two shapes."
        )
    )
    effect: Annotated[str, Refers("effects")] = Field(
        default="",
        description="A form’s. With none, the player writes what they mean, and the GM decides.",
    )
    burst: int = Field(default=0, ge=0, le=5, description="A shape’s: the squares around a square.")
    farther: int = Field(default=0, ge=0, le=20, title="More range")
    more: int = Field(default=0, ge=0, le=10, title="More damage or healing")
    more_bonus: int = Field(default=0, ge=0, le=6, title="More of a bonus")
    times: int = Field(default=1, ge=1, le=5, title="Times as long")
    lingers: int = Field(
        default=0,
        ge=0,
        le=10,
        title="Lingers for",
        description="Rounds of the spirit’s condition, after damage that hurts.",
    )
    on_critical: bool = Field(default=False, title="A critical adds this shape for free")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.part == "shape" and self.effect:
            raise Clash("A shape changes a form’s effect, and has none of its own.", "effect")
        if self.part == "form" and (self.facts({}) or self.on_critical):
            raise Clash(
                "Only a shape changes a spell. Give a form its numbers in its effect.", "part"
            )
        return self

    def facts(self, names: Names) -> str:
        rounds = count(self.lingers, "round")
        facts = {
            f"everyone within {self.burst} of a square": self.burst,
            f"{count(self.farther, 'more square')} of range": self.farther,
            f"{self.more} more damage or healing": self.more,
            f"{self.more_bonus} more of a bonus": self.more_bonus,
            f"{self.times} times as long": self.times > 1,
            f"after damage, the spirit’s condition for {rounds}": self.lingers,
        }
        return ", ".join(text for text, applies in facts.items() if applies)

    def facts_in(self, catalogue: Catalogue, names: Names) -> str:
        if self.part == "shape":
            return f"A shape: {self.facts(names) or 'it changes nothing'}"
        effect = effect_of(catalogue, self)
        if effect is None:
            return "A form: you write what you mean, and the GM decides"
        return f"A form: {effect.facts(names)}"


@dataclass(frozen=True)
class Spell:
    """One that is saved on a sheet. All but its name are keys."""

    name: str
    spirit: str
    form: str
    shapes: tuple[str, ...] = ()
