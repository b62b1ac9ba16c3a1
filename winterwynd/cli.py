"""The `winterwynd` command. It chooses the data folder first, since Django's settings need it."""

import argparse
import atexit
import gc
import os
import secrets
import sqlite3
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from io import TextIOWrapper
from keyword import iskeyword
from pathlib import Path

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import DatabaseError, connections
from platformdirs import user_data_path

from rules.games import GAMES
from rules.refusal import Refusal
from winterwynd.server import disks, environment

# These read a file and nothing else, so they need no settings and make no data folder.
_STANDALONE = ("check-map", "check-catalogue", "check-journal")
# These may be what rescues the data from a disk that is full or read-only.
_READERS = ("backup", "export", "manage")
# These sign nothing, so they must not make a key where there is none.
_KEYLESS = ("backup", "export", "restore")


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser("winterwynd", description="A tabletop that knows the rules.")
    root.add_argument("--version", action="version", version=version("winterwynd"))
    commands = root.add_subparsers(dest="command", required=True)
    data = argparse.ArgumentParser(add_help=False)
    data.add_argument(
        "--data",
        metavar="DIR",
        help="where the data lives (default: WINTERWYND_DATA, else your user data folder)",
    )

    serve = commands.add_parser("serve", parents=[data], help="run the server")
    serve.add_argument("--demo", action="store_true", help="with a campaign to try")
    serve.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    serve.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    serve.add_argument("--workers", type=int, default=1, help="default: %(default)s")

    reset = commands.add_parser(
        "reset-password", parents=[data], help="print a link that sets an account's password"
    )
    reset.add_argument("name", help="the account's name")

    delete = commands.add_parser(
        "delete-account", parents=[data], help="delete an account for good"
    )
    delete.add_argument("name", help="the account's name")

    export = commands.add_parser("export", parents=[data], help="write a campaign's archive")
    export.add_argument("campaign", help="its name, or the key in its address")
    export.add_argument("file", type=Path, nargs="?", help="default: named for the campaign")
    imported = commands.add_parser("import", parents=[data], help="add a campaign from an archive")
    imported.add_argument("file", type=Path)
    imported.add_argument("--gm", metavar="NAME", help="default: the server's first account")

    backup = commands.add_parser("backup", parents=[data], help="copy everything, during play too")
    backup.add_argument("file", type=Path, nargs="?", help="default: named for the time")
    restore = commands.add_parser("restore", parents=[data], help="bring a backup back")
    restore.add_argument("file", type=Path)

    manage = commands.add_parser("manage", parents=[data], help="run one of Django's commands")
    manage.add_argument("arguments", nargs=argparse.REMAINDER)

    check_map = commands.add_parser("check-map", help="read a Universal VTT file, and print JSON")
    check_map.add_argument("file", type=Path)

    check_journal = commands.add_parser(
        "check-journal", help="read a zip of Markdown notes, and print JSON"
    )
    check_journal.add_argument("file", type=Path)

    check_catalogue = commands.add_parser(
        "check-catalogue", help="read a spreadsheet of gear or foes, and print JSON"
    )
    check_catalogue.add_argument("file", type=Path)
    check_catalogue.add_argument("--game", required=True, choices=GAMES)
    check_catalogue.add_argument("--kind", help="such as gear, if the columns leave it in doubt")
    return root


def main(argv: Sequence[str] | None = None) -> None:
    # Starting makes many objects and little garbage.
    gc.set_threshold(50_000)
    options = parser().parse_args(argv)
    if isinstance(sys.stdout, TextIOWrapper):
        # A Windows console's code page lacks most of the letters that a name can have.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if options.command not in _STANDALONE:
            set_up_django(options)
        name = options.command.replace("-", "_")
        if iskeyword(name):
            name += "_"
        import_module(f"winterwynd.commands.{name}").run(options)
    except (CommandError, ImproperlyConfigured, Refusal) as error:
        print(error, file=sys.stderr)
        sys.exit(getattr(error, "returncode", 1))
    except (DatabaseError, sqlite3.Error) as error:
        # SQLite's own words for a disk that it cannot write to seldom say so.
        is_sqlite = settings.configured and not os.environ.get("DATABASE_URL")
        if is_sqlite and (cause := disks.trouble(settings.DATA_FOLDER)):
            sys.exit(f"Cannot use the database in {settings.DATA_FOLDER}: {cause}.")
        sys.exit(f"Cannot use the database: {' '.join(str(error).split())}")
    except OSError as error:
        sys.exit(f"Cannot use {error.filename or 'that'}: {error.strerror or error}.")
    except KeyboardInterrupt:
        if options.command != "serve":
            sys.exit("Stopped before the end.")


def set_up_django(options: argparse.Namespace) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "winterwynd.settings"
    if options.command == "serve":
        os.environ["WINTERWYND_RUN_KEY"] = secrets.token_urlsafe()
        os.environ.pop("WINTERWYND_DEBUG", None)
        if options.demo:
            os.environ.pop("DATABASE_URL", None)
            options.data = options.data or str(user_data_path("winterwynd-demo", appauthor=False))
    if options.data:
        os.environ["WINTERWYND_DATA"] = options.data
    if options.command in _KEYLESS:
        os.environ["WINTERWYND_SECRET_KEY"] = secrets.token_urlsafe()
    if options.command == "manage":
        os.umask(0o077)  # It can make the database, or a dump of it.
    if options.command not in _READERS:
        disks.require_room(environment.data_folder())
    django.setup()
    # What has been imported is not searched for garbage again, even at the exit. So nothing else
    # would close the database, which is when SQLite empties its log into it.
    gc.freeze()
    atexit.register(connections.close_all)
