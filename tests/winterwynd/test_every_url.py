"""Who can reach what. A new URL fails here until it has a row in the table."""

import re
from io import BytesIO
from urllib.parse import urlsplit

import pytest
from django.contrib import messages
from django.contrib.contenttypes.models import ContentType
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver, resolve

from campaigns.keys import new_key
from campaigns.models import Command, Invite, User
from campaigns.outbox import unsubscribing
from campaigns.services import campaigns, scenes, sessions
from campaigns.web import faces, links
from characters.services import profile, schemes, xp
from combat import states
from combat.services import maps
from tests.campaigns.covers import give_cover
from tests.campaigns.pages import tags
from tests.campaigns.posts import post_picture
from tests.cast import FIGHTER, account, client_for, picture_file, say
from tests.characters.doing import give_picture
from tests.clocks.doing import clock
from tests.combat.map_files import vtt
from tests.journal.people import person
from tests.journal.vaults import bring_in
from tests.journal.writing import write
from tests.winterwynd.valid_writes import valid_writes

# The stranger is signed in, and is the GM of another campaign.
PEOPLE = ("gm", "owner", "other", "stranger", "anonymous")

# ok: a page, or a redirect to one. in: sent to sign in. Each POST sends what `valid_writes` says.
# done: the write went through. no: it was refused. ask: it needs an answer first.
# form: the form came back with errors.
# A row without a method is a page that posts to itself; its GET is "ok" if its POST is let in.
# The GM cannot delete their account, since the campaign has no other GM.
TABLE = """
                                                             gm   owner other stranger anonymous
GET   /                                                      ok   ok    ok    ok       in
      /sign-in/                                              done done  done  done     done
POST  /sign-out/                                             in   in    in    in       in
      /sign-up/                                              404  404   404   404      404
      /first/{first}/                                        404  404   404   404      404
GET   /demo/{demo}/                                          ok   ok    ok    ok       ok
      /join/{invite}/                                        ok   ok    ok    done     done
GET   /join/{invite}/cover/                                  ok   ok    ok    ok       ok
GET   /looks/wolves/colours.css                              ok   ok    ok    ok       ok
GET   /looks/wolves/cover.svg                                ok   ok    ok    ok       ok
      /account/                                              done done  done  done     in
      /account/password/                                     done done  done  done     in
      /reset/                                                ok   ok    ok    ok       ok
      /reset/MQ/spent/                                       ok   ok    ok    ok       ok
      /unsubscribe/{unsubscribe}/                            done done  done  done     done
GET   /search/                                               ok   ok    ok    ok       in
GET   /progress/                                             ok   ok    ok    ok       in
      /new/                                                  done done  done  done     in

GET   {c}/                                                   ok   ok    ok    404      in
GET   {c}/stream/                                            ok   ok    ok    404      in
GET   {c}/log/                                               ok   ok    ok    404      in
GET   {c}/log/{line}/                                        ok   ok    ok    404      in
GET   {c}/log/{line}/scene/                                  ok   ok    ok    404      in
GET   {c}/log/{sketch}/picture/                              ok   ok    404   404      in
GET   {c}/search/                                            ok   ok    ok    404      in
POST  {c}/log/{roll}/undo/                                   done 403   403   404      in
POST  {c}/post/                                              done done  done  404      in
POST  {c}/view/                                              done done  done  404      in
GET   {c}/rules/                                             ok   ok    ok    404      in
GET   {c}/catalogue/weapons/                                 ok   ok    ok    404      in
GET   {c}/catalogue/foes/                                    ok   404   404   404      in
      {c}/catalogue/weapons/new/                             done 403   403   404      in
      {c}/catalogue/weapons/mace/                            done 403   403   404      in
GET   {c}/copies/weapons/                                    ok   403   403   404      in
POST  {c}/copies/weapons/mace/renew/                         done 403   403   404      in
POST  {c}/catalogue/foes/wolf/remove/                        done 403   403   404      in
      {c}/settings/                                          done 403   403   404      in
GET   {c}/cover/                                             ok   ok    ok    404      in
GET   {c}/people/                                            ok   ok    ok    404      in
POST  {c}/people/{owner}/role/                               done 403   403   404      in
POST  {c}/people/{owner}/remove/                             done done  403   404      in
POST  {c}/invites/                                           done 403   403   404      in
POST  {c}/invites/{invite}/revoke/                           done 403   403   404      in

GET   {c}/characters/                                        ok   ok    ok    404      in
POST  {c}/characters/new/                                    done done  done  404      in
GET   {c}/characters/{zee}/                                  ok   ok    ok    404      in
GET   {c}/characters/{foe}/                                  ok   404   404   404      in
POST  {c}/characters/{zee}/act/                              done done  403   404      in
POST  {c}/characters/{zee}/field/                            done done  403   404      in
GET   {c}/characters/{zee}/portrait/                         ok   ok    ok    404      in
POST  {c}/characters/{zee}/icon/                             done done  403   404      in
GET   {c}/faces/{face}                                       ok   404   404   404      in
POST  {c}/characters/{zee}/portrait/set/                     done done  403   404      in
GET   {c}/characters/{zee}/history/                          ok   ok    403   404      in
GET   {c}/characters/{zee}/advancement/                      ok   ok    403   404      in
POST  {c}/characters/{zee}/advancement/buy/                  done done  403   404      in
POST  {c}/characters/{zee}/advancement/undo/                 done done  403   404      in
GET   {c}/characters/{draft}/draft/                          ok   ok    404   404      in
POST  {c}/characters/{draft}/draft/save/                     done done  404   404      in
POST  {c}/characters/{draft}/draft/discard/                  done done  404   404      in
POST  {c}/characters/{draft}/approve/                        done 403   403   404      in
POST  {c}/characters/{draft}/return/                         done done  404   404      in
POST  {c}/characters/{zee}/hand/                             done 403   403   404      in
POST  {c}/characters/{zee}/retire/                           done 403   403   404      in
POST  {c}/party/act/                                         done 403   403   404      in
GET   {c}/calls/{call}/                                      ok   ok    404   404      in
POST  {c}/calls/{call}/withdraw/                             done 403   403   404      in
GET   {c}/shops/                                             ok   ok    ok    404      in
GET   {c}/shops/general/                                     ok   ok    ok    404      in
GET   {c}/shops/general/for/{zee}/                           ok   ok    404   404      in
GET   {c}/journal/{page}/shop/                               ok   ok    404   404      in
POST  {c}/journal/{place}/shop/new/                          done 403   403   404      in
GET   {c}/hoards/                                            ok   403   403   404      in
POST  {c}/hoards/new/                                        done 403   403   404      in
POST  {c}/xp/award/                                          done 403   403   404      in
POST  {c}/xp/claims/                                         done 403   403   404      in

GET   {c}/encounter/                                         ok   ok    ok    404      in
GET   {c}/encounters/                                        ok   ok    ok    404      in
GET   {c}/encounters/banners/                                ok   ok    ok    404      in
      {c}/encounters/new/                                    done 403   403   404      in
GET   {c}/encounters/{fight}/                                ok   ok    ok    404      in
GET   {c}/encounters/{fight}/stream/                         ok   ok    ok    404      in
POST  {c}/encounters/{fight}/act/                            done no    done  404      in
POST  {c}/encounters/{fight}/undo/                           done no    done  404      in
POST  {c}/encounters/{fight}/point/                          ok   ok    ok    404      in
GET   {c}/encounters/{fight}/measure/?from=A1&to=B2          ok   ok    ok    404      in
POST  {c}/encounters/{fight}/afterwards/                     done 403   403   404      in

POST  {c}/encounters/{fight}/suggested/                      done 403   403   404      in
GET   {c}/encounters/{fight}/forecast/                       ok   403   403   404      in
POST  {c}/encounters/{fight}/field/                          done 403   403   404      in
      {c}/encounters/{fight}/foe/                            done 403   403   404      in
POST  {c}/encounters/{fight}/duplicate/                      done 403   403   404      in
POST  {c}/encounters/{fight}/archive/                        done 403   403   404      in
POST  {c}/encounters/{fight}/keep-map/                       done 403   403   404      in
GET   {c}/encounters/{fight}/picture/?tile=0-0               ok   ok    ok    404      in
GET   {c}/encounters/{fight}/way/?square=B2                  ok   ok    ok    404      in
GET   {c}/encounters/{fight}/summary/                        ok   ok    ok    404      in
GET   {c}/encounters/{fight}/replay/                         ok   ok    ok    404      in
GET   {c}/maps/                                              ok   403   403   404      in
      {c}/maps/new/                                          done 403   403   404      in
POST  {c}/maps/import/                                       done 403   403   404      in
GET   {c}/maps/{map}/                                        ok   403   403   404      in
POST  {c}/maps/{map}/edit/                                   done 403   403   404      in
POST  {c}/maps/{map}/undo/                                   done 403   403   404      in
POST  {c}/maps/{map}/field/                                  done 403   403   404      in
POST  {c}/maps/{map}/duplicate/                              done 403   403   404      in
POST  {c}/maps/{map}/archive/                                done 403   403   404      in
POST  {c}/maps/{preview}/portals/                            done 403   403   404      in
POST  {c}/maps/{preview}/discard/                            done 403   403   404      in
GET   {c}/maps/{map}/picture/?tile=0-0                       ok   403   403   404      in
POST  {c}/maps/{map}/picture/set/                            done 403   403   404      in
GET   {c}/spreadsheets/weapons/                              ok   403   403   404      in
      {c}/spreadsheets/weapons/import/                       done 403   403   404      in
POST  {c}/encounters/{fight}/order/                          done done  no    404      in
POST  {c}/encounters/{fight}/foes-play/                      done 403   403   404      in
POST  {c}/encounters/{fight}/turn-time/                      done 403   403   404      in
POST  {c}/encounters/{fight}/resume/                         done 403   403   404      in
GET   {c}/post/names/?scene={scene}                          ok   ok    404   404      in
POST  {c}/post/preview/                                      ok   ok    ok    404      in
POST  {c}/log/{line}/edit/                                   no   done  no    404      in
POST  {c}/roll-in/                                           done done  done  404      in
GET   {c}/scenes/                                            ok   ok    ok    404      in
      {c}/scenes/new/                                        done 403   403   404      in
GET   {c}/scenes/{scene}/                                    ok   ok    404   404      in
GET   {c}/scenes/{scene}/story/                              ok   ok    404   404      in
      {c}/scenes/{scene}/edit/                               done 403   403   404      in
POST  {c}/scenes/{scene}/follow/                             done done  404   404      in
POST  {c}/scenes/{scene}/conclude/                           done 403   403   404      in
      {c}/scenes/{scene}/pins/new/                           done 403   403   404      in
      {c}/scenes/{scene}/pins/{pin}/                         done 403   403   404      in
POST  {c}/scenes/{scene}/pins/{pin}/archive/                 done 403   403   404      in
GET   {c}/scenes/{scene}/pins/{pin}/picture/                 ok   ok    404   404      in
GET   {c}/scenes/{scene}/pins/{pin}/page/                    ok   ok    404   404      in

POST  {c}/sessions/plan/                                     done 403   403   404      in
POST  {c}/sessions/start/                                    done 403   403   404      in
POST  {c}/sessions/1/end/                                    done 403   403   404      in
POST  {c}/sessions/1/reopen/                                 done 403   403   404      in
POST  {c}/sessions/1/award/                                  done 403   403   404      in
GET   {c}/sessions/1/recap/                                  ok   ok    ok    404      in
GET   {c}/sessions/1/highlights/                             ok   ok    ok    404      in

GET   {c}/clocks/                                            ok   ok    ok    404      in
GET   {c}/clocks/?scheme={scheme}                            ok   ok    ok    404      in
      {c}/clocks/new/                                        done 403   403   404      in
      {c}/clocks/{clock}/                                    done 403   403   404      in
POST  {c}/clocks/{clock}/fill/                               done 403   403   404      in
POST  {c}/clocks/{clock}/archive/                            done 403   403   404      in
POST  {c}/characters/{zee}/scheme/                           no   done  403   404      in
POST  {c}/schemes/{scheme}/accept/                           done 403   403   404      in
POST  {c}/schemes/{scheme}/decline/                          done 403   403   404      in
POST  {c}/schemes/{scheme}/end/                              done done  404   404      in

GET   {c}/journal/                                           ok   ok    ok    404      in
      {c}/journal/new/                                       done done  done  404      in
      {c}/journal/import/                                    done 403   403   404      in
GET   {c}/journal/download/                                  ok   ok    ok    404      in
POST  {c}/journal/preview/                                   ok   ok    ok    404      in
GET   {c}/journal/titles/                                    ok   ok    ok    404      in
GET   {c}/journal/{page}/                                    ok   ok    404   404      in
      {c}/journal/{page}/edit/                               done 403   404   404      in
GET   {c}/journal/{page}/history/                            ok   ok    404   404      in
GET   {c}/journal/{page}/posts/                              ok   ok    404   404      in
GET   {c}/journal/{page}/picture/                            ok   ok    404   404      in
GET   {c}/journal/{inn}/pictures/{sign}/                     ok   404   404   404      in
GET   {c}/journal/{page}/shown/                              204  ok    404   404      in
GET   {c}/journal/{person}/sheet/                            ok   403   403   404      in
      {c}/journal/{stranger}/sheet/new/                      done 403   403   404      in
POST  {c}/journal/{person}/sheet/remove/                     done 403   403   404      in
GET   {c}/journal/{person}/sheet/map/                        ok   403   403   404      in
GET   {c}/journal/{page}/encounters/                         ok   ok    404   404      in
POST  {c}/journal/{place}/hold/                              done 403   403   404      in
POST  {c}/journal/{page}/tick/                               done no    404   404      in
POST  {c}/journal/{page}/restore/                            done no    404   404      in
POST  {c}/journal/{page}/archive/                            done no    404   404      in
POST  {c}/journal/{page}/note/                               done done  404   404      in
POST  {c}/journal/{page}/marker/                             done 403   403   404      in
POST  {c}/journal/{page}/reveal/                             done 403   403   404      in
POST  {c}/journal/{page}/show/                               done 403   403   404      in
GET   {c}/notices/                                           ok   ok    ok    404      in
GET   {c}/notices/count/                                     ok   ok    ok    404      in
POST  {c}/notices/choose/                                    done done  done  404      in
POST  {c}/notices/dismiss/                                   done done  done  404      in
POST  {c}/notices/webhook/                                   done 403   403   404      in
      /import/                                               done done  done  done     in
      /account/delete/                                       form done  done  done     in
GET   {c}/export/                                            ok   403   403   404      in
GET   {c}/story/                                             ok   ok    ok    404      in
POST  {c}/archive/                                           done 403   403   404      in
POST  {c}/delete/                                            done 403   403   404      in
GET   {c}/characters/{zee}/export/                           ok   ok    403   404      in
POST  {c}/characters/import/                                 done 403   403   404      in
GET   /admin/                                                ok   403   403   ok       in
GET   /admin/login/                                          in   403   403   in       in
POST  /admin/logout/                                         in   403   403   in       in
GET   /admin/password_change/                                ok   403   403   ok       in
GET   /admin/password_change/done/                           ok   403   403   ok       in
GET   /admin/jsi18n/                                         ok   403   403   ok       in
GET   /admin/autocomplete/?{characters}                      ok   403   403   ok       in
GET   /admin/autocomplete/?{accounts}                        403  403   403   403      in
GET   /admin/characters/                                     ok   403   403   ok       in
GET   /admin/r/{invite_row}/                                 404  403   403   404      in

GET   /admin/campaigns/user/                                 403  403   403   403      in
      /admin/campaigns/user/add/                             403  403   403   403      in
GET   /admin/campaigns/user/{user}/                          403  403   403   403      in
      /admin/campaigns/user/{user}/change/                   403  403   403   403      in
      /admin/campaigns/user/{user}/password/                 403  403   403   403      in
GET   /admin/campaigns/user/{user}/history/                  403  403   403   403      in
      /admin/campaigns/user/{user}/delete/                   403  403   403   403      in

GET   /admin/campaigns/campaign/                             ok   403   403   ok       in
      /admin/campaigns/campaign/add/                         403  403   403   403      in
GET   /admin/campaigns/campaign/{campaign}/                  ok   403   403   404      in
GET   /admin/campaigns/campaign/{campaign}/change/           ok   403   403   404      in
GET   /admin/campaigns/campaign/%00/change/                  404  403   403   404      in
GET   /admin/campaigns/campaign/{campaign}/audit/            ok   403   403   404      in
GET   /admin/campaigns/campaign/{campaign}/history/          ok   403   403   404      in
      /admin/campaigns/campaign/{campaign}/delete/           403  403   403   404      in

GET   /admin/characters/character/                           ok   403   403   ok       in
      /admin/characters/character/add/                       403  403   403   403      in
GET   /admin/characters/character/{character}/               ok   403   403   404      in
GET   /admin/characters/character/{character}/change/        ok   403   403   404      in
POST  /admin/characters/character/{character}/change/        403  403   403   404      in
GET   /admin/characters/character/{character}/history/       ok   403   403   404      in
      /admin/characters/character/{character}/delete/        403  403   403   404      in

GET   /admin/characters/sheetchange/                         ok   403   403   ok       in
      /admin/characters/sheetchange/add/                     403  403   403   403      in
GET   /admin/characters/sheetchange/{change}/                ok   403   403   404      in
GET   /admin/characters/sheetchange/{change}/change/         ok   403   403   404      in
POST  /admin/characters/sheetchange/{change}/change/         403  403   403   404      in
GET   /admin/characters/sheetchange/{change}/history/        ok   403   403   404      in
      /admin/characters/sheetchange/{change}/delete/         403  403   403   404      in

GET   /admin/characters/xpentry/                             ok   403   403   ok       in
GET   /admin/characters/xpentry/export/                      ok   403   403   ok       in
      /admin/characters/xpentry/add/                         done 403   403   form     in
GET   /admin/characters/xpentry/{entry}/                     ok   403   403   404      in
GET   /admin/characters/xpentry/{entry}/change/              ok   403   403   404      in
POST  /admin/characters/xpentry/{entry}/change/              403  403   403   404      in
      /admin/characters/xpentry/{entry}/reverse/             done 403   403   404      in
GET   /admin/characters/xpentry/{entry}/history/             ok   403   403   404      in
      /admin/characters/xpentry/{entry}/delete/              403  403   403   404      in
"""
ROWS = [
    (line[:6].strip(), *line[6:].split()) for line in TABLE.strip("\n").splitlines()[1:] if line
]
REACHED = ("ok", "done", "no", "ask", "form")
CHANGE = re.compile(r'(INSERT.* INTO|UPDATE|DELETE FROM) "(campaigns|characters|combat)_')
READING = re.compile(r'campaigns_bookmark|^UPDATE "campaigns_notice" SET "waiting" = %s WHERE')


