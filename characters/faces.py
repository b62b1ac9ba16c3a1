"""A character's face: their portrait, or else an icon."""

from typing import Any

from django.urls import reverse

from campaigns.models import Membership
from campaigns.rulebook import game_of
from campaigns.web.faces import Face, Likeness, foe_picture_url, icon_of
from characters.models import Character, SheetChange
from characters.sheets import sheet_of
from rules import icons
from rules.fight import naming
from rules.system import AnyGame, optional

_SPARE_ICONS = ("compass", "bird", "flame", "moon", "key-round", "anchor", "sun", "gem")


def face_of(
    game: AnyGame, character: Character, sheet: Any, member: Membership, side: str = ""
) -> Face:
    """Only for a character whom the member may see. A draft's `sheet` is None."""
    icon = character.icon or _usual_icon(game, character, sheet)
    if character.kind == Character.Kind.FOE:
        return Face(icon, foe_picture_url(member, character.portrait.name), side or "foes")
    return Face(icon, _portrait_url(character), side or "party")


def spare_icon(game: AnyGame, character: Character) -> str:
    """For a newcomer whose usual icon another of the party wears, or two tokens would be alike."""
    party = character.campaign.characters.in_play().exclude(pk=character.pk).with_sheets()
    worn = {x.icon or _usual_icon(game, x, sheet_of(game, x)) for x in party if not x.portrait}
    if _usual_icon(game, character, sheet_of(game, character)) not in worn:
        return ""
    return next((each for each in _SPARE_ICONS if each not in worn), "")


def _usual_icon(game: AnyGame, character: Character, sheet: Any) -> str:
    if character.kind == Character.Kind.FOE:
        # Version 0.1 stored neither a foe's icon nor its entry, so the name must do.
        entries = game.catalogue["foes"].values()
        return icon_of(next((e for e in entries if naming.is_one_of(e.name, character.name)), None))
    return icons.PERSON if sheet is None else str(optional(game, "usual_icon")(sheet))


def _portrait_url(character: Character) -> str:
    if not character.portrait.name:
        return ""
    # The query changes with the picture, so that a browser fetches the new one.
    url = reverse("portrait", args=[character.campaign_id, character.key])
    return f"{url}?{character.portrait.name.rpartition('/')[2]}"


def of_the_party(member: Membership) -> list[Likeness]:
    """Those who have been approved, whose faces are the same for every member."""
    game, party = game_of(member.campaign), member.campaign.characters.approved()
    renamed = SheetChange.objects.filter(
        character__in=party, part=SheetChange.Part.PROFILE, path="Name"
    )
    former = list(renamed.values_list("character", "before"))
    return [
        Likeness(
            each.key,
            frozenset([each.name, *(str(name) for pk, name in former if pk == each.pk)]),
            each.player_id,
            face_of(game, each, None if each.icon else sheet_of(game, each), member),
        )
        for each in party.with_sheets()
    ]
