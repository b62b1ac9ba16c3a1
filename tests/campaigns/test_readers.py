"""Every write says who is told of it, and what follows from something is told to the same."""

import ast
import json
from pathlib import Path

import pytest

from campaigns.models import Command, Letter, Notice, User
from campaigns.services import notices, reveals, scenes
from campaigns.services.commands import Post
from characters.services import actions, lifecycle, xp
from combat.services import automatic, encounters, preparing
from rules.dice import SeededDice
from rules.games import GAMES
from rules.grid import Board
from tests.cast import Fight, client_for, say, script, send
from tests.clocks import doing as clocks
from tests.combat.test_every_game import seated
from tests.journal import writing as journal
from winterwynd.play import posting

ROOT = Path(__file__).parent.parent.parent
MARKER = "Xyzzy"
Kind = Command.Kind


def test_every_write_states_its_readers():
    calls = [
        (path.name, node.lineno, {each.arg for each in node.keywords})
        for app in ("campaigns", "characters", "combat", "winterwynd")
        for path in (ROOT / app).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("writing", "by_itself")
    ]
    assert len(calls) > 40
    assert [(name, line) for name, line, keywords in calls if "to" not in keywords] == []


@pytest.fixture(params=GAMES)
def table(request, db, settings):
    """Zee's player is in a closed scene. Ace's is not, and is told all that can be told."""
    settings.EMAIL_HOST = "mail.invalid"
    cast = seated(request.param)
    User.objects.update(discord_id="1" * 18)
    cast.cellar = scenes.save(
        cast.gm, None, f"{MARKER} cellar", MARKER, [cast.owner], cast_only=True
    )
    notices.set_webhook(cast.gm, "https://discord.com/api/webhooks/1/a", sends_log=True)
    Letter.objects.all().delete()
    cast.since = cast.campaign.last_sequence
    return cast


def kinds_run(cast):
    return set(
        cast.campaign.commands.filter(sequence__gt=cast.since).values_list("kind", flat=True)
    )


def assert_the_outsider_learns_nothing(cast):
    client, ace = client_for(cast.other), cast.ace.key
    names = [
        "table",
        "log",
        "scenes",
        "notices",
        "story",
        "characters",
        "encounters",
        "people",
        "journal",
        "clocks",
    ]
    urls = ["/", *map(cast.url, names), cast.zee.get_absolute_url()]
    urls += [cast.url(name, ace) for name in ("sheet", "sheet-history", "advancement")]
    assert [url for url in urls if MARKER in client.get(url).text] == []
    told = [line for line in cast.told(cast.other) if "joins" not in line]
    assert told == []
    assert not Notice.objects.filter(member=cast.other).exists()
    assert not Letter.objects.filter(channel="discord").exists()
    assert not Letter.objects.filter(notice__member=cast.other).exists()


def write(cast, member, text, scene, **fields):
    """A post as its form sends it. Returns the key of its last command."""
    posting.prepare(member, scene, {"text": text, **fields}).send("")
    return cast.campaign.commands.latest("sequence").key


def roll_until(cast, done, roll):
    for seed in range(60):
        roll(SeededDice(seed))
        if done():
            return
    pytest.fail("No roll came out as it was needed.")


def follow_up(cast, roll, *, rerolls=True):
    """Whatever can follow from a roll: a reroll, accepted and declined XP, a reversal, an undo."""
    gm, claims = client_for(cast.gm), cast.zee.xp_claims.filter(waiting=True)
    if cast.game.key == "wynd" and rerolls:
        roll_until(cast, lambda: cast.sheet(cast.zee).rerolls, roll)
        origin = cast.zee.changes.filter(path="rerolls.last").latest("id").command.feed_entry
        # They have moved on to the table since.
        send(client_for(cast.owner), cast.url("roll-in"))
        actions.act(cast.owner, cast.zee, "reroll", {})
        again = cast.campaign.commands.latest("sequence").feed_entry
        for name in ("scene", "audience", "confidant", "whisperer"):
            assert getattr(again, name) == getattr(origin, name)
    elif cast.game.key == "wolves":
        for answer in ({}, {"decline": "yes"}):
            roll_until(cast, claims.exists, roll)
            reply = send(gm, cast.url("xp-claims"), claim=[c.key for c in claims.all()], **answer)
            assert reply.status_code == 200
        xp.reverse(cast.gm, cast.zee.xp_entries.latest("number"), MARKER)
    roll(SeededDice(0))
    key = cast.campaign.commands.latest("sequence").key
    assert send(gm, cast.url("take-back", key)).status_code == 200


