"""E2–E4, M10 and T2, in Winter of Wolves."""

from fractions import Fraction

import pytest
from pydantic import ValidationError

from rules.conditions import bearing
from rules.fight import orders
from rules.grid import Ground, Square
from rules.grid.areas import Burst, Cone
from rules.refusal import Refusal
from rules.wolves import WinterOfWolves, success_odds
from rules.wolves.entries import Effect
from tests.rules.table import HIT, MISS, Camp, Table, drawn, person

TRUE, WIDE = "111", "666"
"""For a throw at Throw 6."""
HURTS = "33 1 1"
"""A wound test against a coat, its place, and how long the wound lasts."""


def coated(*things, **more):
    return person("leather_coat", *things, **more)


def damage(table, *keys):
    return [table.sheet(key).damage for key in keys]


def covered(picture, area):
    board, _ = drawn(picture)
    squares = set(area(Ground(board)))
    return [
        "".join("x" if Square(x, y) in squares else "." for x in range(board.width))
        for y in range(board.height)
    ]


def test_a_burst_covers_what_is_near_and_in_sight_of_its_middle():
    picture = """
        . . .|. .
        . . .|. .
        . # .|. .
        . . . . .
    """
    assert covered(picture, lambda ground: Burst(ground, Square(2, 0), 1)) == [
        ".xx..",
        ".xx..",
        ".....",
        ".....",
    ]


def test_a_cone_covers_30_degrees_to_either_side():
    picture = "\n".join([". . . . . ."] * 5)
    assert covered(picture, lambda ground: Cone(ground, Square(0, 2), 4, Square(1, 2))) == [
        "....x.",
        "..xxx.",
        ".xxxx.",
        "..xxx.",
        "....x.",
    ]


def bombing():
    picture = """
        . . . . . .
        z . a w b .
        . . . . . .
    """
    return Table(picture, zee=person(packed="bomb"), ace=coated(), wolf=coated(), bear=coated())


def test_a_bomb_catches_friend_and_foe_in_turn_order_each_with_their_own_dice():
    table = bombing()
    table.do("zee", "use", f"{TRUE} 66 {HURTS} 45 2 1", square="D2")
    assert table.heard == [
        "Zee throws the Bomb at D2.",
        "Zee’s throw is true.",
        "Zee’s Bomb hits Ace, but does no harm.",
        "Zee’s Bomb hits Wolf: 4 damage, an arm wound.",
        "Zee’s Bomb hits Bear: 5 damage, a rib wound.",
    ]
    assert (
        "bomb" in table.sheet("zee").items,
        table.actions("zee"),
        table.sheet("zee").stamina,
    ) == (False, 1, 5)
    assert table.xp == [("zee", "strength", 2, True)]


def test_the_offer_shows_the_area_who_is_caught_and_a_warning_for_friends():
    offer = bombing().offer("zee", "use")
    assert (offer.headline, offer.button) == ("Throw the Bomb at D2", "Throw, and catch a friend")
    assert sorted(map(str, offer.area)) == [f"{x}{y}" for x in "CDE" for y in "123"]
    true, hurts = success_odds(6, 3), success_odds(9, 2)
    # Of the six ways astray, all still catch the one in the middle, and four each of the others.
    aside = (true + (1 - true) * Fraction(4, 6)) * hurts
    assert [(each.text, each.warning, each.odds[0].value) for each in offer.prospects] == [
        ("Ace", "a friend", aside),
        ("Wolf", "", hurts),
        ("Bear", "", aside),
    ]


def test_a_bad_throw_lands_one_square_off_by_a_d6():
    table = bombing()
    assert "Bear, if it goes astray" in [
        each.text for each in table.offer("zee", "use", square="C2").prospects
    ]
    table.do("zee", "use", f"{WIDE} 2 66 66 {HURTS}", square="C2")
    assert (table.heard[2], damage(table, "bear")) == ("The Bomb lands at D1.", [4])


def test_a_bad_throw_stays_where_a_wall_stops_it():
    table = Table("z . . w", zee=person(packed="bomb"), wolf=coated())
    table.do("zee", "use", f"{WIDE} 1 66")
    assert table.heard[2] == "The Bomb lands at D1."


