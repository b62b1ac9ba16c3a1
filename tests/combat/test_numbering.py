"""No foe's number hints at one whom players have not seen."""

import pytest

from combat import history
from combat.services import automatic, encounters, preparing
from rules.dice import SeededDice
from rules.fight import naming
from tests.cast import Fight, client_for
from tests.rules.table import MISS, Table


def names(state):
    return sorted(state.actors[key].name for key in state.fight.keys if key.startswith("new"))


def seen(table):
    return names(table.state.seen_by_players())


def start(table):
    table.outcome = table.resolve(table.intent("", "start", True, {}), SeededDice(0))
    table.state = table.outcome.state


def test_hidden_foes_have_letters_and_are_numbered_in_the_order_that_they_are_seen():
    table = Table()
    assert table.offer("", "add_foes", by_gm=True, foe="thug", count=2, hidden="yes").headline == (
        "Add Thug A and Thug B"
    )
    table.add("thug", count=2, hidden="yes")
    table.add("thug")
    assert (names(table.state), seen(table)) == (["Thug", "Thug A", "Thug B"], ["Thug"])
    table.gm("reveal", "new2")
    assert table.heard == ["Thug 2 comes into view."]
    assert table.told[-1] == "Thug B is now Thug 2."
    table.gm("hide", "new2")
    assert names(table.state) == ["Thug", "Thug 2", "Thug A"]


def test_a_lone_hidden_foe_gives_up_its_plain_name_to_one_who_is_seen():
    table = Table()
    table.add("thug", hidden="yes")
    assert names(table.state) == ["Thug"]
    table.add("thug")
    assert (names(table.state), seen(table)) == (["Thug", "Thug A"], ["Thug"])


def test_the_start_closes_the_gaps_that_preparing_left():
    table = Table(start=False)
    table.add("thug", count=4)
    table.gm("hide", "new1")
    table.gm("remove", "new3")
    start(table)
    assert (seen(table), names(table.state)[-1]) == (["Thug 1", "Thug 2"], "Thug A")
    assert not any("Thug 4" in line or "Thug A" in line for line in table.heard)


def test_foes_in_the_fog_at_the_start_are_not_counted():
    table = Table("z . .|. . w", start=False)
    table.add("thug", count=2, square="E1")
    table.add("thug", square="B1")
    table.gm("fog", mode="sight")
    start(table)
    assert seen(table) == ["Thug"]
    assert "Thug comes into view." in table.heard


@pytest.mark.parametrize(
    ("action", "actor", "args"),
    [
        ("walk", "new2", {"square": "B1"}),
        ("place", "new2", {"square": "B1"}),
        ("hand_over", "new2", {"player": "pat"}),
        ("reveal", "new2", {}),
    ],
)
def test_however_a_foe_leaves_the_fog_players_hear_only_its_number(action, actor, args):
    table = Table("z . . . . w\n. . . . . .")
    table.gm("fog", mode="gm")
    table.gm("lift", area="A1:B1")
    table.add("thug", count=2, square="D1")
    table.gm(action, actor, **args)
    assert seen(table) == ["Thug"]
    assert "Thug" in table.heard[-1]
    assert "Thug B" not in " ".join(table.heard)


def test_an_ambusher_is_numbered_before_its_attack_is_told():
    table = Table()
    table.add("thug", count=2, hidden="yes")
    table.gm("attack", "new2", dice=MISS + "6", target="zee")
    assert table.heard[0] == "Thug misses Zee with the Mace."


def test_undo_replay_and_a_copy_have_the_names_of_their_time(cast):
    fight = cast.fight(start=False)
    fight.step(cast.gm, "", "add_foes", foe="wolf", count="2", hidden="yes")
    encounters.act(cast.gm, fight.encounter, "start", dice=SeededDice(0))
    key = fight.key("Wolf B")
    fight.step(cast.gm, "Wolf B", "reveal")
    assert fight.key("Wolf") == key
    assert "Wolf B" not in client_for(cast.owner).get(fight.url).text

    replayed = [history.at(step, cast.gm) for step in history.steps(fight.encounter, cast.gm)]
    assert [each.state.actors[key].name for each in replayed] == ["Wolf B", "Wolf"]
    assert Fight(cast, preparing.duplicate(cast.gm, fight.encounter)).combatant("Wolf B").hidden
    assert "Wolf B" in client_for(cast.gm).get(cast.url("sheet", key) + "history/").text

    fight.undo()
    assert fight.key("Wolf B") == key
    fight.step(cast.gm, "Wolf A", "reveal")
    assert fight.key("Wolf") != key


def test_names_in_a_text_change_all_at_once_and_only_as_whole_names():
    names = {"Wolf": "Wolf A", "Wolf A": "Wolf", "Wolf 2": "Wolf 2", "Dire Wolf": "Dire Wolf"}
    text = "hit wolf  a, hit Wolf, hit wolf 2, hit Dire Wolf, draw Wolfsbane"
    assert naming.reworded(text, names) == (
        "hit Wolf, hit Wolf A, hit wolf 2, hit Dire Wolf, draw Wolfsbane"
    )


def test_a_gms_order_follows_its_target_through_numbering_and_undo(cast):
    fight = cast.fight(start=False)
    fight.step(cast.gm, "", "add_foes", foe="wolf", count="2", hidden="yes", side="others")
    encounters.act(cast.gm, fight.encounter, "start", dice=SeededDice(0))
    bandit = fight.key("Bandit")
    automatic.set_order(cast.gm, fight.encounter, bandit, "attack Wolf B, else attack Wolf A")
    orders = fight.encounter.orders.values_list("text", flat=True)

    fight.step(cast.gm, "Wolf B", "reveal")
    assert orders.get(actor=bandit) == "attack Wolf; failing that, attack Wolf A"
    automatic.set_order(cast.owner, fight.encounter, cast.zee.key, "attack Wolf")
    fight.undo()
    assert orders.get(actor=bandit) == "attack Wolf B; failing that, attack Wolf A"
    assert orders.get(actor=cast.zee.key) == "attack Wolf"
