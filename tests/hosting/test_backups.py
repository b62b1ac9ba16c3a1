import errno
import itertools
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import zipfile
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.db import connection

from tests.campaigns.posts import post_picture
from tests.cast import client_for
from tests.server import Server, Visitor, environment, run
from tests.winterwynd.rich import enrich
from tests.winterwynd.test_live import Table
from tests.winterwynd.test_serve import one_line
from winterwynd.server import backups, files, renames, restoring

DATABASE = "winterwynd.sqlite3"
FROST = "(SELECT id FROM campaigns_campaign WHERE name = 'The Long Frost')"


def sql(data, statement):
    with closing(sqlite3.connect(data / "winterwynd.sqlite3")) as database, database:
        database.execute(statement)


def test_a_backup_taken_during_play_is_brought_back(serve, stack, tmp_path):
    server = serve()
    table, backup, done = Table(server, stack), tmp_path / "backup.zip", threading.Event()
    table.write(table.gm, "post/", text="Before")
    picture = server.data / "uploads/a/b.webp"
    picture.parent.mkdir(parents=True)
    picture.write_text("pixels")

    def chatter():
        while not done.wait(0.05):
            table.write(table.gm, "post/", text="During")

    (talker := threading.Thread(target=chatter)).start()
    taken = run("backup", backup, "--data", server.data)
    done.set()
    talker.join()
    assert taken.returncode == 0
    table.write(table.gm, "post/", text="Afterwards")

    assert "there already" in one_line(run("backup", backup, "--data", server.data))
    assert "Stop the server first" in one_line(run("restore", backup, "--data", server.data))
    server.kill()
    picture.unlink()
    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-99])
    assert "damaged" in one_line(run("restore", tmp_path / "cut.zip", "--data", server.data))
    assert "What was there before" in run("restore", backup, "--data", server.data).stdout

    server.start()
    log = table.gm.get(f"{table.path}log/").text
    assert ("Before" in log, "Afterwards" in log, picture.read_text()) == (True, False, "pixels")


def test_serve_copies_before_it_migrates_and_refuses_a_newer_database(serve, tmp_path):
    server = serve(from_nothing=True)
    server.stop()
    assert not (server.data / "backups").exists()
    assert run("manage", "--data", server.data, "migrate", "combat", "zero").returncode == 0
    server.start().stop()
    (copy,) = (server.data / "backups").iterdir()
    assert str(copy) in server.output

    sql(
        server.data,
        "INSERT INTO django_migrations VALUES (999, 'combat', '0099_new', '2030-01-01')",
    )
    assert "newer version" in one_line(run("serve", "--port", 0, "--data", server.data))
    run("backup", tmp_path / "newer.zip", "--data", server.data)
    assert "newer version" in one_line(
        run("restore", tmp_path / "newer.zip", "--data", server.data)
    )
    assert run("restore", copy, "--data", server.data).returncode == 0


def test_export_and_import_on_the_command_line(serve, tmp_path):
    server = serve("--demo")
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    assert "The Salt Road (" in one_line(run("export", "Salt", first, "--data", server.data))
    run("export", "the salt road", first, "--data", server.data)
    link = run("import", first, "--gm", "zee", "--data", server.data).stdout.split()[-1]
    run("export", link.split("/")[-3], second, "--data", server.data)
    assert first.read_bytes() == second.read_bytes()

    with Visitor(server.url) as zee:
        zee.get(server.demo_links["Zee"])
        download = zee.get(link.replace("people", "export"))
    second.write_bytes(download.content)
    assert zipfile.ZipFile(second).testzip() is None
    assert "cut short" in one_line(run("import", __file__, "--data", server.data))


def test_a_command_leaves_all_that_it_wrote_in_the_databases_own_file(data):
    archive = Path(__file__).parents[1] / "released/0.1.0/wynd.winterwynd.zip"
    assert run("import", archive, "--gm", "Zee", "--data", data).returncode == 0
    assert list(data.glob(f"{DATABASE}*")) == [data / DATABASE]


def test_behind_https_the_deployment_check_is_clean(tmp_path):
    arguments = ("manage", "--data", tmp_path, "check", "--deploy", "--fail-level", "WARNING")
    result = run(*arguments, WINTERWYND_URL="https://games.example.org")
    assert (result.returncode, result.stderr) == (0, "")


def run_with(fault, value, *args):
    command = [sys.executable, "-m", "tests.hosting.faults", *map(str, (fault, value, *args))]
    return subprocess.run(command, env=environment(), capture_output=True, text=True, timeout=60)


