"""What the settings read from the environment and the data folder."""

import os
import re
import secrets
import tempfile
from email.utils import parseaddr
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from django.core.mail.message import sanitize_address
from platformdirs import user_data_path

from winterwynd.server import renames

# What the data folder holds.
DATABASE, KEY, UPLOADS = "winterwynd.sqlite3", "secret-key", "uploads"
# Routers forget a connection that is silent, as LISTEN's can be for hours, and tell neither end.
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}


def flag(name: str) -> bool:
    return os.environ.get(name, "").lower() in ("1", "true", "yes", "on")


def number(name: str, usual: int) -> int:
    text = os.environ.get(name) or str(usual)
    if not re.fullmatch("[0-9]{1,9}", text):
        raise ImproperlyConfigured(f"{name} must be a whole number.")
    return int(text)


def data_folder() -> Path:
    """The folder for the database, uploads and the secret key, made if need be."""
    chosen = os.environ.get("WINTERWYND_DATA")
    folder = Path(chosen).expanduser() if chosen else user_data_path("winterwynd", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        renames.recover(folder)
    except OSError as error:
        problem = "it is a file" if folder.is_file() else error.strerror
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {folder} ({problem}). Choose another with --data."
        ) from None
    return folder.resolve()


def secret_key(folder: Path) -> str:
    if given := os.environ.get("WINTERWYND_SECRET_KEY"):
        return given
    path = folder / KEY
    if not path.exists() or not path.stat().st_size:
        # Written aside and then renamed, so that nobody ever reads half a key.
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        Path(draft.name).replace(path)
    return path.read_text(encoding="utf-8").strip()


def database(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL")
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / DATABASE,
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # Without these, concurrent writers lose to "database is locked".
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    try:
        _split(url)
        config: dict[str, Any] = dict(dj_database_url.parse(url, conn_health_checks=True))
    except ValueError:
        config = {}
    if config.get("ENGINE") != "django.db.backends.postgresql":
        raise _malformed("DATABASE_URL", "postgres://user:password@host/name")
    _require_libpq()
    config["OPTIONS"] = _KEEPALIVES | config.get("OPTIONS", {})
    config["OPTIONS"]["pool"] = {"min_size": 1, "max_size": 10, "timeout": 30}
    return config


def _require_libpq() -> None:
    try:
        import_module("psycopg")
    except ImportError:
        raise ImproperlyConfigured(
            "DATABASE_URL asks for PostgreSQL, but its client library, libpq, cannot be loaded. "
            "Install it: `apt install libpq5`, or on Windows put PostgreSQL's bin folder on PATH."
        ) from None


def _split(url: str) -> SplitResult:
    """A bare #, / or ? in a password ends the host early, and makes the user's name the host."""
    parts = urlsplit(url)
    if "#" in url or (parts.netloc and "@" in (parts.path or parts.query)):
        raise ValueError
    return parts


def _malformed(name: str, form: str) -> ImproperlyConfigured:
    """It never quotes the address, which holds a password."""
    hint = " In a name or password, write # as %23, / as %2F, ? as %3F, [ as %5B and % as %25."
    return ImproperlyConfigured(
        f"{name} must look like {form}.{hint if '@' in os.environ[name] else ''}"
    )


def public_url() -> str:
    """From WINTERWYND_URL: where people reach this server, if not by its own address."""
    url = os.environ.get("WINTERWYND_URL", "").strip().rstrip("/").lower()
    if url and not re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?", url):
        raise ImproperlyConfigured(
            "WINTERWYND_URL must look like https://games.example.org, with no path."
        )
    return url


def mail_server() -> dict[str, Any]:
    """From WINTERWYND_SMTP_URL: smtp:// is plain, smtp+tls:// upgrades, smtps:// starts secure."""
    given = os.environ.get("WINTERWYND_SMTP_URL", "").strip()
    try:
        url = _split(given or "smtp://")
        usual_port = _MAIL_PORTS[url.scheme]
        port, host = url.port or usual_port, url.hostname or ""
        # An option such as ?tls=1 would be ignored, and the password sent in the open.
        if url.query or url.path.strip("/") or (given and not re.fullmatch(r"[\w.:%-]+", host)):
            raise ValueError
    except (KeyError, ValueError):
        form = "smtp+tls://user:password@host:587, or begin with smtps:// or smtp://"
        raise _malformed("WINTERWYND_SMTP_URL", form) from None
    user, password = unquote(url.username or ""), unquote(url.password or "")
    if not (user + password).isascii():
        raise ImproperlyConfigured(
            "The name and password in WINTERWYND_SMTP_URL must be ASCII. Write % as %25."
        )
    return {
        "host": host,
        "port": port,
        "user": user,
        "password": password,
        "tls": url.scheme == "smtp+tls",
        "ssl": url.scheme == "smtps",
    }


def mail_sender() -> str:
    sender = os.environ.get("WINTERWYND_MAIL_FROM", "").strip() or "winterwynd@localhost"
    try:
        sanitize_address(sender, "utf-8")
        mailbox, _, domain = parseaddr(sender)[1].rpartition("@")
    except ValueError:
        mailbox = domain = ""
    if not (re.fullmatch("[!-~]+", mailbox) and domain and sender.isprintable()):
        raise ImproperlyConfigured(
            "WINTERWYND_MAIL_FROM must look like games@example.org, "
            "or Winterwynd <games@example.org>."
        )
    return sender


def bundled(name: str) -> Path:
    """`templates` or `static`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parent / name
