"""Magic, effects and projects through the services: undo, the audit, secrets, files and forms."""

from io import BytesIO

import pytest

from campaigns.files.spreadsheets import entries
from campaigns.services import campaigns, scenes
from characters import panels
from characters.services import actions, xp
from rules.conditions import bearing
from rules.refusal import Refusal
from rules.workshop import projects
from tests.campaigns.pages import complaints, submit, words
from tests.cast import FIGHTER, account, client_for, script
from tests.characters.doing import award, edit_catalogue, findings, take_back
from winterwynd.archive import importing, writing

# Formulae 7, and 9 with Ighina.
MAGE = {
    **FIGHTER,
    "background": "scholar",
    "proficiencies": "simple_weapons,invocation",
    "spirit": "ighina",
    "formulae": "bolt,word",
    "goods": "iron_focus,bomb,metal_ore",
}


@pytest.fixture
def cast(cast):
    cast.zee = cast.character(cast.owner, "Zee", MAGE)
    return cast


def test_a_spell_in_a_fight_is_paid_summed_up_and_undone_with_its_condition(cast):
    fight = cast.fight()
    fight.step(cast.gm, "Bandit", "add_condition", which="burning")
    fight.step(cast.other, "Ace", "end_turn")
    before = fight.snapshot()
    fight.step(cast.owner, "Zee", "cast", "3 3  1 1  1 1", spell="bolt", target="Bandit")
    assert cast.told(cast.other)[-2:] == [
        "Zee’s Bolt hits Bandit: 3 damage, an arm wound.",
        "Bandit takes 1 damage (Burning).",
    ]
    assert cast.xp(cast.zee) == {"intelligence": 1}
    assert "Burning (2 rounds)" in words(client_for(cast.other).get(fight.url))
    fight.undo()
    assert (fight.snapshot(), findings(cast)) == (before, [])


def test_undoing_the_end_of_a_turn_gives_the_round_back_and_it_is_counted_once_again(cast):
    fight = cast.fight()
    fight.step(cast.gm, "Zee", "add_condition", which="dazzled", number="3")
    fight.step(cast.other, "Ace", "end_turn")
    for _ in range(2):
        fight.step(cast.owner, "Zee", "end_turn")
        assert bearing.labels(cast.sheet(cast.zee)) == ["Dazzled (2 rounds)"]
        fight.undo()
    assert bearing.labels(cast.sheet(cast.zee)) == ["Dazzled (3 rounds)"]


def test_a_players_page_shows_an_area_but_not_who_is_hidden_in_it(cast):
    fight = cast.fight()
    fight.step(cast.gm, "", "add_foes", foe="thug", name="Lurker", square="F3", hidden="yes")
    fight.step(cast.other, "Ace", "end_turn")
    while fight.turn != "Zee":
        fight.step(cast.gm, "", "skip")
    url = f"{fight.url}?do=use&arg-square=E3"
    mine, gms = (client_for(each).get(url) for each in (cast.owner, cast.gm))
    assert 'id="area" d="M3 1' in mine.text
    assert ("Bandit: " in words(mine), "Lurker" in mine.text) == (True, False)
    assert "Lurker: " in words(gms)


def test_the_gm_is_asked_about_a_word_and_answers_where_it_was_spoken(cast):
    cellar = scenes.save(cast.gm, None, "The cellar", "", [cast.owner], cast_only=True)
    args = {"spell": "word", "words": "the lock rusts"}
    actions.act(cast.owner, cast.zee, "cast", args, scene=cellar, dice=script("1 1"))
    (nudge,) = panels.nudges(cast.campaign.members.get(pk=cast.gm.pk))
    assert nudge.text == "Zee cast Word: “the lock rusts”. What comes of it?"
    cast.act(cast.gm, cast.zee, "answer", result="it crumbles")
    assert cast.told(cast.owner)[-1] == "From Zee’s spell: it crumbles."
    outsider = client_for(cast.other)
    for url in (cast.url("table"), cast.url("sheet", cast.zee.key)):
        assert not any(secret in outsider.get(url).text for secret in ("rusts", "crumbles"))


def test_a_question_waits_on_the_gms_encounter_page(cast):
    fight = cast.fight()
    fight.step(cast.other, "Ace", "end_turn")
    fight.step(cast.owner, "Zee", "cast", "6 6  6", spell="bolt")
    asked = "Zee lost hold of Bolt, by Ighina. What is the twist?"
    assert [asked in words(client_for(m).get(fight.url)) for m in (cast.gm, cast.owner)] == [
        True,
        False,
    ]


def test_a_formula_is_bought_audited_at_its_own_price_and_refunded(cast):
    award(cast, 10, "intelligence")
    bought = xp.buy(cast.owner, cast.zee, "formula:10:far")
    campaigns.change_settings(cast.gm, "Frost", {"formula_xp": 20}, needs_approval=True)
    assert ("far" in cast.sheet(cast.zee).formulae, cast.xp(cast.zee), findings(cast)) == (
        True,
        {},
        [],
    )
    xp.reverse(cast.gm, bought, "A mistake")
    assert ("far" in cast.sheet(cast.zee).formulae, findings(cast)) == (False, [])


