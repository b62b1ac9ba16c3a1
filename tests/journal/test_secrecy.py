"""Changing only what is hidden changes nothing that a player is sent."""

import re
from dataclasses import replace
from io import BytesIO

from campaigns.journal import versions
from campaigns.journal.versions import Part
from campaigns.live.hub import Listener
from campaigns.models import Letter, Notice
from campaigns.services import annotations, notices, pages, reveals, scenes, sessions
from tests.cast import client_for, picture_file, say
from tests.journal.writing import rewrite, secret_of, write


def all_that_is_sent(cast, visible):
    urls = ["/", *map(cast.url, ["table", "log", "journal", "notices", "story", "scenes"])]
    urls += [cast.url("journal") + f"?kind={kind}" for kind in ("person", "quest", "archived")]
    urls += [cast.url("page-titles") + f"?q={typed}" for typed in ("", "m", "sable")]
    urls += [cast.url(name, 1) for name in ("session-recap", "session-highlights")]
    for typed in ("sable", "orlov", "vera", "city+fears", "hidden", "suspect", "ask", "o"):
        urls += [f"{path}?q={typed}" for path in (cast.url("search"), "/search/")]
    for page in visible:
        urls += [page.get_absolute_url() + part for part in ("", "history/", "posts/", "shown/")]
        urls.append(cast.url("page-encounters", page.key))
    client, keys = client_for(cast.owner), r'name="(csrfmiddlewaretoken|once)" value="\w+"'
    return {url: re.sub(keys, "", client.get(url).text) for url in urls}


def test_changing_only_what_is_hidden_changes_nothing_that_a_player_is_sent(cast, broadcasts):
    session = sessions.start(cast.gm)
    picture = BytesIO(picture_file((9, 9)))
    city = write(cast.gm, "City", "Cold.", kind="place", picture=picture, revealed=True)
    orlov = write(
        cast.gm, "Orlov", "Serves [[Mother Sable]].\n\n- [ ] Ask", kind="quest", revealed=True
    )
    say(cast.owner, "Who is [[Mother Sable]]? Ask [[Orlov]].")
    notices.set_webhook(cast.gm, "https://discord.com/api/webhooks/1/a", sends_log=True)
    visible = [city, orlov, session.page]
    all_that_is_sent(cast, visible)  # It moves their bookmark.
    before, letters = all_that_is_sent(cast, visible), Letter.objects.count()
    told = [*Notice.objects.filter(member=cast.owner).values()]
    broadcasts.clear()

    sable = write(cast.gm, "Mother Sable", "Owns [[Orlov]].", kind="person", parent=city.key)
    write(cast.gm, "Orlov", "A twin of the same name.", kind="quest")
    for number in range(10):
        write(cast.gm, f"A hidden quest {number}", kind="quest")
    first, last = versions.of(orlov).parts[0].text.split("\n\n")
    secret = Part("- [x] Fears [[Mother Sable]] in [[City]].", secret=True)
    parts = (replace(versions.of(orlov).parts[0], text=first), secret, Part(last))
    rewrite(cast.gm, orlov, parts=parts, parent=sable.key)
    reveals.set_readers(cast.gm, orlov, secret_of(orlov), tell=[cast.other.key])
    reveals.set_readers(cast.gm, sable, tell=[cast.other.key])
    annotations.mark(cast.gm, city, sable, (10, 10))
    annotations.add_note(cast.other, orlov, "Suspect [[City]].", shared=False)
    write(cast.other, "My own Sable", "[[Orlov]]")
    say(cast.gm, "[[Orlov]] lies.", whisper_to=cast.other)
    scenes.save_pin(
        cast.gm, cast.campaign.scenes.get(), None, "Sable’s plan", "[[Orlov]]", shared=False
    )
    sessions.plan(cast.gm)
    rewrite(cast.gm, sable, title="Vera")
    pages.shelve(cast.gm, write(cast.gm, "Old"), archived=True)

    listener = Listener(cast.gm.campaign_id, cast.owner.key, cast.owner.user_id, False)
    for change in broadcasts:
        listener.hear(change)
    assert not listener.woken.is_set()
    assert all_that_is_sent(cast, visible) == before
    assert Letter.objects.count() == letters
    assert [*Notice.objects.filter(member=cast.owner).values()] == told
