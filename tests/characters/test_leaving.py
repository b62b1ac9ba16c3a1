from campaigns.services import members
from tests.cast import FIGHTER, client_for


def test_a_character_says_that_their_player_has_left(cast):
    character = cast.character(cast.other, "Tweedle", FIGHTER)
    members.remove(cast.other, cast.other.key)
    for url in (cast.url("table"), character.get_absolute_url()):
        assert "Sam (has left)" in client_for(cast.gm).get(url).text
