import re
from io import BytesIO

import pytest

from campaigns import feed
from campaigns.models import FeedEntry, Webhook
from campaigns.services import feed as feed_services
from campaigns.services import scenes
from campaigns.web.markdown import render
from combat.services import preparing
from rules.refusal import Refusal
from tests.campaigns.pages import words
from tests.cast import Fight, client_for, picture_file, say, send


@pytest.fixture
def cellar(cast):
    return scenes.save(cast.gm, None, "Cellar", "Xyzzy damp", [cast.owner], cast_only=True)


def everything(cast, member):
    names = ("table", "scenes", "log", "notices", "encounters", "characters")
    urls = [*map(cast.url, names), cast.url("log") + "?q=xyz", "/", cast.zee.get_absolute_url()]
    return "".join(client_for(member).get(url).text for url in urls)


def post(cast, member, text, **fields):
    return send(client_for(member), cast.url("post"), text=text, **fields)


def newest(member):
    return feed.read(member).lines[0]


def test_all_that_happens_in_a_closed_scene_stays_with_its_cast(cast, cellar, broadcasts):
    assert cast.zee
    broadcasts.clear()
    say(cast.owner, "Xyzzy said", cellar)
    cast.act(cast.owner, cast.zee, "roll", "1 1 1", skill="sneak")
    scenes.save_pin(cast.gm, cellar, None, "Xyzzy pin", "", shared=True)
    fight = Fight(cast, preparing.create(cast.gm, "Xyzzy fight", None, scene=cellar))
    fight.step(cast.gm, "", "add_characters", who=cast.zee.key)
    fight.step(cast.gm, "", "add_foes", foe="thug", name="Xyzzy thug")
    fight.step(cast.gm, "", "start")

    assert [
        change for change in broadcasts if change.everyone or cast.other.key in change.members
    ] == []
    assert not {"Xyzzy", "Cellar", "succeeds"} & set(words_in(everything(cast, cast.other)))
    for url in (fight.url, cellar.get_absolute_url(), cast.url("log") + f"?scene={cellar.key}"):
        assert client_for(cast.other).get(url).status_code == 404
    assert post(cast, cast.other, "Hello", scene=cellar.key).status_code == 404
    page = words(client_for(cast.owner).get(cellar.get_absolute_url()))
    for text in ("Xyzzy damp", "Xyzzy said", "succeeds at Sneak", "Xyzzy pin", "The fight begins"):
        assert text in page


def words_in(text):
    return re.findall(r"\w+", text)


def test_whoever_is_drawn_into_a_fight_joins_its_scene(cast, cellar):
    fight = Fight(cast, preparing.create(cast.gm, "Rats", None, scene=cellar))
    fight.step(cast.gm, "", "add_characters", who=cast.ace.key)
    fight.step(cast.gm, "", "add_foes", foe="thug")
    assert list(cellar.cast.all()) == [cast.owner]
    fight.step(cast.gm, "", "start")
    assert client_for(cast.other).get(fight.url).status_code == 200


def test_a_concluded_scene_takes_no_more_until_it_is_reopened(cast, cellar):
    say(cast.owner, "Last words", cellar)
    scenes.conclude(cast.gm, cellar)
    assert "concluded" in post(cast, cast.owner, "More", scene=cellar.key).text
    cast.act(cast.owner, cast.zee, "roll", "1 1 1", skill="sneak")
    assert newest(cast.owner).scene[0] == "The table"

    scenes.conclude(cast.gm, cellar, concluded=False)
    assert post(cast, cast.owner, "More", scene=cellar.key).status_code == 200
    with pytest.raises(Refusal, match="stays open"):
        scenes.conclude(cast.gm, cast.campaign.scenes.get(is_table=True))


