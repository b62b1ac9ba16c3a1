"""The other things that a turn can hold: skills, talents, Medicine, and hands (B2)."""

from dataclasses import replace
from typing import Literal

from rules import engine
from rules.effects import gear
from rules.effects.entries import effect_of
from rules.engine import Ask, Option
from rules.fight import moving
from rules.gear import handling
from rules.grid import Door
from rules.wynd import checks, ranges, using
from rules.wynd.combat.turn import deed
from rules.wynd.entries import BANDS
from rules.wynd.rolls import Check
from rules.wynd.stance import Action, Plan, Play


def use_skill(view: Play, ask: Ask) -> Plan:
    others = (each for each in view.fight.combatants if each.key != view.actor)
    check = checks.ask_check(
        view, ask, {c.key: view.name(c.key) for c in others if view.is_fighting(c)}
    )
    return checks.plan(view, ask, check, f"Check {check.side.label}")


def use_talent(view: Play, ask: Ask) -> Plan:
    actor, talents = view.actor, sorted(view.sheet(view.actor).proficiencies.items())
    used = view.stance(actor).used_talents
    options = [
        Option(
            key, each.name, key, reason=f"{each.name} works once a fight." if key in used else ""
        )
        for key, each in sorted(talents, key=lambda pair: not pair[1].effect)
    ]
    key = ask.choice("talent", "Talent", options, none="" if options else "You have no talent.")
    talent = view.sheet(actor).proficiencies[key]
    if effect := effect_of(view.book.catalogue, talent):
        return using.talent(view, ask, key, effect)
    text = f"{view.name(actor)} uses a talent: {talent.name}."
    note = f"{view.book.about(talent)} Its numbers always count; anything more is the GM’s to say."
    return engine.Plan(
        lambda play: play.tell(text, actor), f"Use {talent.name}", note=note, button="Use it"
    )


def stabilise(view: Play, ask: Ask) -> Plan:
    plan = checks.plan_stabilise(view, ask, _within_reach(view), "Nobody within reach is dying.")
    side = view.combatant(view.actor).side
    return replace(plan, urgent=view.combatant(ask.inputs[0].value).side == side)


def heal(view: Play, ask: Ask) -> Plan:
    return checks.plan_heal(view, ask, _within_reach(view))


def pick_lock(view: Play, ask: Ask) -> Plan:
    doors = moving.door_options(view, "locked")
    door = ask.choice("door", "Door", doors, none="No locked door is next to you.")
    return _force(view, ask, door, "unlock", "mechanics")


def break_door(view: Play, ask: Ask) -> Plan:
    doors = moving.door_options(view, "closed", "locked")
    door = ask.choice("door", "Door", doors, none="No shut door is next to you.")
    return _force(view, ask, door, "break", "athletics")


def _force(
    view: Play, ask: Ask, door: Door, purpose: Literal["unlock", "break"], skill: str
) -> Plan:
    dl = checks.ask_dl(ask if view.by_gm else Ask({}, strict=True))
    side = checks.side(view, view.actor, skill)
    check = Check(side, view.book.needed(dl.amount), (dl,), purpose=purpose, door=door.key)
    return checks.plan(view, ask, check, f"{purpose.capitalize()} the {moving.door_name(door)}")


def _within_reach(view: Play) -> dict[str, str]:
    near = (
        key for key in view.fight.keys if not ranges.obstacle(view, view.actor, key, BANDS["melee"])
    )
    return {key: view.name(key) for key in near}


ACTIONS: list[Action] = [
    deed("reload", "Reload", "main", lambda view, ask: handling.reload(view, ask)[1]),
    deed("skill", "Use a skill", "main", use_skill, rule="K2"),
    deed("talent", "Use a talent", "main", use_talent),
    deed(
        "use",
        "Use an item",
        "main",
        using.item,
        rule="E4",
        applies=lambda p: p.fight.running and gear.has_any(p),
    ),
    deed("stabilise", "Stabilise", "main", stabilise, rule="D3"),
    deed("heal", "Treat with Medicine", "main", heal, rule="D5"),
    deed("pick_lock", "Pick a lock", "main", pick_lock, rule="M3", applies=moving.has_doors),
    deed("break", "Break a door", "main", break_door, rule="M3", applies=moving.has_doors),
    deed("draw", "Draw or pull out", "minor", handling.draw),
    deed("put_away", "Stow", "minor", handling.put_away),
    deed("drop", "Drop", None, handling.drop),
    deed("pick_up", "Pick up", "minor", handling.pick_up),
]
