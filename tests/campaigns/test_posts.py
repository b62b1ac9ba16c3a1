"""Faces, links, quotations and pictures."""

from io import BytesIO

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns import feed
from campaigns.models import FeedEntry, Job
from campaigns.services import feed as services
from campaigns.services import members, scenes
from campaigns.services.commands import Attached
from characters.services import profile
from combat.services import encounters
from rules.dice import SeededDice
from rules.refusal import Refusal
from tests.campaigns.posts import post_picture
from tests.cast import FIGHTER, account, client_for, picture_file, say, send
from tests.characters.doing import give_picture
from winterwynd.archive import importing, missing, writing
from winterwynd.play.account_deletion import delete_account


def post(cast, member, text="Hello.", **fields):
    return send(client_for(member), cast.url("post"), text=text, **fields)


def newest(member):
    return feed.read(member).lines[0]


def upload(size=(30, 20)):
    return SimpleUploadedFile("map.png", picture_file(size))


def stored(cast):
    folder = f"{cast.gm.campaign_id}/posts"
    return default_storage.listdir(folder)[1] if default_storage.exists(folder) else []


def test_each_voice_has_a_face(cast):
    profile.set_portrait(cast.owner, cast.zee, upload())
    for member, voice in ((cast.owner, cast.zee.key), (cast.gm, "narrator"), (cast.owner, "")):
        post(cast, member, voice=voice)
    player, narrator, zee = (line.person.face for line in feed.read(cast.other).lines[:3])
    assert (player.side, narrator.side) == ("player", "narrator")
    assert client_for(cast.other).get(zee.picture).status_code == 200


def test_an_old_post_finds_its_face_by_a_former_name_and_its_author(cast):
    namesake = cast.character(cast.other, "Zee", FIGHTER)
    profile.set_icon(cast.owner, cast.zee, "axe")
    profile.set_icon(cast.other, namesake, "skull")
    keys = [say(m, "Hm.", voice="character", speaker="Zee") for m in (cast.owner, cast.gm)]
    profile.set_field(cast.gm, cast.zee, "name", "Zed", was="Zee")
    faces = {line.key: line.person.face for line in feed.read(cast.other).lines if line.voice}
    assert (faces[keys[0]].icon, faces[keys[1]].side) == ("axe", "page")


def test_a_foe_has_a_face_only_while_players_can_see_them(cast):
    give_picture(cast, "wolf")
    fight = cast.fight(start=False)
    fight.step(cast.gm, "", "add_foes", foe="wolf", square="H7")

    def face(**voice):
        assert post(cast, cast.gm, **voice).status_code == 200
        return newest(cast.owner).person.face

    unknown = face(voice="named", name="Nobody")
    assert face(voice=fight.key("Wolf")) == unknown
    fight.step(cast.gm, "", "add_foes", foe="bandit", square="F7", hidden="yes")
    encounters.act(cast.gm, fight.encounter, "start", dice=SeededDice(0))
    hidden = next(each.key for each in fight.state.fight.combatants if each.hidden)
    assert face(voice=hidden) == face(voice="named", name="Wolf") == unknown
    assert client_for(cast.owner).get(face(voice=fight.key("Wolf")).picture).status_code == 200


def test_more_posts_take_no_more_queries(cast):
    def queries(voice):
        key = post_picture(cast.gm, voice="character", speaker=voice.name, character=voice.key)
        say(cast.gm, "Yes.", attached=Attached(quoted=key))
        with CaptureQueriesContext(connection) as made:
            feed.read(cast.other)
        return len(made)

    counts = [queries(each) for each in (cast.zee, cast.zee, cast.ace, cast.ace)]
    assert len(set(counts[1:])) == 1


def test_a_link_opens_the_scene_at_an_old_post_for_its_readers_alone(cast):
    key = say(cast.owner, "Long ago.", whisper_to=cast.gm)
    link = cast.url("log-entry-in-scene", key)
    for _ in range(feed.PAGE + 1):
        say(cast.gm, "Later.")
    page = client_for(cast.owner).get(link, follow=True)
    assert page.redirect_chain[0][0].endswith(f"#line-{key}")
    assert (f'id="line-{key}"' in page.text, f'href="{link}"' in page.text) == (True, True)
    assert client_for(cast.other).get(link).status_code == 404


def test_a_quotation_follows_its_post_and_never_brings_words_back(cast):
    key = say(cast.owner, "I *saw* a ship. It was ||red||.")
    post(cast, cast.other, quoted=key, excerpt="saw  a\nship")
    post(cast, cast.other, quoted=key, excerpt="It was red")

    def quoted():
        return [line.quotation.words for line in feed.read(cast.gm).lines[1::-1]]

    assert quoted() == ["saw a ship", "I saw a ship. It was (spoiler)."]
    services.edit_post(cast.owner, key, "I saw nothing.")
    assert quoted() == ["I saw nothing."] * 2
    services.edit_post(cast.owner, key, "")
    page = client_for(cast.other).get(cast.url("log")).text
    assert ("These words were removed" in page, "I saw" in page) == (True, False)
    assert "no longer" in post(cast, cast.other, quoted=key).text


