"""What becomes of a running fight when its scene or one of its characters changes."""

from functools import partial

from django.dispatch import receiver

from campaigns import access, signals
from campaigns.models import Command, FeedEntry, Scene
from campaigns.services import notices
from campaigns.services.commands import Write
from characters.faces import face_of
from characters.models import Character
from combat import states
from combat.models import Encounter
from combat.services import deadlines, encounters
from rules import storage
from rules.fight import automatic
from rules.refusal import Refusal


@receiver(signals.concluding)
def end_fights_first(write: Write, **_: object) -> None:
    running = write.campaign.encounters.filter(scene=write.scene, phase__in=Encounter.OPEN)
    if encounter := running.first():
        raise Refusal(f"{encounter} is under way in this scene. End it first.")


@receiver(signals.handed_over)
def seat_the_new_player(write: Write, character: Character, **_: object) -> None:
    for encounter in write.campaign.encounters.filter(phase__in=Encounter.OPEN):
        state = states.load(encounter, write.by).state
        if character.player and character.key in state.fight.keys:
            encounters.cast(encounter, character.player)
            encounter.orders.filter(actor=character.key).delete()
            if automatic.awaited(write.game, state) == character.key:
                deadlines.update(write, encounter, state, afresh=True)
                encounter.save()


@receiver(signals.left)
def pass_the_turn_to_the_gm(write: Write, **_: object) -> None:
    """The notice of a turn goes with whoever leaves, and then nobody would know of it."""
    for encounter in write.campaign.encounters.filter(phase=Encounter.Phase.RUNNING):
        if not notices.about(write, encounter.key).filter(waiting=True).exists():
            deadlines.update(write, encounter, states.load(encounter, write.by).state, afresh=True)
            encounter.save()


@receiver(signals.recast)
def keep_fighters_in_the_cast(write: Write, scene: Scene, **_: object) -> None:
    """The fight would wait for someone who cannot see it."""
    readers = set(access.readers(scene))
    for encounter in write.campaign.encounters.filter(scene=scene, phase__in=Encounter.OPEN):
        state = states.load(encounter, write.by).state
        for key in state.fight.keys:
            for player in set(deadlines.players_of(write, state, key)) - readers:
                raise Refusal(
                    f"{player} plays {state.actors[key].name} in {encounter}, which is under way "
                    "here. Take them out of the fight first, or keep them in the cast."
                )


@receiver(signals.sheet_changed)
def settle_the_turn(write: Write, character: Character, before: storage.Json, **_: object) -> None:
    """A step settles its own fight. Any other change of a fighter's sheet is followed by one."""
    command = write.command.undoes or write.command
    explored = write.campaign.encounters.filter(phase=Encounter.Phase.EXPLORING)
    if command.kind != Command.Kind.STEP and (character.in_fight or explored.exists()):
        was = storage.load(write.game.sheet_type, {"version": storage.VERSION, "data": before})
        write.afterwards.append(partial(encounters.settle, write.campaign.pk, character.key, was))


@receiver(signals.speaking)
def show_a_foes_face(write: Write, entry: FeedEntry, **_: object) -> None:
    """Only if players can see them: a voice from the fog has no face."""
    foe = write.campaign.characters.filter(key=entry.character, kind=Character.Kind.FOE).first()
    if foe is None:
        return
    shown = write.campaign.encounters.filter(scene=entry.scene, archived=False)
    for encounter in shown.exclude(phase=Encounter.Phase.PREPARING):
        if foe.key in states.fight_of(write.game, encounter.fight).keys:
            if foe.key in states.load(encounter, write.by).state.seen_by_players().fight.keys:
                entry.portrait = foe.portrait.name or ""
                entry.icon = face_of(write.game, foe, None, write.by).icon
            return
