"""A campaign of wYnd, in the middle of a narrative fight."""

from collections.abc import Sequence

from campaigns.models import User
from rules.wynd import Wynd
from rules.wynd.entries import ATTRIBUTES
from winterwynd.demo import shops
from winterwynd.demo.stage import Stage
from winterwynd.demo.world import World

_PARTY = {
    "Juno": (
        (3, 4, 3, 3),
        (
            "ranged_combat,stealth,awareness",
            "deadeye",
            "pistol,pistol_rounds,knife,leather_armour,firebomb",
        ),
        ("woman", "29", "The Pans"),
        "Rides ahead of the convoy, and is paid by the ambush avoided.",
    ),
    "Rook": (
        (5, 3, 3, 2),
        (
            "melee_combat,athletics,driving",
            "tough_as_nails",
            "fire_axe,rebar_javelin,leather_armour",
        ),
        ("man", "36", "Dam Town"),
        "Drives the tanker, and sleeps under it.",
    ),
    "Mote": (
        (2, 3, 3, 5),
        (
            "medicine,mechanics,ranged_combat",
            "sawbones",
            "revolver,pistol_rounds,medical_kit,water",
        ),
        ("woman", "52", "The Vaults"),
        "Mends engines and people with the same three tools.",
    ),
}


def play(gm: User, players: Sequence[User]) -> None:
    stage = Stage(gm, "The Salt Road", Wynd.key)
    for user, (name, (scores, picks, details, story)) in zip(players, _PARTY.items(), strict=True):
        names = [*ATTRIBUTES, "skills", "talents", "goods"]
        stage.introduce(user, name, details, story, dict(zip(names, scores + picks, strict=True)))
    stage.describe("One tanker of water, one road across the salt, and a town that needs a pump.")
    world = World(stage.gm, "salt_road")
    shops.on_the_salt_road(stage.gm, world.pages)
    world.start_session()
    stage.award([*_PARTY], "advances", 1, "Brought the water to Dam Town")
    stage.buy("Rook", "hit_points:3")
    stage.start_clock("The last pump fails", 12, world.pages["Dam Town"], every=2, shown=False)
    stage.start_clock("The tanker runs dry", 8, world.pages["The Pans"], every=1)
    stage.scheme("Juno", "Copy the Tollmen’s pass", skill="stealth", progress="4")
    stage.act("", "time", span="rest", number="2")
    stage.act("Juno", "roll", "1")
    stage.act("Juno", "roll", "5")
    stage.act("Mote", "roll", "6 2", skill="mechanics", difficulty="hard")
    stage.act("Juno", "wish", wish="The toll-keeper is my cousin.")
    world.reveal("The Tollmen")
    world.end_session(
        "A full tank",
        "[[Auntie Gauge]] lent the tanker, and counted every litre into it. Mote coaxed it out of "
        "[[Dam Town]] and on to [[the Pans]], where [[the Tollmen]] have put their price up.",
    )
    world.start_session()
    stage.say("", "A bus lies across the causeway. Someone has painted a price on it.")
    _toll(stage)


def _toll(stage: Stage) -> None:
    step = stage.step
    stage.prepare("The toll at the causeway", None)
    for name, at in (("Juno", "1"), ("Rook", "2"), ("Mote", "0")):
        step("", "add_characters", who=name, step=at)
    step("", "add_foes", foe="raider", count="2", step="4")
    step("", "add_foes", foe="road_gunner", step="5")
    step("Road Gunner", "cover", cover="2")
    step("Raider 1", "open")
    stage.overrule("Juno", "shift", amount="-3", lasting="yes", why="salt haze")
    step("", "start", "1 5 1 6 3 6 2 2")

    step("Raider 1", "closer", target="Rook")
    step("Raider 1", "end_turn")
    step("Raider 2", "closer", target="Rook")
    step("Raider 2", "end_turn")
    step("Rook", "closer", target="Raider 1")
    step("Rook", "attack", "1", target="Raider 1")
    step("Rook", "end_turn")