def test_a_whisper_reaches_its_two_ends_and_the_gm(cast):
    third = cast.player("Kit")
    post(cast, cast.owner, "Xyzzy", to=cast.other.key)
    assert newest(cast.other).privacy == "A whisper. Only Robin, Sam and the GM"
    readers = (cast.gm, cast.owner, cast.other, third)
    assert ["Xyzzy" in everything(cast, each) for each in readers] == [True, True, True, False]

    post(cast, cast.owner, "/roll Sneak", to=cast.gm.key)
    assert "Sneak" in cast.told(cast.owner)[-1]
    assert "Sneak" not in cast.told(cast.other)[-1]


def test_who_may_speak_as_whom(cast):
    fight = cast.fight()
    assert post(cast, cast.gm, "Grr", voice=fight.key("Bandit")).status_code == 200
    assert (newest(cast.owner).speaker, newest(cast.owner).voice) == ("Bandit", "character")
    post(cast, cast.gm, "Hm", voice="named", name="The  ferryman")
    assert newest(cast.owner).speaker == "The ferryman"
    for voice in ("narrator", "named", cast.ace.key, fight.key("Bandit")):
        assert "cannot speak" in post(cast, cast.owner, "Hello", voice=voice, name="X").text


@pytest.mark.both_databases
def test_an_edit_is_marked_and_cannot_touch_the_roll(cast):
    post(cast, cast.owner, "I tiptoe.\n/roll Sneak difficult", voice=cast.zee.key)
    before = newest(cast.other)
    url = cast.url("post-edit", before.key)
    assert (before.text, len(before.told[0].event.rolls[0].faces)) == ("I tiptoe.", 4)

    for member in (cast.other, cast.gm):
        assert send(client_for(member), url, text="Mine now").status_code == 422
    send(client_for(cast.owner), url, text="I stroll.\n/roll Sneak trivial")
    assert "edited" in words(client_for(cast.other).get(cast.url("table")))
    send(client_for(cast.owner), url, remove="yes")

    after = newest(cast.other)
    assert (after.text, after.told, after.earlier_texts) == ("", before.told, ())
    assert newest(cast.gm).earlier_texts[0] == "I tiptoe."
    assert feed.read(cast.other, search="stroll").lines == []


def test_words_that_were_removed_cannot_be_put_back(cast):
    post(cast, cast.owner, "Something rude.")
    url = cast.url("post-edit", newest(cast.gm).key)
    send(client_for(cast.gm), url, remove="yes")

    assert "have been removed" in send(client_for(cast.owner), url, text="Ruder.").text
    line = newest(cast.owner)
    assert (line.text, line.can_edit, line.earlier_texts) == ("", False, ("Something rude.",))


def test_typed_commands_reach_the_fight(cast):
    fight = cast.fight()
    assert "not Zee’s turn" in post(cast, cast.owner, "/walk C4").text
    post(cast, cast.other, "Behind you!\n/walk to B2")
    assert (str(fight.combatant("Ace").place), newest(cast.owner).text) == ("B2", "Behind you!")
    post(cast, cast.other, "/attack bandit")
    assert fight.turn == "Zee"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("/rol Sneak", "Did you mean “roll”"),
        ("/roll Snaek", "Did you mean “Sneak”"),
        ("/roll Sneak dificult", "Did you mean “Difficult”"),
        ("/roll", "Say what to roll"),
        ("/help", "Send /help by itself"),
        ("/wlak D7", "Did you mean “walk”"),
        ("/walk D7", "not in one"),
        ("/roll 1d6\n/roll 1d6", "one command"),
        ("/roll " + "x" * 5000, "at most 300 characters"),
        ("/бросок", "not an action"),
    ],
    ids=range(10),
)
def test_a_command_that_makes_no_sense_posts_nothing(cast, text, why):
    assert cast.zee
    count = FeedEntry.objects.count()
    assert why in words(post(cast, cast.owner, f"Words first.\n{text}"))
    assert FeedEntry.objects.count() == count


