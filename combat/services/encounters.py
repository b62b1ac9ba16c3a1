"""Playing a step of an encounter, and undoing one."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db.models import Q

from campaigns.models import Command, Membership
from campaigns.services import feed, notices
from campaigns.services.commands import (
    GMS,
    NothingToDo,
    Post,
    Readers,
    Write,
    by_itself,
    writing,
)
from characters.models import Character, SheetChange
from characters.services import clocks, outcomes, undo
from combat import access, boards, states
from combat.models import Encounter
from combat.services import deadlines, maps, names, steps
from rules import fight as fights
from rules import storage
from rules.dice import Dice, SecretDice
from rules.engine import AnyState, Fight, Intent, Outcome
from rules.fight import automatic, turns
from rules.refusal import Refusal


def act(
    by: Membership,
    encounter: Encounter,
    action: str,
    actor: str = "",
    args: Mapping[str, str] | None = None,
    once: str = "",
    *,
    seen: str | None = None,
    post: Post | None = None,
    dice: Dice | None = None,
) -> Outcome:
    """`seen` names the last step that the person could see, so that they never act on old news."""

    def play(member: Membership, loaded: states.Loaded) -> Outcome:
        if not member.is_gm and not loaded.controls(member, actor):
            raise Refusal("You can act only for your own character.")
        intent = Intent(action, actor, args or {}, member.is_gm)
        return fights.resolve(loaded.game, loaded.state, intent, dice or SecretDice())

    step = steps.Step(by, encounter, play)
    with writing(by, Command.Kind.STEP, once, to=GMS) as write:
        # Explorers all move at once, and another's step does not change where a walk leads.
        # Anything else that takes a square, such as a bomb, has more inputs.
        is_a_move = bool(actor) and [*(args or {})] == ["square"]
        encounter = current(write, encounter, seen, unless_exploring=is_a_move)
        if post:
            feed.enter(write, encounter.scene, post)
        loaded, outcome = step.result(write.by, encounter)
        _refuse_to_retell(write, loaded.characters.get(actor), outcome)
        record(write, encounter, loaded, outcome, actor)
        return outcome


def _refuse_to_retell(write: Write, actor: Character | None, outcome: Outcome) -> None:
    """A step is told in its fight's scene, which what it answers may not have been."""
    origin = outcomes.origin(actor, outcome)
    if origin and origin.audience == "private":
        raise Refusal(f"That was said in private. Answer it on {actor}’s sheet.")
    if origin and origin.scene != write.scene and origin.scene.cast_only:
        raise Refusal(f"That was said in “{origin.scene}”. Answer it on {actor}’s sheet.")


def play_suggested(
    gm: Membership,
    encounter: Encounter,
    once: str = "",
    *,
    seen: str | None = None,
    dice: Dice | None = None,
    until_a_player: bool = False,
) -> None:
    """One turn, or all of the foes' in a row. It is one step, so one undo takes it back."""
    turns_of = automatic.until_a_player if until_a_player else automatic.suggested

    def play(member: Membership, loaded: states.Loaded) -> Outcome:
        return automatic.merged(turns_of(loaded.game, loaded.state, dice or SecretDice()))

    step = steps.Step(gm, encounter, play)
    with writing(gm, Command.Kind.STEP, once, gm_only=True, to=GMS) as write:
        encounter = current(write, encounter, seen)
        record(write, encounter, *step.result(write.by, encounter))


def record(
    write: Write, encounter: Encounter, loaded: states.Loaded, outcome: Outcome, actor: str = ""
) -> None:
    before, after = loaded.state, outcome.state
    public_events = outcome.public_events if after.fight.is_shown else ()
    public = bool(public_events) or steps.players_see_a_change(before, after)
    if write.post and (write.post.whisper_to or not public_events):
        feed.post_apart(write)
    write.tell(Readers("table" if public else "gm", encounter.scene))
    news = outcomes.store(write, loaded.characters.values(), before, outcome)
    names.store(write, encounter, loaded, after)
    told = clocks.with_news(write, replace(outcome, public_events=public_events), news)
    feed.publish(write, told.events, told.public_events, thread=encounter.key)
    if after.board is not before.board and after.board:
        encounter.geometry = maps.save_geometry(
            write, boards.packed(after.board, encounter.geometry_id)
        )
    has_the_turn = before.fight.turn == actor or before.fight.exploring
    own_turn = actor and has_the_turn and turns.is_same(before, after)
    harmless = bool(own_turn) and not outcome.rolled and not fights.revealed(before, after)
    commit_step(write, encounter, before.fight, after, public=public, harmless=harmless)


