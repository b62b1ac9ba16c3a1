import pytest

from campaigns.models import Campaign
from characters.models import Character
from characters.services import lifecycle
from rules.dice import SeededDice
from rules.engine import Ask
from rules.refusal import Refusal
from tests.campaigns.pages import form_values
from tests.cast import FIGHTER, client_for, send
from tests.characters.doing import findings, fresh

FORM = {f"arg-{name}": value for name, value in FIGHTER.items()}


@pytest.fixture
def draft(cast):
    return cast.draft(cast.owner, "Wren", FIGHTER)


def test_a_half_made_draft_is_left_and_resumed_with_its_points_and_effects(cast):
    client = client_for(cast.owner)
    url = client.post(cast.url("character-new")).url
    choices = {"arg-background": "bruiser", "arg-strength": "3", "arg-traits": "graceful"}
    send(client, url + "save/", name="Врен 雪", age="31", **choices)

    page = client_for(cast.owner).get(url).text
    for shown in ('value="Врен 雪"', 'value="31"', "3 points left", "Strength <b>4</b>", "Sneak 7"):
        assert shown in page


def test_a_draft_is_for_its_player_and_the_gm_alone(cast, draft):
    other, url = client_for(cast.other), cast.url("draft", draft.key)
    assert client_for(cast.gm).get(url).status_code == 200
    assert other.get(url).status_code == 404
    assert send(other, url + "save/", name="Mine").status_code == 404
    assert "Wren" not in other.get(cast.url("characters")).text


def test_roll_me_one_makes_legal_characters_and_keeps_the_name(cast):
    for seed in range(5):
        draft = cast.draft(cast.owner, "Wren", {})
        lifecycle.roll_draft(cast.owner, draft, SeededDice(seed))
        assert lifecycle.submit(cast.owner, draft).name == "Wren"


def test_the_roll_button_keeps_what_was_just_typed(cast):
    draft = lifecycle.begin_draft(cast.owner)
    send(client_for(cast.owner), cast.url("draft-save", draft.key), name="Wren", then="roll")
    assert lifecycle.submit(cast.owner, draft).name == "Wren"


@pytest.mark.both_databases
def test_a_bad_draft_gets_a_message_and_still_opens(cast, draft):
    client, url = client_for(cast.owner), cast.url("draft", draft.key)
    for change, message in [
        ({"name": " "}, "Give your character a name"),
        ({"name": "x" * 61}, "at most 60"),
        ({"name": "a\0b"}, "cannot be stored"),
        ({"age": "\0"}, "cannot be stored"),
        ({"arg-strength": "-1"}, "from 3 to 9"),
        ({"arg-strength": "9" * 5000}, "from 3 to 9"),
        ({"arg-strength": "\0"}, "from 3 to 9"),
        ({"arg-traits": "hardy"}, "half of them negative"),
    ]:
        reply = send(client, url + "save/", **{"name": "Wren", **FORM, **change}, then="submit")
        assert reply.status_code == 422
        assert message in reply.text
        assert client.get(url).status_code == 200


def test_the_gm_approves_and_the_table_then_sees_the_sheet(cast, draft):
    lifecycle.submit(cast.owner, draft)
    approve, other = cast.url("sheet-approve", draft.key), client_for(cast.other)
    assert other.get(draft.get_absolute_url()).status_code == 404
    assert send(client_for(cast.owner), approve).status_code == 403
    with pytest.raises(Refusal, match="not in play"):
        cast.act(cast.owner, draft, "buy", thing="rope")

    send(client_for(cast.gm), approve)
    assert other.get(draft.get_absolute_url()).status_code == 200
    assert cast.told(cast.other)[-1] == "Wren joins the party."
    with pytest.raises(Refusal, match="no longer a draft"):
        lifecycle.save_draft(cast.owner, draft, "Wren", {}, {})
    with pytest.raises(Refusal, match="no longer a draft"):
        lifecycle.discard_draft(cast.owner, draft)


