"""Simple tactics, for a forecast and for a foe's suggested turn."""

from collections.abc import Iterator

from rules.engine import Wish
from rules.fight import tactics
from rules.wynd import numbers, ranges
from rules.wynd.combat.movement import COSTS
from rules.wynd.entries import BANDS, Weapon
from rules.wynd.stance import Play

STATED = (
    "Everyone attacks the nearest enemy whom a weapon in hand can reach, at its slowest rate.",
    "An empty weapon is reloaded; with no ammunition left, they draw another.",
    "Whoever can reach nobody moves toward the nearest enemy.",
    "With a ranged weapon they go only as far as a clear shot. Those with no room come up behind.",
    "Fate stops a killing blow, and is spent on nothing else, unless a sheet says Always or Never.",
    "Nobody uses an item or a talent, takes cover, gives first aid or flees.",
)
SAFE_TURN = (Wish("go to ground", "go_to_ground"),)


def suggest(view: Play) -> Iterator[Wish]:
    enemies, me, sheet = tactics.enemies(view), view.combatant(view.actor), view.sheet(view.actor)
    if not (enemies and me.stance.main):
        return
    usable = {key: weapon for key, weapon in sheet.weapons() if not sheet.items[key].is_empty}
    for enemy in enemies:
        for key, weapon in sorted(usable.items(), key=lambda pair: -pair[1].damage):
            if not ranges.weapon_obstacle(view, me.key, enemy.key, weapon):
                args = {"target": enemy.key, "weapon": key}
                yield Wish(f"attack {view.name(enemy.key)}", "attack", args)
    if not usable:
        yield Wish("reload", "reload")
        spares = [
            (-item.thing.damage, key)
            for key, item in sheet.items.items()
            if isinstance(item.thing, Weapon) and item.place == "pack" and not item.is_empty
        ]
        for _, key in sorted(spares) if me.stance.minor else ():
            yield from tactics.take_in_hand(view, key)
    nearest, name = enemies[0].key, view.name(enemies[0].key)
    if not ranges.obstacle(view, me.key, nearest, BANDS["melee"]):
        yield Wish(f"attack {name}", "attack", {"target": nearest})
    if me.stance.on_the_ground:
        yield Wish("get up", "get_up")
    if me.stance.move:
        yield Wish(f"close in on {name}", "closer", {"target": nearest})
        shoots = max(
            (BANDS[w.band].squares for w in usable.values() if w.attack != "melee"), default=0
        )
        yield from tactics.approach(view, "move", max(numbers.pace(sheet).total, 1), COSTS, shoots)
