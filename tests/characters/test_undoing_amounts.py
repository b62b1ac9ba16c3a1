"""An amount is undone by its difference, so what has been spent or gained since still counts."""

import pytest

from campaigns.services.commands import Question
from rules.refusal import Refusal
from tests.cast import client_for, send
from tests.characters.doing import award, buy, findings, jump, last_action, take_back
from tests.combat.test_every_game import seated


def do(cast, action, faces="", **args):
    cast.act(cast.gm, cast.zee, action, faces, **args)
    return last_action(cast)


def test_taking_back_a_purchase_returns_its_price(cast):
    do(cast, "set_money", money="80", why="Wages")
    mace = do(cast, "buy", thing="mace")
    do(cast, "buy", thing="rope")
    assert send(client_for(cast.gm), cast.url("take-back", mace)).status_code == 200
    sheet = cast.sheet(cast.zee)
    assert (sheet.money, "mace_2" in sheet.items, sheet.items["rope"].quantity) == (77, False, 2)
    assert findings(cast) == []


def test_a_stack_loses_only_what_was_bought(cast):
    first, second = (do(cast, "buy", thing="broadhead_arrows") for _ in range(2))
    take_back(cast, first)
    assert cast.sheet(cast.zee).items["broadhead_arrows"].quantity == 10
    take_back(cast, second)
    sheet = cast.sheet(cast.zee)
    assert (sheet.money, "broadhead_arrows" in sheet.items) == (57, False)


def test_money_that_is_back_where_it_began_still_gets_its_refund(cast):
    mace = do(cast, "buy", thing="mace")
    cast.for_party("loot", money="20")
    do(cast, "take", item="-money")
    take_back(cast, mace)
    assert cast.sheet(cast.zee).money == 77


def test_money_that_was_given_away_cannot_be_taken_back_as_well(cast):
    wages = do(cast, "set_money", money="157", why="Wages")
    do(cast, "give", to=cast.ace.key, item="-money", amount="100")
    with pytest.raises(Refusal, match=r"Zee: something has changed hands since \(Guerrmarks\)"):
        take_back(cast, wages, answer="restore")


def test_the_gm_is_asked_before_money_would_go_under_nothing(cast):
    do(cast, "set_money", money="0", why="Robbed")
    wages = do(cast, "set_money", money="20", why="Wages")
    do(cast, "buy", thing="mace")
    with pytest.raises(Question) as asked:
        take_back(cast, wages, answer="difference")
    assert "would leave −20" in asked.value.lines[0]
    assert list(asked.value.answers) == ["restore", "keep"]


def test_the_difference_is_on_offer_where_the_gm_has_set_the_amount_since(cast):
    mace = do(cast, "buy", thing="mace")
    do(cast, "set_money", money="100", why="Wages")
    gm, url = client_for(cast.gm), cast.url("take-back", mace)
    assert "Undo only the difference, to 120" in send(gm, url).text
    send(gm, url, answer="difference")
    assert cast.sheet(cast.zee).money == 120


def test_stamina_damage_and_ranks_are_amounts(cast):
    jump(cast, cast.owner, boost="2")
    first = [last_action(cast), do(cast, "deal_damage", "1", damage="1", why="Ice")]
    first.append(do(cast, "set_number", what="climb", change="1", why="A lesson"))
    jump(cast, cast.owner)
    do(cast, "deal_damage", "2", damage="2", why="More ice")
    award(cast, 50)
    buy(cast, "skill:climb")
    for key in first:
        take_back(cast, key)
    sheet = cast.sheet(cast.zee)
    assert (sheet.stamina, sheet.damage, sheet.ranks) == (6, 2, {"climb": 1})
    assert findings(cast) == []


def test_hit_points_are_an_amount_until_their_owner_falls(db):
    cast = seated("wynd")
    full = cast.sheet(cast.zee).hit_points
    first, second = (do(cast, "deal_damage", damage=n, why="Fire") for n in "21")
    take_back(cast, first)
    assert cast.sheet(cast.zee).hit_points == full - 1
    do(cast, "deal_damage", damage="50", why="A fall")
    with pytest.raises(Question):
        take_back(cast, second)
