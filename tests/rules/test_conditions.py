"""E1, in Winter of Wolves. What differs in wYnd is in its own folder."""

from dataclasses import replace

import pytest

from rules.catalogue import with_every_shelf
from rules.conditions import bearing
from rules.refusal import Refusal
from rules.wolves import WinterOfWolves, numbers
from rules.wolves.entries import Condition
from tests.rules.table import Camp, Table, person


def borne(table, key):
    return bearing.labels(table.sheet(key))


def give(table, key, which, number=2, lasts="rounds"):
    counted = {"number": number} if lasts in ("rounds", "hours") else {}
    table.gm("add_condition", key, which=which, lasts=lasts, **counted)


def with_condition(table, **fields):
    shelves = table.game.catalogue
    conditions = {**shelves["conditions"], "odd": Condition(name="Odd", **fields)}
    table.game = WinterOfWolves({}, {**shelves, "conditions": conditions})


def test_burning_gained_in_anothers_turn_hurts_twice_and_is_gone_when_the_second_turn_ends():
    table = Table(wolf=person("leather_coat"))
    give(table, "wolf", "burning")
    assert (table.sheet("wolf").damage, borne(table, "wolf")) == (0, ["Burning (2 rounds)"])
    table.do("zee", "end_turn")
    assert "Wolf takes 1 damage (Burning)." in table.heard
    table.do("wolf", "end_turn")
    assert (table.sheet("wolf").damage, borne(table, "wolf")) == (1, ["Burning (1 round)"])
    table.do("zee", "end_turn")
    assert (table.sheet("wolf").damage, borne(table, "wolf")) == (2, ["Burning (1 round)"])
    table.do("wolf", "end_turn")
    assert "Wolf is no longer Burning." in table.heard
    table.skip_to("wolf")
    assert (table.sheet("wolf").damage, borne(table, "wolf"), table.injuries("wolf")) == (2, [], [])


def test_the_turn_in_which_a_condition_is_gained_is_not_counted():
    table = Table()
    give(table, "zee", "dazzled", 1)
    table.skip_to("zee")
    assert borne(table, "zee") == ["Dazzled (1 round)"]
    table.do("zee", "end_turn")
    assert borne(table, "zee") == []


@pytest.mark.parametrize("action", ["remove", "skip", "end", "surrender", "flee", "end_turn"])
def test_a_round_is_counted_once_however_the_turn_ends(action):
    table = Table(ace=person())
    give(table, "ace", "burning", 3)
    table.skip_to("ace")
    table.gm(action, "" if action in ("skip", "end") else "ace")
    assert (table.sheet("ace").damage, borne(table, "ace")) == (1, ["Burning (2 rounds)"])


def test_leaving_and_coming_back_or_a_new_place_in_the_order_gives_no_second_tick():
    table = Table(ace=person(dexterity=3))
    give(table, "ace", "burning", 3)
    table.skip_to("ace")
    table.gm("remove", "ace")
    table.gm("add_characters", who="ace")
    table.gm("reorder", "ace", position="after-wolf")
    table.skip_to("zee")
    assert (table.sheet("ace").damage, borne(table, "ace")) == (1, ["Burning (2 rounds)"])


def test_the_surprised_and_the_fallen_have_their_rounds_counted():
    table = Table(ace=person(), wolf=replace(person(damage=6), stable=True), bear=person())
    for key in ("ace", "wolf"):
        give(table, key, "dazzled")
    table.gm("surprise", "ace")
    table.do("zee", "end_turn")
    assert table.turn == "bear"
    assert borne(table, "ace") == borne(table, "wolf") == ["Dazzled (1 round)"]


def test_burning_can_fell_someone_before_they_act():
    table = Table(wolf=person(damage=5), bear=person())
    give(table, "wolf", "burning")
    table.do("zee", "end_turn")
    assert (table.condition("wolf"), table.turn) == ("unconscious, bleeding", "bear")


def test_the_same_condition_keeps_the_longer_time_and_does_not_stack():
    table = Table()
    give(table, "zee", "dazzled", 3)
    give(table, "zee", "dazzled", 1)
    assert (borne(table, "zee"), table.target("zee", "block")) == (["Dazzled (3 rounds)"], 4)
    give(table, "zee", "dazzled", 1, "hours")
    assert (borne(table, "zee"), table.target("zee", "block")) == (["Dazzled (1 hour)"], 4)


@pytest.mark.parametrize(
    ("which", "changed"),
    [
        ("chilled", {"finesse": 4, "sneak": 4, "dexterity": 6, "strike": 6}),
        ("blinded", {"strike": 3, "finesse": 3, "throw": 3, "aim": 3, "perception": 6, "block": 6}),
        ("dazzled", {"block": 4, "tumble": 4, "strike": 6}),
    ],
)
def test_the_spirits_conditions_change_these_targets(which, changed):
    camp = Camp()
    give(camp, "zee", which)
    assert {skill: camp.target("zee", skill) for skill in changed} == changed


def test_a_condition_explains_itself_in_a_test():
    camp = Camp()
    give(camp, "zee", "blinded")
    camp.do("zee", "roll", "111", skill="notice")
    assert "Blinded: −3 to the target" in [r.text for r in camp.outcome.events[0].reasons]


