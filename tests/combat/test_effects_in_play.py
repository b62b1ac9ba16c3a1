"""Where conditions, spells and projects meet the rest of a campaign."""

import pytest

from campaigns.services import scenes
from characters.services import actions
from combat.services import encounters, preparing
from rules.dice import SeededDice
from rules.grid import Board
from rules.refusal import Refusal
from tests.campaigns.pages import submit
from tests.cast import Fight, client_for, script
from tests.characters.doing import last_action, take_back
from tests.clocks import doing as clocks
from tests.combat.test_every_game import seated


def grant(cast, *things):
    for thing in things:
        cast.act(cast.gm, cast.zee, "grant_item", thing=thing, why="Found")


def test_someone_whom_a_condition_killed_stays_dead_when_its_time_is_up(cast):
    poison = {"name": "Poisoned", "bonuses": "Endurance −3"}
    submit(client_for(cast.gm), cast.url("catalogue-new", "conditions"), **poison)
    fight = cast.fight()
    fight.step(cast.gm, "Zee", "add_condition", which="poisoned", number="1")
    fight.step(cast.gm, "Zee", "set_damage", damage="14", why="A fall")
    fight.step(cast.other, "Ace", "end_turn")
    assert cast.game.summary(cast.sheet(cast.zee)).state == "dead"


def test_while_exploring_a_stale_page_can_walk_but_not_throw_a_bomb(cast):
    grant(cast, "bomb")
    yard = Fight(cast, preparing.create(cast.gm, "Yard", Board.blank(10, 8)))
    yard.step(cast.gm, "", "add_characters", who=cast.zee.key, square="A1")
    yard.step(cast.gm, "", "add_characters", who=cast.ace.key, square="A8")
    yard.step(cast.gm, "", "explore")
    seen = yard.seen(cast.owner)
    yard.step(cast.other, "Ace", "walk", square="E1")

    def act(action, **args):
        encounters.act(cast.owner, yard.encounter, action, cast.zee.key, args, seen=seen)

    with pytest.raises(Refusal, match="moved on"):
        act("use", item="bomb", square="E1")
    act("walk", square="B1")
    assert str(yard.combatant("Zee").place) == "B1"


def test_a_hidden_healers_spell_is_not_named(cast):
    fight, witch = cast.fight(), {"foe": "frost_witch", "square": "E3", "hidden": "yes"}
    encounters.act(cast.gm, fight.encounter, "add_foes", "", witch, dice=SeededDice(1))
    cast.act(cast.gm, fight.character("Frost Witch"), "magic", change="mend", why="Old lore")
    fight.step(cast.gm, "Bandit", "set_damage", damage="2", why="A fall")
    fight.step(cast.gm, "Frost Witch", "cast", "1 1", spell="mend", friend=fight.key("Bandit"))
    assert cast.told(cast.other)[-1] == "The Unseen Help heals Bandit of up to 2 damage."


def test_time_that_passes_in_a_closed_scene_is_told_to_all_whom_it_affects(cast):
    cast.act(cast.gm, cast.ace, "add_condition", which="burning", number="3")
    cellar = scenes.save(cast.gm, None, "The cellar", "", [cast.owner], cast_only=True)
    hours = {"span": "hours", "number": "2"}
    actions.act_on_party(cast.gm, "time", hours, scene=cellar, dice=script(""))
    assert any(each.startswith("Ace takes 3 damage") for each in cast.told(cast.other))


def test_time_is_not_taken_back_from_under_the_reroll_of_a_project(db):
    cast = seated("wynd")
    grant(cast, "plan_machete", "scrap", "scrap", "scrap")
    cast.act(cast.gm, cast.zee, "set_fate", fate="3", why="Luck")
    cast.act(cast.owner, cast.zee, "build")
    cast.for_party("time", "1", span="hours", number="4")
    time = last_action(cast)
    cast.act(cast.owner, cast.zee, "reroll", "6 6 5")
    with pytest.raises(Refusal, match="Take that back first"):
        take_back(cast, time, answer="restore")


def test_a_reroll_on_a_map_tells_of_the_clock_that_it_fills(db):
    cast = seated("wynd")
    cast.act(cast.gm, cast.zee, "set_fate", fate="3", why="Luck")
    visit = clocks.exploring(cast)
    clocks.call(cast, *(clocks.clock(cast, name, shown=True) for name in ("Away", "Caught")))
    clocks.roll(cast, "failure")
    before = len(cast.told(cast.other))
    visit.step(cast.owner, "Zee", "reroll", "6 6 6 5")
    assert any("Away" in each for each in cast.told(cast.other)[before:])
