"""What a person would really send to each URL in `test_every_url` that takes a POST."""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.journal.reading import step_key
from campaigns.services import campaigns, scenes, sessions, vaults
from characters import ledger
from characters.services import lifecycle, schemes, xp
from combat.services import maps
from tests.campaigns.pages import form_values, tags
from tests.cast import FIGHTER, PASSWORD, Fight, account, client_for, picture_file
from tests.characters.doing import edit_catalogue
from tests.journal.vaults import zipped
from winterwynd.archive import writing

NEW_PASSWORD = "eight thawed ponds"


def valid_writes(cast, webhook):
    """By URL: the data, or a function that first makes the write possible and then gives them."""
    gm, zee, desk = cast.gm, cast.zee, client_for(cast.gm)
    fight = Fight(cast, cast.campaign.encounters.get())
    draft = cast.campaign.characters.get(name="Unfinished")
    page = cast.campaign.pages.get(title="Plan")
    award = {"pool": "strength", "amount": 1, "reason": "Dug"}

    def as_shown(url, **changes):
        return lambda: form_values(desk.get(url)) | changes

    def picture(field):
        return lambda: {field: SimpleUploadedFile("lake.png", picture_file((140, 140)))}

    def after(prepare, **data):
        def prepared():
            prepare()
            return data

        return prepared

    def step(**data):
        return {"seen": fight.seen(gm), **data}

    def end_fight():
        fight.step(gm, "", "end")

    def end_session():
        sessions.end(gm, cast.campaign.sessions.get())

    def submit_draft():
        lifecycle.submit(cast.owner, draft)

    def paint():
        maps.edit(gm, cast.campaign.maps.get(name="Lake"), "paint", {"area": "F4"})

    def archive():
        writing.write(cast.campaign, file := BytesIO())
        return {"file": SimpleUploadedFile("frost.zip", file.getvalue())}

    def character_file():
        content = desk.get(cast.url("character-export", zee.key)).content
        return {"file": SimpleUploadedFile("zee.json", content), "player": cast.other.key}

    def spreadsheet():
        file = SimpleUploadedFile(
            "weapons.csv", desk.get(cast.url("catalogue-export", "weapons")).content
        )
        preview = desk.post(cast.url("catalogue-import", "weapons"), {"file": file})
        (signed,) = (attrs for _, attrs in tags(preview) if attrs.get("name") == "entries")
        return {"entries": signed["value"]}

    def affordable():
        end_fight()
        xp.award(gm, [zee], "strength", 50, "Dug", confirmed=True)
        return {"advance": "skill:strike"}

    def purchase():
        xp.buy(cast.owner, zee, affordable()["advance"])
        return {"entry": zee.xp_entries.latest("number").pk}

    def claim():
        end_fight()
        cast.act(cast.owner, zee, "roll", "1 1 2", skill="jump", difficulty="normal")
        return {"claim": ledger.waiting_claims(cast.campaign).get().key}

    def last_step():
        fight.step(cast.other, "Ace", "walk", square="B1")
        return step()

    def foes_turn():
        fight.step(cast.other, "Ace", "end_turn")
        fight.step(cast.owner, "Zee", "end_turn")
        return step()

    return {
        "/sign-in/": after(lambda: account("Guest"), username="Guest", password=PASSWORD),
        "/sign-out/": {},
        "/join/{invite}/": {"username": "Guest", "password1": PASSWORD, "password2": PASSWORD},
        "/account/": {"email": "me@example.org"},
        "/account/password/": {
            "old_password": PASSWORD,
            "new_password1": NEW_PASSWORD,
            "new_password2": NEW_PASSWORD,
        },
        "/account/delete/": {"password": PASSWORD},
        "/reset/": {"email": "me@example.org"},
        "/reset/MQ/spent/": {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD},
        "/new/": as_shown("/new/", name="Dust"),
        "/import/": archive,
        "{c}/log/{roll}/undo/": {},
        "{c}/log/{line}/edit/": {"text": "Hello again."},
        "{c}/journal/new/": {"title": "Mill", "kind": "place", "parts": "0", "text-0": "Old."},
        "{c}/journal/import/": lambda: {"vault": vaults.offer(gm, zipped({"Mill.md": "Old."}))[0]},
        "{c}/journal/preview/": {"parts": "0", "text-0": "Old."},
        "{c}/journal/{page}/edit/": {"title": "New plan", "kind": "handout"},
        "{c}/journal/{page}/tick/": {"step": f"{page.blocks.get().key} {step_key('- [ ] Dig')}"},
        "{c}/journal/{page}/restore/": {"version": page.versions.get().key},
        "{c}/journal/{stranger}/sheet/new/": {"foe": "bandit"},
        "{c}/journal/{person}/sheet/remove/": {},
        "{c}/journal/{place}/hold/": {"held": f"encounter-{fight.encounter.key}"},
        "{c}/journal/{page}/archive/": {},
        "{c}/journal/{page}/note/": {"text": "Damp."},
        "{c}/journal/{page}/marker/": {"target": "Plan", "x": "10", "y": "20"},
        "{c}/journal/{page}/reveal/": {"tell": "everyone"},
        "{c}/journal/{page}/show/": {},
        "{c}/clocks/new/": {"name": "Thaw", "size": 6},
        "{c}/clocks/{clock}/": {"name": "Thaw", "size": 8, "every": 2},
        "{c}/clocks/{clock}/fill/": {},
        "{c}/clocks/{clock}/archive/": {},
        "{c}/characters/{zee}/scheme/": after(
            lambda: schemes.end(gm, zee.schemes.get().key), text="Bribe the guard"
        ),
        "{c}/schemes/{scheme}/accept/": {"arg-skill": "sneak", "arg-progress": "8"},
        "{c}/schemes/{scheme}/decline/": {"note": "Too soon."},
        "{c}/schemes/{scheme}/end/": {},
        "{c}/sessions/plan/": {},
        "{c}/sessions/start/": after(end_session),
        "{c}/sessions/1/end/": {},
        "{c}/sessions/1/reopen/": after(end_session),
        "{c}/sessions/1/award/": award,
        "{c}/post/": {"text": "Hello."},
        "{c}/encounters/{fight}/point/": {"at": "A1"},
        "{c}/post/preview/": {"text": "Hello."},
        "{c}/roll-in/": lambda: {"scene": scenes.save(gm, None, "Attic").key},
        "{c}/view/": {"view": "advanced"},
        "{c}/catalogue/weapons/new/": as_shown(
            cast.url("catalogue-edit", "weapons", "mace"), name="Maul of Ice"
        ),
        "{c}/catalogue/weapons/mace/": as_shown(
            cast.url("catalogue-edit", "weapons", "mace"), name="Maul of Ice"
        ),
        "{c}/copies/weapons/mace/renew/": after(
            lambda: edit_catalogue(cast, "weapons", "mace", damage=9)
        ),
        "{c}/catalogue/foes/wolf/remove/": {"answer": "yes"},
        "{c}/spreadsheets/weapons/import/": spreadsheet,
        "{c}/settings/": as_shown(cast.url("settings"), name="Dust"),
        "{c}/archive/": {},
        "{c}/delete/": after(lambda: campaigns.shelve(gm, archived=True), name="Frost"),
        "{c}/people/{owner}/role/": {"role": "gm"},
        "{c}/people/{owner}/remove/": {"answer": "yes"},
        "{c}/invites/": {"days": 7},
        "{c}/invites/{invite}/revoke/": {},
        "{c}/characters/new/": {},
        "{c}/characters/import/": character_file,
        "{c}/characters/{zee}/act/": {"do": "roll", "arg-skill": "notice"},
        "{c}/characters/{zee}/field/": {"field": "name", "text": "Zed", "was": "Zee"},
        "{c}/characters/{zee}/icon/": {"icon": "crown"},
        "{c}/characters/{zee}/portrait/set/": picture("portrait"),
        "{c}/characters/{zee}/advancement/buy/": affordable,
        "{c}/characters/{zee}/advancement/undo/": purchase,
        "{c}/characters/{zee}/hand/": {"player": cast.other.key},
        "{c}/characters/{zee}/retire/": after(end_fight),
        "{c}/characters/{draft}/draft/save/": {"name": "Kit"}
        | {f"arg-{name}": value for name, value in FIGHTER.items()},
        "{c}/characters/{draft}/draft/discard/": {"answer": "yes"},
        "{c}/characters/{draft}/approve/": after(submit_draft),
        "{c}/characters/{draft}/return/": after(submit_draft, note="Too strong."),
        "{c}/party/act/": {"do": "call", "arg-who": "all", "arg-skill": "notice"},
        "{c}/journal/{place}/shop/new/": {},
        "{c}/hoards/new/": {"name": "Strongbox"},
        "{c}/xp/award/": {"characters": zee.key, **award},
        "{c}/xp/claims/": claim,
        "{c}/encounters/new/": {"name": "Raid", "map": "none"},
        "{c}/encounters/{fight}/act/": step(do="end_turn", actor=cast.ace.key),
        "{c}/encounters/{fight}/undo/": last_step,
        "{c}/encounters/{fight}/afterwards/": after(end_fight, do="loot"),
        "{c}/encounters/{fight}/suggested/": foes_turn,
        "{c}/encounters/{fight}/field/": {"field": "name", "text": "Raid", "was": "Ambush"},
        "{c}/encounters/{fight}/foe/": as_shown(f"{fight.url}foe/", name="Sniper"),
        "{c}/encounters/{fight}/duplicate/": {},
        "{c}/encounters/{fight}/archive/": after(end_fight),
        "{c}/encounters/{fight}/keep-map/": {},
        "{c}/encounters/{fight}/order/": {"actor": zee.key, "text": "dodge"},
        "{c}/encounters/{fight}/foes-play/": {},
        "{c}/encounters/{fight}/turn-time/": {"number": 1, "unit": 60},
        "{c}/encounters/{fight}/resume/": {},
        "{c}/maps/new/": {"name": "Yard", "map": "blank", "width": 8, "height": 8},
        "{c}/maps/import/": picture("file"),
        "{c}/maps/{map}/edit/": {"do": "paint", "arg-area": "F4"},
        "{c}/maps/{map}/undo/": after(paint),
        "{c}/maps/{map}/field/": {"field": "name", "text": "Pond", "was": "Lake"},
        "{c}/maps/{map}/duplicate/": {},
        "{c}/maps/{map}/archive/": {},
        "{c}/maps/{preview}/portals/": {"are": "doors"},
        "{c}/maps/{preview}/discard/": {},
        "{c}/maps/{map}/picture/set/": picture("file"),
        "{c}/scenes/new/": {"title": "Attic"},
        "{c}/scenes/{scene}/edit/": {"title": "Attic"},
        "{c}/scenes/{scene}/conclude/": {},
        "{c}/scenes/{scene}/pins/new/": {"title": "Clue", "text": "A boot."},
        "{c}/scenes/{scene}/pins/{pin}/": {"title": "Clue", "text": "A boot."},
        "{c}/scenes/{scene}/pins/{pin}/archive/": {},
        "{c}/notices/choose/": {"holds_mail": "on"},
        "{c}/scenes/{scene}/follow/": {"stop": "yes"},
        "{c}/calls/{call}/withdraw/": {},
        "/unsubscribe/{unsubscribe}/": {"List-Unsubscribe": "One-Click"},
        "{c}/notices/dismiss/": {},
        "{c}/notices/webhook/": {"url": webhook},
        "/admin/logout/": {},
        "/admin/characters/xpentry/add/": {"characters": zee.pk, **award},
        "/admin/characters/xpentry/{entry}/reverse/": {"reason": "A slip"},
    }
