"""E1–E4 and N2, where wYnd differs."""

import pytest

from rules.conditions import bearing
from rules.refusal import Refusal
from rules.workshop import projects
from rules.wynd import die, numbers
from tests.rules.wynd.table import BOOK, Camp, Table, chances, person

TRUE, WIDE = "4", "1"
"""For a throw at +3, against DL 7."""


def give(table, key, which, number=2):
    table.gm("add_condition", key, which=which, number=number)


def borne(table, key):
    return bearing.labels(table.sheet(key))


def test_burning_passes_armour_at_the_start_of_two_turns():
    table = Table(wolf=person("battle_armour"))
    give(table, "wolf", "burning")
    for left in (8, 7, 7):
        table.skip_to("wolf")
        assert table.hit_points("wolf") == left
    assert borne(table, "wolf") == []


def test_a_condition_changes_rolls_and_defense_and_takes_the_main_action_first():
    table = Table()
    give(table, "wolf", "stunned")
    give(table, "wolf", "sick")
    table.skip_to("wolf")
    sheet, stance = table.sheet("wolf"), table.combatant("wolf").stance
    assert (numbers.defense(BOOK, sheet).total, numbers.bonus(BOOK, sheet, "throwing").total) == (
        6,
        2,
    )
    assert (stance.main, stance.move, stance.minor) == (0, 1, 1)


def test_the_pinned_cannot_move_along_a_line():
    table = Table()
    give(table, "zee", "pinned")
    assert {table.offer("zee", key).reason for key in ("move", "farther")} == {
        "Zee cannot move: Pinned."
    }


def test_rounds_and_longer_time_outside_a_fight():
    camp = Camp()
    give(camp, "zee", "burning", 4)
    camp.gm("time", span="rounds", number=1)
    assert (camp.hit_points("zee"), borne(camp, "zee")) == (8, ["Burning (3 rounds)"])
    camp.gm("time", span="break")
    assert (camp.hit_points("zee"), borne(camp, "zee")) == (5, [])
    give(camp, "zee", "burning", 5)
    with pytest.raises(Refusal, match="A condition will fell Zee"):
        camp.gm("time", span="rest", number=1)


def throwing(thing="grenade", fate=0, **sheets):
    picture = """
        . . . . . .
        z . . w b .
        . . . . . .
    """
    return Table(picture, zee=person(packed=thing, fate=fate), **sheets)


def test_a_grenade_is_thrown_at_dl_7_for_the_main_action_and_armour_soaks_it():
    table = throwing(bear=person("riot_gear"))
    assert chances(table.offer("zee", "use")) == {"to land true": die.success_odds(3, 7)}
    table.do("zee", "use", TRUE, square="D2")
    assert (table.hit_points("wolf"), table.hit_points("bear")) == (3, 5)
    assert (table.combatant("zee").stance.main, table.sheet("zee").items) == (0, {})


def test_a_players_odds_tell_nothing_of_a_closed_foes_armour():
    assert throwing(bear=person("powered_armour", "body_plating")).offer(
        "zee", "use"
    ) == throwing().offer("zee", "use")


@pytest.mark.parametrize(
    ("answer", "dice", "left"), [("spend_fate", TRUE, [3, 3]), ("keep_fate", "5", [3, 9])]
)
def test_fate_can_reroll_a_throw_before_it_lands(answer, dice, left):
    table = throwing(fate=1)
    table.do("zee", "use", WIDE, square="D2")
    assert (table.asked, table.hit_points("wolf")) == ("zee", 9)
    table.do("zee", answer, dice)
    assert [table.hit_points("wolf"), table.hit_points("bear")] == left


@pytest.mark.parametrize(
    ("answer", "health"), [("spend_fate", (5, "")), ("keep_fate", (0, "dying"))]
)
def test_fate_can_ignore_a_killing_blast_and_the_others_are_then_caught(answer, health):
    table = throwing(wolf=person(hit_points=5, fate=1))
    table.do("zee", "use", TRUE, square="D2")
    assert (table.asked, table.hit_points("bear")) == ("wolf", 9)
    table.do("wolf", answer)
    assert (table.health("wolf"), table.hit_points("bear")) == (health, 3)


def test_a_firebomb_sets_alight_only_those_it_hurts():
    table = throwing("firebomb", bear=person("riot_gear"))
    table.do("zee", "use", TRUE, square="D2")
    assert (borne(table, "wolf"), borne(table, "bear")) == (["Burning (2 rounds)"], [])


def test_on_a_line_those_within_the_band_are_ticked():
    table = Table(zee=person(packed="grenade"), steps={"zee": 0, "wolf": 3, "bear": 4})
    assert [option.key for option in table.offer("zee", "use").inputs[1].options] == ["zee", "wolf"]
    table.do("zee", "use", TRUE, caught="wolf")
    assert table.hit_points("wolf") == 3


def test_a_weapons_effect_falls_on_a_hit():
    table = Table(zee=person("shock_prod"))
    table.do("zee", "attack", "4", weapon="shock_prod")
    assert (table.hit_points("wolf"), borne(table, "wolf")) == (7, ["Stunned (1 round)"])


def test_a_talent_with_an_effect_works_once_a_fight():
    table = Table(zee=person(talents="second_wind", hit_points=2))
    table.do("zee", "talent")
    assert (table.heard[0], table.hit_points("zee")) == ("Zee uses Second Wind.", 6)
    table.skip_to("zee")
    assert table.offer("zee", "talent").reason == "Second Wind works once a fight."


def test_a_talents_cone_spares_its_maker_and_whoever_is_behind():
    table = Table("a z . w b", zee=person(talents="war_cry"))
    table.do("zee", "talent", square="C1")
    assert [key for key in table.state.fight.keys if borne(table, key)] == ["wolf", "bear"]


def test_a_patch_gets_the_dying_up_outside_a_fight():
    camp = Camp(zee=person(packed="trauma_patch"), ace=person(hit_points=0, down="dying", count=1))
    camp.do("zee", "use")
    assert camp.health("ace") == (2, "")


def building(**more):
    camp = Camp(zee=person(packed="plan_machete scrap scrap scrap", **more))
    camp.do("zee", "build")
    return camp


def test_a_project_ends_with_a_mechanics_check():
    camp = building()
    camp.gm("time", roll="1 4", span="rest", number=1)
    assert "Zee’s Machete needs 2 more hours." in camp.told
    assert set(camp.sheet("zee").items) == {"machete", "machete_blueprint"}


@pytest.mark.parametrize(("dice", "left"), [("4", None), ("1", 2)])
def test_fate_can_reroll_a_projects_check(dice, left):
    camp = building(fate=1)
    camp.gm("time", roll="1", span="hours", number=4)
    camp.do("zee", "reroll", dice)
    project = projects.of(camp.sheet("zee"))
    assert (project and project.left, "machete" in camp.sheet("zee").items) == (left, left is None)


def test_but_not_once_the_project_is_given_up():
    camp = building(fate=1)
    camp.gm("time", roll="1", span="hours", number=4)
    camp.do("zee", "give_up")
    assert camp.offer("zee", "reroll").reason == "That project is over."
