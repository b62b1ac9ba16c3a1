"""What a roll leaves for the GM to say: a critical's extra effect, a Word's result, a twist.

A question waits on the sheet of whoever rolled, and play goes on meanwhile (T2, Z2, Z3).
"""

from collections.abc import Iterator
from itertools import count

from rules.display import Link, Prompt
from rules.wolves.sheet import Sheet
from rules.wolves.stance import Play

CRITICAL = "critical"
"""The kind of question that needs no answer. It lapses with the character's next test."""


def kind_of(slot: str) -> str:
    return slot.partition("-")[0]


def put(play: Play, key: str, kind: str, text: str) -> None:
    """`text` follows the character's name.

    It never takes the key of one that is waiting, since an answer finds its readers by the last
    change to that key.
    """
    slot = next(s for n in count(1) if (s := f"{kind}-{n}") not in play.sheet(key).asks)
    if kind == CRITICAL:
        lapse(play, key)
    play.change_sheet(key, asks={**play.sheet(key).asks, slot: text})


def drop(play: Play, key: str, slot: str) -> None:
    asks = play.sheet(key).asks
    play.change_sheet(key, asks={other: text for other, text in asks.items() if other != slot})


def lapse(play: Play, key: str) -> None:
    for slot in play.sheet(key).asks:
        if kind_of(slot) == CRITICAL:
            drop(play, key, slot)


def after_test(play: Play, key: str, skill: str, *, critical: bool) -> None:
    # A foe's critical is the GM's own roll.
    if critical and not play.state.actors[key].foe:
        put(play, key, CRITICAL, f"rolled a critical at {skill}. Add an effect?")
    else:
        lapse(play, key)


def prompts(sheet: Sheet) -> Iterator[Prompt]:
    for slot, text in sorted(sheet.asks.items()):
        link = Link("Answer", "answer", {"question": slot})
        yield Prompt(text, link, for_gm=True, is_optional=kind_of(slot) == CRITICAL)
