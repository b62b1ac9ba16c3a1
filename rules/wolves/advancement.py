"""What XP buys, and at what price (X3, X4)."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from rules.display import Advance
from rules.refusal import Refusal
from rules.wolves import numbers
from rules.wolves.book import Rulebook
from rules.wolves.entries import Proficiency
from rules.wolves.formulae import INVOCATION
from rules.wolves.sheet import Sheet
from rules.words import listed


def skill_cost(level: int) -> int:
    """To raise a skill from this level by 1."""
    return 3 * level


def proficiency_cost(held: int) -> int:
    """Of a new proficiency, with this many already held in its characteristic."""
    return 10 + 10 * held


def price(key: str, basis: Mapping[str, int]) -> int:
    if key.startswith("skill:"):
        # Bad traits can push a level to 0, and a rank must never be free.
        return skill_cost(max(basis["level"], 1))
    if key.startswith("formula:"):
        return int(key.split(":")[1])
    return proficiency_cost(basis["held"])


def advances(book: Rulebook, sheet: Sheet) -> Iterator[Advance]:
    for key, skill in book.skills.items():
        level = numbers.level(book, sheet, key).total
        at_limit = level >= numbers.SKILL_LIMIT
        yield Advance(
            f"skill:{key}",
            skill.characteristic,
            f"{skill.name} {level}" if at_limit else f"{skill.name} {level} → {level + 1}",
            basis := {"level": level},
            price("skill:", basis),
            reason=f"XP cannot raise a skill past {numbers.SKILL_LIMIT}." if at_limit else "",
        )
    for key, proficiency in book.proficiencies.items():
        if key not in sheet.proficiencies:
            yield Advance(
                f"proficiency:{key}",
                proficiency.characteristic,
                proficiency.name,
                basis := {"held": _held(sheet, proficiency.characteristic)},
                price("proficiency:", basis),
                note=book.facts(proficiency) or proficiency.description,
                reason=lacking(book, proficiency, sheet.proficiencies),
            )
    yield from _formulae(book, sheet)


def _formulae(book: Rulebook, sheet: Sheet) -> Iterator[Advance]:
    cost, is_new = book.options.formula_xp, len(sheet.formulae) < book.options.first_formulae
    for key, formula in book.formulae.items() if INVOCATION in sheet.proficiencies else ():
        if key not in sheet.formulae:
            # The price is in the key, so that the audit still agrees after the setting has changed.
            yield Advance(
                f"formula:{cost}:{key}",
                "intelligence",
                f"Formula: {formula.name}",
                {},
                cost,
                note=book.facts(formula),
                reason="First choose your free formulae, on the sheet." if is_new else "",
            )


def lacking(book: Rulebook, proficiency: Proficiency, held: Mapping[str, Proficiency]) -> str:
    missing = [book.proficiencies[key].name for key in proficiency.requires if key not in held]
    return f"{proficiency.name} needs {listed(missing)}." if missing else ""


def advance(book: Rulebook, sheet: Sheet, key: str) -> Sheet:
    kind, _, name = key.partition(":")
    if kind == "skill":
        return with_ranks(sheet, name, sheet.ranks.get(name, 0) + 1)
    if kind == "formula":
        name = name.partition(":")[2]
        return replace(sheet, formulae={**sheet.formulae, name: book.formulae[name]})
    return replace(sheet, proficiencies={**sheet.proficiencies, name: book.proficiencies[name]})


def refund(book: Rulebook, sheet: Sheet, key: str) -> Sheet:
    kind, _, name = key.partition(":")
    if kind == "skill":
        sheet = with_ranks(sheet, name, sheet.ranks.get(name, 0) - 1)
    elif kind == "formula":
        sheet = _without_formula(sheet, name.partition(":")[2])
    else:
        sheet = without_proficiency(sheet, name)
    return numbers.with_stamina(book, sheet, 0)


def depends_on(book: Rulebook, later: str, earlier: str, sheet: Sheet) -> bool:
    """Whether the price of a later purchase, or the right to it, rested on an earlier one."""
    (kind, _, name), (earlier_kind, _, earlier_name) = later.partition(":"), earlier.partition(":")
    if "formula" in (kind, earlier_kind):
        return kind == "formula" and earlier == f"proficiency:{INVOCATION}"
    if earlier_kind == "skill":
        return later == earlier
    first = sheet.proficiencies.get(earlier_name)
    if first is None:
        return False
    if kind == "skill" and name not in book.skills:
        return False
    if kind == "skill":
        return name in first.bonuses or book.characteristic(name) in first.bonuses
    second = sheet.proficiencies.get(name)
    return second is not None and (
        second.characteristic == first.characteristic or earlier_name in second.requires
    )


def with_ranks(sheet: Sheet, skill: str, ranks: int) -> Sheet:
    return replace(sheet, ranks={k: n for k, n in {**sheet.ranks, skill: ranks}.items() if n})


def without_proficiency(sheet: Sheet, key: str) -> Sheet:
    if key not in sheet.proficiencies:
        raise Refusal("That proficiency is no longer on the sheet.")
    if needing := [each.name for each in sheet.proficiencies.values() if key in each.requires]:
        raise Refusal(f"{listed(needing)} needs {sheet.proficiencies[key].name}.")
    return replace(sheet, proficiencies={k: p for k, p in sheet.proficiencies.items() if k != key})


def _without_formula(sheet: Sheet, key: str) -> Sheet:
    if key not in sheet.formulae:
        raise Refusal("That formula is no longer on the sheet.")
    return replace(sheet, formulae={k: each for k, each in sheet.formulae.items() if k != key})


def _held(sheet: Sheet, characteristic: str) -> int:
    return sum(each.characteristic == characteristic for each in sheet.proficiencies.values())
