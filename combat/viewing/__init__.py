"""One viewer's copy of an encounter. The page is drawn from this and from nothing else."""

from dataclasses import dataclass, field, replace

from django.utils.functional import cached_property

from campaigns.models import Membership
from combat import drawing
from combat.models import Encounter
from combat.states import Loaded
from combat.viewing import bestiary, doors, marks, order, panel, tokens, ways
from combat.viewing.by_post import ByPost, by_post
from combat.viewing.marks import Mark
from combat.viewing.panel import Choice, Panel
from combat.viewing.tokens import Card, Token
from combat.viewing.viewer import Viewer
from rules.display import Band
from rules.system import Contest

__all__ = ["Choice", "View", "Viewer", "still", "view"]


@dataclass(frozen=True)
class Strip:
    """A fight on a line, as seen from one combatant."""

    centre: Mark
    bands: list[tuple[Band, list[Mark]]]
    ends: tuple[int, int]


@dataclass(frozen=True)
class View:
    round: int
    ended: bool
    look: str
    tokens: list[Token]
    marks: list[Mark]
    card: Card | None
    panel: Panel
    map: drawing.Drawing | None
    strip: Strip | None
    contest: Contest | None
    stakes: dict[str, str]
    by_post: ByPost | None = None
    exploring: bool = False
    fights: int = 0
    """How many have a summary, the one under way included."""
    vitals: Card | None = None
    """Of whoever the panel acts for."""
    handles: list[doors.Handle] = field(default_factory=list)
    beasts: list[bestiary.Beast] = field(default_factory=list)
    way: str = ""
    """The line of the move that is open, once it has its square."""
    known: str = ""
    """The left, top, width and height of what the viewer knows of the map."""
    focus: str = ""
    """The combatant whom the map keeps in view."""

    @property
    def preparing(self) -> bool:
        return not (self.round or self.exploring or self.ended)

    @cached_property
    def order(self) -> list[order.Group]:
        return order.groups(self.tokens)

    @property
    def in_play(self) -> list[Mark]:
        return [mark for mark in self.marks if not mark.token.dormant]

    @property
    def asleep(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.token.dormant]

    @cached_property
    def on_the_map(self) -> list[Token]:
        """The fallen lie underneath. The rest keep their sequence, so that a move can glide."""
        placed = (token for token in self.tokens if token.place)
        return sorted(placed, key=lambda token: (not token.down, token.key))

    @property
    def icons(self) -> list[str]:
        """Those that the tokens wear as badges."""
        return sorted({badge for token in self.tokens for badge in token.badges})

    @property
    def door_icons(self) -> list[str]:
        return sorted({handle.icon for handle in self.handles})

    @property
    def looked_at(self) -> Mark | None:
        return next((mark for mark in self.marks if mark.looked_at), None)

    @property
    def selected_sleepers(self) -> list[str]:
        tokens = (mark.token for mark in self.marks if mark.selected)
        return [token.key for token in tokens if token.dormant and not token.down]

    @property
    def sides(self) -> list[Mark]:
        return sorted(self.marks, key=lambda mark: mark.token.side, reverse=True)


def view(encounter: Encounter, loaded: Loaded, member: Membership, choice: Choice) -> View:
    viewer = Viewer(loaded, member)
    look = choice.look if choice.look in viewer.state.fight.keys else ""
    actions = panel.panel(viewer, choice, look)
    # The GM's page follows the turn, and a half-written order must not follow with it.
    ordered = (
        look
        if member.is_gm or viewer.controls(look)
        else next(filter(viewer.controls, viewer.state.fight.keys), "")
    )
    return replace(_view(viewer, actions, look), by_post=by_post(viewer, encounter, ordered))


def still(loaded: Loaded, member: Membership) -> View:
    """A moment of the past, in which there is nothing to do."""
    return _view(Viewer(loaded, member), Panel(), "")


def _view(viewer: Viewer, actions: Panel, look: str) -> View:
    fight, board = viewer.state.fight, viewer.state.board
    shown = look or actions.actor or fight.turn
    everyone = tokens.everyone(viewer)
    marked = [marks.mark(viewer, token, actions, look) for token in everyone]
    actor = fight.by_key.get(actions.actor)
    drawn = drawing.draw(board, fight, for_gm=viewer.is_gm) if board else None
    return View(
        fight.round,
        fight.ended,
        look,
        everyone,
        marked,
        tokens.card(viewer, shown) if shown else None,
        actions,
        drawn,
        _strip(viewer, marked, shown),
        viewer.game.contests.get(fight.contest),
        fight.named_stakes,
        exploring=fight.exploring,
        fights=fight.earlier_fights + (fight.round > 0),
        vitals=tokens.card(viewer, actor.key) if actor and fight.is_open else None,
        handles=doors.handles(viewer, drawn, actions, look),
        beasts=bestiary.beasts(viewer, actions.offer),
        way=ways.line(ways.square_of(actions.offer), actor.size) if actor else "",
        known=_known(viewer),
        focus=look or fight.turn or actions.actor,
    )


def _known(viewer: Viewer) -> str:
    fog = viewer.state.fight.fog
    if viewer.is_gm or not (fog and fog.runs):
        return ""
    left, right = min(x for _, x, _ in fog.runs), max(x + length for _, x, length in fog.runs)
    top, bottom = min(y for y, _, _ in fog.runs), max(y + 1 for y, _, _ in fog.runs)
    return f"{left} {top} {right - left} {bottom - top}"


def _strip(viewer: Viewer, everyone: list[Mark], chosen: str) -> Strip | None:
    ends = viewer.state.fight.line
    placed = {mark.token.key: mark for mark in everyone if mark.token.spot}
    if not ends or not placed:
        return None
    centre = placed.get(chosen) or next(iter(placed.values()))
    bands = viewer.game.bands(viewer.play, centre.token.key)
    return Strip(centre, [(band, [placed[key] for key in band.keys]) for band in bands], ends)
