import pytest

from rules import typed
from rules.fight import automatic, orders
from rules.refusal import Refusal
from tests.rules.table import Table, person, script
from tests.rules.wynd import table as wynd


def read(table, words):
    intent, _ = orders.read(table.game, table.state, "zee", words, by_gm=False)
    return intent.action, intent.args


@pytest.fixture
def table():
    return Table("z w . .\nb . . .\n. . . .", zee=person("sabre", "hunting_knife"))


@pytest.mark.parametrize(
    ("words", "action", "args"),
    [
        ("walk D2", "walk", {"square": "D2"}),
        ("/Move to d 2", "walk", {"square": "D2"}),
        ("ATTACK wolf", "attack", {"target": "wolf"}),
        (
            "attack the Bear with my hunting knife boost 2",
            "attack",
            {"target": "bear", "weapon": "hunting_knife", "boost": "2"},
        ),
        ("attack Wolf boost +1", "attack", {"target": "wolf", "boost": "+1"}),
        ("attack", "attack", {}),
        ("prepare to dodge", "dodge", {}),
        ("drop the sabre", "drop", {"item": "sabre"}),
        ("end turn", "end_turn", {}),
    ],
)
def test_words_fill_an_actions_inputs(table, words, action, args):
    assert read(table, words) == (action, args)


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("atack Wolf", "“atack” is not an action. Did you mean “attack”"),
        ("attack Wlof", "“wlof” means nothing here. Did you mean “Wolf”"),
        ("attack Wolf with the saber", "Did you mean “Sabre”"),
        ("walk", "say where"),
        ("walk Z99", "off the map"),
        ("attack Wolf boost 99", "whole number from 0 to"),
        ("skip", "not an action"),
        ("Ж" * 400, "at most 300"),
        ("walk \0", "means nothing"),
    ],
)
def test_a_slip_gets_a_suggestion(table, words, why):
    with pytest.raises(Refusal, match=why):
        read(table, words)


def test_a_bare_attack_never_falls_on_a_friend():
    with pytest.raises(Refusal, match="No enemy is in reach"):
        read(Table("z a . w"), "attack")


def test_a_hidden_name_is_neither_known_nor_suggested(table):
    def refusal(name):
        with pytest.raises(Refusal) as caught:
            read(table, f"attack {name}")
        return str(caught.value).replace(name.lower(), "")

    table.gm("hide", "bear")
    assert refusal("Bear") == refusal("Baer") == refusal("Puma")


def test_the_other_game_takes_the_same_words():
    assert read(wynd.Table("z . . w"), "walk B1") == ("move", {"square": "B1"})
    assert read(wynd.Table(steps={"zee": 1}), "closer to Wolf") == ("closer", {"target": "wolf"})


def test_loose_dice():
    event = typed.loose_dice("2d6 − 1 for luck", script("35"), "Zee")
    assert (event.text, event.rolls[0].faces) == ("Zee rolls 2d6−1 (for luck): 7.", (3, 5))
    assert typed.loose_dice("d20", script("21"), "Zee").text == "Zee rolls 1d20: 2."
    assert typed.loose_dice("Dodge", script(""), "Zee") is None
    for text in ("0d6", "9999d6", "2d1", "30d6 + 11d6"):
        with pytest.raises(Refusal, match="Roll 1 to 40 dice"):
            typed.loose_dice(text, script(""), "Zee")


def carry_out(table, text, faces=""):
    order = orders.parse(table.game, table.state, text)
    done = orders.carry_out(table.game, table.state, order, script(faces))
    return [wish.action for wish, _ in done], automatic.merged(done).state


def test_an_order_plays_whole_or_gives_way_to_its_fallback():
    table = Table("z . . w", zee=person("mace"))
    order = "walk to {}, attack Wolf; failing that, prepare to dodge".format

    assert carry_out(table, order("C1"), "66")[0] == ["walk", "attack"]
    actions, after = carry_out(table, order("B1"))
    assert (actions, str(after.fight.by_key["zee"].place)) == (["dodge", "end_turn"], "A1")
    with pytest.raises(Refusal, match="“attack Wolf”: Wolf is 2 squares away"):
        carry_out(table, "walk to B1 and attack Wolf")


def test_an_order_does_not_strike_the_fallen():
    table = Table("z w\nb .", zee=person("mace"), wolf=person(damage=6))
    assert carry_out(table, "attack Wolf, otherwise attack Bear", "66 6666")[0] == ["attack"]
    with pytest.raises(Refusal, match="Wolf is out of the fight"):
        carry_out(table, "attack Wolf")


def test_an_order_that_runs_into_a_secret_stops_there():
    table = Table("z . b . w", zee=person("mace"))
    table.gm("hide", "bear")
    actions, after = carry_out(table, "walk D1, attack Wolf; failing that, dodge")
    assert (actions, after.fight.turn, after.fight.by_key["bear"].hidden) == (
        ["walk"],
        "zee",
        False,
    )


def test_an_order_is_tried_out_as_its_player_knows_the_fight():
    table = Table("z . b . w", zee=person("mace"))
    table.gm("hide", "bear")
    table.gm("skip")

    def doubts(text):
        return orders.doubts(
            table.game, table.state, "zee", orders.parse(table.game, table.state, text)
        )

    assert doubts("walk D1, attack Wolf, boost 1") == []
    assert doubts("attack Wolf; failing that, dodge") == [
        "“attack Wolf”: Wolf is 4 squares away, and the reach is 1."
    ]
    for slip in ("attack Wolff", "walk B1, atack Wolf", "failing that, dodge"):
        with pytest.raises(typed.Typo):
            doubts(slip)


def test_a_move_along_a_line_is_typed_in_its_buttons_words():
    table = wynd.Table(steps={"wolf": 5})
    assert read(table, "move farther from Wolf") == ("farther", {"target": "wolf"})
    assert read(table, "move closer to Wolf") == ("closer", {"target": "wolf"})


@pytest.mark.parametrize("words", ["Awareness DL 11", "awareness 11"])
def test_a_difficulty_can_be_typed_as_a_number(words):
    camp = wynd.Camp(zee=wynd.person())
    args, _ = typed.bind(words, lambda args: camp.offer("zee", "roll", **args))
    assert args == {"skill": "awareness", "difficulty": "other", "dl": "11"}