@pytest.fixture
def rows(cast):
    """The table, with the keys of a campaign in mid-fight filled in."""
    sessions.start(cast.gm)
    profile.set_portrait(cast.owner, cast.zee, SimpleUploadedFile("zee.png", picture_file((8, 8))))
    xp.award(cast.gm, [cast.zee], "strength", 3, "Dug Zee out")
    cast.act(cast.owner, cast.zee, "roll", "6 6 6", skill="jump", difficulty="normal")
    roll = cast.owner.commands.latest("sequence")
    cast.for_party("call", who=cast.zee.key, skill="notice")
    battle_map = maps.import_file(cast.gm, "Lake", BytesIO(picture_file((700, 560))))
    fight, invite = (
        cast.fight(board=states.board_of(battle_map.geometry_id)),
        cast.campaign.invites.get(),
    )
    scene = scenes.save(cast.gm, None, "Cellar", cast=[cast.owner], cast_only=True)
    pin = scenes.save_pin(
        cast.gm, scene, None, "Plan", "- [ ] Dig", BytesIO(picture_file((8, 8))), shared=True
    )
    vault = {"Inn.md": "%%![[sign.png]]%%", "sign.png": picture_file((8, 8))}
    inn = bring_in(cast.gm, vault)["Inn"]
    give_picture(cast, "wolf")
    give_cover(cast)
    autocomplete = "app_label={}&model_name={}&field_name={}".format
    keys = {
        "c": f"/c/{cast.gm.campaign_id}",
        "campaign": cast.gm.campaign_id,
        "first": links.first_account_path().split("/")[2],
        "demo": links.demo_path(User.objects.create_user("Demo", is_demo=True)).split("/")[2],
        "invite": invite.token,
        "invite_row": f"{ContentType.objects.get_for_model(Invite).pk}/{invite.pk}",
        "line": say(cast.owner, "Hello."),
        "sketch": post_picture(cast.owner, scene),
        "roll": roll.key,
        "call": cast.zee.called_tests.get().key,
        "unsubscribe": unsubscribing.path(cast.owner).split("/")[2],
        "owner": cast.owner.key,
        "user": cast.owner.user_id,
        "zee": cast.zee.key,
        "character": cast.zee.pk,
        "draft": cast.draft(cast.owner, "Unfinished", FIGHTER).key,
        "foe": fight.key("Bandit"),
        "fight": fight.encounter.key,
        "face": faces.of_bestiary(cast.gm)["wolf"].picture.partition("/faces/")[2],
        "map": battle_map.key,
        "preview": maps.import_file(cast.gm, "Mill", BytesIO(vtt())).key,
        "scene": scene.key,
        "pin": pin.key,
        "inn": inn.key,
        "sign": inn.illustrations.get().key,
        "page": pin.page.key,
        "person": person(cast, "Orlov")[0].key,
        "stranger": write(cast.gm, "Ferryman", kind="person").key,
        "place": write(cast.gm, "Ice house", kind="place").key,
        "clock": clock(cast, page=pin.page.key, shown=True).key,
        "scheme": schemes.propose(cast.owner, cast.zee, "Tunnel out").key,
        "change": cast.zee.changes.latest("id").pk,
        "entry": cast.zee.xp_entries.get().pk,
        "characters": autocomplete("characters", "xpentry", "character"),
        "accounts": autocomplete("campaigns", "membership", "user"),
    }
    return [(method, url.format(**keys), outcomes) for method, url, *outcomes in ROWS]


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route