def test_the_time_that_finished_a_project_is_taken_back_with_its_xp(cast):
    start = cast.sheet(cast.zee)
    cast.act(cast.owner, cast.zee, "build")
    begun, key = cast.sheet(cast.zee), cast.campaign.commands.latest("sequence").key
    cast.for_party("time", "1 1", span="hours", number="2")
    assert ("metal_rod" in cast.sheet(cast.zee).items, cast.xp(cast.zee)) == (True, {"strength": 1})
    assert findings(cast) == []
    take_back(cast)
    assert (cast.sheet(cast.zee), cast.xp(cast.zee)) == (begun, {})
    take_back(cast, key)
    assert (cast.sheet(cast.zee), findings(cast)) == (start, [])


def test_a_start_cannot_be_taken_back_past_giving_up(cast):
    cast.act(cast.owner, cast.zee, "build")
    key = cast.campaign.commands.latest("sequence").key
    cast.act(cast.owner, cast.zee, "give_up")
    with pytest.raises(Refusal, match="Take that back first"):
        take_back(cast, key)


@pytest.mark.both_databases
def test_an_archive_carries_spells_conditions_and_a_project(cast):
    cast.act(cast.owner, cast.zee, "save_spell", name="Ember")
    cast.act(cast.owner, cast.zee, "build")
    cast.act(cast.gm, cast.zee, "add_condition", which="gifted", skill="aim", lasts="hours")
    sheet = cast.sheet(cast.zee)
    assert (len(sheet.spells), projects.of(sheet).left, len(sheet.conditions)) == (1, 2, 1)
    writing.write(cast.campaign, file := BytesIO())
    gm = importing.import_campaign(account("Heir"), file)
    copy = gm.campaign.characters.get(name="Zee")
    assert (cast.sheet(copy), findings(gm)) == (sheet, [])


class TestTheCatalogue:
    def test_a_gm_makes_a_condition_an_effect_and_a_thing_that_has_it(self, cast):
        gm = client_for(cast.gm)
        forms = {
            "conditions": {"name": "Poisoned", "damage": 2, "skills_of": "Strength −1"},
            "effects": {"name": "Venom", "gives": "poisoned", "number": 3},
            "gear": {"name": "Vial", "price": 9, "effect": "venom", "usage": "used_up"},
        }
        for kind, values in forms.items():
            assert submit(gm, cast.url("catalogue-new", kind), **values).status_code == 302
        cast.act(cast.gm, cast.zee, "grant_item", thing="vial", why="found")
        cast.act(cast.owner, cast.zee, "use", item="vial", target=cast.ace.key)
        assert bearing.labels(cast.sheet(cast.ace)) == ["Poisoned (3 rounds)"]
        shelf = words(client_for(cast.owner).get(cast.url("catalogue", "gear")))
        assert "One use: Poisoned for 3 rounds; one target within 1 square" in shelf

    def test_an_effect_that_does_nothing_is_refused(self, cast):
        refused = submit(client_for(cast.gm), cast.url("catalogue-new", "effects"), name="Fizzle")
        assert "deals damage, heals" in complaints(refused)

    def test_a_form_of_the_first_release_leaves_the_new_fields_alone_and_todays_can_clear_them(
        self, cast
    ):
        gm, url = client_for(cast.gm), cast.url("catalogue-edit", "gear", "iron_focus")
        assert gm.post(url, {"name": "Iron Rod", "price": 6, "hands": 1}).status_code == 302
        assert cast.game.catalogue["gear"]["iron_focus"].focus
        assert submit(gm, url, focus=[]).status_code == 302
        assert not cast.game.catalogue["gear"]["iron_focus"].focus

    @pytest.mark.parametrize(
        "materials", ["Metal Ore 2, Rope", "2 metal ore; 1 rope", "2 x Metal Ore, Rope ×1"]
    )
    def test_a_spreadsheet_of_blueprints(self, cast, materials):
        text = f'Name,Product,Materials,Hours,Skill\nSnare,Bolas,"{materials}",3,Tinker\n'
        (snare,) = entries.read(cast.game, BytesIO(text.encode())).entries
        assert (snare.product, snare.materials, snare.skill) == (
            "bolas",
            {"metal_ore": 2, "rope": 1},
            "tinker",
        )

    def test_a_spell_follows_its_effect_as_the_gm_edits_it(self, cast):
        edit_catalogue(cast, "effects", "of_bolt", damage=1)
        cast.act(cast.owner, cast.zee, "cast", "3 3  1", spell="bolt", target=cast.ace.key)
        assert cast.sheet(cast.ace).damage == 1


@pytest.mark.parametrize(
    ("skill", "faces", "action", "args"),
    [("notice", "1 2 3", "answer", {"result": "a knife"}), ("barter", "1 2 2", "discount", {})],
)
def test_the_answer_to_a_private_critical_is_private_after_a_public_one(
    cast, skill, faces, action, args
):
    for audience in ("table", "private"):
        cast.act(cast.owner, cast.zee, "roll", faces, skill=skill, audience=audience)
    heard = cast.told(cast.other)
    answer = cast.act(cast.gm, cast.zee, action, **args)
    assert (bool(answer.follows), cast.told(cast.other)) == (True, heard)


def test_a_new_mage_is_told_what_the_chosen_spirit_does(cast):
    novice = cast.character(cast.owner, "Novice", FIGHTER)
    actions.act(
        cast.gm, novice, "feature", {"feature": "proficiencies-invocation", "why": "taught"}
    )
    url = f"{novice.get_absolute_url()}?do=begin_magic&arg-spirit=hydara"
    page = words(client_for(cast.owner).get(url))
    assert "Its condition is Chilled; opposed to Ighina." in page
    assert "Yours adds 2 to the test" in page
