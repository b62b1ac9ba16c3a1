"""N1–N3, in Winter of Wolves."""

from dataclasses import replace

import pytest

from rules.gear import carrying
from rules.refusal import Refusal
from rules.wolves import WinterOfWolves, success_odds
from rules.workshop import projects
from tests.rules.table import BOOK, Camp, person

PISTOL = "plan_pistol metal_rod metal_rod metal_rod metal_plate metal_plate clockwork_parts"
"""A project of 20 hours, and a Normal Engineering test."""
PASSES, CRITICAL, FAILS = "111", "222", "666"


def building(**more):
    camp = Camp(zee=person(packed=PISTOL, **more))
    camp.do("zee", "build", blueprint="flintlock_blueprint")
    return camp


def held(camp, key="zee"):
    return sorted(item.label for item in camp.sheet(key).items.values())


def hours(camp):
    project = projects.of(camp.sheet("zee"))
    return project and (project.done, project.needed)


def workshop(camp):
    (section,) = (s for s in camp.game.sections(camp.sheet("zee")) if s.title == "Workshop")
    return {row.label: (row.value, [link.label for link in row.links]) for row in section.rows}


def test_twenty_hours_two_days_then_one_and_a_failure():
    camp = building()
    assert held(camp) == ["Flintlock Blueprint"]
    camp.gm("time", span="days", number=2)
    assert hours(camp) == (16, 20)
    camp.gm("time", roll=FAILS, span="days", number=1)
    assert "Zee’s Flintlock Pistol needs 10 more hours." in camp.told
    assert hours(camp) == (24, 30)
    assert workshop(camp)["Under way: Flintlock Pistol"] == ("6 hours left", ["Give up"])


def test_a_success_gives_the_product_and_pays_as_a_called_test():
    camp = building()
    camp.gm("time", roll=PASSES, span="days", number=30)
    assert (held(camp), hours(camp)) == (["Flintlock Blueprint", "Flintlock Pistol"], None)
    assert camp.xp == [("zee", "intelligence", 2, True)]


def test_a_critical_or_giving_up_returns_half_the_materials_rounded_down():
    camp, quitter = building(), building()
    camp.gm("time", roll=CRITICAL, span="days", number=3)
    quitter.do("zee", "give_up")
    assert held(quitter) == ["Flintlock Blueprint", "Metal Plate", "Metal Rod"]
    assert held(camp) == sorted([*held(quitter), "Flintlock Pistol"])


@pytest.mark.parametrize(
    ("passings", "done"), [([3, 3, 3], 8), ([24], 8), ([10, 10], 12), ([48], 16), ([15, 1, 3], 11)]
)
def test_a_project_gains_at_most_eight_hours_a_day(passings, done):
    camp = building()
    for number in passings:
        camp.gm("time", span="hours", number=number)
    assert hours(camp) == (done, 20)


def test_the_days_hours_are_shared_between_projects():
    camp = Camp(zee=person(packed="metal_ore " * 6))
    for dice in ("11", "11", ""):
        camp.do("zee", "build", blueprint="-plan_plate")
        camp.gm("time", roll=dice, span="hours", number=5)
    assert (held(camp), hours(camp)) == (["Metal Plate × 2"], (0, 4))


def test_rounds_and_breaks_give_no_hours_and_nor_do_days_spent_unconscious():
    camp = building()
    camp.gm("time", span="rounds", number=5)
    camp.gm("time", span="break")
    camp.change_actor("zee", sheet=replace(camp.sheet("zee"), damage=7, stable=True))
    camp.gm("time", span="days", number=3)
    assert (hours(camp), camp.condition("zee")) == ((8, 20), "wounded")


def test_passing_time_shows_what_it_will_finish_and_the_odds():
    camp = building()
    offer = camp.offer("", "time", by_gm=True, span="days", number=1)
    assert (offer.preview, offer.prospects) == (
        ("Zee: work on the Flintlock Pistol has 12 hours left.",),
        (),
    )
    offer = camp.offer("", "time", by_gm=True, span="days", number=3)
    (prospect,) = offer.prospects
    assert (prospect.text, prospect.odds[0].value) == ("Zee’s Flintlock Pistol", success_odds(6, 3))


