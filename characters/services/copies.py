"""Bringing the copies of an edited catalogue entry up to date, as an action that can be undone."""

from collections.abc import Collection

from django.db.models import Q

from campaigns.models import Campaign, Command, Membership
from campaigns.services import feed
from campaigns.services.commands import GMS, writing
from characters.models import Character
from characters.services import sheets
from characters.sheets import sheet_of
from rules.catalogue import Kind
from rules.copies import Shelf
from rules.events import Event
from rules.refusal import Refusal
from rules.words import count, listed


def holders(campaign: Campaign, foes: Collection[str]) -> list[Character]:
    """Approved characters, the stash, hoards, people who recur, and the foes with these keys."""
    approved = Q(status__in=[Character.Status.ACTIVE, Character.Status.RETIRED])
    wanted = approved & (~Q(kind=Character.Kind.FOE) | Q(key__in=foes) | Q(page__isnull=False))
    return list(campaign.characters.filter(wanted).with_sheets())


def in_words(characters: Collection[Character]) -> str:
    names = [
        "the party’s stash" if each.kind == Character.Kind.STASH else each.name
        for each in characters
        if each.kind != Character.Kind.FOE
    ]
    foes = len(characters) - len(names)
    return listed([*names, count(foes, "foe")] if foes else names)


def renew(
    gm: Membership, kind: Kind, key: str, once: str = "", *, foes: Collection[str] = ()
) -> None:
    with writing(gm, Command.Kind.ACTION, once, gm_only=True, to=GMS) as write:
        shelf, changed = Shelf(write.game, kind.key), []
        if key not in shelf.entries:
            raise Refusal(f"That {kind.singular} is not in the catalogue.")
        for character in holders(write.campaign, foes):
            before = sheet_of(write.game, character)
            if (after := shelf.renewed(before, key)) != before:
                sheets.save(write, character, after, "Brought up to date with the catalogue")
                changed.append(character)
        if not changed:
            raise Refusal("Every copy is up to date already.")

        def told(of: list[Character]) -> list[Event]:
            text = f"The GM brings {shelf.entries[key].name} up to date for {in_words(of)}."
            return [Event(text)] if of else []

        # That foes or hoards hold it too is the GM's secret.
        secret = (Character.Kind.FOE, Character.Kind.HOARD)
        party = [each for each in changed if each.kind not in secret]
        write.audience = "table" if party else "gm"
        feed.publish(write, told(changed), told(party))
