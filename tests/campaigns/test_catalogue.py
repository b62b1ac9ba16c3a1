import pytest

from campaigns.forms.catalogue import EntryForm
from campaigns.forms.derived import AmountsField
from characters.services import xp
from rules.dice import SeededDice
from rules.games import GAMES
from rules.wolves import WinterOfWolves
from rules.wolves.entries import CHARACTERISTICS
from tests.campaigns.pages import complaints, form_values, submit, words
from tests.cast import FIGHTER, Cast, client_for, send
from tests.characters.doing import findings


@pytest.fixture(params=GAMES)
def table(request, db):
    """A campaign of each game in turn."""
    return Cast(system=request.param)


def edit(cast, kind, key, **changes):
    return submit(client_for(cast.gm), cast.url("catalogue-edit", kind, key), **changes)


def add(cast, kind, **values):
    return submit(client_for(cast.gm), cast.url("catalogue-new", kind), **values)


def remove(cast, kind, key):
    return send(client_for(cast.gm), cast.url("catalogue-remove", kind, key), answer="yes")


@pytest.mark.slow
def test_every_entry_comes_through_its_form_unchanged(table):
    gm, before = client_for(table.gm), table.game.catalogue
    for kind, shelf in before.items():
        for key in shelf:
            response = submit(gm, table.url("catalogue-edit", kind, key))
            assert response.status_code == 302, (kind, key, complaints(response))
    for kind, shelf in table.game.catalogue.items():
        assert list(shelf.items()) == list(before[kind].items())


def test_an_entry_of_any_kind_can_be_copied_under_any_name(table):
    gm = client_for(table.gm)
    for kind in table.game.kinds:
        key, entry = next(iter(table.game.catalogue[kind.key].items()))
        url = f"{table.url('catalogue-new', kind.key)}?like={key}"
        if not kind.can_add:
            assert gm.get(url).status_code == 404
            continue
        assert "already" in complaints(submit(gm, url, name=entry.name.upper()))
        submit(gm, url, name="雪 <Волк>")
        new_key, copy = list(table.game.catalogue[kind.key].items())[-1]
        assert copy == entry.model_copy(update={"name": "雪 <Волк>"})
        assert "雪 &lt;Волк&gt;" in gm.get(table.url("catalogue-edit", kind.key, new_key)).text


@pytest.mark.parametrize("bad", ["", "9" * 5000, "-999999", "a\0b", "雪" * 999], ids=range(5))
@pytest.mark.both_databases
@pytest.mark.slow
def test_bad_input_gets_a_message_and_stays_in_the_form(table, bad):
    gm, before = client_for(table.gm), table.game.catalogue
    for kind in table.game.kinds:
        url = table.url("catalogue-edit", kind.key, next(iter(before[kind.key])))
        page = gm.get(url)
        fields = page.context["form"].fields
        typed = [name for name, field in fields.items() if hasattr(field.widget, "input_type")]
        typed = [name for name in typed if fields[name].widget.input_type in ("text", "number")]
        sent = dict.fromkeys(typed, bad) | ({"name": ""} if bad == "-999999" else {})
        response = gm.post(url, form_values(page) | sent)
        assert complaints(response)
        assert {name: form_values(response)[name] for name in typed} == sent
    assert table.game.catalogue == before


def test_players_never_see_the_foes(table):
    player = client_for(table.owner)
    foes = table.url("catalogue", "foes")
    assert foes in client_for(table.gm).get(table.url("rules")).text
    assert foes not in player.get(table.url("rules")).text
    for kind in table.game.kinds:
        expected = 404 if kind.gm_only else 200
        assert player.get(table.url("catalogue", kind.key)).status_code == expected
    assert player.get(foes).status_code == 404


def test_an_added_weapon_is_on_sale_in_this_campaign_only(cast):
    elsewhere = Cast("Far ")
    add(cast, "weapons", name="Ice axe", price="12", skills="strike -1; +2 Throw")
    assert cast.game.catalogue["weapons"]["ice_axe"].skills == {"strike": -1, "throw": 2}
    draft = cast.draft(cast.owner, "New", FIGHTER)
    assert "Ice axe" in words(client_for(cast.owner).get(cast.url("draft", draft.key)))
    assert "ice_axe" not in elsewhere.game.catalogue["weapons"]


def test_a_form_sent_twice_adds_once(cast):
    gm, url = client_for(cast.gm), cast.url("catalogue-new", "gear")
    values = form_values(gm.get(url)) | {"name": "New"}
    assert [gm.post(url, values).status_code for _ in range(2)] == [302, 302]
    added = [key for key, each in cast.game.catalogue["gear"].items() if each.name == "New"]
    assert added == ["new_2"]


def test_what_refers_to_a_skill_follows_it_when_it_is_renamed_and_moved(cast):
    add(cast, "traits", name="Cat foot", bonuses="Sneak +2")
    edit(cast, "skills", "sneak", name="Creep, quietly", characteristic="charisma")
    form = client_for(cast.gm).get(cast.url("catalogue-edit", "traits", "cat_foot"))
    assert form_values(form)["bonuses"] == "Creep, quietly +2"
    edit(cast, "traits", "cat_foot")
    assert cast.game.catalogue["traits"]["cat_foot"].bonuses == {"sneak": 2}
    sections = {each.pool: each for each in cast.game.sections(cast.sheet(cast.zee))}
    assert "Creep, quietly" in [row.label for row in sections["charisma"].rows]


