"""What typed commands leave in a post's words, and in the composer."""

import pytest

from campaigns import feed
from campaigns.services import scenes
from campaigns.services.commands import Attached
from campaigns.web import talk
from tests.cast import client_for, script, send
from winterwynd.play import overview, posting
from winterwynd.play.typed import lines


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("nods *slowly*", "<em>Zee nods <em>slowly</em></em>"),
        ("says d*mn", "<em>Zee says d*mn</em>"),
        ("waves \\", "Zee waves \\"),
        ("hides [spoiler]it", ">it</span>"),
        ("reads ||one\ntwo||", "<p>one<br>"),
    ],
)
def test_a_deed_shows_no_mark_that_was_not_typed(typed, shown):
    assert shown in talk.render(lines.read(f"/me {typed}", None).words("Zee"))


def test_a_roll_keeps_its_result_in_a_quotation_and_on_home(cast):
    scene = scenes.save(cast.gm, None, "The hut", "", [cast.owner, cast.other])
    posting.prepare(cast.owner, scene, {"text": "To [[the well]]."}).send("")
    assert overview.scenes(cast.other) == [(scene, "To the well.")]

    sent = {"text": "Not `[[2d6]]` but [[2d6]], then [[ 2d6 ]]."}
    posting.prepare(cast.owner, scene, sent, dice=script("3 4 1 1")).send("")
    words = "Not [[2d6]] but 2d6: 7, then 2d6: 2."
    assert overview.scenes(cast.other) == [(scene, words)]

    key = feed.read(cast.other, scene=scene).lines[0].key
    for excerpt in ("", "but 2d6: 7"):
        posting.prepare(cast.other, scene, {"text": "Oh."}, Attached(None, key, excerpt)).send("")
        assert feed.read(cast.gm, scene=scene).lines[0].quotation.words == (excerpt or words)


def test_the_composer_is_told_whom_a_command_whispers_to(cast):
    def preview(text):
        return send(client_for(cast.owner), cast.url("post-preview"), text=text).text

    assert 'data-to="Whisper: Sam"' in preview("/w Sam")
    assert f'data-to="Whisper: {cast.gm.name}"' in preview("/gmroll 1d6")
    assert 'id="typed-to" hx-swap-oob="innerHTML"></span>' in preview("Hello.")
