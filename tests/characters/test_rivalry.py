"""A wYnd check among three, as it is stored, read and taken back."""

from campaigns.models import Membership
from rules.dice import SeededDice
from tests.cast import Cast, client_for
from tests.characters.doing import findings, take_back


def test_a_reroll_among_three_is_told_and_taken_back_for_everyone(db):
    cast = Cast(system="wynd")
    choices = cast.game.random_choices(SeededDice(0))
    zee, ace = (
        cast.character(cast.owner, "Zee", choices),
        cast.character(cast.other, "Ace", choices),
    )
    terms = {"kind": "opposed", "rival": ace.key, "rival_2": "other", "level_2": "30"}
    cast.act(cast.owner, zee, "roll", "1 1 1", **terms)
    before = cast.sheet(zee), cast.sheet(ace)
    cast.act(cast.owner, zee, "reroll", "2")
    assert cast.sheet(ace).rerolls["last"].side.faces == (2,)
    take_back(cast)
    assert ((cast.sheet(zee), cast.sheet(ace)), findings(cast)) == (before, [])

    for advanced in (False, True):
        Membership.objects.filter(pk=cast.other.pk).update(advanced_view=advanced)
        page = client_for(cast.other).get(ace.get_absolute_url()).text
        assert "lose to the second opponent at Awareness." in page
        assert "Ace can spend Fate to reroll that Awareness check" in page
        assert ("<span>31 <span" in page) == advanced
