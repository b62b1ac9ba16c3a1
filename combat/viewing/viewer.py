"""What one member knows of a fight, and whom it waits for."""

from collections.abc import Callable
from typing import TypeVar

from campaigns.models import Membership
from campaigns.web.faces import Face
from characters.faces import face_of
from combat.states import Loaded
from rules import fight as fights
from rules.display import Summary
from rules.engine import Play

V = TypeVar("V")


class Viewer:
    def __init__(self, loaded: Loaded, member: Membership) -> None:
        self._loaded, self.member = loaded, member
        self.game, self.is_gm = loaded.game, member.is_gm
        self.state = loaded.state if member.is_gm else loaded.state.seen_by_players()
        self.play = Play(self.game, self.state, by_gm=member.is_gm)
        self.pending = fights.pending(self.game, self.state)
        # A choice of someone unseen holds the fight up all the same.
        self.held_up = fights.pending(self.game, loaded.state) is not None

    def shared(self, name: str, work_out: Callable[[], V]) -> V:
        """What is the same for everyone in this role who looks at this reading of the fight."""
        known = self._loaded.worked_out
        if (key := (name, self.is_gm)) not in known:
            known[key] = work_out()
        value: V = known[key]
        return value

    def controls(self, key: str) -> bool:
        return key in self.state.fight.keys and self._loaded.controls(self.member, key)

    def has_moves(self, key: str) -> bool:
        return not self.held_up and fights.may_act(self.game, self.state, key)

    def summary(self, key: str) -> Summary:
        return self._loaded.summaries[key]

    def face(self, key: str) -> Face:
        row, sheet = self._loaded.characters[key], self.state.actors[key].sheet
        return face_of(self.game, row, sheet, self.member, self.play.combatant(key).side)

    def sheet_url(self, key: str) -> str:
        may_open = self.is_gm or not self.state.actors[key].foe
        return self._loaded.characters[key].get_absolute_url() if may_open else ""

    @property
    def awaited(self) -> str:
        """The combatant whom a running fight waits for, as far as this member knows."""
        return self.pending.actor if self.pending else "" if self.held_up else self.state.fight.turn

    def status(self) -> tuple[str, bool]:
        """Whom the fight waits for, in words, and whether that is this member."""
        fight = self.state.fight
        if fight.challenge:
            return f"{self.play.name(fight.challenge[0])} asks for a fight", self.is_gm
        if fight.exploring:
            return "Halted by the GM" if fight.paused else "Exploring", False
        if fight.ended and not fight.round:
            return "The party has left", False
        if not fight.running:
            return f"The {fight.noun} is over" if fight.ended else "Preparing", False
        key = self.awaited
        if fight.paused and not self.pending:
            return "Paused by the GM", False
        if not key:
            return ("Nobody can act", True) if self.is_gm else ("Waiting for the GM", False)
        if self.controls(key):
            return "Your choice" if self.pending else "Your turn", True
        name = self.play.name(key)
        gms = self.is_gm and not self.state.is_party(self.play.combatant(key))
        return f"Waiting for {name}" if self.pending else f"{name}’s turn", gms
