"""A recap tells what stands on the record, and to each reader only what they may know."""

from dataclasses import replace

import pytest

from campaigns.journal import versions
from campaigns.services import reveals, scenes, sessions
from characters.services import actions, undo, xp
from combat.services import encounters, preparing
from rules.dice import SeededDice
from rules.grid import Board
from rules.storage import Change
from rules.wynd import showing
from tests.campaigns.pages import words
from tests.cast import Fight, client_for, say, script
from tests.characters.doing import award, take_back
from tests.combat.test_exploring import crypt, fight_behind  # noqa: F401  (a fixture)
from tests.journal import people
from tests.journal.test_people import meeting, step, wynd  # noqa: F401  (a fixture)
from tests.journal.writing import rewrite, secret_of, write
from winterwynd.play import recap


def of(cast, member, number=1):
    return recap.of(member, cast.campaign.sessions.get(number=number))


def sent(cast, member):
    urls = [cast.url(name, 1) for name in ("session-recap", "session-highlights")]
    return [client_for(member).get(url).text for url in urls]


def tick(cast, page, step):
    now = versions.of(page)
    parts = (replace(x, text=x.text.replace(f"[ ] {step}", f"[x] {step}")) for x in now.parts)
    rewrite(cast.gm, page, parts=tuple(parts))


def test_it_tells_what_happened_between_its_start_and_its_end(cast):
    quest = write(cast.gm, "Coal", "- [x] Ask\n- [ ] Pay\n- [ ] Dig", kind="quest", revealed=True)
    orlov = write(cast.gm, "Orlov", "A captain. %%A thief.%%")
    hut = scenes.save(cast.gm, None, "The hut")
    say(cast.owner, "Before.", hut)
    cast.for_party("loot", money="7")
    session = sessions.start(cast.gm)
    say(cast.owner, "Hello.", hut)
    fight = cast.fight()
    fight.step(cast.gm, "Zee", "deal_damage", "3", damage="2")
    fight.step(cast.gm, "Bandit", "surrender")
    fight.step(cast.gm, "", "end")
    actions.act_on_party(cast.gm, "loot", {"money": "25"}, foes=[fight.character("Bandit")])
    cast.act(cast.owner, cast.zee, "take", item="-money", amount="3")
    tick(cast, quest, "Pay")
    reveals.set_readers(cast.gm, orlov, secret_of(orlov), everyone=True)
    sessions.end(cast.gm, session)
    xp.award_everyone(cast.gm, session, "strength", 4)
    tick(cast, quest, "Dig")
    cast.act(cast.gm, cast.ace, "deal_damage", "3", damage="1", why="Later")
    award(cast, 1)

    told = of(cast, cast.owner)
    assert [(each.title, each.posts) for each in told.scenes] == [("The hut", 1)]
    assert [(each.name, each.ending, each.details) for each in told.fights] == [
        ("Ambush", "The party won after 1 round.", ["Bandit: surrendered."])
    ]
    assert [(each.name, each.words) for each in told.wounds] == [
        ("Zee", ["2 damage", "leg injury"])
    ]
    assert (told.loot.money, bool(told.loot.things)) == ("25 Guerrmarks", True)
    assert [(each.name, each.words) for each in told.xp] == [("Zee", ["+4 Strength XP"])]
    assert [each.name for each in of(cast, cast.gm).xp] == ["Ace", "Zee"]
    assert [(each.news, [x.strip() for x in each.steps]) for each in told.quests] == [
        ("", ["<p>Pay</p>"])
    ]
    assert [(each.title, each.note) for each in told.learned] == [("Orlov", "1 secret")]
    short = words(client_for(cast.owner).get(cast.url("session-highlights", 1)))
    for each in ("1 scene", "Fight won", "+25 Guerrmarks", "You: +4 Strength XP"):
        assert each in short
    assert "<b>Zee</b>: 2 damage, leg injury" in sent(cast, cast.other)[0]


def test_nothing_that_was_undone_is_in_it(cast):
    page = write(cast.gm, "Coal", kind="quest")
    fight = cast.fight(start=False)
    sessions.start(cast.gm)
    cast.act(cast.gm, cast.zee, "deal_damage", "3", damage="2", why="Ice")
    take_back(cast)
    cast.for_party("loot", money="7")
    take_back(cast)
    xp.reverse(cast.gm, award(cast, 2), "A slip")
    reveals.set_readers(cast.gm, page, everyone=True)
    undo.take_back(cast.gm, cast.gm.commands.latest("sequence").key)
    fight.step(cast.gm, "", "start")
    fight.undo()
    assert [of(cast, each).is_empty for each in (cast.gm, cast.owner)] == [True, True]


