"""Rolling checks and attacks, and stopping wherever Fate gives someone a choice (F1, F3, F4)."""

from dataclasses import replace

from rules.display import Modifier, Sum
from rules.effects import landing
from rules.events import Dealt, Reason, Roll, Verdict
from rules.fight import moving
from rules.words import signed
from rules.workshop import projects
from rules.wynd import effects, harm, numbers, ranges, telling
from rules.wynd.die import damage_dealt, roll_die
from rules.wynd.rolls import Check, Choice, Shot, Side
from rules.wynd.stance import Play

FATE = Modifier("Fate", 2, "F4")
Shots = tuple[Shot, ...]


def spend_fate(play: Play, key: str) -> None:
    play.change_sheet(key, fate=play.sheet(key).fate - 1)


def spend_reroll(play: Play, key: str) -> None:
    spend_fate(play, key)
    reason = Reason("One point of Fate rerolls a failure, once. The new roll stands.", "F3")
    play.tell(f"{play.name(key)} spends Fate to roll again.", key, reasons=(reason,))


def lapse(play: Play, key: str) -> None:
    """A reroll on offer lasts until its character's next roll."""
    if key and play.sheet(key).rerolls:
        play.change_sheet(key, rerolls={})


def attempt(play: Play, check: Check, shots: Shots = ()) -> None:
    _judge(play, _both_roll(play, check), shots)


def fire(play: Play, shots: Shots) -> None:
    """Make the first of these attacks, and whatever follows from it."""
    if not shots:
        return
    shot, target = shots[0], play.sheet(shots[0].target)
    if target.down == "dead":
        fire(play, shots[1:])
    elif shot.falling:
        _catch(play, shot.falling, shots)
    elif target.down:
        unrolled = Reason("The incapacitated are hit without a roll, for base damage.", "D2")
        _wound(play, shots, 0, (), (unrolled,))
    else:
        side = shot.side
        # A reroll of the first attack may have taken the point meant for the second.
        if shot.fate and play.sheet(side.actor).fate:
            spend_fate(play, side.actor)
            side = replace(side, bonus=(*side.bonus, FATE))
        defense = ranges.defense(play, side.actor, shot.target)
        attempt(
            play,
            Check(side, defense.total, defense.parts, purpose="attack", subject=shot.target),
            shots,
        )


def land(play: Play, use: effects.Use) -> None:
    fire(play, effects.shots(play, use))


def answer(play: Play, key: str, choice: Choice, *, spend: bool) -> None:
    """Go on from where a choice stopped the action."""
    name, check, shots = play.name(key), choice.check, choice.shots
    if choice.kind == "ignore" and spend:
        spend_fate(play, key)
        reason = Reason("One point of Fate, and the attack does nothing.", "F1")
        play.tell(f"{name} spends Fate, and the blow comes to nothing.", key, reasons=(reason,))
        fire(play, shots[1:])
    elif choice.kind == "ignore" and (use := shots[0].falling):
        effects.fall_on(play, use, key)
        fire(play, shots[1:])
    elif choice.kind == "ignore":
        _wound(play, shots, check.side.total - check.needs, (), ())
    elif spend:
        spend_reroll(play, key)
        _judge(play, _rerolled(play, check), shots)
    else:
        _let_stand(play, check, shots)


def soak(play: Play, key: str) -> int:
    return sum(part.amount for part in numbers.soak(play.sheet(key)))


def is_told(play: Play, key: str, check: Check) -> bool:
    """Whether whoever plays this roller sees the check. If not, nothing may betray it to them."""
    if check.audience != "table":
        return check.audience == "private" and key == check.side.actor
    involved = [each for each in play.fight.combatants if each.key in telling.about(check)]
    by_the_gm = any(each.key == key and not play.state.is_party(each) for each in involved)
    return by_the_gm or all(map(play.state.is_seen, involved))


def rolled(play: Play, side: Side, check: Check) -> Side:
    if is_told(play, side.actor, check):
        lapse(play, side.actor)
    return replace(side, faces=roll_die(play.new_dice if side.rerolled else play.dice).faces)


def _both_roll(play: Play, check: Check) -> Check:
    side = rolled(play, check.side, check)
    return _untied(
        play, replace(check, side=side, rival=check.rival and rolled(play, check.rival, check))
    )


def _rerolled(play: Play, check: Check) -> Check:
    assert check.loser is not None
    again = rolled(play, replace(check.loser, rerolled=True), check)
    return _untied(
        play, replace(check, rival=again) if check.succeeded else replace(check, side=again)
    )


def _untied(play: Play, check: Check) -> Check:
    if check.rival is None or check.side.total != check.rival.total:
        return check
    play.tell("A tie.", *telling.about(check), rolls=telling.tied(play, check))
    return _both_roll(play, check)


