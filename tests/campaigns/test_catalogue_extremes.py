"""Whatever the forms accept, the game's pages still open."""

from contextlib import suppress

import pytest
from django import forms

from campaigns.forms.catalogue import EntryForm
from campaigns.forms.derived import AmountsField
from campaigns.services import catalogue
from rules.dice import SeededDice
from rules.games import GAMES
from rules.refusal import Refusal
from tests.campaigns.pages import submit
from tests.cast import Cast, client_for, send


class Table(Cast):
    """Any game, with a character in play and a draft that was begun before the edits."""

    def __init__(self, system):
        super().__init__(system=system)
        choices = self.game.random_choices(SeededDice("extremes"))
        self.hero = self.character(self.owner, "Hero", choices)
        self.unfinished = self.draft(self.owner, "Unfinished", choices)
        self.client = client_for(self.gm)

    def broken_pages(self):
        urls = [self.url(name, self.hero.key) for name in ("sheet", "advancement")]
        urls += [self.url("draft", self.unfinished.key), self.url("rules")]
        return [url for url in urls if self.client.get(url).status_code != 200]

    def can_roll_a_draft(self):
        url = self.url("draft-save", self.unfinished.key)
        return send(self.client, url, then="roll").status_code == 200


@pytest.fixture(params=GAMES)
def table(request, db):
    return Table(request.param)


def extreme(field, high):
    if isinstance(field, AmountsField):
        return dict.fromkeys(field.names, 12 if high else -12)
    if isinstance(field, forms.MultipleChoiceField):
        return [key for key, _ in field.choices] if high else []
    if isinstance(field, forms.ChoiceField):
        return field.coerce(field.choices[-1 if high else 0][0])
    if isinstance(field, forms.IntegerField):
        return field.max_value if high else field.min_value
    return high if isinstance(field, forms.BooleanField) else None


@pytest.mark.parametrize("high", [False, True])
def test_with_entries_pushed_to_their_limits(table, high):
    before = table.game.catalogue
    for kind in table.game.kinds:
        fields = EntryForm(kind, before).fields
        for key, entry in list(before[kind.key].items())[:3]:
            for name, field in fields.items():
                if (value := extreme(field, high)) is not None:
                    # Each change is kept only if the entry still makes sense with it.
                    with suppress(ValueError):
                        entry = kind.model.model_validate(dict(entry) | {name: value})
            with suppress(Refusal):
                catalogue.save_entry(table.gm, kind, key, entry)
    assert table.game.catalogue != before
    assert table.broken_pages() == []
    assert table.can_roll_a_draft()
    assert table.broken_pages() == []


@pytest.mark.parametrize("high", [False, True])
def test_with_every_option_at_its_limit(table, high):
    fields = table.client.get(table.url("settings")).context["form"].option_fields
    values = {name: extreme(field, high) for name, field in fields.items()}
    sent = {
        name: int(v) if isinstance(v, int) and v is not False else v for name, v in values.items()
    }
    assert submit(table.client, table.url("settings"), **sent).status_code == 302
    assert dict(table.game.options) == values
    assert table.broken_pages() == []
    assert table.can_roll_a_draft()


@pytest.mark.slow
def test_with_whole_kinds_removed(table):
    kinds = [kind for kind in reversed(table.game.kinds) if kind.can_remove]
    # Twice or more, since an entry goes only after those that refer to it.
    for kind in kinds * 3:
        keys = list(table.game.catalogue[kind.key])
        for key in reversed(keys):
            with suppress(Refusal):
                catalogue.remove_entry(table.gm, kind, key)
        if keys:
            assert table.broken_pages() == [], kind.key
    assert not any(table.game.catalogue[kind.key] for kind in kinds)
    assert table.can_roll_a_draft()
    for kind in table.game.kinds:
        assert table.client.get(table.url("catalogue", kind.key)).status_code == 200
        if kind.can_add:
            assert table.client.get(table.url("catalogue-new", kind.key)).status_code == 200
