"""A slip in a post must not carry its words to the wrong readers."""

import pytest

from campaigns.models import FeedEntry
from campaigns.services import members, scenes
from tests.campaigns.pages import words
from tests.cast import client_for, say, send


def post(cast, member, text, route="post", **fields):
    return send(client_for(member), cast.url(route), text=text, **fields)


def is_read_by(member, cast):
    return "xyzzy" in client_for(member).get(cast.url("log")).text


@pytest.mark.parametrize(
    "text",
    ["(/w gm xyzzy)", "I nod./w gm xyzzy", "*/w gm xyzzy*", "I don`t know\n/w gm xyzzy isn`t safe"],
)
def test_a_misplaced_whisper_posts_nothing(cast, text):
    assert "may be meant to be private" in words(post(cast, cast.owner, text))
    assert not is_read_by(cast.gm, cast)


def test_an_edit_cannot_add_a_whisper_to_a_public_post(cast):
    url = cast.url("post-edit", say(cast.owner, "I nod."))
    reply = send(client_for(cast.owner), url, text="I nod.\n/w gm xyzzy")
    assert "An edit cannot make words private" in words(reply)
    assert not is_read_by(cast.other, cast)


@pytest.mark.parametrize("typed", ["Lea", "Lee"])
def test_a_longer_name_does_not_fall_back_on_a_shorter(cast, typed):
    lee = cast.player("Sam Lee")
    if typed == "Lee":
        members.remove(lee, lee.key)
    assert "may mean “Sam Lee”" in words(post(cast, cast.owner, f"/w Sam {typed} xyzzy"))
    assert not is_read_by(cast.other, cast)
    post(cast, cast.owner, f"/w Sam: {typed} xyzzy")
    assert is_read_by(cast.other, cast)


def test_a_hidden_foes_remark_stays_with_the_gm(cast):
    fight = cast.fight()
    fight.step(cast.gm, "Bandit", "hide")
    for _ in range(2):
        fight.step(cast.gm, "", "skip")
    post(cast, cast.gm, "/end turn # xyzzy", voice="narrator")
    assert cast.told(cast.owner)[-1] == "Round 2"
    assert (is_read_by(cast.gm, cast), is_read_by(cast.owner, cast)) == (True, False)


def test_the_preview_says_that_a_private_roll_takes_its_words_along(cast):
    reply = post(cast, cast.owner, "Hm.\n/roll Sneak private", "post-preview", voice=cast.zee.key)
    assert "Only you and the GM see this post, its words too." in words(reply)


def test_a_private_call_from_another_scene_is_not_rolled_in_public(cast):
    inn = scenes.save(cast.gm, None, "Inn")
    cast.for_party("call", who=cast.zee.key, skill="notice", audience="private")
    reply = post(cast, cast.owner, "/roll Notice", scene=inn.key, voice=cast.zee.key)
    assert "called for that in private, in “The table”" in words(reply)
    assert not FeedEntry.objects.filter(scene=inn).exclude(command__author=cast.gm).exists()
