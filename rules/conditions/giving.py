"""The GM gives a condition or ends one, in an encounter or outside."""

from collections.abc import Mapping
from typing import Any

from rules.conditions import bearing
from rules.conditions.bearing import LONGEST, UNITS, Borne, Condition, Time
from rules.engine import Action, AnyPlay, Ask, Option, Plan
from rules.engine.actions import AnyAction
from rules.refusal import Refusal

MOST_ON_A_SHEET = 20
MOST_LABELS = 10
"""Of those that belong to one encounter, and not to the sheet."""
_LABEL, _HERE, _ON_SHEET = "-label", "encounter", "sheet-"


def add(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    key, name = view.actor, view.name(view.actor)
    shelf: Any = view.book.catalogue.get("conditions")
    slot = _ask_which(ask, shelf) if shelf is not None else _LABEL
    if slot == _LABEL:
        hint = "Such as “soaked”. Everyone sees it; what it does is up to you."
        text = ask.text("condition", "Label", required=True, limit=40, help=hint)
        time = _ask_time(view, ask, is_label=True) if shelf is not None else None
        if time is None:
            return _label_here(view, text)
        model = next(kind.model for kind in view.game.kinds if kind.key == "conditions")
        condition: Any = model(name=text[:40] or "Label")
        slot = f"label-{text.casefold()}"
    else:
        condition = _with_its_skill(view, ask, shelf[slot])
        time = _ask_time(view, ask, is_label=False)
        assert time is not None
    if len(held := bearing.borne(view.sheet(key))) >= MOST_ON_A_SHEET and slot not in held:
        raise Refusal(f"A sheet bears at most {MOST_ON_A_SHEET} conditions.")
    new = Borne(condition, time, "the GM")
    return Plan(
        lambda play: bearing.give(play, key, slot, new),
        f"Give {name} a condition",
        note=view.book.about(condition),
    )


def remove(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    key, name, here = view.actor, view.name(view.actor), _labels_here(view)
    options = {text: text for text in here}
    options |= {_ON_SHEET + slot: b.label for slot, b in bearing.borne(view.sheet(key)).items()}
    chosen = ask.key("condition", "Condition", options, none=f"{name} has no condition.")

    def run(play: AnyPlay) -> None:
        if chosen in here:
            play.change_combatant(key, conditions=tuple(text for text in here if text != chosen))
            play.tell(f"{name} is no longer {chosen}.", key)
        else:
            bearing.end(play, key, chosen.removeprefix(_ON_SHEET), "The GM ends it.")

    return Plan(run, f"End a condition of {name}")


def ask_skill(view: AnyPlay, ask: Ask) -> str:
    """For a condition that bears on one chosen skill."""
    skills = {key: skill.name for key, skill in view.book.catalogue["skills"].items()}
    return ask.key("skill", "To the skill", skills)


def _with_its_skill(view: AnyPlay, ask: Ask, condition: Condition) -> Condition:
    if not condition.any_skill:
        return condition
    skill = ask_skill(view, ask)
    return condition.on_skill(skill, view.book.catalogue["skills"][skill].name)


def _ask_which(ask: Ask, shelf: Mapping[str, Condition]) -> str:
    options = [Option(key, entry.name, key) for key, entry in shelf.items()]
    options.append(Option(_LABEL, "A label of your own", _LABEL))
    # Version 0.1 had only labels, and its form sends nothing but their text.
    return ask.choice(
        "which", "Condition", options, default=_LABEL if ask.args.get("condition") else ""
    )


def _ask_time(view: AnyPlay, ask: Ask, *, is_label: bool) -> Time | None:
    """None for a label that stays with the encounter."""
    options: list[Option[Any]] = [Option(unit, words, unit) for unit, words in UNITS.items()]
    if is_label and view.actor in view.fight.keys:
        options.insert(0, Option(_HERE, "While in this encounter", None))
    # A label's own default comes first, so a choice that was made for a label may have gone.
    unit = ask.choice("lasts", "Lasts", options, follows=True)
    if unit in ("rounds", "hours"):
        return Time(unit, ask.number("number", "How many", 1, LONGEST, default=2))
    return unit and Time(unit)


def _label_here(view: AnyPlay, text: str) -> Plan[AnyPlay]:
    key, name, now = view.actor, view.name(view.actor), view.combatant(view.actor).conditions
    if len(now) >= MOST_LABELS:
        raise Refusal(f"A combatant has at most {MOST_LABELS} conditions.")

    def run(play: AnyPlay) -> None:
        play.change_combatant(key, conditions=tuple(dict.fromkeys((*now, text))))
        play.tell(f"{name} is now {text}.", key)

    return Plan(run, f"Give {name} a condition")


def _labels_here(play: AnyPlay) -> tuple[str, ...]:
    combatant = play.fight.by_key.get(play.actor)
    return combatant.conditions if combatant else ()


def has_any(play: AnyPlay) -> bool:
    return bool(_labels_here(play) or bearing.borne(play.sheet(play.actor)))


def _is_someone(play: AnyPlay) -> bool:
    return not play.state.actors[play.actor].stash


ACTIONS: list[AnyAction] = [
    Action("add_condition", "Add a condition", add, "override", "E1", _is_someone),
    Action("remove_condition", "End a condition", remove, "override", "E1", has_any),
]
