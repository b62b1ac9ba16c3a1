"""Dice, whispers and actions as they are typed in a post."""

import re

import pytest

from campaigns import feed
from campaigns.models import FeedEntry
from campaigns.services import members, scenes
from rules.dice import SeededDice
from rules.refusal import Refusal
from tests.campaigns.pages import words
from tests.cast import FIGHTER, client_for, script, send
from tests.characters.test_magic import MAGE
from tests.journal.writing import write
from winterwynd.play import posting


def post(cast, member, text, faces="", /, **fields):
    dice = SeededDice(0) if faces is None else script(faces)
    table = cast.campaign.scenes.get(is_table=True)
    posting.prepare(member, table, {"text": text, **fields}, dice=dice).send("")
    assert faces is None or not dice.left
    return newest(member)


def refusal(cast, member, text, **fields):
    count = FeedEntry.objects.count()
    with pytest.raises(Refusal) as caught:
        post(cast, member, text, **fields)
    assert FeedEntry.objects.count() == count
    return str(caught.value)


def newest(member):
    return feed.read(member).lines[0]


def told(line):
    return [each.event.text for each in line.told]


def log(cast, member):
    return client_for(member).get(cast.url("log")).text


def results(cast, member):
    return re.findall(r'class="tag rolled">(.*?): <b>(.*?)</b>', log(cast, member))


def test_the_preview_says_how_each_roll_was_read_and_rolls_none(cast):
    sent = {"text": "It bites for [[4d6 kh3]].\n/gr 3d6 <= 8, to wake"}
    assert posting.prepare(cast.owner, cast.campaign.scenes.get(), sent, dice=script("")).readings
    assert words(send(client_for(cast.owner), cast.url("post-preview"), **sent)) == (
        "Only you and the GM see this post. "
        "Roll 4d6kh3 4d6kh3 keeps the highest 3 of 4 dice. "
        "Roll 3d6 ≤ 8 It succeeds if the total is at most 8. Remark: “to wake” 26% to succeed"
    )


def test_dice_in_a_sentence_stand_beside_links_and_outlast_an_edit(cast):
    page = write(cast.owner, "2d6 Wolves")
    text = (
        "[[1d6]] of [[2d6 Wolves]] in [[D4 Crypt]] for [[1d6]], `[[1d8]]`, [[/r d6 x 10 # coins]]"
    )
    line = post(cast, cast.owner, text, "2 5 3")
    rolled = [("1d6", "2"), ("1d6", "5"), ("1d6×10", "30")]
    assert (results(cast, cast.other), told(line)[2]) == (rolled, "Robin rolls 1d6×10 (coins): 30.")
    assert f'href="{page.get_absolute_url()}">2d6 Wolves' in log(cast, cast.owner)

    forged = '[[1d6]] [[1d6]] [[1d6]] [[9d6]] [[1d6|6]] <span class="tag rolled">1d6: <b>6</b>'
    send(client_for(cast.owner), cast.url("post-edit", line.key), text=forged)
    assert (results(cast, cast.gm), told(newest(cast.gm))) == (rolled[:2], told(line))


def test_a_post_that_is_sent_twice_rolls_once(cast):
    for _ in range(2):
        send(client_for(cast.owner), cast.url("post"), text="[[d1000]]\n/r d1000", once="lost")
    assert len([each for each in cast.told(cast.gm) if "rolls 1d1000" in each]) == 2


def test_dice_in_a_sentence_are_refused_as_others_are(cast):
    for text, why in {
        "For [[2d6!]]": "In [[2d6!]]: “!” is not understood",
        "It is ||[[2d6]] deep||": "a spoiler cannot hide it",
        "[[d6]] " * 11: "at most 10 rolls",
        "For [[/gmroll 2d6]]": "For a private roll",
    }.items():
        assert why in refusal(cast, cast.owner, text)


