"""A sheet's numbers, making a character, and the starting catalogue (C1–C3)."""

from collections import Counter

import pytest

from rules.dice import SeededDice
from rules.engine import Ask
from rules.refusal import Refusal
from rules.wolves import WinterOfWolves, numbers
from tests.rules.table import BOOK, Camp, person

LEGAL = {
    "background": "bruiser",
    "traits": "graceful,blunt",
    "proficiencies": "simple_weapons,martial_weapons",
    "goods": "sabre,leather_coat",
}


def create(options=None, **changes):
    choices = LEGAL | {name: str(value) for name, value in changes.items()}
    return WinterOfWolves(options or {}).create(Ask(choices, strict=True))


def test_a_draft_points_out_a_free_proficiency_that_was_not_taken():
    def advice(draft):
        return [line for step in draft.steps for line in step.advice]

    assert advice(create()) == []
    draft = create(proficiencies="simple_weapons", goods="")
    assert (draft.problems, advice(draft)) == ([], ["You can still take 1 free proficiency."])


def test_c1_c2_six_characteristics_have_six_skills_each():
    counts = Counter(skill.characteristic for skill in BOOK.skills.values())
    names = ("strength", "endurance", "dexterity", "intelligence", "perception", "charisma")
    assert counts == dict.fromkeys(names, 6)


def test_c1_a_background_stops_at_the_natural_limit():
    camp = Camp(zee=person(strength=9))
    camp.gm("feature", "zee", feature="background-bruiser", why="A past")
    assert (camp.target("zee", "strength"), camp.target("zee", "endurance")) == (9, 7)


def test_c2_a_level_adds_ranks_traits_and_proficiencies():
    camp = Camp(zee=person(dexterity=7, tumble=9, traits="graceful", knows="acrobat"))
    assert camp.target("zee", "tumble") == 11


def test_c2_a_level_stops_at_12_but_aids_pass_both_limits():
    camp = Camp(zee=person("clockwork_arm", strength=9, strike=12, traits="heavy_handed"))
    assert numbers.level(BOOK, camp.sheet("zee"), "strike").total == 12
    assert (camp.target("zee", "strength"), camp.target("zee", "strike")) == (11, 14)


def test_c2_gear_helps_only_while_it_is_ready():
    camp = Camp(zee=person("buckler"))
    assert camp.target("zee", "block") == 7
    camp.do("zee", "stow", item="buckler")
    assert camp.target("zee", "block") == 6


def test_c2_two_of_the_same_thing_help_no_more_than_one():
    camp = Camp(zee=person("lockpicks", "lockpicks", "brass_eye", "brass_eye"))
    assert (camp.target("zee", "pick_lock"), camp.target("zee", "aim")) == (7, 8)


def test_c3_a_legal_character_is_ready_to_fight():
    draft = create()
    sheet = draft.sheet
    assert draft.problems == []
    assert [numbers.characteristic(sheet, key) for key in WinterOfWolves.pools] == [
        7,
        7,
        6,
        5,
        6,
        5,
    ]
    assert (sheet.money, sheet.stamina, set(sheet.ready)) == (40, 7, {"sabre", "leather_coat"})


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"dexterity": 5}, "Spend 1 more point"),
        ({"dexterity": 8}, "Take back 2 points"),
        ({"strength": 9, "dexterity": 3}, "Strength is 10"),
        ({"charisma": 3, "dexterity": 9}, "Charisma is 2"),
        ({"traits": ""}, "two or four traits"),
        ({"traits": "graceful,hardy"}, "half of them negative"),
        ({"traits": "graceful,hardy,blunt"}, "two or four traits"),
        ({"traits": "graceful,hardy,hawk_eyed,blunt,timid,clumsy"}, "two or four traits"),
        ({"proficiencies": "simple_weapons,acrobat,porter"}, "at most 2"),
        ({"proficiencies": "martial_weapons"}, "needs Handle Simple Weapons"),
        ({"goods": "musket,sabre"}, "15 Guerrmarks more"),
    ],
)
def test_c3_each_fault_is_named(changes, problem):
    (found,) = create(**changes).problems
    assert problem in found


@pytest.mark.parametrize(
    "changes",
    [
        {"strength": 10},
        {"strength": 2},
        {"background": "king"},
        {"goods": "fangs"},
        {"traits": "x"},
    ],
)
def test_c3_what_the_form_never_offered_is_refused(changes):
    with pytest.raises(Refusal):
        create(**changes)


def test_c3_four_traits_are_legal_too():
    assert create(traits="graceful,hardy,blunt,timid").problems == []


def test_c3_the_house_numbers_are_settings():
    options = {"free_proficiencies": 3, "starting_money": 200}
    draft = create(options, proficiencies="simple_weapons,acrobat,porter", goods="mail_shirt")
    assert (draft.problems, draft.sheet.money) == ([], 60)


@pytest.mark.parametrize(
    "options", [{}, {"free_proficiencies": 0}, {"free_proficiencies": 6, "starting_money": 0}]
)
def test_c3_random_choices_are_always_legal(options):
    game = WinterOfWolves(options)
    for seed in range(60):
        assert game.create(Ask(game.random_choices(SeededDice(seed)), strict=True)).problems == []


def test_c3_a_random_character_holds_a_weapon_that_they_can_use():
    game = WinterOfWolves()
    for seed in range(60):
        sheet = game.create(Ask(game.random_choices(SeededDice(seed)), strict=True)).sheet
        ((key, weapon),) = sheet.weapons()
        assert sheet.is_trained_in(weapon.weapon_class)
        assert sheet.items[key].loaded or not weapon.mechanism


@pytest.mark.parametrize(
    ("key", "facts"),
    [
        ("dagger", ("simple", 0, 1, 14)),
        ("rondel", ("simple", 1, 1, 16)),
        ("rapier", ("martial", -2, 1, 44)),
        ("basket_hilt_sword", ("martial", 0, 2, 28)),
        ("dao", ("exotic", -3, 2, 35)),
    ],
)
def test_the_games_own_melee_weapons_keep_their_numbers(key, facts):
    weapon = BOOK.goods[key]
    assert (weapon.weapon_class, weapon.power, weapon.damage, weapon.price) == facts
    assert not weapon.house


@pytest.mark.parametrize(
    ("key", "facts"), [("flintlock_pistol", (8, 8, 46, 4)), ("pepperbox_gun", (5, 3, 84, 4))]
)
def test_the_games_own_firearms_keep_their_numbers(key, facts):
    weapon = BOOK.goods[key]
    assert (weapon.power, weapon.range, weapon.price, weapon.reload_actions) == facts


def test_common_foes_are_easy_to_hit_and_to_hurt():
    game = WinterOfWolves()
    common = [key for key, foe in BOOK.foes.items() if foe.description.startswith("Common")]
    assert len(common) >= 6
    for sheet in map(game.foe_sheet, common):
        assert max(numbers.target(BOOK, sheet, key).total for key in ("block", "tumble")) <= 6
        assert sheet.armour is None or sheet.armour.value <= 2