def state(data):
    """Every file's bytes and every folder, through a link too."""
    paths = {*data.rglob("*"), *(data / "uploads").rglob("*")} - {data / "in-use"}
    return {str(each.relative_to(data)): each.is_dir() or each.read_bytes() for each in paths}


def in_play(data):
    return {
        name: content
        for name, content in state(data).items()
        if not name.startswith(("backups", "before-restoring-", "uploads/.before-restoring-"))
    }


def names_in(folder):
    return [each.name for each in folder.iterdir()]


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture(scope="module")
def taken(demo_data, tmp_path_factory):
    """The demo with two portraits, and a backup of it."""
    folder = tmp_path_factory.mktemp("taken")
    data = shutil.copytree(demo_data, folder / "data", ignore=shutil.ignore_patterns("static"))
    for name in ("Zee", "Ace"):
        sql(
            data,
            f"UPDATE characters_character SET portrait = campaign_id || '/portraits/{name}.webp' "
            f"WHERE name = '{name}' AND campaign_id = {FROST}",
        )
    with closing(sqlite3.connect(data / DATABASE)) as database:
        for (name,) in database.execute("SELECT portrait FROM characters_character"):
            if name:
                put(data / "uploads" / name, name)
    assert len(list(data.rglob("*.webp"))) == 2
    assert run("backup", folder / "backup.zip", "--data", data).returncode == 0
    return folder


@pytest.fixture
def backup(taken):
    return taken / "backup.zip"


@pytest.fixture
def data(taken, tmp_path):
    """The same data later on, when its database, its key and its pictures have all changed."""
    data = shutil.copytree(taken / "data", tmp_path / "data")
    sql(data, "UPDATE campaigns_user SET username = 'Later' WHERE username = 'Keeper'")
    put(data / "secret-key", "a later key")
    put(data / "uploads/later/portraits/new.webp", "later")
    return data


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def is_restored(data, backup):
    with zipfile.ZipFile(backup) as held:
        wanted = {name: held.read(name) for name in held.namelist()}
    found = {name: content for name, content in in_play(data).items() if content is not True}
    return found.keys() - wanted.keys() == {"address"} and wanted.items() <= found.items()


def test_a_restore_keeps_what_was_there_and_is_private(data, backup):
    before = state(data)
    aside = Path(run("restore", backup, "--data", data).stdout.split()[-1])
    assert is_restored(data, backup)
    assert aside.parent == data / "backups"
    assert state(aside) == {name: before[name] for name in before if name != "address"}
    for path in (data / DATABASE, data / "secret-key", data / "backups", aside, backup):
        assert path.stat().st_mode & 0o077 == 0, path


@pytest.mark.parametrize("is_link", [False, True])
def test_a_restore_with_uploads_on_another_disk(data, backup, tmp_path, is_link):
    uploads = data / "uploads"
    if is_link:
        uploads.symlink_to(uploads.rename(tmp_path / "disk"))
    (uploads / "lost+found").mkdir()
    result = run_with("mounted", uploads, "restore", backup, "--data", data)
    assert is_restored(data, backup), result.stderr
    assert (uploads.is_symlink(), (uploads / "lost+found").is_dir()) == (is_link, True)
    assert Path(result.stdout.split()[-1], "later/portraits/new.webp").read_text() == "later"

    run("backup", tmp_path / "again.zip", "--data", data)
    assert zipfile.ZipFile(tmp_path / "again.zip").namelist() == zipfile.ZipFile(backup).namelist()


def test_a_restore_that_cannot_be_done_changes_nothing(data, backup, tmp_path):
    before, restore = state(data), ("restore", backup, "--data", data)
    assert "takes no file that large" in one_line(run_with("largest_file", 2**19, *restore))
    assert state(data) == before
    assert "busy" in one_line(run_with("mounted", data / "secret-key", *restore))
    assert state(data) == before

    (data / "uploads").rename(tmp_path / "disk")
    (data / "uploads").symlink_to(tmp_path / "unplugged")
    assert "Is its disk mounted?" in one_line(run(*restore))
    (tmp_path / "disk").rename(tmp_path / "unplugged")
    assert state(data) == before


def at_rename(number, act):
    rename, count = os.rename, itertools.count()
    return lambda *args: act() if next(count) == number else rename(*args)


def test_a_restore_is_all_or_nothing_whichever_rename_fails(data, backup, monkeypatch):
    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    before = state(data)
    for number in itertools.count():
        with monkeypatch.context() as patch, suppress(CommandError):
            patch.setattr(os, "rename", at_rename(number, fail))
            restoring.restore(backup, data)
            break
        assert state(data) == before, number
    assert number > 8
    assert is_restored(data, backup)


