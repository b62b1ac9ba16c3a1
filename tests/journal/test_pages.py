from dataclasses import replace
from io import BytesIO

import pytest

from campaigns.journal import access, history, reading, secrets, versions
from campaigns.journal.versions import Part
from campaigns.models import Webhook
from campaigns.services import annotations, members, pages, reveals, scenes
from characters.services import undo
from rules.refusal import Refusal
from tests.campaigns.pages import form_values, tags, words
from tests.cast import account, client_for, picture_file, say, send
from tests.journal.writing import rewrite, secret_of, texts, write
from tests.winterwynd.test_archive import exported, imported, unpacked
from winterwynd.play import account_deletion

pytestmark = pytest.mark.both_databases


def read(member, page, part=""):
    return client_for(member).get(page.get_absolute_url() + part)


def leads_to(response, page):
    found = tags(response)
    start = next(n for n, (_, attrs) in enumerate(found) if attrs.get("id") in ("passages", "feed"))
    return any(attrs.get("href") == page.get_absolute_url() for _, attrs in found[start:])


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("A %%b%% c.\n\nD.", [("A c.", False), ("b", True), ("D.", False)]),
        ("A.\n\n> [!Secret]- B\n> c\n\nD.", [("A.", False), ("B\nc", True), ("D.", False)]),
        ("A.\n> [!secret]\n> b\nlazy", [("A.", False), ("b\nlazy", True)]),
        ("A. %%never closed\n\nb", [("A.", False), ("never closed\n\nb", True)]),
        ("`%%` and\n\n```\n%%x%%\n```", [("`%%` and\n\n```\n%%x%%\n```", False)]),
        (secrets.as_callout("a\n\n- b"), [("a\n\n- b", True)]),
    ],
)
def test_secrets_are_found_in_a_text(text, parts):
    assert list(secrets.split(text)) == parts


def test_a_page_and_each_secret_are_revealed_to_whom_the_gm_chooses(cast):
    page = write(cast.gm, "Orlov", "A captain. %%Clockwork.%%\n\n%%Afraid.%%")
    assert read(cast.owner, page).status_code == 404

    send(
        client_for(cast.gm),
        cast.url("page-reveal", page.key),
        secret=secret_of(page),
        tell=cast.owner.key,
    )
    assert read(cast.other, page).status_code == 404
    reveals.set_readers(cast.gm, page, everyone=True)
    found = [
        [x in read(m, page).text for x in ("captain", "Clockwork", "Afraid")]
        for m in (cast.gm, cast.owner, cast.other)
    ]
    assert found == [[True] * 3, [True, True, False], [True, False, False]]
    assert [each.title for each in reading.newly_learned(cast.other)] == ["Orlov"]

    reveals.set_readers(cast.gm, page, hide_from=[cast.other.key])
    assert [read(m, page).status_code for m in (cast.owner, cast.other)] == [200, 404]


def test_a_reveal_is_on_the_record_and_taking_it_back_takes_its_title_too(cast):
    page, client = write(cast.gm, "Mother Sable", revealed=True), client_for(cast.owner)
    assert "Mother Sable" in client.get(cast.url("log")).text
    undo.take_back(cast.gm, cast.campaign.commands.get(kind="reveal").key)
    assert "Mother Sable" not in client.get(cast.url("log")).text
    assert (read(cast.owner, page).status_code, reading.newly_learned(cast.owner)) == (404, [])


def test_showing_a_page_reaches_its_scene_alone_with_its_picture(cast, broadcasts):
    cellar = scenes.save(cast.gm, None, "Cellar", "", [cast.owner], cast_only=True)
    page = write(cast.gm, "Receipt", "Burnt. %%Forged.%%", picture=BytesIO(picture_file((9, 9))))
    reveals.show(cast.gm, page, cellar)

    (shown,) = (each for each in broadcasts if each.gesture)
    assert (shown.everyone, shown.members) == (False, [cast.owner.key])
    assert words(read(cast.owner, page, "shown/")) == "ReceiptClose Burnt."
    assert f"{page.key}/picture/" in client_for(cast.owner).get(cellar.get_absolute_url()).text
    assert [read(m, page, "picture/").status_code for m in (cast.owner, cast.other)] == [200, 404]


def test_a_link_keeps_its_words_and_its_page_through_a_rename(cast):
    early = write(cast.gm, "Rumours", "Ask [[the captain|him]].", revealed=True)
    orlov = write(cast.gm, "Orlov", other_names=("The Captain",), revealed=True)
    say(cast.owner, "Where is [[orlov]]?")
    rewrite(cast.gm, orlov, title="Vera", other_names=())

    page, log = read(cast.owner, early), client_for(cast.owner).get(cast.url("log"))
    assert (leads_to(page, orlov), ">him</a>" in page.text, ">orlov</a>" in log.text) == (True,) * 3
    mentions = [(each.title, each.note) for each in reading.mentions(cast.owner, orlov)]
    assert mentions == [("Rumours", ""), ("The table", "1 post")]


