"""Damage, injuries, wounds and bleeding (D1–D6), in a fight or out of one."""

from dataclasses import dataclass, replace
from itertools import count

from rules import engine
from rules.events import Reason, Roll
from rules.wolves import numbers, trials
from rules.wolves.book import Rulebook
from rules.wolves.entries import InjuryPlace
from rules.wolves.sheet import Injury, Sheet
from rules.wolves.stance import Plan, Play
from rules.wolves.tests import Difficulty
from rules.words import a
from rules.words import count as counted


@dataclass(frozen=True)
class Blow:
    """What a blow did, for whoever dealt it to tell."""

    injury: Injury
    rolls: tuple[Roll, ...]
    reasons: tuple[Reason, ...]

    @property
    def words(self) -> str:
        return a(self.injury.name.lower())


def time_left(days: int) -> str:
    return counted(days // 7, "week") if days >= 14 and days % 7 == 0 else counted(days, "day")


def leaves_wound(sheet: Sheet, damage: int) -> bool:
    half = numbers.wound_threshold(sheet)
    return damage >= half or sheet.damage < half <= sheet.damage + damage


def injury_at(book: Rulebook, place: InjuryPlace, *, wound: bool, face: int = 1) -> Injury:
    """`face` is the d6 for how long a wound lasts."""
    options = book.options
    penalty = options.wound_penalty if wound else options.injury_penalty
    days = 7 * options.wound_weeks * face if wound else options.injury_days
    return Injury(place.name, place.affects, place.slows, penalty, days, wound)


def injured(sheet: Sheet, injury: Injury) -> Sheet:
    key = next(f"{n:02}" for n in count(1) if f"{n:02}" not in sheet.injuries)
    return replace(sheet, injuries={**sheet.injuries, key: injury})


def struck(sheet: Sheet, damage: int, injury: Injury) -> Sheet:
    return injured(replace(sheet, damage=sheet.damage + damage, stable=False), injury)


def wasted(sheet: Sheet, damage: int) -> Sheet:
    """After damage that leaves no injury (E1)."""
    return (
        sheet
        if numbers.is_dead(sheet)
        else replace(sheet, damage=sheet.damage + damage, stable=False)
    )


def armour_of(play: Play, key: str) -> tuple[Difficulty, Reason]:
    """The difficulty of a wound test against someone, and where it comes from (H2)."""
    armour = play.sheet(key).armour
    value = armour.value if armour else Difficulty.TRIVIAL
    text = f"{armour.name if armour else 'Bare skin'}: Armor Value {value.label}"
    return value, Reason(text, "H2", key, f"The Armor Value is {value.label}")


def deal_blow(play: Play, key: str, damage: int) -> Blow:
    sheet = play.sheet(key)
    wound = leaves_wound(sheet, damage)
    where = play.dice.roll(1)
    length = play.dice.roll(1) if wound else (1,)
    place = play.book.places[where[0] - 1]
    injury = injury_at(play.book, place, wound=wound, face=length[0])
    play.set_sheet(key, struck(sheet, damage, injury))
    rolls = [Roll("Place", where, verdict=injury.place.lower())]
    if wound:
        rolls.append(Roll("Lasts", length, verdict=time_left(injury.days)))
    effect = f"{injury.name}: −{injury.penalty} to {play.book.facts(place)}"
    reasons = [Reason(f"{effect}, for {time_left(injury.days)}.", "D4")]
    if wound:
        half = numbers.wound_threshold(sheet)
        text = "A wound, because the blow dealt or reached half of Endurance"
        reasons.append(Reason(f"{text} ({half}).", "D5", key, f"{text}."))
    return Blow(injury, tuple(rolls), tuple(reasons))


def tell_change(play: Play, key: str, before: Sheet) -> None:
    """Tell of falling, dying or waking since `before`, and let go of what falling ends (A3)."""
    sheet, name = play.sheet(key), play.name(key)
    limit = numbers.endurance(sheet)
    if numbers.is_conscious(sheet):
        play.change_sheet(key, stable=False)
        if not numbers.is_conscious(before):
            play.tell(f"{name} wakes.", key, reasons=(Reason("Damage is under Endurance.", "D6"),))
        return
    if key in play.fight.keys:
        play.change_stance(key, progress=None, prepared=(), actions=0, extra_attacks=0)
    if numbers.is_dead(sheet) and not numbers.is_dead(before):
        text = f"{sheet.damage} damage is Endurance {limit} + {numbers.DEATH_MARGIN} or more."
        reason = Reason(text, "D1", key, "The damage has reached Endurance + 10.")
        play.tell(f"{name} dies.", key, reasons=(reason,))
    elif numbers.is_conscious(before):
        text = f"{sheet.damage} damage is Endurance {limit} or more."
        reason = Reason(text, "D1", key, "The damage has reached Endurance.")
        play.tell(f"{name} falls unconscious.", key, reasons=(reason,))


def bleed(play: Play, key: str) -> None:
    """One turn of bleeding: the test to stabilise, then a point of damage if it fails (D3)."""
    before, name = play.sheet(key), play.name(key)
    source = Reason("Stabilising is a Difficult test; failing it costs 1 damage", "D3")
    test = trials.ruled(play, trials.trial(play, key, "fortitude", Difficulty.DIFFICULT, source))
    failed = f"{name} fails to stabilise, and bleeds."
    if trials.attempt(play, test, f"{name} stabilises.", failed).success:
        play.change_sheet(key, stable=True)
    else:
        play.set_sheet(key, before.worn(damage=before.damage + 1))
        tell_change(play, key, before)


def plan_first_aid(view: Play, patient: str) -> Plan:
    difficulty, healer, name = (
        view.book.options.first_aid,
        view.name(view.actor),
        view.name(patient),
    )
    source = Reason(f"First aid is {difficulty.label}", "A2")
    test = trials.trial(view, view.actor, "medicine", difficulty, source)
    test = trials.ruled(view, trials.exerted(view, test))

    def run(play: Play) -> None:
        passed, failed = (
            f"{healer} stabilises {name}.",
            f"{healer} fails to stop {name}’s bleeding.",
        )
        if trials.attempt(play, test, passed, failed, patient).success:
            play.change_sheet(patient, stable=True)

    return engine.Plan(
        run, f"Stabilise {name}", detail=f"{test}.", button="Roll", rolls=True, odds=test.odds
    )
