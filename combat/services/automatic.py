"""Standing orders and deadlines: setting them, and playing them when they fall due."""

import logging

from django.db import InterfaceError, OperationalError
from django.utils import timezone

from campaigns.models import Command, Membership
from campaigns.services import feed, notices
from campaigns.services.commands import (
    GMS,
    NothingToDo,
    Write,
    by_itself,
    clean_text,
    writing,
)
from combat import states
from combat.models import Encounter, StandingOrder
from combat.services import deadlines, encounters
from rules.dice import Dice, SecretDice
from rules.events import Event
from rules.fight import automatic, orders
from rules.refusal import Refusal

LONGEST_TURN_MINUTES = 60 * 24 * 30

log = logging.getLogger(__name__)


def set_order(
    by: Membership, encounter: Encounter, actor: str, text: str, once: str = ""
) -> list[str]:
    """No text withdraws it. Returns what would go wrong if the turn came now."""
    text = clean_text(text, "The order", 600)
    with writing(by, Command.Kind.ORDER, once, to=GMS) as write:
        encounter, loaded = _open(write, encounter)
        state = loaded.state
        if actor not in state.fight.keys or not (
            write.by.is_gm or loaded.controls(write.by, actor)
        ):
            raise Refusal("You can give orders only to your own character.")
        write.keep_between_gm_and(deadlines.players_of(write, state, actor)[0])
        encounter.orders.filter(actor=actor).delete()
        doubts = []
        if text:
            order = orders.parse(loaded.game, state, text)
            doubts = orders.doubts(loaded.game, state, actor, order)
            encounter.orders.create(
                actor=actor, author=write.by, text=str(order), written_in=deadlines.turn_of(state)
            )
        _reschedule(write, encounter, loaded)
        return doubts


def let_foes_play(
    gm: Membership, encounter: Encounter, actor: str = "", once: str = "", *, wanted: bool = True
) -> None:
    """One foe or, with no `actor`, all of the GM's that are in the fight now."""
    with writing(gm, Command.Kind.ORDER, once, gm_only=True, to=GMS) as write:
        encounter, loaded = _open(write, encounter)
        state = loaded.state
        foes = [
            c.key for c in state.fight.combatants if not state.is_party(c) and actor in ("", c.key)
        ]
        if not foes:
            raise Refusal("There is no such foe.")
        standing = encounter.orders.filter(actor__in=foes)
        (standing if wanted else standing.filter(text="")).delete()
        StandingOrder.objects.bulk_create(
            StandingOrder(encounter=encounter, actor=key, author=write.by) for key in foes if wanted
        )
        _reschedule(write, encounter, loaded)


def set_turn_time(
    gm: Membership, encounter: Encounter, minutes: int | None, once: str = ""
) -> None:
    if minutes is not None and not 1 <= minutes <= LONGEST_TURN_MINUTES:
        raise Refusal("A turn’s time is 1 minute to 30 days.")
    with writing(gm, Command.Kind.DEADLINE, once, gm_only=True, to=GMS) as write:
        encounter, loaded = _open(write, encounter)
        encounter.turn_minutes = minutes
        _resume(write, encounter, loaded)


def resume(gm: Membership, encounter: Encounter, once: str = "") -> None:
    with writing(gm, Command.Kind.RESUME, once, gm_only=True, to=GMS) as write:
        _resume(write, *_open(write, encounter))


