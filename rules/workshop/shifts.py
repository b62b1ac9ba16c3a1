"""The party's projects while time passes: what it will finish, and the work itself (N2)."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rules.engine import AnyPlay, Plan
from rules.engine.actions import P, Prospect
from rules.workshop import projects
from rules.workshop.bench import Odds


@dataclass(frozen=True)
class Shifts:
    view: AnyPlay
    hours: int
    healed: Callable[[str, int], Any]
    """Someone's sheet after so many days, which tells when the unconscious can work again."""

    def of(self, key: str) -> projects.Shift:
        """Less the days that they lie unconscious."""
        view, sheet = self.view, self.view.sheet(key)
        days = range(self.hours // 24 + 1) if projects.of(sheet) else ()
        up = next((n for n in days if view.game.is_standing(self.healed(key, n))), None)
        if up is None:
            is_the_same_day = view.state.hour + self.hours < 24
            return projects.Shift(0, sheet.worked if is_the_same_day else 0)
        worked, most = 0 if up else sheet.worked, view.book.options.working_hours
        return projects.shift(self.hours - 24 * up, now=view.state.hour, worked=worked, most=most)

    def foreseen(self, key: str) -> list[str]:
        return projects.foreseen(self.view.sheet(key), self.of(key).hours)

    def work(self, play: AnyPlay, key: str, test: projects.Test) -> None:
        projects.work(play, key, self.of(key), test)

    def shown(self, plan: Plan[P], later: Mapping[str, Any], odds: Odds) -> Plan[P]:
        """With the odds of each test that comes due, for the sheets as they will be by then."""
        view, due = self.view, {}
        for key in later:
            project = projects.of(view.sheet(key))
            if (
                project
                and project.skill in view.book.catalogue["skills"]
                and self.of(key).hours >= project.left
            ):
                due[key] = project

        def prospects() -> Iterator[Prospect]:
            then = view.fork()
            for key, project in due.items():
                then.set_sheet(key, later[key])
                _, chance = odds(then, key, project)
                yield Prospect(key, f"{view.name(key)}’s {project.name}", (chance,))

        return replace(plan, rolls=bool(due), prospects=prospects)
