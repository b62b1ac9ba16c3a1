"""One swing: the hit test, the wound test, and their exact odds (H1–H4, H6, D2)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from rules.display import Modifier, Sum
from rules.events import Reason
from rules.fight import targeting
from rules.grid import Terrain
from rules.wolves import harm, numbers, trials
from rules.wolves.entries import MELEE_SKILLS, Ammunition, Weapon
from rules.wolves.stance import Play
from rules.wolves.tests import Chances, Difficulty, challenge_difficulty, chances, opposed_chances
from rules.wolves.trials import Trial

UNARMED = "unarmed"
TWO_WEAPON_SHIFT = 2
_CERTAIN = Chances(Fraction(1), Fraction())


@dataclass(frozen=True)
class Swing:
    """One attack, as it is declared."""

    attacker: str
    defender: str
    weapon: str
    skill: str
    boost: int = 0
    paired: bool = False
    """One of the two attacks of H5."""
    quality: str = ""
    """The weapon quality that gave this attack for free."""
    also: tuple[str, ...] = ()
    """Without a map, the others who are in a Template's cone."""

    @property
    def is_melee(self) -> bool:
        return self.skill in MELEE_SKILLS


@dataclass(frozen=True)
class HitTest:
    trial: Trial
    against: Trial | None = None
    """The defender's side, if the test is opposed."""

    @property
    def chances(self) -> Chances:
        target, dice = self.trial.target.total, self.trial.difficulty
        if self.against is None:
            return chances(target, dice)
        return opposed_chances(target, self.against.target.total, dice, self.against.difficulty)


@dataclass(frozen=True)
class Aimed:
    """A swing with its numbers worked out."""

    weapon: Weapon
    hit: HitTest | None
    """None against the unconscious."""
    wound: Trial
    damage: int
    qualities: frozenset[str]

    def outcomes(self) -> dict[tuple[bool, int], Fraction]:
        """The chance of each (hit, damage)."""
        wound = chances(self.wound.target.total, self.wound.difficulty)
        return _outcomes(self.hit.chances if self.hit else _CERTAIN, wound, self.damage)


def damage_dealt(damage: int, *, wounded: bool, criticals: int) -> int:
    return damage + criticals if wounded else criticals


def _outcomes(hit: Chances, wound: Chances, damage: int) -> dict[tuple[bool, int], Fraction]:
    odds: defaultdict[tuple[bool, int], Fraction] = defaultdict(Fraction)
    odds[False, 0] = 1 - hit.success
    wounds = ((False, 0, 1 - wound.success), (True, 0, wound.plain), (True, 1, wound.critical))
    for hit_critical, hit_chance in enumerate(hit):
        for wounded, wound_critical, wound_chance in wounds:
            dealt = damage_dealt(damage, wounded=wounded, criticals=hit_critical + wound_critical)
            odds[True, dealt] += hit_chance * wound_chance
    return {outcome: chance for outcome, chance in odds.items() if chance}


def damage_odds(
    skill: int, defense: int, power: int, armor: int, damage: int
) -> dict[int, Fraction]:
    """The chance of each amount of damage from one attack, with a Challenge test to hit.

    `power` is the wound test's target, and `armor` its difficulty.
    """
    odds: defaultdict[int, Fraction] = defaultdict(Fraction)
    hit = chances(skill, challenge_difficulty(defense))
    for (_, dealt), chance in _outcomes(hit, chances(power, armor), damage).items():
        odds[dealt] += chance
    return dict(sorted(odds.items()))


def weapon_of(play: Play, actor: str, key: str) -> tuple[Weapon, Ammunition | None]:
    if key == UNARMED:
        return play.book.unarmed, None
    item = play.sheet(actor).items[key]
    assert isinstance(item.thing, Weapon)
    return item.thing, item.loaded


def extent(play: Play, swing: Swing) -> int:
    """Its reach or its range, in squares."""
    weapon = weapon_of(play, swing.attacker, swing.weapon)[0]
    limit = weapon.reach if swing.is_melee else weapon.range
    return limit or max(numbers.target(play.book, play.sheet(swing.attacker), "throw").total, 1)


def obstacle(play: Play, swing: Swing) -> str:
    """Why a swing cannot be made from where the two stand; empty if it can."""
    weapon, shot = weapon_of(play, swing.attacker, swing.weapon)
    if weapon.mechanism and shot is None:
        return f"The {weapon.name} is not loaded."
    distance, name = play.distance(swing.attacker, swing.defender), play.name(swing.defender)
    if distance is None:
        return ""
    if distance > (limit := extent(play, swing)):
        what = "reach" if swing.is_melee else "range"
        return f"{name} is {distance} squares away, and the {what} is {limit}."
    return targeting.barrier(play, swing.attacker, swing.defender, melee=swing.is_melee)


