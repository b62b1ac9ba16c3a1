"""Z1–Z3."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from rules import fight
from rules.conditions import bearing
from rules.dice import SeededDice
from rules.engine import Ask
from rules.fight import automatic, forecast, orders
from rules.refusal import Refusal
from rules.wolves import WinterOfWolves, numbers, success_odds
from tests.rules.table import BOOK, Camp, Table, person, script

EVERYTHING = " ".join(BOOK.formulae)


def mage(*things, knows=EVERYTHING, spirit="ighina", **levels):
    """Formulae 8, so 10 with the favoured spirit."""
    sheet = person(*(things or ["iron_focus"]), knows="invocation", **{"formulae": 8, **levels})
    return replace(
        sheet, spirit=spirit, formulae={key: BOOK.formulae[key] for key in knows.split()}
    )


def armoured():
    return person("leather_coat", endurance=8)


def borne(table, key):
    return bearing.labels(table.sheet(key))


def odds(offer):
    return {chance.label: chance.value for chance in offer.odds}


def test_a_bolt_is_a_wound_test_and_ends_the_turn():
    table = Table("z . . w", zee=mage(), wolf=armoured())
    table.do("zee", "cast", "45 33 1", spell="bolt", target="wolf")
    assert table.rolls[0].reading == "9 under 10"
    assert table.heard[:2] == [
        "Zee casts Bolt at Wolf.",
        "Zee’s Bolt hits Wolf: 3 damage, an arm injury.",
    ]
    assert (table.sheet("wolf").damage, table.turn) == (3, "wolf")
    assert table.xp == [("zee", "intelligence", 1, True)]


def test_the_opposite_spirit_is_refused_with_the_reason():
    with pytest.raises(Refusal, match="favours Ighina may never invoke Hydara"):
        Table(zee=mage()).do("zee", "cast", spell="bolt", spirit="hydara")
    with pytest.raises(Refusal, match="favours Hydara may never invoke Ighina"):
        Table(zee=mage(spirit="hydara")).do("zee", "cast", spell="bolt", spirit="ighina")


@pytest.mark.parametrize(
    ("focus", "spirit", "target"),
    [("iron_focus", "nox", 8), ("iron_focus", "ighina", 10), ("silver_focus", "ighina", 11)],
)
def test_the_favoured_spirit_adds_2_and_silver_1(focus, spirit, target):
    offer = Table(zee=mage(focus)).offer("zee", "cast", spell="bolt", spirit=spirit)
    assert odds(offer)["to cast"] == success_odds(target, 2)


def test_a_spell_needs_a_mage_with_a_focus_in_hand():
    assert "cast" not in Table().offers("zee")
    table = Table(zee=mage())
    table.do("zee", "put_away", item="iron_focus")
    assert table.offer("zee", "cast").reason == "A spell needs a focus in hand."


def test_bolt_and_linger_is_rolled_at_normal_with_the_second_action_of_the_next_turn():
    table = Table(zee=mage(), wolf=armoured())
    table.do("zee", "cast", spell="bolt", shapes="linger", target="wolf")
    assert (table.heard[0], table.turn) == ("Zee is casting (2 of 4).", "wolf")
    table.do("wolf", "end_turn")
    offer = table.offer("zee", "cast")
    assert (offer.urgent, offer.cost, offer.headline) == (
        True,
        "2 actions",
        "Cast Linger Bolt at Wolf",
    )
    table.do("zee", "cast", "333 33 1")
    assert "Wolf is now Burning, for 2 rounds." in table.heard


def test_linger_needs_the_bolt_to_hurt():
    camp = Camp(zee=mage(), ace=armoured())
    camp.do("zee", "cast", "333 66", spell="bolt", shapes="linger", target="ace")
    assert (camp.told[-1], borne(camp, "ace")) == (
        "Zee’s Linger Bolt hits Ace, but does no harm.",
        [],
    )


def test_the_target_may_change_with_the_last_action():
    table = Table(zee=mage(), wolf=armoured(), bear=armoured())
    table.do("zee", "cast", spell="bolt", shapes="far", target="wolf")
    table.skip_to("zee")
    table.do("zee", "cast", "333 33 1", target="bear")
    assert (table.sheet("wolf").damage, table.sheet("bear").damage) == (0, 3)


def test_a_spell_on_an_enemy_ends_the_turn_with_an_action_left_and_one_on_a_friend_does_not():
    for spell, dice, turn in [("bolt", "33 66", "wolf"), ("ward", "33", "zee")]:
        table = Table(zee=mage(), wolf=armoured())
        table.do("zee", "crouch")
        table.do("zee", "cast", spell=spell)
        table.do("wolf", "end_turn")
        table.do("zee", "cast", dice)
        assert table.turn == turn


def test_an_extra_attack_does_not_pay_for_a_spell():
    table = Table(ace=mage())
    table.gm("grant", "ace", kind="attack")
    assert "takes 2 actions" in table.offer("ace", "cast").reason


@pytest.mark.parametrize(
    ("shapes", "actions", "dice"), [("", 2, 2), ("far", 4, 3), ("far,fierce", 6, 4)]
)
def test_each_formula_is_two_actions_and_one_more_die(shapes, actions, dice):
    offer = Camp(zee=mage()).offer("zee", "save_spell", spell="bolt", shapes=shapes)
    assert (offer.cost, odds(offer)) == (
        f"{actions} actions to cast",
        {"to cast": success_odds(10, dice)},
    )


def test_a_spell_has_at_most_two_shapes_and_only_formulae_that_are_known():
    with pytest.raises(Refusal, match="at most 2 shapes"):
        Camp(zee=mage()).do("zee", "cast", spell="bolt", shapes="far,fierce,linger")
    for args in ({"spell": "hex"}, {"spell": "bolt", "shapes": "fierce"}):
        with pytest.raises(Refusal, match="not one of the choices"):
            Camp(zee=mage(knows="bolt far")).do("zee", "cast", **args)


def test_far_adds_eight_squares():
    table = Table("z . . . . . . . . w", zee=mage())
    with pytest.raises(Refusal, match="9 squares away, and the range is 8"):
        table.do("zee", "cast", spell="bolt", target="wolf")
    with pytest.raises(Refusal, match="No enemy is in range"):
        table.do("zee", "cast", spell="bolt")
    assert table.offer("zee", "cast", spell="bolt", shapes="far").targets[0] == "wolf"


@pytest.mark.parametrize(("dice", "after"), [("33 666", ["Rooted (2 rounds)"]), ("33 111", [])])
def test_a_hex_gives_the_spirits_condition_unless_it_is_resisted(dice, after):
    table = Table(zee=mage(), ace=person())
    offer = table.offer("zee", "cast", spell="hex", spirit="tara")
    assert odds(offer)["to take hold"] == success_odds(8, 2) * (1 - success_odds(6, 3))
    table.do("zee", "cast", dice, spell="hex", spirit="tara")
    assert borne(table, "wolf") == after


@pytest.mark.parametrize(
    ("shapes", "dice", "label", "block"),
    [
        ("", "33", "Warded (3 rounds)", 8),
        ("fierce,linger", "1111", "Warded (6 rounds)", 9),
        ("", "55", "Warded (3 rounds)", 9),
    ],
)
def test_a_ward_its_shapes_and_its_critical(shapes, dice, label, block):
    camp = Camp(zee=mage())
    camp.do("zee", "cast", dice, spell="ward", shapes=shapes)
    assert (borne(camp, "zee"), camp.target("zee", "block"), camp.target("zee", "tumble")) == (
        [label],
        block,
        block,
    )
    assert camp.xp == [("zee", "intelligence", len(dice) - 1, False)]


def test_mend_stabilises_and_heals_once_a_day_for_each_patient():
    camp = Camp(zee=mage(), ace=person(damage=9))
    camp.do("zee", "cast", "33", spell="mend")
    assert (camp.sheet("ace").damage, camp.condition("ace")) == (7, "unconscious, stable")
    camp.gm("time", span="hours", number=3)
    with pytest.raises(Refusal, match="Ace has had Mend today"):
        camp.do("zee", "cast", spell="mend", friend="ace")
    camp.gm("time", span="days", number=1)
    camp.do("zee", "cast", "33", spell="mend", friend="ace")
    assert (camp.sheet("ace").damage, camp.told[-1]) == (4, "Ace wakes.")


def test_a_gift_passes_12_for_an_hour_and_leaves_the_level():
    camp = Camp(zee=mage(), ace=person(strike=12))
    before = camp.game.advances(camp.sheet("ace"))
    camp.do("zee", "cast", "33", spell="gift", friend="ace", skill="strike")
    assert (camp.target("ace", "strike"), borne(camp, "ace")) == (14, ["Gifted: Strike (1 hour)"])
    assert numbers.level(BOOK, camp.sheet("ace"), "strike").total == 12
    assert camp.game.advances(camp.sheet("ace")) == before
    camp.gm("time", span="hours", number=1)
    assert camp.target("ace", "strike") == 12


def test_a_word_asks_the_gm_who_may_attach_an_effect():
    table = Table(zee=mage())
    table.do("zee", "cast", "33", spell="word", words="the ice gives way")
    (prompt,) = table.game.prompts(table.sheet("zee"))
    assert (prompt.for_gm, prompt.text) == (
        True,
        "cast Word: “the ice gives way”. What comes of it?",
    )
    assert table.turn == "wolf"
    table.gm("answer", "zee", result="it is in to the neck", effect="of_tangle", who="wolf")
    assert table.heard == [
        "From Zee’s spell: it is in to the neck.",
        "Wolf is now Rooted, for 1 round.",
    ]
    assert not table.game.prompts(table.sheet("zee"))


def test_a_critical_is_fierce_for_free_but_not_twice():
    for shapes, dice, damage in [("", "55", 5), ("fierce", "334", 5)]:
        camp = Camp(zee=mage(knows="bolt fierce" if shapes else "bolt"), ace=armoured())
        camp.do(
            "zee",
            "cast",
            f"{dice} 33 1 1",
            spell="bolt",
            target="ace",
            **({"shapes": shapes} if shapes else {}),
        )
        assert (camp.sheet("ace").damage, camp.sheet("zee").asks) == (damage, {})


@pytest.mark.parametrize(
    ("face", "conditions", "asked"),
    [*((face, [], 0) for face in "1234"), ("5", ["Burning (1 round)"], 0), ("6", [], 1)],
)
def test_after_a_failure_a_d6_may_bring_the_spirit_or_a_twist(face, conditions, asked):
    table = Table(zee=mage())
    table.do("zee", "cast", f"66 {face}", spell="bolt")
    assert (borne(table, "zee"), len(table.game.prompts(table.sheet("zee")))) == (conditions, asked)
    assert (table.sheet("wolf").damage, table.turn) == (0, "wolf")


def test_a_bolts_odds_are_those_of_every_roll():
    table = Table(zee=mage(), wolf=person("leather_coat", damage=2))
    table.gm("open", "wolf")
    intent, hurt, felled = table.intent("zee", "cast", False, {"spell": "bolt"}), 0, 0
    for faces in product("123456", repeat=4):
        after = table.resolve(intent, script("".join(faces) + "1" * 8)).state.actors["wolf"].sheet
        hurt, felled = hurt + (after.damage > 2), felled + (not numbers.is_conscious(after))
    assert odds(table.offer("zee", "cast", spell="bolt")) == {
        "to cast": success_odds(10, 2),
        "to hurt": Fraction(hurt, 6**4),
        "to fell": Fraction(felled, 6**4),
    }


def test_a_saved_spell_is_cast_by_its_name_and_can_be_forgotten():
    camp = Camp(zee=mage(), ace=armoured())
    camp.do("zee", "save_spell", spell="bolt", shapes="linger", spirit="nox", name="Night Arrow")
    (link,) = camp.offer("zee", "cast").links
    camp.do("zee", "cast", "111 33 1", **link.args, target="ace")
    assert (camp.told[0], borne(camp, "ace")) == (
        "Zee casts Night Arrow at Ace.",
        ["Blinded (2 rounds)"],
    )
    assert camp.sheet("ace").conditions["blinded"].source == "Zee’s Night Arrow"
    camp.gm("magic", "zee", change="linger", why="a curse")
    with pytest.raises(Refusal, match="no longer know"):
        camp.do("zee", "cast", **link.args)
    camp.do("zee", "forget_spell")
    assert camp.sheet("zee").spells == {}


def test_a_shape_that_does_nothing_is_pointed_out():
    camp = Camp(zee=mage())
    assert (
        "Linger would change nothing"
        in camp.offer("zee", "cast", spell="mend", shapes="linger").note
    )
    assert "nothing" not in camp.offer("zee", "cast", spell="ward", shapes="fierce,linger").note


def test_casting_from_the_sheet_must_wait_in_a_fight():
    camp = Camp(zee=mage())
    camp.change_actor("zee", in_fight=True)
    assert "must wait for your turn" in camp.offer("zee", "cast").reason


def test_harming_a_foe_while_exploring_needs_a_fight():
    table = Table("z a . w", zee=mage(), start=False)
    table.gm("explore", fog="no")
    for args in ({"target": "wolf"}, {"shapes": "burst", "square": "D1"}):
        with pytest.raises(Refusal, match="would start a fight"):
            table.do("zee", "cast", spell="bolt", **args)
    table.do("zee", "cast", "33", spell="ward", friend="ace")
    assert borne(table, "ace") == ["Warded (3 rounds)"]


@pytest.mark.parametrize(
    ("words", "args"),
    [
        ("cast bolt at Bear", {"spell": "bolt", "target": "bear"}),
        ("cast hex with Nox on the wolf", {"spell": "hex", "spirit": "nox", "target": "wolf"}),
        ("cast fierce far bolt", {"shapes": "fierce,far", "spell": "bolt"}),
        ("cast burst bolt at Bear", {"shapes": "burst", "spell": "bolt", "square": "E1"}),
        ("cast bolt, burst, at d1", {"shapes": "burst", "spell": "bolt", "square": "D1"}),
        ("cast gift on Ace, Strike", {"spell": "gift", "friend": "ace", "skill": "strike"}),
        ("cast word The Ice gives way", {"spell": "word", "words": "The Ice gives way"}),
    ],
)
def test_a_spell_can_be_typed(words, args):
    table = Table("z a . w b", zee=mage())
    assert orders.read(table.game, table.state, "zee", words, by_gm=False)[0].args == args


def test_an_order_can_mend_a_fallen_friend():
    table = Table("z a . w", zee=mage(), ace=person(damage=6))
    order = orders.parse(table.game, table.state, "cast mend on Ace")
    (_, outcome), *_ = orders.carry_out(table.game, table.state, order, script("33"))
    assert outcome.state.actors["ace"].sheet.damage == 4


class TestBecomingAMage:
    game = WinterOfWolves()
    choices = {
        "background": "scholar",
        "traits": "hardy,blunt",
        "proficiencies": "invocation",
        "goods": "iron_focus",
    }

    def test_at_creation(self):
        draft = self.game.create(
            Ask({**self.choices, "spirit": "nox", "formulae": "bolt,far"}, strict=True)
        )
        assert (draft.problems, draft.sheet.spirit, set(draft.sheet.formulae)) == (
            [],
            "nox",
            {"bolt", "far"},
        )

    @pytest.mark.parametrize(
        ("formulae", "problem"),
        [("bolt", "Take 2"), ("bolt,hex,far", "Take 2"), ("far,burst", "at least one form")],
    )
    def test_with_two_formulae_of_which_one_is_a_form(self, formulae, problem):
        (found,) = self.game.create(
            Ask({**self.choices, "formulae": formulae}, strict=True)
        ).problems
        assert problem in found

    def test_or_later_with_xp(self):
        camp = Camp(zee=self.game.advance(person(), "proficiency:invocation"))
        assert [prompt.link.action for prompt in self.game.prompts(camp.sheet("zee"))] == [
            "begin_magic"
        ]
        assert all(
            a.reason for a in self.game.advances(camp.sheet("zee")) if a.key.startswith("formula")
        )
        camp.do("zee", "begin_magic", spirit="tara", formulae="ward,mend")
        assert not self.game.prompts(camp.sheet("zee"))
        with pytest.raises(Refusal):
            camp.do("zee", "begin_magic", formulae="bolt")

    def test_a_further_formula_costs_10_intelligence_xp(self):
        sheet = mage(knows="bolt far")
        (advance,) = (each for each in self.game.advances(sheet) if each.label == "Formula: Hex")
        assert (advance.pool, advance.cost, advance.reason) == ("intelligence", 10, "")
        assert WinterOfWolves({"formula_xp": 15}).price(advance.key, advance.basis) == 10
        learned = self.game.advance(sheet, advance.key)
        assert ("hex" in learned.formulae, self.game.refund(learned, advance.key)) == (True, sheet)
        assert self.game.depends_on(advance.key, "proficiency:invocation", learned)

    def test_a_rolled_mage_can_cast(self):
        rolled = (self.game.random_choices(SeededDice(seed)) for seed in range(200))
        mages = [each for each in rolled if "invocation" in each["proficiencies"]]
        assert mages
        for choices in mages:
            draft = self.game.create(Ask(choices, strict=True))
            assert (draft.problems, Camp(zee=draft.sheet).offer("zee", "cast").reason) == ([], "")


def test_a_foe_who_casts_does_so_in_a_suggested_turn_and_walks_into_range_first():
    witch = WinterOfWolves().foe_sheet("frost_witch")
    table = Table("z . . . . . . . . . . w", wolf=witch)
    table.do("zee", "end_turn")
    assert automatic.suggestion(table.game, table.state) == ["walk to I1", "cast Bolt at Zee"]
    table.state = automatic.merged(automatic.suggested(table.game, table.state, script(""))).state
    table.do("zee", "end_turn")
    assert automatic.suggestion(table.game, table.state) == ["go on casting"]


@pytest.mark.slow
def test_a_party_with_a_mage_for_one_fighter_wins_about_as_often():
    game = WinterOfWolves()
    common = {
        "traits": "hardy,blunt",
        "dexterity": "6",
        "perception": "5",
        "charisma": "4",
        "endurance": "7",
    }
    fighter = {
        "background": "bruiser",
        "strength": "8",
        "intelligence": "6",
        "proficiencies": "simple_weapons,martial_weapons",
        "goods": "sabre,leather_coat",
    }
    caster = {
        "background": "scholar",
        "strength": "7",
        "intelligence": "7",
        "proficiencies": "simple_weapons,invocation",
        "formulae": "bolt,hex",
        "goods": "iron_focus,mace,leather_coat",
    }

    def wins(*party):
        drafts = [game.create(Ask({**common, **each}, strict=True)) for each in party]
        assert not any(draft.problems for draft in drafts)
        table = Table("\n".join([". . . . . . . . . ."] * 4), start=False)
        actors = {
            f"p{n}": replace(table.state.actors["zee"], sheet=d.sheet) for n, d in enumerate(drafts)
        }
        table.state = replace(table.state, actors=actors, fight=fight.begin(game, has_map=True))
        table.gm("add_characters")
        for foe in ("bandit_captain", "bandit_captain", "dire_wolf"):
            table.gm("add_foes", foe=foe)
        return forecast.forecast(game, table.state, range(100)).endings["won"]

    plain, mixed = wins(fighter, fighter, fighter), wins(fighter, fighter, caster)
    assert 25 < plain < 75, "The fight must be close for the comparison to say anything."
    assert abs(plain - mixed) <= 15


def test_a_closed_foes_critical_does_not_tell_its_spells_numbers():
    table = Table(wolf=mage(), zee=armoured())
    table.do("wolf", "cast", "55 66", spell="bolt")
    (cast,) = (event for event in table.outcome.public_events if "casts" in event.text)
    assert not any("Power" in reason.text for reason in cast.reasons)


def test_a_second_gift_takes_the_place_of_the_first():
    camp = Camp(zee=mage())
    for skill in ("aim", "sneak"):
        camp.do("zee", "cast", "33", spell="gift", skill=skill)
    assert (borne(camp, "zee"), camp.target("zee", "aim")) == (["Gifted: Sneak (1 hour)"], 6)
