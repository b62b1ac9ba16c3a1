"""Random play with shops, a hoard and someone to pay."""

from dataclasses import replace

import pytest

from rules.engine import Play
from rules.games import GAMES
from rules.gear import shopping, trading
from rules.gear.stores import GENERAL, Hoard, Payee, Shop, general_shop
from tests.rules.test_contract import Resting, play_out, plays

pytestmark = pytest.mark.parametrize("key", GAMES)


class Trading(Resting):
    def __init__(self, key, random):
        super().__init__(key, random)
        empty, self.actions = self.game.empty_sheet(), trading.ACTIONS
        stores = {
            GENERAL: general_shop(empty),
            "market": Shop("Xyzzy", empty, is_known=False),
            "box": Hoard("Xyzzy", empty),
            "fence": Payee("Fence", empty, told_as="a stranger", purse="foe"),
        }
        self.state = replace(self.state, actors={**self.state.actors, **stores})

    def someone(self):
        return self.random.choice(["p1", "p2", ""]), self.random.random() < 0.7

    def weight(self, offer):
        return {"buy": 6, "add_wares": 3, "discard_hoard": 0.2}.get(offer.key, 1)

    def answer(self, intent, offer, name):
        if intent.action == "buy" and self.random.random() < 0.5:
            return self.offer(replace(intent, args={"shop": "market"}))
        return super().answer(intent, offer, name)

    def check(self, before, intent, outcome):
        super().check(before, intent, outcome)
        assert all(actor.sheet.money >= 0 for actor in self.state.actors.values())
        assert not any("Xyzzy" in repr(event) for event in outcome.public_events)
        for each in shopping.listings(Play(self.game, self.state, actor="p1"), "market"):
            assert each.left is None or each.left >= 0
            assert 0 < each.price <= each.full_price or not each.full_price


@plays(4)
def test_random_trade_keeps_the_contract(key, random):
    play_out(Trading(key, random), 60)
