"""Notices that rest on characters: an @name in a post, and a sheet's question for the GM."""

from hashlib import sha256
from typing import Any

from django.dispatch import receiver

from campaigns import signals
from campaigns.models import FeedEntry, Notice
from campaigns.services import notices, talk
from campaigns.services.commands import Write
from campaigns.web import replies
from characters import mentions
from characters.models import Character
from characters.sheets import sheet_of
from rules import storage
from rules.display import Prompt


@receiver(signals.posted)
def tell_of_a_post(write: Write, entry: FeedEntry, **_: object) -> None:
    talk.tell(write, entry, mentions.named_in(write.campaign, entry.text))


@receiver(signals.post_edited)
def follow_an_edit(write: Write, entry: FeedEntry, **_: object) -> None:
    talk.revise(entry, mentions.named_in(write.campaign, entry.text))


@receiver(signals.sheet_changed)
def ask_the_gm(write: Write, character: Character, before: storage.Json, **_: object) -> None:
    if character.kind != Character.Kind.PLAYER:
        return
    was = storage.load(write.game.sheet_type, {"version": storage.VERSION, "data": before})
    old, new = (_asked(write, character, each) for each in (was, sheet_of(write.game, character)))
    if answered := old.keys() - new.keys():
        notices.settle(write, *answered)
    for subject, prompt in new.items():
        if subject not in old:
            path = character.get_absolute_url() + replies.query(
                prompt.link.action, prompt.link.args
            )
            text, gms = f"{character} {prompt.text}", notices.gms(write)
            notices.notify(write, gms, Notice.Kind.PROMPT, subject, write.command.key, text, path)


def _asked(write: Write, character: Character, sheet: Any) -> dict[str, Prompt]:
    """What the sheet needs the GM to answer, by the subject of its notice."""
    return {
        f"{character.key} {sha256(repr(prompt).encode()).hexdigest()[:12]}": prompt
        for prompt in write.game.prompts(sheet)
        if prompt.for_gm and not prompt.is_optional
    }
