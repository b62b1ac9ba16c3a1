import json
import random
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from PIL import Image

from campaigns.files import pictures
from campaigns.models import Campaign
from campaigns.services import members, scenes
from characters import audit
from combat.services import encounters
from rules.refusal import Refusal
from tests.cast import Cast, account, client_for, say, send
from tests.winterwynd.rich import enrich
from winterwynd.archive import importing, reading, writing
from winterwynd.archive.tables import LEFT_OUT, TABLES, VERSION

pytestmark = pytest.mark.both_databases


def exported(campaign, by=None):
    writing.write(campaign, file := BytesIO(), by)
    return file.getvalue()


def unpacked(content):
    with zipfile.ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def imported(content, user):
    return importing.import_campaign(user, BytesIO(content))


@pytest.fixture
def archive(cast):
    enrich(cast)
    return exported(cast.campaign)


def test_every_model_is_in_the_archive_or_left_out_for_a_reason():
    ours = (apps.get_app_config(name) for name in ("campaigns", "characters", "combat"))
    models = {model for app in ours for model in app.get_models(include_auto_created=True)}
    of_accounts = {model for model in models if model._meta.auto_created in LEFT_OUT}
    assert models - of_accounts == {table.model for table in TABLES} | LEFT_OUT.keys()


def test_export_import_export_gives_the_same_bytes(cast, archive):
    assert all(json.loads(unpacked(archive)["manifest.json"])["rows"].values())
    gm = imported(archive, account("Far"))

    assert gm.campaign_id != cast.gm.campaign_id
    assert unpacked(exported(gm.campaign)) == unpacked(archive)
    assert exported(gm.campaign) == archive
    assert [report.findings for report in audit.audit(gm.campaign)] == [[], []]


def test_the_order_in_which_a_cast_was_stored_leaves_no_trace(cast):
    scene = scenes.save(cast.gm, None, "The cellar", "", [cast.owner])

    def stored(*members):
        scene.cast.clear()
        for member in members:
            scene.cast.add(member)
        return unpacked(exported(cast.campaign))["tables/casts.jsonl"]

    assert stored(cast.owner, cast.other) == stored(cast.other, cast.owner) != stored(cast.owner)


def test_play_goes_on_after_an_import_once_seats_are_claimed(cast, archive):
    gm = imported(archive, account("Far"))
    fight = gm.campaign.encounters.get()
    assert (fight.halted, fight.wake) == ("import", None)

    link = members.invite(gm, seat=cast.owner.key)
    newcomer = client_for(account("New"))
    newcomer.post(link.get_absolute_url())
    zee = gm.campaign.characters.get(name="Zee")
    assert "Xyzzy diary" in newcomer.get(zee.get_absolute_url()).text
    assert newcomer.get(f"{zee.get_absolute_url()}portrait/").status_code == 200
    assert newcomer.get(f"{fight.get_absolute_url()}picture/?tile=0-0").status_code == 200
    assert client_for(account("Late")).get(link.get_absolute_url()).status_code == 404

    encounters.act(zee.player, fight, "end_turn", zee.key)
    for _ in range(2):
        encounters.undo_step(gm, fight)


def test_a_seat_that_was_left_cannot_be_claimed(cast):
    members.remove(cast.gm, cast.owner.key)
    gm = imported(exported(cast.campaign), account("Far"))
    with pytest.raises(Refusal, match="has been claimed"):
        members.invite(gm, seat=cast.owner.key)


def test_a_gms_download_has_no_players_private_notes(cast, archive):
    download = b"".join(client_for(cast.gm).get(cast.url("campaign-export")).streaming_content)
    assert b"Xyzzy" in unpacked(archive)["tables/characters.jsonl"]
    assert b"Xyzzy" not in b"".join(unpacked(download).values())

    far = client_for(account("Far"))
    page = far.post("/import/", {"file": SimpleUploadedFile("a.zip", download)}, follow=True)
    assert "Make Robin’s link" in page.text


