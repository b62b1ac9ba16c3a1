"""Casting and using gear from a sheet, where they take no actions (Z2, E4)."""

from dataclasses import replace

from rules import engine
from rules.effects import gear
from rules.engine import Ask
from rules.wolves import exertion, numbers, using
from rules.wolves.magic import casting
from rules.wolves.stance import Action, Plan, Play


def cast(view: Play, ask: Ask) -> Plan:
    gear.require_free(view)
    return casting.declare(view, ask).plan


def use(view: Play, ask: Ask) -> Plan:
    gear.require_free(view)
    plan, stamina = using.plan(view, ask)
    if not stamina:
        return plan
    if why := exertion.why_not(view):
        ask.reject(why)

    def run(play: Play) -> None:
        plan.run(play)
        exertion.pay(play, stamina)

    return replace(
        plan,
        run=run,
        cost=f"{stamina} of {numbers.stamina(view.book, view.sheet(view.actor))} Stamina",
    )


ACTIONS: list[Action] = [
    engine.Action("cast", "Cast", cast, "more", "Z2", casting.is_mage),
    engine.Action("use", "Use an item", use, "more", "E4", gear.has_any),
]
