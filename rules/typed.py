"""Actions in words, such as "attack Wolf 1 with the sabre, boost 2".

Words are matched to the inputs of the action's own offer, so no game needs a grammar of its own.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import dropwhile

from rules import notation
from rules.dice import Dice
from rules.engine import Input, Offer, Option
from rules.engine.actions import AnyAction
from rules.events import Event
from rules.grid import Square
from rules.refusal import Refusal
from rules.words import listed, suggestion

LONGEST = 300
MOST_DICE = notation.MOST_DICE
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
_ARTICLES = {"a", "an", "her", "his", "my", "the", "their"}
_BOOST = "boost"
"""An input of this name costs something, so only its name fills it, and never a bare number."""
_MODIFIER = re.compile(r"[+-][0-9]*")
_COMMENT = re.compile(r"(?:^|\s)#(?:\s|$|(?=[^\W\d_]{2}))")
_PAUSE = re.compile(r"[,;:]|\.(?=\s)|\s-+\s(?![0-9])")

Words = tuple[str, ...]
Meaning = tuple[Words, str, str]
"""Some words, the input that they fill, and with what."""
OfferFor = Callable[[Mapping[str, str]], Offer]


class Typo(Refusal):
    """The words mean nothing, however the fight may stand."""


def words_of(text: str) -> Words:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("’", "'")
    return tuple(re.findall(r"(?<!\w)[+-][0-9]+|[^\W_]+(?:'\w+)?|[^\w\s.,:;!?()\-\"“”]", plain))


def verbs(actions: Iterable[AnyAction]) -> dict[str, str]:
    """The key of the action for each name that it can be typed by."""
    own = [action for action in actions if not action.gm_only]
    names = {alias: each.key for each in own for alias in _ALIASES.get(each.key, ())}
    return names | {" ".join(words_of(x)): each.key for each in own for x in (each.label, each.key)}


def verb(text: str, actions: Iterable[AnyAction]) -> tuple[str, str]:
    """The action that a text begins with, and the rest of the text."""
    check_length(text)
    names = verbs(actions)
    text = re.sub(r"(?i)^\s*/?((prepare )?to )?", "", " ".join(text.split()))
    for name in sorted(names, key=len, reverse=True):
        if found := re.match(name.replace(" ", r"\W+") + r"(?![\w'])", text, re.IGNORECASE):
            return names[name], re.sub(r"^[^\w+-]", "", text[found.end() :]).strip()
    first = text.partition(" ")[0]
    usual = [key.replace("_", " ") for key in names.values()]
    help = suggestion(first, names if get_close_matches(first.lower(), names) else usual)
    raise Typo(f"“{first[:30]}” is not an action. {help}")


def check_length(text: str) -> None:
    if len(text) > LONGEST:
        raise Typo(f"A command has at most {LONGEST} characters.")


def commented(text: str) -> tuple[str, str]:
    """A command, and the remark after its #. "Wolf #2" is a name."""
    command, *remark = _COMMENT.split(text, 1)
    return command.strip(), " ".join("".join(remark).split())


def bind(text: str, offer_for: OfferFor, names: Iterable[str] = ()) -> tuple[dict[str, str], Offer]:
    """The inputs that the words fill. `names` are what could be meant were the action possible."""
    return _accepted(_read(text, offer_for, _Reading({}, offer_for({}))), list(names))


def bind_roll(text: str, offer_for: OfferFor) -> tuple[dict[str, str], Offer, str]:
    """As `bind`, but the words after the skill and its choices are a remark, which comes third."""
    check_length(text)
    text, comment = commented(text)
    reading, start, remark = _Reading({}, offer_for({})), 0, ""
    pauses = _PAUSE.finditer(re.sub("[–—]", "-", text))
    for end, after in [*(each.span() for each in pauses), (len(text), len(text))]:
        more = _read(text[start:end], offer_for, reading)
        if more.unread and "skill" in more.args and not more.offer.reason:
            # After a pause, words are either all choices or all remark: "Sneak, easy does it".
            is_set_off = "skill" in reading.args
            reading = reading if is_set_off else more
            first = text[start:end] if is_set_off else _ending(text[start:end], more.unread)
            remark = (first + text[end:]).strip()
            _check_remark(remark, reading, set_off=is_set_off)
            reading = replace(reading, unread=())
            break
        reading, start = more, after
        if more.rest:
            break
    return *_accepted(reading, []), " ".join(filter(None, [remark, comment]))


