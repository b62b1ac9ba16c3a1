"""The short lists on a campaign's Home, each as one member may see it."""

from dataclasses import replace
from typing import Any

from django.db.models import OuterRef, Subquery

from campaigns import access
from campaigns.journal import reading
from campaigns.models import FeedEntry, Membership, Page
from campaigns.web import marks
from rules.display import Section
from rules.words import count

MOST_SCENES, MOST_QUESTS = 12, 8


def scenes(member: Membership) -> list[tuple[Any, str]]:
    """The open ones, each with the words of its newest post that this member may read."""
    posts = FeedEntry.objects.filter(access.addressed_to(member), scene=OuterRef("pk"))
    newest = posts.exclude(voice="").exclude(text="").order_by("-id")
    found = access.scenes_with_news(member).filter(concluded=False, is_table=False)
    text, events = (Subquery(newest.values(each)[:1]) for each in ("text", "public_events"))
    return [
        (scene, marks.in_brief_with_rolls(scene.newest or "", scene.newest_events))
        for scene in found.annotate(newest=text, newest_events=events)[:MOST_SCENES]
    ]


def open_quests(member: Membership) -> list[reading.Card]:
    """Each card's note says how many steps are done."""
    quests = reading.of_kind(member, Page.Kind.QUEST).filter(state=Page.State.OPEN)
    rows = list(quests[:MOST_QUESTS])
    if not rows:
        return []
    done = reading.steps_done(member, rows)
    notes = {each.key: done.get(each.pk, "") for each in rows}
    cards = reading.cards(member, quests.filter(key__in=notes))
    return [replace(card, note=notes[card.key]) for card in cards]


def stash_in_brief(stash: Section) -> str:
    """Only the row of money has a value."""
    parts = [f"{row.value} {row.label}" for row in stash.rows if row.value]
    things = len(stash.rows) - len(parts)
    return ", ".join([*parts, count(things, "thing")] if things else parts)