def test_a_hopeless_project_rolls_only_so_often_in_a_year():
    camp = building(engineering=1)
    camp.gm("time", roll=FAILS * projects.MOST_TESTS, span="days", number=365)
    assert hours(camp) == (110, 120)


def test_the_workshop_says_what_is_missing():
    camp = Camp(zee=person(packed="plan_bomb black_powder metal_ore"))
    assert workshop(camp) == {
        "Bomb Blueprint": ("Missing: Black Powder × 1 and Metal Plate × 1", ["Copy"]),
        "Forging a Rod": ("", ["Build"]),
        "Forging a Plate": ("Missing: Metal Ore × 1", []),
    }
    with pytest.raises(Refusal, match="Missing: Black Powder × 1"):
        camp.do("zee", "build", blueprint="bomb_blueprint")


def test_materials_that_a_player_made_up_do_not_count():
    camp = Camp()
    camp.do("zee", "custom", name="Metal Ore", quantity=9)
    assert "Missing" in camp.offer("zee", "build").reason


@pytest.mark.parametrize(
    ("key", "ore", "time", "price"), [("plan_rod", 1, 2, 2), ("plan_plate", 2, 4, 4)]
)
def test_rods_and_plates_need_no_blueprint(key, ore, time, price):
    camp = Camp(zee=person(packed="metal_ore " * ore))
    camp.do("zee", "build", blueprint=f"-{key}")
    camp.gm("time", roll="11", span="hours", number=time)
    assert [item.thing.price for item in camp.sheet("zee").items.values()] == [price]
    assert camp.xp == [("zee", "strength", 1, True)]


def test_a_blueprint_is_copied_in_two_hours_and_can_be_given_away():
    camp = Camp(zee=person(packed="plan_bomb"), ace=person())
    camp.do("zee", "copy")
    camp.gm("time", span="hours", number=2)
    camp.do("zee", "give", to="ace", item="bomb_blueprint_2")
    assert held(camp) == held(camp, "ace") == ["Bomb Blueprint"]


def test_one_project_at_a_time_and_none_in_a_fight():
    camp = building()
    assert "give up the Flintlock Pistol first" in camp.offer("zee", "copy").reason
    camp = Camp(zee=person(packed=PISTOL))
    camp.change_actor("zee", in_fight=True)
    assert camp.offer("zee", "build", by_gm=True).reason == "Nothing is built in a fight."


@pytest.mark.parametrize("key", BOOK.catalogue["blueprints"])
def test_each_blueprint_can_be_built_and_saves_money(key):
    blueprint, sheet = BOOK.goods[key], person(packed=key)
    for material, number in blueprint.materials.items():
        sheet = carrying.added(sheet, replace(BOOK.bundle(BOOK.goods[material]), quantity=number))
    camp = Camp(zee=sheet)
    assert camp.offer("zee", "build", blueprint=next(iter(sheet.items))).complete
    cost = sum(BOOK.goods[material].price * n for material, n in blueprint.materials.items())
    assert cost < BOOK.goods[blueprint.product].price


def test_the_hours_of_a_day_are_a_house_number():
    camp = building()
    camp.game = WinterOfWolves({"working_hours": 3})
    camp.gm("time", span="days", number=2)
    assert hours(camp) == (6, 20)


def test_a_copy_of_a_blueprint_sells_for_nothing():
    camp = Camp(zee=person(packed="plan_arm"))
    camp.do("zee", "copy")
    camp.gm("time", span="hours", number=2)
    assert sorted(item.thing.price for item in camp.sheet("zee").items.values()) == [0, 100]


def test_a_day_spent_unconscious_does_not_carry_the_last_days_hours_on():
    camp = building()
    camp.gm("time", span="hours", number=8)
    camp.change_actor("zee", sheet=replace(camp.sheet("zee"), damage=6, stable=True))
    camp.gm("time", span="days", number=1)
    camp.gm("time", span="hours", number=4)
    assert hours(camp) == (12, 20)
