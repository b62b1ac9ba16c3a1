import pytest

from campaigns.services import clocks, members, scenes
from characters import audit
from characters.access import open_calls, unrolled
from characters.models import Scheme
from characters.services import actions, lifecycle, schemes
from rules.refusal import Refusal
from tests.cast import FIGHTER, account, client_for, script, send
from tests.clocks.doing import TERMS, filled, last, pass_days, roll, scheme, take_back, waiting
from tests.winterwynd.test_archive import exported, imported
from winterwynd.play import account_deletion, posting


def page(cast, member, query=""):
    return client_for(member).get(cast.url("clocks") + query).text


def test_from_a_goal_to_its_success_through_the_pages(table):
    gm, player = client_for(table.gm), client_for(table.owner)
    send(player, table.url("scheme-propose", table.zee.key), text="Steal the ledger")
    plot = Scheme.objects.get()
    assert "Zee proposes a scheme" in gm.get("/").text
    form = gm.get(plot.get_absolute_url()).text
    assert ("% to succeed" in form, "arg-suspicion" in form, "arg-who" in form) == (1, 1, 0)
    terms = TERMS[table.game.key] | {"progress": "4", "suspicion": "8"}
    send(gm, table.url("scheme-accept", plot.key), **{f"arg-{k}": v for k, v in terms.items()})
    assert not open_calls().exists()

    pass_days(table, 6)
    assert waiting(table.owner) == ["Zee’s scheme “Steal the ledger” offers 6 rolls."]
    home = player.get(table.url("table")).text
    assert (home.count('id="nudge-'), "Roll (6 waiting)" in home) == (1, True)
    assert "% to succeed" in player.get(open_calls().get().get_absolute_url()).text
    members.choose_view(table.owner, advanced=False)
    assert "chance to succeed" in page(table, table.owner)
    for result in ("success", "failure", "success", "success", "success"):
        roll(table, result)

    plot.refresh_from_db()
    assert filled(*plot.clocks) == [4, 1]
    assert table.told(table.owner)[-1] == "Zee’s scheme succeeds."
    assert (open_calls().exists(), waiting(table.owner)) == (False, [])
    assert waiting(table.gm) == [
        "The clock “Progress: Steal the ledger” is full. Say what follows."
    ]
    assert "too late" in send(player, table.url("scheme-end", plot.key)).text
    send(gm, table.url("scheme-end", plot.key))
    assert waiting(table.gm) == []
    assert "Succeeded" in page(table, table.owner)
    assert [report.findings for report in audit.audit(table.campaign)] == [[], []]


def test_undoing_the_roll_that_gave_it_away_lets_it_go_on(table):
    plot = scheme(table)
    clocks.fill(table.gm, plot.suspicion.key, 3)
    pass_days(table, 2)
    roll(table, "failure")
    assert table.told(table.owner)[-1] == "Zee’s scheme is found out."
    assert not open_calls().exists()
    take_back(table)
    roll(table, "success")
    assert (filled(*plot.clocks), open_calls().count()) == ([1, 3], 1)


def test_a_reroll_saves_a_scheme_that_was_found_out(wynd):
    plot = scheme(wynd)
    clocks.fill(wynd.gm, plot.suspicion.key, 3)
    pass_days(wynd, 2)
    roll(wynd, "failure")
    wynd.act(wynd.owner, wynd.zee, "reroll", "6 6 6 5")
    assert (filled(*plot.clocks), open_calls().count(), waiting(wynd.gm)) == ([1, 3], 1, [])
    assert "Progress: Steal the ledger" in wynd.told(wynd.owner)[-2]


def test_a_day_is_undone_with_its_test_but_not_from_under_a_roll(cast):
    scheme(cast)
    accepted, day = last(cast), pass_days(cast, 1)
    rolled = roll(cast, "success")
    with pytest.raises(Refusal, match="Take the roll back first"):
        take_back(cast, day)
    take_back(cast, rolled)
    with pytest.raises(Refusal, match="Time has passed"):
        take_back(cast, accepted)
    take_back(cast, day)
    assert (open_calls().exists(), waiting(cast.owner)) == (False, [])


def test_a_year_offers_no_more_tests_than_can_be_needed(cast):
    scheme(cast)
    for _ in range(2):
        pass_days(cast, 365)
    assert unrolled().count() == 7


def test_each_step_of_it_can_be_taken_back_in_order(cast):
    plot = schemes.propose(cast.owner, cast.zee, "Steal the ledger")
    proposed = last(cast)
    schemes.decline(cast.gm, plot.key, "Too soon")
    assert "Too soon" in page(cast, cast.owner)
    with pytest.raises(Refusal, match="has been answered"):
        schemes.accept(cast.gm, plot.key, {})
    with pytest.raises(Refusal, match="Take that back first"):
        take_back(cast, proposed)
    take_back(cast)
    schemes.accept(cast.gm, plot.key, {})
    take_back(cast)
    schemes.accept(cast.gm, plot.key, TERMS["wolves"])
    pass_days(cast, 1)
    schemes.end(cast.owner, plot.key)
    assert not open_calls().exists()
    take_back(cast)
    roll(cast, "success")
    plot.refresh_from_db()
    assert filled(*plot.clocks) == [1, 0]


