"""Markdown as people type it in a chat: where a mark could be meant as itself, it stays."""

import re

from linkify_it import LinkifyIt
from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from campaigns.web import markdown

_INTERRUPTS = ["paragraph", "blockquote", "list"]
# Each of these blocks, how its first line must begin, and what it may interrupt.
_BLOCKS: dict[str, tuple[RuleFuncBlockType, str, list[str]]] = {
    "blockquote": (rules_block.blockquote, r">+[ \t]+\S", _INTERRUPTS),
    "fence": (rules_block.fence, "```", _INTERRUPTS),
    "heading": (rules_block.heading, r"#+[ \t]+(?!of\b)[^\s#]", _INTERRUPTS[:2]),
    "list": (rules_block.list_block, r"(?:-|\*(?!.* \*$)|\d\d?[.)])[ \t]+\S", _INTERRUPTS[:2]),
}
# A product such as 2*3, the mouth of a face such as ^_^, and the arms of a shrug.
_AS_TYPED = re.compile(
    r"(?<=[\d)])\*\*?(?=[\d(]|d\d)|(?<=[-^<>;=@])_+(?=[-^<>;=@])|(?<=¯)\\_\(ツ\)_"
)
_AFTER_WWW = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}(?:[/?#]\S*[\w/=])?")
_ADDRESS = re.compile(r"https?://|mailto:|/", re.IGNORECASE)


class _Addresses(LinkifyIt):  # type: ignore[misc]
    """Only what begins as an address does, since "Dr.Crow" and "ok.so" could be domains."""

    def __init__(self) -> None:
        www = {"validate": _after_www, "normalize": _with_scheme}
        schemas = {"ftp:": None, "//": None, "www.": www}
        super().__init__(schemas, {"fuzzy_link": False, "fuzzy_email": False})


def _after_www(finder: LinkifyIt, text: str, position: int) -> int:
    found = _AFTER_WWW.match(text, position)
    return len(found[0]) if found else 0


def _with_scheme(finder: LinkifyIt, match: LinkifyIt) -> None:
    match.url = f"https://{match.url}"


def _only_if(rule: RuleFuncBlockType, beginning: str) -> RuleFuncBlockType:
    begins = re.compile(beginning).match

    def guarded(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        return bool(begins(_line(state, line))) and rule(state, line, end, silent)

    return guarded


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _ends_a_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A plain line under a quotation, a list or a table is no part of it."""
    if not silent:
        return False
    if state.parentType == "table":
        return "|" not in _line(state, line)
    return state.parentType == "blockquote" or state.sCount[line] < state.blkIndent


def _as_typed(state: StateInline, silent: bool) -> bool:
    if not (found := _AS_TYPED.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("text", "", 0).content = found[0]
    state.pos = found.end()
    return True


def _keep_what_was_typed(state: StateCore) -> None:
    """An item's own number, unless it repeats the last, and the words that begin some code."""
    last: dict[int, str] = {}
    for token in state.tokens:
        if token.type == "ordered_list_open":
            last.pop(token.level + 1, None)
        elif token.type == "list_item_open" and token.info:
            if last.get(token.level, token.info) != token.info:
                token.attrSet("value", int(token.info))
            last[token.level] = token.info
        elif token.type == "fence" and (" " in token.info.strip() or not token.content):
            token.content, token.info = f"{token.info.strip()}\n{token.content}", ""


def new_parser() -> MarkdownIt:
    parser = markdown.new_parser().disable(["code", "entity", "lheading", "reference"])
    parser.options["linkify"], parser.linkify = True, _Addresses()
    parser.validateLink = lambda url: bool(_ADDRESS.match(url))  # type: ignore[method-assign]
    parser.normalizeLinkText = lambda link: link  # type: ignore[method-assign]
    for name, (rule, beginning, interrupts) in _BLOCKS.items():
        parser.block.ruler.at(name, _only_if(rule, beginning), {"alt": interrupts})
    parser.block.ruler.before("paragraph", "ends", _ends_a_block, {"alt": _INTERRUPTS[:2]})
    parser.inline.ruler.before("escape", "as_typed", _as_typed)
    parser.core.ruler.push("keep_what_was_typed", _keep_what_was_typed)
    return parser
