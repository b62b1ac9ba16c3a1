from dataclasses import replace

import pytest

from campaigns.services import clocks
from campaigns.services.clocks import Setup
from rules.refusal import Refusal
from tests.campaigns.pages import form_values
from tests.cast import client_for, send
from tests.clocks.doing import (
    call,
    clock,
    exploring,
    filled,
    last,
    pass_days,
    roll,
    take_back,
    waiting,
)
from tests.journal.writing import write


def test_the_gm_starts_one_on_a_page_and_fills_it_with_a_click(cast):
    page, gm = write(cast.gm, "Mill", revealed=True), client_for(cast.gm)
    url = f"{cast.url('clock-new')}?page={page.key}"
    form = form_values(gm.get(url)) | {"name": "The <wheel> breaks", "size": 8, "shown": "on"}
    for _ in range(2):
        assert gm.post(url, form).url == page.get_absolute_url()
    made = cast.campaign.clocks.get()
    for button in ({}, {}, {}, {"empty": "yes"}):
        send(gm, cast.url("clock-fill", made.key), **button)

    for url in (page.get_absolute_url(), cast.url("table"), cast.url("clocks")):
        seen = client_for(cast.owner).get(url).text
        assert "<b>The &lt;wheel&gt; breaks</b>" in seen
        assert "2 of 8" in seen
        assert (seen.count('<path class="on"'), seen.count('<path class=""')) == (2, 6)
        assert "Fill a segment" not in seen


def test_an_undo_takes_back_only_its_own_segment(cast):
    alarm = clock(cast)
    clocks.fill(cast.gm, alarm.key, 1)
    first = last(cast)
    clocks.fill(cast.gm, alarm.key, 2)
    pass_days(cast, 1)
    take_back(cast, first)
    assert filled(alarm) == [2]
    with pytest.raises(Refusal, match="undone already"):
        take_back(cast, first)


def test_a_full_clock_tells_the_gm_until_it_is_emptied_or_put_away(cast):
    alarm, told = clock(cast, shown=True), ["The clock “Alarm” is full. Say what follows."]
    clocks.fill(cast.gm, alarm.key, 4)
    assert (waiting(cast.gm), waiting(cast.owner)) == (told, [])
    assert told[0] in client_for(cast.gm).get("/").text
    with pytest.raises(Refusal, match="full already"):
        clocks.fill(cast.gm, alarm.key, 1)
    take_back(cast)
    assert waiting(cast.gm) == []
    clocks.fill(cast.gm, alarm.key, 4)
    assert waiting(cast.gm) == told
    clocks.shelve(cast.gm, alarm.key, archived=True)
    assert waiting(cast.gm) == []
    with pytest.raises(Refusal, match="put away"):
        clocks.fill(cast.gm, alarm.key, -1)


def test_edits_are_undone_newest_first_and_give_back_what_a_smaller_size_cut_off(cast):
    alarm = clock(cast, size=8)
    started = last(cast)
    clocks.fill(cast.gm, alarm.key, 6)
    clocks.save(cast.gm, alarm.key, Setup("Bell", 4))
    assert (filled(alarm), len(waiting(cast.gm))) == ([4], 1)
    with pytest.raises(Refusal, match="has been changed since"):
        take_back(cast, started)
    take_back(cast)
    assert (filled(alarm), alarm.name, alarm.size, waiting(cast.gm)) == ([6], "Alarm", 8, [])
    take_back(cast, started)
    assert 'id="clock-' not in client_for(cast.gm).get(cast.url("table")).text


def test_a_stale_form_does_not_show_again_what_has_been_hidden(cast):
    alarm, gm = clock(cast, shown=True), client_for(cast.gm)
    url = cast.url("clock-edit", alarm.key)
    form = form_values(gm.get(url))
    clocks.save(cast.gm, alarm.key, replace(Setup.of(alarm), shown=False))
    gm.post(url, form | {"name": "Bell"})
    alarm.refresh_from_db()
    assert (alarm.name, alarm.shown) == ("Bell", False)


@pytest.mark.parametrize(
    ("setup", "why"),
    [
        (Setup(" "), "cannot be empty"),
        (Setup("x" * 81), "at most 80"),
        (Setup("Alarm", 5), "4, 6, 8 or 12"),
        (Setup("Alarm", every=366), "365 days"),
        (Setup("Alarm", page="nowhere"), "page that a GM wrote"),
    ],
)
def test_a_bad_setup_is_refused(cast, setup, why):
    with pytest.raises(Refusal, match=why):
        clocks.save(cast.gm, "", setup)


def test_there_is_a_limit_which_bringing_one_back_does_not_pass(cast, monkeypatch):
    monkeypatch.setattr(clocks, "MOST_CLOCKS", 1)
    first = clock(cast)
    clocks.shelve(cast.gm, first.key, archived=True)
    put_away = last(cast)
    clock(cast)
    for one_more in (
        lambda: clock(cast),
        lambda: clocks.shelve(cast.gm, first.key, archived=False),
        lambda: take_back(cast, put_away),
    ):
        with pytest.raises(Refusal, match="Put one away"):
            one_more()


