"""The pictures that an archive lacks, as their GM knows them."""

from collections.abc import Collection

from campaigns.models import Campaign, FeedEntry, Pin
from combat import tiles


def described(campaign: Campaign, names: Collection[str]) -> list[str]:
    lost = set(names)
    portraits = campaign.characters.order_by("name").values_list("portrait", "name")
    pins = Pin.objects.filter(scene__campaign=campaign).values_list("picture", "title")
    lines = [f"The portrait of {name}" for file, name in portraits if file in lost]
    lines += [f"The picture of the handout “{title}”" for file, title in pins if file in lost]
    pages = campaign.pages.filter(picture__in=lost, pins=None).values_list("title", flat=True)
    lines += [f"The picture of the page “{title}”" for title in pages]
    within = campaign.pages.filter(illustrations__picture__in=lost).values_list("title", flat=True)
    lines += [f"A picture within the page “{title}”" for title in within]
    entries = campaign.catalogue.filter(picture__in=lost).values_list("data__data__name", flat=True)
    lines += [f"The picture of {name} in the bestiary" for name in entries]
    posts = FeedEntry.objects.filter(scene__campaign=campaign, picture__in=lost)
    lines += [f"The picture of a post in “{post.scene}”" for post in posts.select_related("scene")]
    if campaign.cover.name in lost:
        lines.append("The campaign’s cover")

    folders = {name.rpartition("/")[0] for name in lost if "/maps/" in name}
    maps = campaign.maps.order_by("name").values_list("geometry__board__data__picture__key", "name")
    titles = [(tiles.folder(campaign.pk, key), name) for key, name in maps]
    lines += [f"Some or all of the picture of the map “{n}”" for f, n in titles if f in folders]
    if folders - {folder for folder, _ in titles}:
        lines.append("Some or all of a picture that a map used to have")
    return lines
