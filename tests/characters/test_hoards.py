import pytest

from campaigns.services import sessions
from characters import stores
from characters.services import copies
from rules.refusal import Refusal
from tests.campaigns.pages import words
from tests.cast import client_for, send
from tests.characters.doing import edit_catalogue, last_action, take_back
from tests.characters.shopping import hoard
from tests.combat.test_every_game import table  # noqa: F401  (a fixture)
from winterwynd.play import recap

GEM = {"thing": "-own", "name": "<i>Gem</i>", "price": "200"}


def stash(cast):
    sheet = cast.sheet(cast.campaign.characters.get(kind="stash"))
    return sheet.money, sorted(item.label for item in sheet.items.values())


@pytest.mark.both_databases
def test_a_hoard_is_handed_out_once_counts_in_the_recap_and_can_be_taken_back(table):  # noqa: F811
    cast, session = table, sessions.start(table.gm)
    box = hoard(cast, "Xyzzy", 40, GEM, {"thing": "crossbow", "number": "2"}, {"thing": "rope"})
    cast.for_party("take_from_hoard", hoard=box.key, item="rope")
    prepared, money = cast.sheet(box), cast.game.book.amount(40)
    assert "&lt;i&gt;Gem" in client_for(cast.gm).get(cast.url("hoards")).text
    assert recap.of(cast.gm, session).loot.everything == []

    cast.for_party("loot", hoard=box.key)
    assert stash(cast) == (40, ["<i>Gem</i>", "Crossbow", "Crossbow"])
    assert recap.of(cast.owner, session).loot.everything == [money, "<i>Gem</i>", "Crossbow × 2"]
    assert "Xyzzy" not in client_for(cast.owner).get(cast.url("log")).text
    assert stores.hoards(cast.gm) == {}
    with pytest.raises(Refusal, match="is gone"):
        cast.for_party("loot", hoard=box.key)

    take_back(cast)
    assert (stash(cast), stores.hoards(cast.gm)[box.key].sheet) == ((0, []), prepared)
    assert recap.of(cast.owner, session).loot.everything == []


def test_a_hoard_does_not_come_back_once_a_thing_of_it_has_been_taken(cast):
    cast.for_party("loot", hoard=hoard(cast, "Box", 0, {"thing": "sabre"}).key)
    handing_out = last_action(cast)
    cast.act(cast.owner, cast.zee, "take", item="sabre")
    with pytest.raises(Refusal, match="changed hands"):
        take_back(cast, handing_out)


def test_the_end_of_a_fight_offers_the_foes_gear_a_hoard_and_any_item(cast):
    box, fight = hoard(cast, "Strongbox", 40, GEM), cast.fight()
    fight.step(cast.gm, "Bandit", "surrender")
    fight.step(cast.gm, "", "end")
    gm = client_for(cast.gm)
    assert "Strongbox" in words(gm.get(f"{fight.url}?do=loot"))
    args = {"arg-hoard": box.key, "arg-thing": "arrows", "arg-number": "2", "arg-money": "2"}
    assert send(gm, f"{fight.url}afterwards/", do="loot", **args).status_code == 200
    money, things = stash(cast)
    assert (money, {"<i>Gem</i>", "Arrows × 20", "Hatchet"} - set(things)) == (42, set())


def test_a_discarded_hoard_comes_back_with_an_undo(cast):
    box = hoard(cast, "Box", 3)
    cast.for_party("discard_hoard", hoard=box.key)
    assert stores.hoards(cast.gm) == {}
    take_back(cast)
    assert stores.hoards(cast.gm)[box.key].sheet.money == 3


def test_a_hoard_is_brought_up_to_date_in_secret(cast):
    box = hoard(cast, "Xyzzy", 0, {"thing": "mace"})
    assert "mace" in cast.sheet(cast.zee).items
    edit_catalogue(cast, "weapons", "mace", damage=4)
    copies.renew(cast.gm, next(kind for kind in cast.game.kinds if kind.key == "weapons"), "mace")
    assert cast.sheet(box).items["mace"].thing.damage == 4
    assert cast.told(cast.owner)[-1] == "The GM brings Mace up to date for Zee."
