"""Spending Fate other than on a roll's +2 (F1–F3, F5)."""

from dataclasses import replace

from rules import engine
from rules.engine import Ask, Chance, Option, Wish
from rules.engine.edits import quietly
from rules.events import Reason
from rules.fight import moving
from rules.refusal import Refusal
from rules.system import Pending
from rules.workshop import projects
from rules.wynd import die, harm, numbers, resolving, rivalry, telling
from rules.wynd.rolls import Check, Choice
from rules.wynd.sheet import POLICIES, Policy, Sheet
from rules.wynd.stance import Action, Plan, Play

_SPEND, _KEEP = Wish("spend Fate", "spend_fate"), Wish("keep the Fate", "keep_fate")


def pending(play: Play) -> Pending | None:
    for combatant in play.fight.combatants:
        if choice := combatant.stance.choice:
            what, answers = "ignore the killing blow", [_SPEND, _KEEP]
            if choice.kind == "reroll":
                what = "reroll the miss" if choice.shots else "reroll the failed check"
                answers = [_KEEP]
            return Pending(combatant.key, f"Spend a point of Fate to {what}?", tuple(answers))
    return None


def spend(view: Play, ask: Ask) -> Plan:
    # The last point may have gone, from the sheet's own page, while the choice waited.
    choice, sheet = _choice(view), _with_fate(view)
    rerolling = choice.kind == "reroll"
    return engine.Plan(
        lambda play: _answer(play, choice, spend=True),
        "Roll again" if rerolling else "Ignore the blow",
        _cost(sheet),
        note="The new roll stands."
        if rerolling
        else f"Otherwise {view.name(view.actor)} is dying.",
        button="Spend Fate",
        rule="F3" if rerolling else "F1",
        # An attack that is still to come may need dice as well.
        rolls=rerolling or len(choice.shots) > 1,
        odds=lambda: _reroll_odds(view, choice.check) if rerolling else (),
    )


def decline(view: Play, ask: Ask) -> Plan:
    choice = _choice(view)

    def run(play: Play) -> None:
        play.tell(f"{play.name(play.actor)} keeps their Fate.", play.actor)
        _answer(play, choice, spend=False)

    return engine.Plan(run, rolls=len(choice.shots) > 1 or choice.check.thrown is not None)


def reroll(view: Play, ask: Ask) -> Plan:
    """Outside a fight."""
    sheet = _with_fate(view)
    check = sheet.rerolls["last"]
    if not set(telling.about(check)) <= view.state.actors.keys():
        raise Refusal("Someone in that check is no longer here.")
    if check.audience != "table" and view.state.board is not None:
        raise Refusal(
            "That check was private, and the map’s log is not. Reroll it from your sheet."
        )
    if check.door and view.state.board is None:
        raise Refusal("That was at a door. Reroll it from the map’s page.")
    if check.door and check.door not in (
        o.key for o in moving.door_options(view, "closed", "locked")
    ):
        raise Refusal("The moment for that has passed.")
    project = projects.of(sheet)
    if check.purpose == "build" and not (project and project.needed > project.hours):
        raise Refusal("That project is over.")
    if sheet.down or (check.subject and not _can_still_help(view, check)):
        raise Refusal("The moment for that has passed.")
    return engine.Plan(
        lambda play: _go_on(play, Choice("reroll", check), spend=True),
        f"Reroll your {check.loser.label if check.loser else ''} check",
        _cost(sheet),
        note="The new roll stands. The offer lasts until your next roll.",
        button="Spend Fate",
        rolls=True,
        odds=lambda: _reroll_odds(view, check),
        audience=check.audience,
        # It may turn the project into its product, and an undo must not leave both.
        barrier="gift" if check.purpose == "build" else "",
        follows="rerolls.last",
        is_reroll=True,
    )


def recover(view: Play, ask: Ask) -> Plan:
    sheet, key = _with_fate(view), view.actor
    if numbers.condition(view.book, sheet) == "unhurt":
        raise Refusal(f"{view.name(key)}’s hit points are full.")
    if view.state.actors[key].in_fight and not view.fight.running:
        raise Refusal("In a fight, do this from the encounter’s page.")
    if view.fight.paused and not view.by_gm:
        raise Refusal("The GM has paused the fight.")

    def run(play: Play) -> None:
        resolving.spend_fate(play, key)
        resolving.lapse(play, key)
        harm.heal_a_die(play, key, "Fate", "F5")

    return engine.Plan(
        run,
        "Regain a die of hit points",
        _cost(sheet),
        note="It takes no action, and works at any time short of death.",
        button="Spend Fate",
        rolls=True,
        odds=lambda: (
            [Chance("to get up", die.at_least(1 - harm.stabilised(sheet).hit_points))]
            if sheet.down
            else []
        ),
    )


def wish(view: Play, ask: Ask) -> Plan:
    sheet, key = _with_fate(view), view.actor
    if sheet.wish:
        raise Refusal("The GM has yet to answer your last change.")
    text = ask.text(
        "wish",
        "The change",
        required=True,
        limit=300,
        help="Such as “the truck has fuel after all”.",
    )

    def run(play: Play) -> None:
        play.change_sheet(key, wish=text)
        reason = Reason("The point of Fate is spent when the GM accepts.", "F2")
        play.tell(f"{play.name(key)} asks Fate for a change: {text}", key, reasons=(reason,))

    note = "The point is spent only if the GM accepts."
    return engine.Plan(
        run, "Change a detail of the story", _cost(sheet), note=note, button="Ask the GM"
    )


