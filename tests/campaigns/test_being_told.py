"""Who is told of a post, a reveal and a sheet, in the app."""

import pytest

from campaigns.models import Notice
from campaigns.services import feed, members, notices, reveals, scenes, talk
from campaigns.services.commands import Post
from characters import mentions
from characters.services import actions, lifecycle, undo
from rules.dice import SeededDice
from tests.campaigns.test_notices import waiting
from tests.cast import FIGHTER, Cast, client_for, say, script, send
from tests.characters.test_magic import MAGE
from tests.journal.writing import secret_of, write
from winterwynd.play.account_deletion import delete_account


@pytest.fixture
def cellar(cast):
    return scenes.save(cast.gm, None, "Cellar", cast=[cast.owner], cast_only=True)


def read(member, scene):
    return client_for(member).get(scene.get_absolute_url()).text


def test_a_whisper_is_told_to_its_listener_alone_until_they_read_it(cast):
    say(cast.owner, "Psst", whisper_to=cast.other)
    assert waiting(cast.other) == ["Robin whispers to you in The table."]
    assert (waiting(cast.gm), waiting(cast.owner)) == ([], [])
    for home in ("/", cast.url("table"), cast.url("table")):
        assert "Robin whispers to you" in client_for(cast.other).get(home).text

    path = cast.other.notices.get().path
    client_for(cast.gm).get(f"/as/{cast.other.key}{path}", follow=True)
    assert len(waiting(cast.other)) == 1
    page = client_for(cast.other).get(path, follow=True).text
    assert ("Psst" in page, "<title>(1)" in page, waiting(cast.other)) == (True, False, [])


def test_a_name_is_a_members_or_their_characters_and_never_code_or_a_quotation(cast):
    ann, lee = cast.player("Ann"), cast.player("Ann Lee")
    cast.character(cast.other, "Dr. O’Crow", FIGHTER)
    cast.character(cast.owner, "Brann Oakes", FIGHTER)
    cast.draft(cast.owner, "Unseen", FIGHTER)
    cases = {
        "@ann, look": {ann},
        "@Ann Lee’s turn": {lee},
        "**@Ann** and (@dr. o'crow)": {ann, cast.other},
        "@Brann!": {cast.owner},
        "@GM?": {cast.gm},
        "@Anne @Ann-Marie @Unseen a@Sam https://a.example/@Sam": set(),
        "`@Sam`\n\n```\n@Sam\n```": set(),
        "> @Sam said\n\nSo, @Ann": {ann},
        "> @Sam said\nSo, @Ann": {ann},
        "    @Ann, indented": {ann},
        "[OOC]: @Ann": {ann},
        "~~~\n@Ann": {ann},
        ">!@Ann!<": {ann},
    }
    assert {text: mentions.named_in(cast.campaign, text) for text in cases} == cases


@pytest.mark.both_databases
def test_only_those_who_can_read_a_post_are_named_by_it(cast, cellar):
    kit = cast.player("Kit")
    say(cast.gm, "@Sam @Robin @Keeper", cellar, voice="character", speaker="A stranger")
    assert waiting(cast.owner) == ["A stranger names you in Cellar."]
    say(cast.owner, "@Sam @GM @Kit", whisper_to=kit)
    assert waiting(cast.other) == []
    assert waiting(cast.gm) == ["Robin names you in The table."]
    assert waiting(kit) == ["Robin whispers to you in The table."]


def test_suggestions_are_the_readers_and_their_known_characters(cast, cellar):
    cast.fight()
    cast.draft(cast.other, "Unseen", FIGHTER)

    def offered(member, **query):
        return dict(client_for(member).get(cast.url("post-names"), query).json()["names"])

    assert offered(cast.owner) == {"Ace": "Sam", "GM": "Keeper", "Keeper": "", "Sam": ""}
    assert [*offered(cast.gm, scene=cellar.key)] == ["Robin", "Zee"]
    assert [*offered(cast.owner, to=cast.gm.key)] == ["GM", "Keeper"]


@pytest.mark.both_databases
def test_gms_the_cast_and_posters_follow_until_they_choose(cast):
    inn = scenes.save(cast.gm, None, "Inn", cast=[cast.owner])
    say(cast.other, "Psst", inn, whisper_to=cast.gm)
    assert set(talk.followers(inn)) == {cast.gm, cast.owner}
    for text in ("One", "Two"):
        say(cast.other, text, inn)
    assert set(talk.followers(inn)) == {cast.gm, cast.owner, cast.other}
    assert (waiting(cast.owner), waiting(cast.other)) == (["New posts in Inn."], [])

    send(client_for(cast.owner), cast.url("scene-follow", inn.key), stop="yes")
    say(cast.owner, "Still here", inn)
    say(cast.gm, "Three", inn)
    assert waiting(cast.owner) == []
    assert ">Follow<" in read(cast.owner, inn)
    send(client_for(cast.owner), cast.url("scene-follow", inn.key))
    for text in ("Four", "Five"):
        say(cast.gm, text, inn)
        assert waiting(cast.owner) == ["New posts in Inn."]
        assert ">Unfollow<" in read(cast.owner, inn)
    assert cast.owner.notices.count() == 1


def test_someone_who_has_muted_names_still_hears_of_the_post(cast, cellar):
    notices.choose(cast.owner, ["mention app"], holds_mail=False)
    say(cast.gm, "@Robin", cellar)
    assert waiting(cast.owner) == ["New posts in Cellar."]


def test_an_edit_takes_a_name_back_and_tells_nobody(cast):
    key = say(cast.owner, "@Sam")
    feed.edit_post(cast.owner, key, "@Sam!")
    assert len(waiting(cast.other)) == 1
    feed.edit_post(cast.owner, key, "Nobody")
    feed.edit_post(cast.owner, key, "@Sam again")
    assert not cast.other.notices.exists()


