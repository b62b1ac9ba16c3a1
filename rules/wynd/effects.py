"""What an effect does to someone in this game: damage less armour, and healing (E2, E3)."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TypeAlias

from rules.effects import aiming, landing
from rules.engine import Chance
from rules.events import Dealt, Reason
from rules.words import count
from rules.wynd import harm, numbers, ranges
from rules.wynd.entries import BANDS, Effect
from rules.wynd.rolls import Shot, Side
from rules.wynd.stance import Play

Use: TypeAlias = landing.Use[Effect]


def shots(play: Play, use: Use) -> tuple[Shot, ...]:
    """One for each who is caught. They wait in line as attacks do, since Fate can stop any."""
    side = Side(use.actor, use.name, ())
    return tuple(
        Shot(side, key, (), not use.effect.blunt, falling=use) for key in landing.arrive(play, use)
    )


def out_of_range(play: Play, key: str, squares: int) -> str:
    """On a line, a range reaches as far as the band that holds so many squares."""
    if play.fight.line is None:
        return aiming.out_of_range(play, key, squares)
    band = next(each for each in BANDS.values() if squares <= each.squares)
    return ranges.obstacle(play, play.actor, key, band)


def damage_to(play: Play, use: Use, key: str) -> int:
    return max(use.effect.damage - sum(part.amount for part in numbers.soak(play.sheet(key))), 0)


def odds(view: Play, use: Use, key: str) -> Iterator[Chance]:
    if landing.is_harmful(view, use.effect):
        # Whether it hurts would give a closed foe's armour away.
        yield Chance("to catch", Fraction(1))
    if use.effect.damage and view.knows(key) and not view.sheet(key).down:
        damage = damage_to(view, use, key)
        yield Chance("to hurt", Fraction(damage > 0))
        yield Chance("to fell", Fraction(damage >= view.sheet(key).hit_points))


def fall_on(play: Play, use: Use, key: str) -> None:
    use = landing.as_noticed(play, use)
    if use.effect.damage and not _wound(play, use, key):
        return
    if points := use.effect.healing:
        play.tell(
            f"The {use.name} heals {play.name(key)} of up to {count(points, 'hit point')}.",
            key,
            plain=f"The {use.name} heals {play.name(key)}.",
            reasons=(Reason("Healing stabilises first, and stops at the maximum.", "E2"),),
        )
        harm.become(play, key, harm.healed(play.book, play.sheet(key), points))
    landing.change_conditions(play, use, key)


def _wound(play: Play, use: Use, key: str) -> bool:
    sheet, damage = play.sheet(key), damage_to(play, use, key)
    after = harm.damaged(sheet, damage, lethal=not use.effect.blunt)
    what, user = landing.subject(play, use)
    hit = f"{what} hits {play.name(key)}"
    text, plain = f"{hit}: {damage} damage.", f"{hit}."
    if after == sheet:
        text, plain = f"{hit}, but does no {'more harm' if sheet.down else 'harm'}.", ""
    reasons = (
        Reason(f"{use.name}: {use.effect.damage} damage", "E2", use.actor),
        *(Reason(f"{p.label} soaks {p.amount}", p.rule, key) for p in numbers.soak(sheet)),
    )
    dealt = Dealt(use.actor, 0 if after == sheet else damage) if use.actor else None
    play.tell(text, *user, key, plain=plain, reasons=reasons, dealt=dealt)
    harm.become(play, key, after)
    return after != sheet
