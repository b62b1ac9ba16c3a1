"""Posts and the commands typed in them, which can reach a sheet or a fight."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from campaigns import access
from campaigns.journal import people as journal
from campaigns.models import FeedEntry, Membership, Page, Scene
from campaigns.rulebook import game_of
from campaigns.services import feed
from campaigns.services.commands import Post, clean_text
from characters import people, sheets
from characters.access import open_calls
from characters.models import CalledTest, Character
from characters.services import actions
from combat import access as combat_access
from combat import states
from combat.models import Encounter
from combat.services import encounters
from rules import engine, icons, typed
from rules import fight as fights
from rules.dice import SecretDice
from rules.engine import Intent, Offer
from rules.fight import automatic, orders
from rules.gear.typed import SPENDING
from rules.refusal import Refusal
from winterwynd.play import spending

Voice = FeedEntry.Voice
PERSON = "page-"
"""Before the key of a page, the voice of a person of the journal."""
_COMMAND = re.compile(r"^ */([^\W\d_].*)$\n?", re.MULTILINE)
_ROLL = re.compile(r"(?:roll|r)\b(.*)", re.IGNORECASE)
_HELP = (
    "Type /roll and a skill, or dice such as /roll 2d6+1. Spend with /pay 5 for a room, or "
    "/buy rope. In a fight, type any action by its "
    "button’s name, such as /attack and whom, or /end turn."
)


@dataclass(frozen=True)
class Prepared:
    """A post that has been understood. The services check it again as they write it."""

    send: Callable[[str], object]
    offer: Offer | None = None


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


def prepare(member: Membership, scene: Scene, sent: Mapping[str, str]) -> Prepared:
    text = clean_text(sent.get("text", ""), "A post", feed.LONGEST_POST, required=True)
    commands = _COMMAND.findall(text)
    if len(commands) > 1:
        raise Refusal("A post takes one command. To begin a line with a slash, write \\/.")
    own = {each.key: each for each in speakers(member, scene)}
    post = _post(member, scene, _COMMAND.sub("", text).strip(), sent, own)
    if not commands:
        return Prepared(lambda once: feed.post(member, post, scene, once))
    if commands[0].strip().lower() == "help":
        raise Refusal(_HELP)
    speaker = _sheet_of(post.person) if post.person else own.get(sent.get("voice", ""))
    roll, name = _ROLL.fullmatch(commands[0].strip()), post.speaker or member.name
    if roll and (event := typed.loose_dice(roll[1][: typed.LONGEST], SecretDice(), name)):
        return Prepared(lambda once: feed.post(member, post, scene, once, roll=event))
    if post.person and speaker is None:
        raise Refusal(f"{post.person} has no sheet. Give them one on their page.")
    if spent := SPENDING.fullmatch(commands[0].strip()):
        who, intent, offer = spending.read(member, scene, speaker, *spent.groups())
        act = partial(actions.act, member, who, intent.action, intent.args, scene=scene, post=post)
        return Prepared(act, offer)
    if not roll:
        return _step(member, scene, post, speaker, commands[0])
    mine = [each for each in own.values() if each.player_id == member.pk]
    if speaker is None and len(mine) != 1:
        raise Refusal("To roll a skill, post as a character. Or give dice, such as /roll 2d6+1.")
    return _roll(member, scene, post, speaker or mine[0], roll[1])


def _post(
    member: Membership,
    scene: Scene,
    text: str,
    sent: Mapping[str, str],
    own: Mapping[str, Character],
) -> Post:
    voice, to, whisper_to = sent.get("voice", ""), sent.get("to", ""), None
    if to:
        whisper_to = next((m for m in access.present(member.campaign) if m.key == to), None)
        if whisper_to is None:
            raise Refusal("Whoever you are whispering to has left.")
    post = Post(text, whisper_to=whisper_to)
    if voice in own:
        return replace(post, voice=Voice.CHARACTER, speaker=own[voice].name)
    if member.is_gm and voice == "narrator":
        return replace(post, voice=Voice.NARRATOR)
    if member.is_gm and voice == "named":
        name = clean_text(" ".join(sent.get("name", "").split()), "The name", 60, required=True)
        return replace(post, voice=Voice.CHARACTER, speaker=name)
    if member.is_gm and voice.startswith(PERSON) and voice.removeprefix(PERSON).isalnum():
        return _as_person(member, scene, post, voice.removeprefix(PERSON), sent.get("called", ""))
    if voice:
        raise Refusal("You cannot speak for them.")
    return post


def _as_person(gm: Membership, scene: Scene, post: Post, key: str, called: str) -> Post:
    """Unless all who read it know of them, or the GM gives a name, they are a stranger."""
    page = journal.of(gm.campaign).filter(key=key).first()
    if page is None:
        raise Refusal("That person’s page has been put away.")
    is_known = journal.known(gm.campaign, scene, post.whisper_to).filter(pk=page.pk).exists()
    usual = journal.name_of(page) if is_known else journal.STRANGER.capitalize()
    name = clean_text(" ".join(called.split()), "The name", journal.LONGEST_NAME) or usual
    sheet = _sheet_of(page)
    icon = sheet.icon if sheet and sheet.icon else icons.PERSON
    return replace(post, voice=Voice.CHARACTER, speaker=name, person=page, icon=icon)


def _sheet_of(page: Page) -> Character | None:
    return Character.objects.filter(page=page).first()


def _roll(
    member: Membership, scene: Scene, post: Post, character: Character, words: str
) -> Prepared:
    if post.text and character.kind == Character.Kind.FOE:
        raise Refusal("Only the GM sees a foe’s roll. Post the words and the roll separately.")
    game = game_of(member.campaign)
    state = sheets.party_state(game, member.campaign, sheets.party(member.campaign, character))
    fixed = {"audience": "private"} if post.whisper_to else {}

    everyone = people.cached(member.campaign)
    known = people.joined(state, member, scene, (), everyone)

    def offer_for(args: Mapping[str, str]) -> Offer:
        intent = Intent("roll", character.key, {**args, **fixed}, member.is_gm)
        return engine.offer(game, game.sheet_actions, known, intent)

    args, offer = typed.bind(words[: typed.LONGEST], offer_for)
    if "skill" not in args:
        raise Refusal("Say what to roll: a skill, or dice such as 2d6+1.")
    call = _call_for(character, scene, args | fixed)
    is_private = call is not None and call.args.get("audience") == "private"
    if call:
        fixed = call.args
        known = people.joined(state, member, scene, fixed.values(), everyone)
        offer = replace(offer_for(args), headline=f"The GM’s call: {call.label}")
    if is_private:
        offer = replace(offer, note=f"Only you and the GM see the roll. {offer.note}".strip())

    @transaction.atomic
    def send(once: str) -> None:
        said: Post | None = post
        if is_private:
            # The words are for those to whom they were addressed, and the roll is not.
            if post.text:
                feed.post(member, post, scene, once)
                once = ""
            said = None
        key = call.key if call else ""
        actions.act(member, character, "roll", args | fixed, once, call=key, scene=scene, post=said)

    return Prepared(send, offer)


def _call_for(character: Character, scene: Scene, args: Mapping[str, str]) -> CalledTest | None:
    """The test called for in this scene that agrees with all that was typed."""
    calls = open_calls().filter(character=character, command__feed_entry__scene=scene, scheme=None)
    return next((each for each in calls if {**each.args, **args} == {**args, **each.args}), None)


def _step(
    member: Membership, scene: Scene, post: Post, speaker: Character | None, words: str
) -> Prepared:
    game = game_of(member.campaign)
    if get_close_matches(first := words.split()[0].lower(), ["roll"], 1, 0.75):
        raise Refusal(f"“{first}” is not a command. Did you mean “roll”?")
    if post.whisper_to:
        raise Refusal("A step in a fight cannot be whispered.")
    running = combat_access.visible(member).filter(scene=scene, phase__in=Encounter.OPEN)
    parts = []
    for encounter in running:
        loaded = states.load(encounter, member)
        awaited = automatic.awaited(game, loaded.state)
        for key in loaded.state.fight.keys:
            plays = loaded.controls(member, key) or (member.is_gm and key == awaited)
            if key == speaker.key if speaker else plays:
                parts.append(((key == awaited, loaded.state.fight.running), encounter, loaded, key))
    if not parts:
        typed.verb(words, fights.actions(game))
        raise Refusal("That is for a fight, and you are not in one in this scene.")
    if member.is_gm and len(parts) > 1:
        raise Refusal("Several fights are under way here. Post as whoever is to act.")
    _, encounter, loaded, key = max(parts, key=lambda part: part[0])
    intent, offer = orders.read(game, loaded.state, key, words, by_gm=member.is_gm)
    return Prepared(
        lambda once: encounters.act(
            member, encounter, intent.action, key, intent.args, once, post=post
        ),
        offer,
    )
