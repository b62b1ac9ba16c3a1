"""A page that can be drawn with no request, so that a stream or a write's reply can carry it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.timezone import get_current_timezone, get_current_timezone_name

from campaigns import access
from campaigns.live.hub import Listener
from campaigns.live.pushing import Page
from campaigns.live.stream import NOTE
from campaigns.models import Membership
from campaigns.web import page_cache, replies

# Where the CSRF token goes. Escaping keeps it out of what people write.
_TOKEN = SafeString("<csrf-token>")


class MustAsk(Exception):
    """This page is only for someone who asks for it."""


@dataclass(frozen=True)
class LivePage:
    name: str
    """Of its route."""
    path: str
    template: str
    context: Callable[[Membership, QueryDict, bool], Mapping[str, Any]]
    """It is told whether they asked. It checks their right to the page, and raises `Http404`."""

    def answer(self, request: HttpRequest, member: Membership) -> HttpResponse:
        context = self.context(member, request.GET, True)
        return replies.page(request, member, self.template, context)

    def draw(self, member: Membership, token: str, query: str = "", *, keep: bool = False) -> str:
        """What htmx would get, with this CSRF token in its forms. Nothing, if it has to ask.

        An actor gets their page in the reply and then on their stream, so the first is kept.
        """
        frame = replies.frame(member, self.path, self.name, is_whole=False)

        def drawn() -> str:
            try:
                own = self.context(member, QueryDict(query.removeprefix("?")), False)
            except MustAsk:
                return ""
            context = {**frame, **own, "user": member.user, "csrf_token": _TOKEN}
            return render_to_string(self.template, context)

        # The last three can change with no command.
        key = (query, member.key, frame["header"], str(member.user), get_current_timezone_name())
        return page_cache.get_or_set(member.campaign, key, drawn, keep=keep).replace(_TOKEN, token)

    def stream(self, request: HttpRequest, member: Membership) -> HttpResponse:
        """A GM who views the table as a player has addresses of their own, and must ask."""
        if member.is_borrowed:
            return stream(request, member)
        page = Page(
            partial(self.draw, token=get_token(request)),
            get_current_timezone(),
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
                if html := self.draw(member, get_token(request), then, keep=True):
                    response.write(f'<template id="new-page">{html}</template>')
        return response


def stream(request: HttpRequest, member: Membership, page: Page | None = None) -> HttpResponse:
    scope = getattr(request, "scope", {})
    if NOTE in scope:
        user = access.user(request).pk
        scope[NOTE] = Listener(member.campaign_id, member.key, user, member.is_gm, page=page)
    # Sent only where nothing can hold a stream open, as under `manage.py runserver`.
    return HttpResponse("data: poll\n\n", content_type="text/event-stream")
