"""Lists of named things as a GM writes them: "Sneak +1, Tumble −1", or "Knife, Rope"."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from rules.refusal import Refusal
from rules.words import signed, suggestion

_NUMBER = r"[-+−–]?\s?[0-9]{1,3}"


def write_amounts(
    amounts: Mapping[str, int], names: Mapping[str, str], *, counts: bool = False
) -> str:
    """Bonuses have a sign, and `counts` of things have none."""
    parts = (f"{_name(key, names)} {n if counts else signed(n)}" for key, n in amounts.items())
    return ", ".join(sorted(parts))


def write_keys(keys: Iterable[str], names: Mapping[str, str]) -> str:
    return ", ".join(_name(key, names) for key in keys)


def read_amounts(text: str, names: Mapping[str, str], *, counts: bool = False) -> dict[str, int]:
    """A name without a number is a bonus of 0, or one of a thing that is counted."""
    amounts = {}
    if counts:
        text = re.sub(r"(?i)(?<=[0-9])\s*[x×](?=\s)|(?<=\s)[x×](?=\s*[0-9])", " ", text)
    for key, numbers in _parts(text, names, numbered=True):
        if key in amounts or len(numbers) > 1:
            raise Refusal(f"Give {names[key]} one number.")
        amounts[key] = int(re.sub("[−–]", "-", "".join("".join(numbers).split())) or int(counts))
    return amounts


def read_keys(text: str, names: Mapping[str, str]) -> list[str]:
    return [key for key, _ in _parts(text, names, numbered=False)]


def _name(key: str, names: Mapping[str, str]) -> str:
    """Where two things share a name, their keys tell them apart."""
    name = names.get(key, key)
    return name if Counter(map(str.casefold, names.values()))[name.casefold()] < 2 else key


def _parts(
    text: str, names: Mapping[str, str], *, numbered: bool
) -> Iterator[tuple[str, list[str]]]:
    words = {_plain(name): key for key, name in names.items()} | {key: key for key in names}
    # Longest first, so that "Pick Lock" is not read as a "Lock" that some GM has added.
    named = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
    number = f"({_NUMBER})?" if numbered else "()"
    pattern = re.compile(rf"{number}\s*({named})\s*:?\s*{number}\s*(?:[,;]|$)", re.IGNORECASE)
    rest = _plain(text.replace("\n", ","))
    while rest := rest.lstrip(" ,;"):
        if not (found := pattern.match(rest)):
            part = re.split("[,;]", rest)[0][:40]
            wanted = "a name with a whole number" if numbered else "known"
            help = suggestion(re.sub(_NUMBER, "", part).strip(), names.values())
            raise Refusal(f"“{part}” is not {wanted}. {help}")
        key = words.get(found[2]) or next(
            k for w, k in words.items() if re.fullmatch(re.escape(w), found[2], re.IGNORECASE)
        )
        yield key, [each for each in (found[1], found[3]) if each]
        rest = rest[found.end() :]


def _plain(text: str) -> str:
    return " ".join(text.replace("’", "'").split())
