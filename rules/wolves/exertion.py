"""Outside a fight, a round of posting holds rest or exertion, but not both (S5)."""

from dataclasses import replace

from rules.refusal import Refusal
from rules.wolves import numbers
from rules.wolves.stance import Play


def why_not(view: Play) -> str:
    """Why the actor can do nothing that costs Stamina; empty if they can."""
    if not view.sheet(view.actor).rested:
        return ""
    return (
        f"{view.name(view.actor)} has rested in this round of posting, and can spend no Stamina "
        "until the GM passes time."
    )


def require_able(view: Play) -> None:
    if reason := why_not(view):
        raise Refusal(reason)


def pay(play: Play, points: int) -> None:
    """It is exertion even when the pool is empty."""
    if points:
        sheet = numbers.with_stamina(play.book, play.sheet(play.actor), -points)
        play.set_sheet(play.actor, replace(sheet, exerted=True))
