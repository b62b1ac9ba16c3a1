"""Who was beaten in a fight, and whose gear it leaves to the party."""

from typing import Any

from rules.engine import AnyPlay, Combatant
from rules.fight import turns


def record(play: AnyPlay) -> None:
    """Call this before the end of a fight is settled, which may bring the fallen round."""
    everyone, left = play.fight.combatants, turns.sides_left(play)
    play.change_fight(
        beaten={
            each.key: each.out or play.game.summary(play.sheet(each.key)).state
            for each in everyone
            if _is_down_or_has_surrendered(play, each)
        },
        lost=bool(left) and "party" in {each.side for each in everyone} - left,
    )


def beaten(play: AnyPlay) -> list[str]:
    """The party's enemies who fell or surrendered in its sight, unless it lost the fight."""
    if play.fight.lost:
        return []
    return [
        each.key
        for each in play.fight.combatants
        if play.state.actors[each.key].foe
        and each.side != "party"
        and (each.key in play.fight.beaten or _is_down_or_has_surrendered(play, each))
        and play.state.is_seen(each)
    ]


def _is_down_or_has_surrendered(play: AnyPlay, each: Combatant[Any]) -> bool:
    return each.out != "fled" and (each.out == "surrendered" or not play.is_standing(each))
