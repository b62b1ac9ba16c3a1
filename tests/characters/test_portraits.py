import random
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image

from campaigns.files import memory, pictures
from characters import panels
from characters.services import lifecycle, profile
from rules.refusal import Refusal
from tests.cast import FIGHTER, account, client_for, send
from tests.characters.doing import fresh

RED = (200, 0, 0)


def upload(image=None, kind="PNG", **options):
    (image or Image.new("RGB", (8, 8), RED)).save(data := BytesIO(), kind, **options)
    return SimpleUploadedFile("me.png", data.getvalue())


def shrunk(file, pixels=16):
    return Image.open(BytesIO(pictures.shrunk(file, pixels)))


def test_a_portrait_is_made_small_and_upright_and_is_for_members_only(cast):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Robin at home"
    photo = upload(Image.new("RGB", (1600, 800), RED), "JPEG", exif=exif)
    send(client_for(cast.owner), cast.url("portrait-set", cast.zee.key), portrait=photo)

    url = cast.url("portrait", cast.zee.key)
    served = client_for(cast.other).get(url).content
    picture = Image.open(BytesIO(served))
    assert (picture.format, picture.size) == ("WEBP", (320, 640))
    assert b"Robin" not in served
    assert client_for(account("Passer")).get(url).status_code == 404


def test_no_file_outlives_its_use(cast, django_capture_on_commit_callbacks):
    draft, names = cast.draft(cast.owner, "Wren", FIGHTER), []
    with django_capture_on_commit_callbacks(execute=True):
        for character in (cast.zee, cast.zee, draft):
            profile.set_portrait(cast.owner, character, upload())
            names.append(fresh(character).portrait.name)
        lifecycle.discard_draft(cast.owner, draft)
        for _ in range(2):
            profile.set_portrait(cast.owner, cast.zee, None)
    assert not any(map(default_storage.exists, names))
    assert cast.zee.changes.count() == 3


def test_what_is_no_picture_gets_a_message(cast):
    client, url = client_for(cast.owner), cast.url("portrait-set", cast.zee.key)
    assert "Choose a picture" in send(client, url).text
    for data in (b"", b"<svg xmlns='http://www.w3.org/2000/svg'/>", upload().read()[:45]):
        assert "not a picture" in send(client, url, portrait=SimpleUploadedFile("a.png", data)).text


@pytest.mark.parametrize("limit", ["MEGABYTES", "MEGAPIXELS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(pictures, f"MOST_{limit}", 0)
    with pytest.raises(Refusal, match="is over 0"):
        shrunk(upload())


@pytest.mark.parametrize(
    ("kind", "plain", "whole", "name"),
    [
        ("JPEG", {}, {"progressive": True}, "progressive JPEG"),
        ("WEBP", {}, {"lossless": True}, "lossless WebP"),
    ],
)
def test_a_picture_that_must_be_decoded_whole_has_a_lower_limit(
    monkeypatch, kind, plain, whole, name
):
    monkeypatch.setitem(pictures._MEGAPIXELS_IF_WHOLE, name, 0)
    assert shrunk(upload(kind=kind, **plain)).size == (8, 8)
    with pytest.raises(Refusal, match=f"the most for {name} files"):
        shrunk(upload(kind=kind, **whole))


def test_large_pictures_are_decoded_one_at_a_time(monkeypatch):
    monkeypatch.setattr(memory, "_PATIENCE_SECONDS", 0)
    large = Image.new("1", (1100, 1100))
    with memory.reserved(), ThreadPoolExecutor(1) as other:
        assert other.submit(shrunk, upload()).result().size == (8, 8)
        with pytest.raises(Refusal, match="busy with other large files"):
            other.submit(shrunk, upload(large)).result()
    assert shrunk(upload(large)).size == (16, 16)


@pytest.mark.parametrize(
    ("mode", "kind"),
    [("CMYK", "JPEG"), ("P", "GIF"), ("RGB", "BMP"), ("RGBA", "WEBP"), ("RGB", "AVIF")],
)
def test_colours_survive(mode, kind):
    picture = shrunk(upload(Image.new("RGB", (40, 40), RED).convert(mode), kind))
    assert picture.convert("RGB").getpixel((8, 8)) == pytest.approx(RED, abs=12)


def test_deep_grey_transparency_and_slivers_survive():
    grey = shrunk(upload(Image.new("I;16", (40, 40), 2**15)))
    assert grey.convert("L").getpixel((0, 0)) == pytest.approx(128, abs=3)
    clear = shrunk(upload(Image.new("RGB", (40, 40), RED), transparency=RED))
    assert clear.getpixel((0, 0))[3] == 0
    assert shrunk(upload(Image.new("1", (5000, 1)))).size == (16, 1)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF"])
def test_a_damaged_file_is_read_or_refused(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.XResolution] = 6, 72.0
    whole, chance, results = upload(kind=kind, exif=exif).read(), random.Random(1), set()
    for _ in range(80):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(12)
        try:
            results.add(shrunk(SimpleUploadedFile("a", bytes(data))).format)
        except Refusal:
            results.add("refused")
    assert results == {"WEBP", "refused"}


def test_two_of_a_kind_do_not_join_the_party_with_one_face(cast):
    for name in ("Tweedle", "Dum", "Dee"):
        cast.character(cast.owner, name, FIGHTER)
    icons = [card.face.icon for card in panels.cards(cast.gm)]
    assert len(set(icons)) == len(icons)
