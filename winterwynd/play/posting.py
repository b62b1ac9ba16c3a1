"""Posts and the commands typed in them, which can reach a sheet or a fight."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from campaigns.models import Membership, Scene
from campaigns.services import attachments, feed
from campaigns.services.commands import Attached, Post, clean_text
from rules import notation
from rules.dice import Dice, SecretDice
from rules.refusal import Refusal
from winterwynd.play import voices
from winterwynd.play.typed import lines, rolls, spending, steps, verbs, whispers
from winterwynd.play.typed.drafts import Draft, Prepared, Reading
from winterwynd.play.voices import PERSON, Voice, speakers

__all__ = ["PERSON", "Prepared", "Voice", "prepare", "speakers", "typed_addressee"]


def prepare(
    member: Membership,
    scene: Scene,
    sent: Mapping[str, str],
    attached: Attached = Attached(),
    *,
    dice: Dice | None = None,
) -> Prepared:
    """Nothing is rolled or written until the result is sent."""
    needs_words = attached.picture is None
    text = clean_text(sent.get("text", ""), "A post", feed.LONGEST_POST, required=needs_words)
    typed = lines.read(text, partial(whispers.addressee, member, scene))
    if typed.verb in verbs.HELP:
        return Prepared(partial(_only_help, typed), asks_for_help=True)
    draft = _draft(member, scene, sent, typed, dice or SecretDice())
    draft = replace(draft, post=attachments.added(draft.post, attached))
    if not draft.post.whisper_to:
        lines.refuse_misplaced(text)
    prepared = _command(draft, typed)
    return replace(
        prepared,
        readings=(*(Reading(formula) for _, formula in draft.inline), *prepared.readings),
        notes=(*_notes(draft, typed), *prepared.notes),
    )


def typed_addressee(member: Membership, scene: Scene, text: str) -> Membership | None:
    """Whom its commands make a post private to, even while the rest is unfinished."""
    text = clean_text(text, "A post", feed.LONGEST_POST)
    typed = lines.read(text, partial(whispers.addressee, member, scene))
    return typed.whisper_to or (whispers.a_gm(member) if typed.verb in verbs.SECRET_ROLL else None)


def _only_help(typed: lines.Typed, once: str) -> None:
    if typed.words(""):
        raise Refusal("Nothing was posted. Send /help by itself, or take it out of your post.")


def _draft(
    member: Membership, scene: Scene, sent: Mapping[str, str], typed: lines.Typed, dice: Dice
) -> Draft:
    to = whispers.chosen(member, sent["to"]) if sent.get("to") else typed.whisper_to
    if typed.whisper_to not in (None, to):
        raise Refusal(f"“To” says {to}, and /w says {typed.whisper_to}. Change one of them.")
    gm = whispers.a_gm(member) if typed.verb in verbs.SECRET_ROLL else None
    post, speaker = voices.voiced(member, scene, Post("", whisper_to=to or gm), sent)
    if typed.verb and post.person and speaker is None and not notation.is_dice(typed.rest):
        raise Refusal(f"{post.person} has no sheet. Give them one on their page.")
    draft = Draft(member, scene, post, speaker, dice, secret_with=gm)
    if typed.out_of_character:
        post = voices.out_of_character(post)
    # The box under a log has no choice of voice.
    elif "voice" not in sent and any(line.is_deed for line in typed.lines) and draft.character:
        post = voices.as_character(post, draft.character)
    words = typed.words("" if post.voice == Voice.NARRATOR else post.speaker or member.name)
    post = replace(post, text=clean_text(words, "A post", feed.LONGEST_POST))
    return replace(draft, post=post, inline=tuple(rolls.inline(member, words)))


def _command(draft: Draft, typed: lines.Typed) -> Prepared:
    if typed.verb in (*verbs.ROLL, *verbs.SECRET_ROLL):
        return (rolls.loose if notation.is_dice(typed.rest) else rolls.skill)(draft, typed.rest)
    if typed.verb in verbs.SPEND:
        return spending.prepare(draft, typed.verb, typed.rest)
    if typed.verb:
        return steps.prepare(draft, typed.command)
    if not draft.post.text:
        raise Refusal("Add the words that you want to post.")
    return Prepared(lambda once: feed.post(draft.member, draft.said(), draft.scene, once))


def _notes(draft: Draft, typed: lines.Typed) -> Iterator[str]:
    if (to := draft.post.whisper_to) and (typed.whisper_to or draft.secret_with):
        if not to.is_gm:
            yield f"The whole post is a whisper to {to}. The GM reads it too."
        else:
            yield f"Only {'the GM sees' if draft.member.is_gm else 'you and the GM see'} this post."
    if typed.out_of_character:
        yield "Out of character."
