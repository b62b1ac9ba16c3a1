"""Undoing an amount by its difference, so that what has been spent or gained since still counts."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from rules import storage
from rules.storage import Change, Json
from rules.system import AnyGame, optional


class Amount(NamedTuple):
    number: int
    stored: Any
    """What the sheet would hold: the number, a stack of so many, or None for an empty entry."""
    is_legal: bool


def without(game: AnyGame, data: Json, changes: Iterable[Change]) -> dict[str, Amount]:
    """By path, what each amount on a sheet would be had these changes not been made."""
    numbers, undone = {}, data
    for change in changes:
        now = storage.read(undone, change.path)
        if found := _less(game, data, change, now):
            numbers[change.path], value = found
        else:
            value = change.before if now == change.after else now
        undone = storage.written(undone, change.path, value)
    # An amount's bounds may rest on the other fields that are written back with it.
    sheet = _sheet(game, undone)
    return {
        path: Amount(
            number,
            storage.read(undone, path) if number or "." not in path else None,
            number >= 0 if _is_carried(path) else game.is_in_bounds(sheet, path),
        )
        for path, number in numbers.items()
    }


def is_number(game: AnyGame, path: str) -> bool:
    """Whether a field is an amount that is stored as a bare number, or as None for 0."""
    return path.partition(".")[0] in ("money", "stock", *optional(game, "amounts"))


def _is_carried(path: str) -> bool:
    return path == "money" or path.startswith(("items.", "stock."))


def _sheet(game: AnyGame, data: Json) -> Any:
    return storage.load(game.sheet_type, {"version": storage.VERSION, "data": data})


def _less(game: AnyGame, data: Json, change: Change, now: Any) -> tuple[int, Any] | None:
    field, _, key = change.path.partition(".")
    if is_number(game, change.path):
        number = (now or 0) - (change.after or 0) + (change.before or 0)
        return number, number
    if field == "items" and (item := _stack_less(change, now)):
        held = _sheet(game, storage.written(data, change.path, item)).items[key]
        return (item["quantity"], item) if held.thing.stacks else None
    return None


def _stack_less(change: Change, now: Json | None) -> Json | None:
    """None where something else has taken its key, or its other fields have changed again."""
    items = (change.before, change.after, now)
    was, became, left = (item["quantity"] if item else 0 for item in items)
    before, after, present = (item and {**item, "quantity": 0} for item in items)
    if before and after and before != after:
        stack = before if present == after else None
    else:
        first, *others = ((item["thing"], item.get("made_up")) for item in items if item)
        stack = (present or before or after) if all(each == first for each in others) else None
    return stack and {**stack, "quantity": left - became + was}
