"""The campaign's date and hour."""

from datetime import date

import pytest

from campaigns.models import Campaign
from tests.campaigns.pages import form_values
from tests.cast import client_for, send
from tests.characters.doing import jump, take_back
from tests.journal import people
from tests.journal.test_people import change
from tests.rules.wynd.table import Camp, person


def test_hours_are_a_break_and_midnight_is_a_day_and_undo_brings_the_hour_back(cast):
    jump(cast, cast.owner, boost="3")
    cast.act(cast.gm, cast.zee, "deal_damage", "3", damage="2", why="Ice")
    days = cast.sheet(cast.zee).injuries["01"].days

    def now():
        sheet = cast.sheet(cast.zee)
        return cast.campaign.now, sheet.damage, sheet.injuries["01"].days

    cast.for_party("time", span="hours", number="15")
    assert (now(), cast.sheet(cast.zee).stamina) == (("Day 1, 23:00", 2, days), 7)
    cast.for_party("time", span="hours", number="1")
    assert now() == ("Day 2, 00:00", 1, days - 1)
    assert "Time passes: 1 hour. It is day 2, 00:00." in cast.told(cast.owner)
    take_back(cast)
    assert now() == ("Day 1, 23:00", 2, days)
    cast.for_party("time", span="days", number="1")
    assert now() == ("Day 2, 23:00", 1, days - 1)
    for number in ("0", "73"):
        sent = {"do": "time", "arg-span": "hours", "arg-number": number}
        assert "from 1 to 72" in send(client_for(cast.gm), cast.url("party-act"), **sent).text


@pytest.mark.parametrize(
    ("hours", "effort", "after"),
    [(15, "rest", (1, 1, 23)), (16, "rest", (4, 2, 0)), (41, "toil", (3, 3, 1))],
)
def test_in_the_second_game_each_midnight_is_a_day_of_rest_or_of_toil(hours, effort, after):
    camp = Camp(zee=person(hit_points=1, agility=6))
    camp.gm("time", span="hours", number=hours, effort=effort)
    assert (camp.hit_points("zee"), camp.state.day, camp.state.hour) == after


def test_people_who_recur_heal_by_the_midnights_too(cast):
    _, orlov = people.person(cast, "Orlov")
    change(cast, orlov, damage=4)
    cast.for_party("time", span="hours", number="20")
    assert cast.sheet(orlov).damage == 3


def test_the_start_date_is_set_in_settings_and_a_form_without_it_leaves_it_alone(cast):
    gm, url = client_for(cast.gm), cast.url("settings")
    gm.post(url, form_values(gm.get(url)) | {"start_date": "1632-02-28"})
    cast.for_party("time", span="hours", number="35")
    assert "29 February 1632, 19:00 (day 2)" in client_for(cast.owner).get(cast.url("table")).text
    old = {k: v for k, v in form_values(gm.get(url)).items() if "start_date" not in k}
    assert gm.post(url, old | {"name": "Thaw"}).status_code == 302
    assert (cast.campaign.name, cast.campaign.start_date) == ("Thaw", date(1632, 2, 28))
    wrong = gm.post(url, form_values(gm.get(url)) | {"start_date": "1632-02-30"})
    assert "Nothing was saved" in wrong.text
    gm.post(url, form_values(gm.get(url)) | {"start_date": ""})
    assert cast.campaign.now == "Day 2, 19:00"


def test_days_are_counted_again_where_the_calendar_ends():
    assert Campaign(start_date=date.max, day=2).now == "Day 2, 08:00"