def aim(play: Play, swing: Swing) -> Aimed:
    weapon, shot = weapon_of(play, swing.attacker, swing.weapon)
    qualities = frozenset(weapon.qualities + (shot.qualities if shot else ()))
    hit = None
    if numbers.is_conscious(play.sheet(swing.defender)):
        hit = min(_hit_tests(play, swing, weapon, qualities), key=lambda test: test.chances.success)
    wound = _wound_test(play, swing, weapon, qualities)
    return Aimed(weapon, hit, wound, (shot or weapon).damage, qualities)


def _hit_tests(
    play: Play, swing: Swing, weapon: Weapon, qualities: frozenset[str]
) -> Iterator[HitTest]:
    """The hit test against each defence that the defender may use, the higher skill first."""
    book, defender, name = play.book, swing.defender, play.name(swing.defender)
    choice = "tumble" if "armor_piercing" in qualities else play.sheet(defender).defence
    guards = {
        skill: numbers.target(book, play.sheet(defender), skill)
        for skill in (("block", "tumble") if choice == "best" else (choice,))
    }
    ranked = sorted(guards.items(), key=lambda pair: -pair[1].total)
    opposed = book.options.hit_test == "opposed"
    # Against a Challenge test the lower skill can be the better only if it is prepared.
    for skill, guard in ranked if opposed or play.stance(defender).prepared else ranked[:1]:
        base = Difficulty.NORMAL if opposed else book.challenge(guard.total)
        source = Reason("An opposed test is Normal", "T5")
        if not opposed:
            text = f"{name} defends with {guard}: {base.label}"
            source = Reason(text, "T4", defender, f"{name}’s defence makes it {base.label}")
        test = trials.trial(play, swing.attacker, swing.skill, base, source).helped(
            Modifier(weapon.name, weapon.skills[swing.skill], "H1"),
            Modifier("Recoil", -("recoil" in qualities and swing.skill == "aim"), "H7"),
        )
        prepared = skill in play.stance(defender).prepared
        test = test.shifted(
            *_shifts(play, swing, weapon),
            Modifier(f"{name} is prepared", book.options.prepared_shift if prepared else 0, "A2"),
        )
        test = trials.ruled(play, trials.exerted(play, test, swing.boost))
        # Only the attacker's dice are shifted, so nothing eases the defender's.
        unshifted = Trial(defender, book.characteristic(skill), guard, Difficulty.NORMAL, source)
        yield HitTest(test, unshifted if opposed else None)


def _shifts(play: Play, swing: Swing, weapon: Weapon) -> Iterator[Modifier]:
    options, sheet = play.book.options, play.sheet(swing.attacker)
    if weapon.weapon_class != "natural" and not sheet.is_trained_in(weapon.weapon_class):
        steps = 1 if weapon.weapon_class in ("simple", "martial") else options.untrained_shift
        yield Modifier("not proficient", steps, "H6")
    if swing.paired and not sheet.is_trained_in("two_weapons"):
        yield Modifier("two weapons", TWO_WEAPON_SHIFT, "H5")
    if swing.is_melee:
        return
    if play.stance(swing.defender).crouched:
        yield Modifier(f"{play.name(swing.defender)} is crouched", options.crouch_shift, "A2")
    if play.cover(swing.attacker, swing.defender) >= Terrain.HALF_COVER.cover:
        yield Modifier("cover", options.cover_shift, "H6")


def _wound_test(play: Play, swing: Swing, weapon: Weapon, qualities: frozenset[str]) -> Trial:
    pool, target = "", Sum((Modifier("Power", weapon.power, "H2"),))
    if not weapon.mechanism:
        strength = numbers.characteristic(play.sheet(swing.attacker), "strength")
        power = Modifier("Power", weapon.power if swing.is_melee else 0, "H2")
        pool, target = "strength", Sum((Modifier("Strength", strength, "H2"),)).plus(power)
    value, source = harm.armour_of(play, swing.defender)
    test = Trial(swing.attacker, pool, target, value, source)
    if value > Difficulty.EASY and "armor_piercing" in qualities:
        test = test.shifted(Modifier("Armor Piercing", Difficulty.EASY - value, "H7"))
    elif value > Difficulty.EASY and "bodkin" in qualities:
        test = test.shifted(Modifier("Bodkin", -1, "H7"))
    return trials.ruled(play, test, "wounds")