def test_the_weapon_form_has_a_renamed_skills_new_name(cast):
    edit(cast, "skills", "strike", name="Smite")
    form = client_for(cast.gm).get(cast.url("catalogue-edit", "weapons", "mace"))
    assert form_values(form)["skills"].startswith("Smite ")
    edit(cast, "weapons", "mace", skills="Smite +2")
    assert cast.game.catalogue["weapons"]["mace"].skills == {"strike": 2}


def test_a_skill_cannot_take_the_name_of_a_characteristic(cast):
    assert "already" in complaints(edit(cast, "skills", "sneak", name="strength"))


@pytest.mark.parametrize(
    ("bonuses", "message"),
    [
        ("Snake +1", "“Snake +1” is not a name with a whole number. Did you mean “Sneak”?"),
        ("Sneak +1, Sneak +2", "Give Sneak one number"),
        ("+1 Sneak +2", "Give Sneak one number"),
        ("Sneak −13", "Each number should be greater than or equal to -12"),
    ],
)
def test_bonuses_that_make_no_sense_are_explained(cast, bonuses, message):
    assert message in complaints(add(cast, "traits", name="Odd", bonuses=bonuses))


def test_the_longer_of_two_like_names_is_read_first():
    field = AmountsField({"lore": "Lore", "old": "Lore, old"})
    assert field.clean("Lore, old +1, lore −2") == {"old": 1, "lore": -2}


def test_an_entrys_own_checks_are_shown(cast):
    assert "needs a range" in complaints(edit(cast, "weapons", "mace", mechanism="bow"))


def test_proficiencies_cannot_need_each_other_in_a_ring(cast):
    add(cast, "proficiencies", name="First")
    add(cast, "proficiencies", name="Second", requires=["first"])
    add(cast, "proficiencies", name="Third", requires=["second"])
    for needed in ("first", "third"):
        assert "need itself" in complaints(edit(cast, "proficiencies", "first", requires=[needed]))


def test_removal_asks_first_and_waits_for_what_refers_to_the_entry(cast):
    add(cast, "gear", name="Bell")
    add(cast, "foes", name="Crier", gear=["bell"])
    asked = send(client_for(cast.gm), cast.url("catalogue-remove", "foes", "crier"))
    assert asked.status_code == 409
    assert "First take it out of Crier." in words(remove(cast, "gear", "bell"))
    remove(cast, "foes", "crier")
    remove(cast, "gear", "bell")
    assert "bell" not in cast.game.catalogue["gear"]
    assert "not removed" in words(remove(cast, "skills", "sneak"))


def test_edits_and_removals_do_not_rewrite_sheets(cast):
    before = cast.sheet(cast.zee)
    assert edit(cast, "weapons", "mace", name="Twig", damage="0").status_code == 302
    assert edit(cast, "backgrounds", "bruiser", bonuses="Charisma +3").status_code == 302
    assert "HX-Redirect" in remove(cast, "traits", "heavy_handed")
    assert cast.sheet(cast.zee) == before
    page = words(client_for(cast.owner).get(cast.zee.get_absolute_url()))
    assert "Mace" in page
    assert "Twig" not in page


def test_the_shelf_marks_what_a_price_of_0_hides(cast):
    add(cast, "weapons", name="Ice axe", skills="Strike")
    url = cast.url("catalogue", "weapons")
    shelf = words(client_for(cast.gm).get(url))
    assert "Ice axe Price 0: not for sale" in shelf
    assert "Mace costs 20 Price 0" not in shelf
    assert "Price 0" not in words(client_for(cast.owner).get(url))


def test_an_added_skill_can_be_removed_once_nobody_has_learned_it(table):
    gm, pool = client_for(table.gm), next(iter(table.game.pools))
    zee = table.character(table.owner, "Zee", table.game.random_choices(SeededDice(1)))
    own = next(iter(table.game.catalogue["skills"]))
    add(table, "skills", name="Yodel")
    add(table, "gear", name="Horn", bonuses="Yodel +1")
    table.act(table.gm, zee, "grant_item", thing="horn", why="A gift")
    xp.award(table.gm, [zee], pool, 99, "Singing", confirmed=True)
    bought = xp.buy(table.owner, zee, "skill:yodel")
    pages = [gm.get(table.url("catalogue-edit", "skills", key)).text for key in (own, "yodel")]
    assert ['form="remove"' in page for page in pages] == [False, True]

    assert "First take it out of Horn" in words(remove(table, "skills", "yodel"))
    remove(table, "gear", "horn")
    assert "take it from the sheet of Zee" in words(remove(table, "skills", "yodel"))
    xp.reverse(table.gm, bought, "A mistake")
    remove(table, "skills", "yodel")
    assert "yodel" not in table.game.catalogue["skills"]
    for name in ("sheet", "sheet-history", "advancement"):
        assert gm.get(table.url(name, zee.key)).status_code == 200
    assert findings(table) == []


def test_a_form_sent_without_a_size_leaves_it_as_it_was():
    shelves = WinterOfWolves.starting_catalogue()
    kind = next(each for each in WinterOfWolves.kinds if each.key == "foes")
    sent = {"name": "Bear", **dict.fromkeys(CHARACTERISTICS, "5")}
    bear = dict(shelves["foes"]["ice_bear"])
    for data, initial, size in ((sent, {}, 1), (sent, bear, 2), (sent | {"size": "3"}, bear, 3)):
        form = EntryForm(kind, shelves, data, initial=initial)
        assert form.is_valid(), form.errors
        assert form.entry.size == size
