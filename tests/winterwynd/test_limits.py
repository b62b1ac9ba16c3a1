import logging

import pytest

from tests.cast import client_for, send
from winterwynd.server import rates
from winterwynd.server.logs import WithoutTokens


def test_going_past_a_rate_is_refused_for_that_person_alone(cast, monkeypatch):
    monkeypatch.setattr(rates, "WRITES", rates.Limit("changes", 2, 10**9))
    robin = client_for(cast.owner)
    replies = [send(robin, cast.url("post"), text="Hello") for _ in range(3)]

    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert "too many changes" in replies[-1].text
    assert int(replies[-1]["Retry-After"]) > 0
    assert robin.get(cast.url("table")).status_code == 200
    assert send(client_for(cast.other), cast.url("post"), text="Hello").status_code == 200


@pytest.mark.parametrize(
    "path",
    [
        "/join/{}/",
        "/reset/MQ/{}/",
        "/first/{}/",
        "/demo/{}/",
        "/c/a/invites/{}/revoke/",
        "/unsubscribe/0123456789abcdef-1:{}/",
    ],
)
def test_logs_hold_no_token(path):
    token = "aB3_x-9sesame0123456789"
    record = logging.makeLogRecord(
        {"msg": "Internal Server Error: %s", "args": (path.format(token),)}
    )
    assert "sesame" not in WithoutTokens().format(record)


def test_health_answers_any_name_without_signing_in(client, db):
    assert client.get("/health/", HTTP_HOST="balancer.example").text == "ok\n"


def test_an_invite_made_on_the_servers_own_machine_has_the_address_for_others(cast, settings):
    settings.SITE_URL = "http://192.168.1.7:8000"
    page = client_for(cast.gm).get(cast.url("people"), HTTP_HOST="localhost:8000")
    assert 'value="http://192.168.1.7:8000/join/' in page.text
    assert "only on this computer" not in page.text


def test_an_invite_that_nobody_else_can_open_says_so(cast, settings):
    settings.SITE_URL = "http://127.0.0.1:8000"
    page = client_for(cast.gm).get(cast.url("people"), HTTP_HOST="localhost:8000")
    assert "It opens only on this computer." in page.text
