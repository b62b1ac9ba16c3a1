"""Catching a private command that stands where it would be posted for all to read."""

import re

from campaigns.web import marks
from campaigns.web.talk import spoilers

SECRET_ROLL = ("gmroll", "gr", "gmr")
WHISPER = ("whisper", "w")

_SPACE = r"[^\S\n]"
_VERB = rf"(?P<verb>{'|'.join([*WHISPER, *SECRET_ROLL])})(?=\s|$)"
# Such as "\w Ace", "/ w Ace", "I nod. /w Ace", "(/w Ace" and "||/w Ace".
_MISPLACED = re.compile(
    rf"(?:^{_SPACE}*(?:\\|//|/ +)|(?:\S{_SPACE}+|[(\[\]*_~|.,:;!?\"“])/){_VERB}",
    re.IGNORECASE | re.MULTILINE,
)
_FIRST_IN_ITS_LINE = re.compile(rf"^{_SPACE}*/{_VERB}", re.IGNORECASE | re.MULTILINE)


def verb_in(text: str) -> str:
    """For words that are to be public. Empty if they have no such command outside code."""
    found = marks.outside_code(text, _MISPLACED)
    # Two backticks that were typed as apostrophes make code of the lines between them.
    found += _FIRST_IN_ITS_LINE.finditer(spoilers.without_code(text))
    return found[0]["verb"].lower() if found else ""
