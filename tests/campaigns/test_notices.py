import re
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from campaigns import access
from campaigns.models import Campaign, Letter, User
from campaigns.outbox import discord as outbox
from campaigns.services import delivery, notices, reveals, scenes
from characters.services import actions, lifecycle
from rules.refusal import Refusal
from tests.cast import FIGHTER, client_for, say, send
from tests.characters.doing import take_back
from tests.journal.writing import write

pytestmark = pytest.mark.both_databases


def waiting(member):
    member.refresh_from_db()
    return [notice.text for notice in access.waiting_notices(member)]


def deliver(channel):
    while delivery.send_next(channel):
        pass


def let_time_pass():
    Letter.objects.update(due=timezone.now())


@pytest.fixture
def mail(cast, settings, smtp):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", smtp.port
    User.objects.filter(username="Sam").update(email="sam@example.org")
    return smtp


@pytest.fixture
def hook(cast, settings, discord):
    assert cast.zee != cast.ace
    settings.WEBHOOK_HOSTS = [discord.host]
    notices.set_webhook(cast.gm, discord.url, sends_log=True)
    deliver("discord")
    assert discord.requests.pop()["content"].startswith("Notices from Frost")
    return discord


def test_a_turn_is_told_once_and_shows_in_the_title(cast, mail):
    mail.start()
    fight = cast.fight()
    fight.step(cast.other, "Ace", "walk", square="A2")
    assert waiting(cast.other) == ["It is Ace’s turn in Ambush, round 1."]
    assert "<title>(1) " in client_for(cast.other).get(cast.url("rules")).text

    fight.step(cast.other, "Ace", "end_turn")
    assert (waiting(cast.other), len(waiting(cast.owner))) == ([], 1)
    fight.undo()
    assert (len(waiting(cast.other)), waiting(cast.owner)) == (1, [])
    deliver("email")
    assert mail.inbox.qsize() == 1


def test_tests_and_sheets_wait_until_they_are_dealt_with(cast):
    sheet = lifecycle.submit(cast.owner, cast.draft(cast.owner, "Kit", FIGHTER))
    assert waiting(cast.gm) == ["Kit waits for your approval."]
    lifecycle.approve(cast.gm, sheet)
    cast.for_party("call", who=sheet.key, skill="notice")
    assert (waiting(cast.gm), waiting(cast.owner)) == (
        [],
        ["The GM calls for a Normal Notice test from Kit."],
    )
    cast.act(cast.owner, sheet, "roll", "6 6 6", call=sheet.called_tests.get().key)
    assert waiting(cast.owner) == []


def test_each_person_chooses(cast, mail):
    send(client_for(cast.other), cast.url("notices-choose"), wanted=["test app", "turn discord"])
    cast.fight()
    assert (waiting(cast.other), Letter.objects.filter(notice__member=cast.other).count()) == (
        [],
        0,
    )


def test_a_dead_mail_server_loses_nothing(cast, mail):
    Campaign.objects.update(name="Frost\r\nBcc: x@example.org Ж")
    fight = cast.fight()
    deliver("email")
    assert Letter.objects.get().failures == 1

    mail.start()
    let_time_pass()
    deliver("email")
    message = mail.inbox.get_nowait()
    assert (message["To"], message["Bcc"], Letter.objects.count()) == ("sam@example.org", None, 0)
    assert message["Subject"].endswith("Ж: It is Ace’s turn in Ambush, round 1.")
    assert fight.url in message.get_content()


def test_held_mail_is_dropped_for_someone_who_has_acted(cast, mail):
    mail.start()
    notices.choose(cast.other, [], holds_mail=True)
    fight = cast.fight()
    deliver("email")
    fight.step(cast.other, "Ace", "end_turn")
    let_time_pass()
    deliver("email")
    assert (mail.inbox.qsize(), Letter.objects.count()) == (0, 0)


def test_a_failed_command_leaves_no_letter_and_a_crashed_sender_loses_none(cast, hook):
    with transaction.atomic():
        say(cast.owner, "Never")
        transaction.set_rollback(True)
    say(cast.owner, "Hello")
    assert delivery._claim("discord")
    deliver("discord")
    assert hook.said == []
    let_time_pass()
    deliver("discord")
    assert [text.split("\n")[0] for text in hook.said] == ["Robin: Hello"]


