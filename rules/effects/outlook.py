"""What an offer shows of an effect before it is used: its area, who is caught, and their odds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from rules.catalogue import Entry, names_in
from rules.effects import aiming, landing
from rules.effects.entries import effect_of
from rules.effects.landing import Use
from rules.engine import AnyPlay, Ask, Chance, Plan
from rules.engine.actions import P, Prospect
from rules.grid import Square
from rules.words import listed, sentence

Ways = Sequence[tuple[Fraction, Use[Any]]]
"""The chance of each way in which an effect may land."""
Odds = Callable[[Any, Any, str], Iterable[Chance]]
"""What comes of a `Use` for one person, once it has caught them."""


def of_a_throw(view: AnyPlay, use: Use[Any], success: Fraction) -> Ways:
    return [(success, use), *(((1 - success) / 6, each) for each in landing.strays(view, use))]


def shown(
    view: AnyPlay,
    ask: Ask,
    plan: Plan[P],
    use: Use[Any],
    odds: Odds,
    ways: Callable[[], Ways] | None = None,
) -> Plan[P]:
    """The plan with all that its offer shows. Without `ways`, the effect is sure to land."""
    caught, harmful = landing.caught(view, use), landing.is_harmful(view, use.effect)
    friends = [key for key in caught if harmful and aiming.is_friend(view, key)]

    def landings() -> list[tuple[Fraction, Use[Any], list[str]]]:
        possible = ways() if ways else [(Fraction(1), use)]
        return [(chance, each, landing.caught(view, each)) for chance, each in possible if chance]

    def odds_for(key: str, found: list[tuple[Fraction, Use[Any], list[str]]]) -> list[Chance]:
        sums: dict[str, Fraction] = defaultdict(Fraction)
        for weight, each, keys in found if view.shows_odds_against(key) else ():
            for chance in odds(view, each, key) if key in keys else ():
                sums[chance.label] += weight * chance.value
        return [Chance(label, value) for label, value in sums.items()]

    def own_odds() -> Iterator[Chance]:
        yield from plan.odds()
        if caught and not use.effect.is_area:
            yield from odds_for(caught[0], landings())

    def prospects() -> Iterator[Prospect]:
        found = landings()
        astray = [key for _, _, keys in found for key in keys if key not in caught]
        for key in dict.fromkeys([*(caught if use.effect.is_area else ()), *astray]):
            text = view.name(key) if key in caught else f"{view.name(key)}, if it goes astray"
            yield Prospect(
                key, text, tuple(odds_for(key, found)), warning(view, key) if harmful else ""
            )

    target = next((each for each in ask.inputs if each.role == "target"), None)
    return replace(
        plan,
        note=" ".join(
            filter(None, [_friends_caught(view, friends), plan.note, f"Effect: {about(view, use)}"])
        ),
        button=f"{plan.button}, and catch a friend" if friends else plan.button,
        odds=own_odds,
        purpose="harm" if harmful else "help",
        prospects=prospects,
        squares=lambda: aiming.squares_in_range(view, use),
        area=lambda: known(view, landing.area(view, use) or ()),
        targets=tuple(
            option.key
            for option in (target.options if target else ())
            if option.key in view.fight.keys and not option.reason
        ),
    )


def on_a_hit(view: AnyPlay, plan: Plan[P], weapon: Entry) -> Plan[P]:
    """An attack's plan, with a word on its weapon's effect."""
    if (effect := effect_of(view.book.catalogue, weapon)) is None:
        return plan
    does = effect.does(names_in(view.book.catalogue))
    odds = " The odds leave that out." if effect.damage else ""
    return replace(plan, note=f"{plan.note} On a hit: {does}.{odds}".strip())


def about(view: AnyPlay, use: Use[Any]) -> str:
    """What an effect does, and what its condition means."""
    text, condition = sentence(view.book.facts(use.effect)), landing.condition_of(view, use.effect)
    facts = condition and view.book.facts(condition.stronger(use.more))
    return f"{text} {condition.name}: {facts}." if condition and facts else text


def known(view: AnyPlay, squares: Iterable[Square]) -> Iterator[Square]:
    """The shape of an area would tell of the walls in the fog."""
    return (square for square in squares if view.by_gm or not view.fight.is_fogged(square))


def warning(view: AnyPlay, key: str) -> str:
    return "yourself" if key == view.actor else "a friend" if aiming.is_friend(view, key) else ""


def _friends_caught(view: AnyPlay, friends: Sequence[str]) -> str:
    names = ("you" if key == view.actor else view.name(key) for key in friends)
    return f"It catches {listed(names)}." if friends else ""
