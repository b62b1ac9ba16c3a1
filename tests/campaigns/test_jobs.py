"""Long work is never seen half done, and leaves nothing behind when it is cut off."""

from io import BytesIO
from itertools import count
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.files import uploads
from campaigns.models import Campaign, Job
from campaigns.services import campaigns, jobs, purging
from characters.services import profile
from combat.services import maps
from rules.refusal import Refusal
from tests.cast import Cast, account, client_for, picture_file
from tests.combat.map_files import vtt
from tests.winterwynd.rich import enrich
from winterwynd.archive import importing, reading, writing

pytestmark = pytest.mark.both_databases


class Killed(BaseException):
    pass


def kill_at(monkeypatch, module, name, call):
    """As if the process died there: nothing gets the chance to clean up."""
    real, calls = getattr(module, name), count(1)

    def dying(*args, **kwargs):
        if next(calls) == call:
            raise Killed
        return real(*args, **kwargs)

    monkeypatch.setattr(module, name, dying)
    monkeypatch.setattr(jobs, "_abandon", lambda job: None)


def restart(monkeypatch):
    monkeypatch.undo()
    assert not jobs.sweep(), "it could still be running in another process"
    jobs.give_up_all()
    while jobs.sweep():
        pass


def everything(settings):
    ours = (apps.get_app_config(name) for name in ("campaigns", "characters", "combat"))
    models = [m for app in ours for m in app.get_models(include_auto_created=True)]
    rows = {m.__name__: m.objects.count() for m in models if m.__name__ not in ("Ring", "User")}
    return rows, {path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file()}


@pytest.fixture
def archive(cast):
    enrich(cast)
    writing.write(cast.campaign, file := BytesIO())
    return file


@pytest.mark.parametrize("step", [1, 2, 8, 13, 19])
@pytest.mark.slow
def test_an_import_that_is_cut_off_is_never_seen_and_then_removed(
    archive, step, monkeypatch, settings
):
    far, before = account("Far"), everything(settings)
    kill_at(monkeypatch, jobs, "step", step)
    with pytest.raises(Killed):
        importing.import_campaign(far, archive)

    assert everything(settings) != before
    assert not far.memberships.exists()
    assert client_for(far).get("/progress/").json()["doing"] == "Saving"
    assert client_for(account("Nosy")).get("/progress/").json() == {}
    restart(monkeypatch)
    assert everything(settings) == before


def test_an_import_in_the_smallest_steps_gives_the_same_campaign(cast, archive, monkeypatch):
    monkeypatch.setattr(reading, "_BATCH_BYTES", 1)
    gm = importing.import_campaign(account("Far"), archive)
    writing.write(gm.campaign, again := BytesIO())
    assert again.getvalue() == archive.getvalue()
    assert not Campaign.objects.filter(purging=True).exists()
    assert not Job.objects.exists()


def test_an_import_that_was_taken_for_dead_stops(archive, monkeypatch, settings):
    far, before, store = account("Far"), everything(settings), uploads.store

    def slow(name, content):
        jobs.give_up_all()
        jobs.sweep()
        store(name, content)

    monkeypatch.setattr(uploads, "store", slow)
    with pytest.raises(Refusal, match="interrupted"):
        importing.import_campaign(far, archive)
    assert everything(settings) == before


@pytest.mark.parametrize("step", [1, 9, 40])
def test_a_deletion_that_is_cut_off_is_finished(db, step, monkeypatch, settings):
    Cast("Far ").fight()
    before, cast = everything(settings), Cast()
    enrich(cast)
    monkeypatch.setattr(purging, "BATCH", 2)
    kill_at(monkeypatch, jobs, "step", step)
    with pytest.raises(Killed):
        campaigns.purge(cast.campaign)

    assert client_for(cast.gm).get(cast.url("table")).status_code == 404
    restart(monkeypatch)
    assert everything(settings) == before


def test_the_files_of_an_upload_that_is_cut_off_are_removed(cast, monkeypatch, settings):
    maps.import_file(cast.gm, "Kept", BytesIO(vtt()))
    zee, before = cast.zee, everything(settings)
    kill_at(monkeypatch, uploads, "store", 2)
    kill_at(monkeypatch, profile, "writing", 1)
    with pytest.raises(Killed):
        maps.import_file(cast.gm, "Mill", BytesIO(vtt()))
    with pytest.raises(Killed):
        profile.set_portrait(cast.owner, zee, SimpleUploadedFile("a", picture_file((9, 9))))

    assert len(everything(settings)[1] - before[1]) == 2
    restart(monkeypatch)
    assert everything(settings) == before
