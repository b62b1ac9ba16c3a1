"""Making a character (C3), by choice or by dice, and making a foe from its entry."""

from collections.abc import Iterator, Mapping

from rules.dice import Dice, draw
from rules.engine import Ask, Option
from rules.gear import outfitting
from rules.gear.things import Goods
from rules.system import Draft, Step
from rules.wolves import advancement, numbers
from rules.wolves.book import Rulebook
from rules.wolves.entries import (
    CHARACTERISTICS,
    CLASSES,
    MELEE_SKILLS,
    Ammunition,
    Armour,
    Gear,
    Proficiency,
    Weapon,
)
from rules.wolves.formulae import INVOCATION
from rules.wolves.magic import learning, spells
from rules.wolves.sheet import Sheet
from rules.words import count

POINTS = 36
LOWEST, HIGHEST = 3, numbers.CHARACTERISTIC_LIMIT
_USES = {
    "strength": "Hitting hard, and getting through armour.",
    "endurance": "How much damage you can take; Block and Stamina.",
    "dexterity": "Speed, acting early, and nimble fighting.",
    "intelligence": "Learning, medicine and magic.",
    "perception": "Noticing, shooting, and acting early.",
    "charisma": "Talking people round.",
}


def create(book: Rulebook, ask: Ask) -> Draft[Sheet]:
    options = book.options
    backgrounds = [
        Option(key, entry.name, {key: entry}, note=book.about(entry))
        for key, entry in book.backgrounds.items()
    ]
    background = ask.choice("background", "Background", backgrounds) if backgrounds else {}
    points = {
        key: ask.number(key, name, LOWEST, HIGHEST, default=POINTS // 6, help=_USES[key])
        for key, name in CHARACTERISTICS.items()
    }
    traits = ask.many(
        "traits",
        "Traits",
        (
            book.option(k, t, "Negative" if t.negative else "Positive")
            for k, t in book.traits.items()
        ),
    )
    proficiencies = ask.many("proficiencies", "Proficiencies", _proficiency_options(book))
    sheet = Sheet(points, background, traits, proficiencies, money=options.starting_money)
    magic = []
    if spells.is_mage(sheet):
        sheet, step = learning.ask_first_steps(book, ask, sheet)
        magic.append(step)
    sheet = numbers.refreshed(book, outfitting.ask_equipment(book, ask, sheet))

    left, free = POINTS - sum(points.values()), options.free_proficiencies
    mage = book.proficiencies.get(INVOCATION)
    negative = sum(trait.negative for trait in traits.values())
    # A GM may have emptied the catalogue of one sort, and then none can be taken.
    sizes = (2, 4) if len({trait.negative for trait in book.traits.values()}) == 2 else (0,)
    balanced = len(traits) in sizes and 2 * negative == len(traits)
    return Draft(
        sheet,
        (
            Step("Background", "Where you come from shifts your characteristics.", ("background",)),
            Step.spreading(
                "Characteristics",
                f"Spread {POINTS} points, {LOWEST} to {HIGHEST} on each. You roll at or under "
                "these, so higher is better.",
                tuple(CHARACTERISTICS),
                left,
                _point_problems(sheet),
            ),
            Step(
                "Traits",
                "Take one or two positive traits, and as many negative ones.",
                ("traits",),
                f"{len(traits) - negative} positive, {negative} negative",
                () if balanced else ("Take two or four traits, half of them negative.",),
            ),
            Step(
                "Proficiencies",
                "These come free. A weapon used without its proficiency is harder to hit with."
                + (f" {mage.name} makes you a mage." if mage else ""),
                ("proficiencies",),
                f"{len(proficiencies)} of {free}",
                tuple(_proficiency_problems(book, sheet)),
                tuple(_unused(free - len(proficiencies))),
            ),
            *magic,
            outfitting.equipment_step(book, sheet, _advice(sheet)),
        ),
    )


def _proficiency_options(book: Rulebook) -> Iterator[Option[Proficiency]]:
    for key, each in book.proficiencies.items():
        needs = advancement.lacking(book, each, {}).replace(f"{each.name} needs", "Needs")
        yield book.option(key, each, CHARACTERISTICS[each.characteristic], needs)


def _point_problems(sheet: Sheet) -> Iterator[str]:
    for key, name in CHARACTERISTICS.items():
        value = sheet.characteristics[key] + sum(
            b.bonuses.get(key, 0) for b in sheet.background.values()
        )
        if not LOWEST <= value <= HIGHEST:
            yield f"With your background, {name} is {value}; it must be {LOWEST} to {HIGHEST}."


def _proficiency_problems(book: Rulebook, sheet: Sheet) -> Iterator[str]:
    if len(sheet.proficiencies) > (free := book.options.free_proficiencies):
        yield f"Take at most {count(free, 'proficiency', 'proficiencies')}."
    for each in sheet.proficiencies.values():
        if problem := advancement.lacking(book, each, sheet.proficiencies):
            yield problem


def _unused(left: int) -> Iterator[str]:
    if left > 0:
        yield f"You can still take {count(left, 'free proficiency', 'free proficiencies')}."


def _advice(sheet: Sheet) -> Iterator[str]:
    for thing in (item.thing for item in sheet.items.values()):
        if isinstance(thing, Weapon) and not sheet.is_trained_in(thing.weapon_class):
            yield f"You are not proficient with the {thing.name}."
    if spells.is_mage(sheet) and not spells.has_focus(sheet):
        yield "To cast a spell you need a focus, from Gear, and a free hand to hold it."


def foe_sheet(book: Rulebook, key: str) -> Sheet:
    foe = book.foes[key]
    sheet = Sheet(
        {key: getattr(foe, key) for key in CHARACTERISTICS},
        proficiencies={key: book.proficiencies[key] for key in foe.proficiencies},
        ranks={skill: ranks for skill, ranks in foe.ranks.items() if ranks},
        spirit=foe.spirit,
        formulae={key: book.formulae[key] for key in foe.formulae},
    )
    things = (book.goods[key] for key in foe.gear)
    return numbers.refreshed(book, outfitting.equipped(book, sheet, things))


def random_choices(book: Rulebook, dice: Dice) -> dict[str, str]:
    background = draw(dice, list(book.backgrounds), 1)
    bonuses = book.backgrounds[background[0]].bonuses if background else {}
    traits = [
        key
        for negative in (False, True)
        for key in draw(dice, [k for k, t in book.traits.items() if t.negative == negative], 1)
    ]
    proficiencies = _random_proficiencies(book, dice)
    points = _random_points(dice, bonuses)
    sheet = Sheet(
        points,
        {key: book.backgrounds[key] for key in background},
        {key: book.traits[key] for key in traits},
        {key: book.proficiencies[key] for key in proficiencies},
    )
    return {
        "background": "".join(background),
        **{key: str(value) for key, value in points.items()},
        "traits": ",".join(traits) if len(traits) == 2 else "",
        "proficiencies": ",".join(proficiencies),
        **(learning.random_choices(book, dice) if spells.is_mage(sheet) else {}),
        "goods": ",".join(_random_goods(book, dice, sheet)),
    }


def _random_points(dice: Dice, bonuses: Mapping[str, int]) -> dict[str, int]:
    top = {key: min(HIGHEST, HIGHEST - bonuses.get(key, 0)) for key in CHARACTERISTICS}
    # One above the least that is legal, so that nobody is rolled helpless.
    points = {key: min(max(LOWEST, LOWEST - bonuses.get(key, 0)) + 1, top[key]) for key in top}
    while sum(points.values()) < POINTS and (room := [k for k in points if points[k] < top[k]]):
        points[draw(dice, room, 1)[0]] += 1
    return points


def _random_proficiencies(book: Rulebook, dice: Dice) -> list[str]:
    held: list[str] = []
    for _ in range(book.options.free_proficiencies):
        open_to_me = [
            key
            for key, each in book.proficiencies.items()
            if key not in held and set(each.requires) <= set(held)
        ]
        # The first is one for a weapon, so that the character can fight.
        for_weapons = [
            key
            for key in open_to_me
            if not held and not CLASSES.keys().isdisjoint(book.proficiencies[key].grants)
        ]
        held += draw(dice, for_weapons or open_to_me, 1)
    return held


def _random_goods(book: Rulebook, dice: Dice, sheet: Sheet) -> list[str]:
    shopper = outfitting.Shopper(book, dice, book.options.starting_money)

    def aptitude(thing: Goods) -> int:
        if not isinstance(thing, Weapon) or not sheet.is_trained_in(thing.weapon_class):
            return 0
        if spells.is_mage(sheet) and thing.hands == 2:
            return 0
        if thing.price > shopper.money or not (thing.mechanism or thing.damage >= 3):
            return 0
        skills = [key for key in thing.skills if thing.mechanism or key in MELEE_SKILLS]
        return max(
            (numbers.level(book, sheet, k).total + thing.skills[k] for k in skills), default=0
        )

    if spells.is_mage(sheet):
        shopper.buy(lambda thing: isinstance(thing, Gear) and thing.focus)
    best = max((aptitude(thing) for thing in book.goods.values() if thing.price), default=0)
    weapon = shopper.buy(lambda thing: aptitude(thing) >= max(best - 1, 1))
    if isinstance(weapon, Weapon) and weapon.mechanism:
        shopper.buy(lambda thing: isinstance(thing, Ammunition) and thing.sort == weapon.fires)
    shopper.buy(lambda thing: isinstance(thing, Armour) and thing.value > 1)
    return shopper.bought
