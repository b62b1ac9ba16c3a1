"""Putting a spell together from a spirit, a form and shapes, and what it then does (Z1, Z2)."""

from dataclasses import dataclass
from typing import Any

from rules.conditions.bearing import LONGEST
from rules.display import Modifier
from rules.effects.entries import effect_of
from rules.engine import Ask, Option
from rules.events import Reason
from rules.refusal import Refusal
from rules.wolves import trials
from rules.wolves.book import Rulebook
from rules.wolves.entries import Effect, Gear
from rules.wolves.formulae import INVOCATION, SPIRITS_OWN, Formula, Spell, opposites
from rules.wolves.sheet import Sheet
from rules.wolves.stance import Play
from rules.wolves.tests import Difficulty
from rules.wolves.trials import Trial
from rules.words import count, listed, signed

MOST_SHAPES = 2
ACTIONS_A_FORMULA = 2


@dataclass(frozen=True)
class Composed:
    """A spell, with the formulae that its caster knows under its keys."""

    book: Rulebook
    sheet: Sheet
    spell: Spell

    @property
    def shapes(self) -> list[Formula]:
        return [self.sheet.formulae[key] for key in self.spell.shapes]

    @property
    def recipe(self) -> str:
        """Such as "Bolt and Linger, by Ighina"."""
        parts = (self.sheet.formulae[key].name for key in (self.spell.form, *self.spell.shapes))
        return f"{listed(parts)}, by {self.book.spirits[self.spell.spirit].name}"

    @property
    def actions(self) -> int:
        return ACTIONS_A_FORMULA * (1 + len(self.spell.shapes))

    @property
    def difficulty(self) -> Difficulty:
        return Difficulty.held(Difficulty.EASY + len(self.spell.shapes))

    def effect(self, *, critical: bool = False) -> Effect | None:
        """None for a form that leaves its result to the GM."""
        effect: Effect | None = effect_of(self.book.catalogue, self.sheet.formulae[self.spell.form])
        if effect is None:
            return None
        for shape in self._shapes(critical):
            effect = _shaped(effect, shape)
        if effect.gives != SPIRITS_OWN:
            return effect
        return effect.model_copy(update={"gives": self.book.spirits[self.spell.spirit].condition})

    def more_bonus(self, *, critical: bool = False) -> int:
        return sum(shape.more_bonus for shape in self._shapes(critical))

    def idle_shapes(self) -> list[str]:
        """Those that only make this spell slower and harder."""
        form = effect_of(self.book.catalogue, self.sheet.formulae[self.spell.form])
        condition = form and self.book.conditions.get(form.gives)
        return [
            shape.name
            for shape in self.shapes
            if form and _shaped(form, shape) == form
            if not (condition and condition.stronger(shape.more_bonus) != condition)
        ]

    def _shapes(self, critical: bool) -> list[Formula]:
        free = [
            s for k, s in self.book.formulae.items() if s.on_critical and k not in self.spell.shapes
        ]
        return [*self.shapes, *(free if critical else ())]


def _shaped(effect: Effect, shape: Formula) -> Effect:
    changes: dict[str, Any] = {}
    if effect.falls_on != "self":
        changes["range"] = min(effect.range + shape.farther, 30)
    if shape.burst and effect.falls_on != "cone":
        wider = effect.radius if effect.falls_on == "burst" else 0
        changes |= {"falls_on": "burst", "radius": min(wider + shape.burst, 10)}
    for name in ("damage", "healing"):
        if amount := getattr(effect, name):
            changes[name] = min(amount + shape.more, 30)
    if effect.gives and effect.time.number:
        changes["number"] = min(effect.number * shape.times, LONGEST)
    elif effect.damage and not effect.gives and shape.lingers:
        changes |= {"gives": SPIRITS_OWN, "lasts": "rounds", "number": shape.lingers}
    return effect.model_copy(update=changes)


def is_mage(sheet: Sheet) -> bool:
    return INVOCATION in sheet.proficiencies


