import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Command, Membership
from characters import overview
from characters.models import XPEntry
from characters.services import lifecycle, xp
from tests.cast import Cast, client_for
from tests.characters.doing import award, buy, jump, settle, sql, take_back, unguarded

COMPLETE = {"app_label": "characters", "model_name": "xpentry", "field_name": "character"}


def at(name, *args):
    return reverse(f"admin:{name}", args=args)


LEDGER = "characters_xpentry_changelist"


def listed(client, **query):
    return [entry.amount for entry in client.get(at(LEDGER), query).context["cl"].result_list]


def urls_of(cast, entry):
    return [
        at("campaigns_campaign_change", cast.gm.campaign_id),
        at("campaigns_campaign_audit", cast.gm.campaign_id),
        at("characters_character_change", cast.zee.pk),
        at("characters_sheetchange_change", cast.zee.changes.first().pk),
        at("characters_xpentry_change", entry.pk),
        at("characters_xpentry_reverse", entry.pk),
    ]


def test_the_desk_is_for_gms(cast):
    assert not cast.gm.user.is_staff
    assert client_for(cast.gm).get(at(LEDGER)).status_code == 200
    assert client_for(cast.owner).get(at(LEDGER), follow=True).status_code == 403


@pytest.mark.parametrize("superuser", [False, True])
def test_a_gm_sees_only_the_campaigns_that_they_run(cast, superuser):
    far, user = Cast("Yonder"), cast.gm.user
    user.is_superuser = superuser
    user.save()
    far.campaign.members.create(user=user, name="Keeper", role=Membership.Role.PLAYER)
    for each in (cast, far):
        jump(each, each.owner)
    ours, theirs = award(cast, 1), award(far, 2, reason="Yonder deeds")

    client = client_for(user)
    models = ("campaigns_campaign", "characters_character", "characters_sheetchange")
    lists = [at(f"{model}_changelist") for model in models]
    lists += [at(LEDGER), at("characters_xpentry_export")]
    queries = ("", "?q=Zee", f"?campaign={far.gm.campaign_id}", f"?character={far.zee.key}")
    for url in [url + query for url in lists for query in queries]:
        assert "Yonder" not in client.get(url).text, url
    for url in [at("index"), at("characters_xpentry_add"), *urls_of(cast, ours)]:
        page = client.get(url)
        assert (page.status_code, "Yonder" in page.text) == (200, False), url
    for url in urls_of(far, theirs):
        assert client.get(url).status_code == 404, url
    assert [
        each["text"] for each in client.get(at("autocomplete"), COMPLETE).json()["results"]
    ] == ["Zee"]

    form = {"characters": far.zee.pk, "pool": "strength", "amount": 1, "reason": "Mine"}
    assert "Yonder" not in client.post(at("characters_xpentry_add"), form).text
    assert client.post(at("characters_xpentry_reverse", theirs.pk), form).status_code == 404
    assert far.xp(far.zee) == {"strength": 2}


@pytest.mark.both_databases
def test_the_ledger_is_filtered_and_searched(cast):
    old = award(cast, 30, reason="Crossed the река")
    Command.objects.filter(pk=old.command_id).update(created=timezone.now() - timedelta(days=800))
    award(cast, 2, "charisma", cast.ace)
    buy(cast, "skill:strike")
    gm = client_for(cast.gm)
    assert listed(gm, campaign=cast.gm.campaign_id) == [-27, 2, 30]
    assert listed(gm, character=cast.zee.key) == [-27, 30]
    assert listed(gm, characteristic="charisma") == [2]
    assert listed(gm, kind="purchase") == listed(gm, author="Robin") == [-27]
    assert listed(gm, month=f"{timezone.now():%Y-%m}") == [-27, 2]
    assert listed(gm, q="река") == [30]
    assert re.findall(r'field-balance">(\d+)', gm.get(at(LEDGER)).text) == ["3", "2", "30"]


def test_a_gm_of_two_campaigns_reads_them_by_date_with_their_names(cast):
    far = Cast("Far")
    far.campaign.members.create(user=cast.gm.user, name="Keeper", role=Membership.Role.GM)
    for amount, where in enumerate((cast, far, cast), start=1):
        award(where, amount)
    gm = client_for(cast.gm)
    assert listed(gm) == [3, 2, 1]
    assert re.search(r"field-campaign[^>]*>FarFrost", gm.get(at(LEDGER)).text)
    form = {"characters": [cast.zee.pk, far.zee.pk], "pool": "strength", "amount": 1, "reason": "x"}
    assert "of one campaign, who" in gm.post(at("characters_xpentry_add"), form).text


@pytest.mark.both_databases
def test_nonsense_is_no_error_and_hidden_fields_are_no_filter(cast):
    award(cast, 1)
    gm = client_for(cast.gm)
    names = ("q", "campaign", "character", "kind", "author", "p", "o", "month")
    for query in ({name: value} for name in names for value in ("\0", "9999", "9" * 30)):
        for url in (at(LEDGER), at("characters_xpentry_export")):
            assert gm.get(url, query).status_code < 500, query
    assert gm.get(at("autocomplete"), COMPLETE | {"term": "\0"}).status_code < 500
    assert gm.get(at("campaigns_campaign_change", "\0")).status_code == 404
    for value in ("", "Zee", "\0"):
        assert gm.post(at("characters_xpentry_add"), {"characters": value}).status_code < 500
    assert gm.get(at(LEDGER), {"character__private_notes__icontains": "a"}).status_code == 400