def test_a_change_to_a_characteristic_counts_for_all_that_follows_from_it():
    camp = Camp(zee=person(damage=4))
    with_condition(camp, bonuses={"endurance": -2})
    give(camp, "zee", "odd")
    assert (camp.condition("zee"), camp.sheet("zee").stamina) == ("unconscious, bleeding", 4)
    camp.gm("remove_condition", "zee", condition="sheet-odd")
    assert camp.told == ["Zee is no longer Odd.", "Zee wakes."]
    assert numbers.endurance(camp.sheet("zee")) == 6


def test_the_rooted_cannot_move_or_flee_but_can_fight():
    table = Table("z w .")
    give(table, "zee", "rooted")
    offers = table.offers("zee")
    assert {offers[key].reason for key in ("walk", "run", "flee")} == {"Zee cannot move: Rooted."}
    assert not offers["attack"].reason


def test_the_rooted_cannot_explore_either():
    table = Table("z . .+. w", start=False)
    table.gm("explore", fog="no")
    give(table, "zee", "rooted")
    for action, args in [("walk", {"square": "B1"}), ("door", {"door": "d1"})]:
        with pytest.raises(Refusal, match="cannot move"):
            table.do("zee", action, **args)


def test_the_staggered_have_one_action_fewer():
    table = Table()
    give(table, "wolf", "staggered", 1)
    table.skip_to("wolf")
    assert table.actions("wolf") == 1
    table.skip_to("wolf")
    assert table.actions("wolf") == 2


def test_when_nobody_has_an_action_the_gm_plays_the_rounds():
    table = Table()
    with_condition(table, actions_lost=2)
    for key in ("zee", "wolf"):
        give(table, key, "odd", lasts="removed")
    table.do("zee", "end_turn")
    assert table.turn == ""
    table.gm("round")
    table.gm("remove_condition", "zee", condition="sheet-odd")
    assert (table.turn, table.actions("zee")) == ("zee", 2)


def test_the_end_of_a_fight_ends_only_what_lasts_until_then():
    table = Table()
    give(table, "zee", "dazzled", lasts="fight")
    give(table, "zee", "chilled")
    table.gm("end")
    assert borne(table, "zee") == ["Chilled (2 rounds)"]


def test_outside_a_fight_each_round_of_posting_counts():
    camp = Camp()
    give(camp, "zee", "burning", 3)
    assert camp.offer("", "time", by_gm=True, span="rounds", number=2).preview == (
        "Zee: damage 0 → 2; Burning has 1 round left.",
    )
    camp.gm("time", span="rounds", number=2)
    assert (camp.sheet("zee").damage, borne(camp, "zee")) == (2, ["Burning (1 round)"])


def test_longer_time_plays_out_the_rounds_left_and_counts_the_hours():
    camp = Camp()
    give(camp, "zee", "burning", 3)
    give(camp, "zee", "chilled", 30, "hours")
    give(camp, "zee", "rooted", lasts="removed")
    camp.gm("time", span="break")
    assert (camp.sheet("zee").damage, borne(camp, "zee")) == (3, ["Chilled (30 hours)", "Rooted"])
    camp.gm("time", span="days", number=1)
    assert (camp.sheet("zee").damage, borne(camp, "zee")) == (2, ["Chilled (6 hours)", "Rooted"])
    camp.gm("time", span="hours", number=6)
    assert borne(camp, "zee") == ["Rooted"]


@pytest.mark.parametrize(
    ("lasts", "refusal"),
    [("rounds", "A condition will fell Zee"), ("hours", "Still taking damage")],
)
def test_days_do_not_pass_over_a_condition_that_would_kill(lasts, refusal):
    camp = Camp()
    give(camp, "zee", "burning", 20, lasts)
    with pytest.raises(Refusal, match=refusal):
        camp.gm("time", span="days", number=1)


def test_a_label_stays_with_the_encounter_unless_it_is_given_a_time():
    table = Table()
    table.gm("add_condition", "wolf", condition="soaked")
    table.gm("add_condition", "wolf", condition="muzzled", lasts="rounds", number=1)
    assert (table.combatant("wolf").conditions, borne(table, "wolf")) == (
        ("soaked",),
        ["muzzled (1 round)"],
    )
    table.skip_to("zee")
    assert (table.combatant("wolf").conditions, borne(table, "wolf")) == (("soaked",), [])


def test_a_sheet_shows_a_condition_with_its_source_and_time():
    camp = Camp()
    give(camp, "zee", "burning")
    (section,) = (s for s in camp.game.sections(camp.sheet("zee")) if s.title == "Conditions")
    assert [(r.label, r.value, r.note) for r in section.rows] == [
        ("Burning", "2 rounds", "1 damage a round. From the GM.")
    ]


def test_a_catalogue_from_before_there_were_conditions_still_makes_a_game():
    new = ("conditions", "effects", "spirits", "formulae", "blueprints")
    old = {k: v for k, v in WinterOfWolves.starting_catalogue().items() if k not in new}
    game = WinterOfWolves({}, old)
    assert game.catalogue == with_every_shelf(old, game.kinds)
    assert game.sections(person("bomb"))
    assert game.manual().chapters


def test_a_foes_rounds_play_out_as_the_fight_ends():
    table = Table()
    give(table, "wolf", "burning")
    table.gm("end")
    assert (table.sheet("wolf").damage, borne(table, "wolf")) == (2, [])