def test_a_whisper_is_quoted_only_to_its_readers(cast):
    key = say(cast.gm, "Xyzzy", whisper_to=cast.owner)
    for to in ("", cast.other.key):
        for member in (cast.owner, cast.gm):
            assert "quoting a whisper" in post(cast, member, quoted=key, to=to).text
    assert post(cast, cast.other, quoted=key, to=cast.gm.key).status_code == 422
    assert post(cast, cast.owner, quoted=key, to=cast.gm.key).status_code == 200
    assert newest(cast.owner).quotation.words == "Xyzzy"


def test_a_closed_scene_is_not_quoted_outside_it(cast):
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.owner], cast_only=True)
    assert post(cast, cast.owner, quoted=say(cast.owner, "Xyzzy", cellar)).status_code == 422


def test_a_former_gm_does_not_read_a_whisper_through_their_own_quotation(cast):
    members.set_role(cast.gm, cast.other.key, "gm")
    key = say(cast.owner, "Xyzzy", whisper_to=cast.gm)
    assert post(cast, cast.other, quoted=key, to=cast.owner.key).status_code == 200
    members.set_role(cast.gm, cast.other.key, "player")
    cast.other.refresh_from_db()
    page = client_for(cast.other).get(cast.url("log")).text
    assert ("A post that you cannot read" in page, "Xyzzy" in page) == (True, False)


def test_a_picture_is_shrunk_described_and_served_to_the_posts_readers(cast):
    post(cast, cast.owner, file=upload((3200, 400)), description="The <ford>", to=cast.gm.key)
    picture = newest(cast.owner).picture
    assert (picture.width, picture.height) == (1600, 200)
    assert 'alt="The &lt;ford&gt;"' in client_for(cast.gm).get(cast.url("log")).text
    readers = (cast.gm, cast.owner, cast.other)
    assert [client_for(m).get(picture.url).status_code for m in readers] == [200, 200, 404]
    stories = [client_for(m).get(cast.url("story")).text for m in readers]
    assert ["data:image/webp" in each for each in stories] == [True, True, False]


@pytest.mark.parametrize("text", ["", "/roll 2d6", "/roll Sneak"])
def test_a_picture_without_words_has_its_description_for_them(cast, text):
    post(cast, cast.owner, text, voice=cast.zee.key, file=upload(), description="The ford")
    line = newest(cast.other)
    assert (line.text, bool(line.picture), bool(line.told)) == ("The ford", True, bool(text))


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"description": ""}, "Describe the picture"),
        ({"description": "x" * 301}, "at most 300"),
        ({"file": SimpleUploadedFile("a.png", b"words")}, "not a picture"),
        ({"file": "", "description": "", "file_name": "a.png"}, "no longer attached"),
        ({"to": "gone"}, "has left"),
        ({"quoted": "gone"}, "no longer in this scene"),
    ],
)
def test_a_refused_picture_leaves_nothing_behind(cast, fields, why):
    reply = post(cast, cast.owner, **{"file": upload(), "description": "Ford", **fields})
    assert (reply.status_code, why in reply.text) == (422, True)
    assert [*stored(cast), *Job.objects.all(), *FeedEntry.objects.exclude(voice="")] == []


def test_a_picture_that_is_sent_twice_is_kept_once(cast):
    for _ in range(2):
        reply = post(cast, cast.owner, file=upload(), description="Ford", once="same")
        assert reply.status_code == 200
    assert len(stored(cast)) == 1


@pytest.mark.parametrize(("button", "left"), [("remove", ""), ("remove_picture", "Look.")])
def test_a_picture_goes_alone_or_with_the_words(
    cast, django_capture_on_commit_callbacks, button, left
):
    key = post_picture(cast.owner)
    with pytest.raises(Refusal, match="your own"):
        services.remove_picture(cast.other, key)
    with django_capture_on_commit_callbacks(execute=True):
        send(client_for(cast.gm), cast.url("post-edit", key), **{button: "yes"})
    assert (newest(cast.owner).text, newest(cast.owner).picture, stored(cast)) == (left, None, [])
    assert client_for(cast.owner).get(cast.url("post-picture", key)).status_code == 404


def test_an_archive_keeps_pictures_and_quotations(cast):
    say(cast.other, "Nice.", attached=Attached(quoted=post_picture(cast.owner)))
    writing.write(cast.campaign, file := BytesIO())
    gm = importing.import_campaign(account("Heir"), file)
    answer, first = feed.read(gm).lines[:2]
    assert (answer.quotation.words, first.picture.description) == ("Look.", "A white field")
    assert client_for(gm).get(first.picture.url).status_code == 200

    default_storage.delete(f"{cast.gm.campaign_id}/posts/{stored(cast)[0]}")
    (lost,) = missing.described(cast.campaign, writing.write(cast.campaign, BytesIO()))
    assert lost.startswith("The picture of a post in")


def test_a_picture_outlasts_its_authors_account_and_goes_with_the_campaign(cast):
    say(cast.other, "Nice.", attached=Attached(quoted=post_picture(cast.owner)))
    delete_account(cast.owner.user)
    (answer,) = (line for line in feed.read(cast.other).lines if line.quotation)
    assert (answer.quotation.name, len(stored(cast))) == ("Someone who left", 1)
    for member in (cast.other, cast.gm):
        delete_account(member.user)
    assert [*stored(cast), *FeedEntry.objects.all()] == []