@pytest.mark.parametrize(
    ("audience", "text", "answers"),
    [
        ("table", "Up I go.\n/roll Jump", True),
        ("table", "/roll Jump difficult", True),
        ("table", "/roll Jump easy", False),
        ("table", "/roll Sneak", False),
        ("private", "/roll Jump", True),
        ("private", "For all to read.\n/roll Jump", True),
    ],
)
def test_a_typed_roll_answers_a_call_that_it_agrees_with(cast, audience, text, answers):
    cast.for_party(
        "call", who=cast.zee.key, skill="jump", difficulty="difficult", audience=audience
    )
    assert post(cast, cast.owner, text).status_code == 200
    assert (cast.zee.called_tests.get().answer is not None) == answers


def test_a_preview_gives_the_odds_and_rolls_nothing(cast):
    assert cast.zee
    count = FeedEntry.objects.count()
    reply = send(client_for(cast.owner), cast.url("post-preview"), text="/roll sneak easy")
    assert ("42% to succeed" in words(reply), FeedEntry.objects.count()) == (True, count)


def test_the_unread_marker_stands_before_the_first_new_post(cast, cellar):
    robin, url = client_for(cast.owner), cellar.get_absolute_url()
    say(cast.gm, "Old", cellar)
    robin.get(url)
    say(cast.owner, "Mine", cellar)
    assert "New posts" not in robin.get(cast.url("scenes")).text
    key = say(cast.gm, "Fresh", cellar)
    client_for(cast.gm).get(f"/as/{cast.owner.key}{url}")
    assert "New posts" in robin.get(cast.url("scenes")).text

    for page in (robin.get(url), robin.get(url, {"new": key}, headers={"HX-Request": "true"})):
        assert page.text.index("Mine") < page.text.index("unread-marker") < page.text.index("Fresh")
    assert "unread-marker" not in robin.get(url).text


@pytest.mark.both_databases
def test_search_ignores_case_in_any_script(cast):
    say(cast.owner, "Der große ВОЛК, 100%")
    for search, found in (("волк GROSSE", 1), ("волк bear", 0), ("%", 1), ("_", 0)):
        assert len(feed.read(cast.other, search=search).lines) == found


def test_a_private_pin_is_the_gms_until_it_is_shared(cast):
    table = cast.campaign.scenes.get()
    pin = scenes.save_pin(
        cast.gm, table, None, "Xyzzy", "", BytesIO(picture_file((9, 9))), shared=False
    )
    robin, picture = client_for(cast.owner), cast.url("pin-picture", table.key, pin.key)
    assert ("Xyzzy" in everything(cast, cast.owner), robin.get(picture).status_code) == (False, 404)

    scenes.save_pin(cast.gm, table, pin, "Xyzzy", "", shared=True)
    assert ("Xyzzy" in everything(cast, cast.owner), robin.get(picture).status_code) == (True, 200)
    scenes.shelve_pin(cast.gm, pin, archived=True)
    assert robin.get(picture).status_code == 404


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("*a*\n**b**", "<p><em>a</em><br>\n<strong>b</strong></p>"),
        ("# Night", "<p><strong>Night</strong></p>"),
        ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>"),
        ("[a](javascript:x)", "<p>[a](javascript:x)</p>"),
        (
            "![a](https://example.org/a.png)",
            '<p>!<a href="https://example.org/a.png" rel="noopener noreferrer nofollow">a</a></p>',
        ),
    ],
)
def test_markdown(text, html):
    assert render(text).strip() == html


def test_the_edit_box_holds_the_post(cast):
    say(cast.owner, "Hello & *goodbye*")
    page = client_for(cast.owner).get(cast.campaign.scenes.get().get_absolute_url()).text
    assert 'aria-label="Your post">\nHello &amp; *goodbye*</textarea>' in page


@pytest.mark.parametrize(("text", "letters"), [("", []), ("Mended", ["Robin: Mended"])])
def test_words_that_wait_for_discord_follow_an_edit(cast, text, letters):
    Webhook.objects.create(campaign=cast.campaign, url="http://unused.invalid/", sends_log=True)
    feed_services.edit_post(cast.owner, say(cast.owner, "Oops"), text)
    assert [letter.text for letter in cast.campaign.letters.all()] == letters
