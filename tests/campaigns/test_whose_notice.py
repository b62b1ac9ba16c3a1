"""A notice waits for whoever it now concerns, until they have been shown its cause."""

import pytest

from campaigns import feed
from campaigns.services import members
from characters.services import lifecycle
from tests.campaigns.test_notices import waiting
from tests.cast import client_for, say, send


def test_every_gm_is_told_of_a_whisper_to_the_gm(cast):
    members.set_role(cast.gm, cast.other.key, "gm")
    send(client_for(cast.owner), cast.url("post"), text="/w gm I steal it")
    assert waiting(cast.gm) == waiting(cast.other) == ["Robin whispers to you in The table."]


@pytest.mark.parametrize("is_home", [True, False])
def test_a_whisper_waits_until_its_own_line_is_shown(cast, is_home):
    say(cast.gm, "xyzzy", whisper_to=cast.other)
    for number in range(feed.PAGE):
        say(cast.owner, f"Talk {number}")
    client, place = client_for(cast.other), cast.campaign if is_home else cast.campaign.scenes.get()
    assert "xyzzy" not in client.get(place.get_absolute_url()).text
    assert waiting(cast.other) == ["Keeper whispers to you in The table."]
    assert "xyzzy" in client.get(cast.other.notices.get().path, follow=True).text
    assert waiting(cast.other) == []


def test_a_called_test_follows_its_character(cast):
    cast.for_party("call", who=cast.zee.key, skill="notice")
    called = waiting(cast.owner)
    lifecycle.hand_to(cast.gm, cast.zee, cast.other.key)
    assert (len(called), waiting(cast.owner), waiting(cast.other)) == (1, [], called)
    lifecycle.retire(cast.gm, cast.zee)
    assert waiting(cast.other) == []
    lifecycle.retire(cast.gm, cast.zee, retired=False)
    assert waiting(cast.other) == called


def test_the_gm_is_told_of_a_turn_whose_player_has_left(cast):
    cast.fight()
    members.remove(cast.other, cast.other.key)
    assert waiting(cast.gm) == ["It is Ace’s turn in Ambush, round 1."]


def test_the_gms_home_says_that_a_turn_falls_to_them(cast):
    fight, falls = cast.fight(), "Ace’s turn · their player has left, so it falls to you"
    gm, zee, home = client_for(cast.gm), client_for(cast.owner), cast.url("table")
    assert "falls to you" not in gm.get(home).text
    members.remove(cast.other, cast.other.key)
    assert (falls in gm.get(home).text, falls in zee.get(home).text) == (True, False)
    fight.step(cast.gm, "", "skip")
    assert "falls to you" not in gm.get(home).text
