"""A campaign's Home, its premise and cover, and the menu that leads to other campaigns."""

import re
import sqlite3
from contextlib import closing
from io import BytesIO

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from campaigns.files import uploads
from campaigns.services import campaigns, feed, scenes
from rules.display import Row, Section, Track
from tests.campaigns.covers import give_cover
from tests.campaigns.pages import form_values, submit, words
from tests.cast import FIGHTER, client_for, picture_file, say
from tests.journal.writing import write
from winterwynd.archive import importing, missing, writing
from winterwynd.play import overview
from winterwynd.server import pictures


def home(cast, member):
    return client_for(member).get(cast.url("table"))


def cover_of(page):
    return re.search(r'id="cover">\s*<img src="([^"]+)"', page.text)[1]


def upload(size=(3000, 600)):
    return SimpleUploadedFile("lake.png", picture_file(size))


@pytest.mark.both_databases
def test_a_scene_shows_the_newest_post_that_its_reader_may_see(cast):
    hut = scenes.save(cast.gm, None, "Hut")
    say(cast.gm, "Old news.", hut)
    say(cast.gm, "*Ask* [[Mother Sable|the widow]] & <b>run</b>.", hut)
    feed.edit_post(cast.gm, say(cast.gm, "A slip.", hut), "")
    say(cast.gm, "Psst.", hut, whisper_to=cast.other)
    say(cast.gm, "Below.", scenes.save(cast.gm, None, "Cellar", cast=[cast.other], cast_only=True))

    def newest(member):
        return {scene.title: text for scene, text in overview.scenes(member)}

    assert newest(cast.owner) == {"Hut": "Ask the widow & <b>run</b>."}
    assert newest(cast.other) == newest(cast.gm) == {"Hut": "Psst.", "Cellar": "Below."}
    assert "Ask the widow &amp; &lt;b&gt;run" in home(cast, cast.owner).text


def test_open_quests_and_what_was_learned_are_each_readers_own(cast):
    write(cast.gm, "Coal", "- [x] Ask\n- [ ] Dig\n\n%%- [ ] Flee%%", kind="quest", revealed=True)
    write(cast.gm, "Won", kind="quest", state="done", revealed=True)
    write(cast.gm, "Plot", kind="quest")

    def quests(member):
        return [(q.title, q.note, q.is_hidden) for q in home(cast, member).context["quests"]]

    assert quests(cast.owner) == [("Coal", "1 of 2", False)]
    assert quests(cast.gm) == [("Coal", "1 of 3", False), ("Plot", "", True)]
    assert "Newly learned Won Coal" in words(home(cast, cast.owner))


def test_the_stash_and_health_in_brief():
    money, rope = Row("Coins", "25"), Row("Rope")
    assert overview.stash_in_brief(Section("", (money, rope, rope))) == "25 Coins, 2 things"
    assert overview.stash_in_brief(Section("", (money,))) == "25 Coins"
    tracks = [Track("", 2, 6, "bad"), Track("", 9, 6, "bad"), Track("", 2, 6)]
    assert [each.left for each in tracks] == [4, 0, 2]


def test_an_invite_shows_the_premise_and_cover_for_as_long_as_it_works(cast):
    gm, guest, invite = client_for(cast.gm), Client(), cast.campaign.invites.get()
    submit(gm, cast.url("settings"), premise="The ice sings.", cover_picture=upload())
    assert "The ice sings." in words(home(cast, cast.owner))
    page = guest.get(invite.get_absolute_url())
    assert "The ice sings." in words(page)
    assert Image.open(BytesIO(guest.get(cover_of(page)).content)).size == (2000, 400)
    gm.post(cast.url("invite-revoke", invite.token))
    assert guest.get(cover_of(page)).status_code == 404


def test_a_form_without_the_new_fields_leaves_them_alone(cast):
    give_cover(cast)
    gm, cover = client_for(cast.gm), cast.campaign.cover.name
    sent = form_values(gm.get(cast.url("settings")))
    new = ("premise", "was-premise", "cover_picture")
    old = {name: value for name, value in sent.items() if name not in new}
    gm.post(cast.url("settings"), old | {"name": "Thaw"})
    now = cast.campaign
    assert (now.name, now.premise, now.cover.name) == ("Thaw", "The ice sings.", cover)


def test_two_gms_who_change_the_premise_are_shown_both(cast):
    gm = client_for(cast.gm)
    stale = form_values(gm.get(cast.url("settings")))
    give_cover(cast)
    page = gm.post(cast.url("settings"), stale | {"premise": "Coal."})
    assert "Premise, theirs: The ice sings." in words(page)


def test_a_cover_that_is_replaced_or_dropped_leaves_the_disk(
    cast, django_capture_on_commit_callbacks
):
    give_cover(cast)
    gm, url = client_for(cast.gm), cast.url("settings")
    for change in ({"cover_picture": upload((9, 9))}, {"drop_cover": "on"}):
        was = cast.campaign.cover.name
        assert default_storage.exists(was)
        with django_capture_on_commit_callbacks(execute=True):
            submit(gm, url, **change)
        assert not default_storage.exists(was)
    assert cover_of(home(cast, cast.owner)).startswith("/looks/wolves/cover.svg")


def test_a_bad_cover_saves_nothing(cast):
    bad = SimpleUploadedFile("lake.png", b"no picture")
    page = submit(client_for(cast.gm), cast.url("settings"), premise="Coal.", cover_picture=bad)
    assert "Nothing was saved." in words(page)
    assert 'value="Coal."' in page.text
    assert cast.campaign.premise == ""


def test_an_archive_carries_the_premise_and_cover_and_names_a_lost_one(cast):
    give_cover(cast)
    file = BytesIO()
    assert writing.write(cast.campaign, file, cast.gm) == []
    copy = importing.import_campaign(cast.other.user, file).campaign
    assert copy.premise == "The ice sings."
    assert copy.cover.name.startswith(copy.pk)
    assert uploads.content(copy.cover) == uploads.content(cast.campaign.cover) != b""
    default_storage.delete(copy.cover.name)
    assert missing.described(copy, writing.write(copy, BytesIO())) == ["The campaign’s cover"]


def test_a_backup_looks_for_covers_if_its_database_has_any(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "db", isolation_level=None)) as database:
        database.execute("CREATE TABLE campaigns_campaign (id, purging)")
        assert pictures.named_in(path) == set()
        database.execute("ALTER TABLE campaigns_campaign ADD cover")
        database.execute("INSERT INTO campaigns_campaign VALUES ('c', 0, 'c/covers/a.webp')")
    assert pictures.named_in(path) == {"c/covers/a.webp"}


def test_the_menu_has_ones_other_campaigns_but_not_for_a_gm_who_looks_on(cast):
    campaigns.create_campaign(cast.owner.user, "Elsewhere Road", "wynd")
    assert "Elsewhere Road" in home(cast, cast.owner).text
    borrowed = client_for(cast.gm).get(f"/as/{cast.owner.key}{cast.url('table')}")
    assert "Elsewhere Road" not in words(borrowed)
    assert "Stop viewing" in words(borrowed)


def test_a_new_campaigns_home_offers_only_what_needs_no_party(cast):
    before = words(home(cast, cast.gm))
    assert "Write a journal page" in before
    assert "Award XP" not in before
    assert "Clocks and schemes" not in before
    cast.character(cast.owner, "Zee", FIGHTER)
    after = words(home(cast, cast.gm))
    assert "Award XP" in after
    assert "Clocks and schemes" in after
