"""A person keeps their seat, with its characters and notes, however they come by it."""

from argparse import Namespace
from io import BytesIO

import pytest

from campaigns.models import Membership, User
from campaigns.services import members, scenes
from characters.services import profile
from tests.campaigns.pages import words
from tests.cast import FIGHTER, account, client_for, say
from winterwynd.archive import importing, writing
from winterwynd.commands import reset_password


@pytest.fixture
def imported(cast):
    profile.set_field(cast.owner, cast.zee, "notes", "Old diary", was="")
    scenes.save(cast.gm, None, "Cellar", cast=[cast.owner, cast.other], cast_only=True)
    writing.write(cast.campaign, file := BytesIO())
    return importing.import_campaign(account("Far"), file)


@pytest.mark.parametrize("removed_by", ["owner", "gm"])
def test_coming_back_gives_the_same_seat(cast, removed_by):
    user = cast.owner.user
    profile.set_field(cast.owner, cast.zee, "notes", "My diary", was="")
    cellar = scenes.save(cast.gm, None, "Cellar", cast=[cast.owner], cast_only=True)
    client = client_for(cast.owner)
    members.remove(getattr(cast, removed_by), cast.owner.key)
    assert "no longer in this campaign" in words(client.get(cellar.get_absolute_url()))
    assert "no longer" not in words(client_for(account("Kit")).get(cellar.get_absolute_url()))
    scenes.save(cast.gm, cellar, "Cellar", cast=[], cast_only=True)

    back = members.join(user, members.invite(cast.gm))
    assert (back, back.has_left, back.is_gm) == (cast.owner, False, False)
    assert "My diary" in client_for(back).get(cast.zee.get_absolute_url()).text
    assert client_for(back).get(cellar.get_absolute_url()).status_code == 200
    assert cast.told(cast.gm)[-1] == "Robin is back at the table."


def test_a_seats_link_works_for_someone_who_joined_by_an_ordinary_invite(cast, imported):
    ordinary = members.join(account("New"), members.invite(imported))
    draft = cast.draft(ordinary, "Kit", FIGHTER)
    profile.set_field(ordinary, draft, "notes", "New diary", was="")
    say(imported, "For you alone", whisper_to=ordinary)
    client, link = client_for(ordinary), members.invite(imported, seat=cast.owner.key)

    assert "Take Robin’s seat" in client.get(link.get_absolute_url()).text
    assert "For you alone" in client.post(link.get_absolute_url(), follow=True).text
    seat = imported.campaign.members.get(user__username="New")
    assert (seat.key, seat.name) == (cast.owner.key, "New")
    assert "New joins the table, in Robin’s seat." in words(
        client.get(seat.campaign.get_absolute_url())
    )
    assert [(each.name, each.private_notes) for each in seat.characters.all()] == [
        ("Kit", {seat.key: "New diary"}),
        ("Zee", {seat.key: "Old diary"}),
    ]
    members.remove(seat, seat.key)
    assert members.join(User.objects.get(username="New"), members.invite(imported)) == seat


def test_a_gm_who_opens_a_players_link_does_not_use_it_up(cast, imported):
    link, gm = members.invite(imported, seat=cast.owner.key), client_for(imported)
    assert "Send it to them" in gm.get(link.get_absolute_url()).text
    assert "for someone else" in gm.post(link.get_absolute_url()).text
    assert members.join(account("New"), link).key == cast.owner.key


def test_saving_a_scene_keeps_those_who_have_not_claimed_their_seats(imported):
    cellar, gm = imported.campaign.scenes.get(title="Cellar"), client_for(imported)
    url = f"{cellar.get_absolute_url()}edit/"
    page = gm.get(url)
    assert "Robin (seat not claimed)" in page.text
    ticked = page.context["form"]["cast"].value()
    assert gm.post(url, {"title": "Vault", "cast": ticked, "cast_only": "on"}).status_code == 302
    assert sorted(cellar.cast.values_list("name", flat=True)) == ["Robin", "Sam"]


def change_account(operator, user, **form):
    url = f"/admin/campaigns/user/{user.pk}/change/"
    return client_for(operator).post(url, {"username": user.username, **form})


def test_a_renamed_account_has_its_new_name_at_the_table(cast):
    say(cast.owner, "Hello")
    table = client_for(cast.gm)
    assert "Robin" in table.get(cast.url("table")).context["feed"].lines[0].author
    operator = User.objects.create_superuser("Operator")
    change_account(operator, cast.owner.user, username="Wren", is_active="on")
    assert Membership.objects.get(pk=cast.owner.pk).name == "Wren"
    assert table.get(cast.url("table")).context["feed"].lines[0].author == "Wren"


@pytest.mark.parametrize("kept", ["is_active", "is_superuser"])
def test_the_only_admin_cannot_lock_themselves_out(db, kept):
    operator = User.objects.create_superuser("Operator")
    assert "only account that can" in change_account(operator, operator, **{kept: "on"}).text
    User.objects.create_superuser("Deputy")
    assert change_account(operator, operator, **{kept: "on"}).status_code == 302


def test_reset_password_brings_a_locked_out_admin_back(db, capsys):
    User.objects.create_user("Operator", is_staff=True, is_active=False)
    reset_password.run(Namespace(name="operator"))
    assert User.objects.filter(is_active=True, is_superuser=True).exists()
    assert "active again" in capsys.readouterr().out