def test_a_command_in_code_is_only_shown(cast):
    for text in ("```\n/roll 2d6\n```", "Type `this\n/roll 2d6\n` or `so /w gm hi`", "\\/roll 2d6"):
        line = post(cast, cast.owner, text)
        assert (line.text, told(line), line.privacy) == (text, [], "")
    line = post(cast, cast.owner, "```\n/roll 2d6\n```\n/roll 1d6", "4")
    assert (line.text, told(line)) == ("```\n/roll 2d6\n```", ["Robin rolls 1d6: 4."])


def test_a_remark_is_read_by_those_who_see_its_roll(cast):
    before = cast.sheet(cast.zee)
    assert "write “boost 1”" in refusal(cast, cast.owner, "/roll Sneak +1")
    assert cast.sheet(cast.zee) == before
    line = post(cast, cast.owner, "/roll Sneak past the guard", "1 1 2")
    assert told(line)[0] == "Zee succeeds at Sneak (past the guard)."

    cast.for_party("call", who=cast.zee.key, skill="notice", audience="private")
    post(cast, cast.owner, "I wait [[1d6]] hours.\n/roll Notice for xyzzy", "4  6 6 6")
    assert ["xyzzy" in log(cast, each) for each in (cast.gm, cast.owner)] == [True, True]
    assert ("xyzzy" in log(cast, cast.other), results(cast, cast.other)) == (False, [("1d6", "4")])


def test_a_step_takes_a_remark_and_dice_in_its_words(cast):
    cast.fight()
    assert "takes one step" in refusal(cast, cast.other, "/walk B2 and attack Bandit")
    line = post(cast, cast.other, "/me counts to [[1d6]]\n/walk B2 # on tiptoe", "3")
    assert (line.text, told(line)[0]) == ("*Ace counts to [[1d6]]*", "Ace rolls 1d6: 3.")
    assert told(line)[1].endswith("(on tiptoe).")


def test_a_foes_remark_stays_with_its_roll(cast):
    bandit = cast.fight().key("Bandit")
    line = post(cast, cast.gm, "Who goes there?\n/roll Notice for xyzzy", "6 6 6", voice=bandit)
    assert (told(line)[0], line.privacy) == ("Bandit fails at Notice (for xyzzy).", "Only the GM")
    assert (newest(cast.owner).text, "xyzzy" in log(cast, cast.owner)) == ("Who goes there?", False)


def test_a_roll_for_the_gm(cast):
    assert cast.zee
    for member, text, readers in (
        (cast.owner, "/gmroll 2d6 xyzzy\nXyzzy", "Only Robin and the GM"),
        (cast.owner, "/gr Sneak xyzzy", "Only Robin and the GM"),
        (cast.gm, "/GMROLL 2d6 xyzzy", "Only the GM"),
    ):
        line = post(cast, member, text, None)
        assert ("(xyzzy)" in told(line)[0], line.privacy.endswith(readers)) == (True, True)

    before = cast.sheet(cast.zee), newest(cast.owner)
    post(cast, cast.gm, "/gr Sneak", "6 6 6", voice=cast.zee.key)
    assert (cast.sheet(cast.zee), newest(cast.owner)) == before

    post(cast, cast.owner, "/w Sam Watch this.\n/gr 1d6 xyzzy", "2")
    assert (newest(cast.other).text, told(newest(cast.gm))) == (
        "Watch this.",
        ["Robin rolls 1d6 (xyzzy): 2."],
    )
    assert "xyzzy" not in log(cast, cast.other).lower()


