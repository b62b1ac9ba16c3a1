import pytest

from campaigns.services import pages, reveals, scenes
from campaigns.services.commands import Question
from characters import access, panels
from characters.services import actions, stores
from rules.refusal import Refusal
from tests.campaigns.pages import tags, words
from tests.cast import account, client_for, script, send
from tests.characters.doing import edit_catalogue, findings, last_action, steady, take_back
from tests.characters.shopping import hoard, shop
from tests.combat.test_every_game import table  # noqa: F401  (a fixture)
from tests.journal.writing import rewrite, write
from tests.winterwynd.test_archive import exported, imported


def buy(cast, row, thing, character=None, **args):
    character = character or cast.zee
    return cast.act(character.player, character, "buy", shop=row.key, thing=thing, **args)


def seen(cast, member, key="general", query=""):
    return client_for(member).get(cast.url("shop", key) + query)


def test_the_page_shows_what_each_thing_does_and_its_form_buys(table):  # noqa: F811
    cast, book = table, table.game.book
    cast.act(cast.gm, cast.zee, "set_money", money="10", why="Test")
    had = sum(x.quantity for x in cast.sheet(cast.zee).items.values() if x.thing.name == "Rope")
    client = client_for(cast.owner)
    page = client.get(f"{cast.url('shops')}?for={cast.zee.key}", follow=True)
    shown, ids = words(page).lower(), {attrs.get("id") for _, attrs in tags(page)}
    for key, thing in book.goods.items():
        assert (f"ware-{key}" in ids, f"buy-{key}" in ids) == (
            thing.price > 0,
            0 < thing.price <= 10,
        )
        assert not thing.price or book.facts(thing).lower() in shown

    opened = tags(seen(cast, cast.owner, query="?do=buy&arg-thing=rope&arg-number=2"))
    form = {
        x["name"]: x.get("value", "") for tag, x in opened if x.get("name", "").startswith("arg-")
    }
    assert form == {"arg-shop": "general", "arg-thing": "rope", "arg-price": "3", "arg-number": "2"}
    reply = send(client, cast.url("sheet-act", cast.zee.key), do="buy", receipt="", **form)
    assert f"Zee buys Rope × 2 for {book.amount(6)}." in reply.text
    assert f"Rope You have {had + 2}" in words(seen(cast, cast.owner))


def test_stock_goes_down_and_each_undo_brings_back_its_own(table):  # noqa: F811
    cast, (_, row) = table, shop(table, "Market", "rope", percent="200", number="3")
    for character in (cast.zee, cast.ace):
        cast.act(cast.gm, character, "set_money", money="50", why="Test")
    buy(cast, row, "rope", number="2")
    first = last_action(cast)
    assert (
        cast.told(cast.other)[-1] == f"Zee buys Rope × 2 at Market for {cast.game.book.amount(12)}."
    )
    with pytest.raises(Refusal, match="only 1 will do"):
        buy(cast, row, "rope", cast.ace, number="2")
    buy(cast, row, "rope", cast.ace)
    assert "Sold out" in words(seen(cast, cast.owner, row.key))
    with pytest.raises(Refusal, match="sold out"):
        buy(cast, row, "rope")

    take_back(cast, first)
    assert cast.sheet(row).stock == {"rope": 2}
    assert [cast.sheet(each).money for each in (cast.zee, cast.ace)] == [50, 44]
    assert findings(cast) == []


def test_undoing_a_purchase_asks_once_the_gm_has_set_the_stock(cast):
    _, row = shop(cast, "Market", "dagger", number="1")
    buy(cast, row, "dagger")
    purchase = last_action(cast)
    cast.for_party("set_stock", shop=row.key, thing="dagger", number="5")
    with pytest.raises(Question) as asked:
        take_back(cast, purchase)
    assert asked.value.lines == ["Market, Stock of Dagger: now 5; undoing would make it 1."]
    take_back(cast, purchase, answer="difference")
    assert cast.sheet(row).stock == {"dagger": 6}


def test_nobody_pays_a_price_that_they_have_not_seen(cast):
    _, row = shop(cast, "Market", "dagger")
    cast.for_party("set_price", shop=row.key, thing="dagger", price="30")
    with pytest.raises(Refusal, match="now costs 30"):
        buy(cast, row, "dagger", price="14")
    buy(cast, row, "dagger", price="30")
    sheet = cast.sheet(cast.zee)
    # It is the catalogue's dagger, and sells as one.
    assert (sheet.money, sheet.items["dagger"].thing.price) == (27, 14)


