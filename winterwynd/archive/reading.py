"""Opening an archive, and checking each value against its column. Nothing here writes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import chain
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from pydantic import BaseModel, NonNegativeInt
from pydantic import ValidationError as Misshapen

from campaigns.files import texts, zips
from rules.refusal import Refusal
from winterwynd.archive.tables import FORMAT, MANIFEST, TABLES, VERSION, Row, Table
from winterwynd.server.files import ZIP_DAMAGE

PICTURE = re.compile(
    r"(covers|portraits|foes|handouts|posts|maps/[a-z0-9]{1,24})/[a-z0-9-]{1,40}\.webp"
)
_KEY = re.compile(r"[a-z0-9]{1,24}")
_LONGEST_LINE = 16 * 2**20
_BATCH_BYTES = 2**17
_UNREADABLE = (*ZIP_DAMAGE, OSError)


class Manifest(BaseModel):
    version: int = VERSION
    gm: str
    rows: dict[str, NonNegativeInt]
    pictures: list[str]


class Damaged(Refusal):
    def __init__(self, where: str, why: object) -> None:
        super().__init__(f"That archive is damaged, in {where}: {' '.join(str(why).split())[:300]}")


class Archive:
    def __init__(self, file: IO[bytes]) -> None:
        self.zip = zips.opened(file, "a campaign’s archive", settings.ARCHIVE_MB, _LONGEST_LINE)
        if MANIFEST not in self.zip.namelist():
            raise Refusal(f"That is not a campaign’s archive: it has no {MANIFEST}.")
        self.manifest = self._manifest()
        self.counts = {table.model: self.manifest.rows.get(table.name, 0) for table in TABLES}

    def rows(self, table: Table) -> Iterator[tuple[str, Row]]:
        """Each with where it stands, for a refusal to name."""
        return chain.from_iterable(self.batches(table))

    def batches(self, table: Table) -> Iterator[list[tuple[str, Row]]]:
        """The same, in lists that are small enough for one short transaction."""
        if table.since > self.manifest.version:
            return
        number, blanks, stated = 0, 0, self.counts[table.model]
        for lines in self._lines(table.file):
            batch = []
            for line in filter(str.strip, lines):
                number += 1
                where = f"{table.file}, row {number}"
                if number > stated:
                    raise Damaged(table.file, f"it has more than the {stated} rows that it should.")
                batch.append((where, self._row(table, _json(line, where), where)))
            if (blanks := blanks + len(lines) - len(batch)) > 1000 + 4 * number:
                raise Damaged(table.file, "it is mostly blank lines.")
            yield batch
        if number != stated:
            raise Damaged(table.file, f"it has {number} rows, not {stated}.")

    def _lines(self, name: str) -> Iterator[list[str]]:
        with self._open(name) as file:
            while content := file.read(_BATCH_BYTES) + file.readline(_LONGEST_LINE):
                if len(content) >= _BATCH_BYTES + _LONGEST_LINE:
                    raise Damaged(name, f"a row is over {_LONGEST_LINE // 2**20} MB.")
                yield texts.decoded(content).split("\n")

    def picture(self, name: str) -> bytes:
        if not PICTURE.fullmatch(name):
            raise Damaged(MANIFEST, f"“{name}” is no name for a picture.")
        with self._open(f"pictures/{name}") as file:
            return file.read(_LONGEST_LINE)

    @contextmanager
    def _open(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self.zip.NameToInfo:
            raise Damaged(name, "it is missing.")
        try:
            with self.zip.open(name) as file:
                yield file
        except _UNREADABLE:
            raise Damaged(name, "it cannot be unpacked.") from None

    def _manifest(self) -> Manifest:
        with self._open(MANIFEST) as file:
            said = _json(file.read(_LONGEST_LINE), MANIFEST)
        if said.get("format") != FORMAT:
            raise Refusal("That is not a campaign’s archive.")
        if not isinstance(version := said.get("version"), int) or version < 1:
            raise Damaged(MANIFEST, "it has no version.")
        if version > VERSION:
            raise Refusal("That archive is from a newer version of Winterwynd. Upgrade first.")
        try:
            return Manifest.model_validate(said)
        except Misshapen as error:
            raise Damaged(MANIFEST, texts.complaint(error)) from None

    def _row(self, table: Table, said: Row, where: str) -> Row:
        try:
            row, said = {}, table.upgraded(said, self.manifest.version)
        except (LookupError, TypeError, ValueError):
            raise Damaged(where, "it is not as its version of Winterwynd wrote rows.") from None
        for field in table.fields:
            try:
                if field.name not in said:
                    raise ValueError("it is missing.")
                row[field.name] = self._value(field, said.pop(field.name))
            except (ValueError, OverflowError, ValidationError) as error:
                why = error.messages[0] if isinstance(error, ValidationError) else error
                raise Damaged(f"{where}, {field.name}", why) from None
        if said:
            raise Damaged(where, f"“{min(said)}” is not a column.")
        return row

    def _value(self, field: "models.Field[Any, Any]", value: Any) -> Any:
        if value is None and field.null:
            return None
        if isinstance(field, models.JSONField) and value is not None:
            return value
        is_number = field.is_relation or isinstance(field, models.IntegerField)
        _require_kind(
            value, bool if isinstance(field, models.BooleanField) else int if is_number else str
        )
        if isinstance(field, models.DateTimeField):
            when = datetime.fromisoformat(value)
            if when.tzinfo is None or not 1970 <= when.year < 9000:
                raise ValueError("it must be a date of our times, with its time zone.")
            return when.astimezone(UTC)
        if isinstance(field, models.DateField):
            return field.to_python(value)
        if field.is_relation:
            if not 0 <= value < self.counts[field.related_model]:  # type: ignore[index]
                raise ValueError("it refers to a row that is not there.")
        elif isinstance(field, models.FileField):
            if value and not PICTURE.fullmatch(value):
                raise ValueError("it is no name for a picture.")
        elif field.name == "key" and not isinstance(field, models.SlugField):
            if not _KEY.fullmatch(value):
                raise ValueError("a key is 1 to 24 small letters and digits.")
        elif value != "" or not field.blank:
            field.clean(value, None)
        return value


def _require_kind(value: object, kind: type) -> None:
    if type(value) is not kind:
        words = {bool: "true or false", int: "a whole number", str: "text"}
        raise ValueError(f"it must be {words[kind]}.")


def _json(content: bytes | str, where: str) -> Row:
    try:
        value = texts.storable_json(content)
    except ValueError as error:
        raise Damaged(where, error) from None
    if not isinstance(value, dict):
        raise Damaged(where, "it must be a JSON object.")
    return value