def killed_at_rename(number, work):
    if not (child := os.fork()):
        os.rename = at_rename(number, lambda: os._exit(9))
        try:
            work()
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


def test_a_restore_is_all_or_nothing_wherever_it_and_its_undoing_are_killed(data, backup):
    put(data / f"{DATABASE}-wal", "writes that are only in the log")
    before = state(data)
    for number in itertools.count():
        assert killed_at_rename(number, lambda: restoring.restore(backup, data))
        while killed_at_rename(1, lambda: renames.recover(data)):
            pass
        renames.clear(data / "uploads", data)
        if state(data) != before:
            break
    assert number > 8
    assert is_restored(data, backup)


def test_after_a_killed_restore_the_server_starts_on_the_old_data(data, backup):
    pictures = state(data / "uploads")
    killed = run_with("kill_at", ".restoring/secret-key", "restore", backup, "--data", data)
    assert killed.returncode == -signal.SIGKILL
    killed = run_with("kill_at", "uploads/later", "restore", backup, "--data", data)
    assert killed.returncode == -signal.SIGKILL
    (server := Server(data, [], {})).start().stop()
    assert "A restore was cut short" in server.errors()
    assert "Later" in one_line(run("reset-password", "nobody", "--data", data))
    assert (data / "secret-key").read_text() == "a later key"
    assert (state(data / "uploads"), list(data.glob(".*"))) == (pictures, [])


def test_after_a_killed_first_restore_the_server_does_not_start_empty(backup, tmp_path):
    data = tmp_path / "new"
    run_with("kill_at", ".restoring/uploads", "restore", backup, "--data", data)
    assert "cut short" in one_line(run("serve", "--port", 0, "--data", data))
    assert run("restore", backup, "--data", data).returncode == 0
    assert "Keeper" in one_line(run("reset-password", "nobody", "--data", data))


def test_serve_keeps_the_database_and_the_key_to_their_owner(serve):
    server = serve(from_nothing=True, DATABASE_URL="")
    private = [server.data / "secret-key", *server.data.glob(f"{DATABASE}*")]
    assert {path.stat().st_mode & 0o777 for path in private} == {0o600}
    server.kill()
    private = [path for path in private if path.exists()]
    for path in private:
        path.chmod(0o644)
    server.start()
    assert {path.stat().st_mode & 0o777 for path in private if path.exists()} == {0o600}


@pytest.mark.parametrize("command", [["backup"], ["export", "The Long Frost"]])
def test_missing_pictures_are_named_and_a_missing_folder_is_a_failure(data, out, command):
    next(data.rglob("Zee.webp")).unlink()
    result = run(*command, out / "some.zip", "--data", data)
    assert (result.returncode, result.stdout) == (3, "")
    assert ("Zee.webp" in result.stderr, "Ace.webp" in result.stderr) == (True, False)
    assert any(name.endswith("Ace.webp") for name in zipfile.ZipFile(out / "some.zip").namelist())

    shutil.rmtree(data / "uploads")
    assert "uploads, is missing" in one_line(run(*command, out / "none.zip", "--data", data))
    assert names_in(out) == ["some.zip"]


def test_a_restore_names_the_pictures_that_it_could_not_bring(data, tmp_path):
    result = run("restore", data / DATABASE, "--data", tmp_path / "new")
    assert (result.stdout, "Zee.webp" in result.stderr) == ("Restored.\n", True)


def test_a_backup_looks_for_every_kind_of_picture(racing_cast, settings, tmp_path):
    if connection.vendor != "sqlite":
        with pytest.raises(CommandError, match="pg_dump"):
            backups.take(tmp_path / "backup.zip")
        return
    settings.DATA_FOLDER, settings.MEDIA_ROOT = tmp_path, tmp_path / "uploads"
    (tmp_path / DATABASE).touch()
    enrich(racing_cast)
    post_picture(racing_cast.owner)
    stored = sorted(settings.MEDIA_ROOT.rglob("*.webp"))
    assert backups.take(tmp_path / "whole.zip") == []
    for path in stored:
        path.unlink()
    missing = backups.take(tmp_path / "bare.zip")
    assert [settings.MEDIA_ROOT / name for name in missing] == stored
    assert {name.split("/")[1] for name in missing} == {"portraits", "handouts", "maps", "posts"}


