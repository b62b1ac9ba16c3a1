"""What people meet while SQLite is locked, or the disk is full."""

import errno
import sqlite3
from contextlib import closing, contextmanager

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from campaigns.files import uploads
from campaigns.models import Bookmark, Job
from campaigns.services import bookmarks
from tests.campaigns.pages import form_values
from tests.cast import client_for, picture_file, say, send
from winterwynd.server import strain


@contextmanager
def locked():
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def pragma(name, value):
    with connection.cursor() as cursor:
        (usual,) = cursor.execute(f"PRAGMA {name}").fetchone()
        cursor.execute(f"PRAGMA {name} = {value}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA {name} = {usual}")


if connection.vendor == "sqlite":

    def test_a_page_is_read_while_another_writes_and_its_bookmark_follows(racing_cast):
        cast, reader = racing_cast, client_for(racing_cast.other)
        say(cast.owner, "Anyone there? @Sam")
        scene = cast.campaign.scenes.get(is_table=True).get_absolute_url()
        with locked():
            assert "Anyone there?" in reader.get(scene).text
        assert not Bookmark.objects.filter(member=cast.other).exists()
        assert cast.other.notices.get().waiting
        bookmarks.store_waiting()
        assert not cast.other.notices.get().waiting
        assert Bookmark.objects.get(member=cast.other).entry.text == "Anyone there? @Sam"

    def test_a_wait_that_runs_out_says_busy_and_keeps_what_was_typed(racing_cast):
        cast, client = racing_cast, client_for(racing_cast.gm)
        typed = {"title": "The cellar", "description": 'Damp.\n<"Dark">'}
        with locked(), pragma("busy_timeout", 0):
            partial = send(client, cast.url("post"), text="Hello")
            whole = client.post(cast.url("scene-new"), typed)
        assert (partial.status_code, partial.text) == (503, strain.BUSY)
        assert (whole.status_code, strain.BUSY in whole.text) == (503, True)

        kept = form_values(whole)
        client.post(cast.url("scene-new"), kept)
        assert cast.campaign.scenes.get(title="The cellar").description == typed["description"]

    @pytest.mark.parametrize("fault", [("max_page_count", 1), ("query_only", 1)])
    def test_a_database_that_cannot_grow_says_so_and_can_still_be_read(racing_cast, fault):
        cast, client = racing_cast, client_for(racing_cast.gm)
        say(cast.owner, "Anyone there?")
        connection.cursor().execute("VACUUM")
        with pragma(*fault):
            refused = send(client, cast.url("post"), text="word " * 3900)
            assert "Anyone there?" in client.get(cast.url("table")).text
        assert (refused.status_code, refused.text) == (503, strain.FULL)
        bookmarks.store_waiting()


def test_a_picture_that_finds_no_room_says_so(cast, monkeypatch):
    def full(name, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(uploads, "store", full)
    portrait = SimpleUploadedFile("a.png", picture_file((9, 9)))
    reply = send(client_for(cast.owner), cast.url("portrait-set", cast.zee.key), portrait=portrait)
    assert (reply.status_code, reply.text, Job.objects.count()) == (503, strain.FULL, 0)
