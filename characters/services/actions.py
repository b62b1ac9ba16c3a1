"""The game's actions outside a fight: rolls, belongings, the GM's edits and time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from campaigns import access as campaign_access
from campaigns.clocks import to_tie
from campaigns.models import Command, Membership, Scene
from campaigns.services import feed, notices
from campaigns.services.commands import GMS, Post, Readers, Write, writing
from characters import access, people, sheets, stores
from characters.models import CalledTest, Character
from characters.services import clocks, outcomes
from characters.services.sheets import locked
from rules import engine
from rules.dice import Dice, SecretDice
from rules.engine import Intent, Outcome
from rules.events import Award, Event
from rules.refusal import Refusal


def act(
    by: Membership,
    character: Character,
    action: str,
    args: Mapping[str, str],
    once: str = "",
    *,
    call: str = "",
    scene: Scene | None = None,
    post: Post | None = None,
    dice: Dice | None = None,
) -> Outcome:
    """`call` is the key of the called test that this answers, whose terms then apply."""
    with writing(by, Command.Kind.ACTION, once, to=GMS) as write:
        character = locked(write, character)
        if character.status != Character.Status.ACTIVE:
            raise Refusal(f"{character} is not in play.")
        scene = scene or campaign_access.present_scene(write.by)
        write.tell(Readers.of_scene(scene))
        feed.enter(write, scene, post)
        called = None
        if call:
            called = access.open_calls().filter(character=character, key=call).first()
            if called is None:
                raise Refusal("That test has been rolled, or the GM has withdrawn it.")
            _answer(write, called)
            if called.scheme_id:
                write.tell(Readers.gms_and(character.player))
            # A post is in the call's scene already, and says itself whom it is for.
            elif post is None:
                feed.follow(write, called.command.feed_entry)
            action, args = called.action, {**args, **called.args}
        intent = Intent(action, character.key, args, write.by.is_gm)
        return _resolve(write, intent, [character], dice, called)


def withdraw_call(gm: Membership, key: str, once: str = "") -> None:
    """The command stands as the test's answer, so taking it back opens the test again."""
    with writing(gm, Command.Kind.ACTION, once, gm_only=True, to=GMS) as write:
        called = access.calls_in(write.campaign).filter(key=key, scheme=None).first()
        if called is None:
            raise Refusal("That test has been rolled or withdrawn already.")
        _answer(write, called)
        feed.follow(write, called.command.feed_entry)
        name = called.character.name
        feed.announce(write, f"The GM no longer calls for {called.label} from {name}.", name)


def _answer(write: Write, called: CalledTest) -> None:
    called.answer = write.command
    called.save(update_fields=["answer"])
    notices.settle(write, called.key)


def act_on_party(
    gm: Membership,
    action: str,
    args: Mapping[str, str],
    once: str = "",
    *,
    foes: Sequence[Character] = (),
    scene: Scene | None = None,
    dice: Dice | None = None,
) -> Outcome:
    with writing(gm, Command.Kind.ACTION, once, gm_only=True, to=Readers.of_scene(scene)) as write:
        feed.enter_as_gm(write, scene)
        return _resolve(write, Intent(action, "", args, by_gm=True), foes, dice)


def _resolve(
    write: Write,
    intent: Intent,
    others: Sequence[Character],
    dice: Dice | None,
    called: CalledTest | None = None,
) -> Outcome:
    game, party = write.game, sheets.party(write.campaign, *others)
    state = sheets.party_state(game, write.campaign, party, write.scene)
    cast = people.cached(write.campaign)
    # An action that names nobody may follow from an earlier one, and be told in another scene.
    scene = write.scene if cast.keys() & set(intent.args.values()) else None
    state = people.joined(state, write.by, scene, called.args.values() if called else (), cast)
    if not intent.actor:
        state = replace(state, clocks=to_tie(write.campaign))
    state = stores.joined(state, write.by, write.scene, intent.action)
    outcome = engine.resolve(game, game.sheet_actions, state, intent, dice or SecretDice())
    if called:
        outcome = replace(
            outcome,
            events=_paid(outcome.events, intent.actor),
            public_events=_paid(outcome.public_events, intent.actor),
        )
    actor = next((each for each in party if each.key == intent.actor), None)
    if origin := outcomes.origin(actor, outcome):
        feed.follow(write, origin)
    write.scene = scene_for(outcome, write.scene)
    if outcome.audience == "gm" or (actor and actor.kind == Character.Kind.FOE):
        write.audience = "gm"
    elif outcome.audience == "private" and actor and not write.confidant:
        write.keep_between_gm_and(actor.player)
    party += stores.rows(write.campaign, intent.action)
    rows = [*(row for row, _ in cast.values()), *party]
    outcome = clocks.with_news(write, outcome, outcomes.store(write, rows, state, outcome, called))
    feed.publish(write, outcome.events, outcome.public_events)
    return outcome


def scene_for(outcome: Outcome, scene: Scene | None) -> Scene | None:
    """Time passes for those outside a closed scene too, so that is told at the table."""
    return None if outcome.barrier == "time" and scene and scene.cast_only else scene


def _paid(events: Sequence[Event], called: str) -> tuple[Event, ...]:
    """The GM asked this character to roll, so their XP need not wait. An opponent's still does."""

    def pay(award: Award) -> Award:
        return replace(award, at_once=True) if award.actor == called else award

    return tuple(replace(event, awards=tuple(map(pay, event.awards))) for event in events)
