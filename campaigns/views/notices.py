from django.conf import settings
from django.http import HttpRequest, HttpResponse

from campaigns import access
from campaigns.models import Letter, Membership, Notice, Webhook
from campaigns.services import notices
from campaigns.web import replies

_CHANNELS = {notices.APP: "In the app", **dict(Letter.Channel.choices)}
_FOR_GMS = (Notice.Kind.SHEET, Notice.Kind.CLOCK, Notice.Kind.STOPPED)


def page(request: HttpRequest, campaign: str) -> HttpResponse:
    member = access.member(request, campaign)
    webhooks = Webhook.objects.filter(campaign=campaign)
    webhook = webhooks.values("sends_log", "failure", "trouble").first()
    context = {
        "waiting": access.waiting_notices(member).order_by("-id")[:50],
        "earlier": member.notices.filter(waiting=False).order_by("-id")[:10],
        "channels": _CHANNELS.values(),
        "choices": _choices(member),
        "has_mail": bool(settings.EMAIL_HOST),
        "webhook": webhook,
    }
    return replies.page(request, member, "campaigns/notices.html", context)


def count(request: HttpRequest, campaign: str) -> HttpResponse:
    """For a hidden tab's title, since such a tab has given up its stream."""
    waiting = access.waiting_notices(access.member(request, campaign)).count()
    return HttpResponse(waiting, content_type="text/plain")


@replies.write
def choose(request: HttpRequest, campaign: str) -> HttpResponse:
    member = access.member(request, campaign)
    offered = {value for _, row in _choices(member) for value, _, _ in row if value}
    muted = offered.difference(request.POST.getlist("wanted"))
    notices.choose(member, muted, holds_mail="holds_mail" in request.POST)
    return replies.done(request, "Saved.")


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
                # What only GMs are told is not public.
                ("", name, False)
                if kind in _FOR_GMS and channel == Letter.Channel.DISCORD
                else (f"{kind} {channel}", name, notices.wants(member, kind, channel))
                for channel, name in _CHANNELS.items()
            ],
        )
        for kind in Notice.Kind
        if member.is_gm or kind not in _FOR_GMS
    ]
