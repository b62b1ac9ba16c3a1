"""/roll and /gmroll, and dice within a sentence."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from campaigns.journal import links
from campaigns.models import Membership, Scene
from campaigns.rulebook import game_of
from campaigns.services import feed
from campaigns.services.commands import Post
from campaigns.web import marks
from campaigns.web.talk import spoilers
from characters import people, sheets
from characters.access import open_calls, readable
from characters.models import CalledTest, Character
from characters.services import actions
from rules import engine, notation, typed
from rules.engine import Intent, Offer
from rules.refusal import Refusal
from winterwynd.play.typed import verbs
from winterwynd.play.typed.drafts import Draft, Prepared, Reading

MOST_INLINE = 10
FOES_ROLL = "Only the GM sees a foe’s roll."
WORDS_APART = "The words are posted apart from it."

_WHOLE_POST = {
    "private": ("Only you and the GM see this post, its words too.",),
    "gm": ("Only the GM sees this post, its words too.",),
}
_WHAT = "Say what to roll: a skill, or dice such as 2d6+1."
_PRIVATELY = re.compile(r"(?:in |to (?:the )?)?(?:gm|(?:private|secret)(?:ly)?)", re.IGNORECASE)
_WITH_A_VERB = re.compile(r"(?:/([a-z]+) +)?(.*)", re.IGNORECASE)
# Such as "D4 Crypt", which is more likely a page than a roll with a remark.
_LIKE_A_TITLE = re.compile(r"D[0-9]+\W+[^\W\d_]{3}")


def loose(draft: Draft, words: str) -> Prepared:
    formula = notation.parse(words)
    if not draft.post.whisper_to and _PRIVATELY.fullmatch(formula.remark):
        raise Refusal("To roll in private, begin with /gmroll.")

    def write(once: str, said: Post) -> None:
        event = notation.roll(formula, draft.dice, draft.name)
        feed.post(draft.member, said, draft.scene, once, roll=event)

    apart = _is_whispered_to_another(draft)
    notes = (f"Only you and the GM see the roll. {WORDS_APART}",) if apart else ()
    return Prepared(draft.sender(write, "", apart=apart), readings=(Reading(formula),), notes=notes)


def inline(member: Membership, text: str) -> Iterator[tuple[str, notation.Formula]]:
    """Each `[[2d6]]` that is not in code, and is not the name of a page that its writer knows."""
    parts = [(each, _WITH_A_VERB.fullmatch(each)) for each in marks.bracketed(text)]
    rolls = [
        (each, (found[1] or "roll").lower(), found[2])
        for each, found in parts
        if found and notation.is_dice(found[2]) and not _LIKE_A_TITLE.match(each)
    ]
    names = {each: links.name_of(each.partition("#")[0]) for each, _, _ in rolls}
    pages = links.named(member, set(names.values())) if names else {}
    rolls = [roll for roll in rolls if names[roll[0]] not in pages]
    if len(rolls) > MOST_INLINE:
        raise Refusal(f"A post has at most {MOST_INLINE} rolls in its sentences.")
    hidden = (part.text for part in spoilers.split(text) if isinstance(part, spoilers.Spoiler))
    if rolls and {each for each, _, _ in rolls} & set(marks.bracketed("\n\n".join(hidden))):
        raise Refusal("A roll is shown under its post, so a spoiler cannot hide it. Take it out.")
    for each, verb, dice in rolls:
        if verb not in verbs.ROLL:
            raise Refusal("Dice in a sentence are seen with it. For a private roll, use /gmroll.")
        try:
            yield each, notation.parse(dice)
        except notation.Unclear as unclear:
            raise Refusal(f"In [[{each[:40]}]]: {unclear}") from None


def skill(draft: Draft, words: str) -> Prepared:
    member, scene, character = draft.member, draft.scene, draft.character
    if not re.search(r"[^\W\d_]", words):
        raise Refusal(_WHAT)
    if character is None:
        raise Refusal("To roll a skill, post as a character. Or give dice, such as 2d6+1.")
    game = game_of(member.campaign)
    state = sheets.party_state(game, member.campaign, sheets.party(member.campaign, character))
    fixed = {"audience": "private"} if draft.post.whisper_to else {}
    if draft.secret_with and member.is_gm:
        fixed = {"audience": "gm"}

    everyone = people.cached(member.campaign)
    known = people.joined(state, member, scene, (), everyone)

    def offer_for(args: Mapping[str, str]) -> Offer:
        intent = Intent("roll", character.key, {**args, **fixed}, member.is_gm)
        return engine.offer(game, game.sheet_actions, known, intent)

    args, offer, remark = typed.bind_roll(words, offer_for)
    if "skill" not in args:
        raise Refusal(_WHAT)
    if not draft.post.whisper_to and _PRIVATELY.fullmatch(remark):
        raise Refusal("To roll in private, begin with /gmroll.")
    call = _call_for(member, character, scene, args | fixed)
    if call:
        fixed = call.args
        known = people.joined(state, member, scene, fixed.values(), everyone)
        offer = replace(offer_for(args), headline=f"The GM’s call: {call.label}")

    def write(once: str, said: Post) -> None:
        actions.act(
            member,
            character,
            "roll",
            args | fixed,
            once,
            call=call.key if call else "",
            scene=scene,
            post=said,
            dice=draft.dice,
        )

    note = _narrower_readers(draft, character, call)
    notes = (f"{note} {WORDS_APART}" if draft.post.text else note,) if note else ()
    if not (note or draft.post.whisper_to) and draft.post.text and "audience" in args:
        notes = _WHOLE_POST.get(args["audience"], ())
    return Prepared(draft.sender(write, remark, apart=bool(note)), offer, (), remark, notes)


def _narrower_readers(draft: Draft, character: Character, call: CalledTest | None) -> str:
    """Who sees the roll, if that is not those to whom the words are addressed."""
    if character.kind == Character.Kind.FOE:
        return FOES_ROLL
    if _is_whispered_to_another(draft) or (call and call.args.get("audience") == "private"):
        return "Only you and the GM see the roll."
    return ""


def _is_whispered_to_another(draft: Draft) -> bool:
    """The roll is for the GM, and the words for a player."""
    return bool(draft.secret_with and draft.post.whisper_to and not draft.post.whisper_to.is_gm)


def _call_for(
    member: Membership, character: Character, scene: Scene, args: Mapping[str, str]
) -> CalledTest | None:
    """The test called for in this scene that agrees with all that was typed."""
    calls = readable(member, open_calls().filter(character=character, scheme=None))
    calls = [each for each in calls if {**each.args, **args} == {**args, **each.args}]
    if here := [each for each in calls if each.command.feed_entry.scene == scene]:
        return here[0]
    for call in calls:
        if call.args.get("audience") == "private" and "audience" not in args:
            raise Refusal(
                f"The GM has called for that in private, in “{call.command.feed_entry.scene}”. "
                "Open the call to roll it."
            )
    return None
