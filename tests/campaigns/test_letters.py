"""What goes out by email and to Discord for talk, and how it is stopped."""

import re
from datetime import UTC, datetime
from importlib import import_module
from io import BytesIO
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone

from campaigns.models import Letter, Membership, Notice, User
from campaigns.services import delivery, feed, members, notices, pages, reveals, scenes
from characters.services import actions
from tests.campaigns.test_notices import deliver, hook, let_time_pass, mail, waiting  # noqa: F401
from tests.cast import account, client_for, say, send
from tests.journal.writing import rewrite, write
from winterwynd.archive import importing, tables, writing

SAM, ROBIN = "1" * 18, "2" * 18


@pytest.fixture
def inn(cast):
    return scenes.save(cast.gm, None, "Inn", cast=[cast.other])


@pytest.fixture
def emails(mail):  # noqa: F811
    """Sends all that waits, and returns what Sam gets."""
    mail.start()

    def arrived():
        let_time_pass()
        deliver("email")
        assert not Letter.objects.filter(channel="email").exists()
        return [mail.inbox.get_nowait() for _ in range(mail.inbox.qsize())]

    return arrived


@pytest.fixture
def pings(cast, hook):  # noqa: F811
    """Sends all that waits, and returns each message's first line with whom it may ping."""
    notices.set_webhook(cast.gm, "")
    for member, user in ((cast.other, SAM), (cast.owner, ROBIN)):
        send(client_for(member), "/account/", discord_id=user)

    def arrived():
        let_time_pass()
        deliver("discord")
        bodies, hook.requests[:] = hook.requests[:], []
        assert all(body["allowed_mentions"]["parse"] == [] for body in bodies)
        return [(b["content"].split("\n")[0], b["allowed_mentions"].get("users")) for b in bodies]

    return arrived


@pytest.mark.both_databases
def test_a_busy_scene_sends_one_email_until_it_is_read(cast, inn, emails):
    say(cast.gm, "Xyzzy", inn)
    say(cast.owner, "Xyzzy", inn, whisper_to=cast.other)
    (email,) = emails()
    assert email["Subject"] == "Frost: Robin whispers to you in Inn."
    assert "New posts in Inn." in email.get_content()
    assert "Xyzzy" not in email.as_string()

    say(cast.gm, "@Sam", inn)
    say(cast.gm, "@Sam")
    assert [each["Subject"] for each in emails()] == ["Frost: Keeper names you in The table."]
    client_for(cast.other).get(inn.get_absolute_url())
    say(cast.gm, "Later", inn)
    assert len(emails()) == 1


def test_news_from_before_one_had_an_address_holds_up_no_email(cast, inn, emails):
    sam = User.objects.filter(username="Sam")
    sam.update(email="")
    say(cast.gm, "Early", inn)
    assert emails() == []
    sam.update(email="sam@example.org")
    say(cast.gm, "@Sam", inn)
    assert [each["Subject"] for each in emails()] == ["Frost: Keeper names you in Inn."]


def test_someone_who_has_the_scene_open_gets_no_email(cast, inn, emails):
    say(cast.gm, "@Sam", inn)
    assert not delivery.send_next("email")
    client_for(cast.other).get(inn.get_absolute_url(), headers={"HX-Request": "true"})
    assert emails() == []


@pytest.mark.parametrize("meanwhile", ["removed", "edited", "left", "recast", "muted"])
def test_an_email_is_dropped_if_its_reason_has_gone(cast, inn, emails, meanwhile):
    key = say(cast.gm, "@Sam", inn)
    assert Letter.objects.filter(notice__member=cast.other).exists()
    {
        "removed": lambda: feed.edit_post(cast.gm, key, ""),
        "edited": lambda: feed.edit_post(cast.gm, key, "Nobody"),
        "left": lambda: members.remove(cast.other, cast.other.key),
        "recast": lambda: scenes.save(cast.gm, inn, "Inn", cast_only=True),
        "muted": lambda: notices.stop_mail(cast.other, ["mention"]),
    }[meanwhile]()
    assert emails() == []


def test_a_reveal_has_its_pages_title_as_the_reader_may_now_read_it(cast, emails):
    mill, lair = (write(cast.gm, title, revealed=True) for title in ("Traitor’s mill", "Lair"))
    rewrite(cast.gm, mill, title="Mill")
    pages.shelve(cast.gm, lair, archived=True)
    (email,) = emails()
    assert email["Subject"] == "Frost: The GM reveals a page: Mill"
    for text in (email.get_content(), client_for(cast.other).get(cast.url("notices")).text):
        assert ["Mill" in text, "Traitor" in text, "Lair" in text] == [True, False, False]


def test_a_withdrawn_test_sends_no_email(cast, emails):
    cast.for_party("call", who=cast.ace.key, skill="notice")
    actions.withdraw_call(cast.gm, cast.ace.called_tests.get().key)
    assert emails() == []


@pytest.mark.both_databases
def test_a_digest_comes_at_the_readers_own_hour_with_what_still_waits(cast, inn, emails):
    client = client_for(cast.other)
    client.cookies["zone"] = "Asia/Tokyo"
    say(cast.gm, "Before choosing", inn)
    wanted = [f"{kind} email" for kind in Notice.Kind]
    send(client, cast.url("notices-choose"), wanted=wanted, digest_hour="7")
    say(cast.gm, "@Sam", inn)
    fight = cast.fight()
    fight.step(cast.other, "Ace", "end_turn")
    cast.for_party("call", who=cast.ace.key, skill="notice")

    sams = Letter.objects.filter(notice__member=cast.other)
    (due,) = set(sams.values_list("due", flat=True))
    assert f"{due.astimezone(ZoneInfo('Asia/Tokyo')):%H:%M}" == "07:00"
    Letter.objects.exclude(pk__in=sams).delete()
    let_time_pass()
    assert delivery._claim("email")
    assert delivery._claim("email") is None, "A second sender would send it too."
    (email,) = emails()
    assert email["Subject"] == "Frost: Your daily digest, with 3 notices"
    assert "turn" not in email.get_content()
    assert emails() == []
    assert send(client, cast.url("notices-choose"), digest_hour="24").status_code == 422


