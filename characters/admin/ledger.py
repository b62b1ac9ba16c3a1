import re
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.widgets import AutocompleteSelectMultiple
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.urls.converters import UUIDConverter
from django.utils import timezone
from django.utils.html import format_html

from campaigns import access
from campaigns.files.spreadsheets.writing import csv_response
from campaigns.models import Command
from campaigns.services.commands import AlreadyDone, Question
from campaigns.web import replies
from characters import ledger, namesakes
from characters.admin import filters
from characters.admin.base import RecordAdmin, moment
from characters.forms import AwardForm, ReversalForm
from characters.models import Character, XPEntry
from characters.services import xp
from rules.games import GAMES
from rules.refusal import Refusal
from rules.words import signed

_COLUMNS = (
    "when",
    "who",
    "characteristic",
    "xp",
    "balance",
    "kind",
    "why",
    "author",
    "source",
)
_ID = re.compile(UUIDConverter.regex)
_SOURCES: dict[str, str] = {
    Command.Kind.STEP: "The turn",
    Command.Kind.ACTION: "The roll",
    Command.Kind.PURCHASE: "The purchase",
    Command.Kind.AWARD: "The award",
    Command.Kind.REVERSAL: "The correction",
}


@admin.register(XPEntry)
class LedgerAdmin(RecordAdmin):
    change_list_template = "admin/characters/xpentry/change_list.html"
    list_display = _COLUMNS
    list_filter = [
        filters.CampaignFilter,
        filters.SessionFilter,
        filters.CharacterFilter,
        filters.PoolFilter,
        filters.KindFilter,
        filters.AuthorFilter,
        filters.MonthFilter,
        ("command__created", admin.DateFieldListFilter),
    ]
    search_fields = ["reason", "character__name"]
    sortable_by = ()
    fields = [*_COLUMNS, "campaign", "correction"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[XPEntry]:
        related = (
            "campaign",
            "character",
            "command__author",
            "command__undoes",
            "claim__command",
            "reversed_by",
        )
        return super().get_queryset(request).select_related(*related)

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return [*_COLUMNS, "campaign"] if _spans_campaigns(request) else list(_COLUMNS)

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        """Newest first, always: a running balance makes sense in no other order."""
        return ["-command__created", "-number"] if _spans_campaigns(request) else ["-number"]

    def when(self, entry: XPEntry) -> str:
        return moment(entry.command.created)

    @admin.display(description="character")
    def who(self, entry: XPEntry) -> str:
        return namesakes.name_in(entry.campaign, entry.character)

    def characteristic(self, entry: XPEntry) -> str:
        return GAMES[entry.campaign.system].pools.get(entry.pool, entry.pool)

    @admin.display(description="XP")
    def xp(self, entry: XPEntry) -> str:
        return signed(entry.amount)

    @admin.display(description="reason")
    def why(self, entry: XPEntry) -> str:
        return (
            format_html("<s>{}</s> (reversed)", entry.reason)
            if hasattr(entry, "reversed_by")
            else entry.reason
        )

    def author(self, entry: XPEntry) -> str:
        return entry.command.author.name

    def source(self, entry: XPEntry) -> str:
        claim = getattr(entry, "claim", None)
        command = claim.command if claim else entry.command.undoes or entry.command
        url = reverse("log-entry", args=[entry.campaign_id, command.key])
        return format_html('<a href="{}">{}</a>', url, _SOURCES.get(command.kind, "The log"))

    def correction(self, entry: XPEntry) -> str:
        if other := entry.reverses or getattr(entry, "reversed_by", None):
            url = reverse("admin:characters_xpentry_change", args=[other.pk])
            return format_html(
                '{} <a href="{}">{}</a>',
                "Reverses" if entry.reverses else "Reversed by",
                url,
                other,
            )
        url = reverse("admin:characters_xpentry_reverse", args=[entry.pk])
        verb = (
            "Refund this purchase" if entry.kind == XPEntry.Kind.PURCHASE else "Reverse this entry"
        )
        return format_html('<a class="button" href="{}">{}</a>', url, verb)

    def has_add_permission(self, request: HttpRequest) -> bool:
        """Adding is awarding, and goes through the same service as the table's own form."""
        return request.user.is_active

    def get_urls(self) -> list[URLPattern]:
        wrap = self.admin_site.admin_view
        return [
            path("export/", wrap(self.export_view), name="characters_xpentry_export"),
            path(
                "<uuid:object_id>/reverse/",
                wrap(self.reverse_view),
                name="characters_xpentry_reverse",
            ),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = _AwardForm(access.campaigns_run_by(request), request.POST or None)
        if form.is_valid():
            values = form.cleaned_data
            gm = access.gm(request, values["characters"][0].campaign_id)
            try:
                with suppress(AlreadyDone):
                    xp.award(gm, **values, once=replies.once(request))
            except Question as question:
                form.add_error("confirmed", f"{question} Tick this box if so.")
            except Refusal as refusal:
                form.add_error(None, str(refusal))
            else:
                return self._to_ledger(request, "Awarded.")
        return self.page(request, "Award XP", "admin/form.html", {"form": form, "button": "Award"})

    def reverse_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        entry, form = self.get_object(request, str(object_id)), ReversalForm(request.POST or None)
        if form.is_valid():
            gm = access.gm(request, entry.campaign_id)
            try:
                with suppress(AlreadyDone):
                    xp.reverse(gm, entry, form.cleaned_data["reason"], replies.once(request))
            except Refusal as refusal:
                form.add_error(None, str(refusal))
            else:
                return self._to_ledger(
                    request, "The entry is reversed.", character=entry.character.key
                )
        name = self.who(entry)
        amount = ledger.in_words(GAMES[entry.campaign.system], entry.amount, entry.pool)
        about = f"{name}: {amount}, {entry.reason}."
        about += " It stays in the ledger, and a new entry cancels it."
        if entry.kind == XPEntry.Kind.PURCHASE:
            about += " What it bought is taken off the sheet."
        elif (short := entry.amount - ledger.balance(entry.character, entry.pool)) > 0:
            about += f" Some of it has been spent, so {name} will owe {short}."
        context = {"form": form, "button": "Reverse", "about": about}
        return self.page(request, "Reverse an entry", "admin/form.html", context)

    def export_view(self, request: HttpRequest) -> HttpResponse:
        """The list as it is filtered, oldest first."""
        try:
            entries = self.get_changelist_instance(request).queryset.order_by("campaign", "number")
        except IncorrectLookupParameters:
            return redirect("admin:characters_xpentry_changelist")
        head = (
            "When",
            "Campaign",
            "Character",
            "Characteristic",
            "XP",
            "Balance",
            "Kind",
            "Reason",
            "Author",
        )
        rows = (
            (
                f"{timezone.localtime(entry.command.created):%Y-%m-%d %H:%M:%S}",
                entry.campaign.name,
                self.who(entry),
                self.characteristic(entry),
                entry.amount,
                entry.balance,
                entry.get_kind_display(),
                entry.reason,
                self.author(entry),
            )
            for entry in entries.iterator()
        )
        return csv_response("xp-ledger.csv", [head, *rows])

    def _to_ledger(self, request: HttpRequest, message: str, **query: str) -> HttpResponse:
        messages.success(request, message)
        return redirect(reverse("admin:characters_xpentry_changelist", query=query))


def _spans_campaigns(request: HttpRequest) -> bool:
    return "campaign" not in request.GET and access.campaigns_run_by(request).count() > 1


class _CharacterPicker(AutocompleteSelectMultiple):
    def build_attrs(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        # The box that Select2 draws has no other name for a screen reader.
        return super().build_attrs(*args, **kwargs) | {"data-placeholder": "Type a name"}

    def optgroups(self, name: str, value: Any, *args: Any, **kwargs: Any) -> Any:
        # Django looks up whatever a refused form held, and fails on what is no id.
        return super().optgroups(
            name, [each for each in value if _ID.fullmatch(each)], *args, **kwargs
        )


class _AwardForm(AwardForm):
    characters = forms.ModelMultipleChoiceField(
        Character.objects.none(),
        widget=_CharacterPicker(XPEntry._meta.get_field("character"), admin.site),
        label="To",
        help_text="One or more characters of one campaign.",
    )
    confirmed = forms.BooleanField(
        required=False, label=f"I mean to give more than {xp.USUAL_AWARD}"
    )
