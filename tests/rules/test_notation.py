from fractions import Fraction
from itertools import product

import pytest

from rules import notation
from rules.dice import ScriptedDice
from tests.rules.table import script


def rolled(text, faces):
    dice = script(faces)
    event = notation.roll(notation.parse(text), dice, "Zee")
    assert dice.left == 0
    return event


@pytest.mark.parametrize(
    ("text", "faces", "told"),
    [
        *((f"2d6 {dash} 1", "35", "2d6−1: 7") for dash in "-\u2010\u2011\u2012–—−\uff0d\u2796"),
        *((f"2d6{times}10", "35", "2d6×10: 80") for times in ("x", " x ", " X ", "*", " × ")),
        ("1d6 + 1d4 + 2", "63", "1d6+1d4+2: 11"),
        ("2 D6+1 +1", "35", "2d6+1+1: 10"),
        ("1 + 2d6 * 2", "35", "1+2d6×2: 17"),
        ("(1 + 2d6) * 2", "35", "(1+2d6)×2: 18"),
        ("10 - 1d6 - 1", "3", "10−1d6−1: 6"),
        ("10 - (1d6 - 1)", "3", "10−(1d6−1): 8"),
        ("1d6 + -5", "3", "1d6+(−5): −2"),
        ("-d6", "3", "0−1d6: −3"),
        ("d%", "611", "1d100: 6"),
        *(
            (f"4d6{keep}", "3615", "4d6kh3: 14")
            for keep in (
                " kh3",
                "k3",
                " kh 3",
                "dl1",
                "d1",
                "dl",
                " keep highest 3",
                ", drop lowest",
            )
        ),
        *((f"2d6{keep}", "52", "2d6kl1: 2") for keep in ("kl", "dh1", " keep the lowest")),
        ("2d6kh + 1", "52", "2d6kh1+1: 6"),
        ("3d6 <= 8", "125", "3d6 ≤ 8: 8, a success"),
        ("3d6<8", "125", "3d6 < 8: 8, a failure"),
        ("1d6+1 ≥ 2+2", "3", "1d6+1 ≥ 2+2: 4 against 4, a success"),
        ("1d6 > 1d6", "34", "1d6 > 1d6: 3 against 4, a failure"),
        ("1d6 == 3 to wake", "3", "1d6 = 3 (to wake): 3, a success"),
    ],
)
def test_a_roll_is_made_as_it_is_written(text, faces, told):
    assert notation.is_dice(text)
    assert rolled(text, faces).text == f"Zee rolls {told}."
    formula = notation.parse(text)
    assert rolled(f"{formula} # {formula.remark}", faces).text == f"Zee rolls {told}."


