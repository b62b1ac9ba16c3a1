"""Fills a database with tables to measure. It runs under `winterwynd manage shell`."""

import random
from dataclasses import replace

from django.db import transaction
from django.test import Client

from benchmarks import journals
from campaigns.keys import new_key
from campaigns.models import Command, FeedEntry, User
from characters.models import SheetChange, XPEntry
from combat.models import TurnLogEntry
from rules.grid import Area, Board, Segment, Terrain
from winterwynd.demo.stage import Stage

FIGHTER = {
    **{"strength": 7, "endurance": 6, "dexterity": 6, "intelligence": 5},
    **{"perception": 6, "charisma": 6, "background": "bruiser", "traits": "heavy_handed,blunt"},
    **{"proficiencies": "simple_weapons,martial_weapons", "goods": "sabre,buckler,leather_coat"},
}
NAMES = ["Anka", "Bo", "Cy", "Di", "Ed"]


def board(size, walls):
    chance, lines = random.Random(0), set()
    while len(lines) < walls:
        x, y = chance.randrange(size - 1), chance.randrange(size - 1)
        if not (14 < x < 26 and 14 < y < 26):
            lines.add(Segment(x, y, *chance.choice([(x + 1, y), (x, y + 1)])))
    rough = Area.parse("C3:H9").squares()
    return replace(
        Board.blank(size, size).painted(rough, Terrain.ROUGH), walls=tuple(sorted(lines))
    )


def session(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client.cookies["sessionid"].value


@transaction.atomic
def table(*, big=False, entries=0, steps=0, lines=30, pages=0, posts=0, bandits=6):
    """A GM and five players. It is the turn of the first of them, who stands next to a foe."""
    gm, *players = (User.objects.create_user(new_key()) for _ in range(6))
    stage = Stage(gm, "Bench", "wolves")
    for user, name in zip(players, NAMES, strict=True):
        stage.introduce(user, name, ("", "", ""), "", FIGHTER)
    stage.prepare("Bench", board(200, 3000) if big else board(40, 60))
    for row, name in enumerate(NAMES, start=18):
        stage.step("", "add_characters", who=name, square=f"T{row}")
    stage.step("", "add_foes", foe="bandit_captain", name="Target", square="U18")
    stage.step("", "add_foes", foe="bandit", count=str(bandits), square="V21")
    if big:
        for square in ("AE20", "CC90", "FA150"):
            stage.step("", "add_foes", foe="wolf", count="16", square=square)
        stage.step("", "fog", mode="sight")
    stage.step("", "start")
    while turn(stage) != stage.character("Anka").key:
        stage.step("", "skip")
    lengthen(stage, entries, steps)
    # So that every page has a full log to draw.
    for _ in range(lines):
        stage.step("Anka", "attack", "1 1 1 6 6 6", target="Target")
        stage.undo("")
    return {
        "sessions": [*map(session, (gm, *players))],
        "table": stage.gm.campaign.get_absolute_url(),
        "fight": stage.encounter.get_absolute_url(),
        "journal": journals.fill(stage.gm, pages, posts) if pages else {},
        "sheet": stage.character("Anka").get_absolute_url(),
        "attack": {
            "do": "attack",
            "actor": stage.character("Anka").key,
            "arg-target": stage.character("Target").key,
        },
    }


def turn(stage):
    stage.encounter.refresh_from_db()
    return stage.encounter.fight["data"]["turn"]


def lengthen(stage, entries, steps):
    """Copies of a real award and a real step, written in bulk."""
    if not entries:
        return
    stage.award(["Anka"], "strength", 1, "Kept watch")
    stage.overrule("Anka", "add_condition", condition="cold")
    campaign, encounter = stage.gm.campaign, stage.encounter
    campaign.refresh_from_db()
    award, step = campaign.xp_entries.latest("number"), encounter.log.latest("id")
    first = campaign.last_sequence + 1
    commands = Command.objects.bulk_create(
        Command(campaign=campaign, sequence=first + n, once=new_key(), author=stage.gm, kind=kind)
        for n, kind in enumerate(["award"] * entries + ["step"] * steps)
    )
    FeedEntry.objects.bulk_create(
        copy((award if each.kind == "award" else step).command.feed_entry, command=each)
        for each in commands
    )
    XPEntry.objects.bulk_create(
        copy(award, command=each, number=award.number + n, balance=award.balance + n)
        for n, each in enumerate(commands[:entries], start=1)
    )
    TurnLogEntry.objects.bulk_create(copy(step, command=each) for each in commands[entries:])
    SheetChange.objects.bulk_create(
        SheetChange(command=each, character=award.character, path="stamina", before=6, after=6)
        for each in commands[entries:]
    )
    campaign.last_sequence += len(commands)
    campaign.save()


def copy(row, **changes):
    fields = (field.attname for field in row._meta.concrete_fields if not field.primary_key)
    new = type(row)(**{name: getattr(row, name) for name in fields})
    for name, value in changes.items():
        setattr(new, name, value)
    return new
