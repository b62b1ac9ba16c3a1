"""Tests outside a fight (T1–T5, S5), those that the GM calls for, and tending the hurt (D6)."""

from collections.abc import Iterator
from dataclasses import replace

from rules import engine
from rules.display import Modifier, Sum
from rules.engine import Ask, Chance, Option, calls
from rules.events import Reason, Verdict
from rules.gear import discounts
from rules.refusal import Refusal
from rules.wolves import exertion, harm, numbers, questions, trials
from rules.wolves.stance import Action, Plan, Play
from rules.wolves.tests import Difficulty, opposed_odds, roll_opposed
from rules.wolves.trials import Trial

_KINDS = {"plain": "A difficulty", "challenge": "A challenge", "opposed": "An opposed test"}


def require_conscious(play: Play) -> None:
    if not numbers.is_conscious(sheet := play.sheet(play.actor)):
        raise Refusal(f"{play.name(play.actor)} is {numbers.condition(sheet)}.")


def roll(view: Play, ask: Ask) -> Plan:
    require_conscious(view)
    actor, sheet = view.actor, view.sheet(view.actor)
    skill = trials.ask_skill(ask, view.book, sheet)
    kind = ask.key("kind", "Against", _KINDS)
    rival = _ask_rival(view, ask, skill, kind) if kind != "plain" else None
    if kind == "challenge" and rival:
        base = view.book.challenge(rival.target.total)
        whom = view.name(rival.actor) if rival.actor else ""
        text, veiled = (f"A challenge against {x}: {base.label}" for x in (rival.target, whom))
        source = Reason(text, "T4", rival.actor, veiled if whom else "")
        test = trials.trial(view, actor, skill, base, source)
    else:
        test = trials.trial(view, actor, skill, trials.ask_difficulty(ask))
    cost = trials.stamina_cost(view.book, skill)
    boost = trials.ask_boost(ask, numbers.stamina(view.book, sheet) - cost) if cost else 0
    # A drop in Stamina would give a secret roll away.
    is_secret = view.by_gm and ask.args.get("audience") == "gm"
    stamina = 0 if is_secret else cost + boost
    if stamina and (reason := exertion.why_not(view)):
        ask.reject(reason)
    audience = calls.ask_audience(view, ask)
    test = trials.exerted(view, test, boost)
    label, name = view.book.name(skill), view.name(actor)
    opponent = rival if kind == "opposed" else None
    theirs = opponent if opponent and view.knows(opponent.actor) else "theirs"

    def run(play: Play) -> None:
        at_once = play.by_gm and audience != "gm"
        if opponent:
            is_critical = _contest(play, test, opponent, at_once, secret=is_secret)
        else:
            is_critical = trials.attempt(
                play,
                test,
                f"{name} succeeds at {label}.",
                f"{name} fails at {label}.",
                at_once=at_once,
                secret=is_secret,
            ).critical
        exertion.pay(play, stamina)
        # A change of the sheet would give a secret roll away.
        if is_critical and skill == "barter" and audience != "gm":
            discounts.earn(play, actor, f"a critical {label}")
            if discounts.prompts(play.sheet(actor)):
                questions.lapse(play, actor)

    def odds() -> list[Chance]:
        if opponent is None:
            return test.odds()
        if not view.shows_odds_against(opponent.actor):
            return []
        targets = test.target.total, opponent.target.total
        return [Chance("to win", opposed_odds(*targets, test.difficulty, opponent.difficulty))]

    return engine.Plan(
        run,
        headline=f"Test {label}",
        cost=f"{stamina} of {numbers.stamina(view.book, sheet)} Stamina" if stamina else "",
        detail=f"{test}, against {theirs}." if opponent else f"{test}.",
        button="Roll",
        rolls=True,
        odds=odds,
        audience=audience,
    )


def _ask_rival(view: Play, ask: Ask, skill: str, kind: str) -> Trial:
    rival = ask.key("rival", "Opponent", {"other": "Someone else", **view.rivals()})
    if rival == "other":
        level = Modifier("their skill", ask.number("level", "Their skill", 0, 30, default=7), "C2")
        test = Trial("", "", Sum((level,)), Difficulty.NORMAL, Reason("The test is Normal", "T5"))
    else:
        theirs = trials.ask_skill(
            ask, view.book, view.sheet(rival), "rival_skill", "Their skill", skill
        )
        test = trials.exerted(view, trials.trial(view, rival, theirs, Difficulty.NORMAL))
    if kind == "opposed":
        steps = ask.number("rival_shift", "Their difficulty", -2, 3, help="Steps from Normal.")
        test = test.shifted(Modifier("circumstances", steps, "T5"))
    return test


