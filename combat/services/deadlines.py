"""After each change: whom a fight waits for, until when, and whether the server plays for them."""

from datetime import datetime, timedelta
from typing import TypeAlias

from django.db import transaction
from django.utils import timezone
from django.utils.timesince import timeuntil

from campaigns import access
from campaigns.live import workers
from campaigns.models import Command, Membership, Notice
from campaigns.services import notices
from campaigns.services.commands import Write
from combat.models import Encounter, StandingOrder
from combat.viewing.by_post import missed_subject
from rules import fight as fights
from rules.engine import AnyState, Play
from rules.fight import automatic, turns

IDLE_ROUNDS = 3
Kind: TypeAlias = Notice.Kind


def turn_of(state: AnyState) -> str:
    fight = state.fight
    turn = f"{fight.round} {fight.turn}"
    return f"{turn} of fight {fight.earlier_fights + 1}" if fight.earlier_fights else turn


def update(
    write: Write, encounter: Encounter, state: AnyState, *, afresh: bool = False, because: str = ""
) -> None:
    """Sets the encounter's fields, for the caller to save. `afresh` restarts the turn's time."""
    fight, pending = state.fight, fights.pending(write.game, state)
    contested = fight.running and is_contested(write, state)
    turn = turn_of(state) if contested else "decided"
    # Every step but an answer is refused while a choice waits, so the last step names the choice.
    awaits = f"choice {encounter.last_step}" if pending else turn
    if not fight.running or (fight.paused and not pending):
        awaits = ""
    if fight.challenge:
        is_known = encounter.awaits.startswith("challenge")
        awaits = encounter.awaits if is_known else f"challenge {encounter.last_step}"
    _settle_missed(write, encounter, state)
    moved_on = awaits != encounter.awaits
    if moved_on or afresh:
        notices.settle(write, encounter.key)
        minutes = encounter.turn_minutes if awaits and contested else None
        encounter.deadline = timezone.now() + timedelta(minutes=minutes) if minutes else None
        encounter.awaits, encounter.wake = awaits, _reminder(encounter)
    if (
        awaits
        and not encounter.halted
        and fight.round - encounter.last_attended_round > IDLE_ROUNDS
    ):
        halt(write, encounter, Encounter.Halt.IDLE)
    if encounter.halted or fight.paused:
        encounter.wake = None
    if due_order(write, encounter, state):
        encounter.wake = timezone.now()
        transaction.on_commit(workers.wake)
    elif awaits and (moved_on or afresh):
        _ask(write, encounter, state, because)


def is_contested(write: Write, state: AnyState) -> bool:
    """Once one side is left, what follows is the GM's to say."""
    return len(turns.sides_left(Play(write.game, state))) > 1


def due_order(write: Write, encounter: Encounter, state: AnyState) -> StandingOrder | None:
    fight = state.fight
    if encounter.halted or fight.paused or encounter.awaits != turn_of(state):
        return None
    order = encounter.orders.filter(actor=fight.turn).exclude(written_in=turn_of(state)).first()
    if order is None:
        return None
    # A foe may have changed hands since.
    players = players_of(write, state, fight.turn)
    return order if order.author in players or (order.text and order.author.is_gm) else None


def players_of(write: Write, state: AnyState, key: str) -> list[Membership]:
    """Whoever plays this combatant; the GMs, if nobody else does."""
    combatant, present = state.fight.by_key.get(key), access.present(write.campaign)
    if combatant and combatant.controller:
        return list(present.filter(key=combatant.controller)) or notices.gms(write)
    if combatant and not state.actors[key].foe:
        return list(present.filter(characters__key=key)) or notices.gms(write)
    return notices.gms(write)


def _ask(write: Write, encounter: Encounter, state: AnyState, because: str) -> None:
    pending, key = fights.pending(write.game, state), automatic.awaited(write.game, state)
    if encounter.awaits == "decided":
        text = f"{encounter} is decided, and waits for you to end it."
        occasion = f"decided {state.fight.earlier_fights or ''}".strip()
        _notify(write, encounter, notices.gms(write), Kind.STOPPED, occasion, text)
    elif challenge := state.fight.challenge:
        text = f"{state.actors[challenge[0]].name} asks for a fight in {encounter}."
        _notify(write, encounter, notices.gms(write), Kind.STOPPED, encounter.awaits, text)
    elif pending:
        text = f"{state.actors[key].name} has a choice to make in {encounter}."
        _tell_player(write, encounter, state, Kind.CHOICE, text, pending.question)
    elif key:
        text = f"It is {state.actors[key].name}’s turn in {encounter}, round {state.fight.round}."
        _tell_player(write, encounter, state, Kind.TURN, text, because)


