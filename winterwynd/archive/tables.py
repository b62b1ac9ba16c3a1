"""What an archive holds. A row refers to another by its number in that table, counted from 0."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Field, Model, Q, QuerySet

from campaigns import models as campaigns
from characters import models as characters
from combat import models as combat

Row = dict[str, Any]

FORMAT, VERSION = "winterwynd-campaign", 2
MANIFEST = "manifest.json"
MOST_UPLOAD_MB = 256


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    model: type[Model]
    campaign: str = "campaign"
    """The way from a row to its campaign."""
    order: tuple[str, ...] = ("pk",)
    left_out: tuple[str, ...] = ()
    since: int = 1
    """The version that first had this table. In an older archive it is empty."""
    added: Mapping[str, int] = field(default_factory=dict)
    """The version that first had each later column. In an older archive it takes its default."""
    upgrades: Mapping[int, Callable[[Row], Row]] = field(default_factory=dict)
    """The steps that take a row to a version, for any other change."""

    page: str | None = None
    """The way from a row to the journal page whose privacy it shares."""
    note: str | None = None
    """The way from a row to a block, which may be a private note."""

    @property
    def file(self) -> str:
        return f"tables/{self.name}.jsonl"

    @cached_property
    def fields(self) -> list["Field[Any, Any]"]:
        every = self.model._meta.concrete_fields
        return [
            f for f in every if not f.primary_key and f.name not in ("campaign", *self.left_out)
        ]

    def upgraded(self, row: Row, version: int) -> Row:
        """A row of an older archive, as this version would have it."""
        for to in range(version + 1, VERSION + 1):
            if step := self.upgrades.get(to):
                row = step(row)
            new = (each for each in self.fields if self.added.get(each.name) == to)
            row = {each.name: each.get_default() for each in new} | row
        return row

    def rows(self, campaign: str, by: campaigns.Membership | None = None) -> QuerySet[Any]:
        """In the copy of the GM `by`, without what other people keep private."""
        rows = self.model._default_manager.filter(**{self.campaign: campaign})
        if by and self.page:
            pages = campaigns.Page.objects.filter(campaign=campaign, shared=False)
            rows = rows.exclude(**{f"{self.page}__in": pages.exclude(owner=None).exclude(owner=by)})
        if by and self.note:
            notes = campaigns.Block.objects.filter(page__campaign=campaign, shared=False)
            rows = rows.exclude(
                **{f"{self.note}__in": notes.exclude(author=None).exclude(author=by)}
            )
        if by and self.model is campaigns.PageVersion:
            # A page that is shared now may have had a private past.
            rows = rows.filter(Q(page__owner=None) | Q(page__owner=by) | Q(data__data__shared=True))
        return rows.order_by(*self.order)


def _keep_quiet(member: Row) -> Row:
    """Whoever had turned a channel off gets none of the newer kinds of notice by it."""
    muted = member.get("muted")
    if not isinstance(muted, list):
        return member
    more = [
        f"{kind} {channel}"
        for channel in ("app", "email", "discord")
        if all(f"{old} {channel}" in muted for old in ("turn", "test", "choice", "deadline"))
        for kind in ("whisper", "mention", "post", "reveal", "returned", "prompt")
    ]
    return member | {"muted": [*muted, *more]}


# Each comes after those that it refers to.
TABLES = (
    Table(
        "campaign",
        campaigns.Campaign,
        "pk",
        left_out=("stamp", "rules_stamp", "archived", "purging"),
        added={"catalogue_edition": 2, "premise": 2, "cover": 2, "hour": 2, "start_date": 2},
    ),
    Table(
        "members",
        campaigns.Membership,
        order=("key",),
        left_out=("user", "former_user"),
        added={"digest_hour": 2, "digest_zone": 2},
        upgrades={2: _keep_quiet},
    ),
    Table("catalogue", campaigns.CatalogueEntry, added={"picture": 2}),
    Table("commands", campaigns.Command, order=("sequence",), added={"hour_change": 2}),
    Table("scenes", campaigns.Scene),
    # Django inserts a many-to-many field's rows in the order of a set, so their ids say nothing.
    Table(
        "casts", campaigns.Scene.cast.through, "scene__campaign", ("scene_id", "membership__key")
    ),
    Table("pages", campaigns.Page, since=2, page="pk"),
    Table("page_names", campaigns.PageName, "page__campaign", since=2, page="page"),
    Table(
        "page_readers",
        campaigns.Page.known_by.through,
        "page__campaign",
        ("page_id", "membership__key"),
        since=2,
    ),
    Table("sessions", campaigns.GameSession, since=2),
    Table(
        "session_awards",
        campaigns.GameSession.awards.through,
        "gamesession__campaign",
        ("command__sequence",),
        since=2,
    ),
    Table("blocks", campaigns.Block, "page__campaign", since=2, page="page", note="pk"),
    Table(
        "block_readers",
        campaigns.Block.known_by.through,
        "block__page__campaign",
        ("block_id", "membership__key"),
        since=2,
    ),
    Table("page_origins", campaigns.Origin, "page__campaign", since=2, page="page"),
    Table("illustrations", campaigns.Illustration, "page__campaign", since=2, page="page"),
    Table("markers", campaigns.Marker, "page__campaign", since=2),
    Table("page_versions", campaigns.PageVersion, "page__campaign", since=2, page="page"),
    Table("reveals", campaigns.Reveal, "page__campaign", since=2),
    Table(
        "feed",
        campaigns.FeedEntry,
        "scene__campaign",
        added={"page": 2, "person": 2, "portrait": 2, "icon": 2, "character": 2}
        | {"quoted": 2, "excerpt": 2, "picture": 2, "picture_description": 2}
        | {"picture_width": 2, "picture_height": 2},
    ),
    Table("links", campaigns.Link, since=2, page="block__page", note="block"),
    Table("bookmarks", campaigns.Bookmark, "scene__campaign"),
    Table("followings", campaigns.Following, "scene__campaign", since=2),
    Table("pins", campaigns.Pin, "scene__campaign", added={"page": 2}),
    Table(
        "characters",
        characters.Character,
        order=("key",),
        added={"icon": 2, "page": 2, "size": 2, "place": 2},
    ),
    Table("ledger", characters.XPEntry, order=("number",)),
    Table("claims", characters.XPClaim, "character__campaign"),
    Table("proficiencies", characters.Proficiency, "character__campaign"),
    Table("sheet_changes", characters.SheetChange, "character__campaign", added={"version": 2}),
    Table("clocks", campaigns.Clock, since=2),
    Table("clock_changes", campaigns.ClockChange, "clock__campaign", since=2),
    Table("schemes", characters.Scheme, "character__campaign", since=2),
    Table("scheme_changes", characters.SchemeChange, "scheme__character__campaign", since=2),
    Table(
        "called_tests",
        characters.CalledTest,
        "character__campaign",
        added={"on_success": 2, "on_failure": 2, "scheme": 2},
    ),
    Table("geometries", combat.Geometry, order=("key",), added={"base": 2, "runs": 2}),
    Table("maps", combat.BattleMap, added={"place": 2}),
    # No clock runs in an imported campaign until its GM resumes it.
    Table(
        "encounters", combat.Encounter, left_out=("deadline", "wake", "halted"), added={"place": 2}
    ),
    Table("orders", combat.StandingOrder, "encounter__campaign"),
    Table("turn_log", combat.TurnLogEntry, "encounter__campaign"),
)

LEFT_OUT: dict[type[Model], str] = {
    campaigns.User: "Accounts belong to a server.",
    campaigns.Invite: "Its link is a secret, and leads to the old server.",
    campaigns.Webhook: "Its address is a secret.",
    campaigns.Notice: "Its link leads to the old server.",
    campaigns.Letter: "The old server sends it.",
    campaigns.PageWord: "An import makes the search's index again.",
    campaigns.PostWord: "An import makes the search's index again.",
    campaigns.Job: "It belongs to a server process.",
    campaigns.Ring: "It matters for a moment.",
}