def test_what_is_hidden_changes_nothing_in_a_players_recap(cast):
    quest = write(cast.gm, "Coal", "- [ ] Ask\n\n%%- [ ] Xyzzy%%", kind="quest", revealed=True)
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.other], cast_only=True)
    kit = cast.character(cast.other, "Kit", cast.zee.choices)
    sessions.start(cast.gm)
    say(cast.owner, "Hello.")
    fight = cast.fight()
    fight.step(cast.gm, "Bandit", "surrender")
    before = sent(cast, cast.owner)

    fight.step(cast.gm, "", "add_foes", foe="wolf", name="Lurker", hidden="yes", square="H6")
    say(cast.gm, "Psst.", whisper_to=cast.other)
    say(cast.other, "Down here.", cellar)
    hurt = {"damage": "2", "why": "Ice"}
    actions.act(cast.gm, kit, "deal_damage", hurt, scene=cellar, dice=script("3"))
    actions.act_on_party(cast.gm, "loot", {"money": "9"}, scene=cellar)
    award(cast, 3, character=cast.ace)
    tick(cast, quest, "Xyzzy")
    reveals.set_readers(cast.gm, write(cast.gm, "Plot", kind="quest"), tell=[cast.other.key])
    below = Fight(cast, preparing.create(cast.gm, "Rats", Board.blank(4, 4), scene=cellar))
    below.step(cast.gm, "", "add_characters", who=kit.key, square="A1")
    below.step(cast.gm, "", "add_foes", foe="wolf", square="D4")
    encounters.act(cast.gm, below.encounter, "start", dice=SeededDice(0))
    assert sent(cast, cast.owner) == before
    for each in ("Cellar", "Rats", "Kit", "9 Guerrmarks", "Plot"):
        assert each in sent(cast, cast.other)[0]

    fight.step(cast.gm, "", "end")
    assert "Lurker" not in sent(cast, cast.owner)[0]
    assert [of(cast, each).fights[-1].verdict for each in (cast.owner, cast.gm)] == [
        "Fight won",
        "Fight ended",
    ]
    assert "Xyzzy" in sent(cast, cast.gm)[0]


def test_each_fight_on_a_map_is_told_as_far_as_its_session_went(cast, crypt):  # noqa: F811
    first = sessions.start(cast.gm)
    fight_behind(crypt, "d1", "Bandit")
    crypt.step(cast.owner, "Zee", "walk", square="G1")
    crypt.step(cast.owner, "Zee", "door", door="d2")
    encounters.act(cast.gm, crypt.encounter, "start", dice=SeededDice(0))
    crypt.step(cast.gm, "Wolf", "surrender")
    sessions.end(cast.gm, first)
    second = sessions.start(cast.gm)
    crypt.step(cast.gm, "", "stand_down")
    sessions.end(cast.gm, second)
    sessions.start(cast.gm)
    crypt.step(cast.owner, "Zee", "walk", square="H1")
    assert [[(x.name, x.verdict) for x in of(cast, cast.owner, n).fights] for n in (1, 2, 3)] == [
        [("Crypt", "Fight won"), ("Crypt, fight 2", "Fight under way")],
        [("Crypt, fight 2", "Fight won")],
        [],
    ]
    assert [each.details for each in of(cast, cast.owner).fights] == [["Bandit: surrendered."], []]
    assert of(cast, cast.owner, 2).fights[0].details == ["Wolf: surrendered."]


def test_a_person_goes_by_the_name_that_they_fought_under(cast):
    sessions.start(cast.gm)
    _, sable = people.person(cast, "Mother Sable")
    fight = meeting(cast, sable, name="Hood")
    step(cast, fight, "start")
    step(cast, fight, "surrender", sable.key)
    step(cast, fight, "end")
    assert of(cast, cast.owner).fights[0].details == ["Hood: surrendered."]
    assert "Sable" not in "".join(sent(cast, cast.owner))


def test_a_quest_is_new_to_whoever_learns_of_it_and_says_how_it_ended(cast):
    quest = write(cast.gm, "Coal", kind="quest")
    first = sessions.start(cast.gm)
    reveals.set_readers(cast.gm, quest, everyone=True)
    sessions.end(cast.gm, first)
    sessions.start(cast.gm)
    rewrite(cast.gm, quest, state="failed")
    assert [[x.news for x in of(cast, cast.owner, n).quests] for n in (1, 2)] == [
        ["new"],
        ["failed"],
    ]


def test_each_game_words_its_own_harm(cast):
    assert cast.zee
    sessions.start(cast.gm)
    cast.act(cast.gm, cast.zee, "set_damage", damage="30", why="A fall")
    assert of(cast, cast.other).wounds[0].words == ["30 damage", "died"]
    changes = [Change("hit_points", 5, 0), Change("down", "", "dying"), Change("hit_points", 0, 2)]
    assert showing.hurts(changes) == ["lost 5 hit points", "lay dying"]


def test_a_foe_who_comes_round_at_the_end_has_still_lost(wynd):  # noqa: F811
    sessions.start(wynd.gm)
    fight = meeting(wynd, people.person(wynd, "Orlov", revealed=True)[1])
    step(wynd, fight, "start")
    fight.step(wynd.gm, "Orlov", "set_hit_points", hit_points="0")
    step(wynd, fight, "end")
    assert wynd.sheet(fight.character("Orlov")).hit_points == 1
    (told,) = of(wynd, wynd.owner).fights
    assert (told.verdict, told.details) == ("Fight won", ["Orlov: knocked out."])


@pytest.mark.parametrize(
    "hidden",
    [("- [x] Ask\n- [x] Xyzzy", True), ("- [x] Ask\n\n%%- [x] Xyzzy%%", False)],
    ids=["ticked", "wrapped"],
)
def test_a_step_that_was_open_then_and_is_a_secret_now_is_left_out(cast, hidden):
    quest = write(cast.gm, "Coal", "- [x] Ask\n- [ ] Xyzzy", kind="quest", revealed=True)
    session = sessions.start(cast.gm)
    tick(cast, quest, "Xyzzy")
    sessions.end(cast.gm, session)
    assert "Xyzzy" in sent(cast, cast.owner)[0]
    rewrite(cast.gm, quest, parts=(versions.Part(*hidden, versions.of(quest).parts[0].key),))
    assert ["Xyzzy" in sent(cast, each)[0] for each in (cast.owner, cast.gm)] == [False, True]
    reveals.set_readers(cast.gm, quest, secret_of(quest), everyone=True)
    assert "Xyzzy" in sent(cast, cast.owner)[0]