def edited(content, name, old, new):
    files = unpacked(content)
    assert old.encode() in files[name]
    return packed({**files, name: files[name].replace(old.encode(), new.encode(), 1)})


def bad_archives(good):
    files = unpacked(good)
    picture = next(name for name in files if name.startswith("pictures/"))
    yield "cut short", good[:-30]
    yield "no manifest.json", packed({"a.txt": ""})
    yield "cannot be unpacked", good[:200] + bytes(20) + good[220:]
    yield "over 1 MB when unpacked", packed({**files, "padding": bytes(2**20)})
    yield "not a WebP picture", packed({**files, picture: b"<svg/>"})
    yield "feed.jsonl: it is missing", packed({k: v for k, v in files.items() if "feed" not in k})
    yield "it has 0 rows", packed({**files, "tables/ledger.jsonl": ""})
    yield "mostly blank lines", packed({**files, "tables/pins.jsonl": "\n" * 500_000})
    pins = files["tables/pins.jsonl"]
    yield "more than the 1 rows", packed({**files, "tables/pins.jsonl": pins * 2})
    huge = pictures.encoded(Image.new("RGB", (2001, 1)))
    yield "it is too large", packed({**files, picture: huge})
    yield "packed in an unusual way", packed(files, zipfile.ZIP_BZIP2)
    for why, name, old, new in [
        ("newer version", "", f'"version": {VERSION}', f'"version": {VERSION + 1}'),
        ("no name for a picture", "", '"handouts/', '"../../'),
        ("row 1, day: it must be a whole number", "campaign", '"day":3', '"day":"three"'),
        ("no sensible size or pace", "clock_changes", '"size":4', '"size":5'),
        ("its test is unknown", "schemes", '"action":"roll"', '"action":"time"'),
        ("no game “chess”", "campaign", '"wolves"', '"chess"'),
        ("cannot be stored", "campaign", "Frost", r"Fr\u0000st"),
        ("name: Ensure this value has at most 80", "campaign", "Frost", "F" * 81),
        ("“extra” is not a column", "campaign", '"day"', '"extra":1,"day"'),
        ("its JSON breaks", "members", "{", "{{"),
        ("GM is not among them", "members", '"gm"', '"player"'),
        ("refers to a row that is not there", "commands", '"author":', '"author":9'),
        ("does not add up", "ledger", '"amount":50', '"amount":500'),
        ("contradicts itself", "ledger", '"kind":"award"', '"kind":"reversal"'),
        ("a die shows 1 to 6", "feed", '"faces":[1', '"faces":[7'),
        ("no name for a picture", "characters", '"portrait":"portraits', '"portrait":"../x'),
        ("stamina: .* valid integer", "sheet_changes", '"before":6,', '"before":"",'),
        ("rows differ in length", "geometries", '"......"', '"."'),
        ("stands off the map", "encounters", '"place":[0,0]', '"place":[60,0]'),
    ]:
        yield why, edited(good, f"tables/{name}.jsonl" if name else "manifest.json", old, new)


def test_a_bad_archive_is_refused_with_its_cause_and_changes_nothing(cast, archive, settings):
    settings.ARCHIVE_MB = 1
    before = set(Path(settings.MEDIA_ROOT).rglob("*"))
    for why, content in bad_archives(archive):
        with pytest.raises(Refusal, match=why):
            imported(content, cast.gm.user)
    assert (Campaign.objects.count(), set(Path(settings.MEDIA_ROOT).rglob("*"))) == (1, before)


def test_an_archive_is_refused_before_too_much_of_it_is_parsed(cast, archive, monkeypatch):
    crowded = edited(archive, "tables/pins.jsonl", '"title"', f'"a":[{"[]," * 700_000}1],"title"')
    with pytest.raises(Refusal, match="row 1: it holds too many values"):
        imported(crowded, cast.gm.user)
    monkeypatch.setattr(reading, "_LONGEST_LINE", 1000)
    with pytest.raises(Refusal, match="too many files"):
        imported(archive, cast.gm.user)


