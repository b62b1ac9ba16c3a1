"""The contract between the web layer and any game, through the real services and pages."""

import random

import pytest

from campaigns.services import members
from characters import audit
from characters.services import xp
from combat.services import encounters, preparing
from rules import fight as fights
from rules.dice import SeededDice
from rules.engine import Intent
from rules.games import GAMES
from rules.grid import Board
from tests.cast import Cast, Fight, client_for, send


@pytest.fixture(params=GAMES)
def table(request, db):
    return seated(request.param)


def seated(system):
    cast, dice = Cast(system=system), SeededDice(system)
    cast.zee = cast.character(cast.owner, "Zee", cast.game.random_choices(dice))
    cast.ace = cast.character(cast.other, "Ace", cast.game.random_choices(dice))
    return cast


def fighting(cast, board):
    encounter = preparing.create(cast.gm, "Ambush", board)
    for action, args in (("add_characters", {}), ("add_foes", {"count": "2"}), ("start", {})):
        encounters.act(cast.gm, encounter, action, args=args, dice=SeededDice(1))
    return Fight(cast, encounter)


either_ground = pytest.mark.parametrize("board", [Board.blank(4, 3), None], ids=["map", "no map"])


@either_ground
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_random_play_draws_for_everyone_and_undoes_to_where_it_began(table, board, seed):
    fight, game, chance, dice = (
        fighting(table, board),
        table.game,
        random.Random(seed),
        SeededDice(seed),
    )
    members.choose_view(table.other, advanced=False)
    viewers = [client_for(member) for member in (table.gm, table.owner, table.other)]
    history = []
    while len(history) < 20:
        state = fight.state
        actor = chance.choice([state.fight.turn] * 3 + list(state.fight.keys))
        offers = fights.offers(game, state, actor, by_gm=True)
        offers = [each for each in offers if not each.reason and each.key not in ("end", "remove")]
        if not offers:
            continue
        picked = chance.choice([each for each in offers if each.targets] * 12 + offers)
        offer = fights.offer(game, state, Intent(picked.key, actor, {}, by_gm=True))
        args = offer.args | ({"square": str(min(offer.squares))} if offer.squares else {})
        if offer.complete or offer.squares:
            history.append(fight.snapshot())
            encounters.act(table.gm, fight.encounter, offer.key, actor, args, dice=dice)
            assert chance.choice(viewers).get(fight.url).status_code == 200
    assert viewers[1].get(table.url("sheet-history", table.zee.key)).status_code == 200
    for before in reversed(history):
        fight.undo()
        assert fight.snapshot() == before
    assert [report.findings for report in audit.audit(table.campaign)] == [[], []]


@either_ground
@pytest.mark.slow
def test_every_offer_of_a_fight_draws_and_survives_nonsense(table, board):
    fight, gm, zee = fighting(table, board), client_for(table.gm), table.zee.key
    offers = fights.offers(table.game, fight.state, zee, by_gm=True)
    assert len(offers) > 30
    for offer in offers:
        junk = {f"arg-{each.name}": "\0-Ж" + "9" * 500 for each in offer.inputs}
        page = gm.get(fight.url, {"do": offer.key, "look": zee, **junk})
        assert f'name="do" value="{offer.key}"' in page.text
        if any(each.kind != "flag" for each in offer.inputs):
            form = {"do": offer.key, "actor": zee, "seen": fight.seen(table.gm), **junk}
            assert send(gm, fight.url + "act/", **form).status_code == 422, offer.key


def test_every_offer_of_a_sheet_draws(table):
    gm, url = client_for(table.gm), table.zee.get_absolute_url()
    offers = gm.get(url).context["offers"]
    assert len(offers) > 15
    for offer in offers:
        assert f'name="do" value="{offer.key}"' in gm.get(url, {"do": offer.key}).text


def test_advances_go_through_the_ledger_the_admin_and_the_audit(table):
    game, before = table.game, table.sheet(table.zee)
    advance = next(each for each in game.advances(before) if not each.reason)
    xp.award(table.gm, [table.zee], advance.pool, advance.cost, "Well played", confirmed=True)
    owner, gm = client_for(table.owner), client_for(table.gm)
    assert f"Buy for {advance.cost}" in owner.get(table.url("advancement", table.zee.key)).text
    send(owner, table.url("advancement-buy", table.zee.key), advance=advance.key)
    assert table.sheet(table.zee) == game.advance(before, advance.key)
    assert (
        table.told(table.other)[-1]
        == f"Zee spends {game.xp(advance.cost, advance.pool)}: {advance.label}."
    )
    assert advance.label in gm.get("/admin/characters/xpentry/").text

    xp.reverse(table.gm, table.zee.xp_entries.latest("number"), "A slip")
    assert (table.sheet(table.zee), table.xp(table.zee)) == (before, {advance.pool: advance.cost})
    page = gm.get(f"/admin/campaigns/campaign/{table.campaign.pk}/audit/")
    assert page.text.count("All is in order") == 2


def test_a_change_asked_of_fate_is_answered_on_the_fights_own_page(db):
    cast = Cast(system="wynd")
    cast.zee = cast.character(cast.owner, "Zee", cast.game.random_choices(SeededDice(0)))
    fight, gm = fighting(cast, None), client_for(cast.gm)
    fight.step(cast.owner, "Zee", "wish", wish="A rope hangs here")
    assert "Asked Fate for a change" in client_for(cast.owner).get(fight.url).text
    page = gm.get(fight.url)
    assert page.text.count("Zee asks Fate for a change") == 1
    ((_, query),) = page.context["view"].panel.asked
    assert gm.get(fight.url + query).context["view"].panel.offer.button == "Answer"
