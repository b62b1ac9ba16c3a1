"""The names of the commands, and what to say of one that is none of them."""

from collections.abc import Iterable
from difflib import get_close_matches

from campaigns.web import private_commands
from rules.refusal import Refusal

ROLL = ("roll", "r")
SECRET_ROLL = private_commands.SECRET_ROLL
WHISPER = private_commands.WHISPER
DEED = ("me", "em", "emote")
OUT_OF_CHARACTER = ("ooc",)
SPEND = ("pay", "buy")
HELP = ("help",)

_PUBLIC = (*ROLL, *DEED, *OUT_OF_CHARACTER, *SPEND, *HELP)
# What is typed elsewhere for something private.
_FOR_A_ROLL = ("gmroll", "blindroll", "broll", "br", "selfroll", "sroll", "sr", "rollgm", "rg")
_FOR_WORDS = ("whisper", "pm", "dm", "msg", "tell", "t", "wh", "ww", "gm", "private", "secret")


def slip(word: str, actions: Iterable[str]) -> Refusal:
    """A word that may stand for a private command is never answered with a public one."""
    said = word.lower()
    close = get_close_matches(said, [*_FOR_A_ROLL, *_FOR_WORDS, *_PUBLIC, *actions], 1, 0.7)
    meant = close[0] if close else ""
    if meant in _FOR_WORDS or said.startswith("wh") or (said[0] == "w" and word[1:].istitle()):
        advice = "Did you mean “/w” and a name? For the GM, that is “/w gm”."
    elif meant in _FOR_A_ROLL or said.startswith("gm") or (meant == "roll" and _has_more(said)):
        advice = "Did you mean “/gmroll”?"
    else:
        advice = f"Did you mean “{meant}”?" if meant else "/help lists what you can type."
    return Refusal(f"“{word[:30]}” is not an action or a command. {advice}")


def _has_more(said: str) -> bool:
    """Whether something stands before "roll", or a letter of "gm" anywhere in it."""
    return said.find("ro") > 0 or bool({"g", "m"} & set(said))
