"""The steps of making a character: a name, the game's own steps, and a last look."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rules.engine.ask import Input
from rules.system import Draft, Step

LAST = "last"
"""In place of a number, since a change of choices can add a step."""


@dataclass(frozen=True)
class Shown:
    number: int
    step: Step
    inputs: Sequence[Input]
    problems: Sequence[str]
    """The step's own, and those of its inputs."""


def of(made: Draft[Any], inputs: Sequence[Input], name: str) -> list[Shown]:
    nameless = () if name else ("Give your character a name.",)
    first = Step("Who are you?", "Only the name is needed.", (), problems=nameless)
    last = Step("Look it over", "", ())
    by_name, shown = {each.name: each for each in inputs}, []
    for number, step in enumerate((first, *made.steps, last), start=1):
        own = [by_name[key] for key in step.inputs if key in by_name]
        errors = [each.error for each in own if each.error]
        shown.append(Shown(number, step, own, [*errors, *step.problems]))
    return shown


def chosen(steps: Sequence[Shown], number: str) -> Shown:
    if number == LAST:
        return steps[-1]
    return next((each for each in steps if str(each.number) == number), steps[0])
