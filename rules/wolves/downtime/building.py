"""The test that ends a project (N2)."""

from rules.engine import Chance
from rules.events import Reason
from rules.wolves import trials
from rules.wolves.sheet import Item
from rules.wolves.stance import Action, Play
from rules.wolves.tests import Difficulty
from rules.wolves.trials import Trial
from rules.workshop import bench, projects
from rules.workshop.projects import Project


def odds(view: Play, key: str, project: Project[Item]) -> tuple[str, Chance]:
    test = _trial(view, key, project)
    return f"{test}.", Chance("to pass its test", test.odds()[0].value)


def roll(play: Play, key: str, project: Project[Item]) -> None:
    name, what = play.name(key), project.name
    result = trials.attempt(
        play,
        _trial(play, key, project),
        f"{name}’s work on the {what} holds.",
        f"{name}’s work on the {what} has a flaw.",
        at_once=True,
        if_critical=Reason("A critical returns half the materials.", "N2"),
    )
    projects.settle(play, key, success=result.success, critical=result.critical)


def _trial(play: Play, key: str, project: Project[Item]) -> Trial:
    difficulty = Difficulty.held(project.difficulty)
    source = Reason(f"The blueprint makes it {difficulty.label}", "N2")
    return trials.trial(play, key, project.skill, difficulty, source)


ACTIONS: list[Action] = bench.actions(odds)
