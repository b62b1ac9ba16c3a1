"""The files that the links in a note mean."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from posixpath import basename, commonpath, dirname, join, normpath

from campaigns.journal.link_syntax import Link


def folded(name: str) -> str:
    """As the journal compares names."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def bare(path: str) -> str:
    return re.sub(r"\.(md|markdown)$", "", path, flags=re.IGNORECASE)


def linkable(name: str) -> str:
    """Without the marks that would end a link."""
    return re.sub(r"[\[\]|#^\\]", "-", name)


def root_of(paths: Iterable[str]) -> str:
    """The folder that holds them all, since a vault is often zipped within one."""
    return commonpath([dirname(each) for each in paths] or [""])


class Finder:
    """Finds a file as Obsidian does: by its path, or else the nearest whose path ends so."""

    def __init__(self, paths: Iterable[str], root: str) -> None:
        self.root = folded(root)
        self.paths = {folded(bare(path)): path for path in paths}
        self.endings: dict[str, list[str]] = defaultdict(list)
        # In each folder, the least deep file of each name that lies anywhere within it.
        self.nearest: dict[tuple[str, str], str] = {}
        for key in sorted(self.paths, key=lambda each: (each.count("/"), each)):
            steps = key.split("/")[-12:]
            for number in range(len(steps)):
                ending = "/".join(steps[number:])
                self.endings[ending].append(self.paths[key])
                self.nearest.setdefault((key.rsplit("/", number + 1)[0], steps[-1]), key)

    def find(self, link: Link, source: str) -> str:
        """The path, or nothing."""
        name, here = folded(bare(link.target)), folded(dirname(source))
        is_relative = link.is_markdown or name.startswith(".")
        starts = (here, self.root) if is_relative else (self.root, here)
        for start in (self.root,) if name.startswith("/") else starts:
            if path := self.paths.get(normpath(join(start, name.lstrip("/")))):
                return path
        # A path that leads nowhere may be from before its note was moved.
        alike = self.endings.get(name.lstrip("./")) or self.endings.get(basename(name), [])
        if len(alike) > 1 and "/" in name:
            return alike[0] if name.lstrip("./") in self.endings else ""
        while len(alike) > 1 and here:
            if key := self.nearest.get((here, name)):
                return self.paths[key]
            here = dirname(here)
        return alike[0] if alike else ""
