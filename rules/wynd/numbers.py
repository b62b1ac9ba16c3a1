"""The numbers that follow from a sheet, each with its parts (C2, C3, B1, B8)."""

from dataclasses import replace

from rules.conditions import bearing
from rules.display import Modifier, Sum
from rules.wynd.book import Rulebook
from rules.wynd.entries import ATTRIBUTES, Armour, Gear, Talent
from rules.wynd.sheet import Sheet


def bonus(book: Rulebook, sheet: Sheet, key: str, attribute: str = "") -> Sum:
    """What a roll of a skill or an attribute adds to the die."""
    attribute = attribute or book.attribute(key)
    base = Sum((Modifier(ATTRIBUTES[attribute], sheet.attributes[attribute], "K2"),))
    return base.plus(
        *_extras(sheet, attribute), *(() if key in ATTRIBUTES else skill(book, sheet, key))
    )


def skill(book: Rulebook, sheet: Sheet, key: str) -> list[Modifier]:
    training = book.options.skill_bonus if key in sheet.trained else 0
    return [Modifier(book.name(key), training, "C3"), *_extras(sheet, key)]


def most_hit_points(book: Rulebook, sheet: Sheet) -> int:
    return max(hit_points(book, sheet).total, 1)


def hit_points(book: Rulebook, sheet: Sheet) -> Sum:
    base = Sum((Modifier("Base", book.options.base_hit_points, "C2"),))
    return base.plus(
        Modifier("Strength", sheet.attributes["strength"], "C2"), *_vital(sheet, "hit_points")
    )


def defense(book: Rulebook, sheet: Sheet) -> Sum:
    body = (sheet.attributes["strength"] + sheet.attributes["agility"]) // 2
    borne = (each.condition for each in bearing.borne(sheet).values())
    conditions = (Modifier(each.name, each.defense, "E1") for each in borne)
    base = Sum((Modifier("Base", book.options.base_defense, "C2"),))
    return base.plus(
        Modifier("Strength and Agility", body, "C2"), *_vital(sheet, "defense"), *conditions
    )


def pace(sheet: Sheet) -> Sum:
    return Sum((Modifier("Agility", sheet.attributes["agility"], "B3"),)).plus(
        *_vital(sheet, "move")
    )


def initiative_halves(book: Rulebook, sheet: Sheet) -> int:
    """The bonus to initiative, doubled so that halves are kept."""
    body = bonus(book, sheet, "strength").total + bonus(book, sheet, "agility").total
    extras = [*skill(book, sheet, "awareness"), *_vital(sheet, "initiative")]
    return body + 2 * sum(part.amount for part in extras)


def halves(number: int) -> str:
    return f"{number / 2:g}".replace("-", "−")


def soak(sheet: Sheet) -> list[Modifier]:
    """The best armour of each type."""
    worn = sorted(
        (t for t in sheet.in_use if isinstance(t, Armour)), key=lambda armour: armour.soak
    )
    best = {armour.layer.casefold(): armour for armour in worn}
    return [Modifier(armour.name, armour.soak, "B8") for armour in best.values() if armour.soak]


def resized(book: Rulebook, before: Sheet, after: Sheet, was: Rulebook | None = None) -> Sheet:
    """`after`, with the hit points of someone on their feet following a change of maximum."""
    most = most_hit_points(book, after)
    if after.down:
        return after
    points = after.hit_points + most - most_hit_points(was or book, before)
    return replace(after, hit_points=min(max(points, 1), most))


def adjusted(sheet: Sheet, vital: str, change: int) -> Sheet:
    changed = {**sheet.adjustments, vital: sheet.adjustments.get(vital, 0) + change}
    return replace(sheet, adjustments={key: amount for key, amount in changed.items() if amount})


def condition(book: Rulebook, sheet: Sheet) -> str:
    most = most_hit_points(book, sheet)
    if sheet.down:
        return "down, stable" if sheet.down == "stable" else sheet.down
    return (
        "unhurt"
        if sheet.hit_points >= most
        else "hurt"
        if 2 * sheet.hit_points > most
        else "badly hurt"
    )


def is_in_bounds(book: Rulebook, sheet: Sheet, path: str) -> bool:
    match path.split("."):
        case ["attributes", key]:
            return sheet.attributes[key] >= 1
        case ["fate"]:
            return sheet.fate >= 0
        case ["hit_points"]:
            # A blow that fells takes only what was left, so no difference holds for the fallen.
            return not sheet.down and 1 <= sheet.hit_points <= most_hit_points(book, sheet)
    return True


def _extras(sheet: Sheet, key: str) -> list[Modifier]:
    sources: list[Talent | Armour | Gear] = [*sheet.talents]
    sources += [thing for thing in sheet.in_use if isinstance(thing, Armour | Gear)]
    return [
        Modifier(source.name, source.bonuses[key], "C3")
        for source in sources
        if key in source.bonuses
    ] + [part for part in bearing.modifiers(sheet, key) if part.amount]


def _vital(sheet: Sheet, key: str) -> list[Modifier]:
    talents = [Modifier(talent.name, talent.vitals.get(key, 0), "C3") for talent in sheet.talents]
    return [*talents, Modifier("adjusted", sheet.adjustments.get(key, 0), "C4")]
