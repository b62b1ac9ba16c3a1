"""A mage's spirit, spells and formulae in the display vocabulary."""

from collections.abc import Iterator

from rules.display import Link, Prompt, Row, Section
from rules.wolves.book import Rulebook
from rules.wolves.magic import learning, spells
from rules.wolves.magic.spells import Composed
from rules.wolves.sheet import Sheet
from rules.words import count, signed

_BEGIN = Link("Choose", "begin_magic")


def sections(book: Rulebook, sheet: Sheet) -> list[Section]:
    if not spells.is_mage(sheet):
        return []
    links = (Link("Cast", "cast"), Link("Compose a spell", "save_spell"))
    return [Section("Magic", tuple(_rows(book, sheet)), links=links)]


def prompts(book: Rulebook, sheet: Sheet) -> Iterator[Prompt]:
    if learning.is_beginner(book, sheet):
        yield Prompt("can choose a favoured spirit and first formulae", _BEGIN)


def _rows(book: Rulebook, sheet: Sheet) -> Iterator[Row]:
    if learning.is_beginner(book, sheet):
        yield Row(
            "A new mage", note="Choose a favoured spirit and your first formulae.", links=(_BEGIN,)
        )
    if not spells.has_focus(sheet):
        yield Row("No focus in hand", note="A spell needs one. Hold yours, or buy one.", tone="bad")
    for key, spell in sorted(sheet.spells.items()):
        forget = Link("Forget", "forget_spell", {"spell": key})
        if flaw := spells.flaw(book, sheet, spell):
            yield Row(spell.name, note=flaw, links=(forget,))
            continue
        composed = Composed(book, sheet, spell)
        effect = composed.effect()
        yield Row(
            spell.name,
            f"{count(composed.actions, 'action')}, {composed.difficulty.label}",
            f"{composed.recipe}: {book.facts(effect)}" if effect else composed.recipe,
            links=(Link("Cast", "cast", {"spell": f"saved-{key}"}), forget),
        )
    if spirit := book.spirits.get(sheet.spirit):
        favour = f"Favoured spirit, {signed(book.options.favoured_bonus)}"
        yield Row(spirit.name, favour, book.facts(spirit))
    for part in ("form", "shape"):
        for key, formula in spells.known(sheet, part).items():
            links = (Link("Cast", "cast", {"spell": key}),) if part == "form" else ()
            yield Row(formula.name, "Formula", book.facts(formula), links=links)