def has_focus(sheet: Sheet) -> bool:
    return any(isinstance(thing, Gear) and thing.focus for thing in sheet.in_use)


def known(sheet: Sheet, part: str) -> dict[str, Formula]:
    return {key: each for key, each in sorted(sheet.formulae.items()) if each.part == part}


def flaw(book: Rulebook, sheet: Sheet, spell: Spell) -> str:
    """Why this mage cannot cast a spell, whatever they hold; empty if they can."""
    if spell.form not in known(sheet, "form") or not known(sheet, "shape").keys() >= {
        *spell.shapes
    }:
        return f"{spell.name} needs a formula that you no longer know."
    form = sheet.formulae[spell.form]
    if spell.spirit not in book.spirits or (form.effect and not effect_of(book.catalogue, form)):
        return f"{spell.name} needs something that is no longer in the catalogue."
    return _forbidden(book, sheet, spell.spirit)


def _forbidden(book: Rulebook, sheet: Sheet, spirit: str) -> str:
    if sheet.spirit not in opposites(book.catalogue, spirit):
        return ""
    own, other = (book.spirits[key].name for key in (sheet.spirit, spirit))
    return f"A mage who favours {own} may never invoke {other}."


def ask_spell(book: Rulebook, sheet: Sheet, ask: Ask, *, saved: bool = True) -> Composed:
    """A saved spell or, from a form, a new one."""
    if not (sheet.spirit in book.spirits and known(sheet, "form")):
        raise Refusal("First choose a favoured spirit and a form, on the sheet.")
    spells = {f"saved-{key}": spell for key, spell in sorted(sheet.spells.items()) if saved}
    spells |= {
        key: Spell(form.name, sheet.spirit, key) for key, form in known(sheet, "form").items()
    }
    options = (
        Option(
            key,
            spell.name,
            key,
            reason=flaw(book, sheet, spell),
            group="Compose, from a form" if key in sheet.formulae else "Saved",
        )
        for key, spell in spells.items()
    )
    key = ask.choice("spell", "Spell" if saved else "Form", options)
    spell = spells[key]
    if key in sheet.formulae:
        spirit, shapes = _ask_spirit(book, sheet, ask), _ask_shapes(book, sheet, ask)
        name = " ".join([*(sheet.formulae[shape].name for shape in shapes), spell.name])
        spell = Spell(name, spirit, key, shapes)
    return Composed(book, sheet, spell)


def _ask_spirit(book: Rulebook, sheet: Sheet, ask: Ask) -> str:
    options = []
    for key, spirit in book.spirits.items():
        notes = [book.conditions[spirit.condition].name]
        notes += [signed(book.options.favoured_bonus)] if key == sheet.spirit else []
        label = f"{spirit.name} ({', '.join(notes)})"
        options.append(Option(key, label, key, reason=_forbidden(book, sheet, key)))
    return ask.choice("spirit", "Spirit", options, default=sheet.spirit)


def _ask_shapes(book: Rulebook, sheet: Sheet, ask: Ask) -> tuple[str, ...]:
    if not (shapes := known(sheet, "shape")):
        return ()
    chosen = ask.many(
        "shapes", "Shapes", (Option(k, s.name, k, s.facts({})) for k, s in shapes.items())
    )
    if len(chosen) > MOST_SHAPES:
        ask.reject(f"A spell has at most {count(MOST_SHAPES, 'shape')}.")
    return tuple(chosen)[:MOST_SHAPES]


def trial(play: Play, composed: Composed) -> Trial:
    book, spell, difficulty = play.book, composed.spell, composed.difficulty
    length = count(1 + len(spell.shapes), "formula", "formulae")
    source = Reason(f"A spell of {length} is {difficulty.label}", "Z2")
    favour = book.options.favoured_bonus if spell.spirit == composed.sheet.spirit else 0
    test = trials.trial(play, play.actor, "formulae", difficulty, source)
    test = test.helped(Modifier(f"favoured {book.spirits[spell.spirit].name}", favour, "Z1"))
    return trials.ruled(play, trials.exerted(play, test))
