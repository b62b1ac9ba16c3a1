from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone

from campaigns.models import Command
from campaigns.services import scenes
from characters.services import lifecycle
from combat.models import Encounter
from combat.services import automatic, encounters, preparing
from rules.refusal import Refusal
from tests.campaigns.test_notices import waiting
from tests.cast import Fight, client_for, script
from tests.combat.test_secrets import pages
from winterwynd.play import posting

DAY = 24 * 60


class Sixes:
    """Dice that miss."""

    def roll(self, count):
        return (6,) * count


def run_clock(dice=None):
    return sum(iter(lambda: automatic.play_next(dice or Sixes()), False))


def let_pass(**time):
    span = timedelta(**time)
    Encounter.objects.update(deadline=F("deadline") - span, wake=F("wake") - span)


def order(fight, by, name, text):
    return automatic.set_order(by, fight.encounter, fight.key(name), text)


def test_an_order_plays_when_its_turn_comes_and_only_then(cast):
    fight = cast.fight()
    assert order(fight, cast.owner, "Zee", "walk to D4, attack Bandit; failing that, dodge") == []
    assert (run_clock(), "walk to D4" in pages(cast, fight, cast.other)) == (0, False)
    for member in (cast.owner, cast.gm):
        assert "walk to D4" in client_for(member).get(fight.url).text

    fight.step(cast.other, "Ace", "end_turn")
    assert (run_clock(), fight.turn, fight.encounter.orders.count()) == (1, "Bandit", 0)
    assert cast.told(cast.other)[-3:] == [
        "Zee follows a standing order.",
        "Zee walks to D4.",
        "Zee misses Bandit with the Mace.",
    ]
    assert cast.owner.notices.count() == 0


def test_an_order_that_has_gone_stale_falls_back_or_asks(cast):
    fight = cast.fight()
    order(fight, cast.owner, "Zee", "attack Bandit; failing that, prepare to dodge")
    fight.step(cast.gm, "Bandit", "place", square="J8")
    fight.step(cast.other, "Ace", "end_turn")
    run_clock()
    assert "Zee prepares to dodge." in cast.told(cast.other)

    assert "7 squares away" in order(fight, cast.owner, "Zee", "attack Bandit")[0]
    fight.step(cast.gm, "", "skip")
    fight.step(cast.gm, "", "skip")
    run_clock()
    assert (fight.turn, waiting(cast.owner)) == (
        "Zee",
        [
            "It is Zee’s turn in Ambush, round 2. The standing order cannot be played. "
            "“attack Bandit”: Bandit is 7 squares away, and the reach is 1."
        ],
    )
    assert "7 squares away" in cast.told(cast.owner)[-1]
    assert "standing order (" not in pages(cast, fight, cast.other)


def test_an_order_is_for_ones_own_next_turn(cast):
    fight = cast.fight()
    with pytest.raises(Refusal, match="only to your own"):
        order(fight, cast.owner, "Ace", "dodge")
    order(fight, cast.other, "Ace", "dodge")
    assert run_clock() == 0
    order(fight, cast.other, "Ace", "")
    assert fight.encounter.orders.count() == 0


def test_foes_play_by_themselves_with_the_gm_away(cast):
    fight = cast.fight()
    automatic.let_foes_play(cast.gm, fight.encounter)
    for number in (2, 3):
        fight.step(cast.other, "Ace", "end_turn")
        fight.step(cast.owner, "Zee", "end_turn")
        assert (run_clock(), fight.turn, fight.state.fight.round) == (1, "Ace", number)
    assert waiting(cast.gm) == []


def test_an_undo_pauses_everything_until_the_gm_resumes(cast):
    fight = cast.fight()
    automatic.set_turn_time(cast.gm, fight.encounter, DAY)
    automatic.let_foes_play(cast.gm, fight.encounter)
    for _ in range(2):
        fight.step(cast.gm, "", "skip")
    run_clock()
    fight.undo()
    let_pass(days=9)
    assert (run_clock(), fight.turn) == (0, "Bandit")
    assert "paused, since a step was undone" in client_for(cast.gm).get(fight.url).text

    automatic.resume(cast.gm, fight.encounter)
    assert (run_clock(), fight.turn) == (1, "Ace")


def test_a_short_deadline_is_told_to_the_second(cast):
    fight = cast.fight()
    automatic.set_turn_time(cast.gm, fight.encounter, 1)
    assert (
        f">{fight.encounter.deadline:%H:%M:%S} UTC<" in client_for(cast.other).get(fight.url).text
    )
    let_pass(seconds=45)
    assert (run_clock(), waiting(cast.other)[-1]) == (1, "Ace has under a minute left in Ambush.")


def test_a_deadline_warns_then_plays_the_default_once(cast):
    fight = cast.fight()
    automatic.set_turn_time(cast.gm, fight.encounter, DAY)
    let_pass(hours=17)
    assert run_clock() == 0
    let_pass(hours=1)
    assert (run_clock(), waiting(cast.other)[-1]) == (1, "Ace has about 6 hours left in Ambush.")

    # However long the server was down.
    let_pass(days=40)
    assert (run_clock(script("")), fight.turn) == (1, "Zee")
    assert [text[:18] for text in waiting(cast.other)] == ["Ace’s time ran out"]
    assert cast.told(cast.owner)[-3:] == [
        "Ace’s time has run out, so the safe default is played.",
        "Ace prepares to defend.",
        "Ace prepares to dodge.",
    ]
    assert fight.encounter.deadline > timezone.now() + timedelta(hours=23)


