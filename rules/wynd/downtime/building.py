"""The check that ends a project (N2)."""

from rules.display import Modifier
from rules.engine import Chance
from rules.workshop import bench
from rules.workshop.projects import Project
from rules.wynd import checks, resolving
from rules.wynd.rolls import Check
from rules.wynd.sheet import Item
from rules.wynd.stance import Action, Play


def odds(view: Play, key: str, project: Project[Item]) -> tuple[str, Chance]:
    check = _check(view, key, project)
    detail = f"{checks.formula(check.side.sum)}, to reach {check.needs}."
    return detail, Chance("to pass its check", checks.odds(check).value)


def roll(play: Play, key: str, project: Project[Item]) -> None:
    resolving.attempt(play, _check(play, key, project))


def _check(play: Play, key: str, project: Project[Item]) -> Check:
    side, dl = checks.side(play, key, project.skill), Modifier("DL", project.difficulty, "N2")
    return Check(side, play.book.needed(dl.amount), (dl,), purpose="build")


ACTIONS: list[Action] = bench.actions(odds)
