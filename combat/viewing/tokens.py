"""Combatants as they are drawn. Every player gets the same tokens, and so does every GM."""

from dataclasses import dataclass, replace
from typing import Any

from campaigns.web.faces import Face
from combat.viewing.viewer import Viewer
from rules.conditions import bearing
from rules.display import Summary
from rules.engine import Combatant
from rules.engine.state import spot_name
from rules.grid import Square

# A closed foe's ring comes from its state in words alone, so it can tell no more than they do.
_HEALTH_IN_WORDS = {"unhurt": 100, "mending": 100, "hurt": 70, "wounded": 35, "badly hurt": 35}
_STANCE_BADGES = {
    "defending": "shield",
    "dodging": "wind",
    "crouched": "arrow-down-to-line",
    "on": "arrow-down-to-line",
    "in": "brick-wall",
}


@dataclass(frozen=True)
class Token:
    key: str
    name: str
    kind: str
    """The name without its number."""
    number: str
    face: Face
    side: str
    place: Square | None
    size: int
    spot: str
    words: str
    health: int | None
    """Out of 100, if the viewer may know anything of it."""
    badges: tuple[str, ...]
    """Icons for what the `words` say."""
    initiative: str
    active: bool
    down: bool
    dormant: bool
    unseen: bool

    @property
    def tone(self) -> str:
        health = self.health or 0
        return "well" if health > 50 else "worn" if health > 25 else "spent"

    @property
    def transform(self) -> str:
        """Whatever its size, a token is drawn 40 units wide around the origin."""
        assert self.place is not None
        half = self.size / 2
        return f"translate({self.place.x + half:g} {self.place.y + half:g}) scale({half / 20:g})"


@dataclass(frozen=True)
class Card:
    name: str
    words: str
    summary: Summary | None
    tags: tuple[str, ...]
    url: str
    face: Face


def everyone(viewer: Viewer) -> list[Token]:
    """Worked out once for all players. Only the address of a foe's picture is each one's own."""
    shared = viewer.shared(
        "tokens", lambda: [token(viewer, c) for c in viewer.state.fight.combatants]
    )
    return [replace(t, face=viewer.face(t.key)) if t.face.picture else t for t in shared]


def token(viewer: Viewer, combatant: Combatant[Any]) -> Token:
    play, key = viewer.play, combatant.key
    kind, number = _numbered(play.name(key))
    return Token(
        key=key,
        name=play.name(key),
        kind=kind,
        number=number,
        face=viewer.face(key),
        side=combatant.side,
        place=combatant.place,
        size=combatant.size,
        spot=spot_name(combatant.spot),
        words=_words(viewer, combatant),
        health=_health(viewer, combatant),
        badges=_badges(viewer, combatant),
        initiative=viewer.game.readiness(play, key).initiative if play.knows(key) else "",
        active=key == play.fight.turn,
        down=not play.is_fighting(combatant),
        dormant=combatant.dormant,
        unseen=not viewer.state.is_seen(combatant),
    )


def card(viewer: Viewer, key: str) -> Card:
    play, words = viewer.play, _words(viewer, viewer.play.combatant(key))
    if not play.knows(key):
        return Card(play.name(key), words, None, (), "", viewer.face(key))
    tags = viewer.game.readiness(play, key).tags
    summary = _summary(viewer, key)
    return Card(play.name(key), words, summary, tags, viewer.sheet_url(key), viewer.face(key))


def _summary(viewer: Viewer, key: str) -> Summary:
    summary, tracks = viewer.summary(key), viewer.game.readiness(viewer.play, key).tracks
    return Summary(summary.state, tracks) if tracks else summary


def _is_only_there(viewer: Viewer, combatant: Combatant[Any]) -> bool:
    """Players see no more of a dormant foe than that (M12)."""
    return combatant.dormant and viewer.play.is_fighting(combatant) and not viewer.is_gm


def _words(viewer: Viewer, combatant: Combatant[Any]) -> str:
    if _is_only_there(viewer, combatant):
        return ""
    words = [combatant.out, viewer.summary(combatant.key).state]
    words += [*viewer.game.readiness(viewer.play, combatant.key).words, *combatant.conditions]
    words += bearing.labels(viewer.play.sheet(combatant.key))
    if combatant.dormant and viewer.play.is_fighting(combatant):
        words.append("dormant")
    if combatant.surprised:
        words.append("surprised")
    if not viewer.state.is_seen(combatant):
        words.append("hidden" if combatant.hidden else "in the fog")
    return " · ".join(filter(None, words))


def _health(viewer: Viewer, combatant: Combatant[Any]) -> int | None:
    if _is_only_there(viewer, combatant):
        return None
    if not viewer.play.is_standing(combatant):
        return 0
    summary = _summary(viewer, combatant.key)
    if not (viewer.play.knows(combatant.key) and summary.tracks):
        return None if viewer.state.fight.contest else _HEALTH_IN_WORDS.get(summary.state)
    track = summary.tracks[0]
    left = track.size - track.value if track.tone == "bad" else track.value
    # Whoever still stands keeps a sliver.
    return min(max(100 * left // max(track.size, 1), 5), 100)


def _badges(viewer: Viewer, combatant: Combatant[Any]) -> tuple[str, ...]:
    play = viewer.play
    if _is_only_there(viewer, combatant):
        return ()
    stances = viewer.game.readiness(play, combatant.key).words
    borne = [each.condition for each in bearing.borne(play.sheet(combatant.key)).values()]
    marks = {
        "eye-off": combatant.hidden,
        "skull": not viewer.game.is_alive(play.sheet(combatant.key)),
        "heart-crack": not play.is_standing(combatant),
        "flag": combatant.out,
        "moon": combatant.dormant,
        "zap": combatant.surprised,
        "flame": any(each.damage for each in borne),
        "link": any(each.rooted for each in borne),
        "sparkles": combatant.conditions or any(not (c.damage or c.rooted) for c in borne),
        **{_STANCE_BADGES.get(words.split()[0], "timer"): True for words in stances},
    }
    badges = tuple(name for name, applies in marks.items() if applies)
    return badges[: 3 if play.is_fighting(combatant) else 1 + combatant.hidden]


def _numbered(name: str) -> tuple[str, str]:
    """ "Wolf 2" has a number, and so has "Wolf B" until players have seen it."""
    kind, _, last = name.rpartition(" ")
    is_number = len(last) <= 3 and (last.isdigit() or (last.isalpha() and last.isupper()))
    return (kind, last) if kind and is_number else (name, "")
