from io import BytesIO

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError, connection

from campaigns.journal import access, limits, reading, versions
from campaigns.journal.versions import Part
from campaigns.models import Job, PageVersion
from campaigns.services import annotations, campaigns, jobs, reveals, vaults
from rules.refusal import Refusal
from tests.campaigns.pages import form_values, tags
from tests.cast import account, client_for, picture_file
from tests.journal.vaults import bring_in, downloaded, zipped
from tests.journal.writing import rewrite, secret_of, texts, write

pytestmark = pytest.mark.both_databases

WORLD = {
    "North/Inn.md": "Cold. See [[South/Inn]].",
    "South/Inn.md": "---\nwithin: '[[Town]]'\n---\nWarm.",
    "South/Town.md": "![[town.png]]\n\n[[Inn]], [[North/Inn|the other]].\n\n![[gate.png]]\n\n"
    "> [!secret]\n> A tunnel. ![[tunnel.png]]",
    "People/Orlov.md": "---\naliases: [Captain]\n---\nOf [[Town]].\n\n%%Made of clockwork.%%",
    **{
        f"art/{name}.png": picture_file((9, 9), colour)
        for name, colour in [("town", "red"), ("gate", "blue"), ("tunnel", "black")]
    },
}


def shown(member, page):
    return "".join(each.html for each in reading.passages(member, page))


def test_a_vault_is_previewed_and_arrives_hidden(cast):
    client, url = client_for(cast.gm), cast.url("journal-import")
    preview = client.post(url, {"file": zipped(WORLD)})
    assert "4 notes: 4 new" in preview.text
    assert not cast.campaign.pages.exists()

    sent = {"vault": form_values(preview)["vault"]}
    folder = Job.objects.get().upload
    assert client.post(url, sent).status_code == 302
    assert "imported already" in client.post(url, sent).text
    assert (access.pages(cast.gm).count(), access.pages(cast.owner).count()) == (4, 0)
    assert not Job.objects.exists()
    assert not default_storage.exists(folder)

    north, south, town = (
        cast.campaign.pages.get(origin__path=f"{x}.md")
        for x in ("North/Inn", "South/Inn", "South/Town")
    )
    assert south.parent == town
    links = f'<a href="{south.get_absolute_url()}">Inn</a>, <a href="{north.get_absolute_url()}">'
    assert links in shown(cast.gm, town)
    assert south.get_absolute_url() in shown(cast.gm, north)


def test_a_picture_is_only_for_those_who_read_its_passage(cast):
    town = bring_in(cast.gm, WORLD)["Town"]
    reveals.set_readers(cast.gm, town, everyone=True)
    reveals.set_readers(cast.gm, town, secret_of(town), tell=[cast.other.key])
    annotations.add_note(cast.owner, town, "![[tunnel.webp]]", shared=True)

    def pictures(member):
        found = tags(client_for(member).get(town.get_absolute_url()))
        return [attrs["src"] for _, attrs in found if "/pictures/" in attrs.get("src", "")]

    gate, tunnel = pictures(cast.other)
    assert pictures(cast.owner) == [gate]
    assert [client_for(cast.owner).get(x).status_code for x in (gate, tunnel)] == [200, 404]
    assert client_for(cast.other).get(tunnel).status_code == 200
    assert sum(name.endswith(".webp") for name in downloaded(cast.owner)) == 2


def test_importing_again_updates_and_keeps_who_knows_what(cast):
    first = "Old.\n\n%%He is made of brass and clockwork.%%\n\n%%He fears fire.%%\n\n%%Poor.%%"
    page = bring_in(cast.gm, {"Orlov.md": first})["Orlov"]
    for number in (0, 1):
        reveals.set_readers(cast.gm, page, secret_of(page, number), tell=[cast.owner.key])
    second = {
        "Vault/People/Orlov.md": "New.\n\n%%He loves Vera.%%\n\n%%Poor.%%\n\n"
        "%%He is made of iron and clockwork.%%"
    }
    (line,) = vaults.offer(cast.gm, zipped(second))[2]
    assert line.verdict == "changed"
    assert len(line.remarks) == 4
    assert list(bring_in(cast.gm, second).values()) == [page]
    seen = shown(cast.owner, page)
    assert [x in seen for x in ("New", "iron", "Vera", "Poor", "fire")] == [1, 1, 0, 0, 0]
    assert not access.pages(cast.other).exists()


def test_a_note_that_has_not_changed_leaves_its_page_alone(cast):
    rewrite(cast.gm, bring_in(cast.gm, WORLD)["Orlov"], "Edited here.")
    before = PageVersion.objects.count()
    assert texts(bring_in(cast.gm, WORLD)["Orlov"]) == [("Edited here.", False)]
    assert PageVersion.objects.count() == before


def test_what_was_made_a_secret_here_stays_one(cast):
    page = bring_in(cast.gm, {"A.md": "Kind.\n\nA spy.\n\nPaid."})["A"]
    rewrite(cast.gm, page, parts=(Part("Kind."), Part("A spy.\n\nPaid.", secret=True)))
    bring_in(cast.gm, {"A.md": "Very kind.\n\nA spy.\n\nTall."})
    assert texts(page) == [("Very kind.", False), ("A spy.", True), ("Tall.", False)]


def test_words_that_were_made_a_secret_within_a_paragraph_stay_one(cast):
    page = bring_in(cast.gm, {"A.md": "Kind. She lies."})["A"]
    rewrite(cast.gm, page, "Kind. %%She lies.%%")
    bring_in(cast.gm, {"A.md": "Very kind. She lies."})
    assert texts(page) == [("Very kind.", False), ("She lies.", True)]


