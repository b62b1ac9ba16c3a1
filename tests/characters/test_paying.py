import pytest

from campaigns.services import reveals, scenes
from characters.services import actions
from rules.refusal import Refusal
from tests.campaigns.pages import words
from tests.cast import client_for, send
from tests.characters.doing import findings, last_action, take_back
from tests.characters.shopping import shop
from tests.combat.test_every_game import table  # noqa: F401  (a fixture)
from tests.journal.people import person
from tests.journal.writing import write


def pay(cast, amount, why="a room", **args):
    return cast.act(cast.owner, cast.zee, "pay", amount=str(amount), why=why, **args)


def test_a_payment_has_a_reason_and_is_undone_by_its_difference(table):  # noqa: F811
    cast = table
    cast.act(cast.gm, cast.zee, "set_money", money="20", why="Test")
    pay(cast, 5)
    room = last_action(cast)
    assert cast.told(cast.other)[-1] == f"Zee pays {cast.game.book.amount(5)} for a room."
    assert (
        "Paid: a room" in client_for(cast.owner).get(cast.url("sheet-history", cast.zee.key)).text
    )
    pay(cast, 3, "For supper.")
    assert cast.told(cast.other)[-1].endswith(f"{cast.game.book.amount(3)} for supper.")
    take_back(cast, room)
    assert (cast.sheet(cast.zee).money, findings(cast)) == (17, [])


@pytest.mark.parametrize(
    ("amount", "why", "message"),
    [(58, "x", "from 1 to 57"), (0, "x", "from 1 to 57"), (-5, "x", "from 1"), (5, "", "What for")],
)
def test_a_bad_payment_is_refused(cast, amount, why, message):
    with pytest.raises(Refusal, match=message):
        pay(cast, amount, why)


def test_a_person_with_a_sheet_gets_the_money_and_an_undo_takes_it_back(cast):
    page, orlov = person(cast, "Orlov", revealed=True)
    had = cast.sheet(orlov).money
    pay(cast, 20, "his silence", to=f"page-{page.key}")
    assert cast.told(cast.other)[-1] == "Zee pays 20 Guerrmarks to Orlov for his silence."
    assert cast.sheet(orlov).money == had + 20
    take_back(cast)
    assert (cast.sheet(orlov).money, cast.sheet(cast.zee).money) == (had, 57)


def test_only_people_whom_the_payer_knows_are_offered_and_others_read_of_a_stranger(cast):
    hidden, fence = (write(cast.gm, name, kind="person") for name in ("Plugh", "Xyzzy"))
    reveals.set_readers(cast.gm, fence, tell=[cast.owner.key])
    form = client_for(cast.owner).get(f"{cast.zee.get_absolute_url()}?do=pay").text
    assert ("Xyzzy" in form, "Plugh" in form) == (True, False)
    with pytest.raises(Refusal, match="not one of the choices"):
        pay(cast, 1, to=f"page-{hidden.key}")
    pay(cast, 2, "news", to=f"page-{fence.key}")
    assert cast.told(cast.other)[-1] == "Zee pays 2 Guerrmarks to a stranger for news."


def test_a_private_payment_and_one_in_a_closed_scene_reach_no_outsider(cast):
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.owner], cast_only=True)
    pay(cast, 1, "Xyzzy", audience="private")
    actions.act(cast.owner, cast.zee, "pay", {"why": "Xyzzy"}, scene=cellar)
    counts = [
        sum("Xyzzy" in x for x in cast.told(each)) for each in (cast.gm, cast.owner, cast.other)
    ]
    assert counts == [2, 2, 0]
    assert "Xyzzy" not in client_for(cast.other).get(cast.zee.get_absolute_url()).text


def test_money_is_spent_by_typing(cast):
    write(cast.gm, "The ferryman", kind="person", revealed=True)
    shop(cast, "The Mage Market", "lantern", percent="50")
    shop(cast, "Xyzzy", "lantern", revealed=False)
    client, url, zee = client_for(cast.owner), cast.url("post"), cast.zee
    assert "Buy Arrows × 20" in words(send(client, cast.url("post-preview"), text="/buy 15 arrows"))
    for typed, told in {
        "/pay 5 marks to ferryman for a trip": "pays 5 Guerrmarks to The ferryman for a trip",
        "Here.\n/Pay 1 for a bed for two": "pays 1 Guerrmark for a bed for two",
        "/buy 15 arrows": "buys Arrows × 20 for 8 Guerrmarks",
        "/buy a lantern at the mage market": "buys Lantern at The Mage Market for 3 Guerrmarks",
    }.items():
        assert send(client, url, text=typed).status_code == 200
        assert cast.told(cast.other)[-1] == f"Zee {told}."
    for typed, refusal in {
        "/pay 5": "how much and what for",
        "/pay 500 for a horse": "from 1 to 40",
        "/pay 2 to the innkeeper for a room": "To pay anyone else, leave out “to the innkeeper”.",
        "/buy roap": "Did you mean “Rope”?",
        "/buy 2 dagger": "one Dagger at a time",
        "/buy cuirass": "costs 320",
        "/buy lantern at Xyzzy": "Choose from: The general shop, The Mage Market.",
    }.items():
        assert refusal in words(send(client, url, text=typed))
    send(client, url, text="/pay 1 for a bribe", to=cast.gm.key)
    assert ("bribe" in cast.told(cast.other)[-1], cast.sheet(zee).money) == (False, 39)
