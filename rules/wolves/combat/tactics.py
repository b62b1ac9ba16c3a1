"""Simple tactics, for a forecast and for a foe's suggested turn."""

from collections.abc import Iterator

from rules.effects import aiming, landing
from rules.engine import Combatant, Wish
from rules.fight import tactics
from rules.wolves import numbers
from rules.wolves.combat import hitting
from rules.wolves.combat.movement import ON_FOOT
from rules.wolves.entries import MELEE_SKILLS, Effect, Weapon
from rules.wolves.formulae import Spell
from rules.wolves.magic import spells
from rules.wolves.magic.spells import Composed
from rules.wolves.stance import Play, Stance

STATED = (
    "Everyone attacks the nearest enemy whom a weapon in hand can reach.",
    "They boost an attack by up to 2 Stamina, but keep a point in hand.",
    "An empty weapon is reloaded, unless an enemy is a walk away and there is a blade to draw.",
    "Whoever can reach nobody walks toward the nearest enemy, or runs if it is far.",
    "With a loaded weapon they go only as far as a clear shot. Those with no room come up behind.",
    "At 0 Stamina they catch their breath first. With nothing better to do, they defend.",
    "A mage with a focus casts one form, unshaped, at the nearest enemy in range: damage first.",
    "Nobody throws a weapon, uses an item, swims, climbs, takes cover, gives first aid or flees.",
)
SAFE_TURN = (Wish("prepare to defend", "defend"), Wish("prepare to dodge", "dodge"))


def suggest(view: Play) -> Iterator[Wish]:
    enemies, me = tactics.enemies(view), view.combatant(view.actor)
    if not enemies:
        return
    sheet, stamina = view.sheet(me.key), numbers.stamina(view.book, view.sheet(me.key))
    pace, gap = max(numbers.pace(sheet).total, 1), tactics.gap(me, enemies[0])
    if not stamina and me.stance.actions > 1:
        yield Wish("catch breath", "catch_breath", {"actions": "1"})
    forms = _harmful_forms(view)
    yield from _casts(view, forms, enemies)
    held = dict(sheet.weapons())
    yield from _attacks(view, held, enemies)
    can_shoot = bool(forms) or any(sheet.items[key].loaded for key in held)
    can_strike = any(map(_is_melee, held.values()))
    if (
        gap > pace
        or (not (can_strike or _spares(view)) and (gap > 1 or not me.place))
        or (any(sheet.items[key].is_empty for key in held) and not tactics.can_close(view, ON_FOOT))
    ):
        yield Wish("reload", "reload")
    if not (can_strike or can_shoot):
        for key in _spares(view):
            yield from tactics.take_in_hand(view, key)
    yield from _attacks(view, {hitting.UNARMED: view.book.unarmed}, enemies[:1])
    if me.stance.crouched:
        yield Wish("stand up", "stand")
    if me.stance.fresh and stamina > 1 and gap > 2 * pace + 1 and not can_shoot:
        yield from tactics.approach(view, "run", 3 * pace, ON_FOOT)
    ranges = [weapon.range for key, weapon in held.items() if sheet.items[key].loaded]
    shoots = max([*ranges, *(effect.range for effect in forms.values())], default=0)
    yield from tactics.approach(view, "walk", pace, ON_FOOT, shoots)
    yield from SAFE_TURN


def _harmful_forms(view: Play) -> dict[str, Effect]:
    """Those that fall on one target, as the favoured spirit makes them; the most damage first."""
    sheet, found = view.sheet(view.actor), {}
    for key in (
        spells.known(sheet, "form") if spells.is_mage(sheet) and spells.has_focus(sheet) else ()
    ):
        spell = Spell("", sheet.spirit, key)
        effect = (
            None
            if spells.flaw(view.book, sheet, spell)
            else Composed(view.book, sheet, spell).effect()
        )
        if effect and effect.falls_on == "target" and landing.is_harmful(view, effect):
            found[key] = effect
    return dict(sorted(found.items(), key=lambda pair: -pair[1].damage))


def _casts(
    view: Play, forms: dict[str, Effect], enemies: list[Combatant[Stance]]
) -> Iterator[Wish]:
    progress = view.stance(view.actor).progress
    if progress and progress.action == "cast":
        yield Wish("go on casting", "cast")
    for key, effect in forms.items():
        for target in (enemy.key for enemy in enemies):
            is_wasted = not effect.damage and effect.gives in view.sheet(target).conditions
            if not (is_wasted or aiming.out_of_range(view, target, effect.range)):
                words = f"cast {view.sheet(view.actor).formulae[key].name} at {view.name(target)}"
                yield Wish(words, "cast", {"spell": key, "target": target})


def _attacks(
    view: Play, weapons: dict[str, Weapon], enemies: list[Combatant[Stance]]
) -> Iterator[Wish]:
    boost = min(max(numbers.stamina(view.book, view.sheet(view.actor)) - 2, 0), 2)
    me, ranked = view.combatant(view.actor), sorted(weapons.items(), key=lambda p: -p[1].damage)
    for enemy in enemies:
        target, gap = enemy.key, tactics.gap(me, enemy)
        for key, weapon in ranked:
            if gap > (weapon.range if weapon.mechanism else weapon.reach):
                continue
            skills = (s for s in weapon.skills if weapon.mechanism or s in MELEE_SKILLS)
            swings = (hitting.Swing(view.actor, target, key, skill) for skill in skills)
            if any(not hitting.obstacle(view, swing) for swing in swings):
                args = {"target": target, "weapon": key, "boost": str(boost)}
                yield Wish(f"attack {view.name(target)}", "attack", args)


def _spares(view: Play) -> list[str]:
    """The melee weapons in the pack, the most harmful first."""
    packed = (
        (key, item) for key, item in view.sheet(view.actor).items.items() if item.place == "pack"
    )
    blades = [
        (-item.thing.damage, key)
        for key, item in packed
        if isinstance(item.thing, Weapon) and _is_melee(item.thing)
    ]
    return [key for _, key in sorted(blades)]


def _is_melee(weapon: Weapon) -> bool:
    return any(skill in weapon.skills for skill in MELEE_SKILLS)