def test_nothing_done_in_a_closed_scene_reaches_an_outsider(table):
    cast, cellar, gm = table, table.cellar, client_for(table.gm)
    pool = next(iter(cast.game.pools))

    def as_gm(url, **form):
        assert send(gm, url, scene=cellar.key, **form).status_code == 200

    key = write(cast, cast.owner, f"{MARKER} @Ace @GM\n/roll 2d6 {MARKER}", cellar)
    send(client_for(cast.owner), cast.url("post-edit", key), text=f"{MARKER} again")
    scenes.save_pin(cast.gm, cellar, None, MARKER, MARKER, shared=True)
    page = journal.write(cast.gm, MARKER, f"{MARKER} %%{MARKER}%%")
    reveals.show(cast.gm, page, cellar)
    reveals.set_readers(cast.gm, page, journal.secret_of(page), tell=[cast.owner.key])
    clocks.scheme(cast, MARKER)
    tie = {"arg-on_failure": clocks.clock(cast, MARKER, page=page.key, shown=True).key}
    as_gm(cast.url("party-act"), do="call", **{"arg-why": MARKER}, **tie)
    call = cast.zee.called_tests.get()
    assert not cast.ace.called_tests.exists()
    send(client_for(cast.owner), cast.url("roll-in"))
    actions.act(cast.owner, cast.zee, "roll", {}, call=call.key)
    follow_up(
        cast, lambda dice: actions.act(cast.owner, cast.zee, "roll", {}, scene=cellar, dice=dice)
    )
    as_gm(cast.url("party-act"), do="call", **{"arg-why": MARKER})
    actions.withdraw_call(cast.gm, cast.zee.called_tests.get(answer=None).key)
    award = {"pool": pool, "amount": 1, "reason": MARKER}
    as_gm(cast.url("xp-award"), characters=cast.zee.key, **award)
    xp.reverse(cast.gm, cast.zee.xp_entries.latest("number"), MARKER)
    refused = send(gm, cast.url("xp-award"), scene=cellar.key, characters=cast.ace.key, **award)
    assert "is not in this scene" in refused.text
    if cast.game.key == "wynd":
        actions.act(cast.owner, cast.zee, "wish", {"wish": MARKER}, scene=cellar)
        actions.act(cast.gm, cast.zee, "judge_wish", {"verdict": "refuse"})

    fight = Fight(cast, preparing.create(cast.gm, MARKER, Board.blank(4, 3), scene=cellar))
    for action, args in [
        ("add_characters", {"who": cast.zee.key}),
        ("add_foes", {"name": MARKER}),
        ("start", {}),
        ("label", {"text": MARKER, "square": "A1"}),
    ]:
        encounters.act(cast.gm, fight.encounter, action, args=args)
    automatic.set_turn_time(cast.gm, fight.encounter, 60)
    automatic.set_order(cast.owner, fight.encounter, cast.zee.key, "end turn")
    automatic.let_foes_play(cast.gm, fight.encounter)
    fight.step(cast.gm, "", "skip")
    assert automatic.play_next()
    fight.undo()
    automatic.resume(cast.gm, fight.encounter)
    encounters.act(cast.gm, fight.encounter, "end")
    scenes.conclude(cast.gm, cellar)
    as_gm(f"{fight.url}afterwards/", do="loot", **{"arg-money": "5"})
    as_gm(cast.url("xp-award"), characters=cast.zee.key, **award)

    assert MARKER in client_for(cast.owner).get(cast.url("story")).text
    assert_the_outsider_learns_nothing(cast)
    # A new kind of command belongs in the story above, unless it cannot happen in a scene.
    assert set(Kind) - kinds_run(cast) - {Kind.CLAIMS} == {
        *(Kind.APPROVE, Kind.DRAFT, Kind.HAND, Kind.IMPORT, Kind.PROFILE, Kind.PURCHASE),
        *(Kind.RETIRE, Kind.RETURN, Kind.SUBMIT, Kind.ARCHIVE, Kind.CATALOGUE, Kind.MAP),
        *(Kind.INVITE, Kind.JOIN, Kind.REMOVE, Kind.ROLE, Kind.SETTINGS, Kind.WEBHOOK),
        *(Kind.HALT, Kind.REMINDER, Kind.SESSION),
    }


def test_nothing_that_follows_from_a_whisper_reaches_an_outsider(table):
    cast = table
    post = Post(MARKER, whisper_to=cast.player("Kit"))
    Letter.objects.all().delete()
    follow_up(
        cast,
        lambda dice: actions.act(
            cast.owner, cast.zee, "roll", {"audience": "private"}, post=post, dice=dice
        ),
    )
    assert MARKER in client_for(post.whisper_to).get(cast.url("log")).text
    assert_the_outsider_learns_nothing(cast)


