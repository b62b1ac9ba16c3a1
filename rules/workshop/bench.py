"""The workshop on a sheet: starting a project, copying a blueprint, and giving up."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rules.display import Link, Row, Section
from rules.engine import Action, AnyPlay, Ask, Chance, Option, Plan
from rules.engine.actions import AnyAction
from rules.events import Reason
from rules.refusal import Refusal
from rules.words import count
from rules.workshop import blueprints, projects
from rules.workshop.projects import Project

Odds = Callable[[Any, str, Any], tuple[str, Chance]]
"""A game's test for someone's project as it would be now: its arithmetic, and its chance."""


def start(odds: Odds, view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    sheet, book = _at_the_bench(view), view.book
    options = [
        Option(key, each.name, each, reason=blueprints.lacking(book, sheet, each))
        for key, each in blueprints.known(book, sheet).items()
    ]
    blueprint = ask.choice("blueprint", "Blueprint", options, none="" if options else _NONE)
    sheet, materials = blueprints.used_up(book, sheet, blueprint)
    product, hours = book.bundle(book.goods[blueprint.product]), blueprint.hours
    project = Project(product, hours, hours, 0, materials, blueprint.skill, blueprint.difficulty)
    is_tested = project.skill in book.catalogue["skills"]
    detail, chance = odds(view, view.actor, project) if is_tested else ("", None)
    return Plan(
        partial(_begin, sheet, project, book.about(blueprint)),
        f"Build {product.label}",
        ", ".join(item.label for item in materials),
        detail,
        note=f"It takes {count(hours, 'hour')}. {_pace(book)} {book.about(product.thing)}",
        button="Start building",
        odds=lambda: filter(None, [chance]),
    )


def copy(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    sheet, hours = _at_the_bench(view), view.book.options.copying_hours
    held = blueprints.known(view.book, sheet).items()
    options = (Option(key, each.name, each) for key, each in held if key in sheet.items)
    blueprint = ask.choice("blueprint", "Blueprint", options, none=_NONE)
    project = Project(view.book.bundle(blueprint.copied()), hours, hours)
    why = f"Copying takes {count(hours, 'hour')}, and no test. No shop buys a copy."
    return Plan(
        partial(_begin, sheet, project, why),
        f"Copy the {blueprint.name}",
        note=why,
        button="Start copying",
    )


def give_up(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    view.at_leisure()
    sheet, name = view.sheet(view.actor), view.name(view.actor)
    if (project := projects.of(sheet)) is None:
        raise Refusal(f"{name} has no project.")
    sheet, back = projects.with_half_back(projects.with_project(sheet, None), project)

    def run(play: AnyPlay) -> None:
        play.set_sheet(play.actor, sheet)
        reason = Reason("Giving up returns half of each material, rounded down.", "N2")
        play.tell(f"{name} gives up the {project.name}{back}.", play.actor, reasons=(reason,))

    note = f"{name} loses {count(project.done, 'hour')} of work{back or ', and gets nothing back'}."
    return Plan(run, f"Give up the {project.name}", note=note, button="Give it up", barrier="gift")


_NONE = "You have no blueprint. Buy one, find one, or copy a friend’s."


def _at_the_bench(view: AnyPlay) -> Any:
    actor = view.state.actors[view.actor]
    if actor.in_fight:
        raise Refusal("Nothing is built in a fight.")
    if actor.foe or actor.stash:
        raise Refusal("Only the party’s characters keep projects.")
    if not view.game.is_standing(actor.sheet):
        raise Refusal(f"{actor.name} is down.")
    if project := projects.of(actor.sheet):
        raise Refusal(f"Finish or give up the {project.name} first.")
    return actor.sheet


def _begin(sheet: Any, project: Project[Any], why: str, play: AnyPlay) -> None:
    play.set_sheet(play.actor, projects.with_project(sheet, project))
    hours = count(project.hours, "hour")
    text = f"{play.name(play.actor)} starts work on the {project.name}: {hours}."
    play.tell(text, play.actor, reasons=(Reason(why, "N2"),))


def _pace(book: Any) -> str:
    return (
        f"You work as the GM passes time, up to {count(book.options.working_hours, 'hour')} a day."
    )


def section(book: Any, sheet: Any) -> Section:
    rows, project = [], projects.of(sheet)
    if project:
        note = f"{project.done} of {count(project.needed, 'hour')} done. {_pace(book)}"
        left, links = f"{count(project.left, 'hour')} left", (Link("Give up", "give_up"),)
        rows.append(Row(f"Under way: {project.name}", left, note, links=links))
    for key, each in blueprints.known(book, sheet).items():
        lacking, args, offered = blueprints.lacking(book, sheet, each), {"blueprint": key}, []
        if not (project or lacking):
            offered.append(Link("Build", "build", args))
        if not project and key in sheet.items:
            offered.append(Link("Copy", "copy", args))
        rows.append(Row(each.name, lacking.rstrip("."), book.facts(each), links=tuple(offered)))
    return Section("Workshop", tuple(rows), empty=_NONE)


def actions(odds: Odds) -> list[AnyAction]:
    return [
        Action("build", "Build", partial(start, odds), "aside", "N2"),
        Action("copy", "Copy a blueprint", copy, "aside", "N1"),
        Action("give_up", "Give up a project", give_up, "aside", "N2"),
    ]
