from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from campaigns import access
from campaigns.forms.accounts import DigestForm
from campaigns.models import Letter, Membership, Notice, Webhook
from campaigns.outbox import unsubscribing
from campaigns.services import notices, talk
from campaigns.web import replies

_CHANNELS = {notices.APP: "In the app", **dict(Letter.Channel.choices)}
_NEVER_PUBLIC = (*Notice.FOR_GMS, Notice.Kind.WHISPER, Notice.Kind.RETURNED, Notice.Kind.SCHEME)


def page(request: HttpRequest, campaign: str) -> HttpResponse:
    member = access.member(request, campaign)
    webhooks = Webhook.objects.filter(campaign=campaign)
    webhook = webhooks.values("sends_log", "failure", "trouble").first()
    context = {
        "waiting": notices.with_titles(member, access.waiting_notices(member).order_by("-id")[:50]),
        "earlier": notices.with_titles(
            member, member.notices.filter(waiting=False).order_by("-id")[:10]
        ),
        "channels": _CHANNELS.values(),
        "choices": _choices(member),
        "has_mail": bool(settings.EMAIL_HOST),
        "hours": range(24),
        "webhook": webhook,
    }
    return replies.page(request, member, "campaigns/notices.html", context)


def count(request: HttpRequest, campaign: str) -> HttpResponse:
    """For a hidden tab's title, since such a tab has given up its stream."""
    waiting = access.notice_count(access.member(request, campaign))
    return HttpResponse(waiting, content_type="text/plain")


@replies.write
def choose(request: HttpRequest, campaign: str) -> HttpResponse:
    member = access.member(request, campaign)
    offered = {value for _, row in _choices(member) for value, _, _ in row if value}
    # What was not on the form stays as it is, such as a GM's kinds after "Stop all".
    muted = (set(member.muted) - offered) | offered.difference(request.POST.getlist("wanted"))
    if "digest_hour" in request.POST:
        hour = replies.cleaned(DigestForm(request.POST))["digest_hour"]
        notices.choose_digest(member, hour, timezone.get_current_timezone_name())
    notices.choose(member, muted, holds_mail="holds_mail" in request.POST)
    return replies.done(request, "Saved.")


@csrf_exempt  # A mail program posts here with no cookie, and the token cannot be guessed.
@login_not_required
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """A GET only asks, since mail scanners open every link."""
    if (member := unsubscribing.member_of(token)) is None:
        why = "This link is incomplete, or you have left its campaign."
        return render(request, "404.html", {"why": why}, status=404)
    stopped = request.method == "POST"
    asked = (request.POST if stopped else request.GET).get("kind")
    kind = next((each for each in Notice.Kind if each == asked), None)
    if stopped:
        notices.stop_mail(member, [kind] if kind else Notice.Kind.values)
    return render(request, "accounts/unsubscribe.html", {"stopped": stopped, "kind": kind})


@replies.write
def follow(request: HttpRequest, campaign: str, key: str) -> HttpResponse:
    member, scene = access.scene(request, campaign, key)
    follows = "stop" not in request.POST
    talk.follow(member, scene, follows=follows)
    told = (
        "You are told of new posts here."
        if follows
        else "You are told only of whispers and your @name here."
    )
    return replies.done(request, told)


@replies.write
def dismiss(request: HttpRequest, campaign: str) -> HttpResponse:
    notices.dismiss(access.member(request, campaign))
    return replies.done(request)


@replies.write
def webhook(request: HttpRequest, campaign: str) -> HttpResponse:
    gm, once = access.gm(request, campaign), replies.once(request)
    if "remove" in request.POST:
        notices.drop_webhook(gm, once)
        return replies.done(request, "Nothing more goes to Discord.")
    notices.set_webhook(
        gm, request.POST.get("url", ""), once, sends_log="sends_log" in request.POST
    )
    return replies.done(request, "Saved.")


def _choices(member: Membership) -> list[tuple[str, list[tuple[str, str, bool]]]]:
    """For each kind, each channel's value, name and whether it is wanted."""
    return [
        (
            kind.label,
            [
                ("", name, False)
                if kind in _NEVER_PUBLIC and channel == Letter.Channel.DISCORD
                else (f"{kind} {channel}", name, notices.wants(member, kind, channel))
                for channel, name in _CHANNELS.items()
            ],
        )
        for kind in Notice.Kind
        if member.is_gm or kind not in Notice.FOR_GMS
    ]
