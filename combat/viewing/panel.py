"""What a viewer can do now, and the one offer that they have open."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from campaigns.web import replies
from combat import drawing
from combat.viewing.viewer import Viewer
from rules import fight as fights
from rules.display import Link, Track
from rules.engine import Intent, Offer, Outcome
from rules.fight import automatic, targeting

_OF_A_TURN = ("main", "more", "aside")
_IN_THE_GMS_MENUS = ("map", "override")
_FOG = ("fog", "lift", "set_door")
_IN_A_TOKENS_MENU = {
    "deal_damage": "Damage",
    "add_condition": "Condition",
    "place": "Move",
    "wake": "Wake",
    "hide": "Hide",
    "reveal": "Reveal",
}


@dataclass(frozen=True)
class Choice:
    """What the viewer has open. It travels in the query string, so a refresh keeps it."""

    look: str = ""
    """The combatant whom they picked out; without one, the page follows the turn."""
    actor: str = ""
    action: str = ""
    args: Mapping[str, str] = field(default_factory=dict)
    menu: bool = False
    """Whether one of the GM's menus is open. Until then, its offers are only named."""


@dataclass(frozen=True)
class Panel:
    actor: str = ""
    heading: str = ""
    waits_for_me: bool = False
    question: str = ""
    budget: Track | None = None
    can_act: bool = False
    offers: list[Offer] = field(default_factory=list)
    offer: Offer | None = None
    on_map: Offer | None = None
    """The offer that a click on a square completes."""
    held: Choice | None = None
    """What they had chosen when the fight was paused."""
    suggestion: str = ""
    """For the GM: what simple tactics would make of a foe's turn."""
    anyway: str = ""
    """With no enemy in reach, the query that opens the attack against someone else."""
    asked: list[tuple[str, str]] = field(default_factory=list)
    """For the GM: the words and the query of each question that a combatant's sheet holds."""

    def group(self, name: str) -> list[Offer]:
        return [offer for offer in self.offers if offer.group == name]

    def find(self, key: str) -> Offer | None:
        return next((offer for offer in self.offers if offer.key == key), None)

    @property
    def attack(self) -> Offer | None:
        return next((offer for offer in self.offers if offer.role == "attack"), None)

    @property
    def end_turn(self) -> Offer | None:
        return next((offer for offer in self.offers if offer.role == "end_turn"), None)

    @property
    def main(self) -> list[Offer]:
        """The common actions, after whichever rarer one is pressing."""
        common = [offer for offer in self.group("main") if offer.role != "end_turn"]
        return [offer for offer in self.group("more") if offer.urgent] + common

    @property
    def more(self) -> list[Offer]:
        rarer = [offer for offer in self.group("more") if not offer.urgent]
        return sorted(self.group("free") + rarer, key=lambda offer: bool(offer.reason))

    @property
    def pressing(self) -> list[Offer]:
        """What needs no turn: the GM's next move for the fight, and a player's free actions."""
        free = [] if self.can_act else [offer for offer in self.group("free") if not offer.reason]
        return [o for o in self.group("table") if o.urgent or o.key == "start"] + free

    @property
    def stand_down(self) -> Offer | None:
        """Until it is pressing, it waits beside Undo."""
        offer = self.find("stand_down")
        return None if offer and offer.urgent else offer

    @property
    def table_tools(self) -> list[Offer]:
        """The GM's tools for the fight that have no button elsewhere."""
        elsewhere = ("stand_down", "add_foes", *(offer.key for offer in self.pressing))
        return [offer for offer in self.group("table") if offer.key not in elsewhere]

    @property
    def fog_tools(self) -> list[Offer]:
        return [offer for offer in self.group("map") if offer.key in _FOG]

    @property
    def drawing_tools(self) -> list[Offer]:
        return [offer for offer in self.group("map") if offer.key not in _FOG]

    @property
    def quick_overrides(self) -> list[tuple[str, str]]:
        """The key and a short label of each."""
        return [(key, label) for key, label in _IN_A_TOKENS_MENU.items() if self.find(key)]

    @property
    def is_moving(self) -> bool:
        """Whether the open offer takes its actor to a square."""
        offer = self.offer
        return offer is not None and offer.needs_actor and _takes_a_square(offer)

    @property
    def is_selecting(self) -> bool:
        return self.offer is not None and _is_for_several(self.offer)

    @property
    def selected(self) -> list[str]:
        return self.offer.inputs[0].values if self.offer and self.is_selecting else []

    @property
    def for_several(self) -> list[Offer]:
        return list(filter(_is_for_several, self.offers))

    @property
    def form(self) -> Offer | None:
        """The open offer without the choice of a foe, which the bestiary's faces make."""
        if self.offer and self.offer.key == "add_foes":
            inputs = tuple(each for each in self.offer.inputs if each.name != "foe")
            return replace(self.offer, inputs=inputs)
        return self.offer

    @property
    def other_answers(self) -> list[Offer]:
        opened = self.offer.key if self.offer else ""
        return [each for each in self.group("answer") if each.key != opened and not each.reason]

    @property
    def lit(self) -> str:
        return drawing.squares_path(self.on_map.squares) if self.on_map else ""

    @property
    def picked(self) -> str:
        return drawing.marked(self.offer)

    @property
    def area(self) -> str:
        return drawing.squares_path(self.offer.area) if self.offer else ""

    @property
    def links(self) -> list[Link]:
        """Such as saved spells, each of which opens its action ready to roll."""
        return [link for offer in self.offers for link in offer.links]


