"""A sheet in the display vocabulary."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from rules.conditions import bearing
from rules.display import Link, Row, Section, Summary, Table, Track
from rules.gear import showing, wares
from rules.storage import Change
from rules.wolves import harm, numbers
from rules.wolves.book import Rulebook
from rules.wolves.entries import CHARACTERISTICS
from rules.wolves.magic import showing as magic
from rules.wolves.sheet import DEFENCES, Injury, Item, Sheet
from rules.wolves.tests import Difficulty, success_odds
from rules.words import listed, percent
from rules.workshop import bench, projects

_FIELDS = {"items": "Gear", "asks": "For the GM to say", "worked": "Hours worked today"}
_ITEM, _INJURY = TypeAdapter(Item), TypeAdapter(Injury)


def summary(book: Rulebook, sheet: Sheet) -> Summary:
    endurance, pool = numbers.endurance(sheet), numbers.stamina_pool(book, sheet)
    tracks = (
        Track("Damage", sheet.damage, endurance, "bad"),
        Track("Stamina", numbers.stamina(book, sheet), pool),
    )
    tags = [*bearing.labels(sheet), *(_injury(each) for _, each in sorted(sheet.injuries.items()))]
    if not numbers.stamina(book, sheet):
        tags.append("Exhausted: +1 difficulty")
    skills = ("block", "tumble") if sheet.defence == "best" else (sheet.defence,)
    guards = (f"{book.name(key)} {numbers.target(book, sheet, key).total}" for key in skills)
    lines = (showing.in_use(sheet), f"Defends with {' or '.join(guards)}")
    return Summary(numbers.condition(sheet), tracks, tuple(tags), lines)


def _injury(injury: Injury) -> str:
    text = f"{injury.name} −{injury.penalty} · {harm.time_left(injury.days)}"
    return f"{text} · treated" if injury.treated else text


def sections(book: Rulebook, sheet: Sheet) -> Iterator[Section]:
    for parent, name in CHARACTERISTICS.items():
        skills = [key for key, skill in book.skills.items() if skill.characteristic == parent]
        rows = tuple(_number(book, sheet, key) for key in skills)
        yield Section(name, rows, "numbers", head=_number(book, sheet, parent), pool=parent)
    yield from bearing.sections(book, sheet)
    yield from magic.sections(book, sheet)
    yield showing.section(book, sheet)
    defence = Row("Defence", note=DEFENCES[sheet.defence], links=(Link("Change", "defence"),))
    kinds = {
        "Background": sheet.background,
        "Trait": sheet.traits,
        "Proficiency": sheet.proficiencies,
    }
    features = (
        Row(feature.name, kind, book.facts(feature) or feature.description)
        for kind, held in kinds.items()
        for _, feature in sorted(held.items())
    )
    yield Section("Background, traits and proficiencies", (*features, defence))
    yield bench.section(book, sheet)


def _number(book: Rulebook, sheet: Sheet, key: str) -> Row:
    level, target = numbers.level(book, sheet, key), numbers.target(book, sheet, key)
    whole = level.plus(*target.parts[1:])
    return Row(
        book.name(key),
        str(target.total),
        str(whole) if len(whole.parts) > 1 else "",
        click=Link("Roll", "roll", {"skill": key}),
        tone="bad" if target.total < level.total else "good" if target.total > level.total else "",
    )


def describe_field(book: Rulebook, path: str, value: Any) -> tuple[str, str]:
    field, _, key = path.partition(".")
    if field in wares.SHOP_FIELDS:
        return wares.describe_field(book.goods, path, value)
    match field:
        case "characteristics":
            return CHARACTERISTICS[key], str(value)
        case "ranks":
            return f"{book.name(key) if key in book.skills else key} ranks", str(value or 0)
        case "items" if value:
            item = _ITEM.validate_python(value)
            return "Gear", ", ".join(filter(None, [item.label, item.whereabouts]))
        case "injuries" if value:
            return "Injuries", _injury(_INJURY.validate_python(value))
        case "background" | "traits" | "proficiencies" | "formulae" | "spells" if value:
            return field.capitalize(), value["name"]
        case "conditions":
            return bearing.describe(value)
        case "projects":
            return projects.describe(value)
        case "spirit":
            return "Favoured spirit", book.spirits[
                value
            ].name if value in book.spirits else value or "none"
        case "had_today":
            return "Had today", listed(value or ()) or "nothing"
        case "defence":
            return "Defence", DEFENCES[value]
        case "stable" | "rested" | "exerted":
            return field.capitalize(), "yes" if value else "no"
    label = {"money": book.money, **_FIELDS}.get(field, field.capitalize())
    return label, "none" if value is None else str(value)


def hurts(sheet: Sheet, changes: Sequence[Change]) -> list[str]:
    blows = [(old, new) for path, old, new in changes if path == "damage" and new > old]
    said = [f"{sum(new - old for old, new in blows)} damage"] if blows else []
    for path, old, new in changes:
        if path.startswith("injuries.") and new and not old:
            said.append(_INJURY.validate_python(new).name.lower())
    if numbers.is_dead(sheet) and any(numbers.is_dead(replace(sheet, damage=n)) for _, n in blows):
        said.append("died")
    return said


def tables(book: Rulebook) -> dict[str, list[Table]]:
    """For the manual, by the rule that each belongs to."""
    odds = tuple(
        (str(target), *(percent(success_odds(target, each)) for each in Difficulty))
        for target in range(3, 19)
    )
    heads = ("Target", *(f"{each.label} {each.value}d6" for each in Difficulty))
    skills = tuple(
        (name, ", ".join(s.name for s in book.skills.values() if s.characteristic == key))
        for key, name in CHARACTERISTICS.items()
    )
    places = tuple(
        (str(face), p.name, book.facts(p)) for face, p in enumerate(book.places, start=1)
    )
    spirits = tuple((each.name, book.facts(each)) for each in book.spirits.values())
    formulae = tuple((each.name, book.facts(each)) for each in book.formulae.values())
    return {
        "E1": [bearing.table(book)],
        "Z1": [Table("Spirits", ("Spirit", "What it brings"), spirits)],
        "Z2": [Table("Formulae", ("Formula", "What it does"), formulae)],
        "C2": [Table("Skills", ("Characteristic", "Skills"), skills)],
        "T1": [Table("The chance to succeed", heads, odds)],
        "D4": [Table("Injury places", ("d6", "Place", "What suffers"), places)],
    }
