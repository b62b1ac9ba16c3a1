from campaigns.services import members
from tests.cast import FIGHTER, client_for
from winterwynd.play import account_deletion


def test_a_character_says_that_their_player_has_left(cast):
    character = cast.character(cast.other, "Tweedle", FIGHTER)
    members.remove(cast.other, cast.other.key)
    for url in (cast.url("table"), character.get_absolute_url()):
        assert "Sam (has left)" in client_for(cast.gm).get(url).text


def test_a_deleted_account_is_said_to_have_left_only_once(cast):
    sheet = cast.ace.get_absolute_url()
    account_deletion.delete_account(cast.other.user)
    page = client_for(cast.gm).get(sheet).text
    assert ("Someone who left" in page, "(has left)" in page) == (True, False)
