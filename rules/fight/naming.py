"""Foes are numbered as players first see them, so that no number hints at an unseen one.

Until then the GM tells them apart by letters. A person who recurs gets neither, and keeps the
name under which players first saw them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from string import ascii_uppercase
from typing import Any

from rules.engine import AnyPlay, AnyState, Combatant
from rules.words import listed


def numbered(play: AnyPlay, stem: str, number: int) -> list[str]:
    """Names for so many newcomers, if they are in plain sight."""
    known = [each.key for each in play.fight.combatants if not _is_secret(play, each)]
    return _following(play, known, stem, number)


def is_one_of(stem: str, name: str) -> bool:
    return _mark(stem, name) is not None


def update(play: AnyPlay) -> None:
    """Call this once someone may have come into view, before anything is told of them."""
    _meet_people(play)
    for stem in dict.fromkeys(each.stem for each in play.fight.combatants if each.stem):
        # A name that the GM has typed on a sheet since is left alone.
        unmet = [
            each
            for each in play.fight.combatants
            if each.stem == stem and is_one_of(stem, play.name(each.key))
        ]
        if play.fight.is_shown:
            _number(play, stem, [each.key for each in unmet if not _is_secret(play, each)])
        _letter(play, stem, [each.key for each in unmet if _is_secret(play, each)])


def tell_the_gm(play: AnyPlay, since: AnyState) -> None:
    if play.fight.is_shown and any(each.stem for each in since.fight.combatants):
        names = ((since.actors[key].name, play.name(key)) for key in since.fight.keys)
        if renamed := [f"{was} is now {now}" for was, now in names if was != now]:
            play.tell(f"{listed(renamed)}.", gm_only=True)


def reworded(text: str, names: Mapping[str, str]) -> str:
    """With each old name as its new one. Give the unchanged too, so "Wolf" spares "Wolf 2"."""
    olds = sorted(filter(str.strip, names), key=len, reverse=True)
    choices = "|".join("(" + r"\s+".join(map(re.escape, old.split())) + ")" for old in olds)

    def new(found: re.Match[str]) -> str:
        old = olds[(found.lastindex or 1) - 1]
        return found[0] if names[old] == old else names[old]

    return re.sub(rf"(?<!\w)(?:{choices})(?!\w)", new, text, flags=re.IGNORECASE) if olds else text


def _meet_people(play: AnyPlay) -> None:
    for each in play.fight.combatants if play.fight.is_shown else ():
        if _is_unmet_person(play, each) and play.state.is_seen(each):
            play.change_combatant(each.key, met=True, called=play.name(each.key))


def _is_unmet_person(play: AnyPlay, each: Combatant[Any]) -> bool:
    return play.state.actors[each.key].person is not None and not each.met


def _is_secret(play: AnyPlay, foe: Combatant[Any]) -> bool:
    # Before the start, nobody knows yet where the fog will lie.
    unseen = not play.state.is_seen(foe) if play.fight.is_shown else foe.hidden
    return bool(foe.stem) and unseen


def _number(play: AnyPlay, stem: str, keys: Sequence[str]) -> None:
    met = [each.key for each in play.fight.combatants if not each.stem]
    names = _following(play, met, stem, len(keys))
    # A "Wolf" who was joined by a "Wolf 2" hints at nobody.
    in_order = len(keys) > 1 and all(
        _count(stem, play.name(key)) == _count(stem, name)
        for key, name in zip(keys, names, strict=True)
    )
    for key, name in zip(keys, names, strict=True):
        if not in_order:
            play.rename(key, name)
        play.change_combatant(key, stem="")


def _letter(play: AnyPlay, stem: str, keys: Sequence[str]) -> None:
    for key in keys:
        marks = [_mark(stem, play.name(other)) for other in play.fight.keys if other != key]
        own, alone = _mark(stem, play.name(key)) or "", all(mark is None for mark in marks)
        if not (own.isalpha() or (alone and not own)):
            play.rename(key, _marked(stem, next(x for x in _letters() if x not in marks)))


def _letters() -> Iterator[str]:
    return ("".join(each) for n in count(1) for each in product(ascii_uppercase, repeat=n))


def _following(play: AnyPlay, others: Sequence[str], stem: str, number: int) -> list[str]:
    others = [key for key in others if not _is_unmet_person(play, play.combatant(key))]
    last = max((_count(stem, play.name(key)) for key in others), default=0)
    if number == 1 and not last:
        return [stem]
    return [_marked(stem, str(last + n)) for n in range(1, number + 1)]


def _marked(stem: str, mark: str) -> str:
    # A name holds 60 characters, its mark included.
    return f"{stem[:55].rstrip()} {mark}"


def _mark(stem: str, name: str) -> str | None:
    """The number or letter that follows the stem; None for another name altogether."""
    found = re.fullmatch(re.escape(_marked(stem, "")) + "([0-9]{1,4}|[A-Z]{1,2})", name)
    return "" if name == stem else found[1] if found else None


def _count(stem: str, name: str) -> int:
    mark = _mark(stem, name)
    return 0 if mark is None or mark.isalpha() else int(mark or 1)
