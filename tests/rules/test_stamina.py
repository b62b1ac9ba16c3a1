"""Stamina, in a fight and out of one (S1–S5)."""

from dataclasses import replace

import pytest

from rules.gear.carrying import added
from rules.refusal import Refusal
from rules.wolves import numbers
from rules.wolves.entries import Aid
from tests.rules.table import BOOK, HIT, MISS, Camp, Table, person


def points(table, key="zee"):
    return table.sheet(key).stamina


def test_s1_the_pool_is_the_stamina_skill_with_aids():
    lungs = BOOK.bundle(Aid(name="Bellows", bonuses={"stamina": 2}))
    sheet = added(person(stamina=12), lungs, ready=True)
    assert numbers.stamina_pool(BOOK, sheet) == 14


@pytest.mark.parametrize(
    ("skill", "cost"),
    [
        ("jump", 1),
        ("sneak", 1),
        ("carry", 1),
        ("strength", 1),
        ("memory", 0),
        ("aim", 0),
        ("charm", 0),
    ],
)
def test_s1_only_the_bodys_skills_cost_stamina(skill, cost):
    for table, action in ((Table(), "skill"), (Camp(), "roll")):
        table.do("zee", action, "111", skill=skill)
        assert points(table) == 6 - cost


def test_s1_an_attack_costs_1_even_with_aim_and_the_wound_test_is_free():
    table = Table(zee=person("sling", "stones"))
    table.do("zee", "attack", f"{HIT} 1", skill="aim")
    assert (points(table), table.sheet("wolf").damage) == (5, 1)


def test_s1_defending_is_free():
    table = Table(options={"hit_test": "opposed"}, ace=person())
    table.do("zee", "attack", "666 111")
    assert points(table, "wolf") == 6


def test_s2_a_boost_raises_the_hit_test_and_not_the_wound_test():
    table = Table(wolf=person("leather_coat"))
    table.do("zee", "attack", "44 33", boost=3)
    assert [roll.reading for roll in table.rolls] == ["8 under 9", "6 over 4"]
    assert points(table) == 2


def test_s2_a_boost_needs_the_cost_and_itself_in_the_pool():
    table = Table(zee=person(points=3))
    with pytest.raises(Refusal, match="0 to 2"):
        table.do("zee", "attack", MISS, boost=3)


def test_s2_what_costs_no_stamina_takes_no_boost():
    with pytest.raises(Refusal):
        Table().do("zee", "skill", "111", skill="memory", boost=1)


def test_s2_no_action_is_refused_for_its_cost():
    table = Table(zee=person(points=0))
    table.do("zee", "run")
    assert (table.told, points(table)) == (["Zee runs."], 0)


@pytest.mark.parametrize(("stamina", "miss"), [(1, "66"), (0, "666")])
def test_s3_exhaustion_falls_on_actions_begun_at_0(stamina, miss):
    table = Table(zee=person(points=stamina))
    table.do("zee", "attack", miss)
    assert (table.told, points(table)) == (["Zee misses Wolf."], 0)


def test_s3_exhaustion_spares_the_wound_test():
    table = Table(zee=person(points=0), wolf=person("leather_coat"))
    table.do("zee", "attack", "111 66")
    assert [len(roll.faces) for roll in table.rolls] == [3, 2]


def test_s3_exhaustion_spares_the_test_to_stabilise():
    table = Table(ace=person(damage=6, points=0))
    table.do("zee", "end_turn", "1111")
    assert table.sheet("ace").stable


@pytest.mark.parametrize(("before", "after"), [(0, 0), (1, 2), (6, 6)])
def test_s4_a_point_returns_each_turn_unless_the_pool_is_empty(before, after):
    table = Table(wolf=person(points=before))
    table.skip_to("wolf")
    assert points(table, "wolf") == after


def test_s4_rest_takes_the_turn_and_returns_1_more():
    table = Table(wolf=person(points=2))
    table.skip_to("wolf")
    assert table.offer("wolf", "catch_breath").reason
    table.do("wolf", "rest")
    assert (points(table, "wolf"), table.turn) == (4, "zee")