def loose_dice(text: str, dice: Dice, who: str) -> Event | None:
    """A roll such as "2d6+1 for luck", which no rule reads; None if the text is no such thing."""
    try:
        return notation.roll(notation.parse(text), dice, who) if notation.is_dice(text) else None
    except notation.Unclear as unclear:
        raise Typo(str(unclear)) from None


@dataclass(frozen=True)
class _Reading:
    """How far some words have filled an offer."""

    args: Mapping[str, str]
    offer: Offer
    unread: Words = ()
    """All that follows the last words which filled an input."""
    also_at: tuple[Option[Square], ...] = ()
    """Those who are named as well as the one at whom an area is aimed."""
    doubtful: str = ""
    """The last words read, if they could as well be prose, as in "the difficult guard"."""

    @property
    def rest(self) -> Words:
        return _past_fillers(self.unread)

    @property
    def unfilled(self) -> list[Input]:
        return [x for x in self.offer.inputs if x.name not in self.args or x.kind == "many"]


def _read(text: str, offer_for: OfferFor, so_far: _Reading) -> _Reading:
    plain = notation.plain(text)
    rest = words_of(re.sub(r"(?:\+|(?<!\w)-) ?(?=[0-9])", lambda sign: f" {sign[0][0]}", plain))
    now = replace(so_far, unread=rest, doubtful="")
    while rest and not now.offer.reason:
        unfilled, args = now.unfilled, dict(now.args)
        fitting = _fitting(unfilled, rest)
        free = next((each for each in unfilled if each.kind == "text"), None)
        if free and free is now.offer.inputs[0]:
            fitting = [(rest, free.name, text)]
        elif free and not (fitting or _may_be_a_choice(now, rest)):
            fitting = [(rest, free.name, _as_typed(text, rest))]
        if fitting:
            said, name, value = max(fitting, key=lambda meaning: len(meaning[0]))
            args[name] = f"{args[name]},{value}" if name in args else value
            before = now.unread[: -len(rest)]
            is_prose = _ARTICLES & {*before[-1:]} or (said[0].isdecimal() and "dl" not in before)
            doubtful, rest = " ".join(said) if is_prose and now.args else "", rest[len(said) :]
            now = replace(now, args=args, offer=offer_for(args), unread=rest, doubtful=doubtful)
        elif also := _also_aimed_at(now.offer, rest):
            rest = rest[len(words_of(also.label)) :]
            now = replace(now, unread=rest, also_at=(*now.also_at, also))
        elif rest[0].isdecimal() and f"-{rest[0]}" not in plain and (key := _with_other(unfilled)):
            now = replace(now, args={**args, key: "other"}, offer=offer_for({**args, key: "other"}))
        elif rest[0] in _FILLERS:
            rest = rest[1:]
        else:
            break
    return now


def _may_be_a_choice(reading: _Reading, rest: Words) -> bool:
    """Or else the words are free text. "cast blot" must not cast something at a blot."""
    meant, offer = _past_fillers(rest), reading.offer
    if _fitting(reading.unfilled, meant) or (meant and _MODIFIER.fullmatch(meant[0])):
        return True
    if offer.target is None:
        return False
    is_first = offer.inputs[0].name not in reading.args and meant == rest
    return is_first or bool(_misspelt(" ".join(meant), _choices(reading)))


def _also_aimed_at(offer: Offer, rest: Words) -> Option[Square] | None:
    options = (option for each in offer.inputs if each.role == "aim" for option in each.options)
    named = [x for x in options if (said := words_of(x.label)) and said == rest[: len(said)]]
    return max(named, key=lambda option: len(option.label), default=None)


def _accepted(reading: _Reading, names: list[str]) -> tuple[dict[str, str], Offer]:
    args, offer = dict(reading.args), reading.offer
    if offer.reason:
        _check_spelling(reading.rest, names)
        raise Refusal(offer.reason)
    if rest := reading.rest:
        _refuse_a_bonus(rest, offer)
        raise _typo(rest, _choices(reading))
    for each in offer.inputs:
        if each.required and not each.value:
            raise Typo(
                f"{offer.label}: say {'where, such as D7' if each.kind == 'square' else 'more'}."
            )
        chosen = (option for option in each.options if option.key == args.get(each.name))
        if why := each.error or next((option.reason for option in chosen), ""):
            raise Refusal(why)
    if missed := [each.label for each in reading.also_at if each.value not in offer.area]:
        raise Refusal(f"That would not catch {listed(missed)} too. Aim it at a square, such as D7.")
    # With no enemy in reach, the target that an offer falls back on may be a friend.
    unnamed = offer.target_name not in args
    if offer.role == "attack" and offer.targets and unnamed and not offer.urgent:
        raise Refusal("No enemy is in reach. To attack anyone else, name them.")
    return args, offer


