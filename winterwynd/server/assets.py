"""Static files, gathered and compressed when they change, so that nobody runs `collectstatic`."""

import hashlib
import shutil
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import rcssmin
import rjsmin
from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from servestatic import ServeStaticASGI
from servestatic.compress import Compressor

from winterwynd.server.files import scratch

_MINIFIERS = {".js": rjsmin.jsmin, ".css": rcssmin.cssmin}


class Versioned(StaticFilesStorage):
    """The version is a folder in the address, so a script's relative imports carry it too."""

    def url(self, name: str | None) -> str:
        # `runserver` serves the files as they are being edited.
        return super().url(name if settings.DEBUG else f"{version()}/{name}")


def served(application: Callable[..., Awaitable[None]]) -> ServeStaticASGI:
    folder, prefix = gathered(), f"{settings.STATIC_URL}{version()}/"
    files = ServeStaticASGI(application, folder, prefix, immutable_file_test=f"^{prefix}")
    files.add_files(folder, settings.STATIC_URL)
    return files


@cache
def version() -> str:
    """It follows the contents alone, so that all the servers of one release agree on it."""
    listing = sorted(
        (Path(name).as_posix(), hashlib.sha256(path.read_bytes()).digest())
        for name, path in _sources().items()
    )
    return hashlib.sha256(repr(listing).encode()).hexdigest()[:12]


def gathered() -> Path:
    folder: Path = settings.DATA_FOLDER / "static" / version()
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        _fill(folder, _sources())
    return folder


def _sources() -> dict[str, Path]:
    return {
        name: Path(storage.path(name))
        for finder in get_finders()
        for name, storage in finder.list([".*"])
    }


def _fill(folder: Path, sources: dict[str, Path]) -> None:
    # Made aside and then renamed, since several workers may be at it at once.
    with scratch(settings.DATA_FOLDER) as aside:
        draft, own = aside / "static", Path(settings.STATICFILES_DIRS[0])
        for name, source in sources.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            if source.is_relative_to(own) and (minify := _MINIFIERS.get(source.suffix)):
                (draft / name).write_bytes(minify(source.read_bytes()))
            else:
                shutil.copy2(source, draft / name)
            # Brotli is slow to make, so it is kept for what every player's page loads.
            is_common = source.is_relative_to(own) or source.name == "htmx-2.min.js"
            compressor = Compressor(use_brotli=is_common, quiet=True)
            if compressor.should_compress(name):
                list(compressor.compress(str(draft / name)))
        with suppress(OSError):
            draft.rename(folder)
    for old in folder.parent.iterdir():
        if old != folder:
            shutil.rmtree(old, ignore_errors=True)
