from collections.abc import Sequence
from dataclasses import replace

from django.urls import reverse
from django.utils import timezone

from campaigns import access, signals
from campaigns.journal import links
from campaigns.models import Command, FeedEntry, Membership, Scene
from campaigns.services import attachments, indexing, notices
from campaigns.services.commands import GMS, Post, Readers, Write, clean_text, writing
from campaigns.web import private_commands, talk
from rules import storage
from rules.events import Event, is_retold, remarked
from rules.refusal import Refusal

Events = tuple[Event, ...]
LONGEST_POST = 20_000
MOST_EDITS = 50


def table_scene(campaign_id: str) -> Scene:
    return Scene.objects.get(campaign_id=campaign_id, is_table=True)


def enter(write: Write, scene: Scene | None, post: Post | None = None) -> None:
    """Set where a write is told, if its author may play there."""
    if scene:
        write.scene = access.scenes(write.by).filter(pk=scene.pk).first()
        if write.scene is None or write.scene.concluded:
            raise Refusal(
                "That scene is concluded." if write.scene else "You are not in that scene."
            )
    if post:
        clean_text(post.text, "A post", LONGEST_POST)
        write.post, write.remark = post, post.remark
        move_to(write.by, write.scene)
        if post.whisper_to:
            if (
                write.scene
                and not access.scenes(post.whisper_to).filter(pk=write.scene.pk).exists()
            ):
                raise Refusal(f"{post.whisper_to} is not in this scene.")
            write.keep_between_gm_and(write.by if post.whisper_to.is_gm else post.whisper_to)
            write.whisperer = write.by


def enter_as_gm(write: Write, scene: Scene | None) -> None:
    """What is awarded after a closed scene has been concluded still stays with its cast."""
    scene = scene and write.campaign.scenes.get(pk=scene.pk)
    if scene and scene.concluded and not scene.cast_only:
        raise Refusal("That scene is concluded.")
    write.scene = scene


def follow(write: Write, entry: FeedEntry) -> None:
    """Tell a write that follows from an entry, such as a reroll, to that entry's readers."""
    readers = Readers.of(entry)
    if not access.scenes(write.by).filter(pk=entry.scene_id).exists():
        # They have left its cast since, and the table never knew of it.
        readers = Readers.gms_and(write.by)
    elif entry.scene.concluded and not entry.scene.cast_only:
        readers = replace(readers, scene=None)
    write.tell(readers)


def post_apart(write: Write) -> None:
    """The write will not reach those to whom its words were addressed, so post them alone."""
    said, scene, write.post = write.post, write.scene, None
    if said and said.text:
        write.afterwards.append(lambda: post(write.by, said, scene))


def move_to(member: Membership, scene: Scene | None) -> None:
    """Their rolls from a sheet go there from now on."""
    if member.scene_key != (key := scene.key if scene and not scene.is_table else ""):
        Membership.objects.filter(pk=member.pk).update(scene_key=key)


def publish(
    write: Write,
    events: Sequence[Event],
    public_events: Sequence[Event] | None = None,
    *,
    thread: str = "",
) -> None:
    """Put events in the feed for the write's audience. Players get only `public_events`."""
    post = write.post if write.post and write.post.text else None
    if not (events or post):
        return
    public_events = events if public_events is None else public_events
    audience = write.audience if public_events or not events else "gm"
    # Players may be told what followed a hidden foe's step, such as a new round.
    if public_events and is_retold(events[0], public_events[0]):
        public_events = remarked(public_events, write.remark)
    rolls = post.rolls if post else ()
    events, public_events = [*rolls, *remarked(events, write.remark)], [*rolls, *public_events]
    entry = FeedEntry(
        scene=write.scene or table_scene(write.campaign.pk),
        command=write.command,
        thread=thread,
        audience=audience,
        confidant=write.confidant,
        whisperer=write.whisperer,
    )
    if events:
        entry.events = storage.dump(Events, tuple(events))
    if events and audience != "gm":
        entry.public_events = storage.dump(Events, tuple(public_events))
    if post:
        entry.voice, entry.speaker, entry.text = post.voice, post.speaker, post.text
        entry.character = post.character
        attachments.attach(write, entry, post.attached)
    if post and post.character:
        signals.speaking.send(FeedEntry, write=write, entry=entry)
    if post and post.person:
        # Read under the lock, since an edit of the page may have removed the picture.
        entry.person = write.campaign.pages.get(pk=post.person.pk)
        entry.portrait, entry.icon = entry.person.picture.name or "", post.icon
    told = [event.text for event in (events if audience == "gm" else public_events)]
    indexing.save_entry(write.campaign.pk, entry)
    if "[[" in entry.text:
        links.record(write.by, entry.text, entry)
    if audience == "table" and write.is_public:
        _relay(write, entry, told)
    if write.post:
        signals.posted.send(FeedEntry, write=write, entry=entry)


