"""Loot goes by who was beaten when the fight ended, although the knocked out then come round."""

from dataclasses import replace

import pytest

from rules import storage
from rules.engine import Fight, Play
from rules.fight import spoils
from rules.wynd.stance import Stance
from tests.rules.wynd.table import Table, person

OUT = person(hit_points=0, down="knocked out")


def looted(table):
    return spoils.beaten(Play(table.game, table.state))


@pytest.mark.parametrize("ending", ["end", "stand_down"])
def test_a_foe_who_comes_round_is_still_looted(ending):
    table = Table("z w b", wolf=OUT)
    table.gm(ending)
    assert (table.health("wolf"), looted(table)) == ((1, ""), ["wolf"])


@pytest.mark.parametrize("ending", ["end", "stand_down"])
@pytest.mark.parametrize(
    ("defeat", "args"), [("surrender", {}), ("flee", {}), ("set_hit_points", {"hit_points": 0})]
)
def test_a_party_that_lost_loots_nobody(ending, defeat, args):
    table = Table("z w b", wolf=OUT)
    table.gm(defeat, "zee", **args)
    table.gm(ending)
    assert looted(table) == []


def test_with_nobody_left_standing_the_party_has_not_lost():
    table = Table(wolf=OUT)
    table.gm("set_hit_points", "zee", hit_points=0)
    table.gm("end")
    assert looted(table) == ["wolf"]


def test_the_next_fight_on_the_map_has_its_own_result():
    table = Table("z w b", wolf=OUT)
    table.gm("stand_down")
    table.gm("start", roll="5 3 1", foes="wolf,bear")
    table.gm("surrender", "bear")
    table.gm("end")
    assert looted(table) == ["bear"]


def test_a_hidden_foes_fall_is_kept_from_the_players():
    table = Table(wolf=OUT, bear=OUT)
    table.gm("hide", "bear")
    table.gm("end")
    assert (looted(table), [*table.state.seen_by_players().fight.beaten]) == (["wolf"], ["wolf"])


def test_a_fight_that_was_stored_without_the_record_goes_by_the_sheets():
    table = Table(wolf=OUT, bear=person(hit_points=0, down="dead"))
    table.gm("end")
    stored = storage.dump(Fight[Stance], table.state.fight)
    del stored["data"]["beaten"], stored["data"]["lost"]
    table.state = replace(table.state, fight=storage.load(Fight[Stance], stored))
    assert looted(table) == ["bear"]