def test_discord_hears_only_what_is_public(cast, hook):
    cellar = scenes.save(cast.gm, None, "Xyzzy", cast=[cast.owner], cast_only=True)
    say(cast.owner, "Xyzzy", cellar)
    say(cast.owner, "Xyzzy", whisper_to=cast.other)
    cast.act(cast.gm, cast.zee, "roll", "1 1 1", skill="sneak", audience="gm")
    fight = cast.fight(start=False)
    fight.step(cast.gm, "", "add_foes", foe="wolf", name="Xyzzy", hidden="yes")
    fight.step(cast.gm, "", "start")
    for _ in range(4):
        fight.step(cast.gm, "", "skip")
    deliver("discord")

    assert not [text for text in hook.said if "Xyzzy" in text or "Sneak" in text]
    assert sum(text.startswith("It is Ace’s turn in Ambush, round 1") for text in hook.said) == 1
    assert {str(body["allowed_mentions"]) for body in hook.requests} == {"{'parse': []}"}


def test_words_stay_words_and_fit():
    assert (
        outbox.content("@everyone <@1> **a** [b](c)", "")
        == r"\@everyone \<\@1\> \*\*a\*\* \[b\](c)"
    )
    for text in ("x" * 3000, "🐺" * 3000, "*" * 3000):
        content = outbox.content(text, "http://a/b")
        assert 3990 < len(content.encode("utf-16-le")) <= 4000
        assert content.endswith("…\nhttp://a/b")


@pytest.mark.parametrize(
    "reply", [(429, {}, '{"retry_after": 41.5}'), (429, {"Retry-After": 42}, "<html>")]
)
def test_a_429_holds_up_every_letter_for_as_long_as_it_says(cast, hook, reply):
    hook.replies.append(reply)
    say(cast.owner, "One")
    say(cast.owner, "Two")
    sent = timezone.now()
    deliver("discord")
    assert len(hook.requests) == 1
    assert (
        sent + timedelta(seconds=41.5)
        <= Letter.objects.earliest("id").due
        <= timezone.now() + timedelta(seconds=42)
    )

    let_time_pass()
    deliver("discord")
    assert [text[7:10] for text in hook.said] == ["One", "One", "Two"]


@pytest.mark.parametrize("status", [401, 404, 302, 307])
def test_a_dead_or_moved_webhook_stops_and_the_gm_is_told(cast, hook, status):
    hook.replies.append((status, {"Location": hook.url}, ""))
    for text in ("One", "Two"):
        say(cast.owner, text)
    deliver("discord")
    say(cast.owner, "Three")

    assert (len(hook.requests), Letter.objects.count()) == (1, 0)
    assert waiting(cast.gm)[-1].startswith(f"Discord answered {status}")
    assert "sesame" not in client_for(cast.gm).get(cast.url("notices")).text
    notices.set_webhook(cast.gm, hook.url)
    assert (waiting(cast.gm), Letter.objects.count()) == (["New posts in The table."], 1)


def gms_page(cast):
    return client_for(cast.gm).get(cast.url("notices")).text


@pytest.mark.parametrize(
    ("code", "why"),
    [(220001, "must end in ?thread_id="), (10003, "does not exist"), (160005, "thread is locked")],
)
def test_a_channel_that_takes_nothing_stops_the_webhook_and_says_why(cast, hook, code, why):
    hook.replies.append((400, {}, f'{{"code": {code}, "message": "No"}}'))
    for text in ("One", "Two"):
        say(cast.owner, text)
    deliver("discord")
    assert (len(hook.requests), Letter.objects.count()) == (1, 0)
    assert why in waiting(cast.gm)[-1]
    notices.dismiss(cast.gm)
    assert why in gms_page(cast)
    assert "Notices go to your webhook" not in gms_page(cast)

    notices.set_webhook(cast.gm, "")
    deliver("discord")
    assert hook.said[-1].startswith("Notices from Frost")
    assert "Notices go to your webhook" in gms_page(cast)


