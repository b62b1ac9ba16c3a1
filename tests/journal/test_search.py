import re
from html import unescape
from io import BytesIO

import pytest
from django.utils.html import strip_tags

from campaigns import feed
from campaigns.models import FeedEntry, PageWord, PostWord
from campaigns.search import words
from campaigns.services import annotations, members, pages, reveals, scenes
from campaigns.services import feed as feed_services
from campaigns.services.commands import EVERYONE, writing
from characters.services import profile
from rules.events import Event
from tests.cast import Cast, account, client_for, say
from tests.journal.writing import rewrite, secret_of, write
from tests.upgrades import released
from winterwynd.archive import importing
from winterwynd.archive import writing as archives
from winterwynd.play.search import search

pytestmark = pytest.mark.both_databases


def hits(member, query, group, most=5):
    return [hit for each in search(member, query, most, group) for hit in each.hits]


def titles(member, query, group="pages"):
    return [unescape(strip_tags(hit.title)) for hit in hits(member, query, group)]


def snippets(member, query, group="posts"):
    return [unescape(strip_tags(hit.snippet)) for hit in hits(member, query, group)]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Björn", "bjorn"),
        ("Bjørn", "BJÖRN"),
        ("Bjo\u0308rn", "bjørn"),
        ("Łódź", "lodz"),
        ("Straße", "STRASSE"),
        ("Волки", "волк"),
        ("O’Hara", "o'hara"),
        ("北の狼", "狼"),
    ],
)
def test_case_and_accents_are_ignored_everywhere(cast, written, typed):
    write(cast.gm, f"Old {written}", revealed=True)
    say(cast.gm, f"Here is **{written}**.")
    scenes.save(cast.gm, None, "The hall", f"Of {written}.")
    profile.set_field(cast.owner, cast.zee, "story", f"Owes {written}.", was="")

    found = search(cast.other, typed, 5)
    assert [each.key for each in found] == ["pages", "posts", "scenes", "characters"]
    assert all("<mark>" in hit.title + hit.snippet for each in found for hit in each.hits)
    assert len(feed.read(cast.other, search=typed).lines) == 1
    offered = client_for(cast.other).get(cast.url("page-titles"), {"q": typed}).json()
    assert offered == {"titles": [f"Old {written}"]}


def test_names_come_first_and_every_word_must_be_there(cast):
    write(cast.gm, "Orlov", "A captain.")
    write(cast.gm, "Orlov’s inn")
    write(cast.gm, "The captain", other_names=("Old Orlov",))
    write(cast.gm, "Rumours", "Orlov drinks.\n\n%%He is no captain.%%")
    assert titles(cast.gm, "orlov") == ["Orlov", "Orlov’s inn", "The captain", "Rumours"]
    assert titles(cast.gm, "capt orlov") == ["The captain", "Rumours", "Orlov"]
    assert titles(cast.gm, "orlov admiral") == []


def test_a_text_with_many_words_that_begin_alike_crowds_out_no_other(cast):
    say(cast.gm, "wolves")
    say(cast.gm, " ".join(f"wolf{n}" for n in range(30)))
    assert len(hits(cast.owner, "wol", "posts")) == 2


def test_what_people_wrote_comes_before_a_fights_steps(cast):
    say(cast.gm, "A bandit!")
    cast.fight()
    first, *steps = snippets(cast.gm, "bandit")
    assert (first, bool(steps)) == ("A bandit!", True)


def test_a_secret_is_found_only_while_it_is_known(cast):
    page = write(cast.gm, "Orlov", "A captain.\n\n%%A smuggler.%%\n\nTall.", revealed=True)
    assert snippets(cast.owner, "captain", "pages") == ["A captain. Tall."]
    assert titles(cast.owner, "smuggler") == titles(cast.owner, "captain smuggler") == []

    reveals.set_readers(cast.gm, page, secret_of(page), tell=[cast.owner.key])
    assert (titles(cast.owner, "captain smuggler"), titles(cast.other, "smug")) == (["Orlov"], [])
    reveals.set_readers(cast.gm, page, secret_of(page), hide_from=[cast.owner.key])
    assert (titles(cast.owner, "smuggler"), titles(cast.gm, "smuggler")) == ([], ["Orlov"])