def panel(viewer: Viewer, choice: Choice, look: str) -> Panel:
    play, fight = viewer.play, viewer.state.fight
    actor = _actor(viewer, look)
    has_moves = viewer.has_moves(actor)
    can_act = has_moves and not fight.paused
    if viewer.is_gm and actor:
        can_act = fight.is_open and not viewer.held_up and play.is_awake(play.combatant(actor))
    shows_menus = choice.menu or bool(look) or not fight.is_shown
    offers = fights.offers(
        viewer.game,
        viewer.state,
        actor,
        by_gm=viewer.is_gm,
        wanted=lambda each: can_act or each.group not in _OF_A_TURN or not each.needs_actor,
        planned=lambda each: (
            shows_menus or each.group not in _IN_THE_GMS_MENUS or each.key == choice.action
        ),
    )

    chosen = next((offer for offer in offers if offer.key == choice.action), None)
    # A half-made choice for one combatant must not pass to the next, nor stand before an answer.
    kept = chosen and (not chosen.needs_actor or choice.actor in ("", actor))
    if chosen and kept and not (viewer.pending and chosen.reason):
        offer: Offer | None = _opened(viewer, actor, chosen.key, choice.args)
    else:
        usual = _usual(viewer, offers, has_moves, looking=bool(look))
        offer = _opened(viewer, actor, usual.key, {}) if usual else None
    anyway = ""
    why = (
        targeting.out_of_reach(offer)
        if offer and offer.target is next(iter(offer.inputs), None)
        else ""
    )
    target = offer.target if offer and why else None
    if offer and target and (target.error or target.value != choice.args.get(target.name)):
        # A friend is attacked only on purpose.
        friend = next(option.key for option in target.options if not option.reason)
        anyway = replies.query(offer.key, {target.name: friend}, look=look)
        offer = offer.refused(why, choice.args if target.error else None)
    on_map = offer if offer and (_takes_a_square(offer) or _is_aimed(offer)) else None
    walks = offer is None or (offer.group in _OF_A_TURN and offer.needs_actor)
    if on_map is None and has_moves and walks:
        walk = next((o for o in offers if o.group == "main" and _takes_a_square(o)), None)
        on_map = _opened(viewer, actor, walk.key, {}) if walk else None

    heading, mine = viewer.status()
    if can_act and fight.running and actor != fight.turn:
        heading = f"{play.name(actor)}, out of turn"
    elif mine and not viewer.is_gm and sum(map(viewer.controls, fight.keys)) > 1:
        heading += f": {play.name(actor)}"
    return Panel(
        actor,
        heading,
        mine,
        viewer.pending.question if viewer.pending else "",
        viewer.game.readiness(play, actor).budget if has_moves and fight.running else None,
        can_act,
        offers,
        offer,
        on_map,
        choice if has_moves and fight.paused and offer is None else None,
        _suggestion(viewer, actor) if has_moves else "",
        anyway,
        _asked(viewer) if viewer.is_gm and fight.is_open else [],
    )


