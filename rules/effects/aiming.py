"""Asking where an effect is to fall: on a target, on a square, or on those who are ticked."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rules.conditions import giving
from rules.effects import landing
from rules.effects.landing import F, Use
from rules.engine import AnyPlay, Ask, Option
from rules.engine.state import spot_name
from rules.fight import tactics, targeting
from rules.grid import Square
from rules.words import aside

Obstacle = Callable[[Any, str, int], str]
"""Why the actor's effect cannot reach a combatant within so many squares; empty if it can."""

_NOBODY, _OTHER = "-nobody", "other"
_NO_FIGHT = "That would start a fight. Attack, to ask the GM for one."


def out_of_range(play: AnyPlay, key: str, squares: int) -> str:
    away = play.distance(play.actor, key)
    if away is not None and away > squares:
        return f"{play.name(key)} is {away} squares away, and the range is {squares}."
    return targeting.barrier(play, play.actor, key, melee=squares == 1)


def ask_use(
    view: AnyPlay,
    ask: Ask,
    name: str,
    effect: F,
    obstacle: Obstacle = out_of_range,
    barred: Callable[[str], str] = lambda key: "",
) -> Use[F]:
    """`barred` says why it would do one person no good, wherever they are."""
    use = Use(view.actor, name, effect)
    if effect.falls_on == "self":
        if why := barred(view.actor):
            ask.reject(why)
        use = replace(use, targets=(view.actor,))
    elif effect.falls_on == "target":
        use = _ask_target(view, ask, use, obstacle, barred)
    elif view.ground and view.combatant(view.actor).place:
        use = replace(use, square=_ask_square(view, ask, use))
    else:
        use = replace(use, targets=_ask_ticks(view, ask, use, obstacle))
    return ask_skill(view, ask, use)


def ask_skill(view: AnyPlay, ask: Ask, use: Use[F]) -> Use[F]:
    condition = landing.condition_of(view, use.effect)
    if not (condition and condition.any_skill):
        return use
    return replace(use, skill=giving.ask_skill(view, ask))


def squares_in_range(view: AnyPlay, use: Use[Any]) -> list[Square]:
    """Those at which an area can be aimed."""
    ground = view.ground
    if ground is None or not use.effect.is_area:
        return []

    def is_unfit(square: Square) -> bool:
        return ground.board.is_solid(square) or _is_fogged(view, square)

    eyes = view.combatant(view.actor).squares
    seen = {square for eye in eyes for square in ground.in_view(eye, use.effect.range, is_unfit)}
    return sorted(seen - set(eyes if use.effect.falls_on == "cone" else ()))


def is_friend(play: AnyPlay, key: str) -> bool:
    if play.actor in play.fight.keys:
        return play.combatant(key).side == play.combatant(play.actor).side
    return play.state.actors[key].foe == play.state.actors[play.actor].foe


def everyone(view: AnyPlay) -> dict[str, str]:
    """The labels of the living on whom an effect could fall, in turn order."""
    if view.actor not in view.fight.keys:
        people = {k: n for k, n in view.people().items() if not view.state.actors[k].in_fight}
        here = {k: n for k, n in view.at_leisure().items() if not view.state.actors[k].elsewhere}
        return {view.actor: view.name(view.actor), **here, **people}
    return {
        each.key: view.name(each.key) + aside(spot_name(each.spot))
        for each in view.fight.combatants
        if each.out != "fled" and view.game.is_alive(view.sheet(each.key))
    }


def _ranked(view: AnyPlay, keys: list[str], *, harmful: bool) -> list[str]:
    """For harm, the nearest enemy on their feet first; for help, a fallen friend, then oneself."""

    def rank(key: str) -> tuple[bool, bool, int]:
        here = view.fight.by_key
        gap = tactics.gap(here[view.actor], here[key]) if key in here else 0
        standing = (
            view.is_fighting(here[key]) if key in here else view.game.is_standing(view.sheet(key))
        )
        if harmful:
            return is_friend(view, key), not standing, gap
        return not is_friend(view, key), standing, gap + (key != view.actor)

    return sorted(keys, key=rank)


