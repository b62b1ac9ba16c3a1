from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator

from campaigns.rulebook import game_of
from characters import history, ledger, namesakes
from characters.admin import filters
from characters.admin.base import RecordAdmin, moment
from characters.models import Character, SheetChange


@admin.register(Character)
class CharacterAdmin(RecordAdmin):
    list_display = ["who", "campaign", "player", "status", "records"]
    list_filter = [filters.CampaignFilter]
    list_select_related = ["campaign", "player"]
    search_fields = ["name", "player__name"]
    fields = ["who", "campaign", "player", "status", "xp_left", "records"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Character]:
        return super().get_queryset(request) & Character.objects.approved()

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Character], search_term: str
    ) -> tuple[QuerySet[Character], bool]:
        # Only the award form completes names, and the retired get no awards.
        if "field_name" in request.GET:
            queryset = queryset.filter(status=Character.Status.ACTIVE)
        return super().get_search_results(request, queryset, search_term.replace("\0", ""))

    def get_paginator(self, request: HttpRequest, queryset: Any, *args: Any, **kwargs: Any) -> Any:
        # Django completes a name with `str()` of its row. These rows are never saved.
        if "field_name" in request.GET:
            queryset = list(queryset.select_related("campaign"))
            for character in queryset:
                character.name = self.who(character)
        return super().get_paginator(request, queryset, *args, **kwargs)

    @admin.display(description="name", ordering="name")
    def who(self, character: Character) -> str:
        return namesakes.name_in(character.campaign, character)

    @admin.display(description="XP left")
    def xp_left(self, character: Character) -> str:
        pools = game_of(character.campaign).pools
        return ", ".join(
            f"{pools[pool]} {left}" for pool, left in ledger.balances(character, pools).items()
        )

    def records(self, character: Character) -> str:
        return format_html(
            '<a href="{1}?character={0}">Ledger</a> · <a href="{2}?character={0}">Changes</a> · '
            '<a href="{3}">Sheet</a>',
            character.key,
            reverse("admin:characters_xpentry_changelist"),
            reverse("admin:characters_sheetchange_changelist"),
            character.get_absolute_url(),
        )


@admin.register(SheetChange)
class SheetChangeAdmin(RecordAdmin):
    campaign_lookup = "character__campaign"
    list_display = ["when", "who", "author", "what", "from_", "to", "because"]
    list_display_links = None
    list_filter = [filters.CampaignFilter, filters.CharacterFilter, filters.AuthorFilter]
    search_fields = ["character__name", "why"]
    fields = ["when", "who", "author", "what", "from_", "to", "because"]
    ordering = ["-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[SheetChange]:
        changes = super().get_queryset(request).filter(character__kind=Character.Kind.PLAYER)
        return changes.select_related("command__author", "character__campaign")

    def when(self, change: SheetChange) -> str:
        return moment(change.command.created)

    @admin.display(description="character", ordering="character")
    def who(self, change: SheetChange) -> str:
        return namesakes.name_in(change.character.campaign, change.character)

    def author(self, change: SheetChange) -> str:
        return change.command.author.name

    def what(self, change: SheetChange) -> str:
        return _line(change).field

    @admin.display(description="from")
    def from_(self, change: SheetChange) -> str:
        return Truncator(_line(change).before).chars(200)

    def to(self, change: SheetChange) -> str:
        return Truncator(_line(change).after).chars(200)

    @admin.display(description="why")
    def because(self, change: SheetChange) -> str:
        return _line(change).why


def _line(change: SheetChange) -> history.Line:
    return history.describe(game_of(change.character.campaign), change)
