"""In whose voice a post is written."""

from collections.abc import Mapping
from dataclasses import replace

from django.db.models import QuerySet

from campaigns.journal import people as journal
from campaigns.models import FeedEntry, Membership, Scene
from campaigns.rulebook import game_of
from campaigns.services.commands import Post, clean_text
from characters.models import Character
from combat import access as combat_access
from combat import states
from rules import icons
from rules.refusal import Refusal

Voice = FeedEntry.Voice
PERSON = "page-"
"""Before the key of a page, the voice of a person of the journal."""


def speakers(member: Membership, scene: Scene) -> QuerySet[Character]:
    """The characters for whom this member can speak and roll here."""
    in_play = member.campaign.characters.in_play()
    fought = combat_access.visible(member).filter(scene=scene, archived=False)[:5]
    game = game_of(member.campaign)
    foes = [
        each.key
        for encounter in fought
        for each in states.fight_of(game, encounter.fight).combatants
        if (member.is_gm or each.controller == member.key) and not each.called
    ]
    own = in_play if member.is_gm else in_play.filter(player=member)
    # One who recurs speaks through their page, so that its title is not given away.
    return own | member.campaign.characters.filter(key__in=foes, page=None)


def voiced(
    member: Membership, scene: Scene, post: Post, sent: Mapping[str, str]
) -> tuple[Post, Character | None]:
    """The post in the voice that its form chose, and the speaker's sheet if they have one."""
    if not (voice := sent.get("voice", "")):
        return post, None
    if own := next((each for each in speakers(member, scene) if each.key == voice), None):
        return as_character(post, own), own
    if member.is_gm and voice == "narrator":
        return replace(post, voice=Voice.NARRATOR), None
    if member.is_gm and voice == "named":
        name = clean_text(" ".join(sent.get("name", "").split()), "The name", 60, required=True)
        return replace(post, voice=Voice.CHARACTER, speaker=name), None
    if member.is_gm and voice.startswith(PERSON) and voice.removeprefix(PERSON).isalnum():
        return _as_person(member, scene, post, voice.removeprefix(PERSON), sent.get("called", ""))
    raise Refusal("You cannot speak for them.")


def as_character(post: Post, character: Character) -> Post:
    return replace(post, voice=Voice.CHARACTER, speaker=character.name, character=character.key)


def out_of_character(post: Post) -> Post:
    return replace(post, voice=Voice.PLAYER, speaker="", character="", person=None, icon="")


def _as_person(
    gm: Membership, scene: Scene, post: Post, key: str, called: str
) -> tuple[Post, Character | None]:
    """Unless all who read it know of them, or the GM gives a name, they are a stranger."""
    page = journal.of(gm.campaign).filter(key=key).first()
    if page is None:
        raise Refusal("That person’s page has been put away.")
    is_known = journal.known(gm.campaign, scene, post.whisper_to).filter(pk=page.pk).exists()
    usual = journal.name_of(page) if is_known else journal.STRANGER.capitalize()
    name = clean_text(" ".join(called.split()), "The name", journal.LONGEST_NAME) or usual
    sheet = Character.objects.filter(page=page).first()
    icon = sheet.icon if sheet and sheet.icon else icons.PERSON
    return replace(post, voice=Voice.CHARACTER, speaker=name, person=page, icon=icon), sheet
