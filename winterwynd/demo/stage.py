"""Plays a campaign from a script, in which everyone is called by name and the dice are dictated."""

from collections.abc import Mapping, Sequence

from campaigns.models import FeedEntry, Membership, Page, Scene, User
from campaigns.rulebook import game_of
from campaigns.services import campaigns, clocks, feed, members, scenes
from campaigns.services.commands import Post
from characters.models import Character
from characters.services import actions, lifecycle, profile, schemes, xp
from combat.models import Encounter
from combat.services import encounters, preparing
from rules.dice import Dice, SeededDice, TableDice
from rules.grid import Board


class Stage:
    encounter: Encounter
    scene: Scene | None = None

    def __init__(self, gm: User, name: str, system: str) -> None:
        self.gm = campaigns.create_campaign(gm, name, system)

    def describe(self, premise: str, start_date: str = "") -> None:
        name = self.gm.campaign.name
        campaigns.change_settings(
            self.gm, name, {}, needs_approval=True, premise=premise, start_date=start_date
        )
        self.gm.campaign.refresh_from_db()

    def introduce(
        self,
        user: User,
        name: str,
        details: Sequence[str],
        story: str,
        choices: Mapping[str, object],
    ) -> None:
        player = members.join(user, self.gm.campaign.invites.get())
        character = lifecycle.begin_draft(player)
        lines = dict(zip(game_of(self.gm.campaign).details, details, strict=True))
        lifecycle.save_draft(
            player, character, name, lines, {k: str(v) for k, v in choices.items()}
        )
        lifecycle.submit(player, character)
        lifecycle.approve(self.gm, character)
        profile.set_field(player, character, "story", story, was="")

    def give_icon(self, name: str, icon: str) -> None:
        profile.set_icon(self.player(name), self.character(name), icon)

    def character(self, name: str) -> Character:
        return Character.objects.get(campaign=self.gm.campaign, name=name)

    def player(self, name: str) -> Membership:
        """Of a character; the GM for a foe, or for nobody."""
        return (self.character(name).player if name else None) or self.gm

    def say(self, name: str, text: str) -> None:
        voice = FeedEntry.Voice.CHARACTER if name else FeedEntry.Voice.NARRATOR
        feed.post(self.player(name), Post(text, voice, name), self.scene)

    def award(self, names: Sequence[str], pool: str, amount: int, reason: str) -> None:
        xp.award(self.gm, [*map(self.character, names)], pool, amount, reason, confirmed=True)

    def buy(self, name: str, advance: str) -> None:
        xp.buy(self.player(name), self.character(name), advance)

    def act(self, name: str, action: str, faces: str = "", /, **args: str) -> None:
        """Outside a fight. A roll answers the test that the character was called for, if any."""
        if not name:
            actions.act_on_party(self.gm, action, self._keyed(args))
            return
        character = self.character(name)
        call = character.called_tests.filter(answer=None, action=action).first()
        key = call.key if call else ""
        actions.act(self.player(name), character, action, args, call=key, dice=_dice(faces))

    def grant(self, name: str, *things: str) -> None:
        for thing in things:
            args = {"thing": thing, "why": "from the last job"}
            actions.act(self.gm, self.character(name), "grant_item", args)

    def start_clock(
        self, name: str, size: int, page: Page, *, every: int = 0, shown: bool = True
    ) -> None:
        clocks.save(self.gm, "", clocks.Setup(name, size, shown, page.key, every))

    def scheme(self, name: str, goal: str, **terms: str) -> None:
        proposed = schemes.propose(self.player(name), self.character(name), goal)
        schemes.accept(self.gm, proposed.key, terms)

    def prepare(self, name: str, board: Board | None) -> None:
        self.encounter = preparing.create(self.gm, name, board)

    def prepare_contest(self, name: str, contest: str, party: str, foes: str) -> None:
        stakes = {"party": party, "foes": foes}
        self.encounter = preparing.create(
            self.gm, name, None, scene=self.scene, contest=contest, stakes=stakes
        )

    def open_scene(self, title: str, description: str, names: Sequence[str]) -> None:
        self.scene = scenes.save(self.gm, None, title, description, map(self.player, names))

    def pin(self, title: str, text: str, *, shared: bool) -> None:
        assert self.scene is not None
        scenes.save_pin(self.gm, self.scene, None, title, text, shared=shared)

    def step(self, name: str, action: str, faces: str = "", /, **args: str) -> None:
        actor, keyed = name and self.character(name).key, self._keyed(args)
        encounters.act(self.player(name), self.encounter, action, actor, keyed, dice=_dice(faces))

    def overrule(self, name: str, action: str, /, **args: str) -> None:
        encounters.act(self.gm, self.encounter, action, self.character(name).key, args)

    def undo(self, name: str) -> None:
        encounters.undo_step(self.player(name), self.encounter)

    def _keyed(self, args: Mapping[str, str]) -> dict[str, str]:
        def keys(names: str) -> str:
            return ",".join(self.character(name).key for name in names.split(","))

        return {k: keys(v) if k in ("who", "target", "foes") else v for k, v in args.items()}


def _dice(faces: str) -> Dice:
    return TableDice(map(int, faces.split()), then=SeededDice(faces))
