"""Storing the numbers that the rules give foes, in their history, for undo and replay."""

from campaigns.models import Command
from campaigns.services.commands import Write
from characters.models import Character, SheetChange
from combat.models import Encounter
from combat.states import NUMBERING, Loaded, load
from rules.engine import AnyState
from rules.fight import naming


def store(write: Write, encounter: Encounter, loaded: Loaded, after: AnyState) -> None:
    renamed = {}
    for key, actor in loaded.state.actors.items():
        # What a person is called in one fight is stored in that fight.
        if after.actors[key].name != actor.name and not actor.person:
            renamed[actor.name] = after.actors[key].name
            _rename(write, loaded.characters[key], after.actors[key].name)
    _reword_orders(write, encounter, renamed)


def revert(write: Write, encounter: Encounter, step: Command) -> None:
    changes = step.sheet_changes.filter(part=SheetChange.Part.PROFILE, path=NUMBERING)
    renamed = {}
    for change in changes.select_related("character"):
        if change.character.name == change.after:
            renamed[change.character.name] = str(change.before)
            _rename(write, change.character, str(change.before))
    _reword_orders(write, encounter, renamed)


def _reword_orders(write: Write, encounter: Encounter, renamed: dict[str, str]) -> None:
    """Only those of the GM's own foes: a player must not read an unseen foe's letter."""
    if not renamed or not (orders := list(encounter.orders.exclude(text=""))):
        return
    state = load(encounter, write.by).state
    names = {state.actors[key].name: state.actors[key].name for key in state.fight.keys} | renamed
    for order in orders:
        if (whose := state.fight.by_key.get(order.actor)) and not state.is_party(whose):
            order.text = naming.reworded(order.text, names)[:1000]
            order.save(update_fields=["text"])


def _rename(write: Write, foe: Character, name: str) -> None:
    foe.changes.create(
        command=write.command,
        part=SheetChange.Part.PROFILE,
        path=NUMBERING,
        before=foe.name,
        after=name,
    )
    foe.name = name
    foe.save(update_fields=["name"])
