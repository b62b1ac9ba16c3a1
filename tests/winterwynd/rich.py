"""A campaign that has a row in every table."""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.services import annotations, bookmarks, reveals, scenes, sessions, talk
from characters.services import profile, xp
from combat import states
from combat.services import automatic, maps
from tests.cast import FIGHTER, picture_file, say
from tests.clocks.doing import call, clock, pass_days, roll, scheme
from tests.combat.map_files import vtt
from tests.journal.vaults import bring_in
from tests.journal.writing import secret_of, write


def enrich(cast):
    picture = picture_file((30, 30))
    profile.set_portrait(cast.owner, cast.zee, SimpleUploadedFile("zee.png", picture))
    profile.set_field(cast.owner, cast.zee, "notes", "Xyzzy diary", was="")
    xp.award(cast.gm, [cast.zee], "strength", 50, "Dug", confirmed=True)
    xp.buy(cast.owner, cast.zee, "proficiency:mountaineer")
    cast.act(cast.owner, cast.zee, "roll", "1 1 1", skill="sneak")
    cast.for_party("call", who=cast.ace.key, skill="notice")
    cast.draft(cast.other, "Kit", FIGHTER)
    cellar = scenes.save(cast.gm, None, "Cellar", "Damp Ж", [cast.owner], cast_only=True)
    scenes.save_pin(cast.gm, cellar, None, "Plan", "", BytesIO(picture), shared=True)
    town = write(cast.gm, "Town", "By the [[Plan]]. %%Cursed.%%", picture=BytesIO(picture))
    bring_in(cast.gm, {"Mill.md": "%%![[wheel.png]]%%", "wheel.png": picture})
    inn = write(cast.gm, "Inn", parent=town.key)
    reveals.set_readers(cast.gm, town, secret_of(town), tell=[cast.owner.key])
    annotations.mark(cast.gm, town, inn, (100, 200))
    alarm = clock(cast, page=town.key, every=2, shown=True)
    scheme(cast)
    pass_days(cast, 2)
    roll(cast, "failure")
    call(cast, alarm)
    xp.award_everyone(cast.gm, sessions.start(cast.gm), "charisma", 1)
    say(cast.gm, "A *draught*.", cellar)
    say(cast.owner, "Plugh", whisper_to=cast.gm)
    bookmarks.catch_up(cast.owner, cellar)
    talk.follow(cast.gm, cellar, follows=False)

    mill = maps.import_file(cast.gm, "Mill", BytesIO(vtt()))
    maps.shelve(cast.gm, mill, archived=False)
    maps.edit(cast.gm, mill, "paint", {"area": "F4"})
    mill.refresh_from_db()
    fight = cast.fight(board=states.board_of(mill.geometry_id))
    fight.step(cast.other, "Ace", "end_turn")
    fight.step(cast.owner, "Zee", "attack", "1 1 2 1 2 1", target="Bandit")
    fight.undo()
    automatic.set_turn_time(cast.gm, fight.encounter, 60)
    automatic.set_order(cast.other, fight.encounter, cast.ace.key, "dodge")
    return fight