def test_a_character_has_one_at_a_time_and_only_their_player_begins_it(cast):
    plot = scheme(cast)
    for member, why in ((cast.owner, "another scheme"), (cast.gm, "Only the player")):
        with pytest.raises(Refusal, match=why):
            schemes.propose(member, cast.zee, "Burn it")
    with pytest.raises(Refusal, match="no scheme of yours"):
        schemes.end(cast.other, plot.key)
    schemes.end(cast.gm, plot.key)
    given_up = last(cast)
    schemes.propose(cast.owner, cast.zee, "Burn it")
    with pytest.raises(Refusal, match="another scheme"):
        take_back(cast, given_up)


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (lambda cast: lifecycle.retire(cast.gm, cast.zee), "Zee is retired"),
        (lambda cast: lifecycle.hand_to(cast.gm, cast.zee, cast.other.key), "someone else plays"),
        (lambda cast: members.remove(cast.gm, cast.owner.key), "Robin has left"),
        (lambda cast: account_deletion.delete_account(cast.owner.user), "Someone who left has"),
    ],
)
def test_it_is_on_hold_while_its_author_does_not_play_the_schemer(cast, stop, status):
    scheme(cast)
    pass_days(cast, 1)
    stop(cast)
    pass_days(cast, 1)
    assert (unrolled().count(), open_calls().count()) == (1, 0)
    assert f"On hold: {status}" in page(cast, cast.gm)
    for url in (cast.url("table"), cast.url("clocks"), cast.zee.get_absolute_url()):
        assert "Steal the ledger" not in client_for(cast.other).get(url).text


def test_the_dead_scheme_no_more(wynd):
    scheme(wynd)
    wynd.act(wynd.gm, wynd.zee, "deal_damage", damage="99", why="A fall")
    wynd.act(wynd.gm, wynd.zee, "declare_dead", why="A fall")
    pass_days(wynd, 1)
    assert not unrolled().exists()
    assert "On hold: Zee is dead" in page(wynd, wynd.owner)


def test_days_spent_in_a_fight_offer_nothing(cast):
    scheme(cast)
    cast.fight()
    # Time passes only if someone is out of it.
    cast.character(cast.player("Kit"), "Kit", FIGHTER)
    pass_days(cast, 1)
    assert (cast.campaign.day, unrolled().count()) == (2, 0)


def test_a_day_that_passes_in_a_closed_scene_is_offered_without_a_word_of_the_scene(cast, woken):
    plot = scheme(cast)
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.other], cast_only=True)
    woken.clear()
    actions.act_on_party(cast.gm, "time", {}, scene=cellar)
    assert woken(cast.owner)
    home = client_for(cast.owner).get(cast.url("table")).text
    assert ('id="nudge-' in home, "Cellar" in home) == (True, False)
    roll(cast, "success")
    assert filled(*plot.clocks) == [1, 0]
    assert not any("ledger" in line or "Notice" in line for line in cast.told(cast.other))


def test_a_typed_roll_of_the_same_skill_does_not_use_up_the_days_test(cast):
    scheme(cast)
    pass_days(cast, 1)
    posting.prepare(cast.owner, cast.campaign.scenes.get(), {"text": "/roll Notice"}).send("")
    assert open_calls().count() == 1


def test_it_goes_on_after_an_import_for_whoever_claims_the_seat(cast):
    scheme(cast)
    pass_days(cast, 1)
    gm = imported(exported(cast.campaign), account("Far"))
    player = members.join(account("New"), members.invite(gm, seat=cast.owner.key))
    test = open_calls().get(character__player=player)
    actions.act(player, test.character, "roll", {}, call=test.key, dice=script("1 1 1"))
    assert filled(*gm.campaign.clocks.all()) == [1, 0]
    assert filled(*cast.campaign.clocks.all()) == [0, 0]


def test_it_follows_its_author_into_another_seat(cast):
    gm = imported(exported(cast.campaign), account("Far"))
    user = account("New")
    first = members.join(user, members.invite(gm))
    character = lifecycle.submit(first, cast.draft(first, "Kit", FIGHTER))
    lifecycle.approve(gm, character)
    schemes.accept(gm, schemes.propose(first, character, "Steal the ledger").key, {})
    second = members.join(user, members.invite(gm, seat=cast.owner.key))

    actions.act_on_party(gm, "time", {})
    test = open_calls().get(character=character)
    actions.act(second, character, "roll", {}, call=test.key, dice=script("1 1 1"))
    assert (
        cast.told(second)[-1] == "The clock “Progress: Steal the ledger” gains 1 segment: 1 of 6."
    )


def test_the_schemer_is_told_when_the_gm_fills_a_clock_of_theirs(cast):
    plot = scheme(cast)
    clocks.fill(cast.gm, plot.suspicion.key, 4)
    assert waiting(cast.owner) == [
        "The clock “Suspicion: Steal the ledger” is full. The GM says what follows."
    ]
    assert waiting(cast.other) == []
    take_back(cast)
    assert waiting(cast.owner) == []
