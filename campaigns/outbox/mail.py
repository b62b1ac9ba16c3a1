import re
import smtplib
import ssl
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.template.loader import render_to_string

from campaigns.models import Letter, Membership, Notice
from campaigns.outbox import unsubscribing
from campaigns.outbox.failures import Later, Misconfigured, Never
from rules.words import count

MOST_LISTED = 50
_CHECK = "Check WINTERWYND_SMTP_URL and WINTERWYND_MAIL_FROM"
# Many servers keep their objections to us until a recipient is named. In RFC 3463's codes, 5.7 is
# policy, and 5.1.7 and 5.1.8 are the sender. Some servers give only words.
_ABOUT_US = re.compile(r"\b(53[0458] |5\.7\.|5\.1\.[78]\b|relay|sender|helo|authenticat)", re.I)
_ABOUT_THE_MAILBOX = re.compile(r" 5\.(1\.[1236]|2\.[0-9]+) ")


def address_of(member: Membership) -> str:
    return member.user.email if member.user and member.user.is_active else ""


def send(letter: Letter, notices: Sequence[Notice] = ()) -> None:
    """One email, of the letter's own notice or else of these."""
    assert letter.notice is not None
    member, site, notices = letter.notice.member, settings.SITE_URL, notices or [letter.notice]
    if not address_of(member):
        return
    stop = site + unsubscribing.path(member)
    kinds = {each.kind for each in notices}
    context = {
        "notices": notices[:MOST_LISTED],
        "unlisted": len(notices[MOST_LISTED:]),
        "site": site,
        "campaign": letter.campaign,
        "stop": f"{stop}?kind={kinds.pop()}" if len(kinds) == 1 else stop,
    }
    message = EmailMessage(
        " ".join(f"{letter.campaign}: {_subject(letter, notices)}".split())[:150],
        render_to_string("campaigns/notice_email.txt", context),
        to=[address_of(member)],
        headers={
            # The same at each try, so that a mailbox can drop one that a crash made us send twice.
            "Message-ID": f"<{letter.key}@{urlsplit(site).hostname}>",
            "Auto-Submitted": "auto-generated",
            # RFC 8058, for the mail program's own button.
            "List-Unsubscribe": f"<{stop}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        },
    )
    connection = get_connection()
    try:
        _open(connection)
        _hand_over(connection, message)
    finally:
        # How the server takes its leave has no bearing on the letter.
        with suppress(OSError):
            connection.close()


def _subject(letter: Letter, notices: Sequence[Notice]) -> str:
    if letter.batch == Letter.DIGEST:
        return f"Your daily digest, with {count(len(notices), 'notice')}"
    # A whisper or a name says more than that there are new posts.
    return min(notices, key=lambda each: each.kind == Notice.Kind.POST).text


def _open(connection: BaseEmailBackend) -> None:
    try:
        connection.open()
    except smtplib.SMTPResponseException as reply:
        raise _servers_fault(reply) from None
    except (smtplib.SMTPServerDisconnected, ssl.SSLEOFError) as error:
        raise Later(f"The mail server hung up or fell silent ({error})") from None
    except (smtplib.SMTPException, ssl.SSLError, ValueError) as error:
        raise Misconfigured(f"The mail server cannot be used ({error}). {_CHECK}") from None
    except OSError as error:
        raise Later(f"The mail server cannot be reached ({error})") from None


def _hand_over(connection: BaseEmailBackend, message: EmailMessage) -> None:
    try:
        connection.send_messages([message])
    except smtplib.SMTPSenderRefused as reply:
        raise _servers_fault(reply) from None
    except smtplib.SMTPRecipientsRefused as refused:
        ((code, words),) = refused.recipients.values()
        raise _refused_recipient(code, words) from None
    except smtplib.SMTPResponseException as reply:
        failure = Never if reply.smtp_code >= 500 else Later
        raise failure(_answered(reply.smtp_code, reply.smtp_error)) from None
    except OSError as error:
        raise Later(f"The mail server hung up or fell silent ({error})") from None
    except ValueError:
        raise Never("The address cannot be used") from None


def _servers_fault(reply: smtplib.SMTPResponseException) -> Later:
    """For a refusal that came before the recipient was named."""
    why = _answered(reply.smtp_code, reply.smtp_error)
    return Misconfigured(f"{why}. {_CHECK}") if reply.smtp_code >= 500 else Later(why)


def _refused_recipient(code: int, words: bytes) -> Exception:
    why = _answered(code, words)
    if code < 500:
        return Later(why)
    without_addresses = re.sub(r"\S*@\S*", "", why)
    if _ABOUT_US.search(without_addresses) and not _ABOUT_THE_MAILBOX.search(why):
        # It may hold for only some recipients, so the other letters do not wait.
        return Later(f"{why}. {_CHECK}")
    return Never(why)


def _answered(code: int, words: bytes | str) -> str:
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return f"The mail server answered {code} {' '.join(text.split())[:500]}".rstrip(". ")