def test_an_open_purchase_says_that_its_price_has_changed(cast):
    _, row = shop(cast, "Market", "dagger")
    cast.for_party("set_price", shop=row.key, thing="dagger", price="30")
    assert cast.sheet(cast.zee).money > 30
    page = seen(cast, cast.owner, row.key, query="?do=buy&arg-thing=dagger&arg-price=14")
    assert "The price has changed: Dagger now costs 30 Guerrmarks." in words(page)
    assert 'id="commit"' not in page.text


def test_a_ware_without_a_price_is_hidden_until_it_has_one(cast):
    edit_catalogue(cast, "weapons", "dao", price=0)
    _, row = shop(cast, "Market", "dao,rope,dagger")
    assert "Dao" not in seen(cast, cast.owner, row.key).text
    with pytest.raises(Refusal, match="not one of the choices"):
        buy(cast, row, "dao")
    cast.for_party("set_price", shop=row.key, thing="dao", price="9")
    cast.for_party("remove_ware", shop=row.key, thing="rope")
    edit_catalogue(cast, "weapons", "dagger")
    ids = [attrs.get("id", "") for _, attrs in tags(seen(cast, cast.owner, row.key))]
    assert [each for each in ids if each.startswith("buy-")] == ["buy-dao"]
    assert "Dao" not in seen(cast, cast.owner).text.partition("log-card")[0]


def test_a_hidden_shop_changes_nothing_that_a_player_is_sent(cast, delivered):
    client = client_for(cast.other)
    urls = [cast.url("shop", "general"), cast.url("characters"), cast.url("table"), cast.url("log")]
    urls += [f"{cast.ace.get_absolute_url()}?do={action}" for action in ("buy", "sell", "give")]
    before = [steady(client.get(url)) for url in urls]
    delivered.clear()
    page, row = shop(cast, "Xyzzy", "dagger", revealed=False)
    cast.for_party("set_price", shop=row.key, thing="dagger", price="2")
    hoard(cast, "Xyzzy", 5, {"thing": "mace"})

    assert [steady(client.get(url)) for url in urls] == before
    assert delivered
    assert not any(change.everyone or change.members for change in delivered)
    for url in (cast.url("shop", row.key), cast.url("page-shop", page.key)):
        assert client.get(url).status_code == 404
    with pytest.raises(Refusal, match="no such shop"):
        buy(cast, row, "dagger", cast.ace)


@pytest.mark.both_databases
def test_a_shop_follows_its_page_and_is_named_only_to_those_who_all_know_it(cast):
    page, row = shop(cast, "Xyzzy", "rope", revealed=False)
    reveals.set_readers(cast.gm, page, tell=[cast.owner.key])
    assert "See what it sells" in client_for(cast.owner).get(cast.url("page-shop", page.key)).text
    cast.act(cast.gm, cast.zee, "discount", shop=row.key)
    buy(cast, row, "rope")
    assert "Xyzzy" not in client_for(cast.other).get(cast.url("log")).text
    assert seen(cast, cast.other, row.key).status_code == 404

    rewrite(cast.gm, page, title="The fence")
    assert "<h1>The fence</h1>" in seen(cast, cast.owner, row.key).text
    pages.shelve(cast.gm, page, archived=True)
    assert seen(cast, cast.owner, row.key).status_code == 404


def test_a_closed_shop_sells_and_shows_nothing(table):  # noqa: F811
    cast, (page, row) = table, shop(table, "Market", "rope")
    cast.act(cast.gm, cast.zee, "set_money", money="50", why="Test")
    cast.for_party("close_shop", shop="general")
    assert client_for(cast.owner).get(cast.url("shops")).url == cast.url("shop", row.key)
    with pytest.raises(Refusal, match="The general shop is closed"):
        cast.act(cast.owner, cast.zee, "buy", thing="rope")
    buy(cast, row, "rope", number="2")
    cast.act(cast.owner, cast.zee, "sell", item="rope", quantity="1")

    cast.for_party("close_shop", shop=row.key)
    assert "ware-" not in seen(cast, cast.owner, row.key).text
    assert client_for(cast.owner).get(cast.url("page-shop", page.key)).text.strip() == ""
    with pytest.raises(Refusal, match="nobody to sell to"):
        cast.act(cast.owner, cast.zee, "sell", item="rope")
    take_back(cast)
    buy(cast, row, "rope")


def test_only_a_gm_keeps_a_shop_and_only_at_a_place(cast):
    page, row = shop(cast, "Market", "rope")
    with pytest.raises(Refusal, match="cannot be done"):
        cast.act(cast.owner, cast.zee, "set_price", shop=row.key, thing="rope", price="1")
    with pytest.raises(Refusal, match="cannot be done"):
        cast.act(cast.owner, cast.zee, "discount")
    for do in ("add_wares", "discount", "set_price&arg-thing=rope"):
        assert 'id="choice"' not in seen(cast, cast.owner, row.key, f"?do={do}").text
    with pytest.raises(Refusal, match="a shop already"):
        stores.make_shop(cast.gm, page)
    with pytest.raises(Refusal, match="page of a place"):
        stores.make_shop(cast.gm, write(cast.gm, "Orlov", kind="person"))