def _asked(viewer: Viewer) -> list[tuple[str, str]]:
    play = viewer.play
    return [
        (
            f"{play.name(key)} {prompt.text}",
            replies.query(prompt.link.action, prompt.link.args, look=key),
        )
        for key in play.fight.keys
        for prompt in viewer.game.prompts(play.sheet(key))
        if prompt.for_gm
    ]


def _suggestion(viewer: Viewer, actor: str) -> str:
    if not (viewer.is_gm and actor == viewer.state.fight.turn and viewer.state.actors[actor].foe):
        return ""
    return ", then ".join(automatic.suggestion(viewer.game, viewer.state))


def _actor(viewer: Viewer, look: str) -> str:
    fight = viewer.state.fight
    asked = viewer.pending.actor if viewer.pending else ""
    if viewer.is_gm:
        return asked or look or fight.turn
    if viewer.controls(asked):
        return asked
    mine = [key for key in (look, fight.turn, *fight.keys) if viewer.controls(key)]
    return next(filter(viewer.has_moves, mine), mine[0] if mine else "")


def _opened(viewer: Viewer, actor: str, key: str, args: Mapping[str, str]) -> Offer:
    offer = fights.offer(viewer.game, viewer.state, Intent(key, actor, args, viewer.is_gm))
    # The rules fall back to a target who can be reached, which must not happen unnoticed.
    # Where the target follows from an earlier choice, such as a spell, the form stays open.
    if (target := offer.target) and target is offer.inputs[0]:
        for option in target.options:
            if option.reason and option.key == args.get(target.name):
                return offer.refused(option.reason, args)
    return offer


def _usual(viewer: Viewer, offers: list[Offer], has_moves: bool, *, looking: bool) -> Offer | None:
    """What to have open before anything is clicked."""
    usable = [offer for offer in offers if not offer.reason]
    fight = viewer.state.fight
    if viewer.is_gm and not fight.is_shown:
        # The GM's click on a square brings the party there, or whoever they picked out.
        has_party = any(map(viewer.state.is_party, fight.combatants))
        if viewer.state.board and not has_party and not looking:
            return next((offer for offer in usable if offer.key == "add_characters"), None)
        placing = (o for o in usable if looking and o.group == "override" and _takes_a_square(o))
        return next(placing, None)
    if viewer.is_gm and fight.challenge and not looking:
        return next((offer for offer in usable if offer.key == "start"), None)
    answers = [offer for offer in usable if offer.group == "answer"]
    own = [offer for offer in usable if has_moves and offer.group in ("main", "more")]
    # A rarer action is pressing for a reason, such as a reload that is half done.
    pressing = sorted(
        (o for o in own if o.urgent and not o.on_request), key=lambda o: o.group == "main"
    )
    return next(iter(answers + pressing + [o for o in own if _takes_a_square(o)]), None)


def _is_for_several(offer: Offer) -> bool:
    return offer.key.endswith("_several") and not offer.reason


def _takes_a_square(offer: Offer) -> bool:
    return any(each.kind == "square" and each.required and not each.role for each in offer.inputs)


def _is_aimed(offer: Offer) -> bool:
    return any(each.role == "aim" for each in offer.inputs)


def query_after(action: str, outcome: Outcome) -> str:
    """What the page opens once an action is done: nothing, or the same tool again."""
    return "" if outcome.again is None else replies.query(action, outcome.again)
