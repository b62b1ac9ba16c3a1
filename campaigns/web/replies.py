"""How views answer. A page is drawn by its own GET, and a write only says how it went."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from urllib.parse import urlencode

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db.models.fields.files import FieldFile
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.utils.text import slugify
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from campaigns import access
from campaigns.files import uploads
from campaigns.models import Membership
from campaigns.services.commands import AlreadyDone, Question
from campaigns.services.fields import Edit
from rules.games import GAMES
from rules.refusal import Refusal

P = ParamSpec("P")
R = TypeVar("R", bound=HttpResponseBase)
View = Callable[Concatenate[HttpRequest, P], HttpResponse]

_INPUT = "arg-"


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def page(
    request: HttpRequest, member: Membership, template: str, context: Mapping[str, Any]
) -> HttpResponse:
    """A page of a campaign: whole for a browser, and only its changing part for htmx."""
    here = request.resolver_match.url_name if request.resolver_match else ""
    shared = frame(member, request.path, here, is_whole=not is_htmx(request))
    response = render(request, template, {**shared, **context})
    if unanswered := request.headers.get("X-Unanswered"):
        # Asked last, so that a page which shows a write's result also knows that it went through.
        made = (key for key in unanswered.split(",")[:5] if _went_through(member, key))
        response["X-Went-Through"] = ",".join(made)
    return response


@dataclass(frozen=True)
class Header:
    """What the bar at the top of a campaign's page shows."""

    key: str
    name: str
    path: str
    here: str | None
    """The name of the page's route."""
    is_gm: bool
    advanced: bool
    notices: int


def frame(member: Membership, path: str, here: str | None, *, is_whole: bool) -> dict[str, Any]:
    """What every page of a campaign is given."""
    campaign, notices = member.campaign, access.notice_count(member)
    # A redraw keeps the list that the page began with, and so saves a query.
    others = access.other_campaigns(member)[:8] if is_whole else ()
    return {
        "frame": "base.html" if is_whole else "partial.html",
        "header": Header(
            campaign.pk, campaign.name, path, here, member.is_gm, member.advanced_view, notices
        ),
        "member": member,
        "campaign": campaign,
        "xp_name": GAMES[campaign.system].xp_name,
        "notice_count": notices,
        "other_campaigns": tuple((each.get_absolute_url(), str(each)) for each in others),
    }


def _went_through(member: Membership, key: str) -> bool:
    return key.isalnum() and member.commands.filter(once__startswith=_digest(key)).exists()


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]


def picture(file: FieldFile) -> HttpResponse:
    """Small enough to read whole, which spares the server a streaming response."""
    if not (content := uploads.content(file)):
        raise Http404
    headers = {"Cache-Control": "private, max-age=86400"}
    return HttpResponse(content, content_type="image/webp", headers=headers)


def file_name(thing: object, ending: str) -> str:
    return f"{slugify(str(thing), allow_unicode=True) or 'winterwynd'}{ending}"


def attached(response: R, thing: object, ending: str) -> R:
    response["Content-Disposition"] = (
        content_disposition_header(True, file_name(thing, ending)) or ""
    )
    return response


def once(request: HttpRequest) -> str:
    """The form's one-time key, bound to what it says: a resent form is the same command, and
    one that was changed after the Back button is another. Its first half is from the key alone,
    by which a page that got no reply finds the command."""
    if not request.POST.get("once"):
        return ""
    said = sorted(pair for pair in request.POST.lists() if pair[0] != "csrfmiddlewaretoken")
    return _digest(request.POST["once"]) + _digest((request.path, said))


def args(sent: QueryDict) -> dict[str, str]:
    """The values for an action's inputs. Several ticked boxes become one list."""
    return {
        name.removeprefix(_INPUT): ",".join(filter(None, values))
        for name, values in sent.lists()
        if name.startswith(_INPUT)
    }


def ask_first(request: HttpRequest, question: Question) -> None:
    """For what cannot be undone. Only a page's form sends `ask`, so a program is not asked."""
    if "ask" in request.POST and not request.POST.get("answer"):
        raise question


def upload(request: HttpRequest) -> "UploadedFile[bytes]":
    if "file" not in request.FILES:
        raise Refusal("Choose a file first.")
    return request.FILES.getlist("file")[0]


def edit(request: HttpRequest) -> Edit:
    key, text, answer = (request.POST.get(name, "") for name in ("field", "text", "answer"))
    was, *unanswered = request.POST.getlist("was") or [""]
    return Edit(key, text, was, answer, unanswered)


def saved(request: HttpRequest) -> HttpResponse:
    return done(request, "Kept theirs." if edit(request).answer == "theirs" else "Saved.")


def query(do: str = "", values: Mapping[str, str] | None = None, **others: str) -> str:
    """The query string that opens an offer."""
    pairs = {"do": do, **others, **{_INPUT + k: v for k, v in (values or {}).items()}}
    return "?" + urlencode({name: value for name, value in pairs.items() if value})


def done(request: HttpRequest, message: str = "", *, then: str | None = None) -> HttpResponse:
    """A write went through. The page draws itself again, with the query `then` if one is given."""
    if message:
        messages.success(request, message)
    if not is_htmx(request):
        return _back(request, then)
    return trigger_client_event(render(request, "_toasts.html"), "written", {"query": then})


def refused(request: HttpRequest, why: str) -> HttpResponse:
    messages.error(request, why)
    return render(request, "_toasts.html", status=422) if is_htmx(request) else _back(request, None)


def write(view: View[P]) -> View[P]:
    """For a view that calls a service: POST only, and a refusal becomes a message."""

    @wraps(view)
    def wrapper(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except AlreadyDone:
            return done(request, then="")
        except Question as question:
            sent = [(name, value) for name, values in request.POST.lists() for value in values]
            context = {"question": question, "sent": sent, "back": referer(request)}
            template = "_toasts.html" if is_htmx(request) else "question.html"
            return render(request, template, context, status=409)
        except Refusal as refusal:
            return refused(request, str(refusal))

    return require_POST(wrapper)


@contextmanager
def into(form: BaseForm) -> Iterator[None]:
    """A refusal becomes the form's error, so that the page comes back with all that was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))


def referer(request: HttpRequest) -> str:
    """The page that a write came from, if it is one of ours."""
    url = request.POST.get("back") or request.headers.get("Referer", "")
    return url if url_has_allowed_host_and_scheme(url, {request.get_host()}) else "/"


def _back(request: HttpRequest, then: str | None) -> HttpResponse:
    url = referer(request)
    return HttpResponseRedirect(url if then is None else url.partition("?")[0] + then)


def cleaned(form: BaseForm) -> dict[str, Any]:
    """A small form's values, for a `write` view; what is wrong with them is a refusal."""
    if not form.is_valid():
        errors = (f"{field.label}: {error}" for field in form for error in field.errors)
        raise Refusal(" ".join([*map(str, form.non_field_errors()), *errors]))
    return form.cleaned_data
