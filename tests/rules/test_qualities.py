"""Weapon qualities (H7)."""

import pytest

from tests.rules.table import BOOK, HIT, MISS, Table, person

HARMLESS = f"{HIT} 66"
"""A hit that leather stops."""


def test_h7_recoil_takes_1_from_aim():
    table = Table(zee=person("flintlock_pistol", "lead_bullets"))
    table.do("zee", "attack", MISS)
    assert table.rolls[0].reading == "12 over 5"


def test_h7_armor_piercing_meets_tumble_whatever_the_sheet_says():
    table = Table(
        zee=person("flintlock_pistol", "lead_bullets"), wolf=person(block=12, defence="block")
    )
    table.do("zee", "attack", MISS)
    assert table.told == ["Zee misses Wolf with the Flintlock Pistol."]


@pytest.mark.parametrize(
    ("things", "worn", "count"),
    [
        (("flintlock_pistol", "lead_bullets"), "clockwork_harness", 2),
        (("flintlock_pistol", "lead_bullets"), "town_clothes", 1),
        (("hunting_bow", "bodkin_arrows"), "cuirass", 3),
        (("hunting_bow", "bodkin_arrows"), "leather_coat", 2),
        (("hunting_bow", "bodkin_arrows"), "town_clothes", 1),
        (("hunting_bow", "arrows"), "cuirass", 4),
    ],
)
def test_h7_armor_piercing_and_bodkin_lower_an_armor_value_and_never_raise_it(things, worn, count):
    table = Table(zee=person(*things), wolf=person(worn))
    assert f"to wound, {count}d6 at or under 8" in table.offer("zee", "attack").detail


def test_h7_one_two_follows_a_hit_for_free_and_without_the_boost():
    table = Table(zee=person("rapier"), wolf=person("leather_coat"))
    table.do("zee", "attack", f"{HARMLESS} {MISS}", boost=2)
    assert table.told[1] == "One-two! Zee misses Wolf with the Rapier."
    assert (table.rolls[-1].reading, table.sheet("zee").stamina) == ("12 over 6", 3)


def test_h7_one_two_comes_once_a_round():
    table = Table(zee=person("dao"), wolf=person("leather_coat"))
    table.gm("grant", "zee", kind="attack")
    table.do("zee", "attack", HARMLESS * 2)
    table.do("zee", "attack", HARMLESS)
    table.skip_to("zee")
    table.do("zee", "attack", HARMLESS * 2)
    assert table.told[1].startswith("One-two!")


def test_h7_riposte_answers_a_miss_for_free_once_a_round():
    table = Table(ace=person(), wolf=person("rapier", points=3))
    table.do("zee", "attack", MISS * 2)
    assert table.told == ["Zee misses Wolf.", "Riposte! Wolf misses Zee with the Rapier."]
    assert table.sheet("wolf").stamina == 3
    table.do("ace", "attack", MISS)
    table.skip_to("zee")
    table.do("zee", "attack", MISS * 2)
    assert table.told[1].startswith("Riposte!")


@pytest.mark.parametrize(
    ("picture", "things"), [("z w", ("sling", "stones")), ("z . w", ("boar_spear",))]
)
def test_h7_riposte_needs_a_melee_attack_from_within_reach(picture, things):
    table = Table(picture, zee=person(*things), wolf=person("rapier"))
    table.do("zee", "attack", MISS)
    assert table.told == [f"Zee misses Wolf with the {BOOK.goods[things[0]].name}."]


def test_h7_who_has_surrendered_makes_no_riposte():
    table = Table(wolf=person("rapier"), bear=person())
    table.do("wolf", "surrender")
    table.do("zee", "attack", MISS, target="wolf")
    assert table.told == ["Zee misses Wolf."]


def test_h7_a_free_attack_sets_off_no_other():
    table = Table(zee=person("rapier"), wolf=person("rapier", "leather_coat"))
    table.do("zee", "attack", f"{HARMLESS} {MISS}")
    assert len(table.told) == 2


def test_h7_a_riposte_that_fells_stops_the_second_weapon():
    zee = person("dagger", "mace", knows="simple_weapons two_weapon_fighting", damage=5)
    table = Table(zee=zee, wolf=person("rapier"))
    table.do("zee", "two_weapons", f"{MISS} {HIT} 1 1")
    assert (table.told[-1], table.turn) == ("Zee falls unconscious.", "wolf")


def test_h7_the_free_attacks_can_be_switched_off():
    table = Table(options={"free_attacks": 0}, wolf=person("rapier"))
    table.do("zee", "attack", MISS)
    assert table.told == ["Zee misses Wolf."]


@pytest.mark.parametrize(
    ("weapon", "word"),
    [("rapier", "Fragile"), ("basket_hilt_sword", "Strong-grip")],
)
def test_h7_the_other_qualities_are_reminders(weapon, word):
    assert Table(zee=person(weapon, "shells")).offer("zee", "attack").note.startswith(word)
