"""The caches make pages quicker, and never different."""

import random
import re
import threading

import pytest

from campaigns.services import members, scenes
from campaigns.web import fragment_cache, page_cache
from characters import sheets
from characters.services import actions, profile
from combat.services import automatic, encounters
from rules import fight as fights
from rules.dice import SeededDice
from rules.engine import Intent
from rules.games import GAMES
from rules.grid import Board
from rules.refusal import Refusal
from tests.cast import client_for, say, send
from tests.combat.test_every_game import fighting, seated


def keyless(html):
    return re.sub(r'name="(once|csrfmiddlewaretoken)" value="\w+"', "", html)


def drawn(client, url):
    return keyless(client.get(url, headers={"HX-Request": "true"}).text)


def uncached(client, url):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(page_cache, "get_or_set", lambda campaign, key, work_out, **_: work_out())
        patch.setattr(fragment_cache, "_store", fragment_cache._Store(most_bytes=0))
        patch.setattr(sheets, "_last_read", {})
        return drawn(client, url)


def random_step(cast, fight, chance, dice):
    state = fight.state
    actor = chance.choice([state.fight.turn, *state.fight.keys])
    offers = [o for o in fights.offers(cast.game, state, actor, by_gm=True) if o.complete]
    likely = [each for each in offers if each.targets or each.key in ("hide", "hand_over", "fog")]
    picked = chance.choice([each for each in offers if each.key != "end"] + likely * 6)
    offer = fights.offer(cast.game, state, Intent(picked.key, actor, {}, by_gm=True))
    encounters.act(cast.gm, fight.encounter, offer.key, actor, offer.args, dice=dice)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_in_random_play_every_viewers_cached_page_equals_an_uncached_one(db, game):
    cast, chance, dice = seated(game), random.Random(game), SeededDice(game)
    fight = fighting(cast, Board.blank(4, 3))
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.owner], cast_only=True)
    deeds = [
        *[lambda: random_step(cast, fight, chance, dice)] * 4,
        lambda: encounters.play_suggested(cast.gm, fight.encounter, dice=dice),
        fight.undo,
        lambda: say(cast.owner, "Psst", whisper_to=cast.gm),
        lambda: say(cast.owner, "Down here", cellar),
        lambda: members.choose_view(cast.other, advanced=False),
        lambda: actions.act_on_party(cast.gm, "call", {"who": cast.ace.key}),
        lambda: actions.act(cast.gm, cast.zee, "roll", {"audience": "gm"}, dice=dice),
        lambda: automatic.set_order(cast.other, fight.encounter, cast.ace.key, "end turn"),
        lambda: profile.set_field(cast.owner, cast.zee, "name", "Zed", was="Zee"),
    ]
    chance.shuffle(deeds)
    gm = client_for(cast.gm)
    viewers = [(gm, ""), (gm, f"/as/{cast.other.key}")]
    viewers += [(client_for(each), "") for each in (cast.owner, cast.other)]
    pages = [fight.url, fight.url, cast.zee.get_absolute_url(), cast.url("table")]

    compared = 0
    for deed in deeds:
        try:
            deed()
        except Refusal:
            continue
        chance.shuffle(viewers)
        page = chance.choice(pages)
        # The first look at the table moves the reader's bookmark.
        for client, prefix in viewers if page == cast.url("table") else ():
            drawn(client, prefix + page)
        for client, prefix in viewers:
            assert drawn(client, prefix + page) == uncached(client, prefix + page)
        compared += 1
    assert compared >= 10


def test_a_write_neither_reads_the_cache_nor_fills_it(cast, monkeypatch):
    fight = cast.fight()
    monkeypatch.setattr(page_cache, "_cache_of", pytest.fail)
    form = {"do": "end_turn", "actor": cast.ace.key, "seen": fight.seen(cast.other)}
    assert send(client_for(cast.other), f"{fight.url}act/", **form).status_code == 200
    assert fight.turn == "Zee"


def test_a_page_waits_only_for_the_value_that_it_needs(cast):
    campaign, started, finish = cast.campaign, threading.Event(), threading.Event()

    def slowly():
        started.set()
        return finish.wait(10)

    def get(key, work_out):
        view = page_cache.middleware(lambda _: page_cache.get_or_set(campaign, key, work_out))
        return view(type("Request", (), {"method": "GET"}))

    slow = threading.Thread(target=get, args=("slow", slowly))
    slow.start()
    assert started.wait(10)
    assert get("other", slow.is_alive)
    finish.set()
    assert get("slow", pytest.fail) is True
    slow.join()
