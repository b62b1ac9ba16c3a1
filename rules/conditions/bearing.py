"""What a condition is, and how a sheet bears one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, Self, TypeVar

from pydantic import Field

from rules.catalogue import Entry, Kind, Names
from rules.display import Modifier, Row, Section, Table
from rules.engine import AnyPlay
from rules.events import Reason
from rules.refusal import Refusal
from rules.words import aside, count, listed, signed

Unit = Literal["rounds", "fight", "hours", "removed"]
UNITS: Mapping[Unit, str] = {
    "rounds": "Rounds",
    "fight": "Until the fight ends",
    "hours": "Hours",
    "removed": "Until removed",
}
"""The shortest first."""
LONGEST = 999


class Condition(Entry):
    bonuses: Mapping[str, int] = {}
    any_skill: int = Field(
        default=0,
        ge=-12,
        le=12,
        title="To one chosen skill",
        description="Whoever gives the condition chooses the skill.",
    )
    damage: int = Field(
        default=0,
        ge=0,
        le=20,
        title="Damage a round",
        description="As each turn begins. It passes armour, and leaves no injury.",
    )
    actions_lost: int = Field(default=0, ge=0, le=3, description="From each turn.")
    rooted: bool = Field(default=False, title="Cannot move")

    @property
    def is_harmful(self) -> bool:
        hinders = any(amount < 0 for amount in self.amounts())
        return bool(hinders or self.damage or self.actions_lost or self.rooted)

    def amounts(self) -> list[int]:
        """Every bonus and penalty."""
        return [*self.bonuses.values(), self.any_skill]

    def stronger(self, more: int) -> Self:
        """With so much more of each bonus. Penalties stay as they are."""
        bonuses = {key: min(n + more, 12) if n > 0 else n for key, n in self.bonuses.items()}
        any_skill = min(self.any_skill + more, 12) if self.any_skill > 0 else self.any_skill
        return self.model_copy(update={"bonuses": bonuses, "any_skill": any_skill})

    def on_skill(self, key: str, name: str) -> Self:
        bonuses = {**self.bonuses, key: self.any_skill}
        named = f"{self.name}: {name}"[:60]
        return self.model_copy(update={"name": named, "bonuses": bonuses, "any_skill": 0})

    def changes(self, names: Names) -> list[str]:
        """Those to a game's own numbers, in words."""
        return []

    def facts(self, names: Names) -> str:
        facts = self.changes(names)
        if self.any_skill:
            facts.append(f"{signed(self.any_skill)} to one skill")
        if self.damage:
            facts.append(f"{self.damage} damage a round")
        if self.actions_lost:
            facts.append(f"{count(self.actions_lost, 'action')} fewer")
        if self.rooted:
            facts.append("cannot move")
        return ", ".join(facts)


def kind(model: type[Condition]) -> Kind:
    on_edit = "Whoever bears this condition now keeps it as it was."
    return Kind("conditions", "Conditions", "condition", model, on_edit=on_edit)


C = TypeVar("C", bound=Condition)


@dataclass(frozen=True)
class Time:
    unit: Unit
    number: int = 0
    """Of rounds or hours."""

    def __str__(self) -> str:
        if self.unit in ("rounds", "hours"):
            return count(self.number, self.unit.removesuffix("s"))
        return UNITS[self.unit].lower()

    @property
    def phrase(self) -> str:
        return f"for {self}" if self.unit in ("rounds", "hours") else str(self)

    def outlasts(self, other: "Time") -> bool:
        order = list(UNITS)
        return (order.index(self.unit), self.number) > (order.index(other.unit), other.number)


@dataclass(frozen=True)
class Borne(Generic[C]):
    """A condition on a sheet. A label is one whose entry has only a name."""

    condition: C
    time: Time
    source: str = ""

    @property
    def label(self) -> str:
        return self.condition.name + aside("" if self.time.unit == "removed" else str(self.time))


def borne(sheet: Any) -> dict[str, Borne[Any]]:
    """In a fixed order. A game without conditions has no such field."""
    held = getattr(sheet, "conditions", None)
    return dict(sorted(held.items())) if held else {}


def labels(sheet: Any) -> list[str]:
    return [each.label for each in borne(sheet).values()]


def modifiers(sheet: Any, *keys: str) -> list[Modifier]:
    """What each condition adds to these skills or characteristics together."""
    return [
        Modifier(each.condition.name, sum(each.condition.bonuses.get(k, 0) for k in keys), "E1")
        for each in borne(sheet).values()
    ]


def actions_lost(sheet: Any) -> int:
    return sum(each.condition.actions_lost for each in borne(sheet).values())


def why_rooted(play: AnyPlay, key: str) -> str:
    """Why someone cannot move; empty if they can."""
    names = [
        each.condition.name for each in borne(play.sheet(key)).values() if each.condition.rooted
    ]
    return f"{play.name(key)} cannot move: {listed(names)}." if names else ""


def require_mobile(play: AnyPlay) -> None:
    if why := why_rooted(play, play.actor):
        raise Refusal(why)


def give(play: AnyPlay, key: str, slot: str, new: Borne[Any]) -> None:
    """`slot` is its key on the sheet. A condition that is there already keeps the longer time."""
    before, name = play.sheet(key), play.name(key)
    old, what = before.conditions.get(slot), new.condition.name
    if old and old.time.outlasts(new.time):
        reason = Reason("A condition does not stack. The longer time is kept.", "E1")
        play.tell(
            f"{name} is already {old.condition.name}, {old.time.phrase}.", key, reasons=(reason,)
        )
        return
    play.change_sheet(key, conditions={**before.conditions, slot: new})
    facts = play.book.facts(new.condition)
    reasons = (Reason(f"{what}: {facts}.", "E1"),) if facts else ()
    now = "still" if old and old.condition.name == what else "now"
    play.tell(
        f"{name} is {now} {what}, {new.time.phrase}.",
        key,
        reasons=reasons,
    )
    play.game.after_edit(play, key, before)


def end(play: AnyPlay, key: str, slot: str, why: str = "") -> None:
    before = play.sheet(key)
    play.change_sheet(key, conditions={k: b for k, b in before.conditions.items() if k != slot})
    if play.game.is_alive(before):
        text = f"{play.name(key)} is no longer {before.conditions[slot].condition.name}."
        play.tell(text, key, reasons=(Reason(why, "E1"),) if why else ())
        play.game.after_edit(play, key, before)


def sections(book: Any, sheet: Any) -> list[Section]:
    """For a sheet: one section, or none if it bears nothing."""
    rows = tuple(
        Row(
            each.condition.name,
            str(each.time),
            " ".join(
                filter(None, [book.about(each.condition), each.source and f"From {each.source}."])
            ),
            tone="bad" if each.condition.is_harmful else "",
        )
        for each in borne(sheet).values()
    )
    return [Section("Conditions", rows)] if rows else []


def table(book: Any) -> Table:
    """For the manual."""
    rows = tuple((each.name, book.facts(each)) for each in book.catalogue["conditions"].values())
    return Table("Conditions", ("Condition", "What it does"), rows)


def describe(stored: Mapping[str, Any] | None) -> tuple[str, str]:
    """For a sheet's history."""
    if stored is None:
        return "Condition", "none"
    return "Condition", f"{stored['condition']['name']}, {Time(**stored['time'])}"
