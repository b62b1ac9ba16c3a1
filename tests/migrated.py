"""An empty SQLite database, which is migrated again only when a migration has changed."""

import hashlib
import inspect
import tempfile
from pathlib import Path

from django.db.migrations.loader import MigrationLoader

from characters import triggers
from tests.server import run
from winterwynd.server.environment import DATABASE


def database(folder):
    """The file to copy, which is kept in that folder between runs."""
    path = folder / f"{_version()}.sqlite3"
    if not path.exists():
        # Made aside and then renamed, since several workers may be at it at once.
        with tempfile.TemporaryDirectory(dir=folder) as data:
            result = run("manage", "--data", data, "migrate")
            assert result.returncode == 0, result.stderr
            Path(data, DATABASE).replace(path)
    return path


def _version():
    migrations = MigrationLoader(None).disk_migrations
    modules = [inspect.getmodule(migrations[key]) for key in sorted(migrations)]
    sources = [(each.__name__, inspect.getsource(each)) for each in (*modules, triggers)]
    return hashlib.sha256(repr(sources).encode()).hexdigest()[:16]
