"""What one viewer alone sees of each token: its range, its distance, and what a click does."""

from dataclasses import dataclass
from itertools import takewhile

from campaigns.web import replies
from combat.viewing.panel import Panel
from combat.viewing.tokens import Token
from combat.viewing.viewer import Viewer
from rules.engine import Offer


@dataclass(frozen=True)
class Mark:
    token: Token
    distance: str
    looked_at: bool
    selected: bool
    in_range: bool
    targeted: bool
    movable: bool
    helpable: bool
    look_query: str
    click_query: str
    shortcuts: tuple[tuple[str, str, str], ...]
    """The key, label and target input of each action that one click takes toward this combatant."""


def mark(viewer: Viewer, token: Token, panel: Panel, look: str) -> Mark:
    play, key, actor, offer = viewer.play, token.key, panel.actor, panel.offer
    aimed = offer if offer and offer.targets and offer.group != "aside" else panel.attack
    if viewer.is_gm and play.fight.exploring and aimed is panel.attack:
        # The GM need not ask for a fight.
        aimed = None
    is_friend = bool(actor) and play.combatant(actor).side == token.side
    enemy = bool(actor) and not is_friend and not token.down
    helps = offer is not None and aimed is offer and offer.purpose == "help"
    in_range = (is_friend if helps else enemy) and aimed is not None and key in aimed.targets
    aid = _aid(panel, key) if is_friend and token.down and not in_range else None
    # A player who clicks a foe out of range is told why; for the GM that picks the foe out.
    chosen = aid or (aimed if in_range or (enemy and not (viewer.is_gm or helps)) else None)
    look_query = click_query = replies.query(look="" if key == look else key)
    if chosen:
        args = {chosen.target_name: key} if chosen.target_name else {}
        if chosen is offer and offer.target:
            # What the target follows from, such as a spell, stays as it was chosen.
            before = takewhile(lambda each: each is not offer.target, offer.inputs)
            args = {**{each.name: each.value for each in before}, **args}
        click_query = replies.query(chosen.key, args, look=look if viewer.is_gm else "")
    return Mark(
        token=token,
        distance=viewer.game.distance(play, actor, key) if actor not in ("", key) else "",
        looked_at=key == look,
        selected=key in panel.selected,
        in_range=in_range,
        targeted=offer is not None and key in offer.aimed_at,
        movable=_is_movable(viewer, panel, key),
        helpable=aid is not None,
        look_query=look_query,
        click_query=click_query,
        shortcuts=tuple(
            (o.key, o.label, o.target_name)
            for o in panel.group("aside")
            if look in ("", actor) and key in o.targets
        ),
    )


def _is_movable(viewer: Viewer, panel: Panel, key: str) -> bool:
    if not panel.offers:
        return False
    return viewer.is_gm or (viewer.controls(key) and viewer.has_moves(key))


def _aid(panel: Panel, key: str) -> Offer | None:
    """The first action, other than an attack, that can be aimed at this fallen friend."""
    for offer in (*panel.group("more"), *panel.group("main")):
        options = (
            offer.target.options
            if offer.target and offer.role != "attack" and offer.purpose != "harm"
            else ()
        )
        if any(option.key == key and not option.reason for option in options):
            return offer
    return None
