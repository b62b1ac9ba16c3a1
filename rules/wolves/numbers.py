"""The numbers that follow from a sheet, each with its parts (C1, C2, S1, D1, D5, D6)."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rules.conditions import bearing
from rules.display import Modifier, Sum
from rules.wolves.book import Rulebook
from rules.wolves.entries import CHARACTERISTICS, Aid, Armour, Feature, Gear
from rules.wolves.sheet import Injury, Sheet

CHARACTERISTIC_LIMIT = 9
SKILL_LIMIT = 12
DEATH_MARGIN = 10


def natural(sheet: Sheet, key: str) -> Sum:
    """A characteristic without aids."""
    base = Sum((Modifier(CHARACTERISTICS[key], sheet.characteristics[key], "C1"),))
    return _limited(base.plus(*_bonuses(sheet.features, [key])), CHARACTERISTIC_LIMIT)


def characteristic(sheet: Sheet, key: str) -> int:
    if key not in sheet.sums:
        aided = sum(aid.bonuses.get(key, 0) for aid in sheet.aids)
        conditions = sum(part.amount for part in bearing.modifiers(sheet, key))
        sheet.sums[key] = natural(sheet, key).total + aided + conditions
    return int(sheet.sums[key])


def level(book: Rulebook, sheet: Sheet, key: str) -> Sum:
    """A skill's level: what XP prices look at."""
    if key in CHARACTERISTICS:
        return natural(sheet, key)
    parent = book.characteristic(key)
    base = Sum((Modifier(CHARACTERISTICS[parent], natural(sheet, parent).total, "C2"),))
    ranks = Modifier("ranks", sheet.ranks.get(key, 0), "C2")
    return _limited(base.plus(ranks, *_bonuses(sheet.features, [key])), SKILL_LIMIT)


def target(book: Rulebook, sheet: Sheet, key: str) -> Sum:
    """What a test of a skill or characteristic aims for, before any boost."""
    if (book, key) not in sheet.sums:
        sheet.sums[book, key] = _target(book, sheet, key)
    found: Sum = sheet.sums[book, key]
    return found


def _target(book: Rulebook, sheet: Sheet, key: str) -> Sum:
    keys = {key, book.characteristic(key)}
    gear = (thing for thing in sheet.in_use if isinstance(thing, Aid | Armour | Gear))
    return Sum((Modifier(book.name(key), level(book, sheet, key).total, "C2"),)).plus(
        *_bonuses(gear, keys),
        *_conditions(book, sheet, key),
        *(Modifier(i.name, -i.penalty, "D4") for i in _injuries(sheet) if hampers(book, i, key)),
    )


def _conditions(book: Rulebook, sheet: Sheet, key: str) -> Iterator[Modifier]:
    parent = book.characteristic(key)
    for condition in (each.condition for each in bearing.borne(sheet).values()):
        amount = sum(condition.bonuses.get(each, 0) for each in {key, parent})
        spread = 0 if key == parent else condition.skills_of.get(parent, 0)
        yield Modifier(condition.name, amount + spread, "E1")


def hampers(book: Rulebook, injury: Injury, key: str) -> bool:
    """Injuries bear on skills, never on a bare characteristic."""
    return key not in CHARACTERISTICS and (
        key in injury.affects or book.characteristic(key) in injury.affects
    )


def pace(sheet: Sheet) -> Sum:
    """The Dexterity that counts for movement."""
    dexterity = Sum((Modifier("Dexterity", characteristic(sheet, "dexterity"), "A2"),))
    return dexterity.plus(
        *(Modifier(i.name, -i.penalty, "D4") for i in _injuries(sheet) if i.slows)
    )


def stamina_pool(book: Rulebook, sheet: Sheet) -> int:
    if book not in sheet.sums:
        keys = {"stamina", book.characteristic("stamina")}
        aids = [*_bonuses(sheet.aids, keys), *bearing.modifiers(sheet, *keys)]
        sheet.sums[book] = max(level(book, sheet, "stamina").plus(*aids).total, 0)
    return int(sheet.sums[book])


def stamina(book: Rulebook, sheet: Sheet) -> int:
    """The pool can shrink under what is stored, when an aid comes off or a house rule changes."""
    return min(sheet.stamina, stamina_pool(book, sheet))


def with_stamina(book: Rulebook, sheet: Sheet, change: int) -> Sheet:
    points = min(max(stamina(book, sheet) + change, 0), stamina_pool(book, sheet))
    return sheet.worn(stamina=points)


def refreshed(book: Rulebook, sheet: Sheet) -> Sheet:
    return replace(sheet, stamina=stamina_pool(book, sheet), rested=False, exerted=False)


def endurance(sheet: Sheet) -> int:
    return max(characteristic(sheet, "endurance"), 1)


def wound_threshold(sheet: Sheet) -> int:
    return (endurance(sheet) + 1) // 2


def is_conscious(sheet: Sheet) -> bool:
    return not sheet.damage or sheet.damage < endurance(sheet)


def is_dead(sheet: Sheet) -> bool:
    return sheet.damage > DEATH_MARGIN and sheet.damage >= endurance(sheet) + DEATH_MARGIN


def is_bleeding(sheet: Sheet) -> bool:
    return not (is_conscious(sheet) or sheet.stable or is_dead(sheet))


def condition(sheet: Sheet) -> str:
    if is_dead(sheet):
        return "dead"
    if not is_conscious(sheet):
        return "unconscious, stable" if sheet.stable else "unconscious, bleeding"
    if sheet.damage >= wound_threshold(sheet):
        return "wounded"
    return "hurt" if sheet.damage else "mending" if sheet.injuries else "unhurt"


def is_in_bounds(book: Rulebook, sheet: Sheet, path: str) -> bool:
    match path.split("."):
        case ["characteristics", key]:
            return sheet.characteristics[key] >= 1
        case ["damage"]:
            return sheet.damage >= 0
        case ["stamina"]:
            return 0 <= sheet.stamina <= stamina_pool(book, sheet)
    return True


def _injuries(sheet: Sheet) -> list[Injury]:
    return [sheet.injuries[key] for key in sorted(sheet.injuries)]


def _bonuses(
    sources: Iterable[Feature | Aid | Armour | Gear], keys: Iterable[str]
) -> list[Modifier]:
    return [
        Modifier(source.name, sum(source.bonuses.get(key, 0) for key in keys), "C2")
        for source in sources
        if source.bonuses
    ]


def _limited(value: Sum, limit: int) -> Sum:
    """Bonuses stop at the natural limit. A base beyond it is the GM's doing, as for a bear."""
    excess = value.total - max(limit, value.parts[0].amount)
    return value.plus(Modifier("natural limit", -excess, "C2")) if excess > 0 else value
