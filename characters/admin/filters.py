"""Filters whose choices come only from the campaigns that the user runs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from campaigns import access
from campaigns.models import Campaign, GameSession, Membership
from characters import ledger, namesakes
from characters.models import XPEntry


class _Filter(admin.SimpleListFilter):
    lookup: str

    def campaigns(self, request: HttpRequest) -> QuerySet[Campaign]:
        own, chosen = access.campaigns_run_by(request), request.GET.get("campaign", "")
        return own.filter(pk=chosen) if chosen.isalnum() else own

    def has_output(self) -> bool:
        # Django skips a filter that has no choices, which would show everything instead.
        return True

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value()
        if value is None:
            return queryset
        return (
            queryset.filter(**{self.lookup: value})
            if value in dict(self.lookup_choices)
            else queryset.none()
        )


class CampaignFilter(_Filter):
    title = parameter_name = lookup = "campaign"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        self.lookup = model_admin.campaign_lookup
        return access.campaigns_run_by(request).values_list("pk", "name")


class CharacterFilter(_Filter):
    title = parameter_name = "character"
    lookup = "character__key"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        found = [
            (campaign, key, name)
            for campaign in self.campaigns(request)
            for key, name in namesakes.approved(campaign).items()
        ]
        times = Counter(name for _, _, name in found)
        labels = {key: f"{name}, in {c}" if times[name] > 1 else name for c, key, name in found}
        # An imported copy of a campaign has the same keys, so one choice stands for both.
        copies = Counter(key for _, key, _ in found)
        labels |= {key: name for _, key, name in found if copies[key] > 1}
        return sorted(labels.items(), key=lambda choice: choice[1].casefold())


class PoolFilter(_Filter):
    title = parameter_name = "characteristic"
    lookup = "pool"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        return ledger.pools_of(self.campaigns(request)).items()


class KindFilter(_Filter):
    title = parameter_name = lookup = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        return [(kind.value, kind.label) for kind in XPEntry.Kind]


class AuthorFilter(_Filter):
    title = parameter_name = "author"
    lookup = "command__author__name"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        members = Membership.objects.filter(campaign__in=self.campaigns(request))
        return members.order_by("name").values_list("name", "name").distinct()


class SessionFilter(_Filter):
    title = parameter_name = "session"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterator[tuple[str, str]]:
        found = GameSession.objects.started().filter(campaign__in=self.campaigns(request))
        rows = found.select_related("campaign").order_by("campaign__name", "-number")
        self.sessions = {f"{each.campaign_id}-{each.number}": each for each in rows}
        are_mixed = len({each.campaign_id for each in rows}) > 1
        for key, each in self.sessions.items():
            yield key, f"{each.campaign}: {each}" if are_mixed else str(each)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if (value := self.value()) is None:
            return queryset
        session = self.sessions.get(value)
        return queryset.filter(pk__in=ledger.of_session(session)) if session else queryset.none()


class MonthFilter(_Filter):
    """Django's `date_hierarchy` reads the whole ledger to learn which dates it has."""

    title = parameter_name = "month"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterator[tuple[str, str]]:
        day = timezone.localdate().replace(day=1)
        began = min((each.created for each in self.campaigns(request)), default=timezone.now())
        while day >= timezone.localdate(began).replace(day=1):
            yield f"{day:%Y-%m}", f"{day:%B %Y}"
            day = (day - timedelta(days=1)).replace(day=1)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if (value := self.value()) not in dict(self.lookup_choices):
            return queryset if value is None else queryset.none()
        year, month = str(value).split("-")
        return queryset.filter(command__created__year=year, command__created__month=month)
