"""Q1 and Q2, apart from where they are stored."""

from itertools import product

import pytest

from rules.clocks import SIZES, Dial, Pace, ending, fills
from rules.clocks import tests_offered as offered


@pytest.mark.parametrize(("filled", "by", "after"), [(1, 2, 3), (3, 2, 4), (1, -2, 0)])
def test_a_clock_stops_at_empty_and_at_full(filled, by, after):
    assert Dial(4, filled).moved(by) == Dial(4, after)


def test_days_fill_the_same_however_they_are_split():
    pace = Pace(every=3, since=5)
    assert [pace.gained(day, day + 1) for day in range(5, 12)] == [0, 0, 1, 0, 0, 1, 0]
    assert pace.gained(5, 12) == 2
    assert [pace.days_to_next(day) for day in (5, 7, 8)] == [3, 1, 3]


def test_days_before_the_count_began_fill_nothing():
    assert Pace(every=3, since=5).gained(1, 7) == 0
    assert Pace().gained(1, 400) == 0


def test_what_each_result_fills():
    assert [*map(fills, ("critical", "success", "failure"))] == [(2, 0), (1, 0), (0, 1)]


def test_a_day_offers_one_test_and_a_decided_scheme_none():
    assert offered(3, 0, Dial(6), Dial(6)) == 3
    assert offered(3, 0, Dial(6, 6), Dial(6)) == 0
    assert (ending(Dial(4, 4), Dial(4)), ending(Dial(4), Dial(4, 4))) == ("succeeded", "found out")


@pytest.mark.parametrize(("progress", "suspicion"), [*product(SIZES[::3], repeat=2)])
def test_a_year_offers_just_enough_tests_to_decide_a_scheme(progress, suspicion):
    def is_always_decided(tests):
        won = range(tests + 1)
        return all(ending(Dial(progress).moved(n), Dial(suspicion).moved(tests - n)) for n in won)

    tests = 2 + offered(365, 2, Dial(progress), Dial(suspicion))
    assert is_always_decided(tests)
    assert not is_always_decided(tests - 1)
