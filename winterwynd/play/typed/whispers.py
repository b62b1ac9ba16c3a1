"""To whom a post is whispered."""

import re
from collections import defaultdict
from difflib import get_close_matches

from campaigns import access
from campaigns.models import Membership, Scene
from campaigns.models.accounts import folded
from characters import namesakes
from rules.refusal import Refusal

_QUOTED = re.compile(r"[\"“„«'\u2018\[]([^\n]{1,120}?)[\"”“»'’\]](?![^\W_])")
_END_OF_A_NAME = re.compile(r"(?<=\S)(?=[,:;.!?]*(?:\s|$))|(?=[,:])")
_LONGEST_NAME = 120


def chosen(member: Membership, key: str) -> Membership:
    found = next((each for each in access.present(member.campaign) if each.key == key), None)
    if found is None:
        raise Refusal("Whoever you are whispering to has left.")
    return found


def a_gm(member: Membership) -> Membership:
    """Every GM reads what is whispered to one."""
    gms = access.present(member.campaign).filter(role=Membership.Role.GM).order_by("pk")
    if not (found := member if member.is_gm else gms.first()):
        raise Refusal("This campaign has no GM at present.")
    return found


def addressee(member: Membership, scene: Scene, text: str) -> tuple[Membership, str]:
    """Whom a text begins by naming, and the rest of it. Only a whole name will do."""
    text, known = text.strip().removeprefix("@"), _names(member)
    quoted = _QUOTED.match(text)
    ways = [(quoted[1], quoted.end())] if quoted else []
    ends = [found.start() for found in _END_OF_A_NAME.finditer(text[: _LONGEST_NAME + 1])]
    ways += [(text[:end], end) for end in reversed(ends) if 0 < end <= _LONGEST_NAME]
    for name, end in ways:
        if (key := _plain(name)) in known:
            if not quoted and text[end : end + 1].isspace():
                _refuse_a_longer_name(member, name, text, known)
            return _only(known[key][1], name, scene), text[end:].lstrip(",:;.!?")
    if not text:
        raise Refusal("Say to whom, such as /w gm and your words.")
    tried = [quoted[1]] if quoted else [text.split()[0], *(name for name, _ in ways[-3:])]
    raise Refusal(f"Nobody here is called “{tried[0][:40]}”. {_advice(tried, known)}")


_Names = dict[str, tuple[str, set[Membership]]]
"""By its plain form: a name, and whom it may mean."""


def _names(member: Membership) -> _Names:
    present = access.present(member.campaign)
    characters = member.campaign.characters.in_play().filter(player__in=present)
    played = list(characters.select_related("player"))
    told_apart, meant = namesakes.names(played), defaultdict(set)
    for each in present:
        meant[each.name].add(each)
    for character in played:
        for name in (character.name, told_apart[character.key]):
            meant[name] |= {each for each in present if each == character.player}
    for name in ("GM", "the GM"):
        meant[name].add(a_gm(member))
    names: _Names = {}
    for name, whom in meant.items():
        names.setdefault(_plain(name), (name, set()))[1].update(whom)
    return names


def _refuse_a_longer_name(member: Membership, name: str, text: str, known: _Names) -> None:
    """ "Sam Lea" is not for Sam, if there is or was a Sam Lee."""
    gone = member.campaign.members.filter(user=None).values_list("name", flat=True)
    for other in (*(each for each, _ in known.values()), *gone):
        longer, words = _plain(other), _plain(text).split()
        said = " ".join(words[: len(longer.split())])
        if longer.startswith(f"{_plain(name)} ") and get_close_matches(said, [longer], 1, 0.85):
            raise Refusal(f"That may mean “{other}”. For {name}, put a colon after the name.")


def _plain(name: str) -> str:
    return " ".join(folded(name).replace("’", "'").split())


def _only(meant: set[Membership], name: str, scene: Scene) -> Membership:
    if len(meant) > 1 and not all(each.is_gm for each in meant):
        raise Refusal(f"“{name}” names more than one person. Give another of their names.")
    whom = min(meant, key=lambda each: each.pk)
    if not access.scenes(whom).filter(pk=scene.pk).exists():
        raise Refusal(f"{whom} is not in this scene.")
    return whom


def _advice(tried: list[str], known: _Names) -> str:
    for said in map(_plain, tried):
        begun = [name for name in known if name.startswith(said)]
        if close := begun or get_close_matches(said, known, 1):
            return f"Did you mean “{known[close[0]][0]}”?"
    return "Give one person’s whole name, their character’s, or “gm”."
