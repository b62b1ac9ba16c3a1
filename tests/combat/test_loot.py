import pytest

from characters.services import undo
from combat.services import encounters
from rules.dice import SeededDice
from rules.refusal import Refusal
from tests.cast import client_for, send


def loot(cast, fight, **args):
    sent = {f"arg-{name}": value for name, value in args.items()}
    return send(client_for(cast.gm), f"{fight.url}afterwards/", do="loot", **sent)


def test_all_of_it_is_the_gear_of_the_beaten_enemies_alone(cast):
    fight = cast.fight(start=False)
    others = {
        "Fallen": {},
        "Runner": {"square": "J8"},
        "Lurker": {"hidden": "yes"},
        "Friend": {"side": "party"},
        "Winner": {},
    }
    for name, args in others.items():
        fight.step(cast.gm, "", "add_foes", foe="bandit", name=name, **args)
    encounters.act(cast.gm, fight.encounter, "start", dice=SeededDice(0))
    fight.step(cast.gm, "Bandit", "surrender")
    fight.step(cast.gm, "Runner", "flee")
    for name in ("Fallen", "Lurker", "Friend"):
        fight.step(cast.gm, name, "set_damage", damage="20")
    fight.step(cast.gm, "", "end")

    page = client_for(cast.gm).get(f"{fight.url}?do=loot").text
    assert [name for name in ("Bandit", *others) if f"from {name}</li>" in page] == [
        "Bandit",
        "Fallen",
    ]
    winner = f"{fight.key('Winner')}-hatchet"
    assert loot(cast, fight, which="some", loot=winner).status_code == 422
    assert loot(cast, fight, which="all").status_code == 200
    armed = [n for n in ("Bandit", *others) if "hatchet" in cast.sheet(fight.character(n)).items]
    assert armed == ["Runner", "Lurker", "Friend", "Winner"]
    assert "from Fallen" in cast.told(cast.owner)[-1]


def test_the_end_is_undone_only_once_the_loot_is_taken_back(cast):
    fight = cast.fight()
    fight.step(cast.gm, "Bandit", "surrender")
    before = fight.snapshot()
    fight.step(cast.gm, "", "end")
    loot(cast, fight, which="all")
    looting = cast.gm.commands.latest("sequence")
    with pytest.raises(Refusal, match="Bandit’s gear has been handed out"):
        fight.undo()
    undo.take_back(cast.gm, looting.key)
    fight.undo()
    assert fight.snapshot() == before


def test_a_party_that_lost_is_offered_no_gear(cast):
    fight = cast.fight(start=False)
    fight.step(cast.gm, "", "add_foes", foe="bandit", name="Fallen")
    encounters.act(cast.gm, fight.encounter, "start", dice=SeededDice(0))
    fight.step(cast.gm, "Fallen", "set_damage", damage="20")
    for name in ("Zee", "Ace"):
        fight.step(cast.gm, name, "surrender")
    fight.step(cast.gm, "", "end")
    assert "from Fallen" not in client_for(cast.gm).get(f"{fight.url}?do=loot").text
    assert loot(cast, fight, which="all").status_code == 422