def _ask_target(
    view: AnyPlay, ask: Ask, use: Use[F], obstacle: Obstacle, barred: Callable[[str], str]
) -> Use[F]:
    harmful, labels = landing.is_harmful(view, use.effect), everyone(view)

    def why_not(key: str) -> str:
        if key not in view.fight.keys or key == view.actor:
            return barred(key)
        if harmful and view.fight.exploring and not is_friend(view, key):
            return _NO_FIGHT
        return obstacle(view, key, use.effect.range) or barred(key)

    options = [
        Option(key, labels[key], key, reason=why_not(key), group=_group(view, key))
        for key in _ranked(view, list(labels), harmful=harmful)
    ]
    # Help and harm have an input each, or a change of spell would keep the last one's target.
    key = _choose(view, ask, "target" if harmful else "friend", options, harmful=harmful)
    if key == _OTHER:
        return replace(use, what=ask.text("what", "Such as", limit=60, help="“The gate”, say."))
    return use if key == _NOBODY else replace(use, targets=(key,))


def _choose(view: AnyPlay, ask: Ask, name: str, people: list[Option[str]], *, harmful: bool) -> str:
    """With nobody fit to start on, the form stays open, since another spell may reach farther."""
    other = Option(_OTHER, "Something else", _OTHER)
    if ask.args.get(name) == _NOBODY:
        del ask.args[name]  # The form sends it back, but it was no answer.
    if meant := [o.key for o in people if not o.reason and _is_meant(view, o.key, harmful=harmful)]:
        return ask.choice(name, "Target", [*people, other], default=meant[0], role="target")
    if harmful and not view.fight.running:
        return ask.choice(name, "Target", [other, *people], role="target")
    key = ask.choice(
        name, "Target", [Option(_NOBODY, "Choose…", _NOBODY), *people, other], role="target"
    )
    if key == _NOBODY and not ask.stands_in:
        why = next((option.reason for option in people if option.reason), "")
        ask.reject(f"{'No enemy is in range' if harmful else 'Choose a target'}. {why}".strip())
    return key


def _is_meant(view: AnyPlay, key: str, *, harmful: bool) -> bool:
    """Whether a form may choose this target by itself."""
    if not harmful:
        return is_friend(view, key)
    return view.fight.running and not is_friend(view, key) and view.is_fighting(view.combatant(key))


def _group(view: AnyPlay, key: str) -> str:
    return "Friends" if is_friend(view, key) else "Enemies" if view.fight.is_open else "Others"


def _ask_square(view: AnyPlay, ask: Ask, use: Use[Any]) -> Square | None:
    harmful, ground = landing.is_harmful(view, use.effect), view.ground
    assert ground is not None
    named = [
        Option(str(place), view.name(key), place)
        for key in _ranked(view, list(everyone(view)), harmful=harmful)
        if (place := view.combatant(key).place) and _is_meant(view, key, harmful=harmful)
    ]
    named.sort(key=lambda option: bool(_why_not_at(view, use, option.value)))
    cone = use.effect.falls_on == "cone"
    square = ask.aim("square", "Toward square" if cone else "At square", ground.board, named)
    if square is None:
        return None
    if why := _why_not_at(view, use, square):
        ask.reject(why)
        return None
    aimed = replace(use, square=square)
    if (
        harmful
        and view.fight.exploring
        and not all(is_friend(view, k) for k in landing.caught(view, aimed))
    ):
        ask.reject(_NO_FIGHT)
    return square


def _why_not_at(view: AnyPlay, use: Use[Any], square: Square) -> str:
    ground, eyes = view.ground, view.combatant(view.actor).squares
    assert ground is not None
    if _is_fogged(view, square):
        return f"{square} is in the fog."
    if use.effect.falls_on == "cone":
        return "Aim it at a square other than your own." if square in eyes else ""
    if (away := min(ground.distance(eye, square) for eye in eyes)) > use.effect.range:
        return f"{square} is {away} squares away, and the range is {use.effect.range}."
    if ground.board.is_solid(square) or not any(ground.sees(eye, square) for eye in eyes):
        return f"{square} is out of sight."
    return ""


def _is_fogged(view: AnyPlay, square: Square) -> bool:
    return not view.by_gm and view.fight.is_fogged(square)


def _ask_ticks(view: AnyPlay, ask: Ask, use: Use[Any], obstacle: Obstacle) -> tuple[str, ...]:
    effect = use.effect
    squares = effect.range + (effect.radius if effect.falls_on == "burst" else 0)
    options = [
        Option(key, label, key)
        for key, label in everyone(view).items()
        if key not in view.fight.keys or not obstacle(view, key, squares)
        if key != view.actor or effect.falls_on == "burst"
    ]
    hint = "There is no map, so tick them. The GM has the last word."
    ticked = tuple(ask.many("caught", "Who is caught", options, help=hint))
    if not ticked and view.fight.running:
        ask.reject("Tick who is caught.")
    return ticked
