"""The journal as a vault, of what one reader may see."""

import re
import zipfile
from collections import defaultdict
from dataclasses import replace
from posixpath import dirname, join
from typing import IO, Any

from django.db.models.fields.files import FieldFile

from campaigns.files import uploads
from campaigns.journal import access, link_syntax, links, reading, secrets
from campaigns.journal.link_syntax import Link
from campaigns.journal.vault import linking, properties
from campaigns.journal.vault.linking import Finder, folded
from campaigns.journal.vault.reading import READERS_NOTES
from campaigns.models import Block, Illustration, Marker, Membership, Page
from campaigns.models import Link as Tie

# Windows keeps these names for its devices.
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)
# How many pages' texts are held in memory.
_AT_ONCE = 200


def write(member: Membership, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        writer = _Writer(member, archive)
        pages = list(writer.pages.values())
        for start in range(0, len(pages), _AT_ONCE):
            some, blocks = pages[start : start + _AT_ONCE], defaultdict(list)
            for block in access.blocks(member).filter(page__in=some).select_related("author"):
                blocks[block.page_id].append(block)
            for page in some:
                writer.write(page, blocks[page.pk])


class _Writer:
    def __init__(self, member: Membership, archive: zipfile.ZipFile) -> None:
        self.member, self.archive = member, archive
        visible = access.pages(member)
        self.pages = {x.pk: x for x in visible.select_related("origin").order_by("id")}
        self.paths: dict[int, str] = {}
        taken: set[str] = set()
        for page in self.pages.values():
            self.paths[page.pk] = self._path(page, taken)
        self.finder = Finder(self.paths.values(), linking.root_of(self.paths.values()))
        newest_first = list(self.pages.values())[::-1]
        self.by_name = {links.name_of(x): p.pk for p in newest_first for x in p.other_names}
        self.by_name |= {page.sort_title: page.pk for page in newest_first}
        ties = Tie.objects.filter(campaign=member.campaign_id, page__in=visible, entry=None)
        self.ties = {(a, b): c for a, b, c in ties.values_list("block", "name", "page")}
        self.markers = defaultdict(list)
        for marker in Marker.objects.filter(page__in=visible, target__in=visible):
            self.markers[marker.page_id].append(marker)

    def _path(self, page: Page, taken: set[str]) -> str:
        """A player is not told the GM's own folders, whose names may say too much."""
        is_from_vault = self.member.is_gm and hasattr(page, "origin")
        folder = dirname(page.origin.path) if is_from_vault else reading.KINDS[page.kind][0]
        name = re.sub(r'[<>:"/?*%\x00-\x1f]', "-", linking.linkable(page.title))
        name = re.sub(r"\.(?=md$|markdown$|excalidraw$)", "-", name, flags=re.IGNORECASE)
        name = name.encode()[:200].decode(errors="ignore").strip(". ") or "Untitled"
        name += "-" if _RESERVED.fullmatch(name) else ""
        path = first = join(linking.linkable(folder), name)
        number = 1
        while folded(path) in taken:
            path = f"{first} {(number := number + 1)}"
        taken.add(folded(path))
        return path

    def write(self, page: Page, blocks: list[Block]) -> None:
        path, shown = self.paths[page.pk], dict[str, str]()
        parts = [
            (self._text(page, each, shown), each.kind == Block.Kind.SECRET)
            for each in blocks
            if each.kind != Block.Kind.NOTE
        ]
        values = self._properties(page)
        if self._add_picture(f"Pictures/{path}.webp", page.picture):
            parts.insert(0, (f"![[Pictures/{path}.webp]]", False))
        elif shown:
            values["picture"] = "none"
        self._add_note(path, values, parts)
        if notes := [each for each in blocks if each.kind == Block.Kind.NOTE]:
            parts = [(f"**{x.author}:** {self._text(page, x, {})}", not x.shared) for x in notes]
            self._add_note(
                f"Readers’ notes/{path} (notes)",
                {properties.OURS: READERS_NOTES},
                [(f"On [[{path}]].", False), *parts],
            )

    def _properties(self, page: Page) -> dict[str, Any]:
        markers: list[Marker] = self.markers[page.pk] if page.picture else []
        values = {
            "title": page.title,
            "kind": page.kind,
            "aliases": page.other_names,
            "state": page.state if page.kind == Page.Kind.QUEST else "",
            "within": f"[[{path}]]" if (path := self.paths.get(page.parent_id or 0)) else "",
            "markers": [f"{x.x} {x.y} [[{self.paths[x.target_id]}]]" for x in markers],
            # A player's copy lacks the secrets, so it must never take the place of the page.
            properties.OURS: page.key if self.member.is_gm else "copy",
        }
        return {name: value for name, value in values.items() if value}

    def _text(self, page: Page, block: Block, shown: dict[str, str]) -> str:
        def change(link: Link) -> str:
            if link.is_markdown or not link.target:
                return link.typed
            if link.is_picture:
                return self._embed(page, block, link, shown)
            return self._link(page, block, link)

        return link_syntax.rewritten(block.text, change)

    def _link(self, page: Page, block: Block, link: Link) -> str:
        name = links.name_of(link.target)
        target = self.ties.get((block.pk, name)) or self.by_name.get(name)
        words = link.words or link.typed.lstrip("!")[2:-2]
        if link.words and not (self.member.is_gm or self.member.pk == page.owner_id):
            # On the page they see only its words, and not the name behind them.
            return replace(link, heading="").to(self.paths[target], words) if target else words
        if target is None:
            return link.typed
        found = self.finder.find(link, self.paths[page.pk])
        if found == self.paths[target] or (not found and self.by_name.get(name) == target):
            return link.typed
        return link.to(self.paths[target], words)

    def _embed(self, page: Page, block: Block, link: Link, shown: dict[str, str]) -> str:
        """`shown` has the paths of this page's pictures that are in the zip already."""
        name = links.name_of(link.target)
        found: Illustration | None = page.illustrations.filter(name=name).first()
        if found and block.kind != Block.Kind.NOTE and name not in shown:
            file = linking.linkable(name).replace("/", "-")
            file = file if self.member.is_gm else f"{len(shown) + 1}.webp"
            if self._add_picture(path := f"Pictures/{self.paths[page.pk]}/{file}", found.picture):
                shown[name] = path
        if name in shown:
            return f"![[{shown[name]}]]"
        return link.typed if self.member.is_gm else ""

    def _add_picture(self, path: str, picture: FieldFile) -> bool:
        if content := uploads.content(picture):
            self._add(path, content, zipfile.ZIP_STORED)
        return bool(content)

    def _add_note(self, path: str, values: dict[str, Any], parts: list[tuple[str, bool]]) -> None:
        text = f"{properties.written(values)}\n{secrets.joined(parts)}\n"
        self._add(f"{path}.md", text.encode(), zipfile.ZIP_DEFLATED)

    def _add(self, path: str, content: bytes, method: int) -> None:
        """Without a date, so that the same journal gives the same bytes."""
        entry = zipfile.ZipInfo(path)
        entry.compress_type, entry.external_attr = method, 0o644 << 16
        self.archive.writestr(entry, content)
