"""Declaring a check, in a fight or out of one: plain, opposed, or one of Medicine's two."""

from collections.abc import Mapping
from dataclasses import replace

from rules import engine
from rules.display import Modifier, Sum
from rules.engine import Ask, Chance, Option
from rules.events import Reason
from rules.refusal import Refusal
from rules.words import listed, signed
from rules.wynd import die, numbers, resolving, rivalry
from rules.wynd.book import LEVELS, Rulebook
from rules.wynd.entries import ATTRIBUTES, Gear
from rules.wynd.rolls import Check, Side
from rules.wynd.sheet import Sheet
from rules.wynd.stance import Plan, Play

STABILISE_DL, HEAL_DL = 7, 9
KINDS = {"plain": "A difficulty level", "opposed": "An opponent"}
# Of the opponents in one check. Each more would make its exact odds four times the work.
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def ask_skill(
    ask: Ask,
    book: Rulebook,
    sheet: Sheet | None,
    name: str = "skill",
    label: str = "Skill",
    default: str = "awareness",
) -> str:
    """A skill or a bare attribute, each with its bonus if a sheet is given."""
    options = []
    for parent, group in ATTRIBUTES.items():
        for key in (parent, *(k for k, skill in book.skills.items() if skill.attribute == parent)):
            value = f" {signed(numbers.bonus(book, sheet, key).total)}" if sheet else ""
            options.append(Option(key, book.name(key) + value, key, group=group))
    return ask.choice(name, label, options, default=default)


def ask_attribute(ask: Ask, skill: str) -> str:
    """The attribute to pair a skill with; empty for its usual one."""
    if skill in ATTRIBUTES:
        return ""
    chosen = ask.key("attribute", "With", {"usual": "Its own attribute", **ATTRIBUTES})
    return chosen if chosen in ATTRIBUTES else ""


def ask_dl(ask: Ask) -> Modifier:
    levels = {name.lower(): f"{name} ({dl})" for name, dl in LEVELS.items()}
    level = ask.key(
        "difficulty", "Difficulty", {**levels, "other": "Another number"}, default="challenging"
    )
    if level == "other":
        return Modifier("DL", ask.number("dl", "DL", 1, 60, default=10), "K2")
    return Modifier(f"{level.capitalize()}, DL", LEVELS[level.capitalize()], "K2")


def ask_fate(ask: Ask, points: int, name: str = "fate", label: str = "Spend Fate for +2") -> bool:
    return points > 0 and ask.flag(name, label)


def side(play: Play, key: str, skill: str, attribute: str = "") -> Side:
    bonus = numbers.bonus(play.book, play.sheet(key), skill, attribute)
    if key in play.fight.keys and (ruling := play.stance(key).ruling):
        bonus = bonus.plus(
            Modifier(f"the GM ({ruling.why})" if ruling.why else "the GM", ruling.amount, "K4")
        )
    return Side(key, play.book.name(skill), bonus.parts)


def spend_ruling(play: Play, key: str) -> None:
    if key in play.fight.keys and (ruling := play.stance(key).ruling) and not ruling.lasting:
        play.change_stance(key, ruling=None)


def ask_check(view: Play, ask: Ask, rivals: Mapping[str, str]) -> Check:
    skill = ask_skill(ask, view.book, view.sheet(view.actor))
    mine = side(view, view.actor, skill, ask_attribute(ask, skill))
    if ask.key("kind", "Against", KINDS) == "plain":
        dl = ask_dl(ask)
        return Check(mine, view.book.needed(dl.amount), (dl,))
    first = ask.key("rival", "Opponent", {"other": "Someone else", **rivals})
    rival, *others = ask_rivals(view, ask, first, rivals, skill)
    return Check(mine, rival=rival, others=tuple(others))


def ask_rivals(
    view: Play, ask: Ask, first: str, rivals: Mapping[str, str], skill: str
) -> list[Side]:
    """The `first` opponent's roll, and then further opponents until nobody more is chosen."""
    found = [_ask_rival(view, ask, first, skill, "", "Their")]
    for number in range(2, len(_ORDINALS) + 1):
        left = {k: name for k, name in rivals.items() if all(k != each.actor for each in found)}
        label = f"{_ORDINALS[number - 1].capitalize()} opponent"
        key = ask.key(f"rival_{number}", label, {"none": "Nobody", "other": "Someone else", **left})
        if key == "none":
            break
        found.append(_ask_rival(view, ask, key, skill, f"_{number}", f"{label}’s"))
    if len(found) == 1:
        return found
    return [
        each if each.actor else replace(each, label=f"the {ordinal} opponent")
        for each, ordinal in zip(found, _ORDINALS, strict=False)
    ]