def test_the_gms_download_comes_back_the_same(cast):
    town = bring_in(cast.gm, WORLD)["Town"]
    quest = write(
        cast.gm,
        "Who/what: 100%% #1?",
        "- [x] Ask [[Captain]] and [[Nobody]]\n\n%%[[Orlov|He]] lies.%%\n\nEnd.",
        kind="quest",
        state="done",
        other_names=("No", "a, b"),
        parent=town.key,
        picture=BytesIO(picture_file((9, 9))),
    )
    bring_in(cast.gm, {"Places/Mill.md": "![[a.png]]\n\nOld.", "a.png": picture_file((9, 9))})
    annotations.mark(cast.gm, town, quest, (10, 20))
    annotations.add_note(cast.gm, town, "Mine alone.", shared=False)
    reveals.set_readers(cast.gm, quest, secret_of(quest), tell=[cast.owner.key])
    vault = downloaded(cast.gm)

    def journal(gm):
        return sorted(
            (
                *(x.title, x.kind, x.state, x.other_names, str(x.parent), texts(x)),
                *(bool(x.picture), sorted(map(str, x.illustrations.all()))),
                [(m.target.title, m.x, m.y) for m in x.markers.all()],
            )
            for x in access.pages(gm)
        )

    before = [(versions.of(x), x.picture.name) for x in access.pages(cast.gm)]
    assert {x.verdict for x in vaults.offer(cast.gm, zipped(vault))[2]} == {"the same"}
    bring_in(cast.gm, vault)
    assert [(versions.of(x), x.picture.name) for x in access.pages(cast.gm)] == before
    assert downloaded(cast.gm) == vault

    far = campaigns.create_campaign(account("Far"), "Thaw", cast.game.key)
    bring_in(far, vault)
    assert journal(far) == journal(cast.gm)


def test_a_players_download_does_not_change_with_what_is_hidden(cast):
    text = "Serves [[Mother Sable|a lady]].\n\n%%Told.%%\n\nTall."
    orlov = bring_in(cast.gm, {"Traitors/Orlov.md": text})["Orlov"]
    reveals.set_readers(cast.gm, orlov, secret_of(orlov), tell=[cast.owner.key])
    before = downloaded(cast.owner)
    assert list(before) == ["Notes/Orlov.md"]
    assert before["Notes/Orlov.md"].endswith(b"Serves a lady.\n\n> [!secret]\n> Told.\n\nTall.\n")

    more = {"Traitors/Orlov.md": f"{text}\n\n%%![[town.png]]%%", "Mother Sable.md": "[[Orlov]]"}
    sable = bring_in(cast.gm, WORLD | more)["Mother Sable"]
    rewrite(cast.gm, orlov, parent=sable.key)
    annotations.add_note(cast.gm, orlov, "Mine.", shared=False)
    write(cast.other, "Theirs")
    assert downloaded(cast.owner) == before


def test_a_gm_never_downloads_what_a_player_keeps_private(cast):
    page = write(cast.gm, "Town", revealed=True)
    write(cast.owner, "Diary", "Xyzzy")
    annotations.add_note(cast.owner, page, "Xyzzy", shared=False)
    assert str(downloaded(cast.owner)).count("Xyzzy") == 2
    assert "Xyzzy" not in str(downloaded(cast.gm))
    assert "Xyzzy" not in str(downloaded(cast.owner, f"/as/{cast.owner.key}", by=cast.gm))


def test_a_vault_that_does_not_fit_changes_nothing(cast, monkeypatch):
    monkeypatch.setattr(limits, "MOST_PAGES", 4)
    key, _, _ = vaults.offer(cast.gm, zipped(WORLD))
    write(cast.gm, "One more")
    with pytest.raises(Refusal, match="5 pages"):
        vaults.accept(cast.gm, key)
    assert (cast.campaign.pages.count(), Job.objects.count()) == (1, 0)


def test_an_import_that_is_interrupted_is_finished_later(cast, monkeypatch):
    monkeypatch.setattr(vaults, "_STEP_SECONDS", 0)
    key, _, _ = vaults.offer(cast.gm, zipped(WORLD))

    def fail_at_the_town(execute, sql, values, *rest):
        if sql.startswith('INSERT INTO "campaigns_page"') and "Town" in values:
            raise OperationalError("database is locked")
        return execute(sql, values, *rest)

    with connection.execute_wrapper(fail_at_the_town), pytest.raises(OperationalError):
        vaults.accept(cast.gm, key)
    assert cast.campaign.pages.count() == 2
    with pytest.raises(Refusal, match="still going on"):
        vaults.offer(cast.gm, zipped(WORLD))
    assert not vaults.resume()

    jobs.give_up_all()
    assert not jobs.sweep()
    assert vaults.resume()
    assert (cast.campaign.pages.count(), Job.objects.count()) == (4, 0)
    assert cast.campaign.pages.get(title="Town").illustrations.count() == 2


def test_a_preview_that_is_left_is_removed(cast):
    vaults.offer(cast.gm, zipped(WORLD))
    key, _, _ = vaults.offer(cast.gm, zipped(WORLD))
    folder = Job.objects.get().upload
    assert not jobs.sweep()
    jobs.give_up_all()
    assert jobs.sweep()
    assert not default_storage.exists(folder)
    with pytest.raises(Refusal, match="run out"):
        vaults.accept(cast.gm, key)