def play_next(dice: Dice | None = None) -> bool:
    """Do one thing that has fallen due in any campaign, and say whether there was any."""
    due = Encounter.objects.filter(wake__lte=timezone.now(), campaign__archived=False).order_by(
        "wake"
    )
    found = due.values_list("campaign", "pk").first()
    if found is None:
        return False
    campaign, pk = found
    try:
        with by_itself(campaign, Command.Kind.STEP, to=GMS) as write:
            # Read again under the campaign's lock, which is what makes it happen exactly once.
            encounter = due.filter(pk=pk).select_related("scene").first()
            if encounter is None:
                raise NothingToDo
            _play(write, encounter, dice or SecretDice())
    except NothingToDo:
        pass  # Another process came first.
    except (InterfaceError, OperationalError):
        # The database is away, which is no fault of this encounter's.
        raise
    except Exception:
        # Otherwise this one encounter would be first in line for ever.
        log.exception("An automatic turn failed.")
        with by_itself(campaign, Command.Kind.HALT, to=GMS) as write:
            encounter = Encounter.objects.get(pk=pk)
            write.tell(encounters.readers_of(encounter))
            deadlines.halt(write, encounter, Encounter.Halt.FAULT)
            encounter.save()
    return True


def _play(write: Write, encounter: Encounter, dice: Dice) -> None:
    write.scene, loaded = encounter.scene, states.load(encounter, write.by)
    game, state = loaded.game, loaded.state
    order = deadlines.due_order(write, encounter, state)
    if order and order.text:
        _follow(write, encounter, loaded, order, dice)
    elif order:
        steps = automatic.suggested(game, state, dice)
        encounters.record(write, encounter, loaded, automatic.merged(steps))
    elif encounter.deadline and encounter.deadline <= timezone.now():
        deadlines.tell_of_default(write, encounter, state)
        outcome = automatic.merged(automatic.default(game, state, dice))
        text = "@’s time has run out, so the safe default is played."
        encounters.record(write, encounter, loaded, automatic.announced(game, state, text, outcome))
    else:
        _unplayed(write, loaded, Command.Kind.REMINDER)
        deadlines.remind(write, encounter, state)
        encounter.save()


def _follow(
    write: Write, encounter: Encounter, loaded: states.Loaded, order: StandingOrder, dice: Dice
) -> None:
    game, state = loaded.game, loaded.state
    order.delete()
    try:
        steps = orders.carry_out(game, state, orders.parse(game, state, order.text), dice)
    except Refusal as refusal:
        _unplayed(write, loaded, Command.Kind.ORDER)
        name = state.actors[order.actor].name
        told = Event(
            f"{name}’s standing order ({order}) cannot be played. {refusal}", names=(name,)
        )
        feed.publish(write, [told], thread=encounter.key)
        because = f"The standing order cannot be played. {refusal}"
        deadlines.update(write, encounter, state, afresh=True, because=because)
        encounter.save()
        return
    write.command.author = order.author
    write.command.save(update_fields=["author"])
    outcome = automatic.merged(steps)
    if state.is_party(state.fight.by_key[order.actor]):
        outcome = automatic.announced(game, state, "@ follows a standing order.", outcome)
    # It may have stopped short, and then its player is asked as for a new turn.
    encounter.awaits = ""
    encounters.record(write, encounter, loaded, outcome)


def _unplayed(write: Write, loaded: states.Loaded, kind: Command.Kind) -> None:
    """The command turns out to be no step, and concerns only whoever is awaited."""
    write.command.kind = kind
    write.command.save(update_fields=["kind"])
    awaited = automatic.awaited(loaded.game, loaded.state)
    write.keep_between_gm_and(deadlines.players_of(write, loaded.state, awaited)[0])


def _open(write: Write, encounter: Encounter) -> tuple[Encounter, states.Loaded]:
    encounter = encounters.current(write, encounter)
    if encounter.phase == Encounter.Phase.ENDED:
        raise Refusal("This fight is over.")
    loaded = states.load(encounter, write.by)
    encounter.last_attended_round = loaded.state.fight.round
    return encounter, loaded


def _reschedule(write: Write, encounter: Encounter, loaded: states.Loaded) -> None:
    deadlines.update(write, encounter, loaded.state)
    encounter.save()


def _resume(write: Write, encounter: Encounter, loaded: states.Loaded) -> None:
    write.tell(encounters.readers_of(encounter))
    encounter.halted = ""
    notices.settle(write, f"{encounter.key} halt")
    deadlines.update(write, encounter, loaded.state, afresh=True)
    encounter.save()