def _ask_rival(view: Play, ask: Ask, key: str, skill: str, suffix: str, whose: str) -> Side:
    if key == "other":
        level = ask.number(f"level{suffix}", f"{whose} bonus", -10, 30, default=4)
        return Side("", "", (Modifier("Their bonus", level, "K3"),))
    known = view.sheet(key) if view.knows(key) else None
    theirs = ask_skill(ask, view.book, known, f"rival_skill{suffix}", f"{whose} skill", skill)
    return side(view, key, theirs)


def odds(check: Check) -> Chance:
    bonus = check.side.sum.total
    if check.rival:
        return Chance("to win", die.odds_among(bonus, (each.sum.total for each in check.sides[1:])))
    return Chance("to succeed", die.success_odds(bonus, check.needs))


def plan(view: Play, ask: Ask, check: Check, headline: str) -> Plan:
    actor, rivals = view.actor, check.sides[1:]
    fate = resolving.is_told(view, actor, check) and ask_fate(ask, view.sheet(actor).fate)
    if fate:
        check = replace(check, side=replace(check.side, bonus=(*check.side.bonus, resolving.FATE)))

    def run(play: Play) -> None:
        if fate:
            resolving.spend_fate(play, actor)
        for roller in check.sides:
            if resolving.is_told(play, roller.actor, check):
                spend_ruling(play, roller.actor)
        attempt = rivalry.attempt if check.others else resolving.attempt
        attempt(play, check)

    # The player picks a rival's skill, so these odds would spell out a closed foe's sheet.
    shown = all(view.knows(each.actor) for each in rivals)
    against = f"to reach {check.needs}"
    if rivals:
        bonuses = listed(signed(each.sum.total) for each in rivals)
        theirs = f"their {'dice' if check.others else 'die'} {bonuses}"
        against = f"against {theirs if shown else 'theirs'}"
    return engine.Plan(
        run,
        headline,
        detail=f"{formula(check.side.sum)}, {against}.",
        button="Roll",
        rolls=True,
        odds=lambda: [odds(check)] if shown else [],
        audience=check.audience,
    )


def formula(bonus: Sum) -> str:
    return f"The die {signed(bonus.total)} ({bonus})"


def plan_stabilise(view: Play, ask: Ask, patients: Mapping[str, str], none: str) -> Plan:
    dying = {key: name for key, name in patients.items() if view.sheet(key).down == "dying"}
    patient = ask.key("target", "Patient", dying, none=none, role="target")
    check = _medicine(view, ask, STABILISE_DL, "D3")
    return plan(
        view,
        ask,
        replace(check, purpose="stabilise", subject=patient),
        f"Stabilise {dying[patient]}",
    )


def plan_heal(view: Play, ask: Ask, patients: Mapping[str, str]) -> Plan:
    book, sheet = view.book, view.sheet(view.actor)
    if "medicine" not in sheet.trained:
        raise Refusal(f"That needs training in {book.name('medicine')}.")
    carried = (item.thing for item in sheet.items.values() if item.place != "ground")
    if not any(isinstance(thing, Gear) and thing.medical for thing in carried):
        raise Refusal("That needs medical equipment.")
    options = [
        Option(
            key,
            name,
            key,
            reason=f"{name} has been treated today." if view.sheet(key).treated else "",
        )
        for key, name in patients.items()
        if numbers.condition(book, view.sheet(key)) not in ("unhurt", "dead")
    ]
    patient = ask.choice(
        "target", "Patient", options, none="" if options else "Nobody here is hurt.", role="target"
    )
    check = replace(_medicine(view, ask, HEAL_DL, "D5"), purpose="heal", subject=patient)
    rolling = plan(view, ask, check, f"Treat {patients[patient]}")

    def run(play: Play) -> None:
        play.change_sheet(patient, treated=True)
        rolling.run(play)

    return replace(
        rolling, run=run, note="A success heals one die. Each patient allows one try a day."
    )


def wave_through(view: Play, ask: Ask) -> Plan:
    key, name = view.actor, view.name(view.actor)
    what = ask.text(
        "what", "The task", required=True, limit=150, help="Such as “starting the truck”."
    )
    reason = Reason("The GM may pass a minor task without a roll.", "K4")
    return engine.Plan(
        lambda play: play.tell(f"{name} succeeds without a roll: {what}", key, reasons=(reason,)),
        f"Let {name} succeed without a roll",
        button="Pass it",
    )


def _medicine(view: Play, ask: Ask, dl: int, rule: str) -> Check:
    if view.by_gm:
        dl = ask.number("dl", "DL", 1, 60, default=dl)
    return Check(
        side(view, view.actor, "medicine"), view.book.needed(dl), (Modifier("DL", dl, rule),)
    )
