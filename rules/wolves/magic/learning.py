"""Becoming a mage, and keeping a book of spells (Z1, Z2)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count as counting

from rules import engine
from rules.dice import Dice, draw
from rules.engine import Ask, Chance, Option
from rules.engine.edits import edit, quietly
from rules.refusal import Refusal
from rules.system import Step
from rules.wolves.book import Rulebook
from rules.wolves.formulae import Formula
from rules.wolves.magic import casting, spells
from rules.wolves.sheet import Sheet
from rules.wolves.stance import Action, Plan, Play
from rules.words import count, sentence

MOST_SPELLS = 12


def free_formulae(book: Rulebook, sheet: Sheet) -> int:
    """How many a mage has yet to choose, at no cost."""
    unknown = book.formulae.keys() - sheet.formulae.keys()
    return max(min(book.options.first_formulae - len(sheet.formulae), len(unknown)), 0)


def is_beginner(book: Rulebook, sheet: Sheet) -> bool:
    lacks_a_spirit = bool(book.spirits) and sheet.spirit not in book.spirits
    return spells.is_mage(sheet) and (lacks_a_spirit or free_formulae(book, sheet) > 0)


def ask_first_steps(book: Rulebook, ask: Ask, sheet: Sheet) -> tuple[Sheet, Step]:
    """The sheet with the spirit and the formulae that a new mage chooses."""
    spirit, due = sheet.spirit, free_formulae(book, sheet)
    if book.spirits and spirit not in book.spirits:
        spirits = (Option(k, s.name, k, book.about(s)) for k, s in book.spirits.items())
        spirit = ask.choice("spirit", "Favoured spirit", spirits)
    options = (
        book.option(key, each, f"{each.part.capitalize()}s")
        for key, each in book.formulae.items()
        if key not in sheet.formulae
    )
    chosen = ask.many("formulae", "Formulae", options) if due else {}
    sheet = replace(sheet, spirit=spirit, formulae={**sheet.formulae, **chosen})
    hint = (
        f"Choose the spirit that you favour, and {count(due, 'formula', 'formulae')}. "
        "Every spell invokes a spirit, whose condition it can bring on its target. "
        f"Yours adds {book.options.favoured_bonus} to the test, and its opposite is barred. "
        "A spell is one form, and up to two shapes that change it."
    )
    problems = tuple(_problems(sheet, len(chosen), due))
    return sheet, Step("Magic", hint, ("spirit", "formulae"), f"{len(chosen)} of {due}", problems)


def _problems(sheet: Sheet, taken: int, due: int) -> Iterator[str]:
    if taken != due:
        yield f"Take {count(due, 'formula', 'formulae')}."
    elif due and not spells.known(sheet, "form"):
        yield "Take at least one form. Shapes alone make no spell."


def random_choices(book: Rulebook, dice: Dice) -> dict[str, str]:
    due = book.options.first_formulae
    first = draw(dice, [key for key, each in book.formulae.items() if each.part == "form"], 1)
    rest = draw(dice, [key for key in book.formulae if key not in first], due - len(first))
    return {
        "spirit": "".join(draw(dice, list(book.spirits), 1)),
        "formulae": ",".join(first + rest),
    }


def begin(view: Play, ask: Ask) -> Plan:
    sheet, step = ask_first_steps(view.book, ask, view.sheet(view.actor))
    for problem in step.problems:
        ask.reject(problem)
    return quietly(sheet, "Begin as a mage", "Save", step.hint)


def save_spell(view: Play, ask: Ask) -> Plan:
    book, sheet = view.book, view.sheet(view.actor)
    composed = spells.ask_spell(book, sheet, ask, saved=False)
    name = ask.text("name", "Name", limit=40, help="If not the usual one.") or composed.spell.name
    same = (key for key, each in sheet.spells.items() if each.name.casefold() == name.casefold())
    key = next(same, "") or next(k for n in counting(1) if (k := f"{n:02}") not in sheet.spells)
    if key not in sheet.spells and len(sheet.spells) >= MOST_SPELLS:
        ask.reject(f"A sheet keeps {MOST_SPELLS} spells. Forget one, or give this the name of one.")
    saved = replace(sheet, spells={**sheet.spells, key: replace(composed.spell, name=name[:40])})
    effect, test = composed.effect(), spells.trial(view, composed)
    notes = [
        casting.idle(composed),
        sentence(book.facts(effect)) if effect else "You write what you mean, and the GM decides.",
        f"It replaces your saved {name}." if key in sheet.spells else "",
    ]
    return replace(
        quietly(saved, f"Compose {name}", "Save the spell", " ".join(filter(None, notes))),
        cost=f"{count(composed.actions, 'action')} to cast",
        detail=f"{test}.",
        odds=lambda: [Chance("to cast", test.odds()[0].value)],
    )


def forget_spell(view: Play, ask: Ask) -> Plan:
    sheet = view.sheet(view.actor)
    names = {key: spell.name for key, spell in sorted(sheet.spells.items())}
    key = ask.key("spell", "Spell", names, none="You have saved no spell.")
    kept = replace(sheet, spells={k: spell for k, spell in sheet.spells.items() if k != key})
    return quietly(kept, f"Forget {names[key]}", "Forget it", "You still know its formulae.")


def rule_on_magic(view: Play, ask: Ask) -> Plan:
    """The GM teaches a formula, takes one away, or changes a mage's spirit."""
    book, sheet, name = view.book, view.sheet(view.actor), view.name(view.actor)
    everything: dict[str, Formula] = {**book.formulae, **sheet.formulae}
    options = []
    for key, each in everything.items():
        held = dict(sheet.formulae)
        if held.pop(key, None):
            label, told = f"Remove {each.name}", f"takes the formula {each.name} from {name}"
        else:
            held[key], label, told = (
                each,
                f"Add {each.name}",
                f"teaches {name} the formula {each.name}",
            )
        options.append(Option(key, label, (replace(sheet, formulae=held), told), group="Formulae"))
    for key, spirit in book.spirits.items():
        change = replace(sheet, spirit=key), f"makes {spirit.name} {name}’s favoured spirit"
        if key != sheet.spirit:
            options.append(Option(key, f"Favour {spirit.name}", change, group="Spirits"))
    if not options:
        raise Refusal("The catalogue has no formulae and no spirits.")
    return edit(view, ask, f"Change {name}’s magic", *ask.choice("change", "Change", options))


ACTIONS: list[Action] = [
    engine.Action(
        "begin_magic",
        "Begin as a mage",
        begin,
        "aside",
        "Z1",
        lambda p: is_beginner(p.book, p.sheet(p.actor)),
    ),
    engine.Action("save_spell", "Compose a spell", save_spell, "aside", "Z2", casting.is_mage),
    engine.Action("forget_spell", "Forget a spell", forget_spell, "aside", "Z2", casting.is_mage),
    engine.Action("magic", "Spirit and formulae", rule_on_magic, "override", "Z1", casting.is_mage),
]
