"""Whom a scene waits for: a post, a called test, or a turn with a deadline."""

import re
from datetime import timedelta

from django.utils import timezone
from django.utils.html import strip_tags

from campaigns.services import scenes
from characters.services import actions, undo
from combat.models import Encounter
from combat.services import automatic
from tests.campaigns.test_notices import waiting
from tests.cast import client_for, say, send


def awaited(member, scene):
    page = client_for(member).get(scene.get_absolute_url()).text
    found = re.search(r'id="awaited">(.*?)</p>', page)
    return strip_tags(found[1]) if found else ""


def run_out(fight):
    past = timezone.now() - timedelta(seconds=1)
    Encounter.objects.filter(pk=fight.pk).update(deadline=past, wake=past)
    assert automatic.play_next()


def test_a_scene_waits_for_those_who_have_not_answered_the_gm(cast):
    inn = scenes.save(cast.gm, None, "Inn", cast=[cast.owner, cast.other])
    assert awaited(cast.owner, inn) == "Waiting for the GM to post."
    say(cast.gm, "A knock.", inn, voice="narrator")
    say(cast.other, "brb", inn)
    say(cast.other, "I hide.", inn, voice="character", whisper_to=cast.gm)
    assert awaited(cast.owner, inn) == "Waiting for Robin (you) and Sam to post."
    say(cast.owner, "I open.", inn, voice="character")
    assert awaited(cast.owner, inn) == "Waiting for Sam to post."
    say(cast.other, "I wave.", inn, voice="character")
    assert awaited(cast.gm, inn) == "Waiting for the GM (you) to post."
    scenes.conclude(cast.gm, inn)
    assert awaited(cast.gm, inn) == ""


def test_a_scene_waits_for_its_tests_but_shows_no_one_elses_private_one(cast):
    inn = scenes.save(cast.gm, None, "Inn")
    actions.act_on_party(cast.gm, "call", {"who": cast.zee.key}, scene=inn)
    actions.act_on_party(cast.gm, "call", {"who": cast.ace.key, "audience": "private"}, scene=inn)
    assert awaited(cast.gm, inn) == "Waiting for Zee and Ace to roll."
    assert awaited(cast.owner, inn) == "Waiting for Zee (you) to roll."


def test_a_called_test_has_its_form_on_every_page_and_its_odds_follow_the_choices(cast):
    fight, client = cast.fight(), client_for(cast.owner)
    cast.for_party("call", who=cast.zee.key, skill="jump")
    url = cast.url("call", cast.zee.called_tests.get().key)
    for page in (cast.owner.notices.get(kind="test").path, cast.url("table"), fight.url):
        text = client.get(page).text
        assert (f'data-call="{url}"' in text, "Withdraw" in text) == (True, False)

    plain, boosted, eased = (
        client.get(url, query).context["offer"].odds[0].value
        for query in ({}, {"arg-boost": "1"}, {"arg-difficulty": "easy"})
    )
    assert eased == plain < boosted


def test_the_gm_withdraws_one_test_and_can_take_that_back(cast):
    assert cast.zee != cast.ace
    cast.for_party("call", who="all", skill="jump")
    key, gm = cast.zee.called_tests.get().key, client_for(cast.gm)
    assert cast.url("call-withdraw", key) in gm.get(cast.url("table")).text
    send(gm, cast.url("call-withdraw", key))
    withdrawal = cast.gm.commands.latest("sequence").key

    assert cast.told(cast.owner)[-1] == "The GM no longer calls for a Normal Jump test from Zee."
    assert (waiting(cast.owner), len(waiting(cast.other))) == ([], 1)
    stale = send(client_for(cast.owner), cast.url("sheet-act", cast.zee.key), call=key)
    assert "the GM has withdrawn it" in stale.text
    assert "withdrawn already" in send(gm, cast.url("call-withdraw", key)).text

    undo.take_back(cast.gm, withdrawal)
    assert len(waiting(cast.owner)) == 1
    cast.act(cast.owner, cast.zee, "roll", "6 6 6", call=key)
    assert waiting(cast.owner) == []


def test_a_deadline_counts_down_and_says_that_it_took_a_turn_until_its_player_is_back(cast):
    fight, client = cast.fight(), client_for(cast.other)
    automatic.set_turn_time(cast.gm, fight.encounter, 60)
    for url in (fight.url, cast.url("table"), fight.encounter.scene.get_absolute_url()):
        assert 'role="timer" aria-live="off" data-until=' in client.get(url).text

    run_out(fight)
    (text,) = waiting(cast.other)
    assert text.startswith("Ace’s time ran out in Ambush, round 1, so the default was played: ")
    assert text in client.get(fight.url).text
    assert 'id="missed"' not in client_for(cast.owner).get(fight.url).text
    for _ in range(2):
        fight.step(cast.gm, "", "skip")
    assert text in waiting(cast.other)
    fight.step(cast.other, "Ace", "end_turn")
    assert waiting(cast.other) == []


def test_undoing_the_default_takes_back_word_of_it(cast):
    fight = cast.fight()
    automatic.set_turn_time(cast.gm, fight.encounter, 60)
    run_out(fight)
    fight.undo()
    assert waiting(cast.other) == ["It is Ace’s turn in Ambush, round 1."]
