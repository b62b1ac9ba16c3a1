"""No page asks the database more often because its campaign has grown."""

from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.keys import new_key
from campaigns.models import Campaign
from campaigns.services import scenes
from characters.services import xp
from combat.services import encounters, maps, preparing
from rules.dice import SeededDice
from tests.cast import FIGHTER, Fight, client_for, picture_file, say
from tests.winterwynd.test_every_url import rows, visit  # noqa: F401  (a fixture)


def grow(cast, name):
    """One more of everything."""
    player = cast.player(f"{name}’s player")
    character = cast.character(player, name, FIGHTER)
    cast.draft(player, f"{name} the Younger", FIGHTER)
    xp.award(cast.gm, [character, cast.zee], "strength", 3, "Dug")
    cast.act(player, character, "roll", "1 1 2", skill="jump", difficulty="normal")
    cast.for_party("call", who="all", skill="notice")
    maps.import_file(cast.gm, name, BytesIO(picture_file((140, 140))))
    scenes.save(cast.gm, None, name, cast=[cast.owner, player], cast_only=True)
    for scene in cast.campaign.scenes.filter(title__in=["Cellar", name]):
        say(cast.owner, "Hello.", scene)
        scenes.save_pin(cast.gm, scene, None, name, "Keep out.", None, shared=True)
    say(player, "Hello.")
    fight = Fight(cast, cast.campaign.encounters.earliest("id"))
    for action, args in (
        ("add_characters", {"who": character.key}),
        ("add_foes", {"foe": "thug", "name": f"{name}’s foe"}),
        ("add_foes", {"foe": "wolf", "hidden": "yes"}),
    ):
        encounters.act(cast.gm, fight.encounter, action, "", args, dice=SeededDice(0))
    fight.undo()
    fight.step(cast.gm, "Zee", "add_condition", condition=name)
    preparing.duplicate(cast.gm, fight.encounter)


@pytest.mark.parametrize("who", ["gm", "owner"])
@pytest.mark.slow
def test_no_pages_queries_grow(cast, rows, who):  # noqa: F811
    client = client_for(getattr(cast, who))
    pages = [url for method, url, _ in rows if method != "POST"]

    def count(url):
        # As just after a command, when nothing is remembered.
        Campaign.objects.update(stamp=new_key())
        with CaptureQueriesContext(connection) as made:
            visit(client, "GET", url)
        return len(made)

    grow(cast, "One")
    # A first visit may ask for what the process then keeps for good.
    few = {url: min(count(url), count(url)) for url in pages}
    grow(cast, "Two")
    grow(cast, "Three")
    suspects = {url: n for url, n in few.items() if count(url) > n}
    assert {url: (n, more) for url, n in suspects.items() if (more := count(url)) > n} == {}