def _judge(play: Play, check: Check, shots: Shots) -> None:
    if check.purpose == "attack" and check.succeeded:
        _land(play, check, shots)
        return
    _tell(play, check, telling.headline(play, check, shots[0].means if shots else ""))
    play.verdicts.append(Verdict.of(check.side.actor, check.succeeded))
    if check.succeeded and check.purpose == "stabilise":
        harm.become(play, check.subject, harm.stabilised(play.sheet(check.subject)))
    elif check.succeeded and check.purpose == "heal":
        harm.heal_a_die(play, check.subject, "Medicine", "D5")
    elif check.succeeded and (door := moving.find_door(play, check.door)):
        moving.set_door(play, door, "open" if check.purpose == "break" else "closed")
    elif check.purpose == "build" and (check.succeeded or not check.side.rerolled):
        projects.settle(play, check.side.actor, success=check.succeeded)
    loser = check.loser
    # Outside a fight nothing waits, and what has landed cannot be thrown again.
    is_final = check.thrown and not play.fight.running
    if loser is None or is_final or not may_reroll(play, loser, check):
        _let_stand(play, check, shots)
    elif play.fight.running:
        _offer(
            play, loser.actor, Choice("reroll", check, shots), play.sheet(loser.actor).on_failure
        )
    else:
        play.change_sheet(loser.actor, rerolls={"last": check})


def _let_stand(play: Play, check: Check, shots: Shots) -> None:
    """Go on from a roll that will not be made again."""
    if check.thrown is None:
        fire(play, shots[1:])
    elif landed := check.thrown if check.succeeded else landing.go_astray(play, check.thrown):
        land(play, landed)


def _catch(play: Play, use: effects.Use, shots: Shots) -> None:
    key, target = shots[0].target, play.sheet(shots[0].target)
    kills = not target.down and effects.damage_to(play, use, key) >= target.hit_points
    if use.actor and play.fight.running and kills and _may_ignore(play, shots[0]):
        what, user = landing.subject(play, use)
        play.tell(f"{what} is a killing blow for {play.name(key)}.", *user, key)
        check = Check(shots[0].side, purpose="attack", subject=key)
        _offer(play, key, Choice("ignore", check, shots), target.on_killing_blow)
    else:
        effects.fall_on(play, use, key)
        fire(play, shots[1:])


def _may_ignore(play: Play, shot: Shot) -> bool:
    target = play.sheet(shot.target)
    return shot.lethal and target.fate > 0 and target.on_killing_blow != "never"


def may_reroll(play: Play, loser: Side, check: Check) -> bool:
    has_fate = bool(loser.actor) and play.sheet(loser.actor).fate > 0
    return has_fate and not loser.rerolled and is_told(play, loser.actor, check)


def _land(play: Play, check: Check, shots: Shots) -> None:
    shot, margin = shots[0], check.side.total - check.needs
    target = play.sheet(shot.target)
    damage = damage_dealt(margin, Sum(shot.damage).total, soak(play, shot.target))
    if damage >= target.hit_points and _may_ignore(play, shot):
        _tell(
            play,
            check,
            f"{play.name(shot.side.actor)} lands a killing blow on {play.name(shot.target)}.",
        )
        _offer(play, shot.target, Choice("ignore", check, shots), target.on_killing_blow)
    else:
        _wound(play, shots, margin, telling.rolls(play, check), tuple(telling.reasons(play, check)))


def _offer(play: Play, key: str, choice: Choice, policy: str) -> None:
    if policy == "ask":
        play.change_stance(key, choice=choice)
    else:
        answer(play, key, choice, spend=policy == "always")


def _wound(
    play: Play, shots: Shots, margin: int, rolls: tuple[Roll, ...], reasons: tuple[Reason, ...]
) -> None:
    shot = shots[0]
    attacker, target, sheet = shot.side.actor, shot.target, play.sheet(shot.target)
    damage = damage_dealt(margin, Sum(shot.damage).total, soak(play, target))
    secret_of = attacker if attacker in play.state.closed() else target
    reasons += tuple(Reason(f"{p.label}: {p.amount} damage", p.rule, attacker) for p in shot.damage)
    if margin:
        reasons += (Reason(f"Over Defense: {signed(margin)}", "B8", secret_of),)
    reasons += tuple(
        Reason(f"{p.label} soaks {p.amount}", p.rule, target) for p in numbers.soak(sheet)
    )
    hit = f"{play.name(attacker)} hits {play.name(target)}{shot.means}"
    after = harm.damaged(sheet, damage, lethal=shot.lethal)
    text, plain = f"{hit}: {damage} damage.", f"{hit}."
    if after == sheet:
        text, plain = f"{hit}, but does no {'more harm' if sheet.down else 'harm'}.", ""
    dealt = Dealt(attacker, 0 if after == sheet else damage)
    play.tell(text, attacker, target, plain=plain, rolls=rolls, reasons=reasons, dealt=dealt)
    harm.become(play, target, after)
    # A weapon's effect comes last, so that the odds of the attacks stay exact.
    fire(play, (*shots[1:], *(effects.shots(play, shot.on_a_hit) if shot.on_a_hit else ())))


def _tell(play: Play, check: Check, text: str) -> None:
    rolls, reasons = telling.rolls(play, check), tuple(telling.reasons(play, check))
    play.tell(text, *telling.about(check), rolls=rolls, reasons=reasons)