def spoil(value, chance):
    """One value, anywhere inside, replaced or dropped."""
    keys = list(value) if isinstance(value, dict) else range(len(value))
    key = chance.choice(keys)
    if isinstance(value[key], dict | list) and value[key] and chance.random() < 0.9:
        spoil(value[key], chance)
    elif chance.random() < 0.15:
        del value[key]
    else:
        value[key] = chance.choice([None, "", "zzz", -1, 0, 1, 10**8, [], {}, True])


@pytest.mark.slow
def test_whatever_edit_is_accepted_leaves_every_page_working(cast, archive):
    chance, files, client = random.Random(1), unpacked(archive), client_for(cast.gm)
    accepted = 0
    for name in [name for name in files if name.startswith("tables/")] * 4:
        rows = list(map(json.loads, files[name].splitlines()))
        spoil(chance.choice(rows), chance)
        with transaction.atomic():
            try:
                gm = imported(
                    packed({**files, name: "\n".join(map(json.dumps, rows))}), cast.gm.user
                )
            except Refusal:
                continue
            accepted += 1
            fight, table = (
                gm.campaign.encounters.get().get_absolute_url(),
                gm.campaign.get_absolute_url(),
            )
            zee = gm.campaign.characters.get(key=cast.zee.key).get_absolute_url()
            for url in (table, f"{table}story/", fight, f"{fight}summary/", zee, f"{zee}history/"):
                assert client.get(url).status_code in (200, 404)
            transaction.set_rollback(True)
    assert accepted > 3


def test_a_character_moves_to_another_campaign_with_what_is_left_of_its_xp(cast):
    enrich(cast)
    content = client_for(cast.owner).get(cast.url("character-export", cast.zee.key)).content
    far = Cast("Far ")

    def bring(content):
        file = SimpleUploadedFile("zee.json", content)
        return send(
            client_for(far.gm), far.url("character-import"), file=file, player=far.other.key
        )

    for why, old, new in [
        ("not a character’s file", b"winterwynd-character", b"x"),
        ("newer version", b'"version": 1', b'"version": 2'),
        ("not from Winter of Wolves", b'"wolves"', b'"wynd"'),
        ("damaged", b'"strength": 7', b'"strength": "x"'),
        ("damaged", b'"strength": 7', b'"might": 7'),
        ("not a number that can be stored", b'"strength": 7', b'"strength": 1e99'),
    ]:
        assert why in bring(content.replace(old, new, 1)).text
    bring(content.decode().encode("utf-16"))

    zee = far.campaign.characters.get()
    assert b"Xyzzy" not in content
    assert (zee.player, far.sheet(zee), far.xp(zee)) == (
        far.other,
        cast.sheet(cast.zee),
        cast.xp(cast.zee),
    )
    assert zee.portrait.name.startswith(far.gm.campaign_id)
    assert audit.audit(far.campaign)[0].findings == []


def test_the_story_has_only_what_its_reader_may_see(cast):
    enrich(cast)
    marks = [
        "Xyzzy diary",
        "Plugh",
        "<em>draught</em>",
        "data:image/webp",
        "Bandit joins",
        "Round 1",
    ]

    def found(member):
        story = client_for(member).get(cast.url("story")).text
        return [int(mark in story.replace("<b>", "").replace("</b>", "")) for mark in marks]

    assert found(cast.gm) == [0, 1, 1, 1, 1, 1]
    assert found(cast.owner) == [1, 1, 1, 1, 0, 1]
    assert found(cast.other) == [0, 0, 0, 0, 0, 1]


def test_the_story_names_its_fights_and_leaves_out_what_was_undone(cast):
    fight = cast.fight()
    fight.step(cast.gm, "Zee", "add_condition", condition="mistaken")
    fight.undo()
    say(cast.owner, "Ouch.")
    fight.step(cast.gm, "Zee", "add_condition", condition="soaked")

    story = client_for(cast.owner).get(cast.url("story")).text
    assert [story.count(mark) for mark in ("<h3>Ambush</h3>", "soaked", "mistaken")] == [1, 1, 0]
