"""The GM adds, removes and reorders combatants, before a fight or at any moment of it."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from rules.conditions import timing
from rules.engine import Action, Actor, AnyPlay, Ask, Combatant, Option, Plan
from rules.engine.actions import AnyAction
from rules.engine.state import SIDES, spot_name
from rules.events import Reason
from rules.fight import line, naming, turns
from rules.gear import handling
from rules.grid import Area, Square, Terrain
from rules.refusal import Refusal
from rules.system import AnyGame, optional
from rules.words import listed

MAX_COMBATANTS = 100
MOST_AT_ONCE = 20
_FOOTING: dict[Terrain, int] = {
    t: 1 for t in Terrain if t not in (Terrain.SOLID, Terrain.WATER, Terrain.STEEP)
}


def add_foes(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    bestiary = view.game.catalogue["foes"]
    key = ask.choice(
        "foe",
        "Foe",
        (Option(key, foe.name, key) for key, foe in bestiary.items()),
        none="This campaign’s catalogue has no foes.",
    )
    number = ask.number("count", "How many", 1, MOST_AT_ONCE)
    name = ask.text("name", "Name", limit=50, help="If not the usual one.") or bestiary[key].name
    keys = (f"{view.state.fresh_key}{n}" for n in range(1, len(view.state.actors) + number + 1))
    fresh = (key for key in chain(view.state.spare_keys, keys) if key not in view.state.actors)
    sheet = view.game.foe_sheet(key)
    foes = {
        next(fresh): Actor(each, sheet, foe=True) for each in naming.numbered(view, name, number)
    }
    size = optional(view.game, "foe_size")(key)
    plan = _join(view, ask, foes, "foes", entry=key, stem=name, size=size)
    return replace(plan, note=view.book.about(bestiary[key]))


def afresh(game: AnyGame, combatant: Combatant[Any], foe: Actor[Any]) -> Actor[Any]:
    """A foe as the bestiary makes it now; or as it is, if its entry has gone."""
    bestiary = game.catalogue["foes"]
    # Version 0.1 did not store the entry, so there the name must do.
    named = (key for key, each in bestiary.items() if naming.is_one_of(each.name, foe.name))
    key = combatant.entry or next(named, "")
    return replace(foe, sheet=game.foe_sheet(key)) if key in bestiary else foe


def add_person(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    people = [
        Option(key, actor.person.title, (key, actor, actor.person))
        for key, actor in view.state.actors.items()
        if actor.person and key not in view.fight.keys
    ]
    key, actor, person = ask.choice("who", "Who", people, none="Every free person is here already.")
    hint = "If players are not to learn their own."
    called = ask.text("name", "Name", limit=60, help=hint)
    actor = replace(actor, name=called or person.title)
    plan = _join(view, ask, {key: actor}, "foes", called=called, size=person.size)
    note = f"They come as they are: {view.game.summary(actor.sheet).state}."
    return replace(plan, note=f"{note} Players who see them see this name, and their face.")


def _has_people(play: AnyPlay) -> bool:
    return any(actor.person for actor in play.state.actors.values())


def add_characters(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    bench = {
        key: actor
        for key, actor in view.state.actors.items()
        if key not in view.fight.keys and not (actor.stash or actor.person)
    }
    options = [Option(key, actor.name, {key: actor}) for key, actor in bench.items()]
    living = {key: actor for key, actor in bench.items() if view.game.is_alive(actor.sheet)}
    if len(living) > 1:
        options.insert(0, Option("all", "Everyone", living))
    chosen = ask.choice("who", "Who", options, none="Every free character is here already.")
    return _join(view, ask, chosen, "party")


def _join(
    view: AnyPlay, ask: Ask, actors: Mapping[str, Actor[Any]], side: str, **marks: Any
) -> Plan[AnyPlay]:
    if len(view.fight.combatants) >= MAX_COMBATANTS:
        raise Refusal(f"A fight holds at most {MAX_COMBATANTS} combatants.")
    side = ask.key("side", "Side", SIDES, default=side)
    hidden = all(actor.foe for actor in actors.values()) and ask.flag("hidden", "Hidden")
    surprised = not view.fight.exploring and ask.flag("surprised", "Surprised")
    dormant = False
    if view.state.board and not view.fight.exploring and all(a.foe for a in actors.values()):
        dormant = ask.flag("dormant", "Dormant")
    places: list[Square | None] = [None] * len(actors)
    if board := view.state.board:
        near = ask.square("square", "At or near square", board, required=False)
        usual = Square(
            board.width // 4 if side == "party" else board.width * 3 // 4, board.height // 2
        )
        room = _room(view, near or usual, marks.get("size", 1))
        places = [place for place, _ in zip(room, actors, strict=False)]
    step = line.ask_step(view, ask, line.usual_step(view, side)) if view.fight.line else None
    if len(places) < len(actors) or len(view.fight.combatants) + len(actors) > MAX_COMBATANTS:
        ask.reject("There is no room for so many.")

    marks |= {"hidden": hidden, "surprised": surprised, "step": step, "dormant": dormant}

    def enter(play: AnyPlay) -> None:
        stance = play.game.stance_type()
        joined = (
            Combatant(key, side, stance, place, **marks)
            for key, place in zip(actors, places, strict=False)
        )
        play.state = replace(play.state, actors={**play.state.actors, **actors})
        play.change_fight(combatants=(*play.fight.combatants, *joined))
        naming.update(play)

    def run(play: AnyPlay) -> None:
        enter(play)
        for key in actors:
            spot = spot_name(play.combatant(key).spot)
            play.tell(f"{play.name(key)} joins{f' at {spot}' if spot else ''}.", key)
        if play.fight.running and not dormant:
            turns.take_places(play, tuple(actors))

    enter(trial := view.fork())
    return Plan(
        run,
        headline=f"Add {listed(map(trial.name, actors))}",
        button="Add",
        rolls=view.fight.running and not dormant,
    )


def _room(play: AnyPlay, near: Square, size: int = 1, mover: str = "") -> Iterator[Square]:
    """Free places, the nearest first, and those on the same side of the walls before others."""
    ground = play.ground
    assert ground is not None
    board = ground.board

    def by_distance() -> Iterator[Square]:
        everywhere = Area(Square(0, 0), Square(board.width - 1, board.height - 1)).squares()
        yield from sorted(everywhere, key=lambda square: ground.distance(near, square))

    taken = {s for each in play.fight.combatants if each.key != mover for s in each.squares}
    connected = (path[-1] for path in ground.paths(near, 12, _FOOTING, lambda square: False))
    for square in chain([near], connected, by_distance()):
        block = square.block(size)
        free = all(s in board and s not in taken and board[s] in _FOOTING for s in block)
        if free and ground.fits(square, size):
            taken.update(block)
            yield square


def free_place(play: AnyPlay, near: Square, key: str) -> Square | None:
    return next(_room(play, near, play.combatant(key).size, key), None)


def make_room(play: AnyPlay, risen: Container[str]) -> None:
    """Someone who has got up under another goes to the nearest free square (M5)."""
    taken: set[Square] = set()
    for each in sorted(play.fight.combatants, key=lambda each: each.key in risen):
        if each.place is None or not play.is_standing(each):
            continue
        room = _room(play, each.place, each.size, each.key)
        if taken.intersection(each.squares) and (free := next(room, None)):
            play.change_combatant(each.key, place=free)
            naming.update(play)
            reason = Reason("Whoever gets up under another takes the nearest free square.", "M5")
            play.tell(f"{play.name(each.key)} gets up at {free}.", each.key, reasons=(reason,))
        taken.update(play.combatant(each.key).squares)


def remove(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    key = view.combatant(view.actor).key

    def run(play: AnyPlay) -> None:
        if play.fight.turn == key:
            turns.close(play)
        if play.fight.running:
            timing.end_fight(play, key)
        play.tell(f"The GM takes {play.name(key)} out of the fight.", key)
        handling.gather(play, key)
        # They stay in `acted`, so that coming back this round gives no second turn.
        play.change_fight(combatants=tuple(c for c in play.fight.combatants if c.key != key))

    return Plan(run, headline=f"Remove {view.name(key)} from the fight", button="Remove")


def reorder(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    mover = view.combatant(view.actor)
    others = [each for each in view.fight.combatants if each is not mover]
    places = [Option("first", "First", 0)] + [
        Option(f"after-{each.key}", f"After {view.name(each.key)}", number)
        for number, each in enumerate(others, start=1)
    ]
    position = ask.choice("position", "New place", places)

    def run(play: AnyPlay) -> None:
        play.change_fight(combatants=(*others[:position], mover, *others[position:]))
        play.tell(f"The GM gives {play.name(mover.key)} a new place in the order.", mover.key)

    return Plan(
        run,
        headline=f"Move {view.name(mover.key)} in the order",
        note="Nobody gains or loses a turn: whoever has not acted this round still does.",
        button="Reorder",
    )


def _is_in_the_order(play: AnyPlay) -> bool:
    each = play.fight.by_key.get(play.actor)
    return play.fight.running and not (each and each.dormant)


ACTIONS: list[AnyAction] = [
    Action("add_foes", "Add foes", add_foes, "table", "A1"),
    Action("add_person", "Add a person", add_person, "table", "A1", _has_people),
    Action("add_characters", "Add characters", add_characters, "table", "A1"),
    Action("reorder", "Reorder", reorder, "override", "A1", _is_in_the_order),
    Action("remove", "Remove", remove, "override"),
]
