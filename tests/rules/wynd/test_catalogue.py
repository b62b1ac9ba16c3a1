from tests.rules.wynd.table import BOOK, GAME

WEAPONS = GAME.catalogue["weapons"]
FULL_AUTO = {key: weapon for key, weapon in WEAPONS.items() if "auto" in weapon.modes}


def test_worn_armour_is_as_the_game_lists_it():
    worn = [each for each in GAME.catalogue["armour"].values() if each.layer == "worn"]
    assert {each.name: (each.soak, dict(each.bonuses)) for each in worn} == {
        "Clothes": (0, {}),
        "Leather Armour": (1, {}),
        "Riot Gear": (2, {}),
        "Battle Armour": (3, {}),
        "Powered Armour": (5, {"strength": 2}),
    }
    assert not any(each.house for each in worn)


def test_the_weapons_cover_each_kind_band_and_rate_of_fire():
    weapons = WEAPONS.values()
    assert {each.attack for each in weapons} == {"unarmed", "melee", "thrown", "ranged"}
    assert {each.band for each in weapons} == {"melee", "close", "medium", "long", "far"}
    assert {mode for each in weapons for mode in each.modes} == {"single", "semi", "burst", "auto"}
    assert all(2 <= each.damage <= 6 for key, each in WEAPONS.items() if key not in FULL_AUTO)


def test_every_gun_has_ammunition_on_sale():
    sorts = {each.sort for each in GAME.catalogue["ammunition"].values() if each.price}
    assert {each.fires for each in WEAPONS.values() if each.fires} == sorts


def test_full_auto_is_weak_dear_and_rare():
    for weapon in FULL_AUTO.values():
        assert weapon.damage in (1, 2)
        assert weapon.magazine <= 30
        assert weapon.price > BOOK.options.starting_money
    common = [foe for foe in BOOK.foes.values() if foe.description.startswith("Common")]
    assert common
    assert all(FULL_AUTO.keys().isdisjoint(foe.gear) for foe in common)


def test_there_are_ten_talents_and_ten_foes():
    assert (len(BOOK.talents), len(BOOK.foes)) == (10, 10)
