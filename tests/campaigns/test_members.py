from campaigns.services import campaigns, feed, members
from campaigns.services.commands import Post
from tests.campaigns.pages import words
from tests.cast import Cast, client_for, send


def set_role(cast, by, member, role):
    return send(client_for(by), cast.url("member-role", member.key), role=role)


def remove(cast, by, member, answer="yes"):
    return send(client_for(by), cast.url("member-remove", member.key), answer=answer)


def status(cast, member, page):
    return client_for(member).get(cast.url(page)).status_code


def test_a_second_gm_can_do_all_that_the_first_can(cast):
    set_role(cast, cast.gm, cast.owner, "gm")
    assert status(cast, cast.gm, "settings") == status(cast, cast.owner, "settings") == 200
    set_role(cast, cast.owner, cast.gm, "player")
    assert status(cast, cast.gm, "settings") == 403


def test_the_last_gm_can_neither_step_down_nor_leave(cast):
    assert "needs a GM" in words(set_role(cast, cast.gm, cast.gm, "player"))
    assert "needs a GM" in words(remove(cast, cast.gm, cast.gm))
    assert set_role(cast, cast.gm, cast.gm, "king").status_code == 422
    assert status(cast, cast.gm, "settings") == 200


def test_removal_asks_first_then_shuts_the_door_and_keeps_the_history(cast):
    zee, invite = cast.zee, cast.campaign.invites.get()
    feed.post(cast.owner, Post("Farewell"))
    asked = words(remove(cast, cast.gm, cast.owner, answer=""))
    assert ("Remove Robin?" in asked, "invite links that are open" in asked) == (True, True)
    assert status(cast, cast.owner, "table") == 200
    remove(cast, cast.gm, cast.owner)
    assert status(cast, cast.owner, "table") == 404
    assert client_for(cast.owner).post(invite.get_absolute_url()).status_code == 404
    assert "Farewell" in words(client_for(cast.gm).get(cast.url("log")))
    assert client_for(cast.gm).get(zee.get_absolute_url()).status_code == 200
    assert "no longer" in words(remove(cast, cast.gm, cast.owner))


def test_a_player_can_leave_and_come_back(cast):
    assert remove(cast, cast.owner, cast.owner)["HX-Redirect"] == "/"
    assert status(cast, cast.owner, "table") == 404
    members.join(cast.owner.user, cast.campaign.invites.get())
    assert status(cast, cast.owner, "table") == 200


def test_being_a_gm_elsewhere_gives_a_player_nothing_here(cast):
    own = campaigns.create_campaign(cast.owner.user, "Thaw", cast.game.key)
    client = client_for(own)
    assert client.get(f"/c/{own.campaign_id}/settings/").status_code == 200
    assert status(cast, cast.owner, "settings") == 403
    home, desk = words(client.get("/")), words(client.get("/admin/campaigns/campaign/"))
    assert "you are a player" in home
    assert "you are a GM" in home
    assert "Thaw" in desk
    assert "Frost" not in desk


def test_a_gm_cannot_touch_another_campaigns_people_or_invites(cast):
    far = Cast("Far ")
    assert set_role(cast, cast.gm, far.owner, "gm").status_code == 422
    assert remove(cast, cast.gm, far.owner).status_code == 422
    send(client_for(cast.gm), cast.url("invite-revoke", far.campaign.invites.get().token))
    assert far.campaign.invites.usable().exists()
