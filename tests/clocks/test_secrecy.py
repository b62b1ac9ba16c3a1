"""A hidden clock, a clock on a hidden page and someone else's scheme reach no outsider."""

from dataclasses import replace

import pytest

from campaigns.models import Letter
from campaigns.services import clocks, notices, pages, reveals, sessions
from campaigns.services.clocks import Setup
from characters.services import schemes
from rules.refusal import Refusal
from tests.cast import client_for
from tests.characters.doing import steady
from tests.clocks.doing import call, clock, exploring, filled, pass_days, roll, scheme, take_back
from tests.journal.writing import write

MARKER = "Xyzzy"


def all_that_is_sent(cast, member, page):
    client, names = client_for(member), ["table", "clocks", "log", "notices", "story", "journal"]
    urls = ["/", *map(cast.url, names), cast.ace.get_absolute_url(), cast.zee.get_absolute_url()]
    urls += [cast.url(name, page.key) for name in ("page", "page-history")]
    urls += [cast.url(name, 1) for name in ("session-recap", "session-highlights")]
    # A search's page repeats what was typed, so only the start of the word is.
    urls += [f"{cast.url(name)}?q={MARKER[:4]}" for name in ("search", "log")]
    return {url: client.get(url) for url in urls}


def test_no_name_or_goal_reaches_an_outsider(table, settings):
    cast, settings.EMAIL_HOST = table, "mail.invalid"
    notices.set_webhook(cast.gm, "https://discord.com/api/webhooks/1/a", sends_log=True)
    sessions.start(cast.gm)
    known, unknown = write(cast.gm, "Mill", revealed=True), write(cast.gm, "Crypt")
    hidden = clock(cast, f"{MARKER} alarm", every=1, page=known.key)
    veiled = clock(cast, f"{MARKER} rite", every=1, page=unknown.key, shown=True)
    scheme(cast, f"{MARKER} plot")
    pass_days(cast, 3)
    roll(cast, "failure")
    call(cast, hidden, veiled, who=cast.ace.key)
    called = cast.ace.called_tests.get().get_absolute_url()
    assert MARKER not in client_for(cast.other).get(called).text
    roll(cast, "success", cast.ace)
    assert filled(hidden, veiled) == [4, 3]

    def naming(member):
        sent = all_that_is_sent(cast, member, known)
        assert {each.status_code for each in sent.values()} == {200}
        return {url for url, each in sent.items() if MARKER in each.text}

    assert naming(cast.other) == set()
    search = f"{cast.url('search')}?q={MARKER[:4]}"
    assert naming(cast.gm) >= {cast.url("table"), known.get_absolute_url(), search}
    assert not cast.other.notices.filter(text__contains=MARKER).exists()
    assert Letter.objects.filter(text__contains="Time passes").exists()
    assert not Letter.objects.filter(text__contains=MARKER).exists()
    assert not any("alarm" in line or "rite" in line for line in cast.told(cast.owner))


def test_what_is_hidden_neither_wakes_an_outsider_nor_changes_their_pages(cast, woken):
    page, _ = write(cast.gm, "Mill", revealed=True), (cast.zee, cast.ace)
    plot = scheme(cast)
    pass_days(cast, 1)
    urls = [
        cast.url("table"),
        cast.url("clocks"),
        *(cast.url(n, page.key) for n in ("page", "page-history")),
    ]
    client = client_for(cast.other)
    before = [steady(client.get(url)) for url in urls]
    woken.clear()

    alarm = clock(cast, page=page.key)
    clocks.fill(cast.gm, alarm.key, 4)
    take_back(cast)
    clocks.save(cast.gm, alarm.key, Setup("Bell"))
    clocks.shelve(cast.gm, alarm.key, archived=True)
    assert not woken(cast.owner)
    roll(cast, "success")
    clocks.fill(cast.gm, plot.suspicion.key, 1)
    schemes.end(cast.owner, plot.key)
    take_back(cast)

    assert (woken(cast.owner), woken(cast.other)) == (True, False)
    assert [steady(client.get(url)) for url in urls] == before


def test_a_clock_is_seen_by_those_who_can_read_its_page(cast, woken):
    page = write(cast.gm, "Crypt")
    reveals.set_readers(cast.gm, page, tell=[cast.owner.key])
    rite = clock(cast, MARKER, page=page.key, shown=True)

    def seen():
        return [
            MARKER in client_for(m).get(cast.url("table")).text for m in (cast.owner, cast.other)
        ]

    woken.clear()
    clocks.fill(cast.gm, rite.key, 1)
    assert seen() == [woken(cast.owner), woken(cast.other)] == [True, False]

    woken.clear()
    clocks.save(cast.gm, rite.key, replace(Setup.of(rite), shown=False))
    assert (seen(), woken(cast.owner), woken(cast.other)) == ([False, False], True, False)
    take_back(cast)
    assert seen() == [True, False]
    pages.shelve(cast.gm, page, archived=True)
    assert seen() == [False, False]


def test_a_private_roll_that_fills_a_shown_clock_moves_it_for_everyone(cast, woken):
    alarm = clock(cast, shown=True)
    call(cast, alarm, audience="private")
    told = cast.told(cast.other)
    woken.clear()
    roll(cast, "success")
    assert woken(cast.other)
    assert "1 of 4" in client_for(cast.other).get(cast.url("table")).text
    assert cast.told(cast.other) == told


def test_a_schemes_check_is_not_rerolled_on_a_map_that_others_watch(wynd):
    visit = exploring(wynd)
    scheme(wynd)
    pass_days(wynd, 1)
    roll(wynd, "failure")
    with pytest.raises(Refusal, match="Reroll it from your sheet"):
        visit.step(wynd.owner, "Zee", "reroll", "2")