def test_a_returned_sheet_shows_the_note_and_enters_play_as_changed(cast, draft):
    lifecycle.submit(cast.owner, draft)
    gm, url = client_for(cast.gm), cast.url("sheet-return", draft.key)
    assert "cannot be empty" in send(gm, url, note=" ").text
    send(gm, url, note="No swords")
    assert "No swords" in client_for(cast.owner).get(cast.url("draft", draft.key)).text

    changed = FIGHTER | {"proficiencies": "simple_weapons"}
    lifecycle.save_draft(cast.owner, draft, "Wren", {}, changed)
    lifecycle.approve(cast.gm, lifecycle.submit(cast.owner, draft))
    assert list(cast.sheet(draft).proficiencies) == ["simple_weapons"]
    assert findings(cast) == []


def test_a_player_withdraws_a_sheet_before_it_is_approved(cast, draft):
    lifecycle.submit(cast.owner, draft)
    lifecycle.send_back(cast.owner, draft, "")
    with pytest.raises(Refusal, match="not waiting"):
        lifecycle.approve(cast.gm, draft)


def test_a_campaign_can_skip_approval_and_a_double_click_does_no_harm(cast, draft):
    Campaign.objects.update(needs_approval=False)
    client, url = client_for(cast.owner), cast.url("draft-save", draft.key)
    for _ in range(2):
        reply = send(client, url, name="Wren", then="submit", **FORM)
        assert reply["HX-Redirect"] == draft.get_absolute_url()
    assert cast.told(cast.other).count("Wren joins the party.") == 1


def test_discarding_work_asks_first(cast, draft):
    client, url = client_for(cast.owner), cast.url("draft-discard", draft.key)
    assert send(client, url).status_code == 409
    assert Character.objects.exists()
    send(client, url, answer="yes")
    assert not Character.objects.exists()


def test_drafts_are_limited(cast, draft, monkeypatch):
    monkeypatch.setattr(lifecycle, "MOST_DRAFTS", 1)
    with pytest.raises(Refusal, match="Finish or discard"):
        lifecycle.begin_draft(cast.owner)


@pytest.mark.both_databases
def test_the_gm_hands_a_character_to_a_player_who_then_has_two(cast):
    gm, url = client_for(cast.gm), cast.url("sheet-hand", cast.zee.key)
    assert send(client_for(cast.owner), url, player=cast.other.key).status_code == 403
    for nobody in ("", "\0", cast.owner.key):
        assert "Choose someone else" in send(gm, url, player=nobody).text
    send(gm, url, player=cast.other.key)

    for character in (cast.zee, cast.ace):
        cast.act(cast.other, character, "buy", thing="rope")
    with pytest.raises(Refusal, match="not your character"):
        cast.act(cast.owner, cast.zee, "buy", thing="rope")
    assert cast.zee.changes.filter(path="Player", before="Robin", after="Sam").exists()


def test_a_retired_character_is_kept_out_of_play_until_brought_back(cast):
    gm, url = client_for(cast.gm), cast.url("sheet-retire", cast.zee.key)
    send(gm, url)
    assert "retired already" in send(gm, url).text
    assert "retired" in client_for(cast.other).get(cast.zee.get_absolute_url()).text
    with pytest.raises(Refusal, match="not in play"):
        cast.act(cast.owner, cast.zee, "buy", thing="rope")
    send(gm, url, **{"return": "yes"})
    assert fresh(cast.zee).status == Character.Status.ACTIVE


def test_nobody_retires_in_a_fight(cast):
    cast.fight()
    with pytest.raises(Refusal, match="out of the fight"):
        lifecycle.retire(cast.gm, cast.zee)


def test_a_roll_opens_the_last_step_even_if_it_adds_the_step_of_magic(cast, monkeypatch):
    def is_mage(seed):
        draft = cast.game.create(Ask(cast.game.random_choices(SeededDice(seed)), strict=False))
        return "Magic" in [step.title for step in draft.steps]

    seed = next(filter(is_mage, range(500)))
    monkeypatch.setattr(lifecycle, "SecretDice", lambda: SeededDice(seed))
    draft, client = lifecycle.begin_draft(cast.owner), client_for(cast.owner)
    url = cast.url("draft", draft.key)
    sent = form_values(client.get(url)) | {"then": "roll", "back": url}
    page = client.post(cast.url("draft-save", draft.key), sent, follow=True).text
    assert ("<span>Magic</span>" in page, 'id="send"' in page) == (True, True)