def test_a_whisper_finds_its_listener_by_any_whole_name(cast):
    assert cast.ace
    cast.character(cast.player("Kit"), "Ace O’Dell", FIGHTER)
    for text, whom in {
        "/w Ace hush": "Robin, Sam",
        "/whisper sam: hush": "Robin, Sam",
        "/w @Sam\nhush": "Robin, Sam",
        "hush\n\n     /W Ace": "Robin, Sam",
        "/w ace o'dell, hush": "Robin, Kit",
        "/w “Ace O’Dell” hush": "Robin, Kit",
        "/w 'Ace O'Dell' hush": "Robin, Kit",
        "/w [Kit] hush": "Robin, Kit",
        "/w gm hush": "Robin",
        "/w Keeper hush": "Robin",
    }.items():
        line = post(cast, cast.owner, text)
        assert (line.text, line.privacy) == ("hush", f"A whisper. Only {whom} and the GM"), text
    line = post(cast, cast.owner, "/w Ace /roll 2d6", "1 2")
    assert (told(line), newest(cast.other).key) == (["Robin rolls 2d6: 3."], line.key)
    assert line.privacy == "A whisper. Only Robin, Sam and the GM"


def test_a_whisper_that_could_go_astray_is_refused(cast):
    cast.character(cast.owner, "Sam", FIGHTER)
    cast.character(kit := cast.player("Kit"), "Old Tim", FIGHTER)
    assert "more than one" in refusal(cast, cast.gm, "/w Sam hush")
    assert "Did you mean “Old Tim”" in refusal(cast, cast.gm, "/w Old Tom hush")
    assert "Change one" in refusal(cast, cast.gm, "/w Kit hush", to=cast.owner.key)
    assert "one person" in refusal(cast, cast.gm, "/w Kit hush\n/w Robin hush")
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.owner], cast_only=True)
    with pytest.raises(Refusal, match="Kit is not in this scene"):
        posting.prepare(cast.owner, cellar, {"text": "/w Old Tim hush"})
    members.remove(cast.gm, kit.key)
    assert "Nobody here is called" in refusal(cast, cast.gm, "/w Old Tim hush")


def test_a_slip_in_a_private_command_posts_nothing_and_suggests_nothing_public(cast):
    cast.fight()
    slips = {
        "/gmroll": ["/gmrol 2d6", "/groll 2d6", "/mgroll d6", "/grol d6", "/broll d6", "/r d6 gm"],
        "/w": ["/wisper Ace hi", "/whsiper Ace hi", "/wAce hi", "/pm Ace hi", "/ w Ace hi", "/w"],
        "Begin the post with /w": ["\\w Ace hi", "I nod. /w Ace hi", "/roll 2d6 for luck /w gm"],
        "Nobody here": ["/w Nobdy hi", '/w "Ace hi', "/w [Ace, Zee] hi"],
        "Say what to roll": ["/gr", "/gmroll 20"],
        "Sneak": ["/gr Snaek"],
        "/help": ["/g 2d6", "/q Ace hi"],
        "Add the words": ["/w Ace"],
        "cannot be whispered": ["/w gm /walk C4"],
    }
    for expected, texts in slips.items():
        for text in texts:
            why = refusal(cast, cast.owner, text)
            assert (expected in why, re.search("[/“]roll|“walk", why)) == (True, None), (text, why)


def test_deeds_and_asides(cast):
    zee = {"voice": cast.zee.key}
    for member, text, fields, expected in (
        (cast.owner, "/me nods.", {}, ("*Zee nods.*", "character")),
        (cast.owner, "/me's hand shakes", zee, ("*Zee's hand shakes*", "character")),
        (cast.owner, "/ooc /me yawns", zee, ("*Robin yawns*", "player")),
        (cast.owner, "/ooc brb", zee, ("brb", "player")),
        (cast.owner, "I run.\n/ooc brb", zee, ("I run.\n(Out of character: brb)", "character")),
        (cast.gm, "/em Night falls.", {"voice": "narrator"}, ("*Night falls.*", "narrator")),
        (cast.gm, "/me grins", {"voice": "named", "name": "*X*"}, ("*\\*X\\* grins*", "character")),
    ):
        line = post(cast, member, text, **fields)
        assert (line.text, line.voice) == expected
    assert post(cast, cast.owner, "/w gm /me winks").privacy.startswith("A whisper")


