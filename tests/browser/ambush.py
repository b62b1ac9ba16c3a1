"""A fight on an empty grid, for the demo's database: Ace, Zee and Brann near B2, and two foes."""

from campaigns.models import Campaign
from combat import states
from combat.services import encounters, preparing
from rules.grid import Board


def start():
    """Stops at Zee's turn, and prints the fight's address."""
    campaign = Campaign.objects.get(name="The Long Frost")
    gm, zee = campaign.members.get(role="gm"), campaign.characters.get(name="Zee").key
    # That frees the characters.
    encounters.act(gm, campaign.encounters.get(phase="running"), "end", "", {})
    ambush = preparing.create(gm, "Ambush", Board.blank(16, 12))

    def step(action, actor="", **args):
        encounters.act(gm, ambush, action, actor, args)
        ambush.refresh_from_db()

    step("add_characters", square="B2")
    step("add_foes", foe="wolf", square="J4")
    step("add_foes", foe="duellist", square="K6")
    step("place", zee, square="E5")
    step("start")
    while states.load(ambush, gm).state.fight.turn != zee:
        step("skip")
    print(ambush.get_absolute_url())
