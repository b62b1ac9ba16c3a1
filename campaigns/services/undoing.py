"""What every undo does, whatever else it puts back."""

from campaigns.models import Command, FeedEntry
from campaigns.services import feed, notices, talk
from campaigns.services.commands import Write
from rules import storage


def record(write: Write, command: Command) -> None:
    write.command.undoes = command
    write.command.save(update_fields=["undoes"])
    talk.retract(command)
    if notices.relays_log(write):
        _relay(write, command)


def _relay(write: Write, command: Command) -> None:
    """The log strikes a line out, but Discord's channel has it still."""
    public = FeedEntry.objects.filter(audience=FeedEntry.Audience.TABLE, scene__cast_only=False)
    stored = public.filter(command=command).values_list("public_events", flat=True).first()
    if stored and (events := storage.load(feed.Events, stored)):
        notices.relay_log(write, " ".join(["Undone:", *(each.text for each in events)]), "")