@pytest.mark.both_databases
def test_a_gm_is_told_what_a_download_would_lack(cast, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    enrich(cast)
    client, url = client_for(cast.gm), cast.url("campaign-export")
    assert client.get(url)["Content-Type"] == "application/zip"
    next(tmp_path.rglob("portraits/*.webp")).unlink()
    page = client.get(url)
    assert (page.status_code, page.context["missing"]) == (409, ["The portrait of Zee"])

    shutil.rmtree(settings.MEDIA_ROOT)
    page = client.get(url)
    assert page.context["missing"][1:] == [
        "The picture of the handout “Plan”",
        "The picture of the page “Town”",
        "A picture within the page “Mill”",
        "Some or all of the picture of the map “Mill”",
    ]
    assert f'href="{url}?incomplete=yes"' in page.text
    download = b"".join(client.get(f"{url}?incomplete=yes").streaming_content)
    assert "manifest.json" in zipfile.ZipFile(BytesIO(download)).namelist()


def test_on_a_read_only_disk_commands_say_so_and_a_backup_goes_elsewhere(serve, stack, out):
    server = serve(DATABASE_URL="")
    table = Table(server, stack)
    with closing(sqlite3.connect(server.data / DATABASE)) as reader:
        # While it is open the log is not emptied, so the copy holds the post only there.
        reader.execute("SELECT * FROM sqlite_master").fetchall()
        table.write(table.gm, "post/", text="The last word")
        server.kill()
        data = shutil.copytree(server.data, out.parent / "frozen")
    assert b"The last word" not in (data / DATABASE).read_bytes()
    (data / "secret-key").unlink()
    before = state(data)

    def on_it(*command):
        return run_with("read_only", data, *command, "--data", data)

    assert on_it("backup", out / "backup.zip").returncode == 0
    assert b"The last word" in zipfile.ZipFile(out / "backup.zip").read(DATABASE)
    for command in (
        ("serve", "--port", 0),
        ("backup", data / "backup.zip"),
        ("restore", out / "backup.zip"),
        ("export", "Any", out / "any.zip"),
        ("reset-password", "Keeper"),
    ):
        assert one_line(on_it(*command)).endswith(": the disk is read-only."), command
    assert (state(data), names_in(out)) == (before, ["backup.zip"])


@pytest.mark.parametrize(
    ("command", "room"), [(["backup"], 2**19), (["export", "The Long Frost"], 2**16)]
)
def test_a_file_that_does_not_fit_leaves_nothing(data, out, command, room):
    next(data.rglob("Zee.webp")).write_bytes(bytes(room))
    result = run_with("largest_file", room, *command, out / "file.zip", "--data", data)
    assert one_line(result).startswith(f"Cannot write to {out}: the disk ")
    assert names_in(out) == []


def test_what_a_killed_backup_leaves_goes_with_the_next(data, out):
    killed = run_with("kill_at", DATABASE, "backup", out / "first.zip", "--data", data)
    assert killed.returncode == -signal.SIGKILL
    assert [each.name[:17] for each in out.iterdir()] == [".winterwynd-part-"]
    with files.scratch(out) as of_another:
        (of_another / "draft").touch()
        run("backup", out / "second.zip", "--data", data)
        assert set(out.iterdir()) == {out / "second.zip", of_another}


def test_a_killed_export_leaves_nothing(data, out):
    export = ("export", "The Long Frost", out / "frost.zip", "--data", data)
    assert run_with("kill_at", "Zee.webp", *export).returncode == -signal.SIGKILL
    assert names_in(out) == []


def test_a_new_file_where_none_can_be_nameless(out, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE")
    with suppress(ZeroDivisionError), files.new_file(out / "failed") as file:
        file.write(bytes(1 // 0))
    with files.new_file(out / "whole") as file:
        file.write(b"all of it")
    assert state(out) == {"whole": b"all of it"}
    assert (out / "whole").stat().st_mode & 0o777 == 0o600


def test_the_copy_before_migrating_is_whole_or_absent(data):
    assert run("manage", "--data", data, "migrate", "sessions", "zero").returncode == 0
    serve = ("serve", "--port", 0, "--data", data)
    assert "the disk is full" in one_line(run_with("largest_file", 2**19, *serve))
    assert names_in(data / "backups") == []
    assert run_with("kill_at", DATABASE, *serve).returncode == -signal.SIGKILL
    assert list((data / "backups").glob("before-*")) == []
    Server(data, [], {}).start().stop()
    (copy,) = (data / "backups").iterdir()
    assert (copy.suffix, copy.stat().st_mode & 0o777) == (".sqlite3", 0o600)
