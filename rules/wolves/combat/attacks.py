"""Declaring an attack: target, weapon, skill and boost (A2, H1, H5)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rules import engine
from rules.effects import outlook
from rules.engine import Ask, Chance, Option
from rules.fight import targeting
from rules.gear import handling
from rules.refusal import Refusal
from rules.wolves import numbers, trials
from rules.wolves.combat import blows, cones, exchange, forecast, hitting
from rules.wolves.combat.hitting import UNARMED, Swing
from rules.wolves.combat.turn import Deed, deed
from rules.wolves.entries import REMINDERS
from rules.wolves.stance import Action, Plan, Play
from rules.words import count

_SKILLS = ("strike", "finesse", "throw", "aim")


def attack(view: Play, ask: Ask) -> Deed:
    weapons = [*(key for key, _ in view.sheet(view.actor).weapons()), UNARMED]
    weapons = [*ask.worth_offering("weapon", weapons)]
    targets = _targets(view, ask, weapons, all_of_them=False)
    target = targeting.ask_target(ask, targets)
    options = [_weapon_option(view, target, key) for key in weapons]
    kept = (key for key in weapons if key != UNARMED and _can_keep(view, target, key))
    weapon = ask.choice("weapon", "Weapon", options, default=next(kept, ""), follows=True)
    swing = _ask_skill(view, ask, target, weapon, "skill", "Skill")
    spare = numbers.stamina(view.book, view.sheet(view.actor)) - 1
    swing = cones.ask_others(view, ask, replace(swing, boost=trials.ask_boost(ask, spare)))
    name = hitting.weapon_of(view, view.actor, weapon)[0].name
    plan = _plan(view, ask, (swing,), f"{name} against {view.name(target)}", targets)
    return Deed(plan, stamina=1 + swing.boost, attack=True)


def attack_with_two(view: Play, ask: Ask) -> Deed:
    held = {key: weapon for key, weapon in view.sheet(view.actor).weapons() if weapon.hands == 1}
    if len(held) != 2:
        raise Refusal("That needs a one-handed weapon in each hand.")
    targets = _targets(view, ask, list(held), all_of_them=True)
    target = targeting.ask_target(ask, targets)
    first = ask.key("weapon", "First", {key: weapon.name for key, weapon in held.items()})
    spare = numbers.stamina(view.book, view.sheet(view.actor))
    swings = []
    for key, suffix in ((first, ""), (next(key for key in held if key != first), "_2")):
        name = held[key].name
        swing = _ask_skill(view, ask, target, key, f"skill{suffix}", f"{name}: skill")
        boost = trials.ask_boost(ask, spare - 1, f"boost{suffix}", f"{name}: boost")
        spare -= 1 + boost
        swing = cones.ask_others(view, ask, swing, f"caught{suffix}")
        swings.append(replace(swing, boost=boost, paired=True))
    plan = _plan(view, ask, tuple(swings), f"Both weapons against {view.name(target)}", targets)
    stamina = sum(1 + swing.boost for swing in swings)
    return Deed(plan, actions=2, stamina=stamina, whole_turn=True, attack=True)


def _ways(view: Play, target: str, weapon: str) -> Iterator[tuple[Swing, str]]:
    """Each skill that the weapon allows, and why it cannot be used on this target."""
    skills = hitting.weapon_of(view, view.actor, weapon)[0].skills
    for swing in (Swing(view.actor, target, weapon, skill) for skill in _SKILLS if skill in skills):
        yield swing, hitting.obstacle(view, swing)


def _is_thrown(view: Play, swing: Swing) -> bool:
    weapon = hitting.weapon_of(view, swing.attacker, swing.weapon)[0]
    return not (swing.is_melee or weapon.mechanism or weapon.is_natural)


def _can_keep(view: Play, target: str, weapon: str) -> bool:
    """Whether it reaches the target without being thrown."""
    return any(not (why or _is_thrown(view, swing)) for swing, why in _ways(view, target, weapon))


def _weapon_option(view: Play, target: str, key: str) -> Option[str]:
    weapon = hitting.weapon_of(view, view.actor, key)[0]
    reasons = [reason for _, reason in _ways(view, target, key)]
    return Option(key, weapon.name, key, reason=reasons[-1] if all(reasons) else "")


def _targets(
    view: Play, ask: Ask, weapons: Sequence[str], *, all_of_them: bool
) -> list[Option[str]]:
    def obstacle(target: str) -> str:
        reasons = [_weapon_option(view, target, weapon).reason for weapon in weapons]
        return next(filter(None, reasons), "") if all_of_them else targeting.why_not(reasons)

    return targeting.options(view, ask, obstacle)


def _ask_skill(view: Play, ask: Ask, target: str, weapon: str, name: str, label: str) -> Swing:
    thing = hitting.weapon_of(view, view.actor, weapon)[0]
    options, ranks = [], {}
    for swing, reason in _ways(view, target, weapon):
        skill = numbers.target(view.book, view.sheet(view.actor), swing.skill).total
        value = skill + thing.skills[swing.skill]
        thrown = _is_thrown(view, swing)
        text = f"{view.book.name(swing.skill)} {value}{', thrown' if thrown else ''}"
        options.append(Option(swing.skill, text, swing, reason=reason))
        ranks[swing.skill] = (not reason, not thrown, value)
    return ask.choice(name, label, options, default=max(ranks, key=ranks.__getitem__), follows=True)


def _plan(
    view: Play, ask: Ask, swings: exchange.Swings, headline: str, targets: list[Option[str]]
) -> Plan:
    target = swings[0].defender
    bare: Plan = engine.Plan(lambda play: blows.carry_out(play, swings), rolls=True)
    if ask.strict:
        return bare

    def odds() -> Iterator[Chance]:
        if not view.shows_odds_against(target):
            return
        exact = forecast.odds(view, swings)
        yield Chance("to hit", exact.hit)
        yield Chance("to hurt", exact.hurt)
        if view.knows(target):
            yield Chance(
                "to fell" if numbers.is_conscious(view.sheet(target)) else "to kill", exact.fell
            )

    aimed = hitting.aim(view, swings[0])
    reminders = (REMINDERS[key] for key in sorted(aimed.qualities) if key in REMINDERS)
    plan = replace(
        bare,
        headline=headline,
        detail=_detail(view, target, aimed, len(swings)) if view.shows_odds_against(target) else "",
        note=" ".join([*targeting.warnings(view, target), *reminders]),
        button=targeting.button(view, target),
        odds=odds,
        targets=tuple(option.key for option in targets if not option.reason),
        urgent=targeting.has_enemy(targets) and len(swings) == 1,
    )
    for swing in swings:
        plan = cones.shown(view, plan, swing)
        weapon = hitting.weapon_of(view, swing.attacker, swing.weapon)[0]
        plan = outlook.on_a_hit(view, plan, weapon)
    thrown = [swing.weapon for swing in swings if _is_thrown(view, swing)]
    if not thrown:
        return plan
    plan = handling.as_a_throw(view, plan, thrown, target)
    mixed = len(thrown) < len(swings)
    return (
        replace(plan, headline=f"{plan.headline}, with both weapons attacking") if mixed else plan
    )


def _detail(view: Play, target: str, aimed: hitting.Aimed, swings: int) -> str:
    hit = f"{aimed.hit.trial}" if aimed.hit else "Hits without a roll"
    if aimed.hit and aimed.hit.against:
        hit += f", opposed by {aimed.hit.against.target if view.knows(target) else 'their defence'}"
    first = f"The first of {count(swings, 'attack')}: " if swings > 1 else ""
    return f"{first}{hit}; to wound, {aimed.wound}; Damage {aimed.damage}."


ACTIONS: list[Action] = [
    replace(deed("attack", "Attack", attack, "main", "H1"), role="attack"),
    deed("two_weapons", "Two weapons", attack_with_two, rule="H5"),
]
