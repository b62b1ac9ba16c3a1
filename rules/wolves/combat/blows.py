"""Rolling an exchange of swings, and telling of each."""

from dataclasses import dataclass, field

from rules.effects import landing
from rules.events import Award, Dealt, Reason, Roll
from rules.fight import moving
from rules.gear.handling import with_weapon
from rules.wolves import effects, harm, trials
from rules.wolves.combat import cones, exchange, hitting
from rules.wolves.combat.hitting import Aimed, HitTest, Swing
from rules.wolves.entries import QUALITIES, REMINDERS
from rules.wolves.stance import Play
from rules.wolves.tests import TestResult, roll_opposed, roll_test


@dataclass
class _Telling:
    rolls: list[Roll] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    awards: list[Award] = field(default_factory=list)


def carry_out(play: Play, swings: exchange.Swings) -> None:
    moving.engage(play, swings[0].attacker, swings[0].defender)
    used, landed = set(), []
    while swings:
        swing = swings[0]
        # All are aimed before the shot is spent, and before any of them is hurt.
        caught = {each: hitting.aim(play, each) for each in cones.spread(play, swing)}
        exchange.commit(play, swing)
        hits = {each: _roll(play, each, aimed) for each, aimed in caught.items()}
        for each, aimed in caught.items():
            used |= {(swing.attacker, "tests")} if aimed.hit else set()
            if hits[each]:
                used.add((swing.attacker, "wounds"))
                landed.append(landing.on_a_hit(play, swing.attacker, each.defender, aimed.weapon))
        swings = exchange.following(play, swing, caught[swing], hits[swing], swings[1:])
    for key, kind in used:
        trials.spend_ruling(play, key, kind)
    # These come last, so that the odds of the blows stay exact.
    for use in filter(None, landed):
        effects.land(play, use)


def _roll(play: Play, swing: Swing, aimed: Aimed) -> bool:
    attacker, defender = play.combatant(swing.attacker), play.combatant(swing.defender)
    # X2: only attacks on a conscious enemy pay without the GM's word.
    pays = attacker.side != defender.side and play.is_fighting(defender)
    landing.wake(play, swing.defender)
    before, told = play.sheet(swing.defender), _Telling()
    hit, critical = _roll_hit(play, swing, aimed.hit, told, pays)
    wound = _roll_wound(play, swing, aimed, told, pays) if hit else None
    damage, blow = 0, None
    if wound:
        criticals = critical + wound.critical
        damage = hitting.damage_dealt(aimed.damage, wounded=wound.success, criticals=criticals)
        if wound.success:
            told.reasons.append(Reason(f"{aimed.weapon.name}: {aimed.damage} damage.", "H3"))
        told.reasons += [Reason("A critical: 1 more damage.", "H4")] * criticals
    if damage:
        blow = harm.deal_blow(play, swing.defender, damage)
        told.rolls += blow.rolls
        told.reasons += blow.reasons
    told.reasons += [Reason(REMINDERS[q], "H7") for q in sorted(aimed.qualities) if q in REMINDERS]
    text, plain = _words(play, swing, aimed, wound, damage, blow)
    play.tell(
        text,
        swing.attacker,
        swing.defender,
        plain=plain,
        rolls=tuple(told.rolls),
        reasons=tuple(told.reasons),
        # The ledger would tell a player of someone hidden in a cone.
        awards=tuple(told.awards) if play.state.is_seen(defender) else (),
        dealt=Dealt(swing.attacker, damage),
    )
    if damage:
        harm.tell_change(play, swing.defender, before)
    return hit


def _roll_hit(
    play: Play, swing: Swing, test: HitTest | None, told: _Telling, pays: bool
) -> tuple[bool, bool]:
    """Whether it hits, and whether with a critical."""
    if test is None:
        told.reasons.append(Reason("The unconscious are hit without a roll.", "D2"))
        return True, False
    trial = test.trial
    told.reasons += trial.reasons("Hit test")
    if test.against is None:
        result = roll_test(trial.target.total, trial.difficulty, play.dice)
        hit = result.success
        told.rolls.append(trials.shown("Hit", result, swing.attacker))
    else:
        guard = test.against
        contest = roll_opposed(
            trial.target.total, guard.target.total, play.dice, trial.difficulty, guard.difficulty
        )
        result, hit = contest.first, contest.winner == 0
        told.rolls += trials.shown_opposed(contest, ("Hit", "Defence"), (trial, guard))
        told.reasons += list(guard.reasons("Defence"))[:-1]
    if hit:
        why = f"{play.book.name(swing.skill)} against {play.name(swing.defender)}"
        opposed = test.against is not None
        told.awards += trials.earned(play, trial, result, why, pays, opposed=opposed)
    return hit, hit and result.critical


def _roll_wound(play: Play, swing: Swing, aimed: Aimed, told: _Telling, pays: bool) -> TestResult:
    trial = aimed.wound
    result = roll_test(trial.target.total, trial.difficulty, play.dice)
    told.rolls.append(trials.shown("Wound", result, swing.attacker))
    told.reasons += trial.reasons("Wound test")
    why = f"Wound test against {play.name(swing.defender)}"
    told.awards += trials.earned(play, trial, result, why, pays)
    return result


def _words(
    play: Play,
    swing: Swing,
    aimed: Aimed,
    wound: TestResult | None,
    damage: int,
    blow: harm.Blow | None,
) -> tuple[str, str]:
    """For the Advanced view and for the Basic one."""
    attacker, defender = play.name(swing.attacker), play.name(swing.defender)
    defender += with_weapon(aimed.weapon.name, natural=aimed.weapon.is_natural)
    if swing.quality:
        attacker = f"{QUALITIES[swing.quality]}! {attacker}"
    if wound is None:
        return f"{attacker} misses {defender}.", ""
    if blow is None:
        return f"{attacker} hits {defender}, but does no harm.", ""
    verb = "hits" if wound.success else "grazes"
    plain = f"{attacker} {'wounds' if blow.injury.wound else verb} {defender}: {blow.words}."
    return f"{attacker} {verb} {defender}: {damage} damage, {blow.words}.", plain
