"""A scheme, from its proposal to its end. Only its author and the GMs are told of any of it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from django.db.models import Q

from campaigns.live import broadcast
from campaigns.models import Clock, Command, Membership, Notice
from campaigns.services import clocks, feed, notices
from campaigns.services.clocks import News, Setup
from campaigns.services.commands import GMS, Readers, Write, clean_text, writing
from characters import access, sheets
from characters.models import Character, Scheme, SchemeChange
from characters.services.sheets import locked
from rules.clocks import ask_terms, tests_offered
from rules.engine import AnyState, Ask, Play
from rules.events import Event, Reason
from rules.refusal import Refusal
from rules.words import aside, count

State = Scheme.State
LONGEST_GOAL, LONGEST_NOTE = 120, 200


def propose(by: Membership, character: Character, goal: str, once: str = "") -> Scheme:
    goal = clean_text(" ".join(goal.split()), "The goal", LONGEST_GOAL, required=True)
    with writing(by, Command.Kind.SCHEME, once, to=Readers.gms_and(by)) as write:
        character = locked(write, character)
        if character.player != write.by:
            raise Refusal(f"Only the player of {character} can begin a scheme for them.")
        in_play = character.status == Character.Status.ACTIVE
        if not (in_play and write.game.is_alive(sheets.sheet_of(write.game, character))):
            raise Refusal(f"{character} is not in play.")
        # It begins where an undo leaves it.
        scheme = character.schemes.create(player=write.by, goal=goal, state=State.ENDED)
        _become(write, scheme, State.PROPOSED)
        _tell(write, scheme, f"{character} proposes a scheme: “{goal}”.", notices.gms(write))
        return scheme


def accept(gm: Membership, key: str, args: Mapping[str, str], once: str = "") -> None:
    """`args` answer `rules.clocks.ACCEPT`."""
    with writing(gm, Command.Kind.SCHEME, once, gm_only=True, to=GMS) as write:
        scheme = _proposed(write, key)
        character = scheme.character
        if character.status != Character.Status.ACTIVE:
            raise Refusal(f"{character} is not in play.")
        state = sheets.party_state(write.game, write.campaign, [character])
        view = Play(write.game, state, actor=character.key, by_gm=True)
        terms = ask_terms(view, Ask(args, strict=True))
        test = terms.test
        scheme.label, scheme.action, scheme.args = test.label, test.action, dict(test.args)
        scheme.progress, scheme.suspicion = (
            clocks.create(write, Setup(f"{name}: {scheme}", size), scheme.player)
            for name, size in (("Progress", terms.progress), ("Suspicion", terms.suspicion))
        )
        _become(write, scheme, State.ACCEPTED)
        text = f"The GM accepts {character}’s scheme “{scheme}”. Each day offers {test.label}."
        _tell(write, scheme, text, [scheme.player])


def decline(gm: Membership, key: str, note: str = "", once: str = "") -> None:
    note = clean_text(" ".join(note.split()), "The reason", LONGEST_NOTE)
    with writing(gm, Command.Kind.SCHEME, once, gm_only=True, to=GMS) as write:
        scheme = _proposed(write, key)
        scheme.note = note
        _become(write, scheme, State.DECLINED)
        text = f"The GM declines {scheme.character}’s scheme “{scheme}”{aside(note)}."
        _tell(write, scheme, text, [scheme.player])


def end(by: Membership, key: str, once: str = "") -> None:
    """Either of them gives it up, or the GM puts it away once a clock is full."""
    with writing(by, Command.Kind.SCHEME, once, to=GMS) as write:
        scheme = _found(write, key)
        if scheme.state not in Scheme.OPEN:
            raise Refusal("That scheme is over already.")
        if scheme.ending and not write.by.is_gm:
            raise Refusal("It is too late to give that up. The GM says what follows.")
        _become(write, scheme, State.ENDED)
        for clock in scheme.clocks:
            clocks.set_up(write, clock, replace(Setup.of(clock), archived=True))
        text = (
            f"{scheme.character}’s scheme “{scheme}” is {'over' if scheme.ending else 'given up'}."
        )
        others = [scheme.player] if write.by.is_gm else notices.gms(write)
        _tell(write, scheme, text, [] if scheme.ending else others)


def revert(write: Write, command: Command) -> None:
    """Take back what a command did to a scheme, or the tests that it offered."""
    for scheme in Scheme.objects.filter(tests__command=command).distinct():
        if scheme.tests.filter(command=command, answer__isnull=False).exists():
            raise Refusal(
                f"{scheme.character} has used that time on a scheme. Take the roll back first."
            )
        _settle_tests(write, scheme)
        broadcast.send_to(scheme.player)
    if command.kind != Command.Kind.SCHEME or not hasattr(command, "scheme_change"):
        return
    change, scheme = command.scheme_change, command.scheme_change.scheme
    later = Q(command__sequence__gt=command.sequence, command__undone_by=None)
    if scheme.changes.filter(later, command__undoes=None).exists():
        raise Refusal("That scheme has been answered or ended since. Take that back first.")
    if scheme.tests.filter(later).exists():
        raise Refusal("Time has passed since then. Take that back first, from the table’s log.")
    if change.before == State.PROPOSED:
        scheme.note, scheme.progress, scheme.suspicion = "", None, None
    _become(write, scheme, change.before)


def offer_tests(write: Write, state: AnyState, days: int) -> Iterator[News]:
    """To each schemer for whom the days have passed, and who has lived through them."""
    running = access.running_schemes().filter(character__campaign=write.campaign)
    for scheme in running.select_related("character", "player", "progress", "suspicion"):
        actor, (progress, suspicion) = state.actors[scheme.character.key], scheme.clocks
        if actor.in_fight or not write.game.is_alive(actor.sheet):
            continue
        waiting = access.unrolled().filter(scheme=scheme).count()
        number = tests_offered(days, waiting, progress.dial, suspicion.dial)
        for _ in range(number):
            scheme.tests.create(
                command=write.command,
                character=scheme.character,
                label=f"{scheme.label} (for the scheme “{scheme}”)",
                action=scheme.action,
                args=scheme.args,
                on_success=progress,
                on_failure=suspicion,
            )
        if number:
            text = f"{actor.name}’s scheme “{scheme}” offers {count(number, 'roll')}."
            _notify(write, scheme, text, [scheme.player], Notice.Kind.TEST)
            broadcast.send_to(scheme.player)
            why = Reason("Each day that passes offers the schemer one.", "Q2")
            yield News(progress, Event(text, names=(actor.name,), reasons=(why,)))


def after_a_roll(write: Write, scheme: Scheme) -> Iterator[News]:
    _settle_tests(write, scheme)
    if scheme.ending and scheme.state == State.ACCEPTED:
        came = "succeeds" if scheme.ending == "succeeded" else "is found out"
        name = scheme.character.name
        why = Reason("A scheme ends when one of its clocks is full.", "Q2")
        event = Event(f"{name}’s scheme {came}.", names=(name,), reasons=(why,))
        yield News(scheme.clocks[0], event)


def follow_clock(write: Write, clock: Clock) -> None:
    """A full clock ends its scheme, however it was filled."""
    if clock.confidant_id and clock.dial.is_full:
        found = Scheme.objects.filter(Q(progress=clock) | Q(suspicion=clock))
        notices.settle(write, *found.values_list("key", flat=True))


def _found(write: Write, key: str) -> Scheme:
    if (scheme := access.schemes(write.by).filter(key=key).first()) is None:
        raise Refusal("That is no scheme of yours.")
    write.tell(Readers.gms_and(scheme.player))
    return scheme


def _proposed(write: Write, key: str) -> Scheme:
    scheme = _found(write, key)
    if scheme.state != State.PROPOSED:
        raise Refusal("That scheme has been answered, or given up.")
    return scheme


def _become(write: Write, scheme: Scheme, state: str) -> None:
    others = scheme.character.schemes.filter(player=scheme.player).exclude(pk=scheme.pk)
    reopens = state in Scheme.OPEN and scheme.state not in Scheme.OPEN
    if reopens and others.filter(state__in=Scheme.OPEN).exists():
        raise Refusal(f"{scheme.character} has another scheme, which must end first.")
    SchemeChange.objects.create(command=write.command, scheme=scheme, before=scheme.state)
    scheme.state = state
    scheme.save()
    notices.settle(write, scheme.key)


def _tell(write: Write, scheme: Scheme, text: str, members: list[Membership]) -> None:
    feed.announce(write, text, scheme.character.name)
    _notify(write, scheme, text, [m for m in members if m != write.by], Notice.Kind.SCHEME)


def _notify(
    write: Write, scheme: Scheme, text: str, members: list[Membership], kind: Notice.Kind
) -> None:
    """Only the newest notice of a scheme waits."""
    notices.settle(write, scheme.key)
    occasion, path = write.command.key, scheme.get_absolute_url()
    notices.notify(write, members, kind, scheme.key, occasion, text, path)


def _settle_tests(write: Write, scheme: Scheme) -> None:
    if not access.open_calls().filter(scheme=scheme).exists():
        notices.settle(write, scheme.key)