def settle(campaign_id: str, key: str, was: Any) -> None:
    """Bring the fight that a character is in into line with their sheet, as a step if need be."""
    with suppress(NothingToDo), by_itself(campaign_id, Command.Kind.STEP, to=GMS) as write:
        # A fight comes before a map on which they were left standing.
        open_ones = write.campaign.encounters.filter(phase__in=Encounter.OPEN)
        for encounter in sorted(open_ones, key=lambda each: each.phase != Encounter.Phase.RUNNING):
            if key in states.fight_of(write.game, encounter.fight).keys:
                _settle(write, encounter, key, was)
                return
        raise NothingToDo


def _settle(write: Write, encounter: Encounter, key: str, was: Any) -> None:
    loaded = states.load(encounter, write.by)
    outcome = fights.settled(loaded.game, loaded.state, SecretDice(), whose=key, was=was)
    if outcome.state != loaded.state:
        record(write, encounter, loaded, outcome)
        return
    # The turn stays where it is, but a side may have fallen or got up.
    awaited = encounter.awaits
    deadlines.update(write, encounter, loaded.state)
    if encounter.awaits == awaited:
        raise NothingToDo
    write.tell(readers_of(encounter))
    write.command.kind = Command.Kind.REMINDER
    write.command.save(update_fields=["kind"])
    encounter.save()


def undo_step(
    by: Membership,
    encounter: Encounter,
    once: str = "",
    *,
    seen: str | None = None,
    answer: str = "",
) -> None:
    with writing(by, Command.Kind.UNDO, once, to=GMS) as write:
        encounter = current(write, encounter, seen)
        step = states.step_to_undo(encounter, write.by)
        if step is None:
            raise Refusal(
                "There is nothing to undo."
                if write.by.is_gm
                else "You can undo your own steps in your turn, unless they rolled dice or "
                "revealed something. For anything else, ask the GM."
            )
        newest, earlier = states.standing_steps(encounter)[:2]
        if step != newest:
            raise Refusal("Only the GM can undo that now.")
        now, restored = (states.fight_of(write.game, entry.fight) for entry in (step, earlier))
        ends_a_fight = restored.running and not now.running
        if ends_a_fight:
            _refuse_if_looted(write, step.command, now.keys)
        elif restored.exploring:
            touched = step.command.sheet_changes.values_list("character__key", flat=True)
            _refuse_if_looted(write, step.command, list(touched))
        # Time passes for explorers, but changes nothing of a step that touched no sheet.
        on_sheets = step.command.sheet_changes.filter(part=SheetChange.Part.SHEET)
        in_time = ends_a_fight or (restored.exploring and not now.running and on_sheets.exists())
        undo.revert(write, step.command, answer, outside_time=not in_time)
        names.revert(write, encounter, step.command)
        encounter.log.filter(pk=step.pk).update(stands=False)
        encounter.geometry_id = earlier.geometry_id
        write.audience = "table" if step.public else "gm"
        # A harmless step was its player's own, so nothing would play it again.
        pauses = not step.harmless and deadlines.is_automated(encounter)
        # An unseen undo must not hide the reason that players have been shown.
        if pauses and restored.running and (step.public or not encounter.halted):
            why = Encounter.Halt.UNDO if step.public else Encounter.Halt.UNSEEN
            deadlines.halt(write, encounter, why)
        encounter.fight = earlier.fight
        commit_step(
            write, encounter, now, states.load(encounter, write.by).state, public=step.public
        )


def _refuse_if_looted(write: Write, end: Command, keys: Sequence[str]) -> None:
    """The foes would get up again unarmed."""
    looted = write.campaign.characters.filter(
        kind=Character.Kind.FOE,
        key__in=keys,
        changes__command__in=write.campaign.commands.filter(
            sequence__gt=end.sequence, barrier="gift", undone_by=None
        ),
    )
    if foe := looted.first():
        raise Refusal(
            f"{foe}’s gear has been handed out as loot. Take that back first, from the table’s log."
        )


