"""The GM deals damage and sets hit points and Fate, in a fight or out of one."""

from collections.abc import Callable
from dataclasses import replace

from rules import engine
from rules.effects import applying
from rules.engine import Ask
from rules.engine.edits import ask_why, edit
from rules.events import Reason
from rules.refusal import Refusal
from rules.words import aside
from rules.wynd import checks, harm, numbers, resolving
from rules.wynd.die import damage_dealt
from rules.wynd.stance import Action, Plan, Play

MOST_FATE = 30


def deal_damage(view: Play, ask: Ask) -> Plan:
    key, name, sheet = view.actor, view.name(view.actor), view.sheet(view.actor)
    if sheet.down == "dead":
        raise Refusal(f"{name} is dead.")
    damage = ask.number("damage", "Damage", 1, 99)
    kinds = {"lethal": "Severe: it can kill", "mild": "Non-lethal: it can knock out"}
    lethal = ask.key("kind", "It is", kinds) == "lethal"
    if ask.flag("soaked", "Armour soaks it"):
        damage = damage_dealt(0, damage, resolving.soak(view, key))
    why = ask_why(view, ask)

    def run(play: Play) -> None:
        cause = aside(why)
        reason = Reason(f"{kinds['lethal' if lethal else 'mild']}.", "D2" if lethal else "D1")
        play.tell(
            f"{name} takes {damage} damage{cause}.",
            key,
            plain=f"{name} is hurt{cause}." if damage else "",
            reasons=(reason,),
        )
        harm.become(play, key, harm.damaged(sheet, damage, lethal=lethal))

    return engine.Plan(
        run,
        f"Deal {damage} damage to {name}",
        note="A fall, fire, bad air.",
        button="Deal damage",
        why=why,
    )


def set_hit_points(view: Play, ask: Ask) -> Plan:
    sheet, name = view.sheet(view.actor), view.name(view.actor)
    most = numbers.most_hit_points(view.book, sheet)
    hint = "0 knocks out; under 0 is down and stable."
    points = ask.number("hit_points", "Hit points", -20, most, default=sheet.hit_points, help=hint)
    changed = replace(
        sheet,
        hit_points=points,
        count=0,
        down="" if points > 0 else "stable" if points else "knocked out",
    )
    told = f"sets {name}’s hit points from {sheet.hit_points} to {points}"
    return edit(view, ask, f"Set {name}’s hit points", changed, told)


def set_fate(view: Play, ask: Ask) -> Plan:
    sheet, name = view.sheet(view.actor), view.name(view.actor)
    fate = ask.number("fate", "Fate", 0, MOST_FATE, default=sheet.fate + 1)
    told = f"sets {name}’s Fate from {sheet.fate} to {fate}"
    return edit(view, ask, f"Award or set {name}’s Fate", replace(sheet, fate=fate), told)


def stabilise(view: Play, ask: Ask) -> Plan:
    sheet, name = harm.stabilised(view.sheet(view.actor)), view.name(view.actor)
    return edit(view, ask, f"Declare {name} stable", sheet, f"declares {name} stable")


def declare_death(view: Play, ask: Ask) -> Plan:
    sheet, name = replace(view.sheet(view.actor), down="dead"), view.name(view.actor)
    return edit(view, ask, f"Declare {name} dead", sheet, f"declares {name} dead")


def _is(*states: str) -> Callable[[Play], bool]:
    return lambda play: play.sheet(play.actor).down in states


ACTIONS: list[Action] = [
    engine.Action("deal_damage", "Deal damage", deal_damage, "override", "D2"),
    engine.Action("set_hit_points", "Set hit points", set_hit_points, "override", "C2"),
    engine.Action("set_fate", "Award Fate", set_fate, "override", "C2"),
    engine.Action("declare_stable", "Declare stable", stabilise, "override", "D3", _is("dying")),
    engine.Action(
        "declare_dead",
        "Declare dead",
        declare_death,
        "override",
        "D2",
        _is("dying", "stable", "knocked out"),
    ),
    engine.Action("pass", "Pass a task", checks.wave_through, "override", "K4"),
    applying.action(resolving.land),
]
