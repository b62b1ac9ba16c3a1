"""A sheet in the display vocabulary."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import TypeAdapter

from rules.conditions import bearing
from rules.display import Link, Prompt, Row, Section, Summary, Table, Tone, Track
from rules.gear import showing, wares
from rules.storage import Change
from rules.words import count, percent, signed
from rules.workshop import bench, projects
from rules.wynd import die, numbers
from rules.wynd.book import LEVELS, Rulebook
from rules.wynd.entries import ATTRIBUTES, BANDS, MODES, VITALS
from rules.wynd.sheet import POLICIES, Item, Sheet

_ITEM = TypeAdapter(Item)
_FIELDS = {
    "hit_points": "Hit points",
    "down": "Down",
    "count": "Rounds dying",
    "just_fell": "Fell this round",
    "wish": "Change asked of Fate",
    "on_killing_blow": "Fate against a killing blow",
    "on_failure": "Fate to reroll",
    "treated": "Treated today",
    "fought": "Fought today",
    "tended": "Tried to stabilise this round",
    "worked": "Hours worked today",
    "items": "Gear",
    "proficiencies": "Talents",
    "rerolls": "Reroll on offer",
}


def summary(book: Rulebook, sheet: Sheet) -> Summary:
    most = numbers.most_hit_points(book, sheet)
    tracks = [Track("Hit points", min(max(sheet.hit_points, 0), most), most)]
    tracks.append(Track("Fate", sheet.fate, max(sheet.fate, sheet.attributes["agility"]), tone=""))
    tags = bearing.labels(sheet)
    if sheet.down == "dying":
        tags.append(f"Dying: {sheet.count} of {sheet.attributes['resolute']} rounds")
    elif sheet.down == "stable":
        points = signed(sheet.hit_points).removeprefix("+")
        tags.append(f"Stable at {points}: needs {1 - sheet.hit_points} healing")
    if sheet.wish:
        tags.append("Asked Fate for a change")
    soak = sum(part.amount for part in numbers.soak(sheet))
    lines = (
        showing.in_use(sheet),
        f"Defense {numbers.defense(book, sheet).total} · armour soaks {soak}",
    )
    return Summary(numbers.condition(book, sheet), tuple(tracks), tuple(tags), lines)


def prompts(sheet: Sheet) -> Iterator[Prompt]:
    if sheet.wish:
        yield Prompt(
            f"asks Fate for a change: {sheet.wish}", Link("Answer", "judge_wish"), for_gm=True
        )
    if (check := sheet.rerolls.get("last")) and check.loser and sheet.fate and not sheet.down:
        yield Prompt(
            f"can spend Fate to reroll that {check.loser.label} check", Link("Reroll", "reroll")
        )


def sections(book: Rulebook, sheet: Sheet) -> Iterator[Section]:
    for parent, name in ATTRIBUTES.items():
        rows = (
            _number(book, sheet, key) for key, s in book.skills.items() if s.attribute == parent
        )
        yield Section(name, tuple(rows), "numbers", head=_number(book, sheet, parent))
    yield from bearing.sections(book, sheet)
    yield showing.section(book, sheet)
    soak, pace = numbers.soak(sheet), numbers.pace(sheet)
    defense, points = numbers.defense(book, sheet), numbers.hit_points(book, sheet)
    policies = (
        f"Ignore a killing blow: {POLICIES[sheet.on_killing_blow].lower()}. "
        f"Reroll a failure: {POLICIES[sheet.on_failure].lower()}."
    )
    yield Section(
        "In a fight",
        (
            Row("Hit points", str(points.total), str(points)),
            Row("Defense", str(defense.total), str(defense)),
            Row(
                "Armour",
                str(sum(p.amount for p in soak)),
                ", ".join(f"{p.label} {p.amount}" for p in soak),
            ),
            Row(
                "Initiative",
                f"die + {numbers.halves(numbers.initiative_halves(book, sheet))}",
                "The mean of Strength and Agility, and Awareness",
            ),
            Row("Move", f"{max(pace.total, 1)} squares", str(pace)),
            Row("Fate", str(sheet.fate), policies, links=(Link("Change", "policies"),)),
            *(Row(talent.name, "Talent", book.about(talent)) for talent in sheet.talents),
        ),
    )
    yield bench.section(book, sheet)


def _number(book: Rulebook, sheet: Sheet, key: str) -> Row:
    bonus = numbers.bonus(book, sheet, key)
    note = str(bonus).replace(f", {book.name(key)} ", ", trained ") if len(bonus.parts) > 1 else ""
    tone: Tone = "good" if key in sheet.trained else ""
    return Row(
        book.name(key), signed(bonus.total), note, Link("Roll", "roll", {"skill": key}), tone=tone
    )


def describe_field(book: Rulebook, path: str, value: Any) -> tuple[str, str]:
    field, _, key = path.partition(".")
    if field in wares.SHOP_FIELDS:
        return wares.describe_field(book.goods, path, value)
    label = _FIELDS.get(field, (book.money if field == "money" else field).capitalize())
    match field:
        case "attributes":
            return ATTRIBUTES[key], str(value)
        case "trained":
            return book.name(
                key
            ) if key in book.skills else key, "trained" if value else "untrained"
        case "adjustments":
            return f"Adjustment to {VITALS[key]}", signed(value or 0)
        case "items" if value:
            item = _ITEM.validate_python(value)
            return label, ", ".join(filter(None, [item.label, item.whereabouts]))
        case "proficiencies" if value:
            return label, value["name"]
        case "conditions":
            return bearing.describe(value)
        case "projects":
            return projects.describe(value)
        case "rerolls" if value:
            return label, f"{value['side']['label']} check"
        case "on_killing_blow" | "on_failure":
            return label, POLICIES[value]
        case "treated" | "fought" | "tended" | "just_fell" | "down":
            return label, "yes" if value is True else value or "no"
    return label, "none" if value in (None, "") else str(value)


def hurts(changes: Sequence[Change]) -> list[str]:
    lost = sum(old - new for path, old, new in changes if path == "hit_points" and new < old)
    falls = {new for path, _, new in changes if path == "down"}
    words = {"knocked out": "knocked out", "dying": "lay dying", "dead": "died"}
    said = [f"lost {count(lost, 'hit point')}"] if lost else []
    return said + [text for fall, text in words.items() if fall in falls]


def tables(book: Rulebook) -> dict[str, list[Table]]:
    """For the manual, by the rule that each belongs to."""
    odds = tuple(
        (
            signed(bonus),
            *(percent(die.success_odds(bonus, book.needed(dl))) for dl in LEVELS.values()),
        )
        for bonus in range(13)
    )
    skills = tuple(
        (name, ", ".join(s.name for s in book.skills.values() if s.attribute == key))
        for key, name in ATTRIBUTES.items()
    )
    bands = tuple((band.name, str(band.steps), str(band.squares)) for band in BANDS.values())
    modes = tuple(
        (m.name, str(m.attacks), signed(m.modifier), str(m.rounds)) for m in MODES.values()
    )
    return {
        "E1": [bearing.table(book)],
        "C3": [Table("Skills", ("Attribute", "Skills"), skills)],
        "K2": [
            Table(
                "The chance to succeed", ("Bonus", *(f"{n} {dl}" for n, dl in LEVELS.items())), odds
            )
        ],
        "B4": [
            Table(
                "How far each band reaches",
                ("Band", "Steps, narrative", "Squares, tactical"),
                bands,
            )
        ],
        "B7": [Table("Rates of fire", ("Mode", "Attacks", "To hit", "Rounds"), modes)],
    }