def test_days_fill_it_and_their_undo_leaves_what_the_gm_added(table):
    thaw, still = clock(table, "Thaw", 6, every=2, shown=True), clock(table)
    pass_days(table, 1)
    foreseen = client_for(table.gm).get(f"{table.url('table')}?do=time&arg-number=3").text
    assert "The clock “Thaw” gains 2 segments: 2 of 6." in foreseen
    passed = pass_days(table, 3)
    assert filled(thaw, still) == [2, 0]
    assert table.told(table.owner)[-1] == "The clock “Thaw” gains 2 segments: 2 of 6."
    clocks.fill(table.gm, thaw.key, 1)
    take_back(table, passed)
    assert filled(thaw) == [1]
    table.for_party("time", span="hours", number="16")
    assert filled(thaw) == [2]


def test_each_callee_fills_a_tied_clock_and_an_undone_roll_counts_no_more(table):
    away, caught = clock(table, "Away", shown=True), clock(table, "Caught", shown=True)
    call(table, away, caught, who="all")
    assert "A failure will fill the clock “Caught”." in table.told(table.owner)
    first = roll(table, "success")
    roll(table, "failure", table.ace)
    assert filled(away, caught) == [1, 1]
    assert "A failure fills 1 segment." in client_for(table.owner).get(table.url("log")).text
    take_back(table, first)
    assert filled(away, caught) == [0, 1]
    roll(table, "failure")
    assert filled(away, caught) == [0, 2]


def test_a_critical_fills_two(cast):
    alarm = clock(cast)
    # Zee's Jump is 8.
    call(cast, alarm, who=cast.zee.key, skill="jump")
    roll(cast, "2 3 3")
    assert filled(alarm) == [2]


@pytest.mark.parametrize(
    ("faces", "after"), [("1 1 2 6 6 6", [1, 0]), ("2 3 3 1 1 1", [2, 0]), ("1 1 2 2 3 3", [0, 1])]
)
def test_an_opposed_test_counts_by_who_wins_it(cast, faces, after):
    tied = clock(cast), clock(cast)
    call(cast, *tied, skill="jump", kind="opposed", level="8", difficulty="")
    roll(cast, faces)
    assert filled(*tied) == after


def test_a_clock_that_is_put_away_after_the_call_is_left_alone(cast):
    alarm = clock(cast)
    with pytest.raises(Refusal, match="different clocks"):
        call(cast, alarm, alarm)
    call(cast, alarm)
    clocks.shelve(cast.gm, alarm.key, archived=True)
    roll(cast, "success")
    assert filled(alarm) == [0]


def reroll(cast, faces):
    cast.act(cast.owner, cast.zee, "reroll", faces)
    return last(cast)


def test_a_reroll_counts_in_place_of_its_roll(wynd):
    tied = clock(wynd), clock(wynd)
    clocks.fill(wynd.gm, tied[1].key, 3)
    call(wynd, *tied)
    first = roll(wynd, "failure")
    assert (filled(*tied), len(waiting(wynd.gm))) == ([0, 4], 1)
    again = reroll(wynd, "6 6 6 5")
    assert (filled(*tied), waiting(wynd.gm)) == ([1, 3], [])

    with pytest.raises(Refusal, match="rolled again"):
        take_back(wynd, first)
    take_back(wynd, again)
    assert filled(*tied) == [0, 4]
    reroll(wynd, "2")
    assert filled(*tied) == [0, 4]
    take_back(wynd)
    take_back(wynd, first)
    assert filled(*tied) == [0, 3]


def test_a_reroll_of_another_check_leaves_the_clocks_alone(wynd):
    tied = clock(wynd), clock(wynd)
    call(wynd, *tied)
    roll(wynd, "failure")
    wynd.act(wynd.owner, wynd.zee, "roll", "2", difficulty="other", dl="15")
    reroll(wynd, "6 6 6 5")
    assert filled(*tied) == [0, 1]


def test_of_two_failures_with_the_same_die_the_later_is_rerolled(wynd):
    earlier, later = clock(wynd), clock(wynd)
    for each in (earlier, later):
        call(wynd, None, each)
        roll(wynd, "failure")
    reroll(wynd, "6 6 6 5")
    assert filled(earlier, later) == [1, 0]


def test_a_reroll_made_on_a_map_counts_too(wynd):
    tied, visit = (clock(wynd), clock(wynd)), exploring(wynd)
    call(wynd, *tied)
    roll(wynd, "failure")
    visit.step(wynd.owner, "Zee", "reroll", "6 6 6 5")
    assert filled(*tied) == [1, 0]
    visit.undo()
    assert filled(*tied) == [0, 1]


def test_a_check_among_three_counts_as_a_success_only_if_it_is_won(wynd):
    tied = clock(wynd), clock(wynd)
    rivals = {"kind": "opposed", "level": "-10", "rival_2": "other", "level_2": "15"}
    call(wynd, *tied, **rivals, difficulty="", dl="")
    roll(wynd, "1 1 1")
    assert filled(*tied) == [0, 1]
    reroll(wynd, "6 6 6 5")
    assert filled(*tied) == [1, 0]


def test_an_effect_that_the_gm_adds_to_a_critical_is_no_reroll(cast):
    escape, alarm = clock(cast, "Escape"), clock(cast, "Alarm")
    call(cast, escape, alarm)
    roll(cast, "1 2 3")
    cast.act(cast.gm, cast.zee, "answer", "6 6 6", effect="of_flash")
    assert filled(escape, alarm) == [2, 0]
