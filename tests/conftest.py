import gc
import os
import shutil
import uuid
from contextlib import ExitStack
from urllib.parse import urlsplit

import psycopg
import pytest
from django.db import connection

from campaigns.keys import new_key
from campaigns.live import broadcast
from campaigns.models import Campaign
from tests import migrated, mocks
from tests.cast import Cast
from tests.server import Server
from tests.snapshot import Snapshot
from winterwynd.server import rates
from winterwynd.server.environment import DATABASE

# These count as marked `both_databases`, and so does every test that really commits.
ON_BOTH_DATABASES = (
    "tests/released/",
    "tests/upgrades/",
    "tests/combat/test_every_game.py::test_every_offer_of_a_fight_draws_and_survives_nonsense",
)
# These count as marked `slow`, and so does every test with a browser or a server process.
SLOW = ("tests/released/test_releases.py::test_a_database_opens_whole", "tests/hosting/")
SLOW_FIXTURES = {"chromium", "serve", "empty_data"}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="a skipped test is a failed one")


def pytest_configure():
    # At Python's own threshold, an eighth of the tests' time went on looking for garbage.
    gc.set_threshold(100_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(ON_BOTH_DATABASES) or "transactional_db" in item.fixturenames:
            item.add_marker("both_databases")
        if item.nodeid.startswith(SLOW) or SLOW_FIXTURES & {*item.fixturenames}:
            item.add_marker("slow")
    yield
    # Slow tests go first, so that no worker is left with one at the end. The browser's stay
    # together, to share one browser and one server.
    items.sort(
        key=lambda item: ("chromium" not in item.fixturenames, not item.get_closest_marker("slow"))
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skips are forbidden. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def migrated_database(pytestconfig):
    return migrated.database(pytestconfig.cache.mkdir("migrated"))


@pytest.fixture(scope="session")
def django_db_keepdb(request, django_db_keepdb, django_db_modify_db_settings):
    """On SQLite, Django finds its test database made already."""
    if connection.vendor != "sqlite":
        return django_db_keepdb
    ready = request.getfixturevalue("migrated_database")
    shutil.copyfile(ready, connection.settings_dict["TEST"]["NAME"])
    return True


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    rates.limiter.storage.reset()


@pytest.fixture(scope="session")
def first_cast(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        return Snapshot(Cast)


@pytest.fixture
def cast(first_cast, db, settings):
    cast = first_cast.restored()
    # Neither its uploads nor the caches, which go by its stamps, may outlast a test.
    shutil.rmtree(settings.MEDIA_ROOT, ignore_errors=True)
    stamps = {"stamp": new_key(), "rules_stamp": new_key()}
    Campaign.objects.update(**stamps)
    for member in (cast.gm, cast.owner, cast.other):
        vars(member.campaign).update(stamps)
    return cast


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def broadcasts(monkeypatch):
    heard = []
    monkeypatch.setattr(broadcast, "send", heard.append)
    return heard


@pytest.fixture
def discord():
    with mocks.Discord() as server:
        yield server


@pytest.fixture
def smtp():
    server = mocks.Mail()
    yield server
    server.stop()


@pytest.fixture
def racing_cast(transactional_db):
    """For tests whose threads must see each other's commits."""
    return Cast()


@pytest.fixture
def database_url():
    """An empty PostgreSQL database if the suite is running on one, else nothing."""
    url = os.environ.get("TEST_DATABASE_URL")
    if not url:
        yield ""
        return
    name = f"served_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield urlsplit(url)._replace(path=name).geturl()
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def empty_data(migrated_database, tmp_path_factory):
    """A data folder to copy, as a first start leaves it: migrated, with its static files."""
    folder = tmp_path_factory.mktemp("empty")
    shutil.copyfile(migrated_database, folder / DATABASE)
    Server(folder, [], {}).start().stop()
    return folder


@pytest.fixture(scope="session")
def demo_data(empty_data, tmp_path_factory):
    """The same, with the demo's campaigns."""
    folder = shutil.copytree(empty_data, tmp_path_factory.mktemp("demo") / "data")
    Server(folder, ["--demo"], {}).start().stop()
    return folder


@pytest.fixture
def serve(request, tmp_path, database_url):
    """Starts real `winterwynd serve` processes, which share one data folder.

    That begins as a copy of a ready one, unless the test has made it or asks `from_nothing`.
    """
    data, started = tmp_path / "data", []

    def start(*args, from_nothing=False, **environment):
        environment = {"DATABASE_URL": database_url, **environment}
        if not (from_nothing or data.exists()):
            ready = request.getfixturevalue("demo_data" if "--demo" in args else "empty_data")
            shutil.copytree(ready, data)
        started.append(Server(data, args, environment))
        return started[-1].start()

    yield start
    for server in started:
        server.stop()
        assert "Traceback" not in server.errors(), server.errors()
