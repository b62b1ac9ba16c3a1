"""A character's one project, and the hours that it gains as time passes (N2)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

from rules.engine import AnyPlay
from rules.events import Reason
from rules.gear import carrying
from rules.gear.things import Item
from rules.refusal import Refusal
from rules.words import count, listed

T = TypeVar("T", bound=Item)

MOST_TESTS = 10
"""For one project in one passing of time. A hopeless one would otherwise roll for a year."""
_KEY = "current"


@dataclass(frozen=True)
class Project(Generic[T]):
    product: T
    hours: int
    """As the blueprint has them."""
    needed: int
    """With those that failures have added."""
    done: int = 0
    materials: tuple[T, ...] = ()
    skill: str = ""
    """Empty for the copying of a blueprint, which needs no test."""
    difficulty: int = 0

    @property
    def name(self) -> str:
        return self.product.label if self.skill else f"copy of {self.product.thing.name}"

    @property
    def left(self) -> int:
        return self.needed - self.done


Test = Callable[[Any, str, Any], None]
"""A game's way to roll for someone's project, and then to `settle` it."""


def of(sheet: Any) -> Project[Any] | None:
    project: Project[Any] | None = sheet.projects.get(_KEY)
    return project


def with_project(sheet: Any, project: Project[Any] | None) -> Any:
    """A mapping of one, so that a sheet's history holds a project whole."""
    return replace(sheet, projects={_KEY: project} if project else {})


class Shift(NamedTuple):
    hours: int = 0
    """That can be worked while some time passes."""
    by_the_end: int = 0
    """The hours worked on the day on which that time ends, if all of them are used."""


def shift(hours: int, *, now: int, worked: int, most: int) -> Shift:
    """From the hour `now`, with so many `worked` today, and `most` in any day."""
    days, rest = divmod(hours, 24)
    today = min(rest, 24 - now)
    gained = min(today, max(most - worked, 0))
    if now + rest < 24:
        return Shift(days * most + gained, worked + gained)
    tomorrow = min(rest - today, most)
    return Shift(days * most + gained + tomorrow, tomorrow)


def work(play: AnyPlay, key: str, shift: Shift, test: Test) -> None:
    spare = shift.hours
    for _ in range(MOST_TESTS):
        if not (spare and (project := of(play.sheet(key)))):
            break
        spent = min(spare, project.left)
        spare, project = spare - spent, replace(project, done=project.done + spent)
        play.set_sheet(key, with_project(play.sheet(key), project))
        if project.left > 0:
            break
        if project.skill in play.book.catalogue["skills"]:
            test(play, key, project)
        else:
            settle(play, key, success=True)
    play.change_sheet(key, worked=max(shift.by_the_end - spare, 0))


def settle(play: AnyPlay, key: str, *, success: bool, critical: bool = False) -> None:
    sheet, name = play.sheet(key), play.name(key)
    project = of(sheet)
    assert project is not None
    if not success:
        more = max(project.hours // 2, 1)
        play.set_sheet(key, with_project(sheet, replace(project, needed=project.needed + more)))
        reason = Reason("A failure needs half the hours again, and then another test.", "N2")
        play.tell(
            f"{name}’s {project.name} needs {count(more, 'more hour')}.", key, reasons=(reason,)
        )
        return
    if len(sheet.items) + len(project.materials) >= carrying.MOST_ITEMS:
        raise Refusal(f"{name}’s pack has no room for the {project.name}. Empty it a little first.")
    sheet, text = carrying.added(with_project(sheet, None), project.product), ""
    if critical:
        sheet, text = with_half_back(sheet, project)
    play.set_sheet(key, sheet)
    why = "A critical returns half the materials." if critical else "It goes into the pack."
    play.tell(f"{name} finishes the {project.name}{text}.", key, reasons=(Reason(why, "N2"),))


def with_half_back(sheet: Any, project: Project[Any]) -> tuple[Any, str]:
    """The sheet with half of each material, and the end of a sentence that says so."""
    halves = [replace(i, quantity=i.quantity // 2) for i in project.materials if i.quantity > 1]
    for item in halves:
        sheet = carrying.added(sheet, item)
    return sheet, f", and gets back {listed(item.label for item in halves)}" if halves else ""


def foreseen(sheet: Any, hours: int) -> list[str]:
    """For the preview of passing time, given the hours that can be worked."""
    if not (hours and (project := of(sheet))):
        return []
    if hours < project.left:
        return [f"work on the {project.name} has {count(project.left - hours, 'hour')} left"]
    return [
        f"work on the {project.name} is {'ready for its test' if project.skill else 'finished'}"
    ]


def describe(stored: Mapping[str, Any] | None) -> tuple[str, str]:
    """For a sheet's history."""
    if stored is None:
        return "Project", "none"
    name = stored["product"]["thing"]["name"]
    return "Project", f"{name}, {stored['done']} of {count(stored['needed'], 'hour')}"