def test_a_link_to_no_page_offers_the_gm_to_make_it(cast):
    page = write(cast.gm, "Rumours", "Ask [[Björn & Sons]].", revealed=True)
    assert "new/?title=Bj%C3%B6rn+%26+Sons" in read(cast.gm, page).text
    assert '<span class="no-page">Björn &amp; Sons</span>' in read(cast.owner, page).text


def test_two_editors_lose_nothing(cast):
    page = write(cast.gm, "Mill", "One.\n\nTwo.\n\nThree.")
    base, start = page.versions.last().key, versions.of(page)

    def save(text, *more, **fields):
        parts = (replace(start.parts[0], text=text), *more)
        return pages.save(cast.gm, page, replace(start, parts=parts, **fields), base=base)[1]

    assert save("Uno.\n\nTwo.\n\nThree.", Part("Rats.", secret=True), title="Old mill") == []
    assert save("One.\n\nTwo.\n\nDrei.") == []
    page.refresh_from_db()
    assert (page.title, texts(page)) == (
        "Old mill",
        [("Uno.\n\nTwo.\n\nDrei.", False), ("Rats.", True)],
    )
    assert "both versions" in save("Eins.\n\nTwo.\n\nThree.")[0]
    assert texts(page)[0][0] == "Eins.\nUno.\n\nTwo.\n\nDrei."


def test_the_form_saves_what_it_shows_and_keeps_who_knows_a_secret(cast):
    hidden = write(cast.gm, "City", kind="place")
    page = write(cast.gm, "Mill", "Old. %%Rats.%%", parent=hidden.key, other_names=("Smith, Ltd",))
    reveals.set_readers(cast.gm, page, secret_of(page), tell=[cast.owner.key])
    before, client, url = versions.of(page), client_for(cast.gm), cast.url("page-edit", page.key)
    form = form_values(client.get(url)) | {f"text-{each.key}": each.text for each in before.parts}

    assert client.post(url, form).status_code == 302
    page.refresh_from_db()
    assert versions.of(page) == before
    assert "cannot lie within itself" in client.post(url, form | {"parent": "mill"}).text
    assert "City" not in read(cast.owner, page).text


def test_an_earlier_version_comes_back_and_a_player_sees_none_from_before_they_knew(cast):
    page = write(cast.gm, "Orlov", "The traitor.")
    first = page.versions.last().key
    rewrite(cast.gm, page, "A captain.")
    reveals.set_readers(cast.gm, page, everyone=True)
    rewrite(cast.gm, page, "A major.")
    assert [len(history.of(m, page)) for m in (cast.gm, cast.owner)] == [3, 2]
    assert "traitor" not in read(cast.owner, page, "history/").text

    pages.restore(cast.gm, page, first)
    assert "The traitor." in read(cast.owner, page).text


def test_a_quests_steps_are_ticked_and_counted_as_far_as_each_reader_sees(cast):
    quest = write(
        cast.gm, "Coal", "- [ ] Ask\n- [x] Pay\n\n%%- [ ] Betray%%", kind="quest", revealed=True
    )
    step = next(a["value"] for _, a in tags(read(cast.gm, quest)) if a.get("name") == "step")
    url = cast.url("page-tick", quest.key)
    assert [
        send(client_for(m), url, step=step).status_code for m in (cast.owner, cast.gm, cast.gm)
    ] == [422, 200, 422]
    done = [reading.steps_done(m, [quest])[quest.pk] for m in (cast.gm, cast.owner)]
    assert done == ["2 of 3", "2 of 2"]


def test_what_a_player_keeps_private_is_theirs_alone_and_goes_with_their_account(cast):
    diary, town = (
        write(cast.owner, "Xyzzy", "Xyzzy %%plain%%"),
        write(cast.gm, "Town", revealed=True),
    )
    annotations.add_note(cast.owner, town, "Xyzzy [[Town]]", shared=False)
    annotations.add_note(cast.owner, town, "Plugh", shared=True)
    assert texts(diary) == [("Xyzzy %%plain%%", False)]

    gm = client_for(cast.gm)
    for url in (town.get_absolute_url(), f"/as/{cast.owner.key}{town.get_absolute_url()}"):
        assert ("Xyzzy" in gm.get(url).text, "Plugh" in gm.get(url).text) == (False, True)
    download = exported(cast.campaign, cast.gm)
    assert b"yzzy" not in b"".join(unpacked(download).values())
    assert imported(download, account("Far")).campaign.pages.get().title == "Town"

    rewrite(cast.owner, diary, "Tidied.", title="Diary", shared=True)
    assert "Xyzzy" not in read(cast.gm, diary, "history/").text
    assert b"yzzy" not in b"".join(unpacked(exported(cast.campaign, cast.gm)).values())
    rewrite(cast.owner, diary, shared=False)
    account_deletion.delete_account(cast.owner.user)
    assert [each.title for each in cast.campaign.pages.all()] == ["Town"]
    assert [each.text for each in town.blocks.all()] == ["Plugh"]


