"""The GM answers a question that a roll has left, in words, with an effect, or not at all."""

from typing import Any

from rules import engine
from rules.effects import applying, outlook
from rules.engine import Ask, Option
from rules.events import Reason
from rules.wolves import effects, questions
from rules.wolves.stance import Action, Plan, Play
from rules.words import sentence

_KINDS = {"critical": ("critical", "T2"), "word": ("spell", "Z2"), "twist": ("failed spell", "Z3")}


def answer(view: Play, ask: Ask) -> Plan:
    key, name, asks = view.actor, view.name(view.actor), view.sheet(view.actor).asks
    slot = ask.key("question", "About", {slot: asks[slot] for slot in sorted(asks)})
    kind = questions.kind_of(slot)
    what, rule = _KINDS.get(kind, _KINDS[questions.CRITICAL])
    text = ask.text("result", "What comes of it", limit=300)
    options: list[Option[Any]] = [Option("none", "None", None), *applying.options(view)]
    effect = ask.choice("effect", "Effect", options)
    use = applying.ask_whom(view, ask, effect) if effect else None

    def run(play: Play) -> None:
        questions.drop(play, key, slot)
        if not (text or use):
            play.tell(f"The GM adds nothing to {name}’s {what}.", key)
            return
        said = sentence(f"From {name}’s {what}: {text or effect.name}")
        play.tell(said, key, reasons=(Reason("This is the GM’s to say.", rule),))
        if use:
            effects.land(play, use)

    return engine.Plan(
        run,
        f"{name} {asks[slot]}",
        note=outlook.about(view, use) if use else "",
        button="Answer" if text or use else "Add nothing",
        rolls=bool(use),
        rule=rule,
        follows=f"asks.{slot}",
        audience="gm" if kind == questions.CRITICAL and not (text or use) else "table",
    )


ACTIONS: list[Action] = [
    engine.Action(
        "answer",
        "Say what follows",
        answer,
        "override",
        "T2",
        lambda p: bool(p.sheet(p.actor).asks),
    ),
    applying.action(effects.land),
]
