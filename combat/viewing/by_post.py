"""Deadlines and standing orders, as one viewer may see them."""

from dataclasses import dataclass
from datetime import datetime

from campaigns.web import page_cache
from combat.models import Encounter
from combat.viewing.viewer import Viewer
from rules.fight import automatic


@dataclass(frozen=True)
class Order:
    actor: str
    name: str
    text: str
    is_suggested: bool
    can_be_suggested: bool


@dataclass(frozen=True)
class ByPost:
    deadline: datetime | None
    is_short: bool
    """Whether seconds matter."""
    default: str
    """What is played when it passes."""
    halted: str
    order: Order | None
    """Of the combatant whom the viewer has picked out, whether they have one or not."""
    others: list[Order]
    example: str
    missed: str = ""
    """That a deadline took this viewer's turn, until they act again."""


def by_post(viewer: Viewer, encounter: Encounter, actor: str) -> ByPost:
    fight = viewer.state.fight
    written = page_cache.get_or_set(
        viewer.member.campaign,
        ("orders", encounter.key),
        lambda: dict(encounter.orders.values_list("actor", "text")),
    )
    orders = {
        each.key: Order(
            each.key,
            viewer.play.name(each.key),
            written.get(each.key, ""),
            written.get(each.key) == "",
            not viewer.state.is_party(each),
        )
        for each in fight.combatants
        if (viewer.is_gm or viewer.controls(each.key)) and not fight.ended
        if viewer.game.is_alive(viewer.play.sheet(each.key))
    }
    return ByPost(
        deadline(viewer, encounter),
        (encounter.turn_minutes or 0) <= 10,
        viewer.pending.answers[0].words
        if viewer.pending
        else automatic.default_in_words(viewer.game, fight),
        _halted(viewer, encounter),
        orders.get(actor),
        [order for key, order in orders.items() if key != actor and key in written],
        _example(viewer),
        _missed(viewer, encounter),
    )


def deadline(viewer: Viewer, encounter: Encounter) -> datetime | None:
    fight = viewer.state.fight
    # A clock that started again would show that one hidden turn had followed another.
    in_view = viewer.pending or (fight.turn and not viewer.held_up)
    runs = not (fight.paused or _halted(viewer, encounter))
    return encounter.deadline if in_view and runs else None


def missed_subject(encounter: Encounter) -> str:
    """Of the notices that a deadline has taken a turn."""
    return f"{encounter.key} missed"


def _missed(viewer: Viewer, encounter: Encounter) -> str:
    if not encounter.turn_minutes:
        return ""
    told = viewer.member.notices.filter(subject=missed_subject(encounter), waiting=True)
    return told.values_list("text", flat=True).first() or ""


def _halted(viewer: Viewer, encounter: Encounter) -> str:
    is_unseen = encounter.halted == Encounter.Halt.UNSEEN and not viewer.is_gm
    return encounter.get_halted_display() if viewer.state.fight.running and not is_unseen else ""


def _example(viewer: Viewer) -> str:
    if viewer.state.fight.contest:
        return "press NAME; failing that, collect yourself"
    return f"{'walk to D7, ' if viewer.state.board else ''}attack NAME; failing that, end turn"
