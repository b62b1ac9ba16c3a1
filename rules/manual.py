"""A game's rules in words, with the campaign's own numbers filled in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter

from rules.catalogue import Labels, TableOptions, read_data
from rules.display import Table

MARKS = {
    "ruling": "Ruling",
    "house": "House rule",
    "option": "Campaign setting",
    "parent": "From the parent game",
}


@dataclass(frozen=True)
class Passage:
    text: str
    mark: Literal["", "ruling", "house", "option", "parent"] = ""

    @property
    def mark_name(self) -> str:
        return MARKS.get(self.mark, "")


@dataclass(frozen=True)
class Rule:
    label: str
    title: str
    passages: tuple[Passage, ...]
    tables: tuple[Table, ...] = ()


@dataclass(frozen=True)
class Chapter:
    title: str
    rules: tuple[Rule, ...]


@dataclass(frozen=True)
class Manual:
    credit: str
    chapters: tuple[Chapter, ...]


def as_markdown(name: str, manual: Manual) -> str:
    blocks = [f"# {name}", manual.credit]
    blocks.append(
        "These are the rules with every setting as it starts; a campaign’s own Rules page follows "
        "its GM’s. This page is written by `scripts/rules-docs`."
    )
    for chapter in manual.chapters:
        blocks.append(f"## {chapter.title}")
        for rule in chapter.rules:
            blocks.append(f"### {rule.label} {rule.title}")
            blocks += [f"*{p.mark_name}.* {p.text}" if p.mark else p.text for p in rule.passages]
            for table in rule.tables:
                rows = (table.head, ["---"] * len(table.head), *table.rows)
                blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return "\n\n".join(blocks) + "\n"


def load_manual(
    package: str,
    options: TableOptions,
    tables: Mapping[str, list[Table]],
    shared: Iterable[str] = (),
) -> Manual:
    """A game's `manual.toml`, and those of its `shared` packages, of money and of the grid.

    `{option}` in a passage stands for its value. A game adds its own passages to a shared rule
    under `[additions]`, by the rule's label.
    """
    data = read_data(package, "manual.toml")
    additions = data.pop("additions", {})
    for other in (*shared, "rules.gear"):
        data["chapters"] += read_data(other, "manual.toml")["chapters"]
    data["chapters"] += read_data("rules.grid", "manual.toml")["chapters"]
    values = {name: _in_words(options, name) for name in type(options).model_fields}
    for chapter in data["chapters"]:
        for rule in chapter["rules"]:
            rule["tables"] = tables.get(rule["label"], ())
            rule["passages"] += additions.get(rule["label"], [])
            for passage in rule["passages"]:
                passage["text"] = " ".join(passage["text"].split()).format_map(values)
    return TypeAdapter(Manual).validate_python(data)


def _in_words(options: TableOptions, name: str) -> str:
    value = getattr(options, name)
    for mark in type(options).model_fields[name].metadata:
        if isinstance(mark, Labels):
            return str(mark.labels[value])
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value).replace("-", "−")