def test_a_discount_lasts_one_purchase_and_comes_back_with_its_undo(cast):
    _, row = shop(cast, "Market", "dagger,rations")
    cast.act(cast.gm, cast.zee, "discount", shop=row.key, percent="20")
    cast.act(cast.owner, cast.zee, "buy", thing="rope")
    buy(cast, row, "rations")
    assert cast.sheet(cast.zee).money == 57 - 3 - 1
    (event,) = buy(cast, row, "dagger").events
    assert event.text == "Zee buys Dagger at Market for 12 Guerrmarks."
    assert [reason.text for reason in event.reasons] == [
        "The shop asks 14 for Dagger.",
        "20% off, rounded up, leaves 12.",
    ]
    assert cast.sheet(row).discounts == {}
    take_back(cast)
    assert "20% off the next purchase" in words(seen(cast, cast.owner, row.key))


def test_a_lasting_discount_for_everyone_holds_until_it_is_ended(cast):
    ace = cast.ace
    cast.act(cast.gm, cast.zee, "discount", percent="50", lasts="lasting", everyone="yes")
    assert cast.told(cast.other)[-1] == "The GM grants Zee and Ace 50% off every purchase."
    for _ in range(2):
        cast.act(cast.other, ace, "buy", thing="dagger")
    cast.act(cast.gm, ace, "discount", percent="0")
    cast.act(cast.other, ace, "buy", thing="dagger")
    cast.act(cast.owner, cast.zee, "buy", thing="dagger")
    assert (cast.sheet(ace).money, cast.sheet(cast.zee).money) == (65 - 7 - 7 - 14, 57 - 7)


def asked_of(cast):
    gm = cast.campaign.members.get(pk=cast.gm.pk)
    return panels.nudges(gm)


DISCOUNT = "Ace rolled a critical Barter: grant a discount?"


@pytest.mark.parametrize(
    ("faces", "args", "asked"),
    [
        ("2 2 1", {"skill": "barter"}, [DISCOUNT]),
        ("2 1 1", {"skill": "barter"}, []),
        ("2 2 1", {"skill": "charm"}, ["Ace rolled a critical at Charm. Add an effect?"]),
        ("2 2 1", {"skill": "barter", "audience": "gm"}, []),
        ("2 2 1 1 1 1", {"skill": "barter", "kind": "opposed"}, [DISCOUNT]),
        ("2 2 1 2 2 3", {"skill": "barter", "kind": "opposed"}, []),
    ],
)
def test_only_an_open_critical_barter_asks_the_gm_for_a_discount(cast, faces, args, asked):
    """Ace's Barter and Charm are 5, and the opponent's skill is 7."""
    cast.act(cast.gm, cast.ace, "roll", faces, **args)
    assert [each.text for each in asked_of(cast)] == asked


def test_the_discount_for_a_critical_is_told_to_those_who_saw_the_roll(cast):
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.other], cast_only=True)
    dice = script("2 2 1")
    actions.act(cast.other, cast.ace, "roll", {"skill": "barter"}, scene=cellar, dice=dice)
    (nudge,) = asked_of(cast)
    assert "Grant Ace 20% off the next purchase" in words(client_for(cast.gm).get(nudge.url))
    cast.act(cast.gm, cast.ace, "discount")

    told = "The GM grants Ace 20% off the next purchase (a critical Barter)."
    assert (told in cast.told(cast.other), told in cast.told(cast.owner)) == (True, False)
    assert (asked_of(cast), findings(cast)) == ([], [])
    take_back(cast)
    assert asked_of(cast) == [nudge]


def test_shops_and_hoards_are_nobody_and_travel_in_an_archive(cast):
    _, row = shop(cast, "Market", "dagger", number="2")
    box = hoard(cast, "Strongbox", 5, {"thing": "mace"})
    buy(cast, row, "dagger")
    cast.for_party("close_shop", shop="general")
    assert list(access.visible(cast.gm)) == [cast.zee]
    gm = client_for(cast.gm)
    assert gm.get(box.get_absolute_url()).status_code == 404
    for url in (
        f"/admin/campaigns/campaign/{cast.gm.campaign_id}/audit/",
        "/admin/characters/character/",
    ):
        assert not {"Market", "Strongbox"} & set(words(gm.get(url)).split())

    heir = imported(exported(cast.campaign, cast.gm), account("Heir"))
    client, base = client_for(heir), heir.campaign.get_absolute_url()
    assert "Dagger 1 left" in words(client.get(f"{base}shops/", follow=True))
    assert "Mace" in client.get(f"{base}hoards/").text
