"""Undo appends: it writes back what a command changed, and reverses its XP."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from campaigns.models import Command, Membership
from campaigns.services import clocks, notices, reveals, undoing
from campaigns.services.commands import EVERYONE, GMS, Question, Write, writing
from characters.models import CalledTest, Character, SheetChange, XPEntry
from characters.services import schemes, sheets, xp
from characters.sheets import changes_of, current
from rules import amounts, storage
from rules.amounts import Amount
from rules.refusal import Refusal
from rules.storage import Change
from rules.words import listed, signed

ANSWERS = {"restore": "Undo, and overwrite these", "keep": "Undo, but keep these"}


@dataclass(frozen=True)
class _Field:
    """One thing that a command changed, and what has become of it since."""

    character: Character
    change: Change
    now: Any
    amount: Amount | None
    barriers: set[str]
    """Of the later commands that changed it too."""

    @property
    def difference(self) -> Amount | None:
        return self.amount if self.amount and self.amount.is_legal else None

    @property
    def is_disputed(self) -> bool:
        if self.now == self.change.after:
            return False
        if self.amount is None:
            return bool(self.now != self.change.before)
        # The GM may have set it to what it should be, with this very mistake in mind.
        return not self.amount.is_legal or "edit" in self.barriers

    def undone(self, answer: str) -> Any:
        if self.difference and (answer == "difference" or not self.is_disputed):
            return self.difference.stored
        return self.now if self.is_disputed and answer != "restore" else self.change.before


def take_back(gm: Membership, key: str, once: str = "", *, answer: str = "") -> None:
    """Undo an action outside a fight: a roll, a gift, an edit, time passing, a clock's move."""
    with writing(gm, Command.Kind.UNDO, once, gm_only=True, to=GMS) as write:
        command = write.campaign.commands.filter(key=key, kind__in=Command.TAKEN_BACK).first()
        if command is None:
            raise Refusal("That cannot be taken back.")
        if entry := getattr(command, "feed_entry", None):
            write.tell_readers_of(entry)
        else:
            # It changed a sheet without a word, and anyone may be looking at that.
            write.tell(EVERYONE)
        if command.kind == Command.Kind.ACTION:
            revert(write, command, answer)
        elif command.kind in (Command.Kind.CLOCK, Command.Kind.SCHEME):
            # These touch no sheet, so the time that has passed since is no bar.
            revert(write, command, outside_time=True)
        else:
            reveals.undo(write, command)


def revert(write: Write, command: Command, answer: str = "", *, outside_time: bool = False) -> None:
    """`answer` says what to do about fields that have been changed again since.

    A fight that is still on is `outside_time`: the days that pass leave its combatants out.
    """
    if hasattr(command, "undone_by"):
        raise Refusal("That has been undone already.")
    later = write.campaign.commands.filter(sequence__gt=command.sequence, undone_by=None)
    if not outside_time and later.filter(barrier="time").exists():
        raise Refusal("Time has passed since then. Take that back first, from the table’s log.")
    fields = list(_fields(write, command, later))
    _refuse_to_cross_a_gift(write, fields)
    _ask(write, [field for field in fields if field.is_disputed], answer)
    restoring = defaultdict(list)
    for field in fields:
        if (value := field.undone(answer)) != field.now:
            restoring[field.character].append(Change(field.change.path, field.now, value))

    undoing.record(write, command)
    for character, restored in restoring.items():
        sheets.apply(write, character, restored, "Undone")
    earned = XPEntry.objects.filter(
        Q(command=command) | Q(claim__command=command), reversed_by=None
    )
    for entry in earned.order_by("-number"):
        xp.append_reversal(write, entry, f"Undone: {entry.reason}")
    notices.settle(write, *command.called_tests.values_list("key", flat=True))
    command.xp_claims.update(waiting=False)
    if called := CalledTest.objects.filter(answer=command).first():
        CalledTest.objects.filter(pk=called.pk).update(answer=None)
        notices.about(write, called.key).update(waiting=not hasattr(called.command, "undone_by"))
    schemes.revert(write, command)
    clocks.revert(write, command)
    if command.days_passed or command.hour_change:
        write.campaign.day -= command.days_passed
        write.campaign.hour = (write.campaign.hour - command.hour_change) % 24
        write.campaign.save(update_fields=["day", "hour"])


def _changes(write: Write, rows: QuerySet[SheetChange]) -> list[tuple[Character, Change]]:
    found = list(rows.filter(part=SheetChange.Part.SHEET).order_by("id"))
    characters = Character.objects.with_sheets().in_bulk({row.character_id for row in found})
    return [
        (characters[row.character_id], change)
        for row in found
        for change in changes_of(write.game, row)
    ]


def _fields(write: Write, command: Command, later: QuerySet[Command]) -> Iterator[_Field]:
    made = defaultdict(list)
    for character, change in _changes(write, command.sheet_changes.all()):
        made[character].append(change)
    barriers = defaultdict(set)
    since = SheetChange.objects.filter(
        command__in=later.exclude(barrier=""), character__in=made, part=SheetChange.Part.SHEET
    )
    for row in since.select_related("command"):
        for change in changes_of(write.game, row):
            barriers[row.character_id, change.path].add(row.command.barrier)
    for character, changes in made.items():
        data = current(write.game, character)
        less = amounts.without(write.game, data, changes)
        for change in changes:
            path = change.path
            now = storage.read(data, path)
            yield _Field(character, change, now, less.get(path), barriers[character.pk, path])


def _refuse_to_cross_a_gift(write: Write, fields: Sequence[_Field]) -> None:
    """Writing the old value back would copy or destroy what someone else has now."""
    for field in fields:
        if "gift" in field.barriers and not field.difference:
            path, before, after = field.change
            label, value = write.game.describe_field(path, after or before)
            # An old total would be taken for the amount that changed hands.
            what = label if isinstance(after, int) else f"{label}: {value}"
            raise Refusal(
                f"{field.character}: something has changed hands since ({what}). "
                "Take that back first, from the table’s log."
            )


def _ask(write: Write, disputed: Sequence[_Field], answer: str) -> None:
    if disputed and not write.by.is_gm:
        raise Refusal("Your sheet has changed since that step. Ask the GM to undo it.")
    answers = ANSWERS
    if numbers := [str(field.difference.number) for field in disputed if field.difference]:
        answers = {"difference": f"Undo only the difference, to {listed(numbers)}", **ANSWERS}
    if disputed and answer not in answers:
        lines = [_dispute(write, field) for field in disputed]
        raise Question("These have been changed again since then.", answers, lines)


def _dispute(write: Write, field: _Field) -> str:
    label, present = write.game.describe_field(field.change.path, field.now)
    _, restored = write.game.describe_field(field.change.path, field.change.before)
    line = f"{field.character}, {label}: now {present}; undoing would make it {restored}."
    if field.amount and not field.amount.is_legal:
        number = signed(field.amount.number).removeprefix("+")
        return f"{line} The difference alone would leave {number}, which the rules do not allow."
    return line
