"""An evening on one map, through the services and pages."""

import pytest

from campaigns.services import scenes
from characters.services import undo
from combat import history
from combat.services import automatic, encounters, preparing
from rules.dice import SeededDice
from rules.refusal import Refusal
from tests.campaigns.pages import tags, words
from tests.cast import Fight, account, client_for, send
from tests.rules.table import drawn
from tests.winterwynd.test_archive import exported, imported

BOARD, _ = drawn(". . . .+. . .+. . .\n. . . .|. . .|. . .")


@pytest.fixture
def crypt(cast):
    """Zee and Ace in the first room, a bandit in the second and a wolf in the third."""
    crypt = Fight(cast, preparing.create(cast.gm, "Crypt", BOARD))
    crypt.step(cast.gm, "", "add_characters", who=cast.zee.key, square="A1")
    crypt.step(cast.gm, "", "add_characters", who=cast.ace.key, square="A2")
    crypt.step(cast.gm, "", "add_foes", foe="bandit", square="F1")
    crypt.step(cast.gm, "", "add_foes", foe="wolf", square="J1")
    crypt.step(cast.gm, "", "explore")
    return crypt


def fight_behind(crypt, door, foe):
    cast = crypt.cast
    crypt.step(cast.owner, "Zee", "door", door=door)
    encounters.act(cast.gm, crypt.encounter, "start", dice=SeededDice(0))
    crypt.step(cast.gm, foe, "set_damage", damage="1")
    crypt.step(cast.gm, foe, "surrender")
    crypt.step(cast.gm, "", "stand_down")


def in_fight(cast):
    return sorted(cast.campaign.characters.filter(in_fight=True).values_list("name", flat=True))


def test_explorers_are_not_in_a_fight_and_are_told_nothing_of_what_waits(cast, crypt):
    page = client_for(cast.owner).get(crypt.url)
    assert "Exploring" in words(page)
    assert not [each for each in ("Bandit", "Wolf", "fight begins") if each in page.text]
    assert (crypt.encounter.phase, in_fight(cast)) == ("exploring", [])
    assert not cast.owner.notices.filter(kind="turn").exists()
    cast.for_party("time", span="days", number="1")
    assert cast.campaign.day == 2


def test_two_fights_on_one_map_each_have_their_summary_and_their_loot(cast, crypt):
    fight_behind(crypt, "d1", "Bandit")
    gm = client_for(cast.gm)
    assert "Bandit" in words(gm.get(crypt.url + "?do=loot")).partition("Hand out loot")[2]
    cast.for_party("time", span="days", number="1")
    crypt.step(cast.owner, "Zee", "walk", square="G1")
    fight_behind(crypt, "d2", "Wolf")

    names = [
        [each.name for each in history.results(crypt.encounter, cast.owner, n)] for n in (1, 2)
    ]
    assert [sorted(each) for each in names] == [["Ace", "Bandit", "Zee"], ["Ace", "Wolf", "Zee"]]
    first = words(client_for(cast.owner).get(crypt.url + "summary/?fight=1"))
    assert ("Over after 1 round" in first, "Bandit" in first, "Wolf" in first) == (
        True,
        True,
        False,
    )
    assert in_fight(cast) == []

    copy = imported(exported(cast.campaign), account("Far"))
    assert copy.campaign.encounters.get().fight == crypt.encounter.fight
    again = Fight(cast, preparing.duplicate(cast.gm, crypt.encounter))
    assert (again.encounter.phase, again.state.fight.doors) == ("preparing", {})


def test_a_player_is_told_of_their_turn_in_the_second_fight_too(cast, crypt):
    fight_behind(crypt, "d1", "Bandit")
    crypt.step(cast.owner, "Zee", "walk", square="G1")
    fight_behind(crypt, "d2", "Wolf")
    assert cast.other.notices.filter(kind="turn").count() == 2


def test_everything_is_undone_back_to_the_opening_and_can_be_replayed(cast, crypt):
    opened, steps = crypt.snapshot(), history.steps(crypt.encounter, cast.gm).count()
    fight_behind(crypt, "d1", "Bandit")
    client = client_for(cast.owner)
    pages = [client.get(f"{crypt.url}replay/?step={n}").text for n in range(1, steps + 6)]
    assert ["Bandit" in page for page in pages] == [False] + [True] * 5
    assert not any("Wolf" in page for page in pages)

    crypt.undo()
    assert in_fight(cast) == ["Ace", "Bandit", "Wolf", "Zee"]
    for _ in range(4):
        crypt.undo()
    assert crypt.snapshot() == opened
    crypt.undo()
    assert client.get(crypt.url).status_code == 404


def test_a_walk_can_be_undone_across_a_night_but_the_end_of_a_fight_cannot(cast, crypt):
    fight_behind(crypt, "d1", "Bandit")
    crypt.step(cast.other, "Ace", "walk", square="B2")
    cast.for_party("time", span="days", number="1")
    crypt.undo(cast.other)
    with pytest.raises(Refusal, match="Time has passed"):
        crypt.undo()
    undo.take_back(cast.gm, cast.campaign.commands.get(barrier="time").key)
    crypt.undo()
    assert crypt.encounter.phase == "running"