def test_news_waits_while_any_unread_post_stands(cast, cellar):
    first, second = (say(cast.gm, text, cellar) for text in ("One", "Two"))
    feed.edit_post(cast.gm, first, "")
    assert cast.owner.notices.get().path == cast.url("log-entry-in-scene", second)
    feed.edit_post(cast.gm, second, "")
    assert not cast.owner.notices.exists()


def test_a_post_is_still_told_when_its_roll_is_taken_back(cast):
    assert cast.zee != cast.ace
    post = Post("Watch, @Ace")
    actions.act(cast.owner, cast.zee, "roll", {"skill": "jump"}, post=post, dice=script("6 6 6"))
    assert waiting(cast.other) == ["Robin names you in The table."]
    undo.take_back(cast.gm, cast.owner.commands.latest("sequence").key)
    assert waiting(cast.other) == ["Robin names you in The table."]
    assert "Watch, @Ace" in read(cast.other, cast.campaign.scenes.get())


def test_a_private_roll_that_is_taken_back_is_no_longer_told(cast):
    post = Post("", whisper_to=cast.other)
    actions.act(cast.owner, cast.zee, "roll", {"skill": "jump"}, post=post, dice=script("6 6 6"))
    assert waiting(cast.other) == ["Robin shows you something in private in The table."]
    undo.take_back(cast.gm, cast.owner.commands.latest("sequence").key)
    assert waiting(cast.other) == []


def test_talk_that_a_fights_page_shows_is_read_there(cast):
    fight = cast.fight()
    say(cast.gm, "@Zee, beware")
    assert len(waiting(cast.owner)) == 1
    client_for(cast.owner).get(fight.url)
    assert waiting(cast.owner) == []


def test_a_deleted_accounts_name_leaves_other_peoples_notices(cast):
    say(cast.owner, "@Sam")
    delete_account(cast.owner.user)
    assert not Notice.objects.filter(text__contains="Robin").exists()


def test_a_gm_who_becomes_a_player_keeps_no_notice(cast, cellar):
    members.set_role(cast.gm, cast.other.key, "gm")
    say(cast.owner, "Hello", cellar)
    assert waiting(cast.other) == ["New posts in Cellar."]
    members.set_role(cast.gm, cast.other.key, "player")
    assert "Cellar" not in client_for(cast.other).get(cast.url("notices")).text


def test_a_reveal_waits_until_it_is_read_hidden_or_undone(cast):
    page = write(cast.gm, "Mill", "Old. %%Cursed.%%")
    reveals.set_readers(cast.gm, page, secret_of(page), tell=[cast.owner.key])
    assert (waiting(cast.owner), waiting(cast.other)) == (["The GM reveals a secret."], [])
    assert "Cursed" in client_for(cast.owner).get(cast.owner.notices.get().path).text
    assert waiting(cast.owner) == []

    reveals.set_readers(cast.gm, page, everyone=True)
    key = cast.gm.commands.latest("sequence").key
    assert waiting(cast.other) == ["The GM reveals a page."]
    undo.take_back(cast.gm, key)
    assert not cast.other.notices.exists()

    reveals.show(cast.gm, page)
    assert len(waiting(cast.other)) == 1
    reveals.set_readers(cast.gm, page, hide_from=[cast.other.key])
    assert not cast.other.notices.exists()


@pytest.mark.parametrize("then", [lifecycle.submit, lifecycle.discard_draft])
def test_a_sheet_that_is_sent_back_waits_for_its_player(cast, then):
    sheet = lifecycle.submit(cast.owner, cast.draft(cast.owner, "Kit", FIGHTER))
    lifecycle.send_back(cast.gm, sheet, "Too\nstrong.")
    assert waiting(cast.owner) == ["The GM has sent Kit back: Too strong."]
    assert client_for(cast.owner).get(cast.owner.notices.get().path, follow=True).status_code == 200
    then(cast.owner, sheet)
    assert waiting(cast.owner) == []


def test_the_gm_is_told_of_a_wish_until_it_is_answered(db):
    cast = Cast(system="wynd")
    zee = cast.character(cast.owner, "Zee", cast.game.random_choices(SeededDice(0)))
    cast.act(cast.owner, zee, "wish", wish="A rope hangs here")
    (text,) = waiting(cast.gm)
    assert text.startswith("Zee ")
    assert text.endswith("A rope hangs here")
    page = client_for(cast.gm).get(cast.gm.notices.get(waiting=True).path)
    assert page.context["offer"].key == "judge_wish"
    cast.act(cast.gm, zee, "judge_wish", verdict="refuse")
    assert waiting(cast.gm) == []
    undo.take_back(cast.gm, cast.gm.commands.latest("sequence").key)
    assert waiting(cast.gm) == [text]


def test_the_gm_is_told_of_a_word_and_of_a_twist(cast):
    zee = cast.character(cast.owner, "Zee", MAGE)
    cast.act(cast.owner, zee, "cast", "1 1", spell="word", words="the lock rusts")
    cast.act(cast.owner, zee, "cast", "6 6  6", spell="word", words="the door burns")
    assert [text.split(". ")[-1] for text in waiting(cast.gm)] == [
        "What comes of it?",
        "What is the twist?",
    ]


@pytest.mark.parametrize("skill", ["charm", "barter"])
def test_a_critical_is_no_notice(cast, skill):
    cast.act(cast.other, cast.ace, "roll", "2 2 1", skill=skill)
    assert any(each.for_gm for each in cast.game.prompts(cast.sheet(cast.ace)))
    assert waiting(cast.gm) == []