def _contest(play: Play, first: Trial, second: Trial, at_once: bool, *, secret: bool) -> bool:
    """Returns whether the first wins with a critical."""
    sides = first, second
    result = roll_opposed(
        first.target.total, second.target.total, play.dice, first.difficulty, second.difficulty
    )
    names = play.name(first.actor), play.name(second.actor) if second.actor else "the opponent"
    labels = names[0], names[1][:1].upper() + names[1][1:]
    winner, skill = sides[result.winner], first.target.parts[0].label
    won = result.rounds[-1][result.winner]
    play.verdicts.append(Verdict.of(first.actor, result.winner == 0, won.critical))
    why = f"Opposed {winner.target.parts[0].label} test"
    play.tell(
        f"{names[0]} {'loses to' if result.winner else 'beats'} {names[1]} at {skill}.",
        *(side.actor for side in sides if side.actor),
        rolls=tuple(trials.shown_opposed(result, labels, sides)),
        reasons=(
            *first.reasons(labels[0]),
            *second.reasons(labels[1]),
            Reason(
                "A critical beats a success, and a success a failure; "
                "then the higher success wins, or the nearer failure.",
                "T5",
            ),
        ),
        awards=trials.earned(play, winner, won, why, at_once, opposed=True) if winner.actor else (),
    )
    if winner.actor and not secret:
        questions.after_test(
            play, winner.actor, winner.target.parts[0].label, critical=won.critical
        )
    return won.critical and not result.winner


def call(view: Play, ask: Ask) -> Plan:
    keys = calls.ask_callees(view, ask)
    skill = trials.ask_skill(ask, view.book, None)
    kind = ask.key("kind", "Against", _KINDS)
    args, label = {"skill": skill, "kind": kind}, f"{view.book.name(skill)} test"
    if kind == "plain":
        difficulty = trials.ask_difficulty(ask)
        args["difficulty"], label = difficulty.name.lower(), f"{difficulty.label} {label}"
    elif (rival := calls.ask_opponent(view, ask)) != "other":
        theirs = trials.ask_skill(
            ask, view.book, view.sheet(rival), "rival_skill", "Their skill", skill
        )
        args |= {"rival": rival, "rival_skill": theirs}
        label = f"{label} against {view.name(rival)}"
    else:
        level = ask.number("level", "The opponent’s skill", 0, 30, default=7)
        args |= {"rival": "other", "level": str(level)}
        label = f"{label} against a skill of {level}"
    if kind == "opposed":
        args, label = args | {"difficulty": "normal", "rival_shift": "0"}, f"opposed {label}"
    return calls.plan_call(ask, keys, label, args, view.state.clocks)


def rest(view: Play, ask: Ask) -> Plan:
    require_conscious(view)
    sheet, name = view.sheet(view.actor), view.name(view.actor)
    if view.state.actors[view.actor].in_fight:
        raise Refusal("In a fight, rest on your turn.")
    if sheet.rested:
        raise Refusal(f"{name} has rested in this round of posting.")
    if sheet.exerted:
        raise Refusal(
            f"{name} has exerted themselves in this round of posting, and can rest once the GM "
            "passes time."
        )
    if numbers.stamina(view.book, sheet) == numbers.stamina_pool(view.book, sheet):
        raise Refusal("Stamina is full.")
    effect = "Resting returns 1 Stamina, but rules out spending any in this round of posting."

    def run(play: Play) -> None:
        play.set_sheet(play.actor, replace(numbers.with_stamina(play.book, sheet, 1), rested=True))
        play.tell(f"{name} rests.", play.actor, reasons=(Reason(effect, "S5"),))

    return engine.Plan(run, note=effect)


def _patients(view: Play) -> dict[str, str]:
    require_conscious(view)
    return view.at_leisure()


def _wounds(view: Play) -> Iterator[Option[tuple[str, str]]]:
    for patient, name in _patients(view).items():
        for key, injury in sorted(view.sheet(patient).injuries.items()):
            if injury.wound and not injury.treated:
                label = f"{name}’s {injury.name.lower()}, {harm.time_left(injury.days)}"
                yield Option(f"{patient}-{key}", label, (patient, key))


def treat(view: Play, ask: Ask) -> Plan:
    patient, key = ask.choice(
        "wound", "Wound", _wounds(view), none="Nobody has an untreated wound."
    )
    wound, difficulty = view.sheet(patient).injuries[key], view.book.options.treatment
    source = Reason(f"Treating a wound is {difficulty.label}", "D6")
    test = trials.exerted(view, trials.trial(view, view.actor, "medicine", difficulty, source))
    healer, what = view.name(view.actor), f"{view.name(patient)}’s {wound.name.lower()}"
    halved = (wound.days + 1) // 2

    def run(play: Play) -> None:
        passed = f"{healer} treats {what}: {harm.time_left(halved)} left."
        result = trials.attempt(play, test, passed, f"{healer} cannot help {what}.", patient)
        tended = replace(wound, treated=True, days=halved if result.success else wound.days)
        play.change_sheet(patient, injuries={**play.sheet(patient).injuries, key: tended})

    note = "A success halves its time. Each wound allows one try."
    return engine.Plan(
        run,
        f"Treat {what}",
        detail=f"{test}.",
        note=note,
        button="Roll",
        rolls=True,
        odds=test.odds,
    )


def first_aid(view: Play, ask: Ask) -> Plan:
    bleeding = {k: n for k, n in _patients(view).items() if numbers.is_bleeding(view.sheet(k))}
    patient = ask.key("patient", "Patient", bleeding, none="Nobody is bleeding.")
    return harm.plan_first_aid(view, patient)


ACTIONS: list[Action] = [
    engine.Action("roll", "Roll a test", roll, "main", "T1"),
    engine.Action("rest", "Rest", rest, "more", "S5"),
    engine.Action("treat", "Treat a wound", treat, "more", "D6"),
    engine.Action("first_aid", "First aid", first_aid, "more", "A2"),
    engine.Action("call", "Call for a test", call, "table", "T1"),
]