def _choices(reading: _Reading) -> list[str]:
    return [_plain(option.label) for each in reading.unfilled for option in each.options]


def _refuse_a_bonus(rest: Words, offer: Offer) -> None:
    can_boost = any(each.name == _BOOST for each in offer.inputs)
    if rest[0] == _BOOST:
        raise Typo("Give one boost, such as “boost 1”." if can_boost else "This takes no boost.")
    if _MODIFIER.fullmatch(rest[0]) or (can_boost and re.fullmatch("[0-9]{1,2}", rest[0])):
        advice = "The rules work out what is added to this."
        if can_boost and not rest[0].startswith("-"):
            advice += f" To pay for a boost, write “boost {rest[0][:9].lstrip('+') or 1}”."
        raise Typo(f"“{rest[0][:9]}” cannot be added by hand. {advice}")


def _check_remark(remark: str, reading: _Reading, *, set_off: bool) -> None:
    """Refuse one that may have been meant to change the roll."""
    words = words_of(notation.plain(remark))
    first, *others = _past_fillers(words) or ("",)
    advice = "If it is part of a remark, put # before the remark."
    if reading.doubtful and not set_off and words[0] not in {*_FILLERS, "for"}:
        raise Typo(f"Put a comma after “{reading.doubtful}” if it is a choice. {advice}")
    if not (others and set_off):
        _refuse_a_bonus((first,), reading.offer)
        keys = (option.key for each in reading.unfilled for option in each.options)
        if meant := _misspelt(first, [*_choices(reading), *keys, _BOOST]):
            raise Typo(f"“{first}” means nothing here. Did you mean “{meant}”? {advice}")
    now = reading.offer.args
    for start in range(len(words)):
        ending = words[start:]
        choices = (x for x in _fitting(reading.unfilled, ending) if x[2] != now[x[1]])
        if ending[0] == _BOOST or any(said == ending for said, _, _ in choices):
            raise Typo(f"Put “{' '.join(ending[:2])}” straight after the skill. {advice}")
    if odd := notation.stray(remark, set_off=set_off):
        raise Typo(f"“{odd[:30]}” cannot change a roll that the rules work out. {advice}")


def _misspelt(word: str, names: Iterable[str]) -> str:
    """The name that a word is close to, or has the letters of."""
    known = {name.casefold(): name for name in reversed([*names])}
    jumbled = [name for name in known if sorted(name) == sorted(word)]
    return next((known[x] for x in jumbled or get_close_matches(word, known, 1, 0.8)), "")


def _ending(text: str, words: Words) -> str:
    """The end of a text that holds these words, as it was typed."""
    starts = (found.start() for found in re.finditer(r"(?<!\S)\S", text))
    return next((text[n:] for n in starts if words_of(text[n:]) == words), " ".join(words))


def _fitting(questions: Iterable[Input], rest: Words) -> list[Meaning]:
    meanings = (meaning for each in questions for meaning in _meanings(each, rest))
    return [each for each in meanings if each[0] and each[0] == rest[: len(each[0])]]


def _past_fillers(rest: Words) -> Words:
    return tuple(dropwhile(_FILLERS.__contains__, rest))


def _as_typed(text: str, rest: Words) -> str:
    """The end of a text that holds these words, less an "at" or "on" that leads up to them."""
    return _ending(text, rest[1:] if rest[0] in ("at", "on") and rest[1:] else rest)


def _meanings(question: Input, rest: Words) -> Iterator[Meaning]:
    name, own = question.name, {words_of(question.name), words_of(question.label)}
    if question.options:
        for option in question.options:
            # Namesakes differ only by what follows in brackets, before any place.
            whole = (option.label, option.label.rpartition(" (")[0])
            ways = {*whole, option.label.partition(" (")[0], _plain(option.label), option.key}
            if name == "skill":
                # Its list shows "Stealth +1", but whoever types that may mean one more.
                ways = {way for way in ways if not re.search(" [+−-][0-9]+$", way)}
            for words in {words_of(way) for way in ways if way}:
                yield from ((said + words, name, option.key) for said in ((), *own))
    if question.kind == "flag":
        yield from ((said, name, "yes") for said in own)
    elif question.kind == "number":
        for said in own if name.startswith(_BOOST) else (*own, ()):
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