def test_nothing_that_follows_from_a_secret_roll_reaches_any_player(table):
    cast = table
    follow_up(
        cast,
        lambda dice: actions.act(cast.gm, cast.zee, "roll", {"audience": "gm"}, dice=dice),
        rerolls=False,
    )
    assert cast.told(cast.owner) == cast.told(cast.other)
    assert_the_outsider_learns_nothing(cast)


def test_claims_of_several_scenes_are_each_settled_in_their_own(cast):
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.owner], cast_only=True)
    for scene in (cellar, None):
        dice = script("1 1 1")
        actions.act(cast.owner, cast.zee, "roll", {"skill": "sneak"}, scene=scene, dice=dice)
    xp.settle_claims(cast.gm, [each.key for each in cast.zee.xp_claims.all()], "once", accept=True)

    assert cast.xp(cast.zee) == {"dexterity": 4}
    accepted = [sum("accepts" in line for line in cast.told(m)) for m in (cast.owner, cast.other)]
    assert accepted == [2, 1]


def test_a_call_is_not_shown_to_a_new_player_outside_its_scene(cast):
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.owner], cast_only=True)
    actions.act_on_party(cast.gm, "call", {"who": cast.zee.key, "why": MARKER}, scene=cellar)
    lifecycle.hand_to(cast.gm, cast.zee, cast.other.key)
    client, call = client_for(cast.other), cast.zee.called_tests.get()
    for url in (cast.url("table"), call.get_absolute_url()):
        assert MARKER not in client.get(url).text


def test_words_with_the_answer_to_a_private_call_are_public_and_the_roll_is_not(cast):
    cast.for_party("call", who=cast.zee.key, skill="notice", audience="private")
    form = {"text": "I listen.\n/roll Notice", "once": "twice"}
    for _ in range(2):
        send(client_for(cast.owner), cast.url("post"), **form)

    assert cast.zee.called_tests.get().answer.feed_entry.audience == "private"
    assert client_for(cast.other).get(cast.url("log")).text.count("I listen.") == 1
    assert cast.told(cast.other)[-1].startswith("The GM calls")


def test_narration_with_a_hidden_foes_step_is_posted_and_the_step_is_not(cast):
    fight = cast.fight()
    fight.step(cast.gm, "Bandit", "hide")
    for _ in range(2):
        fight.step(cast.gm, "", "skip")
    seen = cast.told(cast.owner)
    send(client_for(cast.gm), cast.url("post"), text="A twig snaps.\n/end turn", voice="narrator")

    assert "A twig snaps." in client_for(cast.owner).get(fight.url).text
    assert not any("Bandit" in line for line in cast.told(cast.owner)[len(seen) :])
    assert fight.turn == "Ace"


def test_a_label_leaves_no_words_in_the_log_and_its_tool_stays_as_it_was_set(cast):
    fight, gm = cast.fight(), client_for(cast.gm)

    def label(secret):
        args = {"arg-text": MARKER, "arg-square": "B2", "arg-secret": secret}
        reply = send(gm, f"{fight.url}act/", do="label", seen=fight.seen(cast.gm), **args)
        return json.loads(reply["HX-Trigger"])["written"]["query"]

    assert label("yes") == "?do=label&arg-secret=yes"
    label("no")
    fight.undo()
    assert MARKER not in client_for(cast.owner).get(fight.url).text


def test_locking_a_secret_door_keeps_it_secret(cast):
    fight = cast.fight()
    fight.step(cast.gm, "", "build_door", line="F2 top", secret="yes")
    fight.step(cast.gm, "", "set_door", state="locked")
    assert not any("door" in line for line in cast.told(cast.owner))


def test_a_called_test_goes_to_the_webhook_once(cast):
    notices.set_webhook(cast.gm, "https://discord.com/api/webhooks/1/a", sends_log=True)
    cast.for_party("call", who=cast.zee.key)
    assert Letter.objects.filter(text__contains="calls for").count() == 1


def test_the_page_asks_before_what_cannot_be_undone_and_a_program_is_not_asked(cast):
    gm, line = client_for(cast.gm), say(cast.owner, "Oops")
    assert 'name="ask"' in gm.get(cast.url("people")).text
    assert 'name="ask"' in gm.get(cast.url("log")).text
    for url, form in [
        (cast.url("member-role", cast.owner.key), {"role": "gm"}),
        (cast.url("post-edit", line), {"remove": "yes"}),
    ]:
        commands = Command.objects.count()
        assert send(gm, url, ask="", **form).status_code == 409
        assert Command.objects.count() == commands
        assert send(gm, url, **form).status_code == 200
        assert Command.objects.count() == commands + 1
