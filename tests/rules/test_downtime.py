"""Play outside a fight: rolls, calls, gear, the stash, loot, time and the GM's edits."""

from dataclasses import replace

import pytest

from rules.gear import showing
from rules.refusal import Refusal
from tests.rules.table import Camp, person


def carried(camp, key):
    return {name: item.quantity for name, item in camp.sheet(key).items.items()}


def test_a_roll_can_be_boosted_and_kept_private():
    camp = Camp()
    outcome = camp.do("zee", "roll", "332", skill="jump", boost=2, audience="private")
    assert (camp.rolls[0].reading, camp.sheet("zee").stamina) == ("8 on 8", 3)
    assert outcome.audience == "private"


def test_the_gms_secret_roll_leaves_no_trace_for_players():
    camp = Camp()
    before = camp.state
    outcome = camp.gm("roll", "zee", "111", skill="sneak", audience="gm")
    assert (outcome.audience, outcome.public_events, camp.state) == ("gm", (), before)
    assert camp.xp == [("zee", "dexterity", 2, False)]


def test_the_unconscious_roll_nothing():
    assert "unconscious" in Camp(zee=person(damage=6)).offer("zee", "roll").reason


@pytest.mark.parametrize(
    ("terms", "roll"),
    [
        ({"difficulty": "difficult"}, "1111"),
        ({"kind": "challenge", "level": 13}, "11111"),
        ({"kind": "opposed", "level": 8}, "111 666"),
    ],
)
def test_a_call_gives_each_conscious_character_a_roll_on_the_gms_terms(terms, roll):
    camp = Camp(ace=person(), cat=person(damage=6), wolf=person())
    calls = camp.gm("call", who="all", skill="sneak", **terms).calls
    assert [call.actor for call in calls] == ["zee", "ace"]
    camp.do("ace", calls[1].action, roll, **calls[1].args)
    assert [award[:2] for award in camp.xp] == [("ace", "dexterity")]


def test_buying_pays_the_price_and_stacks_ammunition():
    camp = Camp(zee=person("arrows"))
    camp.do("zee", "buy", thing="arrows", number=2)
    camp.do("zee", "buy", thing="mace")
    assert (carried(camp, "zee"), camp.sheet("zee").money) == ({"arrows": 30, "mace": 1}, 72)


@pytest.mark.parametrize(
    ("thing", "label"), [("arrows", "How many bundles"), ("tonic", "How many")]
)
def test_a_purchase_says_what_it_counts(thing, label):
    assert Camp().offer("zee", "buy", thing=thing).inputs[-1].label == label


def test_loot_asks_for_anything_else_only_after_something():
    def labels(camp):
        return [each.label for each in camp.offer("", "loot", by_gm=True).inputs]

    assert labels(Camp()) == ["An item", "Money"]
    assert labels(Camp(wolf=person("mace")))[-2:] == ["Anything else", "Money"]


@pytest.mark.parametrize("args", [{"thing": "mail_shirt"}, {"thing": "arrows", "number": 26}])
def test_nothing_is_bought_on_credit(args):
    with pytest.raises(Refusal):
        Camp().do("zee", "buy", **args)


@pytest.mark.parametrize(("options", "money"), [({}, 113), ({"resale": 100}, 126)])
def test_selling_fetches_a_share_of_the_price(options, money):
    camp = Camp(options=options, zee=person("mace", "lead_bullets"))
    camp.do("zee", "sell", item="mace")
    camp.do("zee", "sell", item="lead_bullets", quantity=5)
    assert (carried(camp, "zee"), camp.sheet("zee").money) == ({"lead_bullets": 5}, money)


def test_a_player_adds_a_thing_of_their_own():
    camp = Camp()
    camp.do("zee", "custom", name="Mother’s locket", quantity=2)
    (item,) = camp.sheet("zee").items.values()
    assert (item.thing.name, item.quantity, item.thing.price) == ("Mother’s locket", 2, 0)


@pytest.mark.parametrize("name", ["", " ", "x" * 61, "a\0b", "a\ud800b"])
def test_a_name_that_cannot_be_stored_is_refused(name):
    assert not Camp().offer("zee", "custom", name=name).complete
    with pytest.raises(Refusal):
        Camp().do("zee", "custom", name=name)


def test_readying_needs_free_hands():
    camp = Camp(zee=person("mace", packed="war_axe"))
    assert camp.offer("zee", "ready").reason == "The War Axe needs both hands."
    camp.do("zee", "stow", item="mace")
    camp.do("zee", "ready", item="war_axe")
    assert list(camp.sheet("zee").ready) == ["war_axe"]


def test_a_weapon_is_loaded_at_leisure():
    camp = Camp(zee=person("crossbow"))
    assert (
        "use Load to put it in your Crossbow" in camp.offer("zee", "buy", thing="metal_bolts").note
    )
    assert "use Load" not in camp.offer("zee", "buy", thing="arrows").note
    camp.do("zee", "buy", thing="metal_bolts")
    camp.do("zee", "load")
    assert camp.sheet("zee").items["crossbow"].loaded.name == "Metal Bolts"
    assert carried(camp, "zee")["metal_bolts"] == 9