def current(
    write: Write, encounter: Encounter, seen: str | None = None, *, unless_exploring: bool = False
) -> Encounter:
    """As it stands now that the campaign is locked."""
    found = access.find(write.by, encounter.key)
    if found and unless_exploring and found.phase == Encounter.Phase.EXPLORING:
        seen = None
    if found is None or seen not in (None, states.last_seen(found, write.by)):
        raise Refusal("The fight has moved on, so nothing was done. This is how it stands now.")
    write.scene = found.scene
    return found


def readers_of(encounter: Encounter) -> Readers:
    is_unknown = encounter.phase == Encounter.Phase.PREPARING
    return Readers("gm", encounter.scene) if is_unknown else Readers.of_scene(encounter.scene)


def commit_step(
    write: Write,
    encounter: Encounter,
    before: Fight[Any],
    state: AnyState,
    *,
    public: bool,
    harmless: bool = False,
) -> None:
    after = state.fight
    if after.is_open and not before.is_open and encounter.scene.concluded:
        raise Refusal(f"“{encounter.scene}” is concluded. Reopen the scene first.")
    _hold_characters(write, before, after)
    _cast_players(write, encounter, before, after)
    encounter.fight = storage.dump(states.fight_type(write.game), after)
    encounter.phase = states.phase_of(after)
    encounter.archived &= not after.is_open
    encounter.last_step = write.command.key
    if public:
        encounter.last_public_step = write.command.key
    if not write.command.automatic:
        encounter.last_attended_round = min(before.round or after.round, after.round)
    if encounter.pk:
        _forget_orders(encounter, before, after)
        deadlines.update(write, encounter, state)
    if after.ended or (before.running and after.exploring):
        encounter.orders.exclude(text="").delete()
        notices.settle(write, f"{encounter.key} halt")
    if after.exploring:
        encounter.halted = ""
    encounter.save()
    encounter.log.create(
        command=write.command,
        fight=encounter.fight,
        geometry_id=encounter.geometry_id,
        public=public,
        harmless=harmless,
        stands=write.command.undoes_id is None,
    )


def _hold_characters(write: Write, before: Fight[Any], after: Fight[Any]) -> None:
    """A character is in at most one running encounter."""
    held, needed = (set(fight.keys if fight.running else ()) for fight in (before, after))
    characters = write.campaign.characters
    if held - needed:
        characters.filter(key__in=held - needed).update(in_fight=False)
    if needed - held:
        joining = characters.filter(key__in=needed - held)
        for character in joining:
            if character.in_fight and character.page_id and not write.by.is_gm:
                raise Refusal("No fight can start here yet. Ask the GM.")
            if character.in_fight:
                raise Refusal(f"{character} is in another fight that is under way.")
            if character.status != Character.Status.ACTIVE:
                raise Refusal(f"{character} has retired, and cannot be in a fight.")
        joining.update(in_fight=True)


def _forget_orders(encounter: Encounter, before: Fight[Any], after: Fight[Any]) -> None:
    """An order may name what a foe's new player must not know of."""
    was = {each.key: each.controller for each in before.combatants}
    if handed := [c.key for c in after.combatants if c.controller != was.get(c.key, c.controller)]:
        encounter.orders.filter(actor__in=handed).delete()


def _cast_players(
    write: Write, encounter: Encounter, before: Fight[Any], after: Fight[Any]
) -> None:
    def parts(fight: Fight[Any]) -> set[str]:
        return {key for c in fight.combatants for key in (c.key, c.controller) if fight.is_open}

    if joined := parts(after) - parts(before):
        playing = Q(key__in=joined) | Q(characters__key__in=joined)
        cast(encounter, *write.campaign.members.filter(playing).distinct())


def cast(encounter: Encounter, *players: Membership) -> None:
    """Whoever is in a fight is in its scene, and their rolls go there."""
    if not encounter.scene.is_table:
        encounter.scene.cast.add(*players)
    for player in players:
        feed.move_to(player, encounter.scene)
