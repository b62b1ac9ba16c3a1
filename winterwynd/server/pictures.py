"""Which pictures a database names, and what to say when a copy has to go without some."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from combat import tiles

INCOMPLETE = 3
"""The exit status of a command that did its work, but without some pictures."""
_MOST_NAMED = 20
_LATER_COLUMNS = (
    ("campaigns_catalogueentry", "picture"),
    ("campaigns_campaign", "cover"),
    ("campaigns_feedentry", "picture"),
    ("campaigns_feedentry", "portrait"),
)


def of_map(picture: dict[str, Any]) -> Iterator[str]:
    """Its files, within its campaign's folder."""
    for name in (*tiles.boxes(picture["width"], picture["height"]), tiles.THUMBNAIL):
        yield f"maps/{picture['key']}/{name}.webp"


def named_in(path: Path) -> set[str]:
    """In plain SQL, since a backup may be of another version's database."""
    with closing(sqlite3.connect(path)) as database:
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}

        def rows(table: str, columns: str) -> list[Any]:
            query = f"SELECT DISTINCT {columns} FROM {table}"
            return database.execute(query).fetchall() if table in tables else []

        plain = rows("characters_character", "portrait") + rows("campaigns_pin", "picture")
        plain += rows("campaigns_page", "picture")
        plain += rows("campaigns_illustration", "picture")
        for table, column in _LATER_COLUMNS:
            if column in {row[1] for row in database.execute(f"PRAGMA table_info({table})")}:
                plain += rows(table, column)
        maps = rows("combat_geometry", "campaign_id, json_extract(board, '$.data.picture')")
        states = rows("campaigns_campaign", "id, purging")
    # A campaign that is half imported or half deleted has only some of its files.
    unfinished = {key for key, purging in states if purging}
    names = {name for (name,) in plain if name} | {
        f"{campaign}/{name}"
        for campaign, picture in maps
        if picture
        for name in of_map(json.loads(picture))
    }
    return {name for name in names if name.partition("/")[0] not in unfinished}


def require_folder() -> None:
    """For when pictures are wanted. A server that has never had one has no such folder."""
    if not Path(settings.MEDIA_ROOT).is_dir():
        raise CommandError(
            f"The folder of pictures, {settings.MEDIA_ROOT}, is missing, so nothing was written. "
            "Is its disk mounted? If the pictures are lost, make an empty folder there."
        )


def report(done: str, missing: Sequence[str]) -> None:
    """Prints what was done, or fails with that and the pictures that it lacks."""
    if missing:
        raise CommandError(f"{done}, but {lack(missing)}", returncode=INCOMPLETE)
    print(done)


def lack(missing: Sequence[str]) -> str:
    names = ", ".join(missing[:_MOST_NAMED])
    if len(missing) > _MOST_NAMED:
        names += f" and {len(missing) - _MOST_NAMED:,} more"
    return f"these pictures are missing from {settings.MEDIA_ROOT}: {names}."
