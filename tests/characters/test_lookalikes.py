"""A copied blueprint and a made-up thing never turn into what they are named after."""

import pytest

from campaigns.services.commands import Question
from rules.refusal import Refusal
from tests.campaigns.pages import submit
from tests.cast import client_for, send
from tests.characters.doing import last_action, take_back


def grant(cast, thing):
    cast.act(cast.gm, cast.zee, "grant_item", thing=thing, why="Found")


def add_entry(cast, kind, **values):
    assert submit(client_for(cast.gm), cast.url("catalogue-new", kind), **values).status_code == 302


def held(cast, name):
    items = cast.sheet(cast.zee).items.values()
    return sorted((each.thing.price, each.quantity) for each in items if each.thing.name == name)


def test_a_copied_blueprint_stays_worthless_when_copies_are_brought_up_to_date(cast):
    grant(cast, "plan_arm")
    plan = cast.game.catalogue["blueprints"]["plan_arm"]
    (key,) = [k for k, item in cast.sheet(cast.zee).items.items() if item.thing == plan]
    cast.act(cast.owner, cast.zee, "copy", blueprint=key)
    cast.for_party("time", span="hours", number="2")
    send(client_for(cast.gm), cast.url("copies-renew", "blueprints", "plan_arm"))
    assert held(cast, plan.name) == [(0, 1), (plan.price, 1)]


def test_a_made_up_material_does_not_count_even_if_the_real_one_has_no_price(cast):
    add_entry(cast, "gear", name="Starmetal", price=0)
    plan = {"product": "clockwork_arm", "materials": "Starmetal 2", "skill": "forge", "price": 5}
    add_entry(cast, "blueprints", name="Star plan", **plan)
    grant(cast, "star_plan")
    cast.act(cast.owner, cast.zee, "custom", name="Starmetal", quantity="2")
    with pytest.raises(Refusal, match="Missing: Starmetal × 2"):
        cast.act(cast.owner, cast.zee, "build", blueprint="star_plan")
    for _ in range(2):
        grant(cast, "starmetal")
    cast.act(cast.owner, cast.zee, "build", blueprint="star_plan")
    assert [each.made_up for each in cast.sheet(cast.zee).items.values()].count(True) == 1


def test_an_undo_does_not_add_made_up_things_to_real_ones(cast):
    cast.act(cast.owner, cast.zee, "custom", name="Bomb", quantity="50")
    cast.act(cast.owner, cast.zee, "sell", item="bomb")
    discarded = last_action(cast)
    cast.act(cast.owner, cast.zee, "buy", thing="bomb")
    with pytest.raises(Question):
        take_back(cast, discarded)
    assert held(cast, "Bomb") == [(25, 1)]