def test_s4_at_0_each_action_given_up_returns_a_point():
    table = Table(zee=person(points=0))
    assert "catch your breath" in table.offer("zee", "rest").reason
    table.do("zee", "catch_breath", actions=1)
    table.do("zee", "catch_breath")
    assert (points(table), table.turn) == (2, "wolf")


def test_s4_breath_can_be_caught_in_the_turn_that_emptied_the_pool_but_not_the_next():
    table = Table(zee=person(points=1))
    table.do("zee", "skill", "111", skill="jump")
    table.do("zee", "catch_breath")
    table.skip_to("zee")
    assert points(table) == 2
    assert table.offer("zee", "catch_breath").reason


@pytest.mark.parametrize(("before", "after"), [(0, 0), (1, 3), (5, 6)])
def test_s5_rounds_of_posting_count_as_turns(before, after):
    camp = Camp(zee=person(points=before))
    camp.gm("time", span="rounds", number=2)
    assert points(camp) == after


def test_s5_a_player_rests_once_a_round_even_at_0():
    camp = Camp(zee=person(points=0))
    camp.do("zee", "rest")
    assert "has rested" in camp.offer("zee", "rest").reason
    camp.gm("time", span="rounds")
    camp.do("zee", "rest")
    assert points(camp) == 3


@pytest.mark.parametrize("span", ["break", "days"])
def test_s5_a_break_or_a_day_refills_the_pool(span):
    camp = Camp(zee=person(points=0))
    camp.gm("time", span=span)
    assert points(camp) == 6


@pytest.mark.parametrize("span", ["rounds", "break", "hours", "days"])
def test_s5_whoever_has_rested_spends_no_stamina_until_time_passes(span):
    camp = Camp(zee=person(points=2))
    camp.do("zee", "rest")
    offer = camp.offer("zee", "roll", skill="jump")
    assert (offer.complete, offer.reason) == (False, ""), "Another skill can still be chosen."
    for by_gm in (False, True):
        with pytest.raises(Refusal, match="Zee has rested in this round of posting"):
            camp.do("zee", "roll", "111", skill="jump", by_gm=by_gm)
    camp.do("zee", "roll", "111", skill="notice")
    camp.gm("time", span=span)
    assert camp.do("zee", "roll", "111", skill="jump").rolled


@pytest.mark.parametrize("before", [0, 3])
def test_s5_whoever_has_exerted_themselves_rests_only_in_the_next_round(before):
    camp = Camp(zee=person(points=before))
    camp.do("zee", "roll", "111" if before else "1111", skill="jump")
    with pytest.raises(Refusal, match="Zee has exerted themselves in this round"):
        camp.do("zee", "rest")
    camp.gm("time", span="rounds")
    camp.do("zee", "rest")
    assert points(camp) == before + 1


def test_s5_a_test_that_costs_no_stamina_is_no_exertion():
    camp = Camp(zee=person(points=2))
    for _ in range(2):
        camp.do("zee", "roll", "111", skill="notice")
        camp.gm("roll", "zee", "111", skill="jump", audience="gm")
        if not camp.sheet("zee").rested:
            camp.do("zee", "rest")
    assert points(camp) == 3


def exploring(sheet):
    table = Table("z ~ .|w", start=False, zee=sheet)
    table.gm("explore")
    return table


@pytest.mark.parametrize(
    ("action", "roll", "args"), [("swim", "", {"square": "C1"}), ("break", "111", {})]
)
def test_s5_holds_on_a_map_between_fights(action, roll, args):
    table = exploring(person())
    table.do("zee", action, roll, **args)
    assert "has exerted" in Camp(zee=table.sheet("zee")).offer("zee", "rest").reason
    table = exploring(replace(person(), rested=True))
    assert "has rested" in table.offer("zee", action, **args).reason


def test_s5_a_turn_in_a_fight_is_a_new_round():
    table = Table(ace=replace(person(), rested=True), wolf=replace(person(), exerted=True))
    table.skip_to("wolf")
    assert (table.sheet("ace").rested, table.sheet("wolf").exerted) == (False, False)
