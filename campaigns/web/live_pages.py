"""A page that can be drawn with no request, so that a stream or a write's reply can carry it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.urls import resolve
from django.utils import timezone

from campaigns import access
from campaigns.live.hub import Listener
from campaigns.live.pushing import Page
from campaigns.live.stream import NOTE
from campaigns.models import Membership
from campaigns.web import page_cache, replies


@dataclass(frozen=True)
class LivePage:
    path: str
    template: str
    context: Callable[[Membership, QueryDict], Mapping[str, Any]]
    """It checks the member's right to the page, and raises `Http404`."""

    def answer(self, request: HttpRequest, member: Membership) -> HttpResponse:
        return replies.page(request, member, self.template, self.context(member, request.GET))

    def draw(self, member: Membership, token: str, query: str = "") -> str:
        """What htmx would get, with this CSRF token in its forms."""
        context = {
            **replies.frame(member, self.path, resolve(self.path).url_name, is_whole=False),
            **self.context(member, QueryDict(query.removeprefix("?"))),
            "user": member.user,
            "csrf_token": token,
        }
        return render_to_string(self.template, context)

    def stream(self, request: HttpRequest, member: Membership) -> HttpResponse:
        """A GM who views the table as a player has addresses of their own, and must ask."""
        if member.is_borrowed:
            return stream(request, member)
        page = Page(
            partial(self.draw, token=get_token(request)),
            timezone.get_current_timezone(),
            request.session.session_key or "",
            access.user(request).get_session_auth_hash(),
        )
        return stream(request, member, page)

    def done(self, request: HttpRequest, member: Membership, then: str) -> HttpResponse:
        """As `replies.done`, with the new page in it if the page's script has asked for that."""
        response = replies.done(request, then=then)
        if replies.is_htmx(request) and request.headers.get("X-Page") == self.path:
            member = access.member(request, member.campaign_id)
            member.user = access.user(request)
            with suppress(Http404), page_cache.on():
                html = self.draw(member, get_token(request), then)
                response.write(f'<template id="new-page">{html}</template>')
        return response


def stream(request: HttpRequest, member: Membership, page: Page | None = None) -> HttpResponse:
    scope = getattr(request, "scope", {})
    if NOTE in scope:
        user = access.user(request).pk
        scope[NOTE] = Listener(member.campaign_id, member.key, user, member.is_gm, page=page)
    # Sent only where nothing can hold a stream open, as under `manage.py runserver`.
    return HttpResponse("data: poll\n\n", content_type="text/event-stream")
