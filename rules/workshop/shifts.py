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

    def of(self, key: str) -> tuple[int, int]:
        """The `working_hours` of someone, less the days that they lie unconscious."""
        if projects.of(self.view.sheet(key)) is None:
            return 0, 0
        days = range(self.hours // 24 + 1)
        up = next((n for n in days if self.view.game.is_standing(self.healed(key, n))), None)
        return projects.working_hours(self.view, key, 0 if up is None else self.hours - 24 * up)

    def foreseen(self, key: str) -> list[str]:
        return projects.foreseen(self.view.sheet(key), self.of(key)[0])

    def work(self, play: AnyPlay, key: str, test: projects.Test) -> None:
        is_new_day = self.view.state.hour + self.hours >= 24
        projects.work(play, key, self.of(key), is_new_day, test)

    def shown(self, plan: Plan[P], later: Mapping[str, Any], odds: Odds) -> Plan[P]:
        """With the odds of each test that comes due, for the sheets as they will be by then."""
        view, due = self.view, {}
        for key in later:
            project = projects.of(view.sheet(key))
            if (
                project
                and project.skill in view.book.catalogue["skills"]
                and self.of(key)[0] >= project.left
            ):
                due[key] = project

        def prospects() -> Iterator[Prospect]:
            then = view.fork()
            for key, project in due.items():
                then.set_sheet(key, later[key])
                yield Prospect(
                    key, f"{view.name(key)}’s {project.name}", odds(then, key, project)[1:]
                )

        return replace(plan, rolls=bool(due), prospects=prospects)