def test_what_a_player_keeps_private_is_not_found_by_a_gm_even_as_them(cast):
    write(cast.owner, "Diary", "Xyzzy one")
    annotations.add_note(
        cast.owner, write(cast.gm, "Inn", revealed=True), "Xyzzy two", shared=False
    )
    profile.set_field(cast.owner, cast.zee, "notes", "Xyzzy three", was="")
    profile.set_field(cast.gm, cast.zee, "gm_notes", "Plugh", was="")
    url = cast.url("search") + "?q=xyzzy"

    assert client_for(cast.owner).get(url).text.count("<mark>") == 3
    for path in (url, f"/as/{cast.owner.key}{url}"):
        assert "Nothing has those words" in client_for(cast.gm).get(path).text
    assert (titles(cast.gm, "plugh", "characters"), search(cast.owner, "plugh", 5)) == (["Zee"], [])


def test_the_title_behind_a_links_words_is_not_matched(cast):
    text = "Ask [[Mother Sable|the widow]]."
    write(cast.gm, "Inn", text, revealed=True)
    say(cast.gm, text)
    scenes.save(cast.gm, None, "Hall", text)
    assert search(cast.owner, "sable", 5) == feed.read(cast.owner, search="sable").lines == []
    for group in ("pages", "posts", "scenes"):
        assert snippets(cast.owner, "widow", group) == ["Ask the widow."]


def test_hidden_matches_move_no_result(cast):
    for text in ("grey wolf", "greyer wolves", "greyest wolf", "grey wolverine"):
        say(cast.gm, text)
        write(cast.gm, text, text, revealed=True)
    before = [search(cast.owner, query, 4) for query in ("wol grey", "wolf")]
    closed = scenes.save(cast.gm, None, "Wolf den", "", [cast.other], cast_only=True)
    for number in range(9):
        say(cast.gm, "wolf", closed)
        say(cast.gm, "wolf", whisper_to=cast.other)
        write(cast.gm, f"Wolf {number}", "wolf")
    assert [search(cast.owner, query, 4) for query in ("wol grey", "wolf")] == before


def test_both_views_are_matched_but_not_a_closed_foes_numbers(cast):
    told = [
        Event("Zee loses 417 stamina.", "Zee is winded."),
        Event("The yeti has 938 left.", "The yeti staggers.", secret_of="yeti"),
    ]
    with writing(cast.gm, "action", to=EVERYONE) as made:
        feed_services.publish(made, told, [each.veiled({"yeti"}) for each in told])

    for advanced in (True, False):
        cast.owner.advanced_view = advanced
        assert snippets(cast.owner, "417") == ["Zee loses 417 stamina. The yeti staggers."]
        assert snippets(cast.owner, "winded") == ["Zee is winded. The yeti staggers."]
    assert len(feed.read(cast.owner, search="winded").lines) == 1
    for query in ("938", "yeti 938"):
        assert snippets(cast.owner, query) == feed.read(cast.owner, search=query).lines == []
        assert snippets(cast.gm, query) == ["Zee loses 417 stamina. The yeti has 938 left."]


def test_a_hidden_foe_and_the_bestiary_are_the_gms(cast):
    cast.fight().step(cast.gm, "", "add_foes", "", foe="wolf", name="Xyzzy", hidden="yes")
    assert search(cast.owner, "xyzzy", 5) == []
    assert hits(cast.gm, "xyzzy", "posts")
    assert titles(cast.gm, "bandit", "catalogue")[0] == "Bandit"
    assert titles(cast.owner, "bandit", "catalogue") == []


@pytest.mark.parametrize(("group", "query"), [("catalogue", "mace"), ("rules", "fog")])
def test_an_entry_or_a_rule_leads_to_its_place(cast, group, query):
    path, _, anchor = hits(cast.owner, query, group)[0].url.partition("#")
    assert f'id="{anchor}"' in client_for(cast.owner).get(path).text


