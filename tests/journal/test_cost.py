"""SQLite counts its own steps, which is the same on every machine."""

import pytest
from django.db import connection

from benchmarks import journals
from tests.cast import Cast, client_for

# PostgreSQL has no such count. The benchmark's `journal` measures both.
__test__ = connection.vendor == "sqlite"


@pytest.mark.slow
def test_the_databases_work_does_not_follow_the_size_of_the_campaign(db):
    def work(size):
        cast = Cast(str(size))
        urls = journals.fill(cast.gm, size, 4 * size)
        return {
            (name, member.role): effort(client_for(member), url)
            for name, url in urls.items()
            for member in (cast.gm, cast.owner)
        }

    small, large = work(140), work(560)
    assert {key: (n, large[key]) for key, n in small.items() if large[key] > 1.5 * n + 200} == {}


def effort(client, url):
    client.get(url)
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    try:
        assert client.get(url).status_code == 200
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(steps)
