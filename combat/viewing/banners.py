"""The banners that lead to running fights from other pages."""

from dataclasses import dataclass
from datetime import datetime

from campaigns.models import Membership, Scene
from combat import access, states
from combat.models import Encounter
from combat.viewing.by_post import deadline
from combat.viewing.viewer import Viewer


@dataclass(frozen=True)
class Banner:
    name: str
    url: str
    round: int
    status: str
    mine: bool
    deadline: datetime | None = None


def banners(member: Membership, scene: Scene | None = None) -> list[Banner]:
    """The fights under way, and whether each waits for this member."""
    found = []
    running = access.visible(member).filter(phase__in=Encounter.OPEN)
    for encounter in running.filter(scene=scene) if scene else running:
        loaded = states.cached(encounter, member)
        url, viewer = encounter.get_absolute_url(), Viewer(loaded, member)
        turn, due = viewer.status(), deadline(viewer, encounter)
        found.append(Banner(encounter.name, url, loaded.state.fight.round, *turn, due))
    return found
