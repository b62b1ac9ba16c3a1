"""The page that a stream or a reply carries is the one that its viewer's own GET would give."""

import asyncio
import json
import random
import re
from contextlib import nullcontext

import pytest
from django.contrib.sessions.models import Session
from django.test import RequestFactory

from campaigns.live import pushing
from campaigns.live.differences import Differences
from campaigns.live.hub import Listener
from campaigns.live.stream import NOTE
from campaigns.services import members, scenes
from combat.services import encounters, preparing
from combat.views import encounter as views
from rules.dice import SeededDice
from rules.games import GAMES
from rules.grid import Board
from rules.refusal import Refusal
from tests.cast import client_for, say
from tests.characters.doing import give_picture
from tests.combat.test_every_game import fighting, seated
from tests.combat.test_page_cache import keyless, random_step, uncached


class OpenPage:
    """A member's browser, with the stream of an encounter."""

    def __init__(self, member, encounter):
        self.client, self.url = client_for(member), encounter.get_absolute_url()
        request = RequestFactory().get(f"{self.url}stream/")
        request.user, request.session, request.scope = (
            member.user,
            self.client.session,
            {NOTE: None},
        )
        views.stream(request, member.campaign_id, encounter.key)
        self.listener, self.differences, self.lines = request.scope[NOTE], Differences(), []

    def take(self):
        """As static/js/live.js does."""
        self.sent = json.dumps(self.differences.of(self.listener.news))
        runs = (
            [p] if isinstance(p, str) else self.lines[p[0] : sum(p)] for p in json.loads(self.sent)
        )
        self.lines = [line for run in runs for line in run]
        return "\n".join(self.lines)


def push(*pages):
    pushing.draw_all([each.listener for each in pages], lambda show, html: show(html))
    return [each.take() for each in pages]


@pytest.mark.parametrize("game", GAMES)
def test_after_any_step_the_pushed_page_equals_that_viewers_own_get(db, game):
    cast, chance, dice = seated(game), random.Random(game), SeededDice(game)
    for key in list(cast.game.catalogue["foes"])[:4]:
        give_picture(cast, key)
    fight = fighting(cast, Board.blank(4, 3))
    pages = [OpenPage(each, fight.encounter) for each in (cast.owner, cast.other, cast.gm)]
    deeds = [
        *[lambda: random_step(cast, fight, chance, dice)] * 6,
        lambda: encounters.play_suggested(cast.gm, fight.encounter, dice=dice),
        fight.undo,
        lambda: say(cast.owner, "Psst", whisper_to=cast.gm),
        lambda: members.choose_view(cast.other, advanced=False),
    ]
    chance.shuffle(deeds)
    compared = 0
    for deed in deeds:
        try:
            deed()
        except Refusal:
            continue
        for page, html in zip(pages, push(*pages), strict=True):
            if not html:
                # Only a GET reads the whisper, and from then on the page is pushed again.
                assert "Psst" in page.client.get(page.url).text
                (html,) = push(page)
            assert keyless(html) == uncached(page.client, page.url)
        compared += 1
    assert compared >= 8


def test_a_push_reads_nothing_for_someone_who_may_be_away(cast):
    page = OpenPage(cast.owner, cast.fight().encounter)
    say(cast.gm, "@Zee, beware")
    assert push(page) == [""]
    assert cast.owner.notices.filter(waiting=True).exists()

    assert "<title>(1)" not in page.client.get(page.url).text
    assert keyless(push(page)[0]) == uncached(page.client, page.url)


def test_a_step_sends_a_small_part_of_the_page(cast):
    fight = cast.fight()
    page = OpenPage(cast.other, fight.encounter)
    fight.step(cast.other, "Ace", "end_turn")
    push(page)
    fight.step(cast.owner, "Zee", "walk", square="C4")
    (html,) = push(page)
    assert "walks to C4" in page.sent
    assert len(page.sent) < len(html) / 4


def test_a_writes_reply_carries_the_actors_page_only_if_their_script_asks(cast):
    fight, client = cast.fight(), client_for(cast.other)

    def act(headers, **form):
        form |= {"actor": cast.ace.key, "seen": fight.seen(cast.other)}
        reply = client.post(f"{fight.url}act/", form, headers={"HX-Request": "true", **headers})
        return re.findall('<template id="new-page">(.*)</template>$', reply.text, re.DOTALL)

    assert act({}, do="crouch") == []
    (html,) = act({"X-Page": fight.url}, do="end_turn")
    assert keyless(html) == uncached(client, fight.url)


def sign_out(cast, page):
    Session.objects.filter(pk=page.client.session.session_key).delete()


def change_password(cast, page):
    cast.owner.user.set_password("another")
    cast.owner.user.save()


def deactivate(cast, page):
    cast.owner.user.is_active = False
    cast.owner.user.save()


def leave(cast, page):
    members.remove(cast.gm, cast.owner.key)


def leave_the_cast(cast, page):
    scenes.save(cast.gm, page.scene, "Cellar", cast=[cast.other], cast_only=True)


@pytest.mark.parametrize("change", [sign_out, change_password, deactivate, leave, leave_the_cast])
def test_nothing_is_pushed_to_someone_who_may_no_longer_read_it(cast, change):
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.owner, cast.other], cast_only=True)
    encounter = preparing.create(cast.gm, "Rats", None, scene=cellar)
    for action, args in [
        ("add_characters", {"who": cast.ace.key}),
        ("add_foes", {}),
        ("start", {}),
    ]:
        encounters.act(cast.gm, encounter, action, "", args, dice=SeededDice(0))
    gone, stays = (OpenPage(each, encounter) for each in (cast.owner, cast.other))
    gone.scene = cellar
    assert all(push(gone, stays))
    change(cast, gone)
    assert [bool(html) for html in push(gone, stays)] == [False, True]


def test_changes_that_come_while_pages_wait_are_drawn_once():
    async def play():
        drawn, go_on = [], asyncio.Event()

        async def in_a_thread(work, listeners, soon):
            drawn.append([each.member for each in listeners])
            await go_on.wait()

        pusher = pushing.Pusher(lambda campaign: nullcontext(), in_a_thread)
        gm, player = Listener("c", "gm", 1, is_gm=True), Listener("c", "player", 2, is_gm=False)
        pusher.add(gm)
        await asyncio.sleep(0)
        for listener in [gm, player] * 20:
            pusher.add(listener)
        go_on.set()
        await pusher.tasks["c"]
        return drawn, pusher.tasks

    assert asyncio.run(play()) == ([["gm"], ["player", "gm"]], {})
