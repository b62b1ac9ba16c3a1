"""Clocks and schemes for tests, in either game."""

from campaigns.services import clocks
from campaigns.services.clocks import Setup
from characters.access import open_calls
from characters.services import schemes, undo
from combat.services import preparing
from rules.grid import Board
from tests.cast import Fight

# Whatever the sheet, these pass or fail the `TERMS`.
DICE = {
    "wolves": {"success": "1 1 1", "failure": "6 6 6"},
    "wynd": {"success": "6 6 6 5", "failure": "1"},
}
TERMS = {
    "wolves": {"skill": "notice", "difficulty": "normal"},
    "wynd": {"skill": "awareness", "difficulty": "other", "dl": "15"},
}


def clock(cast, name="Alarm", size=4, **setup):
    return clocks.save(cast.gm, "", Setup(name, size, **setup))


def filled(*rows):
    """What each holds, which its changes must add up to."""
    for each in rows:
        each.refresh_from_db()
        assert sum(each.changes.values_list("segments", flat=True)) == each.filled
    return [each.filled for each in rows]


def last(cast):
    return cast.campaign.commands.latest("sequence").key


def take_back(cast, key=""):
    undo.take_back(cast.gm, key or last(cast))


def pass_days(cast, number):
    cast.for_party("time", number=str(number))
    return last(cast)


def call(cast, success=None, failure=None, **args):
    tied = {"on_success": success, "on_failure": failure}
    tied = {name: each.key for name, each in tied.items() if each}
    cast.for_party("call", **{"who": cast.zee.key, **TERMS[cast.game.key], **tied, **args})


def roll(cast, result, character=None):
    """Answer the open call, with a result or with dice."""
    character = character or cast.zee
    test = open_calls().filter(character=character).first()
    faces = DICE[cast.game.key].get(result, result)
    cast.act(character.player, character, "roll", faces, call=test.key)
    return last(cast)


def scheme(cast, goal="Steal the ledger", **terms):
    proposed = schemes.propose(cast.owner, cast.zee, goal)
    sizes = {"progress": "4", "suspicion": "4"}
    schemes.accept(cast.gm, proposed.key, TERMS[cast.game.key] | sizes | terms)
    proposed.refresh_from_db()
    return proposed


def waiting(member):
    return list(member.notices.filter(waiting=True).values_list("text", flat=True))


def exploring(cast):
    visit = Fight(cast, preparing.create(cast.gm, "Yard", Board.blank(4, 3)))
    visit.step(cast.gm, "", "add_characters", who=cast.zee.key, square="A1")
    visit.step(cast.gm, "", "explore")
    return visit
