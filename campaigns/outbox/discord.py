import json
import math
import re
import urllib.request
from collections.abc import Sequence
from contextlib import suppress
from http.client import HTTPException
from importlib.metadata import version
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit

from django.conf import settings

from campaigns.outbox.failures import Gone, Later, Never
from rules.refusal import Refusal

LONGEST = 2000
MOST_PINGS = 50
_OPTION = "(thread_id=[0-9]+|wait=(true|false))"
_DISCORD = re.compile(
    r"https://((canary|ptb)\.)?discord(app)?\.com/api(/v[0-9]+)?/webhooks/[0-9]+/[\w-]+/?"
    rf"(\?{_OPTION}(&{_OPTION})?)?",
    re.ASCII,
)
_OTHER = re.compile(r"https?://[a-z0-9.:\[\]-]+/[!-~]*")
_NO_LINK_PREVIEWS = 4
_LINK = re.compile(r"""(https?://[^\s<>]*[^\s<>.,:;!?"'\]*|`\\])""")
_MARKUP = re.compile(r"[\\*_~`|<>\[\]#@]|(?<=\n)[^\S\n]*-")
# Discord's error codes that hold for every message to the address, whatever the HTTP status.
_DEAD_ENDS = {
    10003: "the channel or thread does not exist",
    10015: "the webhook has been deleted",
    50001: "the webhook may not post there",
    50013: "the webhook may not post there",
    50027: "the address is wrong or cut short",
    50083: "the thread is archived",
    160005: "the thread is locked",
    220001: "for a forum channel, the address must end in ?thread_id= and the ID of a post",
}
_BLOCKED = {200000: "AutoMod blocked it", 240000: "a link in it was taken for harmful"}


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *args: object, **kwargs: object) -> None:
        return None


def checked(url: str) -> str:
    """A GM must not be able to aim the server at whatever it can reach."""
    if len(url) <= 300 and _DISCORD.fullmatch(url):
        return url
    with suppress(ValueError):
        if len(url) <= 300 and _OTHER.fullmatch(url):
            parts = urlsplit(url)
            if {parts.hostname, f"{parts.hostname}:{parts.port}"} & set(settings.WEBHOOK_HOSTS):
                return url
    raise Refusal(
        "That is not a Discord webhook, which begins https://discord.com/api/webhooks/. "
        "Whoever runs this server can allow other addresses."
    )


def content(text: str, link: str, pinged: Sequence[str] = ()) -> str:
    """People's words stay words, and fit."""
    plain = _escaped(text)
    ending = f"\n{link}" if link else ""
    pings = "".join(f"<@{user}> " for user in pinged)
    # Counted in UTF-16, as strictly as anyone could.
    room, units = 2 * (LONGEST - len(pings + ending)), plain.encode("utf-16-le")
    if len(units) > room:
        plain = units[: room - 2].decode("utf-16-le", "ignore").rstrip("\\") + "…"
    return pings + plain + ending


def _escaped(text: str) -> str:
    """Links are left alone, since Discord takes a backslash in one for a part of it."""
    first, *rest = _LINK.split(f"\n{text}")
    pieces = [_plain(first)[1:]]
    for link, words in zip(rest[::2], map(_plain, rest[1::2]), strict=True):
        # Angle brackets end a link that would otherwise run on into a backslash.
        pieces += [f"<{link}>" if re.match(r"\S*\\", words) else link, words]
    return "".join(pieces)


def _plain(words: str) -> str:
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", words)


def _confirming(url: str) -> str:
    """Without wait=true, Discord reports no error for a message that it does not save."""
    parts = urlsplit(url)
    options = [each for each in parts.query.split("&") if each and not each.startswith("wait=")]
    path = re.sub(r"(/webhooks/[0-9]+/[\w-]+)/$", r"\1", parts.path)
    return parts._replace(path=path, query="&".join([*options, "wait=true"])).geturl()


def send(url: str, text: str, link: str, pinged: Sequence[str] = ()) -> None:
    """Discord pings only the users whose ids are `pinged`, whatever the text says."""
    pinged = list(dict.fromkeys(pinged))[:MOST_PINGS]
    try:
        checked(url)
    except Refusal:
        raise Gone("This server no longer allows that address") from None
    body = {
        "content": content(text, link, pinged),
        "allowed_mentions": {"parse": [], "users": pinged} if pinged else {"parse": []},
        "flags": _NO_LINK_PREVIEWS,
    }
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"DiscordBot ({settings.SITE_URL}, {version('winterwynd')}) Winterwynd",
    }
    request = urllib.request.Request(_confirming(url), json.dumps(body).encode(), headers)
    try:
        urllib.request.build_opener(_NoRedirects).open(request, timeout=10).close()
    except HTTPError as reply:
        with reply:
            raise _failure(reply) from None
    except (OSError, HTTPException, ValueError) as error:
        # Its own words could quote the address, which is a secret.
        cause = error.reason if isinstance(error, URLError) else error
        raise Later(f"Discord cannot be reached ({type(cause).__name__})") from None


def _failure(reply: HTTPError) -> Exception:
    why, body = f"Discord answered {reply.code}", _body(reply)
    code = body["code"] if isinstance(body.get("code"), int) else 0
    if code:
        why += f" ({(_DEAD_ENDS | _BLOCKED).get(code) or f'its error {code}'})"
    if reply.code == 429:
        return Later(why, _wait(reply, body))
    if reply.code >= 500 or reply.code == 408:
        return Later(why)
    if code in _BLOCKED:
        return Never(why)
    if code in _DEAD_ENDS or reply.code in (401, 403, 404, 405, 410) or reply.code < 400:
        return Gone(why)
    return Never(why)


def _body(reply: HTTPError) -> dict[str, Any]:
    with suppress(OSError, HTTPException, ValueError):
        if isinstance(body := json.loads(reply.read(4096)), dict):
            return body
    return {}


def _wait(reply: HTTPError, body: dict[str, Any]) -> float | None:
    said = []
    with suppress(ValueError, LookupError, TypeError):
        said.append(float(body["retry_after"]))
    with suppress(ValueError):
        said.append(float(reply.headers.get("Retry-After", "")))
    return max(
        (min(each, 86_400) for each in said if math.isfinite(each) and each > 0), default=None
    )
