"""The only code that writes a sheet, so that every change is in its history."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from campaigns import signals
from campaigns.models import Command
from campaigns.services import foe_pictures
from campaigns.services.commands import Write
from campaigns.web.faces import icon_of
from characters import sheets
from characters.models import Character, Proficiency, SheetChange, XPEntry
from rules import storage
from rules.engine import Actor
from rules.gear.stores import Shop
from rules.refusal import Refusal
from rules.storage import Change


def locked(write: Write, character: Character) -> Character:
    """The character as it stands now that the campaign is locked."""
    found = write.campaign.characters.with_sheets().filter(pk=character.pk).first()
    if found is None:
        raise Refusal("That draft has been discarded.")
    if not found.is_run_by(write.by):
        raise Refusal(f"{found} is not your character.")
    return found


def create(
    write: Write, key: str, actor: Actor[Any], entry: str = "", like: Character | None = None
) -> Character:
    """A row for someone whom the rules brought in: a foe, the stash or the general shop.

    A foe takes the face of its `entry` in the bestiary or, without one, of the foe it is `like`.
    """
    kind = Character.Kind.STASH if actor.stash else Character.Kind.FOE
    if isinstance(actor, Shop):
        kind = Character.Kind.SHOP
    character = Character(
        campaign=write.campaign, key=key, name=actor.name, kind=kind, status=Character.Status.ACTIVE
    )
    if found := write.game.catalogue["foes"].get(entry):
        character.icon, character.portrait = icon_of(found), foe_pictures.of_entry(write, entry)
    elif like:
        character.icon, character.portrait = like.icon, like.portrait.name
    start(write, character, actor.sheet)
    return character


def start(write: Write, character: Character, sheet: Any) -> None:
    """Give a character the sheet that its history will begin from."""
    character.approved_sheet = storage.dump(write.game.sheet_type, sheet)
    data = dict(character.approved_sheet["data"])
    held = data.pop("proficiencies")
    character.sheet = {**character.approved_sheet, "data": data}
    character.save()
    character.proficiencies.all().delete()
    rows = (Proficiency(character=character, key=key, data=entry) for key, entry in held.items())
    Proficiency.objects.bulk_create(rows)


def save(write: Write, character: Character, sheet: Any, why: str = "") -> None:
    after = storage.dump(write.game.sheet_type, sheet)["data"]
    apply(write, character, storage.changes(sheets.current(write.game, character), after), why)


def apply(write: Write, character: Character, changes: Iterable[Change], why: str = "") -> None:
    changes = list(changes)
    if not changes:
        return
    data = before = sheets.current(write.game, character)
    for change in changes:
        data = storage.written(data, change.path, change.after)
    _store_proficiencies(write, character, data.pop("proficiencies"))
    character.sheet = {"version": storage.VERSION, "data": data}
    character.save(update_fields=["sheet"])
    SheetChange.objects.bulk_create(
        SheetChange(
            command=write.command,
            character=character,
            why=why[:250],
            version=storage.VERSION,
            **change._asdict(),
        )
        for change in changes
    )
    signals.sheet_changed.send(Character, write=write, character=character, before=before)


def _store_proficiencies(write: Write, character: Character, held: storage.Json) -> None:
    """The rows share their sheet's version, so an upgrade of the sheet rewrites them too."""
    rows = {row.key: row.data for row in character.proficiencies.all()}
    if rows == held:
        return
    character.proficiencies.exclude(key__in=held).delete()
    for key, data in held.items():
        if key not in rows:
            paid_by = _payment(write, character, f"proficiencies.{key}")
            character.proficiencies.create(key=key, data=data, paid_by=paid_by)
        elif rows[key] != data:
            character.proficiencies.filter(key=key).update(data=data)
    character.refresh_from_db(fields=["proficiencies"])


def _payment(write: Write, character: Character, path: str) -> XPEntry | None:
    """The purchase being made or, for what the GM took away and gives back, the earlier one."""
    earlier = character.changes.filter(path=path, command__kind=Command.Kind.PURCHASE).values(
        "command"
    )
    purchases = character.xp_entries.filter(kind=XPEntry.Kind.PURCHASE, reversed_by=None)
    paid = purchases.filter(Q(command=write.command) | Q(command__in=earlier))
    return paid.order_by("-number").first()
