"""What becomes of characters when their player changes seats, or the rules or their page change."""

from django.dispatch import receiver

from campaigns import signals
from campaigns.journal import people
from campaigns.models import Clock, Membership, Page
from campaigns.services.commands import Write
from campaigns.web.faces import Likeness
from characters import faces
from characters.models import Character
from characters.services import schemes, sheets
from characters.sheets import sheet_of
from rules.catalogue import Kind
from rules.refusal import Refusal
from rules.system import AnyGame, optional
from rules.words import listed


@receiver(signals.merging)
def bring_characters_along(write: Write, old: Membership, into: Membership, **_: object) -> None:
    for character in write.campaign.characters.filter(private_notes__has_key=old.key):
        notes = character.private_notes
        notes[into.key] = "\n\n".join(filter(None, [notes.get(into.key), notes.pop(old.key)]))
        character.save(update_fields=["private_notes"])
    old.schemes.update(player=into)
    write.campaign.clocks.filter(confidant=old).update(confidant=into)
    for character in old.characters.all():
        character.player = into
        character.save(update_fields=["player"])
        signals.handed_over.send(Character, write=write, character=character)


@receiver(signals.options_changed)
def refit_sheets(write: Write, was: AnyGame, **_: object) -> None:
    """So that a higher maximum hurts nobody, and a lower one leaves nobody over it."""
    game = write.game
    if game.options == was.options:
        return
    people = write.campaign.characters.people()
    for character in people.exclude(status=Character.Status.DRAFT).with_sheets():
        before = sheet_of(game, character)
        if (after := optional(game, "refitted")(before, before, was.book)) == before:
            continue
        if character.status == Character.Status.SUBMITTED:
            # Its history begins only when it is approved.
            sheets.start(write, character, after)
        else:
            sheets.save(write, character, after, "The settings changed")


@receiver(signals.removing_entry)
def keep_learned_skills(write: Write, kind: Kind, key: str, **_: object) -> None:
    """A sheet has no copy of a skill, so what was paid for it would vanish."""
    if kind.key != "skills":
        return
    game, players = write.game, write.campaign.characters.players()
    learned = [
        character.name
        for character in players.exclude(status=Character.Status.DRAFT).with_sheets()
        if key in optional(game, "skills_of")(sheet_of(game, character))
    ]
    if learned:
        raise Refusal(f"First refund it, or take it from the sheet of {listed(learned)}.")


@receiver(signals.page_changed)
def follow_the_page(write: Write, page: Page, **_: object) -> None:
    person = write.campaign.characters.filter(page=page)
    person.update(name=people.name_of(page), portrait=page.picture.name or "")


@receiver(signals.releasing_picture)
def is_worn(write: Write, name: str, **_: object) -> bool:
    return write.campaign.characters.filter(portrait=name).exists()


@receiver(signals.clock_changed)
def follow_the_clock(write: Write, clock: Clock, **_: object) -> None:
    schemes.follow_clock(write, clock)


@receiver(signals.drawing_posts)
def lend_faces(member: Membership, **_: object) -> list[Likeness]:
    return faces.of_the_party(member)