def test_h1_a_player_chooses_their_defence():
    camp = Camp()
    camp.do("zee", "defence", defence="tumble")
    assert camp.sheet("zee").defence == "tumble"


@pytest.mark.parametrize(
    "action", ["buy", "sell", "ready", "stow", "load", "give", "take", "rest", "treat"]
)
def test_the_sheet_is_no_way_round_the_actions_of_a_fight(action):
    camp = Camp()
    camp.change_actor("zee", in_fight=True)
    assert "fight" in camp.offer("zee", action).reason


def test_a_gift_changes_hands_and_bars_an_undo():
    camp = Camp(zee=person("arrows"), ace=person())
    outcome = camp.do("zee", "give", to="ace", item="arrows", quantity=4)
    assert (carried(camp, "zee"), carried(camp, "ace")) == ({"arrows": 6}, {"arrows": 4})
    assert outcome.barrier == "gift"


def test_money_goes_through_the_stash_and_none_is_made():
    camp = Camp(ace=person())
    camp.do("zee", "give", to="stash", item="-money", amount=30)
    camp.do("ace", "take", amount=20)
    with pytest.raises(Refusal):
        camp.gm("take", "stash")
    assert [camp.sheet(key).money for key in ("zee", "ace", "stash")] == [70, 120, 10]


def test_loot_goes_from_the_foes_to_the_stash():
    camp = Camp(wolf=person("fangs", "thick_hide", "mace"))
    (_, loot, _, _) = camp.offer("", "loot", by_gm=True, which="some").inputs
    assert [option.label for option in loot.options] == ["Mace"]
    camp.gm("loot", which="some", loot="wolf-mace", money=12)
    assert [row.label for row in showing.stash(camp.game.book, camp.sheet("stash")).rows] == [
        "Guerrmarks",
        "Mace",
    ]
    assert "mace" not in carried(camp, "wolf")


def test_loot_needs_a_stash():
    camp = Camp()
    camp.state = replace(camp.state, actors={"zee": camp.state.actors["zee"]})
    assert camp.offer("", "loot", by_gm=True).reason == "The party has no stash."


def test_time_shows_what_it_will_do_and_leaves_out_who_is_fighting():
    camp = Camp(zee=person(damage=2), ace=person(damage=2))
    camp.change_actor("ace", in_fight=True)
    preview = camp.offer("", "time", by_gm=True).preview
    assert preview == ("Zee: damage 2 → 1.", "Ace is in a fight, and is left out.")
    assert camp.gm("time").barrier == "time"
    assert (camp.sheet("zee").damage, camp.sheet("ace").damage) == (1, 2)


def test_d3_the_bleeding_test_each_round_of_posting():
    camp = Camp(zee=person(damage=6))
    camp.gm("time", roll="6666 1111", span="rounds", number=5)
    assert (camp.sheet("zee").damage, camp.sheet("zee").stable) == (7, True)


def test_first_aid_works_outside_a_fight():
    camp = Camp(ace=person(damage=6))
    camp.do("zee", "first_aid", "11")
    assert camp.condition("ace") == "unconscious, stable"


def test_x5_only_the_gm_changes_a_characteristic_and_must_say_why():
    camp = Camp()
    with pytest.raises(Refusal, match="cannot be done"):
        camp.do("zee", "set_number", what="strength", why="I trained")
    with pytest.raises(Refusal, match="Reason"):
        camp.gm("set_number", "zee", what="strength")
    outcome = camp.gm("set_number", "zee", what="strength", why="A year at the oars")
    assert (camp.target("zee", "jump"), outcome.why) == (7, "A year at the oars")


def test_an_edit_that_shrinks_the_pool_takes_stamina_with_it():
    camp = Camp()
    camp.gm("set_number", "zee", what="stamina", change=-2, why="Fever")
    assert camp.sheet("zee").stamina == 4


def test_the_gm_edits_money_gear_and_traits():
    camp = Camp(zee=person("mace", traits="hardy"))
    camp.gm("set_money", "zee", money=5, why="Robbed")
    camp.gm("take_item", "zee", item="mace", why="Robbed")
    camp.gm("grant_item", "zee", thing="rope", why="Found")
    camp.gm("feature", "zee", feature="traits-hardy", why="Fever")
    camp.gm("feature", "zee", feature="traits-timid", why="Robbed")
    sheet = camp.sheet("zee")
    assert (sheet.money, list(sheet.items), list(sheet.traits)) == (5, ["rope"], ["timid"])


def test_one_coin_is_singular():
    camp = Camp()
    camp.do("zee", "give", to="stash", item="-money", amount=1)
    assert camp.told == ["Zee gives 1 Guerrmark to the party’s stash."]
    camp.gm("loot", money=2)
    assert camp.told == ["Loot for the party’s stash: 2 Guerrmarks."]