def test_the_deadline_is_shown_in_the_viewers_time_zone(cast):
    fight = cast.fight()
    automatic.set_turn_time(cast.gm, fight.encounter, DAY)
    Encounter.objects.update(deadline="2031-01-01T23:30:00Z")
    client = client_for(cast.other)
    client.cookies["zone"] = "Asia/Tokyo"
    page = client.get(fight.url).text
    assert "Thu 2 Jan, 08:30 JST" in page
    assert "prepare to defend, prepare to dodge and end the turn" in page


def test_three_rounds_without_a_person_pause_it(cast):
    fight = cast.fight()
    automatic.set_turn_time(cast.gm, fight.encounter, 1)
    for _ in range(20):
        let_pass(minutes=2)
        run_clock()
    assert (fight.state.fight.round, fight.turn, fight.encounter.halted) == (5, "Ace", "idle")
    assert "nobody has acted for three rounds" in waiting(cast.gm)[-1]


def test_a_paused_fight_has_no_deadline(cast):
    fight = cast.fight()
    automatic.set_turn_time(cast.gm, fight.encounter, 1)
    fight.step(cast.gm, "", "pause")
    let_pass(days=1)
    fight.step(cast.gm, "", "resume")
    assert (run_clock(), fight.turn) == (0, "Ace")


def test_hidden_turns_by_the_clock_show_players_nothing(cast):
    fight = cast.fight()
    fight.step(cast.gm, "", "add_foes", "1 2", foe="thug", count="2", square="J8", hidden="yes")
    automatic.set_turn_time(cast.gm, fight.encounter, 60)
    for _ in range(3):
        fight.step(cast.gm, "", "skip")
    before, first = pages(cast, fight, cast.other), fight.turn
    let_pass(hours=2)
    assert (run_clock(), fight.turn != first, fight.turn[:4]) == (1, True, "Thug")
    assert pages(cast, fight, cast.other) == before


def test_racing_clocks_fire_a_deadline_exactly_once(racing_cast):
    fight = racing_cast.fight()
    automatic.set_turn_time(racing_cast.gm, fight.encounter, 60)
    let_pass(hours=2)

    def tick(number):
        try:
            return run_clock()
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(tick, range(6))) >= 1
    assert (fight.turn, Command.objects.filter(automatic=True).count()) == ("Zee", 1)


def test_a_fault_in_one_fight_pauses_only_that_one(cast):
    fight = cast.fight()
    order(fight, cast.owner, "Zee", "attack Bandit")
    fight.step(cast.other, "Ace", "end_turn")
    assert (run_clock(script("")), fight.encounter.halted, fight.turn) == (1, "fault", "Zee")
    assert fight.encounter.orders.count() == 1


def test_a_decided_fight_has_no_deadline_until_reinforcements_come(cast):
    fight = cast.fight()
    automatic.set_turn_time(cast.gm, fight.encounter, 60)
    fight.step(cast.gm, "Bandit", "remove")
    assert (fight.encounter.deadline, waiting(cast.other)) == (None, [])
    assert waiting(cast.gm) == ["Ambush is decided, and waits for you to end it."]

    fight.step(cast.gm, "", "add_foes", foe="bandit")
    assert fight.encounter.deadline > timezone.now()
    assert (waiting(cast.gm), waiting(cast.other)) == ([], ["It is Ace’s turn in Ambush, round 1."])


def test_a_foe_is_handed_over_without_the_gms_order(cast):
    fight = cast.fight()
    lurker = {"foe": "thug", "name": "Lurker", "hidden": "yes", "square": "E3", "side": "others"}
    encounters.act(cast.gm, fight.encounter, "add_foes", "", lurker)
    order(fight, cast.gm, "Bandit", "attack Lurker")
    fight.step(cast.gm, "Bandit", "hand_over", player=cast.owner.key)
    assert "Lurker" not in client_for(cast.owner).get(fight.url, {"look": fight.key("Bandit")}).text


@pytest.fixture
def cellar_fight(cast):
    scene = scenes.save(cast.gm, None, "Cellar", cast_only=True)
    fight = Fight(cast, preparing.create(cast.gm, "Rats", None, scene=scene))
    fight.step(cast.gm, "", "add_characters", who=cast.zee.key)
    fight.step(cast.gm, "", "add_foes", foe="bandit")
    fight.step(cast.gm, "", "start")
    return fight


def test_a_characters_new_player_joins_its_fight(cast, cellar_fight):
    assert client_for(cast.other).get(cellar_fight.url).status_code == 404
    lifecycle.hand_to(cast.gm, cast.zee, cast.other.key)
    assert client_for(cast.other).get(cellar_fight.url).status_code == 200
    assert (waiting(cast.owner), waiting(cast.other)) == (
        [],
        ["It is Zee’s turn in Rats, round 1."],
    )


def test_a_scene_is_concluded_only_once_its_fight_is_over(cast, cellar_fight):
    scene = cellar_fight.encounter.scene
    with pytest.raises(Refusal, match="Rats is under way in this scene"):
        scenes.conclude(cast.gm, scene)
    cellar_fight.step(cast.gm, "", "end")
    scenes.conclude(cast.gm, scene)
    assert cast.told(cast.owner)[-1] == "The GM concludes the scene."


def test_a_foes_secret_roll_does_not_swallow_the_words_with_it(cast):
    fight = cast.fight()
    sent = {"text": "Surrender!\n/roll Sneak", "voice": fight.key("Bandit")}
    posting.prepare(cast.gm, fight.encounter.scene, sent).send("")
    assert "Surrender!" in client_for(cast.owner).get(cast.url("log")).text
    assert ["at Sneak" in cast.told(each)[-1] for each in (cast.gm, cast.owner)] == [True, False]
