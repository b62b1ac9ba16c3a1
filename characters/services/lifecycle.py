"""From draft to play to retirement."""

from collections.abc import Mapping

from campaigns import access, signals
from campaigns.files import uploads
from campaigns.models import Command, Membership, Notice
from campaigns.rulebook import game_of
from campaigns.services import feed, notices
from campaigns.services.commands import EVERYONE, GMS, Readers, Write, clean_text, writing
from campaigns.services.merging import Start
from characters import drafts, faces
from characters.access import open_calls, readable
from characters.models import Character, SheetChange
from characters.services import outcomes, sheets
from characters.sheets import sheet_of
from rules.dice import Dice, SecretDice, draw
from rules.engine import Ask
from rules.refusal import Refusal

Status = Character.Status
MOST_DRAFTS = 20


def begin_draft(by: Membership, once: str = "") -> Character:
    with writing(by, Command.Kind.DRAFT, once, to=Readers.gms_and(by)) as write:
        if write.by.characters.filter(status=Status.DRAFT).count() >= MOST_DRAFTS:
            raise Refusal(f"You have {MOST_DRAFTS} drafts. Finish or discard one first.")
        return write.campaign.characters.create(player=write.by)


def save_draft(
    by: Membership,
    draft: Character,
    name: str,
    details: Mapping[str, str],
    choices: Mapping[str, str],
    *,
    start: Start | None = None,
) -> None:
    """Anything goes in a draft; it is checked when it is handed in."""
    with writing(by, Command.Kind.DRAFT, to=GMS) as write:
        draft = _draft(write, draft)
        if start:
            details = drafts.merged(write.game, draft, drafts.fields(name, details, choices), start)
            name, choices = details["name"], drafts.choices_in(details)
        draft.name = clean_text(" ".join(name.split()), "The name", 60)
        draft.details = {
            key: clean_text(" ".join(details.get(key, "").split()), label, 60)
            for key, label in write.game.details.items()
        }
        draft.choices = {
            each.name: clean_text(each.value[:4000], each.label, 4000)
            for each in drafts.inputs(write.game, choices)
        }
        draft.save()


def roll_draft(by: Membership, draft: Character, dice: Dice | None = None) -> None:
    game, dice = game_of(by.campaign), dice or SecretDice()
    choices = game.random_choices(dice)
    taken = set(by.campaign.characters.players().values_list("name", flat=True))
    name = draft.name or "".join(draw(dice, (each for each in game.names if each not in taken), 1))
    save_draft(by, draft, name, draft.details, choices)


def discard_draft(by: Membership, draft: Character, once: str = "") -> None:
    with writing(by, Command.Kind.DRAFT, once, to=GMS) as write:
        draft = _draft(write, draft)
        uploads.remove_on_commit(draft.portrait.name)
        notices.settle(write, draft.key)
        draft.delete()


def submit(by: Membership, draft: Character, once: str = "") -> Character:
    with writing(by, Command.Kind.SUBMIT, once, to=GMS) as write:
        character = _draft(write, draft)
        if not character.name:
            raise Refusal("Give your character a name.")
        made = write.game.create(Ask(character.choices, strict=True))
        if made.problems:
            raise Refusal(" ".join(made.problems))
        character.status, character.returned_with = Status.SUBMITTED, ""
        sheets.start(write, character, made.sheet)
        notices.settle(write, character.key)
        if write.by.is_gm or not write.campaign.needs_approval:
            _enter_play(write, character)
        else:
            text, path = f"{character} waits for your approval.", character.get_absolute_url()
            kind, occasion = Notice.Kind.SHEET, write.command.key
            notices.notify(write, notices.gms(write), kind, character.key, occasion, text, path)
        return character


def approve(gm: Membership, character: Character, once: str = "") -> None:
    with writing(gm, Command.Kind.APPROVE, once, gm_only=True, to=EVERYONE) as write:
        character = _submitted(write, character)
        sheets.start(write, character, sheet_of(write.game, character))
        _enter_play(write, character)


