import pytest

from characters.services import actions
from rules.refusal import Refusal
from tests.cast import client_for, send
from tests.characters.doing import findings


def test_buying_and_selling_move_money_and_gear(cast):
    cast.act(cast.owner, cast.zee, "buy", thing="dagger")
    sheet = cast.sheet(cast.zee)
    assert (sheet.money, "dagger" in sheet.items) == (43, True)
    with pytest.raises(Refusal, match="costs 140"):
        cast.act(cast.owner, cast.zee, "buy", thing="mail_shirt")
    cast.act(cast.owner, cast.zee, "sell", item="dagger")
    sheet = cast.sheet(cast.zee)
    assert (sheet.money, "dagger" in sheet.items) == (50, False)


def test_a_form_sent_twice_buys_once(cast):
    client, url = client_for(cast.owner), cast.url("sheet-act", cast.zee.key)
    for _ in range(2):
        send(client, url, once="the same", do="buy", **{"arg-thing": "dagger"})
    assert cast.sheet(cast.zee).money == 43


def test_an_item_of_one_s_own_is_shown_as_text(cast):
    cast.act(cast.owner, cast.zee, "custom", name="<i>雪玉</i>", quantity="3")
    assert "&lt;i&gt;雪玉" in client_for(cast.owner).get(cast.zee.get_absolute_url()).text


def test_gifts_move_things_and_make_none(cast):
    ace = cast.ace
    cast.act(cast.owner, cast.zee, "give", to=ace.key, item="rope")
    cast.act(cast.owner, cast.zee, "give", to=ace.key, item="-money", amount="7")
    for amount in ("51", "-1", "0", "9" * 50):
        with pytest.raises(Refusal, match="from 1 to 50"):
            cast.act(cast.owner, cast.zee, "give", to=ace.key, item="-money", amount=amount)
    giver, taker = cast.sheet(cast.zee), cast.sheet(ace)
    assert ("rope" in giver.items, giver.money) == (False, 50)
    assert ("rope" in taker.items, taker.money) == (True, 72)


def test_the_stash_is_shared_and_is_nobody_s_character(cast):
    ace, other = cast.ace, client_for(cast.other)
    cast.act(cast.owner, cast.zee, "give", to="stash", item="rope")
    assert "for Ace" in other.get(cast.url("characters")).text
    assert other.get(cast.url("sheet", "stash")).status_code == 404
    cast.act(cast.other, ace, "take", item="rope")
    assert "rope" in cast.sheet(ace).items
    with pytest.raises(Refusal):
        cast.act(cast.owner, cast.zee, "take", item="rope")


def test_loot_goes_from_a_foe_through_the_stash_once(cast):
    fight = cast.fight()
    fight.step(cast.gm, "", "end")
    bandit = fight.character("Bandit")
    item = next(key for key, held in cast.sheet(bandit).items.items() if held.thing.price)
    loot = {"which": "some", "loot": f"{bandit.key}-{item}", "money": "30"}
    with pytest.raises(Refusal, match="Only a GM"):
        actions.act_on_party(cast.owner, "loot", loot, foes=[bandit])
    actions.act_on_party(cast.gm, "loot", loot, foes=[bandit])
    with pytest.raises(Refusal):
        actions.act_on_party(cast.gm, "loot", loot, foes=[bandit])

    cast.act(cast.other, cast.ace, "take", item=item)
    cast.act(cast.other, cast.ace, "take", item="-money")
    assert item not in cast.sheet(bandit).items
    assert item in cast.sheet(cast.ace).items
    assert cast.sheet(cast.ace).money == 95
    assert findings(cast) == []


def test_selling_warns_of_a_loaded_weapon_and_gives_a_receipt(cast):
    cast.act(cast.gm, cast.zee, "set_money", money="999", why="Test")
    for thing in ("flintlock_pistol", "lead_bullets"):
        cast.act(cast.owner, cast.zee, "buy", thing=thing)
    client, form = client_for(cast.owner), "?do=sell&arg-item=flintlock_pistol"
    assert "loaded with goes too" not in client.get(cast.zee.get_absolute_url() + form).text
    cast.act(cast.owner, cast.zee, "load")
    page = client.get(cast.zee.get_absolute_url() + form).text
    assert ("loaded with goes too" in page, 'name="receipt"' in page) == (True, True)
