"""Reading a typed roll. What looks like notation is either understood or refused."""

import re
import unicodedata

from rules.notation.tree import Formula, Operation, Pool, Term
from rules.refusal import Refusal

LONGEST = 300
MOST_DICE = 40
MOST_SIDES = 1000
MOST_TERMS = 20
GREATEST_NUMBER = 9999
DEEPEST = 5

_DASHES = "\u2010\u2012–—\u2015−\u2796"
_SIGNS = str.maketrans(
    {**dict.fromkeys(_DASHES, "-"), **dict.fromkeys("×✕✖⋅·", "*"), "\u2795": "+"}
)
_COMPARISONS = {"<=": "≤", "=<": "≤", ">=": "≥", "=>": "≥", "==": "="}
_NO_LETTER = r"(?![^\W\d_])"
_IN_WORDS = r"(?:one|two|three|four|five|six|seven|eight|nine|ten)\b"
_AN_END = r"(?:(?:high|low)(?:er|est)?|best|worst|top|bottom)\b"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_BEGINS = _pattern(r"[-+*/x<>=≤≥(){\[.0-9 ]*(?:d ?[0-9%(]|df\b|(?<=[0-9])d ?(?:$|[-+*]))")
_POOL = _pattern(r"(?:([0-9]+) ?)?d ?([0-9]+|%)")
_NUMBER = _pattern(r"[0-9]+")
_TIMES = _pattern(r"\*|x(?=[ 0-9(]|d[0-9%]|$)")
_COMPARISON = _pattern(r"<=|=<|>=|=>|==|[<>=≤≥]")
_KEEP = _pattern(rf"(?P<verb>k)(?P<end>[hl])?(?: ?(?P<number>[0-9]+)|{_NO_LETTER})")
# "DL 8" is a difficulty level, and the "d8" of "1d6 d8" is a die.
_DROP = _pattern(
    r"(?-i:(?!DL ))(?P<verb>d)(?:(?P<end>[hl])|(?<! d)(?=[0-9]))"
    rf"(?: ?(?P<number>[0-9]+)|{_NO_LETTER})"
)
_SPELT_OUT = _pattern(
    r"(?:, ?)?(?P<verb>keep|drop)(?: the)?(?= (?:high|low|best|worst|[0-9]))(?!.(?:high|low)er)"
    r"(?>(?: (?P<end>high(?:est)?|low(?:est)?|best|worst))?)(?>(?: (?P<number>[0-9]+))?)\b"
    rf"(?! (?:{_IN_WORDS}|{_AN_END}))"
)

_SEPARATOR = _pattern(r"[,;:](?![0-9])|\.(?= |$)")
_DICE = r"(?<![^\W_])(?:[0-9]*(?-i:d)|[0-9]+d)(?:[0-9]+|%|f\b)"
_ANYWHERE = _pattern(
    rf"{_DICE}|(?:[+*<>=≤≥]|(?<!\w)[-/x]|\b(?:plus|minus|times)) ?[0-9]+|\b[kd][hl][0-9]+"
    rf"|\b(?:plus|minus) {_IN_WORDS}|\bwith (?:dis)?adv(?:antage)?\b"
)
_AT_THE_START = _pattern(
    r"[-+*/\\<>=≤≥^%!÷)]|[0-9]+\W*$|d[0-9]"
    r"|(?:r[ro]?|e|ie|t|f|s[adf]?|c[sf]|mi|ma|min|max|k|[kdp][hl]?) ?[0-9]"
    r"|(?:k[hl]|d[hl]|r[ro]|adv|dis|(?:dis)?advantage|explod\w+|reroll\w*|keep (?:high|low)\w*)\b"
    r"|(?:vs\.?|versus|against|under|over|above|below|dc|tn|keep|drop|divided by) [0-9]+\W*$"
    r"|(?:highest|lowest)\b|(?:vs\.?|versus|dc|tn) [0-9]"
    rf"|(?:keep|drop)(?: the)?(?: [0-9]+| {_IN_WORDS})? {_AN_END}|(?:best|worst|top) [0-9]"
)
_CAUSES = (
    (r"!(?!=)|explod", "Dice do not explode here."),
    (r"[/÷\\]|divided", "A roll cannot be divided."),
    (r"r[ro]? ?[0-9<>]|r[ro]?\b|reroll", "Dice are not rerolled here."),
    (r"[.,][0-9]", "Use whole numbers."),
    (r"adv|dis", "For the better or the worse of two dice, write 2d20kh1 or 2d20kl1."),
    (r"(?:vs|versus|against|under|over|above|below|dc|dl|tn)\b", "Compare with <, <=, =, >= or >."),
    (r"[0-9]*d[0-9%]", "To add dice to a roll, put + before them."),
    (r"[0-9]", "To add a number, put + before it."),
)
_GRAMMAR = "A roll can have +, -, x, brackets, kh, kl and one comparison."


class Unclear(Refusal):
    """It looks like dice, but cannot be rolled as it is written."""


def plain(text: str) -> str:
    """With one kind of space, of dash and of times sign."""
    return _tidy(text).translate(_SIGNS)


def is_dice(text: str) -> bool:
    """Whether it begins like a roll, be it a good one or not."""
    return bool(_BEGINS.match(plain(text[:LONGEST])))


