"""What comes with a post's words: a picture, and a quotation of an earlier post."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from typing import IO

from campaigns import access
from campaigns.files import pictures, uploads
from campaigns.models import FeedEntry, Membership
from campaigns.services import jobs
from campaigns.services.commands import Attached, Picture, Post, Write, clean_text
from campaigns.web import marks
from rules.refusal import Refusal

PICTURE_PIXELS = 1600
LONGEST_DESCRIPTION = 300
LONGEST_EXCERPT = 1000


@contextmanager
def received(
    member: Membership, sent: Mapping[str, str], upload: IO[bytes] | None
) -> Iterator[Attached]:
    """Post within this. If that fails, the picture is removed again."""
    excerpt = clean_text(_on_one_line(sent, "excerpt"), "The quotation", LONGEST_EXCERPT)
    attached = Attached(None, clean_text(sent.get("quoted", ""), "The quotation", 24), excerpt)
    description = _on_one_line(sent, "description")
    if upload is None:
        # A browser forgets a chosen file when its page is loaded again.
        if description or sent.get("file_name"):
            raise Refusal("The picture is no longer attached. Choose it again, or remove it.")
        yield attached
        return
    if not description:
        raise Refusal("Describe the picture in a few words, for those who cannot see it.")
    clean_text(description, "The description", LONGEST_DESCRIPTION)
    content = pictures.shrunk(upload, PICTURE_PIXELS)
    size = pictures.size_of(BytesIO(content))
    with jobs.saved(member.campaign_id, "posts", content) as name:
        yield replace(attached, picture=Picture(name, description, *size))
        if not FeedEntry.objects.filter(command__author=member, picture=name).exists():
            raise Refusal("A picture cannot go with that command. Post it by itself.")


def foreseen(sent: Mapping[str, str]) -> Attached:
    """For a preview, which is sent the name of a picture's file and not the file."""
    name = sent.get("file_name", "")
    return Attached(Picture("", name, 0, 0) if name else None, sent.get("quoted", ""))


def added(post: Post, attached: Attached) -> Post:
    """A picture that comes without words has its description for a caption."""
    text = post.text or (attached.picture.description if attached.picture else "")
    if attached.quoted and not text:
        raise Refusal("Write some words to go with the quotation, or remove it.")
    return replace(post, text=text, attached=attached)


def attach(write: Write, entry: FeedEntry, attached: Attached) -> None:
    """To an entry that has its readers, and has yet to be saved."""
    if picture := attached.picture:
        entry.picture, entry.picture_description = picture.name, picture.description
        entry.picture_width, entry.picture_height = picture.width, picture.height
    if attached.quoted:
        entry.quoted = _quotable(write, entry, attached.quoted)
        # What was selected may have an open spoiler in it, or may have been edited since.
        if marks.holds(entry.quoted.text, entry.quoted.public_events, attached.excerpt):
            entry.excerpt = attached.excerpt


def drop_picture(entry: FeedEntry) -> None:
    uploads.remove_on_commit(entry.picture.name)
    entry.picture = entry.picture_description = ""
    entry.picture_width = entry.picture_height = 0


def _quotable(write: Write, entry: FeedEntry, key: str) -> FeedEntry:
    posts = access.entries(write.by, entry.scene).exclude(text="")
    if (quoted := posts.filter(command__key=key).first()) is None:
        raise Refusal("The post that you quote is no longer in this scene. Remove the quotation.")
    table = FeedEntry.Audience.TABLE
    if quoted.audience != table and (entry.audience == table or _ends(entry) - _ends(quoted)):
        raise Refusal(
            "You are quoting a whisper to someone who could not read it. "
            "Whisper to the same people, or remove the quotation."
        )
    return quoted


def _ends(entry: FeedEntry) -> set[Membership]:
    """The players who read a private entry."""
    return {each for each in (entry.confidant, entry.whisperer) if each and not each.is_gm}


def _on_one_line(sent: Mapping[str, str], name: str) -> str:
    return " ".join(sent.get(name, "").split())
