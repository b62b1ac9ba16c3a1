"""Whom an effect catches, and what is the same for all of them in every game (E3, M10)."""

from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from rules.catalogue import Entry
from rules.conditions import bearing
from rules.conditions.bearing import Borne, Condition
from rules.effects.entries import Effect, effect_of
from rules.engine import AnyPlay
from rules.events import Reason, Roll
from rules.fight import moving
from rules.grid import Square
from rules.grid.areas import Burst, Cone
from rules.words import listed

F = TypeVar("F", bound=Effect)

_ASTRAY = {
    "up": (0, -1),
    "up and right": (1, -1),
    "down and right": (1, 1),
    "down": (0, 1),
    "down and left": (-1, 1),
    "up and left": (-1, -1),
}
"""For a d6 of 1 to 6."""


@dataclass(frozen=True)
class Use(Generic[F]):
    """An effect as someone has aimed it."""

    actor: str
    """Empty for the GM."""
    name: str
    """Of the spell or the thing."""
    effect: F
    targets: tuple[str, ...] = ()
    square: Square | None = None
    """On a map, this decides who is caught, and not `targets`."""
    what: str = ""
    """A target that only the story knows of."""
    skill: str = ""
    """For a condition that bears on a chosen skill."""
    more: int = 0
    """Of each bonus of its condition."""


def condition_of(play: AnyPlay, effect: Effect) -> Condition | None:
    found: Condition | None = play.book.catalogue["conditions"].get(effect.gives)
    return found


def is_harmful(play: AnyPlay, effect: Effect) -> bool:
    condition = condition_of(play, effect)
    return bool(effect.damage or (condition and condition.is_harmful))


def area(play: AnyPlay, use: Use[Any]) -> Burst | None:
    ground, effect = play.ground, use.effect
    if ground is None or use.square is None:
        return None
    if effect.falls_on == "cone":
        return cone(play, use.actor, use.square, effect.range)
    return Burst(ground, use.square, effect.radius if effect.falls_on == "burst" else 0)


def cone(play: AnyPlay, key: str, toward: Square, length: int) -> Cone:
    ground = play.ground
    assert ground is not None
    origin = min(play.combatant(key).squares, key=lambda square: ground.distance(square, toward))
    return Cone(ground, origin, length, toward)


def within(play: AnyPlay, covered: Burst, but: str = "") -> list[str]:
    """The living who have a square in an area, in turn order."""
    return [
        each.key
        for each in play.fight.combatants
        if each.key != but
        and play.game.is_alive(play.sheet(each.key))
        and any(square in covered for square in each.squares)
    ]


def caught(play: AnyPlay, use: Use[Any]) -> list[str]:
    """A plan sees only the players' copy, so this is asked again when the effect lands."""
    if covered := area(play, use):
        return within(play, covered, but=use.actor if isinstance(covered, Cone) else "")
    return [key for key in use.targets if play.game.is_alive(play.sheet(key))]


def enemies(play: AnyPlay, use: Use[Any]) -> list[str]:
    """Those whom it catches who fight against its user, and whom the user's side knows of."""
    if not (play.fight.running and use.actor):
        return []
    me = play.combatant(use.actor)
    return [
        each.key
        for each in map(play.combatant, caught(play, use))
        if each.side != me.side
        and play.is_fighting(each)
        and (play.state.is_seen(each) or not play.state.is_party(me))
    ]


def declare(play: AnyPlay, use: Use[Any]) -> None:
    """Harm gives its maker away, as an attack does. One who is hidden in an area stays so."""
    if not (play.fight.running and is_harmful(play, use.effect)):
        return
    keys = caught(play, use)
    if keys and use.square is None and not use.effect.is_area:
        moving.engage(play, use.actor, keys[0])
    elif any(play.state.is_seen(play.combatant(key)) for key in keys):
        moving.reveal(play, use.actor)


def arrive(play: AnyPlay, use: Use[Any]) -> list[str]:
    """Those who are caught. Harm wakes the dormant among them (M12)."""
    keys = caught(play, use)
    if not is_harmful(play, use.effect):
        return keys
    if play.fight.exploring and use.actor:
        return [key for key in keys if not _is_spared(play, use, key)]
    for key in keys if play.fight.running else ():
        wake(play, key)
    return keys


def _is_spared(play: AnyPlay, use: Use[Any], key: str) -> bool:
    """Harming a foe needs a fight (M13). Refusing the use would give a hidden one away."""
    if play.combatant(key).side == play.combatant(use.actor).side:
        return False
    text = f"The {use.name} would catch {play.name(key)}. Apply its effect, or start a fight."
    play.tell(text, key, gm_only=True)
    return True