def test_someone_who_comes_back_has_their_pages_and_secrets(cast):
    diary, user = write(cast.owner, "Diary"), cast.owner.user
    members.remove(cast.gm, cast.owner.key)
    with pytest.raises(Refusal):
        rewrite(cast.owner, diary, "More.")
    assert list(access.pages(members.join(user, members.invite(cast.gm)))) == [diary]


def test_a_pin_is_a_page_that_its_scenes_readers_can_open(cast):
    cellar = scenes.save(cast.gm, None, "Cellar", "", [cast.owner], cast_only=True)
    pin = scenes.save_pin(cast.gm, cellar, None, "Plan", "Two doors. %%Three.%%", shared=True)
    assert (pin.text, texts(pin.page)) == ("Two doors.", [("Two doors.", False), ("Three.", True)])
    assert [read(m, pin.page).status_code for m in (cast.owner, cast.other)] == [200, 404]

    rewrite(cast.gm, pin.page, "Four doors.", title="New plan")
    assert "New plan" in client_for(cast.owner).get(cellar.get_absolute_url()).text
    scenes.shelve_pin(cast.gm, pin, archived=True)
    assert read(cast.owner, pin.page).status_code == 404


@pytest.mark.parametrize(
    "hidden", [("Kind. She lies.", True), ("Kind. %%She lies.%%", False)], ids=["ticked", "wrapped"]
)
def test_words_that_were_made_a_secret_come_back_neither_by_history_nor_by_restoring(cast, hidden):
    page = write(cast.gm, "Sable", "Kind. She lies.", revealed=True)
    first, key = page.versions.earliest("id").key, versions.of(page).parts[0].key
    rewrite(cast.gm, page, parts=(Part(*hidden, key),))
    was = texts(page)
    assert "She lies" not in read(cast.owner, page, "history/").text

    pages.restore(cast.gm, page, first)
    assert texts(page) == was
    assert "She lies" not in read(cast.owner, page).text


def test_a_paragraph_that_was_moved_into_a_longer_secret_stays_out_of_the_history(cast):
    page = write(cast.gm, "Sable", "Kind.\n\nShe lies.\n\nTall.", revealed=True)
    first, key = page.versions.earliest("id").key, versions.of(page).parts[0].key
    secret = Part("She lies.\n\nFor pay.", secret=True)
    rewrite(cast.gm, page, parts=(Part("Kind.\n\nTall.", key=key), secret))
    assert "She lies" not in read(cast.owner, page, "history/").text
    pages.restore(cast.gm, page, first)
    assert texts(page) == [("Kind.", False), ("She lies.", True), ("Tall.", False)]


def test_a_secret_typed_into_a_revealed_secret_is_known_to_nobody(cast):
    page = write(cast.gm, "Sable", "%%She sells furs.%%")
    reveals.set_readers(cast.gm, page, key := secret_of(page), everyone=True)
    rewrite(cast.gm, page, parts=(Part("She sells furs. %%And names.%%", secret=True, key=key),))
    assert texts(page) == [("She sells furs.", True), ("And names.", True)]
    sent = read(cast.owner, page).text
    assert ("sells furs" in sent, "And names" in sent) == (True, False)


def test_the_gms_preview_of_a_players_page_promises_no_secret(cast):
    page, client = write(cast.owner, "Diary", "Cold.", shared=True), client_for(cast.gm)
    url = cast.url("page-preview")
    assert f'hx-post="{url}?plain"' in read(cast.gm, page, "edit/").text
    form = {"parts": "0", "text-0": "%%Hush%%"}
    assert ["%%" in client.post(each, form).text for each in (url, f"{url}?plain")] == [False, True]


def test_taking_back_a_reveal_to_everyone_works_after_it_was_hidden_from_one(cast):
    page, third = write(cast.gm, "Sable"), cast.player("Cy")
    reveals.set_readers(cast.gm, page, tell=[third.key])
    reveals.set_readers(cast.gm, page, everyone=True)
    reveals.set_readers(cast.gm, page, hide_from=[cast.other.key])
    undo.take_back(cast.gm, cast.campaign.commands.filter(kind="reveal").latest("sequence").key)
    assert [read(m, page).status_code for m in (cast.owner, cast.other, third)] == [404, 404, 200]


def test_the_webhook_gets_a_links_words_and_not_its_title(cast):
    Webhook.objects.create(campaign=cast.campaign, url="http://127.0.0.1/", sends_log=True)
    say(cast.gm, "[[Mother Sable|An old woman]] watches [[Orlov]]. ![[traitor.png]]")
    (letter,) = cast.campaign.letters.all()
    assert letter.text.endswith(": An old woman watches Orlov. (a picture)")