def announce(write: Write, text: str, *names: str) -> None:
    publish(write, [Event(text, names=names)])


def post(
    member: Membership,
    said: Post,
    scene: Scene | None = None,
    once: str = "",
    *,
    roll: Event | None = None,
) -> None:
    clean_text(said.text, "A post", LONGEST_POST, required=roll is None)
    with writing(member, Command.Kind.POST, once, to=Readers.of_scene(scene)) as write:
        enter(write, scene, said)
        publish(write, [roll] if roll else [])


def edit_post(member: Membership, key: str, text: str, once: str = "") -> None:
    """Only the words change. What was rolled with them stands, and so do the earlier words."""
    text = clean_text(text, "A post", LONGEST_POST)
    with writing(member, Command.Kind.EDIT, once, to=GMS) as write:
        entry = _to_amend(write, key, is_removal=not text)
        if text == entry.text:
            return
        if not entry.text:
            raise Refusal("The words of that post have been removed. Write a new one.")
        if len(entry.earlier_texts) >= MOST_EDITS and text:
            raise Refusal(f"A post can be edited {MOST_EDITS} times.")
        if entry.audience == FeedEntry.Audience.TABLE and (verb := private_commands.verb_in(text)):
            raise Refusal(
                f"An edit cannot make words private. Write a new post that begins with /{verb}."
            )
        entry.earlier_texts.append(entry.text)
        entry.text, entry.edited = text, timezone.now()
        if not text:
            attachments.drop_picture(entry)
            entry.quoted, entry.excerpt = None, ""
        _save_amended(write, entry)


def remove_picture(member: Membership, key: str, once: str = "") -> None:
    with writing(member, Command.Kind.EDIT, once, to=GMS) as write:
        entry = _to_amend(write, key, is_removal=True)
        if entry.picture:
            attachments.drop_picture(entry)
            entry.edited = timezone.now()
            _save_amended(write, entry)


def _to_amend(write: Write, key: str, *, is_removal: bool) -> FeedEntry:
    """A GM can take things out of anyone's post, but put nothing in."""
    posts = access.entries(write.by).exclude(voice="").select_related("command", "scene")
    entry = posts.filter(command__key=key).first()
    if entry is None or not (
        entry.command.author_id == write.by.pk or (write.by.is_gm and is_removal)
    ):
        raise Refusal("You can edit only your own posts.")
    enter(write, entry.scene)
    write.tell_readers_of(entry)
    return entry


def _save_amended(write: Write, entry: FeedEntry) -> None:
    stored = entry.public_events or entry.events
    told = [event.text for event in storage.load(Events, stored)] if stored else []
    indexing.save_entry(write.campaign.pk, entry)
    links.record(write.by, entry.text, entry)
    signals.post_edited.send(FeedEntry, write=write, entry=entry)
    # What Discord has not had yet goes as it now stands.
    if write.campaign.letters.filter(path=_path(write, entry)).delete()[0] and (entry.text or told):
        _relay(write, entry, told)


def _path(write: Write, entry: FeedEntry) -> str:
    return reverse("log-entry", args=[write.campaign.pk, entry.command.key])


def _relay(write: Write, entry: FeedEntry, told: Sequence[str]) -> None:
    text = talk.plain(entry.text, addresses=True)
    if entry.picture:
        text = f"{text} (a picture)"
    said = [f"{entry.speaker or entry.command.author.name}: {text}"] if text else []
    notices.relay_log(write, "\n".join([*said, *told]), _path(write, entry) if said else "")