def test_a_digest_keeps_its_hour_when_the_clocks_change(monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 3, 27, 12, tzinfo=UTC))
    assert notices.next_digest(8, "Europe/London") == datetime(2027, 3, 28, 7, tzinfo=UTC)
    assert notices.next_digest(13, "../Nowhere") == datetime(2027, 3, 27, 13, tzinfo=UTC)


def test_an_email_is_stopped_without_signing_in(cast, inn, emails):
    say(cast.gm, "One", inn)
    (email,) = emails()
    anyone = Client(enforce_csrf_checks=True)
    link = email.get_content().split()[-1]
    assert "Stop only “New posts in a scene you follow”" in anyone.get(link).text
    assert Membership.objects.get(pk=cast.other.pk).muted == []
    assert "no more emails for" in anyone.post(link, {"kind": "post"}).text
    assert Membership.objects.get(pk=cast.other.pk).muted == ["post email"]

    assert email["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    path = urlsplit(re.fullmatch(r"<(http\S+)>", email["List-Unsubscribe"].strip())[1]).path
    assert anyone.post(path.replace("-", "-9", 1)).status_code == 404
    assert anyone.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    say(cast.gm, "@Sam")
    cast.fight()
    assert (emails(), len(waiting(cast.other))) == ([], 3)
    members.remove(cast.other, cast.other.key)
    assert anyone.post(path).status_code == 404


def test_whoever_had_turned_email_off_gets_none_of_the_newer_kinds(cast, emails):
    off = [f"{kind} email" for kind in ("turn", "test", "choice", "deadline")] + ["turn app"]
    notices.choose(cast.other, off, holds_mail=False)
    import_module("campaigns.migrations.0015_keep_quiet").keep_quiet(apps, None)
    say(cast.gm, "Psst", whisper_to=cast.other)
    assert (emails(), len(waiting(cast.other))) == ([], 1)

    table = next(each for each in tables.TABLES if each.name == "members")
    assert sorted(table.upgraded({"muted": off}, 1)["muted"]) == cast.other.muted


def test_an_import_tells_nobody(cast, inn, emails):
    say(cast.other, "@GM", inn)
    writing.write(cast.campaign, file := BytesIO())
    gm = importing.import_campaign(account("Far"), file)
    assert not Notice.objects.filter(member__campaign=gm.campaign).exists()
    assert not gm.campaign.letters.exists()


def test_a_player_is_pinged_for_their_own_notices_only(cast, inn, pings):
    say(cast.gm, "Hello", inn)
    say(cast.gm, "@Robin", inn, voice="character", speaker=f"<@{SAM}> @everyone")
    assert pings() == [
        (f"<@{SAM}> New posts in Inn.", [SAM]),
        (rf"<@{ROBIN}> \<\@{SAM}\> \@everyone names you in Inn.", [ROBIN]),
    ]
    cast.fight()
    assert pings() == [(f"<@{SAM}> It is Ace’s turn in Ambush, round 1.", [SAM])]


def test_a_called_test_pings_beside_the_relayed_log_whose_words_ping_nobody(cast, pings):
    notices.set_webhook(cast.gm, "", sends_log=True)
    say(cast.gm, f"<@{SAM}>")
    cast.for_party("call", who=cast.zee.key, skill="notice")
    assert [users for _, users in pings() if users] == [[ROBIN]]


def test_nothing_private_reaches_the_channel_even_as_a_ping(cast, pings):
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.other], cast_only=True)
    say(cast.gm, "@Sam", cellar)
    say(cast.owner, "@Sam @GM", whisper_to=cast.other)
    reveals.set_readers(cast.gm, write(cast.gm, "Mill"), tell=[cast.other.key])
    assert (len(waiting(cast.other)), pings()) == (3, [])


@pytest.mark.parametrize("meanwhile", ["removed", "read", "closed", "forgotten"])
def test_a_ping_is_dropped_if_its_reason_has_gone(cast, inn, pings, meanwhile):
    key = say(cast.gm, "@Sam", inn)
    assert Letter.objects.filter(only_pings=True).exists()
    {
        "removed": lambda: feed.edit_post(cast.gm, key, ""),
        "read": lambda: client_for(cast.other).get(inn.get_absolute_url()),
        "closed": lambda: scenes.save(cast.gm, inn, "Inn", cast=[cast.other], cast_only=True),
        "forgotten": lambda: send(client_for(cast.other), "/account/", discord_id=""),
    }[meanwhile]()
    assert pings() == []


def test_a_ping_that_waits_holds_up_no_other_message(cast, inn, pings, hook):  # noqa: F811
    say(cast.gm, "@Sam", inn)
    cast.fight()
    deliver("discord")
    assert ["turn" in text for text in hook.said] == [True]


def test_a_discord_id_is_digits_and_outlasts_a_form_without_it(cast, pings):
    client = client_for(cast.other)
    assert "not an ID" in client.post("/account/", {"discord_id": "sam#1234"}).text
    client.post("/account/", {"email": "sam@example.org"})
    assert User.objects.get(email="sam@example.org").discord_id == SAM