def judge_wish(view: Play, ask: Ask) -> Plan:
    sheet, key, name = view.sheet(view.actor), view.actor, view.name(view.actor)
    options = [
        Option(
            "accept",
            "Accept it, for 1 Fate",
            True,
            reason="" if sheet.fate else f"{name} has no Fate left.",
        ),
        Option("refuse", "Refuse it", False),
    ]
    accepted = ask.choice("verdict", "Your answer", options)

    def run(play: Play) -> None:
        play.change_sheet(key, wish="", fate=sheet.fate - accepted)
        verb = (
            f"{name} spends Fate, and it is so" if accepted else f"The GM refuses {name}’s change"
        )
        play.tell(f"{verb}: {sheet.wish}", key)

    return engine.Plan(run, f"{name} asks: {sheet.wish}", button="Answer", follows="wish")


def set_policies(view: Play, ask: Ask) -> Plan:
    sheet = view.sheet(view.actor)

    def policy(name: str, label: str, now: Policy) -> Policy:
        return ask.choice(
            name, label, (Option(k, text, k) for k, text in POLICIES.items()), default=now
        )

    chosen = replace(
        sheet,
        on_killing_blow=policy("on_killing_blow", "Ignore a killing blow", sheet.on_killing_blow),
        on_failure=policy("on_failure", "Reroll a failure", sheet.on_failure),
    )
    return quietly(
        chosen, "Fate in a fight", "Save", "Unless you are to be asked, nobody waits for you."
    )


def _can_still_help(view: Play, check: Check) -> bool:
    """Whether one of Medicine's checks would do its patient any good now."""
    if any(view.state.actors[key].in_fight for key in telling.about(check)):
        return False
    state = numbers.condition(view.book, view.sheet(check.subject))
    return state == "dying" if check.purpose == "stabilise" else state not in ("unhurt", "dead")


def _choice(view: Play) -> Choice:
    choice = view.stance(view.actor).choice
    assert choice is not None
    return choice


def _answer(play: Play, choice: Choice, *, spend: bool) -> None:
    play.change_stance(play.actor, choice=None)
    _go_on(play, choice, spend=spend)


def _go_on(play: Play, choice: Choice, *, spend: bool) -> None:
    if choice.check.others:
        rivalry.answer(play, choice.check, spend=spend)
    else:
        resolving.answer(play, play.actor, choice, spend=spend)


def _with_fate(view: Play) -> Sheet:
    sheet = view.sheet(view.actor)
    if sheet.down == "dead" or not sheet.fate:
        raise Refusal(f"{view.name(view.actor)} {'is dead' if sheet.fate else 'has no Fate left'}.")
    return sheet


def _cost(sheet: Sheet) -> str:
    return f"1 Fate of {sheet.fate}"


def _reroll_odds(view: Play, check: Check) -> list[Chance]:
    loser = check.loser
    assert loser is not None
    if check.purpose == "attack" and not view.shows_odds_against(check.subject):
        return []
    if check.rival and not all(map(view.knows, telling.about(check))):
        return []
    if check.others:
        return [Chance("to win", rivalry.reroll_odds(check))]
    bonus = loser.sum.total
    if check.rival is None:
        return [
            Chance(
                "to hit" if check.purpose == "attack" else "to succeed",
                die.success_odds(bonus, check.needs),
            )
        ]
    winner = check.side if check.succeeded else check.rival
    outright = die.success_odds(bonus, winner.total, must_exceed=True)
    tie = die.success_odds(bonus, winner.total) - outright
    return [Chance("to win", outright + tie * die.opposed_odds(bonus, winner.sum.total))]


def _is_asked(play: Play) -> bool:
    return play.actor in play.fight.keys and play.stance(play.actor).choice is not None


def _has_fate(play: Play) -> bool:
    return play.fight.running and play.sheet(play.actor).fate > 0


_JUDGE: Action = engine.Action(
    "judge_wish",
    "Answer their change",
    judge_wish,
    "override",
    "F2",
    lambda p: bool(p.sheet(p.actor).wish),
)

IN_A_FIGHT: list[Action] = [
    engine.Action("spend_fate", "Spend Fate", spend, "answer", "F3", _is_asked),
    engine.Action("keep_fate", "Keep it", decline, "answer", "F3", _is_asked),
    engine.Action("recover", "Fate: heal", recover, "free", "F5", _has_fate),
    engine.Action("wish", "Fate: change the story", wish, "free", "F2", _has_fate),
    _JUDGE,
]
REROLL: Action = engine.Action(
    "reroll", "Reroll with Fate", reroll, "aside", "F3", lambda p: bool(p.sheet(p.actor).rerolls)
)
OUTSIDE: list[Action] = [
    REROLL,
    engine.Action("recover", "Fate: heal", recover, "more", "F5"),
    engine.Action("wish", "Fate: change the story", wish, "more", "F2"),
    engine.Action("policies", "Fate in a fight", set_policies, "aside", "F1"),
    _JUDGE,
]
