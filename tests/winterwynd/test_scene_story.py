import re

from campaigns.services import feed
from campaigns.services.commands import Post
from combat.services import encounters
from rules.dice import SeededDice
from tests.cast import client_for, say
from tests.combat.test_exploring import crypt, fight_behind  # noqa: F401
from winterwynd.play import scene_story


def read(cast, member, **query):
    url = cast.url("scene-story", cast.campaign.scenes.get().key)
    return client_for(member).get(url, query)


def told(cast, member, **query):
    """The posts and the fights."""
    parts = read(cast, member, **query).context["parts"]
    each = (x.result.verdict if isinstance(x, scene_story.Card) else x.text for x in parts)
    return list(filter(None, each))


def cards(cast, member):
    return [x for x in read(cast, member).context["parts"] if isinstance(x, scene_story.Card)]


def test_each_fight_is_one_card_between_the_posts(cast, crypt):  # noqa: F811
    say(cast.gm, "A door.", voice="narrator")
    assert told(cast, cast.owner) == ["Explored", "A door."]
    fight_behind(crypt, "d1", "Bandit")
    say(cast.gm, "Another.", voice="narrator")
    crypt.step(cast.owner, "Zee", "walk", square="G1")
    crypt.step(cast.owner, "Zee", "door", door="d2")
    encounters.act(cast.gm, crypt.encounter, "start", dice=SeededDice(0))
    assert told(cast, cast.owner) == ["A door.", "Fight won", "Another.", "Fight under way"]

    first, second = cards(cast, cast.owner)
    assert first.result.details == ["Bandit: surrendered."]
    log, story = client_for(cast.owner).get(cast.url("log")).text, read(cast, cast.owner).text
    for words in (" opens ", " joins the table"):
        assert (words in log, words in story) == (True, False)
    replays = [
        client_for(cast.owner).get(card.replay).context["page"][0] for card in (first, second)
    ]
    stood = [(x.fight["data"]["round"], x.fight["data"]["earlier_fights"]) for x in replays]
    assert stood == [(1, 0), (1, 1)]


def test_a_card_holds_the_words_of_its_steps_and_no_hidden_foe(cast):
    fight = cast.fight(start=False)
    fight.step(cast.gm, "", "add_foes", foe="wolf", square="H7", hidden="yes")
    assert cards(cast, cast.owner) == []
    fight.step(cast.gm, "", "start")
    key, said = fight.key(fight.turn), Post("I wait.", "narrator")
    encounters.act(cast.gm, fight.encounter, "end_turn", key, post=said)
    for foe in ("Wolf", "Bandit"):
        fight.step(cast.gm, foe, "surrender")
    if fight.state.fight.running:
        fight.step(cast.gm, "", "end")
    (card,) = cards(cast, cast.owner)
    assert [line.text for line in card.said] == ["I wait."]
    pages = [read(cast, member).text for member in (cast.gm, cast.owner)]
    assert [bool(re.search(r"Wolf\b", page)) for page in pages] == [True, False]


def test_chat_is_a_choice_and_whispers_stay_with_their_readers(cast):
    say(cast.owner, "brb")
    say(cast.gm, "Psst.", voice="narrator", whisper_to=cast.owner)
    feed.edit_post(cast.gm, say(cast.gm, "Oops.", voice="narrator"), "")
    assert (told(cast, cast.owner), told(cast, cast.other)) == (["Psst."], [])
    assert told(cast, cast.other, chat="yes") == ["brb"]


def test_a_long_story_has_pages_from_its_beginning(cast):
    texts = [f"Line {number}" for number in range(65)]
    for text in texts:
        say(cast.gm, text, voice="narrator")
    assert told(cast, cast.owner) + told(cast, cast.owner, page=2) == texts
