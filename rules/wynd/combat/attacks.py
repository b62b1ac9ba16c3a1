"""Declaring an attack, and its exact odds (B6–B8)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import prod

from rules import engine
from rules.display import Modifier, Sum
from rules.effects import landing, outlook
from rules.engine import Ask, Chance, Option
from rules.fight import moving, targeting
from rules.gear import carrying, handling
from rules.gear.handling import with_weapon
from rules.words import count, listed, signed
from rules.wynd import checks, die, harm, numbers, ranges, resolving
from rules.wynd.book import UNARMED
from rules.wynd.combat.turn import deed
from rules.wynd.entries import ATTACKS, MODES, Mode, Weapon
from rules.wynd.rolls import Shot
from rules.wynd.stance import Action, Plan, Play

_BARE_HANDS = "-unarmed"
_ONE_BLOW = Mode("", 1, 0, 0)


def attack(view: Play, ask: Ask) -> Plan:
    actor, sheet = view.actor, view.sheet(view.actor)
    weapons = {**dict(sheet.weapons()), _BARE_HANDS: UNARMED}

    def usable(target: str) -> list[Option[str]]:
        return [
            Option(k, w.name, k, reason=_obstacle(view, k, w, target)) for k, w in weapons.items()
        ]

    everyone = targeting.options(
        view, ask, lambda target: targeting.why_not([each.reason for each in usable(target)])
    )
    targets = [targeting.ask_target(ask, everyone)]
    options = usable(targets[0])
    best = max(options, key=lambda each: (not each.reason, _worth(view, weapons[each.key])))
    key = ask.choice("weapon", "Weapon", options, default=best.key, follows=True)
    weapon = weapons[key]
    mode = _ask_mode(view, ask, key, weapon)
    if mode.attacks > 1:
        others = targeting.options(
            view, ask, lambda target: _obstacle(view, key, weapon, target), "target_2"
        )
        same = Option("same", "The same", targets[0])
        targets.append(ask.choice("target_2", "Second target", [same, *others], role="target"))
    lethal = not (weapon.blunt or weapon.attack == "unarmed")
    lethal = lethal and not (view.by_gm and ask.flag("mild", "Non-lethal"))
    shots = tuple(_shots(view, ask, weapon, mode, targets, lethal))
    thrown = weapon.attack == "thrown" and not weapon.natural

    def run(play: Play) -> None:
        for target in targets:
            moving.engage(play, actor, target)
        if mode.rounds:
            item = sheet.items[key]
            play.set_sheet(
                actor, carrying.changed(sheet, key, replace(item, rounds=item.rounds - mode.rounds))
            )
        elif thrown:
            handling.throw(play, actor, key, targets[0])
        checks.spend_ruling(play, actor)
        resolving.fire(play, shots)

    distinct = list(dict.fromkeys(targets))
    notes = [warning for target in distinct for warning in targeting.warnings(view, target)]
    if mode.attacks > 1:
        notes.append("The odds are for at least one of the two.")
    shown = all(map(view.shows_odds_against, distinct))
    plan = engine.Plan(
        run,
        f"{weapon.name} against {listed(map(view.name, distinct))}",
        detail=_detail(view, shots[0], mode),
        note=" ".join(notes),
        button=targeting.button(view, *distinct),
        rolls=True,
        odds=lambda: odds(view, shots) if shown else (),
        targets=tuple(option.key for option in everyone if not option.reason),
        urgent=targeting.has_enemy(everyone),
    )
    plan = outlook.on_a_hit(view, plan, weapon)
    return handling.as_a_throw(view, plan, [key], targets[0]) if thrown else plan


def odds(play: Play, shots: Sequence[Shot]) -> Iterator[Chance]:
    """For the action as declared, before anyone spends Fate on what it rolls."""
    by_target = defaultdict(list)
    for shot in shots:
        by_target[shot.target].append(shot)
    spared = [_spared(play, each) for each in by_target.values()]
    standing = [key for key in by_target if not play.sheet(key).down]
    fellable = bool(standing) and all(map(play.knows, standing))
    for number, label in enumerate(["to hit", "to hurt", "to fell"][: 2 + fellable]):
        yield Chance(label, 1 - prod((chances[number] for chances in spared), start=Fraction(1)))


def _spared(play: Play, shots: Sequence[Shot]) -> tuple[Fraction, Fraction, Fraction]:
    """The chances that these attacks leave their one target unhit, unhurt, and unfelled."""
    target, sheet = shots[0].target, play.sheet(shots[0].target)
    soak = resolving.soak(play, target)
    if sheet.down:
        damage = die.damage_dealt(0, Sum(shots[0].damage).total, soak)
        harmless = harm.damaged(sheet, damage, lethal=shots[0].lethal) == sheet
        return Fraction(), Fraction(harmless), Fraction(1)
    defense = ranges.defense(play, shots[0].side.actor, target).total
    unhit, left = Fraction(1), {sheet.hit_points: Fraction(1)}
    for shot in shots:
        bonus, base = _bonus(shot).total, Sum(shot.damage).total
        unhit *= 1 - die.success_odds(bonus, defense)
        before, left = left, defaultdict(Fraction)
        for points, chance in before.items():
            for lost, then in die.damage_odds(bonus, defense, base, soak, points).items():
                left[points - lost] += chance * then
    return unhit, left[sheet.hit_points], 1 - left[0]


def _bonus(shot: Shot) -> Sum:
    return shot.side.sum.plus(resolving.FATE) if shot.fate else shot.side.sum


def _worth(view: Play, weapon: Weapon) -> tuple[bool, bool, int]:
    """A point of bonus is a point of damage (B8). Bare hands and throwing are last resorts."""
    kind = ATTACKS[weapon.attack]
    bonus = numbers.bonus(view.book, view.sheet(view.actor), kind.skill, kind.attribute)
    return weapon is not UNARMED, weapon.attack != "thrown", bonus.total + weapon.damage


def _obstacle(view: Play, key: str, weapon: Weapon, target: str) -> str:
    if weapon.modes and all(option.reason for option in _modes(view, key, weapon)):
        return f"The {weapon.name} needs reloading."
    return ranges.weapon_obstacle(view, view.actor, target, weapon)


def _modes(view: Play, key: str, weapon: Weapon) -> Iterator[Option[Mode]]:
    rounds = view.sheet(view.actor).items[key].rounds
    for name, mode in MODES.items():
        if name in weapon.modes:
            reason = (
                f"It takes {count(mode.rounds, 'round')}, and there are {rounds}."
                if mode.rounds > rounds
                else ""
            )
            yield Option(name, mode.name, mode, reason=reason)


def _ask_mode(view: Play, ask: Ask, key: str, weapon: Weapon) -> Mode:
    if not weapon.modes:
        return _ONE_BLOW
    return ask.choice("mode", "Rate of fire", _modes(view, key, weapon), follows=True)


def _shots(
    view: Play, ask: Ask, weapon: Weapon, mode: Mode, targets: Sequence[str], lethal: bool
) -> Iterator[Shot]:
    sheet, kind = view.sheet(view.actor), ATTACKS[weapon.attack]
    side = checks.side(view, view.actor, kind.skill, kind.attribute)
    side = replace(side, bonus=side.sum.plus(Modifier(mode.name, mode.modifier, "B7")).parts)
    extras = (
        Modifier(talent.name, talent.damage.get(weapon.attack, 0), "C3") for talent in sheet.talents
    )
    damage = Sum((Modifier(weapon.name, weapon.damage, "B8"),)).plus(*extras).parts
    points = sheet.fate
    for target, (name, label) in zip(
        targets, [("fate", "Fate: +2"), ("fate_2", "Fate: +2 to the second")], strict=False
    ):
        # Both boxes stay on the form whichever is ticked, or sending it would be refused.
        fate = not view.sheet(target).down and checks.ask_fate(ask, sheet.fate, name, label)
        points -= fate
        if fate and points < 0:
            ask.reject("There is Fate for only one of the two.")
        means = with_weapon(weapon.name, natural=weapon.natural)
        effect = landing.on_a_hit(view, view.actor, target, weapon)
        yield Shot(side, target, damage, lethal, fate, means, effect)


def _detail(view: Play, shot: Shot, mode: Mode) -> str:
    roll = "Hits without a roll"
    if not view.sheet(shot.target).down:
        defense = ranges.defense(view, view.actor, shot.target)
        cover = "".join(f", {part.label} {signed(part.amount)}" for part in defense.parts[1:])
        against = defense if view.knows(shot.target) else f"their Defense{cover}"
        roll = f"{checks.formula(_bonus(shot))} against {against}"
    rounds = (
        f" {count(mode.attacks, 'attack')}, {count(mode.rounds, 'round')}." if mode.rounds else ""
    )
    return (
        f"{roll}; damage {Sum(shot.damage).total} and 1 for each point over, less armour.{rounds}"
    )


ACTIONS: list[Action] = [
    replace(deed("attack", "Attack", "main", attack, "main", "B6"), role="attack")
]
