"""A campaign of Winter of Wolves, in the middle of a fight on a map that is being explored."""

from collections.abc import Sequence

from campaigns.models import User
from characters.services import people
from combat.ready_maps import ready_maps
from combat.services import places
from rules.wolves import WinterOfWolves
from rules.wolves.entries import CHARACTERISTICS
from winterwynd.demo import shops
from winterwynd.demo.stage import Stage
from winterwynd.demo.world import World

_PARTY = {
    "Zee": (
        (7, 6, 6, 5, 6, 6),
        ("bruiser", "heavy_handed,blunt", "simple_weapons,martial_weapons"),
        "sabre,buckler,leather_coat,rope",
        ("woman", "27", "Daguerre"),
        "Guarded sledges for six winters, until the one that did not arrive.",
    ),
    "Ace": (
        (4, 5, 7, 6, 8, 6),
        ("trapper", "hawk_eyed,bad_back", "simple_weapons,firearms"),
        "flintlock_pistol,lead_bullets,hunting_knife,leather_coat",
        ("woman", "34", "Kkala"),
        "Knows every trail north of the river, and owes money on most of them.",
    ),
    "Brann": (
        (7, 6, 5, 7, 5, 6),
        ("scholar", "gentle_hands,timid", "simple_weapons,invocation"),
        "mace,iron_focus,heavy_furs,surgeons_roll,rations,tonic",
        ("man", "41", "Majai"),
        "A surgeon who came for the plants, and learned what Ighina can do for frostbite.",
    ),
}


def play(gm: User, players: Sequence[User]) -> None:
    stage = Stage(gm, "The Long Frost", WinterOfWolves.key)
    for user, (name, row) in zip(players, _PARTY.items(), strict=True):
        scores, picks, goods, details, story = row
        names = [*CHARACTERISTICS, "background", "traits", "proficiencies", "goods"]
        choices = dict(zip(names, (*scores, *picks, goods), strict=True))
        if "invocation" in picks[2]:
            choices |= {"spirit": "ighina", "formulae": "bolt,mend"}
        stage.introduce(user, name, details, story, choices)
    stage.give_icon("Zee", "sword")
    stage.give_icon("Ace", "crosshair")
    stage.describe(
        "Someone is buying up the city’s coal, and the ice has begun to sing.", "1632-02-03"
    )
    world = World(stage.gm, "long_frost")
    people.give_sheet(stage.gm, world.pages["Captain Orlov"], "bandit_captain")
    shops.in_the_long_frost(stage.gm, world.pages)
    world.start_session()
    stage.start_clock("The city’s coal runs out", 8, world.pages["Varrow"], every=1)
    _travel(stage)
    _ferry(stage)
    _learn(stage, world)
    world.end_session(
        "The ferryman’s price",
        "Brann talked [[the ferryman]] round, and he named the buyer: [[Captain Orlov]] of "
        "[[the Lamplighters]]. The coal goes to [[the ice house]], and so does the party.",
    )
    world.start_session()
    _ambush(stage)
    places.put(stage.gm, stage.encounter, world.pages["The ice house"])


def _travel(stage: Stage) -> None:
    stage.award(["Zee"], "strength", 30, "Six winters on the sledge road")
    stage.award(["Ace"], "perception", 12, "Found the pass in a white-out")
    stage.award(["Brann"], "intelligence", 18, "Saved the ferryman’s leg")
    _study(stage)
    stage.buy("Zee", "skill:strike")
    stage.award([*_PARTY], "endurance", 4, "Crossed the frozen river by night")
    stage.act("", "loot", money="35")
    stage.act("", "time", span="days", number="2")
    stage.say("", "The ice house stands alone by the lake. The snow before its door is trampled.")
    stage.act("", "call", who="Ace", skill="notice", why="the trampled snow")
    stage.act("Ace", "roll", "2 4 3")
    stage.act("Zee", "roll", "1 2", skill="sneak", difficulty="easy")


