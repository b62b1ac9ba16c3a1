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
        if member.is_gm and _waits_for_someone_gone(loaded, viewer):
            turn = f"{turn[0]} · their player has left, so it falls to you", True
        found.append(Banner(encounter.name, url, loaded.state.fight.round, *turn, due))
    return found


def _waits_for_someone_gone(loaded: states.Loaded, viewer: Viewer) -> bool:
    fight, row = loaded.state.fight, loaded.characters.get(viewer.awaited)
    if row is None or not fight.running or fight.paused or fight.challenge:
        return False
    members = viewer.member.campaign.members
    controller = fight.by_key[row.key].controller
    player = members.filter(key=controller) if controller else members.filter(characters=row)
    return player.filter(has_left=True).exists()
