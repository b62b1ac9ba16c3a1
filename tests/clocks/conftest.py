import pytest

from campaigns.live import broadcast
from rules.games import GAMES
from tests.combat.test_every_game import seated


@pytest.fixture(params=GAMES)
def table(request, db):
    return seated(request.param)


@pytest.fixture
def wynd(db):
    return seated("wynd")


@pytest.fixture
def woken(monkeypatch):
    """Whether a member's open pages have been woken since this was last cleared."""

    class Woken(list):
        def __call__(self, member):
            return any(each.everyone or member.key in each.members for each in self)

    monkeypatch.setattr(broadcast, "send", (heard := Woken()).append)
    return heard