def _study(stage: Stage) -> None:
    """Brann's spells, a bomb for Zee, and a project for Ace that two days will not finish."""
    stage.buy("Brann", "formula:10:burst")
    stage.act("Brann", "save_spell", spell="bolt", name="Ember")
    stage.act("Brann", "save_spell", spell="bolt", shapes="burst", name="Bonfire")
    stage.act("Brann", "save_spell", spell="mend", name="Warm Hands")
    stage.grant("Zee", "bomb")
    stage.grant("Ace", "plan_pistol", "clockwork_parts", *["metal_rod"] * 3, *["metal_plate"] * 2)
    stage.act("Ace", "build", blueprint="flintlock_blueprint")


def _ferry(stage: Stage) -> None:
    """A scene by post, with a contest of Guile in it."""
    about = "Smoke, wet wool and **no boats**. The ferryman has not crossed since the ice sang."
    stage.open_scene("The ferryman’s hut", about, ["Zee", "Ace", "Brann"])
    stage.pin("The ferryman’s tally", "Three sledges went north. *One* came back.", shared=True)
    stage.pin("What he knows", "He sold the route to the poacher.", shared=False)
    stage.say("", "He looks at your boots, then at the door, and goes on mending a net.")
    stage.say("Brann", "“That leg is healing well. I would hate to think I had wasted the thread.”")
    stage.prepare_contest("Words with the ferryman", "guile", "He names the buyer.", "You leave.")
    stage.step("", "add_characters", who="Brann")
    stage.step("", "add_foes", foe="bandit", name="Ferryman")
    stage.step("", "start")
    stage.step("Brann", "press", "2 2 2 5 4 6", target="Ferryman", skill="charm")
    stage.step("Ferryman", "concede")
    stage.step("", "end")
    stage.say("", "“[[Captain Orlov]],” he says. “Try [[the ice house]]. I never told you.”")
    stage.scene = None


def _learn(stage: Stage, world: World) -> None:
    world.tick("Find who buys the coal", "Get a name from [[the ferryman]]")
    for title in ("The ice house", "Captain Orlov", "A scorched receipt"):
        world.reveal(title)
    world.tell_first_secret("Captain Orlov", stage.player("Brann"))
    world.note(stage.player("Ace"), "Captain Orlov", "Left-handed? Look at [[a scorched receipt]].")


def _ambush(stage: Stage) -> None:
    step = stage.step
    stage.prepare("Ambush at the ice house", ready_maps()["ice_house"][1])
    for name, square in (("Zee", "A5"), ("Ace", "A6"), ("Brann", "A7")):
        step("", "add_characters", who=name, square=square)
    step("", "add_foes", foe="ice_bear", square="N3")
    step("", "add_foes", foe="thug", count="2", square="L5")
    step("", "explore")
    for name, square in (("Zee", "D5"), ("Ace", "C7"), ("Brann", "E9")):
        step(name, "walk", square=square)
    step("", "add_foes", foe="dire_wolf", square="M8")
    step("", "add_foes", foe="wolf", square="N8")
    step("", "add_foes", foe="poacher", square="J4")
    step("", "add_foes", foe="dire_wolf", name="Pale Stalker", square="O11", hidden="yes")
    step("Dire Wolf", "open")
    step("", "start", "2 6", foes="Dire Wolf,Wolf,Poacher,Pale Stalker")

    step("Ace", "walk", square="D7")
    step("Ace", "attack", "5 6", target="Poacher")
    step("Pale Stalker", "end_turn")
    step("Dire Wolf", "walk", square="G6")
    step("Dire Wolf", "dodge")
    step("Wolf", "walk", square="I9")
    step("Wolf", "end_turn")
    step("Poacher", "crouch")
    step("Poacher", "attack", "3 2 2 6 5 3", target="Zee")
    step("Zee", "walk", square="F6")
    step("Zee", "attack", "1 4 2 3 2 5 2", target="Dire Wolf")
    step("Brann", "defend")
    step("Brann", "end_turn")

    step("Ace", "walk", square="C6")
    stage.undo("Ace")
    step("Ace", "reload")
    stage.say("Ace", "“Hold it off one breath longer. The powder’s nearly in.”")
    step("Pale Stalker", "end_turn")
    step("Dire Wolf", "attack", "6 3 4", target="Zee")
    step("Wolf", "walk", square="G9")
    step("Wolf", "end_turn")
    step("Poacher", "reload")
    step("Poacher", "attack", "2 3 4 3 1", target="Brann")