def test_each_entry_links_to_what_is_behind_it(cast):
    award(cast, 30)
    xp.reverse(cast.gm, buy(cast, "skill:strike"), "Regret")
    jump(cast, cast.gm, audience="gm")
    settle(cast)
    take_back(cast)
    cast.fight().step(cast.other, "Ace", "attack", "2 3 3 4 5 1", target="Bandit")
    gm = client_for(cast.gm)
    links = re.findall(r'field-source"><a href="([^"]+)">([^<]+)', gm.get(at(LEDGER)).text)
    expected = [
        ("The turn", "hits"),
        *[("The roll", "succeeds at Jump")] * 2,
        ("The correction", "and takes back Strike"),
        ("The purchase", "spends 27"),
        ("The award", "Well played"),
    ]
    for (url, label), (name, words) in zip(links, expected, strict=True):
        assert label == name
        assert words in gm.get(url).text


def test_the_admin_neither_edits_nor_deletes(cast):
    entry = award(cast, 3)
    cast.gm.user.is_superuser = True
    cast.gm.user.save()
    gm = client_for(cast.gm)
    for model, row in (("xpentry", entry), ("character", cast.zee)):
        for verb in ("change", "delete"):
            reply = gm.post(at(f"characters_{model}_{verb}", row.pk), {"post": "yes"})
            assert reply.status_code == 403
    gm.post(at(LEDGER), {"action": "delete_selected", "_selected_action": entry.pk, "post": "yes"})
    assert XPEntry.objects.get() == entry


def test_awarding_and_refunding_at_the_desk_act_once(cast):
    gm, url = client_for(cast.gm), at("characters_xpentry_add")
    form = {"characters": cast.zee.pk, "pool": "strength", "amount": 27, "reason": "x", "once": "a"}
    assert "Tick this box" in gm.post(url, form).text
    for _ in range(2):
        assert gm.post(url, form | {"confirmed": "on"}).status_code == 302
    url = at("characters_xpentry_reverse", buy(cast, "skill:strike").pk)
    assert "required" in gm.post(url, {"reason": " "}).context["form"].errors["reason"][0]
    for _ in range(2):
        assert gm.post(url, {"reason": "Regret", "once": "b"}).status_code == 302
    assert "reversed already" in gm.post(url, {"reason": "Regret", "once": "c"}).text
    assert (cast.xp(cast.zee), cast.sheet(cast.zee).ranks) == ({"strength": 27}, {})


def test_the_retired_are_listed_but_not_offered_an_award(cast):
    lifecycle.retire(cast.gm, cast.zee)
    gm = client_for(cast.gm)
    assert "Zee" in gm.get(at("characters_character_changelist")).text
    assert gm.get(at("autocomplete"), COMPLETE).json()["results"] == []


def test_the_overview_sums_and_draws_what_stands(cast):
    assert overview.chart(cast.campaign) is None
    award(cast, 60)
    award(cast, 4, "charisma")
    xp.reverse(cast.gm, award(cast, 9, character=cast.ace), "Oops")
    buy(cast, "skill:strike")
    xp.reverse(cast.gm, buy(cast, "skill:jump"), "Regret")
    page = client_for(cast.gm).get(at("campaigns_campaign_change", cast.gm.campaign_id))
    ace, zee = page.context["rows"]
    assert ace.total == overview.Sums(0, 0)
    assert dict(zee.pools)["strength"] == overview.Sums(earned=60, spent=27)
    assert (zee.total.earned, zee.total.left) == (64, 37)
    ends = [
        (name, total, path.rpartition("V")[2]) for name, total, path in page.context["chart"].lines
    ]
    assert ends == [("Ace", 0, "220H640"), ("Zee", 64, "0H640")]
    assert "Zee: 64" in page.text


def test_an_entry_of_a_pool_that_the_game_lacks_can_be_reversed(cast):
    url = at("characters_xpentry_reverse", award(cast, 3).pk)
    with unguarded():
        sql("UPDATE characters_xpentry SET pool = 'luck'")
    gm = client_for(cast.gm)
    assert "Zee: +3, " in gm.get(url).text
    assert gm.post(url, {"reason": "Damaged"}).status_code == 302
    assert cast.told(cast.gm)[-1] == "The GM corrects Zee’s ledger by −3: Damaged"


def test_a_reversal_says_beforehand_what_debt_it_leaves(cast):
    given, other = award(cast, 30), award(cast, 4, "endurance")
    buy(cast, "skill:strike")
    gm, url = client_for(cast.gm), at("characters_xpentry_reverse", given.pk)
    assert "Zee will owe 27." in gm.get(url).text
    assert "will owe" not in gm.get(at("characters_xpentry_reverse", other.pk)).text

    assert gm.post(url, {"reason": "Wrong"}).url == f"{at(LEDGER)}?character={cast.zee.key}"
    assert "Spend XP (4)" in client_for(cast.owner).get(cast.zee.get_absolute_url()).text
