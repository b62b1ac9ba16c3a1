"""Actions in words, such as "attack Wolf 1 with the sabre, boost 2".

Words are matched to the inputs of the action's own offer, so no game needs a grammar of its own.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from itertools import dropwhile

from rules.dice import Dice, pick
from rules.engine import Input, Offer
from rules.engine.actions import AnyAction
from rules.events import Event, Roll
from rules.grid import Square
from rules.refusal import Refusal
from rules.words import signed, suggestion

LONGEST = 300
MOST_DICE = 40
_FILLERS = {"a", "against", "an", "and", "at", "by", "door", "from", "her", "his", "my", "on"}
_FILLERS |= {"the", "their", "to", "toward", "towards", "using", "with", "dl"}
_ALIASES = {
    "walk": ("move", "go"),
    "move": ("walk", "go"),
    "attack": ("shoot", "hit", "strike"),
    "closer": ("move closer",),
    "farther": ("move farther", "move away"),
    "use": ("throw", "drink"),
    "door": ("open", "close"),
    "end_turn": ("pass", "wait", "end the turn"),
}
_DICE = re.compile(
    r"([0-9]{0,4}) ?d([0-9]{1,4})(?: ?([+-]) ?([0-9]{1,4}))?(?: (.*))?", re.IGNORECASE
)

Words = tuple[str, ...]
Meaning = tuple[Words, str, str]
"""Some words, the input that they fill, and with what."""


class Typo(Refusal):
    """The words mean nothing, however the fight may stand."""


def words_of(text: str) -> Words:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("’", "'")
    return tuple(re.findall(r"(?<!\w)[+-][0-9]+|[^\W_]+(?:'\w+)?|[^\w\s.,:;!?()\-\"“”]", plain))


def verb(text: str, actions: Iterable[AnyAction]) -> tuple[str, str]:
    """The action that a text begins with, and the rest of the text."""
    if len(text) > LONGEST:
        raise Typo(f"A command has at most {LONGEST} characters.")
    own = [action for action in actions if not action.gm_only]
    names = {alias: each.key for each in own for alias in _ALIASES.get(each.key, ())}
    names |= {" ".join(words_of(name)): each.key for each in own for name in (each.label, each.key)}
    text = re.sub(r"(?i)^\s*/?(prepare to )?", "", " ".join(text.split()))
    for name in sorted(names, key=len, reverse=True):
        if found := re.match(name.replace(" ", r"\W+") + r"(?![\w'])\W?", text, re.IGNORECASE):
            return names[name], text[found.end() :].strip()
    first = text.partition(" ")[0]
    usual = [each.key.replace("_", " ") for each in own]
    help = suggestion(first, names if get_close_matches(first.lower(), names) else usual)
    raise Typo(f"“{first[:30]}” is not an action. {help}")


def bind(
    text: str, offer_for: Callable[[Mapping[str, str]], Offer], names: Iterable[str] = ()
) -> tuple[dict[str, str], Offer]:
    """The inputs that the words fill. `names` are what could be meant were the action possible."""
    args: dict[str, str] = {}
    rest, offer = words_of(text), offer_for({})
    while rest and not offer.reason:
        unfilled = [each for each in offer.inputs if each.name not in args or each.kind == "many"]
        fitting = _fitting(unfilled, rest)
        free = next((each for each in unfilled if each.kind == "text"), None)
        if free and free is offer.inputs[0]:
            fitting = [(rest, free.name, text)]
        elif free and not (fitting or _fitting(unfilled, _past_fillers(rest))):
            fitting = [(rest, free.name, _as_typed(text, rest))]
        if fitting:
            said, name, value = max(fitting, key=lambda meaning: len(meaning[0]))
            is_one_more = name in args
            args[name], rest = f"{args[name]},{value}" if is_one_more else value, rest[len(said) :]
            offer = offer_for(args)
        elif rest[0].isdecimal() and (other := _with_other(unfilled)):
            args[other] = "other"
            offer = offer_for(args)
        elif rest[0] in _FILLERS:
            rest = rest[1:]
        else:
            raise _typo(rest, (_plain(o.label) for each in unfilled for o in each.options))
    if offer.reason:
        _check_spelling(rest, list(names))
        raise Refusal(offer.reason)
    for each in offer.inputs:
        if each.required and not each.value:
            raise Typo(
                f"{offer.label}: say {'where, such as D7' if each.kind == 'square' else 'more'}."
            )
        chosen = (option for option in each.options if option.key == args.get(each.name))
        if why := each.error or next((option.reason for option in chosen), ""):
            raise Refusal(why)
    # With no enemy in reach, the target that an offer falls back on may be a friend.
    unnamed = offer.target_name not in args
    if offer.role == "attack" and offer.targets and unnamed and not offer.urgent:
        raise Refusal("No enemy is in reach. To attack anyone else, name them.")
    return args, offer


def loose_dice(text: str, dice: Dice, who: str) -> Event | None:
    """A roll such as "2d6+1 for luck", which no rule reads; None if the text is no such thing."""
    found = _DICE.fullmatch(" ".join(unicodedata.normalize("NFKC", text).replace("−", "-").split()))
    if not found:
        return None
    number, sides, bonus = (
        int(found[1] or 1),
        int(found[2]),
        int(f"{found[3] or ''}{found[4] or 0}"),
    )
    if not (1 <= number <= MOST_DICE and 2 <= sides <= 100) or re.match("[+*/-]", found[5] or ""):
        raise Typo(f"Roll 1 to {MOST_DICE} dice of 2 to 100 sides, plus one number, such as 2d6+1.")
    faces = dice.roll(number) if sides == 6 else tuple(pick(dice, sides) + 1 for _ in range(number))
    formula = f"{number}d{sides}{signed(bonus) if bonus else ''}"
    total = str(sum(faces) + bonus).replace("-", "−")
    roll = (
        Roll(formula, faces)
        if sides == 6
        else Roll(formula, (), verdict=", ".join(map(str, faces)))
    )
    why = f" ({found[5]})" if found[5] else ""
    return Event(f"{who} rolls {formula}{why}: {total}.", names=(who,), rolls=(roll,))


def _fitting(questions: Iterable[Input], rest: Words) -> list[Meaning]:
    meanings = (meaning for each in questions for meaning in _meanings(each, rest))
    return [each for each in meanings if each[0] and each[0] == rest[: len(each[0])]]


def _past_fillers(rest: Words) -> Words:
    return tuple(dropwhile(_FILLERS.__contains__, rest))


def _as_typed(text: str, rest: Words) -> str:
    """The end of a text that holds these words, less an "at" or "on" that leads up to them."""
    parts, rest = text.split(), rest[1:] if rest[0] in ("at", "on") and rest[1:] else rest
    ends = (" ".join(parts[start:]) for start in range(len(parts)))
    return next((end for end in ends if words_of(end) == rest), " ".join(rest))


def _meanings(question: Input, rest: Words) -> Iterator[Meaning]:
    name, own = question.name, {words_of(question.name), words_of(question.label)}
    if question.options:
        for option in question.options:
            # Namesakes differ only by what follows in brackets, before any place.
            whole = (option.label, option.label.rpartition(" (")[0])
            ways = {*whole, option.label.partition(" (")[0], _plain(option.label), option.key}
            for words in {words_of(way) for way in ways if way}:
                yield from ((said + words, name, option.key) for said in ((), *own))
    if question.kind == "flag":
        yield from ((said, name, "yes") for said in own)
    elif question.kind == "number":
        for said in (*own, ()):
            if re.fullmatch("[+-]?[0-9]+", number := "".join(rest[len(said) : len(said) + 1])):
                yield (*said, number), name, number
    elif question.kind == "square":
        for said in (rest[:1], rest[:2]):
            with suppress(Refusal):
                yield said, name, str(Square.parse("".join(said)))


def _with_other(questions: Iterable[Input]) -> str:
    """A list whose choice "other" goes on to ask for a number."""
    return next((each.name for each in questions for o in each.options if o.key == "other"), "")


def _plain(label: str) -> str:
    """Without the place or the number that a list shows beside a name."""
    name, bracket, _ = label.partition(" (")
    return name if bracket else re.sub(r" [+−-]?[0-9]+(, thrown)?$", "", name)


def _check_spelling(rest: Words, names: list[str]) -> None:
    known = {word for name in names for word in words_of(name)} | _FILLERS
    for number, word in enumerate(rest):
        if names and word not in known and get_close_matches(word, known - _FILLERS, 1, 0.7):
            raise _typo(rest[number:], names)


def _typo(rest: Words, names: Iterable[str]) -> Typo:
    names = list(names)
    starts = (" ".join(rest[:length]) for length in (2, 1))
    known = [name.casefold() for name in names]
    said = next((each for each in starts if get_close_matches(each, known, 1, 0.7)), rest[0])
    return Typo(f"“{said[:40]}” means nothing here. {suggestion(said, names)}")
