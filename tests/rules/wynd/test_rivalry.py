"""Opposed checks among three or more. Everyone's bonus is 3 unless a test says otherwise."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from rules import typed
from rules.refusal import Refusal
from rules.wynd import die
from tests.rules.test_contract import reloaded
from tests.rules.wynd.table import Camp, Table, chances, person

THREE = {"kind": "opposed", "rival": "ace", "rival_2": "other", "level_2": 3}
WITH_A_FOE = {"kind": "opposed", "rival": "ace", "rival_2": "wolf"}


def fated(**fields):
    return {"zee": person(fate=2, **fields), "ace": person(fate=2, **fields)}


def counted(mine, others):
    """The chance to win, by going through all totals up to six explosions."""
    if not others:
        return 1
    faces = {n: 6.0 ** -((n + 4) // 5) for n in range(1, 36)}
    ties = Counter()
    for own, chance in faces.items():
        level = [faces.get(own + mine - bonus, 0) for bonus in others]
        below = [sum(p for n, p in faces.items() if n + bonus < own + mine) for bonus in others]
        for tied in product((False, True), repeat=len(others)):
            ties[tied] += chance * prod(level[n] if x else below[n] for n, x in enumerate(tied))
    again = ties.pop((True,) * len(others))
    rest = ([b for b, x in zip(others, tied, strict=True) if x] for tied in ties)
    return sum(p * counted(mine, x) for p, x in zip(ties.values(), rest, strict=True)) / (1 - again)


@pytest.mark.parametrize("bonuses", [(3, 3, 3), (0, 4, 11), (5, -2, 5, 7), (1, 2, 3, 4, 6, 9)])
def test_k3_the_odds_of_all_sides_add_up_to_exactly_one(bonuses):
    odds = [die.odds_among(x, bonuses[:n] + bonuses[n + 1 :]) for n, x in enumerate(bonuses)]
    assert sum(odds) == 1
    assert float(odds[0]) == pytest.approx(counted(bonuses[0], bonuses[1:]), abs=1e-5)


def test_k3_between_two_the_odds_are_those_of_a_duel():
    assert all(die.odds_among(3, [n]) == die.opposed_odds(3, n) for n in range(-10, 31))


def test_k3_the_highest_of_all_wins():
    camp = Camp(ace=person())
    offer = camp.offer("zee", "roll", **THREE)
    assert chances(offer) == {"to win": Fraction(1, 3)}
    assert offer.detail.endswith("against their dice +3 and +3.")
    camp.do("zee", "roll", "4 2 2", **THREE)
    assert camp.told == ["Zee beats Ace and the second opponent at Awareness."]
    camp.do("zee", "roll", "4 2 61", **THREE)
    assert camp.told == ["Zee and Ace lose to the second opponent at Awareness."]
    assert camp.readings == [("7", "loses"), ("5", "loses"), ("9", "wins")]
    why = [reason.text for reason in camp.outcome.events[0].reasons]
    assert {"Zee’s die: 4", "Ace’s die: 2", "The highest total wins."} < set(why)
    assert "The second opponent’s die: 6; each 6 counts 5 and is rolled again" in why


def test_k3_only_those_who_tie_for_the_lead_roll_again():
    camp = Camp(ace=person())
    camp.do("zee", "roll", "5 5 4  1 1  1 2", **THREE)
    assert camp.told[:2] == ["A tie.", "A tie."]
    assert camp.readings[-3:] == [
        ("8, then 4, then 4", "loses"),
        ("8, then 4, then 5", "wins"),
        ("7", "loses"),
    ]


def test_k3_nobody_rolls_twice_and_six_sides_are_the_most():
    camp = Camp(ace=person())
    with pytest.raises(Refusal, match="Second opponent"):
        camp.do("zee", "roll", kind="opposed", rival="ace", rival_2="ace")
    more = {f"rival_{n}": "other" for n in range(2, 6)}
    with pytest.raises(Refusal):
        camp.do("zee", "roll", kind="opposed", rival_6="other", **more)
    camp.do("zee", "roll", "5 1 1 1 1 1", kind="opposed", **more)
    assert len(camp.rolls) == 6


def test_k3_each_opponent_has_their_own_skill_and_can_be_typed():
    table = Table(ace=person(), wolf=person(knows="stealth"))
    args, _ = typed.bind("awareness opposed Ace Wolf", lambda x: table.offer("zee", "skill", **x))
    assert args == {"skill": "awareness", **WITH_A_FOE}
    table.do("zee", "skill", "2 2 2", rival_skill_2="stealth", **args)
    assert table.told == ["Zee and Ace lose to Wolf at Awareness."]


def test_k3_a_call_fixes_all_of_its_opponents():
    camp = Camp()
    (call,) = camp.gm("call", kind="opposed", level=1, rival_2="other", level_2=5).calls
    assert (call.label, call.args["rival_3"]) == ("an Awareness check against +1 and +5", "none")
    camp.do("zee", "roll", "1 1 1", **call.args)
    assert camp.readings == [("4", "loses"), ("2", "loses"), ("6", "wins")]


def test_f4_fate_adds_to_the_roll_of_whoever_declares_it():
    camp = Camp(**fated())
    offer = camp.offer("zee", "roll", fate="yes", **THREE)
    assert chances(offer) == {"to win": die.odds_among(5, [3, 3])}
    camp.do("zee", "roll", "1 2 2", fate="yes", **THREE)
    assert (camp.readings[0], camp.fate("zee")) == (("6", "wins"), 1)


def test_f3_in_a_fight_the_losers_choose_one_at_a_time():
    table = Table(**fated())
    table.do("zee", "skill", "1 2 4", **WITH_A_FOE)
    assert table.asked == "zee"
    table.state = reloaded(table.game, table.state)
    table.do("zee", "keep_fate")
    assert table.asked == "ace"
    table.do("ace", "spend_fate", "5")
    assert (table.told[-1], table.asked) == ("Zee and Wolf lose to Ace at Awareness.", None)
    assert (table.fate("zee"), table.fate("ace")) == (2, 1)


def test_f3_a_winner_who_is_overtaken_may_reroll_too_but_nobody_twice():
    table = Table(**fated(on_failure="always"))
    table.do("zee", "skill", "4 2 1  5  61", **WITH_A_FOE)
    assert (table.told[-1], table.asked) == ("Zee beats Ace and Wolf at Awareness.", None)
    assert (table.fate("zee"), table.fate("ace")) == (1, 1)


def test_f3_outside_a_fight_each_reroll_is_against_the_totals_as_they_stand():
    camp = Camp(zee=person(fate=2), ace=person(fate=2, knows="stealth"))
    camp.do("zee", "roll", "1 1 4", rival_skill="stealth", **THREE)
    assert camp.offer("ace", "reroll").headline == "Reroll your Stealth check"
    camp.state = reloaded(camp.game, camp.state)
    camp.do("zee", "reroll", "63")
    assert (camp.prompts("zee"), camp.prompts("ace")) == ([], ["reroll"])
    camp.do("ace", "reroll", "5")
    assert camp.readings == [("11", "wins"), ("10", "loses"), ("7", "loses")]
    assert (camp.prompts("zee"), camp.prompts("ace")) == ([], [])


def test_f3_anothers_reroll_does_not_bring_back_an_offer_that_has_lapsed():
    camp = Camp(**fated())
    camp.do("zee", "roll", "1 1 4", **THREE)
    camp.do("ace", "roll", "63")
    camp.do("zee", "reroll", "1")
    assert camp.prompts("ace") == []


def test_f3_a_reroll_into_a_broken_tie_meets_the_roll_that_broke_it():
    camp = Camp(zee=person(fate=1), ace=person())
    camp.do("zee", "roll", "1 4 4  3 2", **THREE)
    # Over a 4; or a 4 and then over a 3; or a 4, a 3, and an even chance.
    expected = Fraction(2, 6) + Fraction(1, 6) * (Fraction(3, 6) + Fraction(1, 6) / 2)
    assert chances(camp.offer("zee", "reroll")) == {"to win": expected}
    camp.do("zee", "reroll", "4 5")
    assert camp.readings[-3:] == [
        ("7, then 8", "wins"),
        ("7, then 6", "loses"),
        ("7, then 5", "loses"),
    ]


def test_f3_whoever_lost_a_tie_rerolls_their_first_roll_if_that_is_beaten_since():
    camp = Camp(**fated())
    camp.do("zee", "roll", "1 3 3  1 2", **THREE)
    camp.do("zee", "reroll", "4")
    camp.do("ace", "reroll", "5")
    assert camp.readings == [("7", "loses"), ("8", "wins"), ("6, then 5", "loses")]


def test_one_closed_foe_among_them_keeps_its_numbers_and_so_the_odds():
    seen = []
    for wolf in (person(), person(intellect=5)):
        table = Table(**fated(), wolf=wolf)
        offer = table.offer("zee", "skill", **WITH_A_FOE)
        table.do("zee", "skill", "1 2 5", **WITH_A_FOE)
        seen.append((offer, table.outcome.public_events, table.offer("zee", "spend_fate")))
    assert seen[0] == seen[1]
    assert seen[0][0].odds == seen[0][2].odds == ()
    assert table.offer("zee", "spend_fate", by_gm=True).odds


def test_a_check_with_someone_hidden_leaves_no_trace():
    table = Table(**fated())
    table.gm("hide", "wolf")
    with pytest.raises(Refusal):
        table.do("zee", "skill", **WITH_A_FOE)
    table.gm("skill", "zee", "1 1 5", **WITH_A_FOE)
    assert (table.heard, table.asked) == ([], None)


@pytest.mark.parametrize(("audience", "offered"), [("private", ["reroll"]), ("gm", [])])
def test_a_private_check_leaves_the_opponents_sheets_alone(audience, offered):
    camp = Camp(**fated())
    camp.do("ace", "roll", "1")
    before = camp.sheet("ace")
    camp.gm("roll", "zee", "1 1 5", audience=audience, **THREE)
    assert (camp.sheet("ace"), camp.prompts("zee")) == (before, offered)