@pytest.mark.parametrize(
    ("reply", "told", "sent"),
    [
        ((400, {}, '{"code": 200000}'), "(AutoMod blocked it), so the last message was dropped", 2),
        ((400, {}, '{"code": 50035}'), "400 (its error 50035), so the last message was dropped", 2),
        ((400, {}, "[]"), "400, so the last message was dropped", 2),
        ((502, {}, "<html>"), "502. Messages wait", 3),
    ],
)
def test_the_page_tells_of_a_failed_message_until_one_gets_through(cast, hook, reply, told, sent):
    hook.replies.append(reply)
    say(cast.owner, "One")
    deliver("discord")
    assert told in gms_page(cast)
    assert "Notices go to your webhook" not in gms_page(cast)
    say(cast.owner, "Two")
    let_time_pass()
    deliver("discord")
    assert len(hook.requests) == sent
    assert "Notices go to your webhook" in gms_page(cast)


@pytest.mark.parametrize(
    ("pasted", "asked"),
    [
        ("", "?wait=true"),
        ("/", "?wait=true"),
        ("?wait=true", "?wait=true"),
        ("/?wait=false&thread_id=7", "?thread_id=7&wait=true"),
        ("?thread_id=7&wait=true", "?thread_id=7&wait=true"),
    ],
)
def test_discord_is_asked_to_confirm_however_the_address_was_pasted(
    settings, discord, pasted, asked
):
    assert outbox.checked(f"https://discord.com/api/webhooks/1/a{pasted}")
    settings.WEBHOOK_HOSTS = [discord.host]
    outbox.send(discord.url + pasted, "Hello", "")
    ((path, agent),) = discord.heads
    assert path == f"/api/webhooks/1/sesame{asked}"
    assert re.match(r"DiscordBot \(http\S+, [0-9.]+\)", agent)


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("_See_ https://a.example/b_c#d~@e.", r"\_See\_ https://a.example/b_c#d~@e."),
        ("https://a.example/b_(c)_d -\n - e", "https://a.example/b_(c)_d -\n \\- e"),
        ("- **https://a.example/b_c**", r"\- \*\*<https://a.example/b_c>\*\*"),
        ("[b](https://a.example/c_d)", r"\[b\](https://a.example/c_d)"),
        ("https://a.example/<@1>", r"<https://a.example/>\<\@1\>"),
    ],
)
def test_links_reach_discord_whole(text, sent):
    assert outbox.content(text, "") == sent


@pytest.mark.parametrize(
    "url",
    [
        "",
        "http://discord.com/api/webhooks/1/a",
        "https://discord.com.example.org/api/webhooks/1/a",
        "https://discord.com@example.org/api/webhooks/1/a",
        "https://discord.com/api/webhooks/1/a/../../../x",
        "https://discord.com/api/webhooks/1/a\n",
        "http://allowed.example@example.org/",
        "http://allowed.example:81/",
        "http://[/",
    ],
)
def test_only_discord_and_what_the_operator_allows_are_addresses(url, settings):
    settings.WEBHOOK_HOSTS = ["allowed.example:80"]
    with pytest.raises(Refusal, match="not a Discord webhook"):
        outbox.checked(url)
    for good in ("https://discord.com/api/v10/webhooks/1/a-b_c", "http://allowed.example:80/x"):
        assert outbox.checked(good) == good


def test_the_channel_is_told_when_a_line_that_it_had_is_undone(cast, hook):
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.owner], cast_only=True)
    for why, scene, audience in [
        ("a room", None, "table"),
        ("a bribe", None, "private"),
        ("a key", cellar, "table"),
    ]:
        args = {"amount": "2", "why": why, "audience": audience}
        actions.act(cast.owner, cast.zee, "pay", args, scene=scene)
        take_back(cast)
    deliver("discord")
    told = "Zee pays 2 Guerrmarks for a room."
    assert [each["content"] for each in hook.requests] == [told, f"Undone: {told}"]


def test_an_undone_reveal_and_all_that_an_undone_post_did_are_told_too(cast, hook):
    reveals.set_readers(cast.gm, write(cast.gm, "Varrow"), everyone=True)
    take_back(cast, cast.campaign.commands.latest("sequence").key)
    send(client_for(cast.owner), cast.url("post"), text="[[1d6]] coins\n/pay 2 for a room")
    take_back(cast, cast.campaign.commands.latest("sequence").key)
    deliver("discord")
    reveal, post = (each["content"] for each in hook.requests if "Undone" in each["content"])
    assert reveal == "Undone: The GM reveals a page."
    assert re.fullmatch(r"Undone: Robin rolls .* Zee pays 2 Guerrmarks for a room\.", post)