def send_back(by: Membership, character: Character, note: str, once: str = "") -> None:
    """The GM returns a sheet with a note, or its player withdraws it."""
    with writing(by, Command.Kind.RETURN, once, to=GMS) as write:
        character = _submitted(write, character)
        needed = write.by.is_gm and character.player_id != write.by.pk
        character.returned_with = (
            clean_text(note, "The note", 2000, required=True) if needed else ""
        )
        character.status = Status.DRAFT
        character.save()
        write.keep_between_gm_and(character.player)
        if needed and character.player:
            text = f"The GM has sent {character} back: {' '.join(character.returned_with.split())}"
            kind, occasion = Notice.Kind.RETURNED, write.command.key
            path = character.get_absolute_url()
            notices.notify(write, [character.player], kind, character.key, occasion, text, path)


def hand_to(gm: Membership, character: Character, member_key: str, once: str = "") -> None:
    with writing(gm, Command.Kind.HAND, once, gm_only=True, to=EVERYONE) as write:
        character = _approved(write, character)
        player = next((m for m in access.present(write.campaign) if m.key == member_key), None)
        if player is None or player == character.player:
            raise Refusal("Choose someone else who is in this campaign.")
        note(write, character, "Player", str(character.player), player.name)
        character.player = player
        character.save(update_fields=["player"])
        signals.handed_over.send(Character, write=write, character=character)
        _tell_of_calls_afresh(write, character)
        feed.announce(write, f"{player.name} now plays {character}.", character.name)


def retire(gm: Membership, character: Character, once: str = "", *, retired: bool = True) -> None:
    with writing(gm, Command.Kind.RETIRE, once, gm_only=True, to=EVERYONE) as write:
        character = _approved(write, character)
        if character.in_fight:
            raise Refusal(f"Take {character} out of the fight first.")
        before = character.get_status_display()
        if retired == (character.status == Status.RETIRED):
            raise Refusal(f"{character} is {before} already.")
        character.status = Status.RETIRED if retired else Status.ACTIVE
        character.save(update_fields=["status"])
        _tell_of_calls_afresh(write, character)
        note(write, character, "Status", before, character.get_status_display())
        feed.announce(write, f"{character} {'retires' if retired else 'returns'}.", character.name)


def _tell_of_calls_afresh(write: Write, character: Character) -> None:
    """A called test waits only for whoever plays the character now."""
    notices.settle(write, *character.called_tests.filter(scheme=None).values_list("key", flat=True))
    calls = open_calls().filter(character=character, scheme=None)
    for call in readable(character.player, calls) if character.player else ():
        outcomes.tell_of_call(write, character, call, call.command.feed_entry.scene)


def note(write: Write, character: Character, label: str, before: str, after: str) -> None:
    """Put a change of something other than numbers in the sheet's history."""
    character.changes.create(
        command=write.command, part=SheetChange.Part.PROFILE, path=label, before=before, after=after
    )


def _enter_play(write: Write, character: Character) -> None:
    write.tell(EVERYONE)
    character.status = Status.ACTIVE
    if not (character.icon or character.portrait):
        character.icon = faces.spare_icon(write.game, character)
    character.save(update_fields=["status", "icon"])
    feed.announce(write, f"{character} joins the party.", character.name)


def _draft(write: Write, character: Character) -> Character:
    character = sheets.locked(write, character)
    if character.status != Status.DRAFT:
        raise Refusal(f"{character} is no longer a draft.")
    write.keep_between_gm_and(character.player)
    return character


def _submitted(write: Write, character: Character) -> Character:
    character = sheets.locked(write, character)
    if character.status != Status.SUBMITTED:
        raise Refusal(f"{character} is not waiting for approval.")
    notices.settle(write, character.key)
    return character


def _approved(write: Write, character: Character) -> Character:
    character = sheets.locked(write, character)
    if not character.has_ledger:
        raise Refusal("That is only for a player’s character who has been approved.")
    return character
