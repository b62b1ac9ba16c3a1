"""A campaign that the first release stored can be played on, undone, refunded and audited."""

import pytest
from django.db import transaction

from campaigns.models import Membership
from campaigns.rulebook import game_of
from characters import audit, ledger, sheets
from characters.services import actions, undo, xp
from combat import states
from combat.services import encounters
from rules.dice import SeededDice
from rules.games import GAMES
from tests.cast import client_for
from tests.upgrades import later, released

FUTURES = {
    "as it is": lambda monkeypatch: None,
    "with new fields": later.grow_the_sheet,
    "at a higher version": later.raise_the_version,
}


@pytest.mark.parametrize("future", FUTURES)
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_a_released_archive(db, monkeypatch, game, future):
    FUTURES[future](monkeypatch)
    play_on(released.from_archive(game))


@pytest.mark.slow
def test_the_released_database(transactional_db, tmp_path):
    gms = released.from_database(tmp_path)
    assert {gm.campaign.system for gm in gms} == set(GAMES)
    for future in FUTURES.values():
        with pytest.MonkeyPatch.context() as monkeypatch, transaction.atomic():
            future(monkeypatch)
            for gm in gms:
                play_on(Membership.objects.get(pk=gm.pk))
            transaction.set_rollback(True)


def play_on(gm):
    campaign, dice = gm.campaign, SeededDice(1)
    fight = campaign.encounters.get(phase="running")
    assert_in_order(gm)

    before = standing(gm)
    for _ in range(4):
        encounters.play_suggested(gm, fight, dice=dice)
    assert standing(gm) != before
    assert_in_order(gm)
    for _ in range(4):
        encounters.undo_step(gm, fight)
    assert standing(gm) == before

    character = campaign.characters.in_play().first()
    actions.act(gm, character, "set_money", {"money": "999", "why": "A windfall"})
    undo.take_back(gm, campaign.commands.latest("sequence").key)
    assert standing(gm) == before

    stored_steps = states.standing_steps(fight).count()
    assert stored_steps > 10
    for _ in range(stored_steps - 1):
        encounters.undo_step(gm, fight)
    fight.refresh_from_db()
    assert states.load(fight, gm).state.fight.combatants == ()
    assert {game_of(campaign).summary(sheet).state for sheet in standing(gm)[1]} == {"unhurt"}

    purchase = campaign.xp_entries.get(kind="purchase")
    balance = ledger.balance(purchase.character, purchase.pool)
    xp.reverse(gm, purchase, "Bought by mistake")
    assert ledger.balance(purchase.character, purchase.pool) == balance - purchase.amount
    buyer = campaign.characters.get(pk=purchase.character_id)
    on_offer = game_of(campaign).advances(sheets.sheet_of(game_of(campaign), buyer))
    assert purchase.reason in [advance.label for advance in on_offer]
    assert_in_order(gm)


def standing(gm):
    campaign, fight = gm.campaign, gm.campaign.encounters.exclude(phase="ended").get()
    game, party = game_of(campaign), campaign.characters.in_play()
    return (
        states.fight_of(game, fight.fight),
        [sheets.sheet_of(game, each) for each in party],
        [ledger.balances(each, game.pools) for each in party],
    )


def assert_in_order(gm):
    assert [report.findings for report in audit.audit(gm.campaign)] == [[]] * 3
    client = client_for(gm)
    for character in gm.campaign.characters.in_play():
        page = client.get(f"{character.get_absolute_url()}history/")
        assert (page.status_code, "damaged" in page.text) == (200, False)
    for fight in gm.campaign.encounters.exclude(phase="preparing"):
        for page in ("", "summary/", "replay/?step=2"):
            assert client.get(fight.get_absolute_url() + page).status_code == 200
