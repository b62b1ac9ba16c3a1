"""Planning, starting and ending sessions, and what pages say of them."""

import pytest

from campaigns.journal.versions import Part
from campaigns.services import annotations, pages, sessions
from characters.services import xp
from rules.refusal import Refusal
from tests.campaigns.pages import words
from tests.cast import account, client_for, send
from tests.characters.doing import award, jump, settle
from tests.journal.writing import rewrite, write
from tests.winterwynd.test_archive import exported, imported


def read(member, url):
    return words(client_for(member).get(url))


def test_plans_stay_hidden_when_the_page_opens_to_the_players(cast):
    gm, player = client_for(cast.gm), client_for(cast.owner)
    reply = send(gm, cast.url("session-plan"))
    session = cast.campaign.sessions.get()
    url = session.page.get_absolute_url()
    assert reply["HX-Redirect"] == url + "edit/"
    rewrite(cast.gm, session.page, "Xyzzy attacks. %%Plugh helps.%%")
    assert "has not started" in read(cast.gm, url)
    assert player.get(url).status_code == 404
    assert player.get(cast.url("session-recap", 1)).status_code == 404
    assert "ession 1" not in player.get(cast.url("table")).text

    send(gm, cast.url("session-start"))
    assert "Day 1, 08:00 · Session 1" in read(cast.owner, cast.url("table"))
    assert send(gm, cast.url("session-end", 1))["HX-Redirect"] == url
    assert "What happened in session 1" in read(cast.owner, url)
    sent = "".join(player.get(each).text for each in (url, url + "history/", cast.url("table")))
    assert [each for each in ("Xyzzy", "Plugh", "Reopen", "Award it") if each in sent] == []
    assert "Xyzzy attacks." in read(cast.gm, url)


def test_one_runs_at_a_time_and_only_the_last_can_be_reopened(cast):
    first = sessions.start(cast.gm, "chapter")
    with pytest.raises(Refusal, match="Chapter 1 is under way"):
        sessions.start(cast.gm)
    second = sessions.plan(cast.gm)
    with pytest.raises(Refusal, match="Chapter 2 is planned already"):
        sessions.plan(cast.gm)
    with pytest.raises(Refusal, match="Chapter 2 is not under way"):
        sessions.end(cast.gm, second)
    sessions.end(cast.gm, first)
    assert not sessions.reopen(cast.gm, first).has_ended
    sessions.end(cast.gm, first)
    pages.shelve(cast.gm, second.page, archived=True)
    assert sessions.start(cast.gm) == second
    assert "Chapter 2 so far" in read(cast.owner, second.page.get_absolute_url())
    with pytest.raises(Refusal, match="Chapter 2 is under way"):
        sessions.reopen(cast.gm, first)
    sessions.end(cast.gm, second)
    with pytest.raises(Refusal, match="Only the last chapter"):
        sessions.reopen(cast.gm, first)
    with pytest.raises(Refusal, match="a session or a chapter"):
        sessions.start(cast.gm, "saga")
    with pytest.raises(Refusal, match="Only a GM"):
        sessions.start(cast.owner)


def test_home_has_the_first_open_words_of_the_last_recap(cast):
    ferry = write(cast.gm, "The ferryman", revealed=True)
    session = sessions.start(cast.gm)
    assert "Last time" not in read(cast.owner, cast.url("table"))
    sessions.end(cast.gm, session)
    parts = (Part("Xyzzy", secret=True), Part("# Recap\n\nWe paid [[the ferryman]].\n\nPlugh"))
    rewrite(cast.gm, session.page, parts=parts, title="The price")
    home = client_for(cast.owner).get(cast.url("table"))
    assert "Session 1 · The price" in words(home)
    assert f'We paid <a href="{ferry.get_absolute_url()}">the ferryman</a>.' in home.text
    assert [each for each in ("Xyzzy", "Plugh") if each in home.text] == []
    pages.shelve(cast.gm, session.page, archived=True)
    assert "The price" not in read(cast.owner, cast.url("table"))


def test_a_note_says_in_which_session_it_was_added(cast):
    page = write(cast.gm, "Inn", revealed=True)
    annotations.add_note(cast.owner, page, "Before.", shared=True)
    sessions.start(cast.gm)
    annotations.add_note(cast.owner, page, "During.", shared=False)
    text = read(cast.owner, page.get_absolute_url())
    assert "During. Robin, session 1, private" in text
    assert text.count("Robin, session") == 1


def test_the_ledger_is_filtered_by_session_with_what_was_awarded_or_accepted_later(cast):
    party, gm = [cast.zee, cast.ace], client_for(cast.gm)
    award(cast, 1, reason="Before")
    first = sessions.start(cast.gm)
    jump(cast, cast.owner)
    slip = award(cast, 4, reason="A slip")
    sessions.end(cast.gm, first)
    sessions.start(cast.gm)
    settle(cast)
    xp.reverse(cast.gm, slip, "Corrected")
    award(cast, 5, reason="Later")
    url = cast.url("session-award", 1)
    assert send(gm, url, pool="strength", amount=6).status_code == 409
    assert send(gm, url, pool="luck", amount=3).status_code == 422
    assert send(gm, url, pool="charisma", amount=3).status_code == 200
    assert [cast.xp(each)["charisma"] for each in party] == [3, 3]

    def listed(value):
        page = gm.get("/admin/characters/xpentry/", {"session": value})
        return sorted(each.amount for each in page.context["cl"].result_list)

    assert listed(f"{cast.gm.campaign_id}-1") == [-4, 2, 3, 3, 4]
    assert listed(f"{cast.gm.campaign_id}-2") == [5]
    assert listed("nothing") == []


def test_sessions_and_the_time_come_back_from_an_archive(cast):
    assert cast.zee
    session = sessions.start(cast.gm)
    annotations.add_note(cast.owner, session.page, "Cold.", shared=True)
    cast.for_party("time", span="hours", number="18")
    sessions.end(cast.gm, session)
    xp.award_everyone(cast.gm, session, "strength", 2)
    type(cast.campaign).objects.update(start_date="1632-02-03")
    copy = imported(exported(cast.campaign), account("Far"))
    assert copy.campaign.now == "4 February 1632, 02:00"
    url = copy.campaign.get_absolute_url()
    assert "+2 Strength XP" in read(copy, url + "sessions/1/recap/")
    assert "Robin, session 1" in read(copy, copy.campaign.sessions.get().page.get_absolute_url())


def test_a_gms_note_on_a_planned_session_stays_hidden_when_it_starts(cast):
    page = sessions.plan(cast.gm).page
    annotations.add_note(cast.gm, page, "Xyzzy betrays them.", shared=True)
    sessions.start(cast.gm)
    urls = page.get_absolute_url(), cast.url("search") + "?q=betrays"
    assert ["Xyzzy" in read(cast.owner, url) for url in urls] == [False, False]
    assert ["Xyzzy" in read(cast.gm, url) for url in urls] == [True, True]


def test_last_time_looks_past_a_heading_and_a_secret(cast):
    session = sessions.end(cast.gm, sessions.start(cast.gm))
    rewrite(cast.gm, session.page, "## What happened\n\n%%Plugh lied.%%\n\nThe ice broke.")
    home = read(cast.owner, cast.url("table"))
    assert ("The ice broke." in home, "Plugh" in home) == (True, False)