def test_explorers_move_at_once_but_a_door_is_not_worked_on_old_news(cast, crypt):
    seen, zee, url = crypt.seen(cast.owner), client_for(cast.owner), crypt.url + "act/"
    crypt.step(cast.other, "Ace", "door", door="d1")
    stale = {"actor": cast.zee.key, "seen": seen}
    assert send(zee, url, do="door", **{"arg-door": "d1"}, **stale).status_code == 422
    assert send(zee, url, do="walk", **{"arg-square": "B2"}, **stale).status_code == 200


def test_a_players_attack_tells_the_gm_once(cast, crypt):
    crypt.step(cast.owner, "Zee", "door", door="d1")
    crypt.step(cast.owner, "Zee", "attack", target="Bandit")
    crypt.step(cast.other, "Ace", "walk", square="B2")
    asked = cast.gm.notices.filter(text="Zee asks for a fight in Crypt.")
    assert asked.count() == 1
    assert "Zee asks for a fight" in words(client_for(cast.gm).get(cast.url("table")))


def test_a_typed_walk_works_while_exploring(cast, crypt):
    send(client_for(cast.owner), cast.url("post"), text="/walk C1")
    assert str(crypt.combatant("Zee").place) == "C1"


def test_the_forecast_of_an_explored_map_is_against_the_nearest_room(cast, crypt):
    page = client_for(cast.gm).get(crypt.url + "forecast/").text
    assert f"foe={crypt.key('Bandit')}" in page
    assert f"foe={crypt.key('Wolf')}" not in page


def test_one_click_plays_the_foes_and_one_undo_takes_it_back(cast):
    fight = cast.fight()
    encounters.act(
        cast.gm,
        fight.encounter,
        "add_foes",
        args={"foe": "bandit", "square": "J8"},
        dice=SeededDice(0),
    )
    while not fight.state.actors[fight.state.fight.turn].foe:
        fight.step(cast.gm, "", "skip")
    before = fight.snapshot()
    send(
        client_for(cast.gm),
        fight.url + "suggested/",
        until_a_player="yes",
        seen=fight.seen(cast.gm),
    )
    assert fight.turn in ("Ace", "Zee")
    fight.undo()
    assert fight.snapshot() == before


def test_a_change_to_a_sheet_leaves_the_fog_that_the_gm_put_back(cast, crypt):
    crypt.step(cast.owner, "Zee", "door", door="d1")
    crypt.step(cast.gm, "", "lift", way="lower", area="E1:H2")
    fog = crypt.state.fight.fog
    cast.act(cast.gm, cast.zee, "set_damage", damage="1", why="A fall")
    assert crypt.state.fight.fog == fog


def test_standing_down_and_undoing_it_halts_nothing_and_a_halt_ends_with_its_fight(cast, crypt):
    crypt.step(cast.owner, "Zee", "door", door="d1")
    encounters.act(cast.gm, crypt.encounter, "start", dice=SeededDice(0))
    while crypt.state.fight.round < 5:
        crypt.step(cast.gm, "", "skip")
    crypt.step(cast.gm, "", "stand_down")
    crypt.undo()
    assert crypt.encounter.halted == ""

    automatic.set_turn_time(cast.gm, crypt.encounter, 60)
    crypt.undo()
    assert crypt.encounter.halted == "undo"
    crypt.step(cast.gm, "", "stand_down")
    assert crypt.encounter.halted == ""


def test_a_foe_who_has_been_looted_is_not_brought_back_by_an_undo(cast, crypt):
    crypt.step(cast.owner, "Zee", "door", door="d1")
    crypt.step(cast.gm, "Bandit", "set_damage", damage="30")
    client, url = client_for(cast.gm), crypt.url + "afterwards/"
    loot = {
        a["name"]: a["value"]
        for t, a in tags(client.get(crypt.url + "?do=loot"))
        if "arg-" in (a.get("name") or "") and a.get("value")
    }
    assert send(client, url, do="loot", **loot).status_code == 200
    with pytest.raises(Refusal, match="handed out as loot"):
        crypt.undo()


def test_a_map_is_not_opened_again_in_a_concluded_scene(cast):
    cellar = scenes.save(cast.gm, None, "Cellar")
    crypt = Fight(cast, preparing.create(cast.gm, "Crypt", BOARD, scene=cellar))
    for action in ("add_characters", "explore", "end"):
        crypt.step(cast.gm, "", action, **({"who": cast.zee.key} if "add" in action else {}))
    scenes.conclude(cast.gm, cellar)
    with pytest.raises(Refusal, match="Reopen the scene first"):
        crypt.step(cast.gm, "", "explore")


def test_the_keys_of_foes_who_came_together_have_nothing_in_common(cast, crypt):
    crypt.step(cast.gm, "", "add_foes", foe="thug", count="3", square="I1")
    keys = crypt.state.fight.keys
    assert len({key[:8] for key in keys}) == len(keys)
