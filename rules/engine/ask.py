"""Typed inputs. An action asks for each value as it needs it, and that alone makes its form."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar

from rules.grid import Area, Board, Segment, Square, marks
from rules.refusal import Refusal

V = TypeVar("V")

InputRole = Literal["", "target", "aim"]
"""A target's options are the keys of combatants, so a page can fill it with a click on a token.
An aim is the square of an area, which a page shows before anything is done."""
# Games written for version 0.1 give no roles, and mark their targets by these names.
_ROLES_BY_NAME: Mapping[str, InputRole] = {"target": "target", "target_2": "target"}

_NUMBER = re.compile(r"[+-]?[0-9]{1,9}")
_DECIMAL = re.compile(r"[+-]?[0-9]{0,4}(?:[0-9]|\.[0-9]{1,20})")
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


@dataclass(frozen=True)
class Option(Generic[V]):
    key: str
    label: str
    value: V
    note: str = ""
    reason: str = ""
    """Why it cannot be chosen."""
    group: str = ""


@dataclass(frozen=True)
class Input:
    name: str
    label: str
    kind: Literal[
        "choice", "many", "number", "decimal", "text", "flag", "square", "areas", "lines", "dice"
    ]
    value: str
    options: tuple[Option[Any], ...] = ()
    low: int = 0
    high: int = 0
    help: str = ""
    required: bool = False
    error: str = ""
    role: InputRole = ""
    way: tuple[Square, ...] = ()
    """If a move ends on this square: the squares that it takes, from where it starts."""
    way_cost: int = 0

    @property
    def values(self) -> list[str]:
        return self.value.split(",") if self.value else []

    @property
    def is_gone(self) -> bool:
        """Whether the answer to a choice is no longer among its options."""
        return self.kind == "choice" and all(each.key != self.value for each in self.options)


class Ask:
    """Hands out checked values from what a person sent, and records each question.

    When `strict`, a bad value is a refusal. Otherwise it is noted on its input and a stand-in
    is returned, so that a half-filled form can still be drawn.
    """

    def __init__(self, args: Mapping[str, str], *, strict: bool) -> None:
        self.args = dict(args)
        self.strict = strict
        self.earlier: Mapping[str, str] = {}
        """Answers that stand unless the person gives others, as for an action under way."""
        self.inputs: list[Input] = []
        self.target_name = ""

    @property
    def complete(self) -> bool:
        return not any(each.error or (each.required and not each.value) for each in self.inputs)

    @property
    def stands_in(self) -> bool:
        """Whether the plan was made for another option than the one that was chosen."""
        return any(each.kind == "choice" and each.error for each in self.inputs)

    def worth_offering(self, name: str, keys: Collection[str]) -> Collection[str]:
        """Of options that are costly to check, a command needs only the one that it names."""
        given = self.args.get(name, "")
        return [given] if self.strict and given in keys else keys

    def choice(
        self,
        name: str,
        label: str,
        options: Iterable[Option[V]],
        *,
        default: str = "",
        none: str = "",
        role: InputRole = "",
        follows: bool = False,
    ) -> V:
        """One of the options. If none can be chosen, the action is refused, saying `none`.

        An answer that will no longer do is refused. Only if the choice `follows` from an earlier
        one, as a skill does from a weapon, does a form move on to another answer.
        """
        options, role = tuple(options), role or _ROLES_BY_NAME.get(name, "")
        if role == "target" and not self.target_name:
            self.target_name = name
        usable = {option.key: option for option in options if not option.reason}
        given = self.args.get(name, "")
        why = next((option.reason for option in options if option.key == given), "")
        if self.strict and given and given not in usable:
            raise Refusal(why or f"{label}: that is not one of the choices.")
        if not usable:
            raise Refusal(why or none or options[0].reason)
        wanted = (given, self.earlier.get(name, ""), default, *usable)
        chosen = next(usable[key] for key in wanted if key in usable)
        self.inputs.append(Input(name, label, "choice", chosen.key, options, role=role))
        if given and given not in usable and not follows:
            self.inputs[-1] = replace(self.inputs[-1], value=given)
            self.reject(why or f"{label}: what you chose is no longer on offer. Choose again.")
        return chosen.value

    def key(
        self,
        name: str,
        label: str,
        labels: Mapping[str, str],
        *,
        default: str = "",
        none: str = "",
        role: InputRole = "",
    ) -> str:
        options = (Option(key, text, key) for key, text in labels.items())
        return self.choice(name, label, options, default=default, none=none, role=role)

    def many(
        self,
        name: str,
        label: str,
        options: Iterable[Option[V]],
        *,
        help: str = "",
        default: Iterable[str] = (),
    ) -> dict[str, V]:
        options = tuple(options)
        sent = self.args.get(name, self.earlier.get(name))
        given = set(filter(None, default if sent is None else sent.split(",")))
        chosen = {option.key: option.value for option in options if option.key in given}
        self.inputs.append(Input(name, label, "many", ",".join(chosen), options, help=help))
        if self.strict and name in self.args and given - chosen.keys():
            self.reject(f"{label}: that is not one of the choices.")
        return chosen

    def number(
        self, name: str, label: str, low: int, high: int, *, default: int = 0, help: str = ""
    ) -> int:
        default = min(max(default, low), high)
        typed = self._typed(name) or str(default)
        self.inputs.append(Input(name, label, "number", typed, low=low, high=high, help=help))
        plain = unicodedata.normalize("NFKC", typed).replace("−", "-")
        if _NUMBER.fullmatch(plain) and low <= int(plain) <= high:
            return int(plain)
        allowed = (
            f"give a whole number from {low} to {high}" if low < high else f"only {low} will do"
        )
        self.reject(f"{label}: {allowed}.")
        return default

    def decimal(self, name: str, label: str, low: int, high: int, *, default: float) -> float:
        typed = self._typed(name) or f"{round(default, 3):g}"
        self.inputs.append(Input(name, label, "decimal", typed, low=low, high=high))
        plain = unicodedata.normalize("NFKC", typed).replace("−", "-").replace(",", ".")
        if _DECIMAL.fullmatch(plain) and low <= float(plain) <= high:
            return float(plain)
        self.reject(f"{label}: give a number from {low} to {high}.")
        return default

    def flag(self, name: str, label: str, *, default: bool = False) -> bool:
        # A form sends "no" and then, if the box is ticked, "yes".
        chosen = self.args[name].endswith("yes") if self.args.get(name) else default
        self.inputs.append(Input(name, label, "flag", "yes" if chosen else "no"))
        return chosen

    def text(
        self, name: str, label: str, *, required: bool = False, limit: int = 200, help: str = ""
    ) -> str:
        typed = " ".join(self._typed(name).split())
        self._add(Input(name, label, "text", typed, high=limit, help=help, required=required))
        if len(typed) > limit:
            self.reject(f"{label}: at most {limit} characters, please.")
        elif _UNSTORABLE.search(self.args.get(name, "")):
            self.reject(f"{label}: that has a character which cannot be stored.")
        return typed

    def square(
        self, name: str, label: str, board: Board, *, required: bool = True
    ) -> Square | None:
        """A square of the board; None if it is not given yet, or is wrong."""
        question = Input(name, label, "square", self._typed(name), required=required)
        found = self._places(question, lambda text: (Square.parse(text),))
        return found[0] if found and self._fits(board, found[0], found[0] in board) else None

    def aim(
        self, name: str, label: str, board: Board, at: Iterable[Option[Square]]
    ) -> Square | None:
        """The square of an area. It starts on the first of `at`, which have names to type."""
        options = tuple(at)
        typed = self._typed(name) or (options[0].key if options else "")
        question = Input(name, label, "square", typed, options, required=True, role="aim")
        found = self._places(question, lambda text: (Square.parse(text),))
        return found[0] if found and self._fits(board, found[0], found[0] in board) else None

    def areas(self, name: str, label: str, board: Board) -> tuple[Area, ...]:
        """Rectangles of the board; none if they are not given yet, or are wrong."""
        question = Input(name, label, "areas", self._typed(name), required=True)
        found = self._places(question, marks.parse_areas)
        return found if all(self._fits(board, a, a.last in board) for a in found) else ()

    def lines(self, name: str, label: str, board: Board) -> tuple[Segment, ...]:
        question = Input(name, label, "lines", self._typed(name), required=True)
        found = self._places(question, marks.parse_lines)
        fit = all(max(x[0::2]) <= board.width and max(x[1::2]) <= board.height for x in found)
        return found if self._fits(board, "That line", fit) else ()

    def faces(self, name: str, label: str, *, help: str = "") -> tuple[int, ...]:
        typed = self._typed(name)
        self.inputs.append(Input(name, label, "dice", typed, help=help))
        digits = re.sub(r"[\s,;+/]", "", typed)
        if re.fullmatch(r"[1-6]{0,60}", digits):
            return tuple(map(int, digits))
        self.reject(f"{label}: give faces from 1 to 6, such as 3 3 2.")
        return ()

    def show_way(self, way: tuple[Square, ...], cost: int) -> None:
        """How a move reaches the square just asked for."""
        self.inputs[-1] = replace(self.inputs[-1], way=way, way_cost=cost)

    def reject(self, message: str) -> None:
        """The value just asked for will not do."""
        if self.strict:
            raise Refusal(message)
        self.inputs[-1] = replace(self.inputs[-1], error=message)

    def refuse_extras(self) -> None:
        asked = {each.name for each in self.inputs}
        if any(value and name not in asked for name, value in self.args.items()):
            raise Refusal("That action has other choices now. Check them, and try again.")

    def _typed(self, name: str) -> str:
        return _UNSTORABLE.sub("�", self.args.get(name, self.earlier.get(name, ""))).strip()

    def _add(self, question: Input) -> None:
        self.inputs.append(question)
        if self.strict and question.required and not question.value:
            raise Refusal(f"Fill in “{question.label}” first.")

    def _places(self, question: Input, parse: Callable[[str], tuple[V, ...]]) -> tuple[V, ...]:
        self._add(question)
        try:
            return parse(question.value) if question.value else ()
        except Refusal as refusal:
            self.reject(str(refusal))
            return ()

    def _fits(self, board: Board, what: object, fits: bool) -> bool:
        if not fits:
            corner = Square(board.width - 1, board.height - 1)
            self.reject(f"{what} is off the map, which runs from A1 to {corner}.")
        return fits
