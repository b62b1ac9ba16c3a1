"""Remarks and bonuses after a skill, and orders whose words run on."""

from dataclasses import replace

import pytest

from rules import typed
from rules.fight import orders
from rules.refusal import Refusal
from tests.rules.table import Camp, Table, person, script
from tests.rules.test_magic import mage
from tests.rules.wynd import table as wynd


def bind(words, camp=None):
    camp = camp or Camp(zee=person())
    args, _, remark = typed.bind_roll(words, lambda args: camp.offer("zee", "roll", **args))
    return args, remark


@pytest.mark.parametrize(
    ("words", "choices", "remark"),
    [
        ("Sneak past the guard", {}, "past the guard"),
        ("Sneak to the door", {}, "to the door"),
        ("Sneak past everyone", {}, "past everyone"),
        (
            "Sneak difficult past Dr. Crow, slowly",
            {"difficulty": "difficult"},
            "past Dr. Crow, slowly",
        ),
        (
            "Sneak, difficult, boost 1: for Ace",
            {"difficulty": "difficult", "boost": "1"},
            "for Ace",
        ),
        ("Sneak, easy does it", {}, "easy does it"),
        ("Sneak – quietly", {}, "quietly"),
        ("Sneak, 3 guards are near", {}, "3 guards are near"),
        ("Sneak boost 1 # +1 was difficult", {"boost": "1"}, "+1 was difficult"),
    ],
)
def test_a_remark_follows_a_skill_and_its_choices(words, choices, remark):
    assert bind(words) == ({"skill": "sneak", **choices}, remark)


@pytest.mark.parametrize(
    ("words", "why"),
    [
        *((f"Sneak{bonus}", "write “boost 1”") for bonus in (" +1", "+1", " + 1", " 1", ", +1")),
        *((f"Sneak{less}", "“-1” cannot be added by hand") for less in (" -1", " – 1", " −1")),
        ("Notice +1", "cannot be added by hand"),
        ("Notice boost 1", "takes no boost"),
        ("Sneak boost", "such as “boost 1”"),
        ("Sneak bost 1", "Did you mean “boost”"),
        ("Sneak esay past the guard", "Did you mean “Easy”"),
        ("Sneak, dificult", "Did you mean “Difficult”"),
        ("Sneak privat", "Did you mean “private”"),
        ("Sneak past the guard +1", "“+1” cannot change a roll"),
        ("Sneak 2d6", "“2d6” cannot change a roll"),
        ("Sneak past the guard boost 1", "Put “boost 1” straight after the skill"),
        ("Sneak past the guard, private", "Put “private” straight after the skill"),
        ("Sneak by the difficult guard", "Put a comma after “difficult”"),
        ("Snaek past the guard", "Did you mean “Sneak”"),
    ],
)
def test_what_may_be_meant_to_change_a_roll_is_never_a_remark(words, why):
    with pytest.raises(typed.Typo) as caught:
        bind(words)
    assert why in str(caught.value)


def test_a_bonus_is_not_taken_for_a_difficulty_or_for_the_skills_own():
    camp = wynd.Camp(zee=wynd.person())
    options = camp.offer("zee", "roll").inputs[0].options
    own = next(each.label for each in options if each.key == "awareness")
    for words in (own, "Awareness - 1", "Awareness-1", "Awareness + 1", "Awareness 3 wolves"):
        with pytest.raises(typed.Typo):
            bind(words, camp)
    args = {"skill": "awareness", "difficulty": "other", "dl": "11"}
    assert bind("Awareness 11 for tracks", camp) == (args, "for tracks")


def play(table, text, faces=""):
    order = orders.parse(table.game, table.state, text)
    assert orders.parse(table.game, table.state, str(order)) == order
    return [wish for wish, _ in orders.carry_out(table.game, table.state, order, script(faces))]


def renamed(table, **names):
    actors = {k: replace(x, name=names.get(k, x.name)) for k, x in table.state.actors.items()}
    table.state = replace(table.state, actors=actors)
    return table


@pytest.mark.parametrize("text", ["attack Wolf +1", "attack Wolf, +1", "attack Wolf 1"])
def test_only_its_name_buys_a_boost_in_an_order(text):
    table = Table("z w", zee=person("mace"))
    with pytest.raises(typed.Typo, match="write “boost 1”"):
        orders.doubts(table.game, table.state, "zee", orders.parse(table.game, table.state, text))


@pytest.mark.parametrize("name", ["Dr. Crow", "Hit and Run", "Or Else", "Crow, Jr.", "Wolf #2"])
def test_a_name_is_not_taken_apart(name):
    table = renamed(Table("z . w\nb . .", zee=person("mace")), wolf=name)
    walk, attack = play(table, f"walk to B1. Attack {name.lower()}; otherwise dodge", "66")
    assert (walk.action, attack.args) == ("walk", {"target": "wolf"})


def test_an_order_does_not_tell_whether_a_name_is_hidden():
    def steps(name):
        table = renamed(Table("z w b"), bear=name)
        table.gm("hide", "bear")
        return orders.parse(table.game, table.state, "attack Duck and Dodge").plans

    assert steps("Duck and Dodge") == steps("Bear")


def test_preparing_for_two_things():
    wishes = play(Table("z w", zee=person("mace")), "prepare to defend and to dodge")
    assert [wish.action for wish in wishes][:2] == ["defend", "dodge"]


def test_a_spells_shape_goes_on_with_its_step():
    table = Table("z . . w", zee=mage())
    order = orders.parse(table.game, table.state, "cast bolt and linger at Wolf, then end turn")
    intent, _ = orders.read(table.game, table.state, "zee", order.plans[0][0], by_gm=False)
    assert intent.args == {"spell": "bolt", "shapes": "linger", "target": "wolf"}


def test_all_who_are_named_must_be_caught_in_a_burst():
    def aimed(table):
        table = renamed(table, wolf="Wolf 1", bear="Wolf 2")
        ((step,),) = orders.parse(table.game, table.state, "throw bomb at Wolf 1 and Wolf 2").plans
        _, offer = orders.read(table.game, table.state, "zee", step, by_gm=False)
        return {each.key for each in offer.prospects}

    assert aimed(Table(zee=person("bomb"), wolf=person(), bear=person())) == {"wolf", "bear"}
    assert aimed(Table("z . . w b", zee=person("bomb"))) == {"wolf", "bear"}
    with pytest.raises(Refusal, match="would not catch Wolf 2 too"):
        aimed(Table("z . . w . . b", zee=person("bomb")))