def remind(write: Write, encounter: Encounter, state: AnyState) -> None:
    due = _reminder(encounter)
    if not (due and encounter.deadline) or due > timezone.now():
        # It was woken for an order, which has been withdrawn since.
        update(write, encounter, state, afresh=True)
        return
    name = state.actors[automatic.awaited(write.game, state)].name
    left = timeuntil(encounter.deadline + timedelta(seconds=59), depth=1).replace("\xa0", " ")
    is_soon = encounter.deadline - timezone.now() < timedelta(seconds=45)
    text = f"{name} has {'under a minute' if is_soon else f'about {left}'} left in {encounter}."
    _tell_player(write, encounter, state, Kind.DEADLINE, text)
    encounter.wake = encounter.deadline


def tell_of_default(write: Write, encounter: Encounter, state: AnyState) -> None:
    """The time has run out in this `state`. Only someone's newest such notice waits."""
    key, pending = automatic.awaited(write.game, state), fights.pending(write.game, state)
    played = automatic.default_in_words(write.game, state.fight)
    text = f"{state.actors[key].name}’s time ran out in {encounter}, round {state.fight.round}"
    players = players_of(write, state, key)
    notices.about(write, missed_subject(encounter)).filter(member__in=players).update(waiting=False)
    notices.notify(
        write,
        players,
        Kind.DEADLINE,
        missed_subject(encounter),
        write.command.key,
        f"{text}, so the default was played: {pending.answers[0].words if pending else played}.",
        encounter.get_absolute_url(),
        in_public=f"{text}." if _is_public(encounter, state, key) else "",
        only_pings=True,
        scene=encounter.scene,
    )


def _settle_missed(write: Write, encounter: Encounter, state: AnyState) -> None:
    """Word of a turn that a deadline took waits until its player is back."""
    command = write.command
    if not encounter.turn_minutes and command.kind != Command.Kind.DEADLINE:
        return
    told = notices.about(write, missed_subject(encounter))
    if command.undoes:
        told.filter(occasion=command.undoes.key).delete()
    elif not (encounter.turn_minutes and state.fight.running):
        notices.settle(write, missed_subject(encounter))
    elif not command.automatic:
        told.filter(member=write.by, waiting=True).update(waiting=False)


def halt(write: Write, encounter: Encounter, why: Encounter.Halt) -> None:
    encounter.halted, encounter.wake = why, None
    if write.command.automatic or (not write.by.is_gm and is_automated(encounter)):
        text = f"Automatic play in {encounter} is paused, since {why.label}."
        kind, gms = Kind.STOPPED, notices.gms(write)
        path = encounter.get_absolute_url()
        notices.notify(write, gms, kind, f"{encounter.key} halt", write.command.key, text, path)


def is_automated(encounter: Encounter) -> bool:
    return bool(encounter.turn_minutes) or encounter.orders.exists()


def _reminder(encounter: Encounter) -> datetime | None:
    """When a quarter of the time is left."""
    minutes = encounter.turn_minutes or 0
    return encounter.deadline and encounter.deadline - timedelta(minutes=minutes) / 4


def _tell_player(
    write: Write, encounter: Encounter, state: AnyState, kind: Kind, text: str, more: str = ""
) -> None:
    key = automatic.awaited(write.game, state)
    occasion = f"{kind} {encounter.awaits}"
    players = players_of(write, state, key)
    in_public = text if _is_public(encounter, state, key) else ""
    _notify(write, encounter, players, kind, occasion, f"{text} {more}".strip(), in_public)


def _is_public(encounter: Encounter, state: AnyState, key: str) -> bool:
    return state.is_party(state.fight.by_key[key]) and not encounter.scene.cast_only


def _notify(
    write: Write,
    encounter: Encounter,
    members: list[Membership],
    kind: Kind,
    occasion: str,
    text: str,
    in_public: str = "",
) -> None:
    path = encounter.get_absolute_url()
    notices.notify(
        write,
        members,
        kind,
        encounter.key,
        occasion,
        text,
        path,
        in_public=in_public,
        scene=encounter.scene,
    )