def visit(client, method, url, sent=dict):
    """Leaves no trace, so that each row meets the same campaign and the same session."""
    cookies = {name: morsel.value for name, morsel in client.cookies.items()}
    statements = []

    def note(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    with transaction.atomic():
        data = {"once": new_key(), **(sent() if callable(sent) else sent)}
        commands = Command.objects.count()
        with connection.execute_wrapper(note):
            response = client.post(url, data) if method == "POST" else client.get(url)
        while url.startswith("/admin/") and response.get("Location", "").startswith("/admin/"):
            response = client.get(response["Location"])
        response.wrote = Command.objects.count() != commands
        # Not every write is a command: a new password is none.
        changes = [sql for sql in statements if CHANGE.match(sql) and "campaigns_ring" not in sql]
        response.changed = bool(changes)
        # Reading must not wait for SQLite's lock. `bookmarks` has its own way round that.
        if method == "GET" and not url.startswith("/demo/"):
            assert [sql for sql in changes if not READING.search(sql)] == [], url
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.load(cookies)
    return response


def outcome(method, response):
    if response.get("Location", "").startswith("/sign-in/"):
        return "in"
    if response.status_code == 409:
        return "ask"
    if response.status_code not in (200, 302):
        return str(response.status_code)
    # A refusal redirects just as a success does. Only its message tells them apart.
    if any(each.level == messages.ERROR for each in messages.get_messages(response.wsgi_request)):
        return "no"
    if method == "GET":
        return "ok"
    if re.search(r'class="error(list|note)?\b', response.text):
        return "form"
    return "done" if response.changed else "ok"


def inline_code(response):
    if (
        not response.get("Content-Type", "").startswith("text/html")
        or "Content-Disposition" in response
    ):
        return []
    return [
        (tag, attrs)
        for tag, attrs in tags(response)
        if tag == "style"
        or (tag == "script" and not re.match("/[a-z]", attrs.get("src", "")))
        or any(re.match("style$|on|hx-on", name) for name in attrs)
        or (attrs.get("href") or "").startswith("javascript:")
    ]


def test_the_table_knows_every_url(rows):
    known = {resolve(urlsplit(url).path).route for _, url, _ in rows}
    assert set(routes(get_resolver().url_patterns)) == known


@pytest.fixture
def writes(cast, rows, discord, settings):
    """What to send, by the URL as `rows` has filled it in."""
    settings.WEBHOOK_HOSTS = [discord.host]
    filled = {blank[1]: row[1] for blank, row in zip(ROWS, rows, strict=True)}
    return {filled[url]: sent for url, sent in valid_writes(cast, discord.url).items()}


def test_every_write_that_someone_can_reach_has_valid_data(rows, writes):
    reached = {url for method, url, said in rows if method != "GET" and set(said) & set(REACHED)}
    assert reached - writes.keys() == set()


@pytest.mark.parametrize(
    "person", [pytest.param("gm", marks=pytest.mark.both_databases), *PEOPLE[1:]]
)
@pytest.mark.slow
def test_everyone_gets_what_the_table_says(cast, rows, writes, person):
    if person == "stranger":
        client = client_for(campaigns.create_campaign(account("Far"), "Thaw", cast.game.key))
    else:
        client = Client() if person == "anonymous" else client_for(getattr(cast, person))

    def attempt(method, url, sent=dict):
        response = visit(client, method, url, sent)
        result = outcome(method, response)
        policy = response["Content-Security-Policy"]
        assert policy.startswith("default-src 'self';")
        assert "unsafe" not in policy
        assert inline_code(response) == [], url
        # Deleting an account is a write, and ends at the sign-in page.
        if result == "in" and url == "/account/delete/" and response.changed:
            result = "done"
        if result != "done":
            assert not response.wrote, url
        if person in ("stranger", "anonymous") and not url.startswith("/join/"):
            assert not re.search(r"\b(Frost|Zee|Robin|Keeper)\b", response.text), url
        return result

    got, expected = {}, {}
    for method, url, outcomes in rows:
        said = outcomes[PEOPLE.index(person)]
        door = "ok" if said in REACHED else said
        if method != "POST":
            got["GET", url], expected["GET", url] = attempt("GET", url), door
        if method != "GET":
            got["POST", url] = attempt("POST", url, writes.get(url, {}))
            expected["POST", url] = said
            # An empty form meets the same door, and breaks nothing behind it.
            if writes.get(url):
                empty = attempt("POST", url)
                got["empty", url] = "ok" if empty in REACHED else empty
                expected["empty", url] = door
    assert got == expected


def test_a_refusal_a_question_and_a_faulty_form_are_told_apart(cast):
    gm = client_for(cast.gm)
    urls = {
        "done": cast.url("invite"),
        "no": cast.url("map-import"),
        "ask": cast.url("catalogue-remove", "weapons", "mace"),
        "form": cast.url("scene-new"),
    }
    assert [outcome("POST", visit(gm, "POST", url)) for url in urls.values()] == list(urls)


def test_writes_need_post_and_a_csrf_token(cast, rows):
    gm, forger = client_for(cast.gm), client_for(cast.gm, enforce_csrf_checks=True)
    pages = {url for method, url, _ in rows if method == "GET"}
    for method, url, _ in rows:
        if method == "POST" and url not in pages:
            assert gm.get(url).status_code == 405, url
        # A mail program posts to that one, and has only the link.
        if method != "GET" and not url.startswith("/unsubscribe/"):
            assert "too old to trust" in forger.post(url).text, url


def test_the_operators_pages_have_no_inline_code(cast, rows):
    client = client_for(User.objects.create_superuser("Operator"))
    urls = [url for _, url, _ in rows if "/user/" in url and not url.endswith("/delete/")]
    responses = [visit(client, "GET", url) for url in urls]
    assert {response.status_code for response in responses} == {200}
    assert [code for response in responses for code in inline_code(response)] == []