def test_someone_hidden_is_caught_but_is_in_no_offer_and_no_log_of_a_player():
    table, without = bombing(), bombing()
    table.gm("hide", "bear")
    without.gm("remove", "bear")
    assert table.offer("zee", "use") == without.offer("zee", "use")
    table.do("zee", "use", f"{TRUE} 66 66 {HURTS}")
    without.do("zee", "use", f"{TRUE} 66 66")
    assert table.outcome.public_events == without.outcome.public_events
    assert (damage(table, "bear"), table.combatant("bear").hidden) == ([4], True)


def test_a_hidden_thrower_is_revealed_and_the_dormant_wake():
    table = Table("z . . . w b", zee=coated(), wolf=person(packed="bomb"))
    table.gm("hide", "wolf")
    table.do("wolf", "use", f"{TRUE} 66", square="A1")
    assert "Wolf throws the Bomb at A1." in table.heard
    table = Table("z . . w b", zee=person(packed="bomb"), wolf=coated(), bear=coated(dexterity=2))
    table.gm("dormant", "bear")
    table.do("zee", "use", f"{TRUE} 66 66")
    assert not table.combatant("bear").dormant


@pytest.mark.parametrize(
    ("square", "refusal"), [("H1", "7 squares away"), ("D1", "out of sight"), ("Z9", "off the map")]
)
def test_a_burst_needs_a_square_in_range_and_in_sight(square, refusal):
    with pytest.raises(Refusal, match=refusal):
        Table("z . w|. . . . .", zee=person(packed="bomb")).do("zee", "use", square=square)


def test_an_area_tells_nothing_of_the_fog():
    table = Table("z . . . w\n. . . . .", zee=person(packed="bomb"))
    table.gm("fog", mode="gm")
    table.gm("lift", area="A1:C2")
    offer = table.offer("zee", "use", square="C1")
    assert sorted(map(str, offer.area)) == ["B1", "B2", "C1", "C2"]
    with pytest.raises(Refusal, match="in the fog"):
        table.do("zee", "use", square="E1")


def test_without_a_map_those_who_are_caught_are_ticked():
    table = Table(zee=person(packed="bomb bomb"), wolf=coated(), bear=coated())
    with pytest.raises(Refusal, match="Tick who is caught"):
        table.do("zee", "use")
    intent, _ = orders.read(table.game, table.state, "zee", "throw bomb at Bear, Wolf", by_gm=False)
    table.do("zee", "use", f"{TRUE} 66 {HURTS}", **intent.args)
    assert damage(table, "wolf", "bear") == [0, 4]
    table.do("zee", "use", WIDE, caught="wolf")
    assert table.heard[2] == "The Bomb lands wide."


def test_a_tonic_heals_ends_a_condition_and_is_used_up():
    camp = Camp(zee=person(packed="tonic tonic", damage=3))
    camp.gm("add_condition", "zee", which="chilled")
    camp.do("zee", "use")
    assert camp.told == [
        "Zee uses the Tonic on themselves.",
        "The Tonic heals Zee of up to 2 damage.",
        "Zee is no longer Chilled.",
    ]
    assert (camp.sheet("zee").damage, camp.sheet("zee").items["tonic"].quantity) == (1, 1)


def test_a_weapons_effect_falls_on_a_hit_only():
    for dice, after in [(MISS, []), (f"{HIT} 66", ["Rooted (1 round)"])]:
        table = Table("z . w", zee=person("bolas"), wolf=coated())
        assert "On a hit: Rooted for 1 round." in table.offer("zee", "attack").note
        table.do("zee", "attack", dice)
        assert bearing.labels(table.sheet("wolf")) == after


def shooting(picture):
    return Table(
        picture, zee=person("pepperbox_gun", "shells"), ace=coated(), wolf=coated(), bear=coated()
    )


def test_a_template_attacks_everyone_in_its_cone_with_one_shot_and_one_stamina():
    table = shooting("z . w a\n. b . .")
    offer = table.offer("zee", "attack", target="wolf")
    assert [(each.key, each.warning) for each in offer.prospects] == [("ace", "a friend")]
    assert sorted(map(str, offer.area)) == ["B1", "C1", "C2", "D1", "D2"]
    table.do("zee", "attack", f"{MISS} {HIT} 11 1 1", target="wolf")
    assert (damage(table, "ace", "wolf", "bear"), table.sheet("zee").stamina) == ([0, 4, 0], 5)
    assert table.sheet("zee").items["pepperbox_gun"].is_empty