def parse(text: str) -> Formula:
    if len(text) > LONGEST:
        raise Unclear(f"A roll has at most {LONGEST} characters.")
    reader = _Reader(plain(text))
    total, comparison = reader.sum(), ""
    target: Term = 0
    if found := reader.take(_COMPARISON):
        comparison, target = _COMPARISONS.get(found[0], found[0]), reader.sum()
    formula = Formula(total, comparison, target, _remark(_tidy(text)[reader.at :]))
    if not formula.pools:
        raise Unclear("A roll needs dice, such as 2d6.")
    if sum(pool.number for pool in formula.pools) > MOST_DICE:
        raise Unclear(f"Roll 1 to {MOST_DICE} dice in all.")
    return formula


def stray(remark: str, *, set_off: bool) -> str:
    """A remark, from where it looks as if it were meant to change the roll; else nothing.

    Only one that is `set_off`, as by a comma, may begin with a number.
    """
    text = plain(remark)
    if _AT_THE_START.match(text) or (not set_off and text[:1].isdigit()):
        return text
    return text[found.start() :] if (found := _ANYWHERE.search(text)) else ""


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("\ufe0f", "").split())


def _remark(rest: str) -> str:
    words, _, comment = rest.partition("#")
    if separator := _SEPARATOR.match(words.lstrip()):
        words = words.lstrip()[separator.end() :]
    elif words[:1].strip():
        raise _not_understood(plain(words))
    if odd := stray(words, set_off=bool(separator)):
        if odd == plain(words):
            raise _not_understood(odd)
        raise Unclear(
            f"“{odd[:30]}” looks like part of the roll, but stands in its remark. "
            "Move it, or put # before the remark."
        )
    remark = rest[rest.index(words) :].strip() if words.strip() else comment.strip()
    return found[1] if (found := re.fullmatch(r"[(\[]([^()\[\]]*)[)\]]", remark)) else remark


def _not_understood(text: str) -> Unclear:
    cause = next((why for start, why in _CAUSES if re.match(start, text, re.IGNORECASE)), _GRAMMAR)
    return Unclear(
        f"“{text[:30]}” is not understood as part of the roll. {cause} "
        "If it is a remark, put # before it."
    )


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.terms = text, 0, 0

    def take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        start = self.at + self.text.startswith(" ", self.at)
        if found := re.compile(pattern).match(self.text, start):
            self.at = found.end()
        return found

    def sum(self, depth: int = 0) -> Term:
        term = self.product(depth)
        while sign := self.take("--|[+-]"):
            if sign[0] == "--":
                raise Unclear("“--” may be one minus or two. Write one.")
            term = Operation(term, sign[0].replace("-", "−"), self.product(depth))
        return term

    def product(self, depth: int) -> Term:
        term = self.factor(depth)
        while self.take(_TIMES):
            term = Operation(term, "×", self.factor(depth))
        return term

    def factor(self, depth: int) -> Term:
        sign = self.take("[+-]")
        term = self.bracketed(depth + 1) if self.take(r"\(") else self.single()
        if not sign or sign[0] == "+":
            return term
        return -term if isinstance(term, int) else Operation(0, "−", term)

    def bracketed(self, depth: int) -> Term:
        if depth > DEEPEST:
            raise Unclear(f"Brackets go at most {DEEPEST} deep.")
        term = self.sum(depth)
        if not self.take(r"\)"):
            rest = self.text[self.at :].strip()
            raise _not_understood(rest) if ")" in rest else Unclear("A bracket is not closed.")
        return term

    def single(self) -> Term:
        self.terms += 1
        if self.terms > MOST_TERMS:
            raise Unclear(f"A roll has at most {MOST_TERMS} parts.")
        if found := self.take(_POOL):
            return self.pool(int(found[1] or 1), 100 if found[2] == "%" else int(found[2]))
        if found := self.take(r"(?i)[0-9]* ?df\b|[0-9]*d(?![^\W\d_])"):
            raise Unclear(f"“{found[0]}” is not understood. Give the dice’s sides, as in 4d6.")
        if found := self.take(_NUMBER):
            if int(found[0]) > GREATEST_NUMBER:
                raise Unclear(f"A number in a roll is at most {GREATEST_NUMBER}.")
            return int(found[0])
        if not (before := self.text[: self.at].strip()):
            raise _not_understood(self.text)
        raise Unclear(
            f"“{before[-30:]}” needs a number or dice after it. Put a comma before a remark."
        )

    def pool(self, number: int, sides: int) -> Pool:
        if not (1 <= number <= MOST_DICE and 2 <= sides <= MOST_SIDES):
            raise Unclear(f"Roll 1 to {MOST_DICE} dice of 2 to {MOST_SIDES} sides.")
        if not (found := self.take(_SPELT_OUT) or self.take(_KEEP) or self.take(_DROP)):
            return Pool(number, sides, number)
        keeps, some = found["verb"][0].lower() == "k", int(found["number"] or 1)
        is_top = found["end"][0].lower() in "hb" if found["end"] else keeps
        keep = some if keeps else number - some
        if not 1 <= keep <= number:
            raise Unclear(f"“{found[0][:30]}” cannot be done with {number}d{sides}.")
        return Pool(number, sides, keep, highest=is_top == keeps)