def test_help_is_shown_as_help(cast):
    client, count = client_for(cast.owner), FeedEntry.objects.count()
    verbs = "roll r gmroll gr w whisper me ooc pay buy use cast attack help"
    for url in (cast.url("post"), cast.url("post-preview")):
        reply = send(client, url, text="/help")
        assert (reply.status_code, "error" in reply.text) == (200, False)
        for verb in verbs.split():
            assert re.search(rf"[ >]/{verb}\b", reply.text)
    assert FeedEntry.objects.count() == count


def test_spells_and_items_outside_a_fight(cast):
    zee = cast.character(cast.owner, "Zee", MAGE)
    assert cast.ace
    line = post(cast, cast.owner, "Stand back.\n/cast bolt at the gate # loudly", "3 3")
    assert (line.text, told(line)[0]) == ("Stand back.", "Zee casts Bolt at the gate (loudly).")
    assert "“the lock rusts”" in told(post(cast, cast.owner, "/cast word the lock rusts", "3 3"))[0]
    assert "Did you mean “Bolt”" in refusal(cast, cast.owner, "/cast blot")
    assert "Did you mean “Ace”" in refusal(cast, cast.owner, "/cast bolt at Acee")
    assert "Choose from: Bolt, Word" in refusal(cast, cast.owner, "/cast fireball")
    assert "write “boost 1”" in refusal(cast, cast.owner, "/throw bomb +1")
    assert "Ace has nothing to cast" in refusal(cast, cast.other, "/cast bolt")
    assert "post as a character" in refusal(cast, cast.gm, "/cast bolt", voice="narrator")

    post(cast, cast.owner, "/throw bomb", None)
    assert "bomb" not in cast.sheet(zee).items
    assert "Bomb" in told(newest(cast.other))[0]


def test_a_foes_spell_outside_a_fight_is_the_gms(cast):
    fight = cast.fight(start=False)
    fight.step(cast.gm, "", "add_foes", foe="frost_witch", square="H8")
    witch = fight.key("Frost Witch")
    post(cast, cast.gm, "Hush.\n/cast bolt at the xyzzy", None, voice=witch)
    assert ("xyzzy" in log(cast, cast.gm), "xyzzy" in log(cast, cast.owner)) == (True, False)
    assert newest(cast.owner).text == "Hush."


def test_a_spoiler_cannot_hide_a_command_or_its_remark(cast):
    for text in ("[spoiler]\n/roll 2d6\n[/spoiler]", "/roll 2d6 for ||the traitor||"):
        assert "a spoiler cannot hide them" in refusal(cast, cast.owner, text)
    for text in ("||/w Sam it was me||", ">!/gmroll 2d6!<", "[spoiler=Psst]/w gm hi"):
        assert "may be meant to be private" in refusal(cast, cast.owner, text)
    line = post(cast, cast.owner, "||A trap.||\n/roll 1d6\n||Or not.||", "4")
    assert (line.text, told(line)) == ("||A trap.||\n||Or not.||", ["Robin rolls 1d6: 4."])


def test_the_preview_knows_of_a_picture_and_a_quotation(cast):
    def preview(**sent):
        return words(send(client_for(cast.owner), cast.url("post-preview"), **sent))

    assert preview(text="/w Sam", file_name="map.png") == (
        "The whole post is a whisper to Sam. The GM reads it too."
    )
    assert preview(text="/roll 2d6", quoted=post(cast, cast.gm, "Well?").key) == (
        "Write some words to go with the quotation, or remove it."
    )


def test_a_private_roll_without_words_is_not_told_as_a_whisper(cast):
    post(cast, cast.owner, "/w Sam Watch this.\n/gmroll 1d6", "4")
    assert [each.notices.get().text for each in (cast.other, cast.gm)] == [
        "Robin whispers to you in The table.",
        "Robin shows you something in private in The table.",
    ]