def wake(play: AnyPlay, key: str) -> None:
    if play.combatant(key).dormant and play.is_fighting(play.combatant(key)):
        play.change_combatant(key, dormant=False)


def as_noticed(play: AnyPlay, use: Use[F]) -> Use[F]:
    """Help does not give a hidden maker away, so what it does is told without its name."""
    maker = play.fight.by_key.get(use.actor)
    if maker is None or play.state.is_seen(maker) or is_harmful(play, use.effect):
        return use
    return replace(use, name="Unseen Help")


def change_conditions(play: AnyPlay, use: Use[Any], key: str) -> None:
    effect, condition = use.effect, condition_of(play, use.effect)
    ended = [slot for slot in bearing.borne(play.sheet(key)) if slot in effect.ends]
    for each in ended:
        bearing.end(play, key, each, f"{use.name} ends it.")
    if condition and play.game.is_alive(play.sheet(key)):
        condition = condition.stronger(use.more)
        if condition.any_skill and (skill := play.book.catalogue["skills"].get(use.skill)):
            condition = condition.on_skill(use.skill, skill.name)
        bearing.give(play, key, effect.gives, Borne(condition, effect.time, _source(play, use)))
    elif not (ended or effect.damage or effect.healing):
        play.tell(f"{use.name} does nothing for {play.name(key)}.", key)


def _source(play: AnyPlay, use: Use[Any]) -> str:
    if not use.actor:
        return "the GM"
    # Everyone reads a sheet, also those who have not met this foe.
    is_foe = play.state.actors[use.actor].foe
    return f"{'a foe' if is_foe else play.name(use.actor)}’s {use.name}"


def subject(play: AnyPlay, use: Use[Any]) -> tuple[str, tuple[str, ...]]:
    """What a sentence calls the effect, and the key of its user if it has one."""
    if use.actor:
        return f"{play.name(use.actor)}’s {use.name}", (use.actor,)
    return use.name, ()


def aimed_at(play: AnyPlay, use: Use[Any]) -> tuple[str, tuple[str, ...]]:
    """The end of a sentence, such as " at D7", and the keys of those whom it names."""
    if use.square and use.effect.is_area:
        return f" {'toward' if use.effect.falls_on == 'cone' else 'at'} {use.square}", ()
    if use.what or not use.targets:
        return f" at {use.what}" if use.what else "", ()
    if use.targets == (use.actor,):
        return "" if use.effect.falls_on == "self" else " on themselves", ()
    here = play.fight.by_key
    named = [k for k in use.targets if k not in here or play.state.is_seen(here[k])] or [
        *use.targets
    ]
    word = "at" if is_harmful(play, use.effect) else "on"
    return f" {word} {listed(map(play.name, named))}", tuple(named)


def on_a_hit(play: AnyPlay, attacker: str, target: str, weapon: Entry) -> Use[Any] | None:
    """A weapon's effect. An area is aimed at the square of whoever was hit."""
    if (effect := effect_of(play.book.catalogue, weapon)) is None:
        return None
    whom = attacker if effect.falls_on == "self" else target
    square = play.combatant(target).place if effect.is_area else None
    return Use(attacker, weapon.name, effect, (whom,), square)


def strays(play: AnyPlay, use: Use[F]) -> list[Use[F]]:
    """Where a bad throw lands, for each face of a d6. Without a map it catches nobody (E4)."""
    ground, middle = play.ground, use.square
    if ground and middle is None and use.targets:
        middle = play.combatant(use.targets[0]).place
    if ground is None or middle is None:
        return []
    squares = (Square(middle.x + x, middle.y + y) for x, y in _ASTRAY.values())
    return [
        replace(use, square=s if s in ground.board and ground.reaches(middle, s) else middle)
        for s in squares
    ]


def go_astray(play: AnyPlay, use: Use[F]) -> Use[F] | None:
    if not (ways := strays(play, use)):
        reason = Reason("With no map, a bad throw catches nobody unless the GM says so.", "E4")
        play.tell(f"The {use.name} lands wide.", use.actor, reasons=(reason,))
        return None
    (face,) = play.dice.roll(1)
    landed = ways[face - 1]
    assert landed.square is not None
    declare(play, landed)
    where = "in the fog" if play.fight.is_fogged(landed.square) else f"at {landed.square}"
    play.tell(
        f"The {use.name} lands {where}.",
        use.actor,
        rolls=(Roll("Astray", (face,), verdict=list(_ASTRAY)[face - 1]),),
        reasons=(Reason("A bad throw lands one square off, unless a wall stops it.", "E4"),),
    )
    return landed