@pytest.mark.parametrize(
    ("rest", "remark"),
    [
        (", for luck", "for luck"),
        (": for luck — again", "for luck — again"),
        (" (for luck)", "for luck"),
        (" [fire]", "fire"),
        (".", ""),
        (" xp", "xp"),
        (" damage to Wolf 1", "damage to Wolf 1"),
        (" keep watch", "keep watch"),
        (" kick the door at D7", "kick the door at D7"),
        (" distance in feet", "distance in feet"),
        (" for a 10-foot drop", "for a 10-foot drop"),
        (", 3 wolves attack", "3 wolves attack"),
        (" # 1d8 comes next, +1!", "1d8 comes next, +1!"),
    ],
)
def test_a_remark_can_follow(rest, remark):
    formula = notation.parse(f"2d6{rest}")
    assert (str(formula), formula.remark) == ("2d6", remark)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("2d6!", "do not explode"),
        ("2d6 !>4", "do not explode"),
        ("4dF", "“4dF” is not understood"),
        ("2d", "Give the dice’s sides"),
        ("2d6/2", "cannot be divided"),
        ("2d6 ÷ 2", "cannot be divided"),
        ("(2d6/2)", "cannot be divided"),
        ("3d6 r1", "not rerolled"),
        ("3d6ro<2", "not rerolled"),
        ("1d6 1d8", "To add dice to a roll"),
        ("1d6 d8", "To add dice to a roll"),
        ("1d6, 1d8", "To add dice to a roll"),
        ("1d6 and 1d8", "“1d8” looks like part of the roll"),
        ("6 4d6", "To add dice to a roll"),
        ("2d6 + ", "needs a number or dice"),
        ("2d6 x", "needs a number or dice"),
        ("2d6 + Strength", "needs a number or dice"),
        ("3d6 <=", "needs a number or dice"),
        ("2d6 3 wolves attack", "To add a number"),
        ("2d6, 3", "To add a number"),
        ("2d6 for luck +1", "“+1” looks like part of the roll"),
        ("2d6 [fire] – 1", "looks like part of the roll"),
        *(
            (f"4d6 {words}", "is not understood")
            for words in (
                *("keep lower", "keep highest three", "drop lowest two", "keep 3 worst"),
                *("keep the top 3", "best 3", "with advantage", "plus one", "vs 12 to climb"),
            )
        ),
        ("2d6 -- 1", "one minus or two"),
        ("2d6 plus 1", "“plus 1” is not understood"),
        ("2d6 * 1.5", "whole numbers"),
        ("2d6 * 1,5", "whole numbers"),
        ("1d20 adv", "2d20kh1"),
        ("3d6 vs 8", "Compare with"),
        ("3d6 DL 2", "Compare with"),
        ("1 < 2d6 < 9", "one comparison"),
        ("5d6>4f1", "“f1” is not understood"),
        ("4d6kh3kl1", "“kl1” is not understood"),
        ("2d6kh3", "cannot be done with 2d6"),
        ("2d6dl2", "cannot be done with 2d6"),
        ("(2d6", "not closed"),
        ("2d6)", "not understood"),
        ("{2d6, 1d8}kh1", "not understood"),
        ("41d6", "1 to 40 dice"),
        ("21d6 > 20d6", "40 dice in all"),
        ("1d1001", "2 to 1000 sides"),
        ("1d6+10000", "at most 9999"),
        ("1d6" + "+1" * 20, "at most 20 parts"),
        ("(" * 100 + "1d6" + ")" * 100, "5 deep"),
        ("1d6 " + "x" * 300, "300 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_understood_is_refused_with_its_cause(text, why):
    assert notation.is_dice(text)
    with pytest.raises(notation.Unclear) as caught:
        notation.parse(text)
    assert why in str(caught.value)


@pytest.mark.parametrize("text", ["Dodge", "11 Awareness", "3d printer", "Dfoo", "Sneak 2d6", ""])
def test_other_words_are_not_dice(text):
    assert not notation.is_dice(text)


def test_the_why_shows_what_was_kept_and_dropped():
    event = rolled("4d6kh3 + 2d4kl1 >= 15", "3615 42")
    assert [reason.text for reason in event.reasons] == [
        "4d6kh3 shows 3, 6, 1, 5. Kept, as the highest 3: 3, 6, 5. Dropped: 1. That makes 14.",
        "2d4kl1 shows 4, 2. Kept, as the lowest 1: 2. Dropped: 4.",
        "14+2 = 16.",
        "16 ≥ 15 is true.",
    ]
    assert [(roll.faces, roll.verdict) for roll in event.rolls] == [
        ((3, 6, 5), "dropped 1"),
        ((), "2 (dropped 4)"),
        ((), "success"),
    ]


@pytest.mark.parametrize("text", ["3d6 <= 8", "3d6kh2 > 8", "3d6kl1 x 2 = 4", "2d6 - 3 >= 1d6"])
def test_the_odds_are_those_of_every_possible_throw(text):
    formula = notation.parse(text)
    throws = product(range(1, 7), repeat=3)
    wins = sum("success" in notation.roll(formula, ScriptedDice(x), "").text for x in throws)
    assert notation.chance(formula) == Fraction(wins, 216)


def test_odds_are_given_only_where_they_are_cheap():
    assert notation.chance(notation.parse("40d6 = 40")) == Fraction(1, 6**40)
    assert notation.chance(notation.parse("8d6kh3 = 3")) == Fraction(1, 6**8)
    for text in ("2d6", "40d1000 > 5", "40d1000kh3 > 5", "d100 x d100 x d100 > 5"):
        assert notation.chance(notation.parse(text)) is None
