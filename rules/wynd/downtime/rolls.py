"""Checks outside a fight, those that the GM calls for, and tending the hurt."""

from dataclasses import replace

from rules import engine
from rules.effects import gear
from rules.engine import Ask, calls
from rules.refusal import Refusal
from rules.words import listed, signed
from rules.wynd import checks, using
from rules.wynd.stance import Action, Plan, Play


def roll(view: Play, ask: Ask) -> Plan:
    _require_standing(view)
    check = checks.ask_check(view, ask, view.rivals())
    check = replace(check, audience=calls.ask_audience(view, ask))
    return checks.plan(view, ask, check, f"Check {check.side.label}")


def call(view: Play, ask: Ask) -> Plan:
    keys = calls.ask_callees(view, ask)
    skill = checks.ask_skill(ask, view.book, None)
    attribute = checks.ask_attribute(ask, skill)
    label = (
        f"{view.book.name(skill)}{f' and {view.book.name(attribute)}' if attribute else ''} check"
    )
    terms: dict[str, str] = {}
    if ask.key("kind", "Against", checks.KINDS) == "plain":
        label += f" at DL {checks.ask_dl(ask).amount}"
    else:
        first = calls.ask_opponent(view, ask)
        rivals = checks.ask_rivals(view, ask, first, view.people(), skill)
        names = (view.name(x.actor) if x.actor else signed(x.sum.total) for x in rivals)
        label += f" against {listed(names)}"
        terms = {"rival": first}
    # The inputs of a call are named as those of the roll that answers it.
    terms |= {each.name: each.value for each in ask.inputs if each.name != "who"}
    return calls.plan_call(ask, keys, label, terms, view.state.clocks)


def stabilise(view: Play, ask: Ask) -> Plan:
    patients = _patients(view)
    if view.sheet(view.actor).tended:
        raise Refusal("You have tried in this round. The GM passes the next.")
    rolling = checks.plan_stabilise(view, ask, patients, "Nobody is dying.")

    def run(play: Play) -> None:
        play.change_sheet(play.actor, tended=True)
        rolling.run(play)

    return replace(rolling, run=run)


def heal(view: Play, ask: Ask) -> Plan:
    return checks.plan_heal(view, ask, _patients(view))


def use(view: Play, ask: Ask) -> Plan:
    gear.require_free(view)
    return using.item(view, ask)


def _require_standing(view: Play) -> None:
    if down := view.sheet(view.actor).down:
        raise Refusal(f"{view.name(view.actor)} is {'down' if down == 'stable' else down}.")


def _patients(view: Play) -> dict[str, str]:
    _require_standing(view)
    return view.at_leisure()


ACTIONS: list[Action] = [
    engine.Action("roll", "Roll a check", roll, "main", "K2"),
    engine.Action("stabilise", "Stabilise", stabilise, "more", "D3"),
    engine.Action("heal", "Treat with Medicine", heal, "more", "D5"),
    engine.Action("use", "Use an item", use, "more", "E4", gear.has_any),
    engine.Action("call", "Call for a check", call, "table", "K2"),
]