def test_a_template_without_a_map_takes_ticks():
    table = shooting(None)
    table.do("zee", "attack", f"{MISS} {HIT} 11 1 1", target="wolf", caught="bear")
    assert damage(table, "ace", "wolf", "bear") == [0, 0, 4]


def test_someone_hidden_in_a_cone_leaves_no_trace_in_the_log_or_the_ledger():
    table = shooting("z . w b\na . . .")
    table.gm("hide", "bear")
    table.do("zee", "attack", f"{MISS} {HIT} 11 1 1", target="wolf")
    assert (damage(table, "bear"), table.xp) == ([4], [])
    assert not any("Bear" in text for text in table.heard)


def test_the_gm_can_apply_any_effect_to_anyone():
    table = Table(ace=coated(), zee=coated())
    table.gm("effect", "zee", f"66 {HURTS}", effect="of_bomb", who="zee,ace")
    assert table.heard == [
        "Blast hits Zee, but does no harm.",
        "Blast hits Ace: 4 damage, an arm wound.",
    ]


def test_an_item_whose_effect_was_removed_says_so():
    camp = Camp(zee=person(packed="tonic"))
    camp.game = WinterOfWolves({}, {**camp.game.catalogue, "effects": {}})
    assert "no longer in the catalogue" in camp.offer("zee", "use").reason


@pytest.mark.parametrize("fields", [{}, {"damage": 1, "healing": 1}])
def test_an_effect_must_make_sense(fields):
    with pytest.raises(ValidationError):
        Effect(name="Odd", **fields)


class TestAfterACritical:
    def asked(self, camp):
        return [prompt.text for prompt in camp.game.prompts(camp.sheet("zee"))]

    def test_the_gm_is_offered_to_attach_an_effect(self):
        camp = Camp()
        camp.do("zee", "roll", "222", skill="notice")
        assert self.asked(camp) == ["rolled a critical at Notice. Add an effect?"]
        camp.gm("answer", "zee", result="you see it all", effect="of_gift", skill="aim")
        assert (camp.heard[0], camp.target("zee", "aim")) == (
            "From Zee’s critical: you see it all.",
            8,
        )
        assert (self.asked(camp), camp.outcome.follows) == ([], "asks.critical-1")

    def test_or_to_add_nothing_which_players_need_not_hear(self):
        camp = Camp()
        camp.do("zee", "roll", "222 666", skill="notice", kind="opposed")
        camp.gm("answer", "zee")
        assert (self.asked(camp), camp.heard) == ([], [])

    def test_the_offer_lapses_with_the_next_test_or_with_time(self):
        camp = Camp()
        for lapse in (lambda: camp.do("zee", "roll", "111"), lambda: camp.gm("time", span="break")):
            camp.do("zee", "roll", "222")
            lapse()
            assert self.asked(camp) == []

    def test_a_secret_roll_leaves_no_mark_on_the_sheet(self):
        camp = Camp()
        before = camp.sheet("zee")
        camp.gm("roll", "zee", "222", audience="gm")
        assert camp.sheet("zee") == before


def test_a_second_critical_at_one_skill_is_a_new_question():
    camp = Camp()
    camp.do("zee", "roll", "222")
    first = camp.sheet("zee").asks
    camp.do("zee", "roll", "222")
    (slot,) = camp.sheet("zee").asks
    assert slot not in first


def test_while_exploring_a_hidden_foe_is_spared_and_only_the_gm_is_told():
    table = Table("z . . w", zee=person(packed="bomb"), start=False)
    table.gm("hide", "wolf")
    table.gm("explore", fog="no")
    table.do("zee", "use", TRUE, square="C1")
    assert (damage(table, "wolf"), len(table.heard)) == ([0], 2)
    assert table.told[-1] == "The Bomb would catch Wolf. Apply its effect, or start a fight."


def test_a_hidden_thrower_is_revealed_by_a_bomb_that_strays_onto_someone():
    table = Table("z . . . . w\n. . . . . .", zee=coated(), wolf=person(packed="bomb"))
    table.gm("hide", "wolf")
    table.do("wolf", "use", f"{WIDE} 5 {HURTS}", square="C1")
    assert "Wolf’s Bomb hits Zee: 4 damage, an arm wound." in table.heard


def test_from_a_closed_scene_nothing_falls_on_someone_outside_it():
    camp = Camp(zee=person(packed="tonic"), ace=person(damage=1))
    camp.change_actor("ace", elsewhere=True)
    with pytest.raises(Refusal):
        camp.do("zee", "use", friend="ace")