def test_the_index_follows_edits(cast):
    key, page = say(cast.owner, "Xyzzy"), write(cast.gm, "Xyzzy", "Xyzzy", revealed=True)
    note = annotations.add_note(cast.owner, page, "Xyzzy", shared=True)
    feed_services.edit_post(cast.owner, key, "Plugh")
    rewrite(cast.gm, page, "Frotz", title="Plugh")
    annotations.remove_note(cast.owner, page, note.key)
    assert search(cast.other, "xyzzy", 5) == []
    assert (titles(cast.other, "plugh frotz"), snippets(cast.other, "plugh")) == (["Plugh"],) * 2

    feed_services.edit_post(cast.owner, key, "")
    pages.shelve(cast.gm, page, archived=True)
    assert search(cast.other, "plugh", 5) == []


def test_a_result_opens_its_scene_at_the_post_however_old(cast):
    scene = scenes.save(cast.gm, None, "Cellar", "", [cast.owner], cast_only=True)
    keys = [say(cast.gm, f"Post number{n}x", scene) for n in range(45)]
    client = client_for(cast.owner)
    for number in (0, 20, 34, 44):
        (hit,) = hits(cast.owner, f"number{number}x", "posts")
        path, _, anchor = client.get(hit.url).url.partition("#")
        assert path.startswith(scene.get_absolute_url())
        assert anchor == f"line-{keys[number]}"
        assert f'id="{anchor}"' in client.get(path).text
    assert client_for(cast.other).get(hit.url).status_code == 404

    first = client.get(cast.url("search"), {"q": "post number"}).text
    more = unescape(re.search(r'href="([^"]*in=posts)"', first)[1])
    assert [text.count("/scene/") for text in (first, client.get(more).text)] == [5, 45]


def test_the_front_page_searches_all_of_ones_campaigns_and_no_other(cast):
    far, strange = Cast("Far", "wynd"), Cast("Strange")
    members.join(cast.owner.user, far.campaign.invites.first())
    for each in (cast, far, strange):
        say(each.gm, f"Xyzzy of {each.campaign}.")
    client = client_for(cast.owner)
    assert 'action="/search/"' in client.get("/").text
    found = re.findall(r"</mark> of (\w+)", client.get("/search/?q=xyzzy").text)
    assert found == ["FarFrost", "Frost"]


@pytest.mark.parametrize("query", ["", " ", "\0", "%_\\", "<b>", "é" * 999, "a b " * 99, "\u0301"])
def test_anything_can_be_typed(cast, query):
    say(cast.gm, "a <b>b</b> c " + "é" * 9000)
    client = client_for(cast.owner)
    for url in (cast.url("search"), cast.url("page-titles"), "/search/"):
        reply = client.get(url, {"q": query, "in": "\0"})
        assert (reply.status_code, "<b><mark>b<" in reply.text) == (200, False)


def test_an_import_has_the_same_index(cast):
    write(cast.gm, "Björn", "Open.\n\n%%Closed.%%")
    cast.fight().step(cast.gm, "", "add_foes", "", foe="wolf", hidden="yes")
    archives.write(cast.campaign, file := BytesIO())
    gm = importing.import_campaign(account("Far"), BytesIO(file.getvalue()))

    def index(campaign):
        of_posts = PostWord.objects.filter(campaign=campaign).values_list("word", "gm_only")
        of_pages = PageWord.objects.filter(campaign=campaign).values_list("word", "part")
        return [sorted((bytes(word), x) for word, x in each) for each in (of_posts, of_pages)]

    assert all(index(gm.campaign))
    assert index(gm.campaign) == index(cast.campaign)


def assert_searchable(gm):
    entries = FeedEntry.objects.filter(scene__campaign=gm.campaign)
    post = entries.exclude(text="").earliest("id")
    plain = next(e.plain for x in entries for e in words.events(x.public_events) if e.plain)
    assert any(post.command.key in hit.url for hit in hits(gm, post.text[:30], "posts"))
    assert hits(gm, plain, "posts")
    assert feed.read(gm, search=plain).lines
    for page in gm.campaign.pages.all():
        assert page.title in titles(gm, page.title)


def test_a_released_archive_is_searchable(db):
    gm = released.from_archive("wolves")
    assert gm.campaign.pages.exists()
    assert_searchable(gm)


@pytest.mark.slow
def test_the_released_database_is_searchable(transactional_db, tmp_path):
    gms = released.from_database(tmp_path)
    assert_searchable(next(gm for gm in gms if gm.campaign.system == "wolves"))
