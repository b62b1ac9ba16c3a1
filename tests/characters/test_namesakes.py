"""Two characters of one name can be told apart wherever one of them is chosen."""

import pytest

from campaigns.services import campaigns, feed
from characters import panels
from characters.models import Character
from rules import fight as fights
from rules import typed
from rules.engine import Intent
from tests.cast import FIGHTER, client_for
from tests.characters.doing import award
from tests.characters.test_admin import COMPLETE, at


@pytest.fixture
def twin(cast):
    assert cast.zee.name == "Zee"
    return cast.character(cast.other, "Zee", FIGHTER)


@pytest.mark.parametrize("query", ["", "?do=award", "?do=call"])
def test_the_gms_lists_name_their_players(cast, twin, query):
    page = client_for(cast.gm).get(cast.url("table") + query).text
    chosen = page.partition('id="choice"')[2].partition("<button class=")[0] if query else page
    assert ("Zee (Robin)" in chosen, "Zee (Sam)" in chosen) == (True, True)


def test_the_gm_can_tell_which_one_they_post_as(cast, twin):
    page = client_for(cast.gm).get(feed.table_scene(cast.gm.campaign_id).get_absolute_url()).text
    assert f'<option value="{twin.key}">Zee (Sam)</option>' in page


def test_one_players_namesakes_are_numbered(cast, twin):
    cast.character(cast.other, "Zee", FIGHTER)
    names = sorted(card.name for card in panels.cards(cast.owner))
    assert names == ["Zee (Robin)", "Zee (Sam 1)", "Zee (Sam 2)"]


def test_in_a_fight_either_can_be_named_in_words(cast, twin):
    fight = cast.fight(start=False)
    fight.step(cast.gm, "", "add_characters", who=twin.key, square="D4")
    fight.step(cast.gm, "", "start", "1 2")
    assert any(line.startswith("Zee (Sam) joins") for line in cast.told(cast.gm))

    def offer(args):
        intent = Intent("attack", fight.key("Bandit"), args, by_gm=True)
        return fights.offer(cast.game, fight.state, intent)

    assert typed.bind("Zee (Sam)", offer)[0] == {"target": twin.key}
    assert typed.bind("zee robin", offer)[0] == {"target": cast.zee.key}


def test_the_audit_desk_tells_them_apart_wherever_it_names_them(cast, twin):
    for each in (cast.zee, twin):
        award(cast, 2, character=each)
        cast.act(cast.gm, each, "deal_damage", "3", damage="1", why="Ice")
    client = client_for(cast.gm)
    for url, end in (
        (at("characters_xpentry_changelist"), "</td>"),
        (at("characters_sheetchange_changelist"), "</td>"),
        (at("characters_character_changelist"), "</a></th>"),
        (at("characters_xpentry_export"), ",Strength"),
        (at("campaigns_campaign_audit", cast.campaign.pk), "</h2>"),
        (at("campaigns_campaign_change", cast.campaign.pk), "</a></th>"),
        (at("campaigns_campaign_change", cast.campaign.pk), ": 2</span>"),
    ):
        page = client.get(url).text
        assert (f"Zee (Robin){end}" in page, f"Zee (Sam){end}" in page) == (True, True), url
    found = client.get(at("autocomplete"), {**COMPLETE, "term": "Zee"}).json()["results"]
    assert {"id": str(twin.pk), "text": "Zee (Sam)"} in found
    reversing = at("characters_xpentry_reverse", twin.xp_entries.get().pk)
    assert "Zee (Sam): +2 Strength XP" in client.get(reversing).text


def test_the_audit_desks_filter_names_the_campaign_of_a_namesake_in_another(cast, twin):
    campaign = campaigns.create_campaign(cast.gm.user, "Thaw", cast.campaign.system).campaign
    Character.objects.filter(pk=twin.pk).update(campaign=campaign)
    page = client_for(cast.gm).get(at("characters_xpentry_changelist")).text
    assert f'?character={twin.key}">Zee, in Thaw</a>' in page
    assert f'?character={cast.zee.key}">Zee, in {cast.campaign}</a>' in page
