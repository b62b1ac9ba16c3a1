"""What every game owes the web layer, tried on random play through the protocol alone."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from rules import engine, fight, storage
from rules.catalogue import Labels
from rules.dice import SeededDice
from rules.engine import Actor, Ask, Fight, Intent, State
from rules.games import GAMES
from rules.gear import carrying
from rules.grid import Area, Board, Door, Segment
from rules.refusal import Refusal

pytestmark = pytest.mark.parametrize("key", GAMES)

BOARD = Board(
    ("...:..", ".#.~2.", "...^..", "......", "......", "......"),
    walls=(Segment(2, 0, 2, 1),),
    doors=(Door("d1", Segment(3, 3, 3, 4)), Door("d2", Segment(5, 0, 5, 1), "locked", secret=True)),
)
CROOKED = Board(
    ("......", "...:..", "......", "......"),
    walls=(Segment(2.02, 0, 2.02, 0.99), Segment(2.02, 1.01, 2.02, 2), Segment(0, 2.5, 1.5, 4)),
    doors=(Door("d1", Segment(2.05, 1.1, 2.05, 1.4)), Door("d2", Segment(-3, 0, -3, 1))),
    windows=(Segment(2.02, 2, 2.02, 3), Segment(4.5, 0, 6, 0.7)),
)
SQUARES = [str(square) for square in Area.parse("A1:F4").squares()]
JUNK = [
    *("", " ", "0", "-1", "1.5", "\uff19", "²", "9" * 5000, "yes", "all", "other", "p1", "new1"),
    *(
        "A0",
        "ZZ999",
        "A1:ZZ9",
        "A1:",
        "7 7",
        ",",
        "a,b",
        "@",
        "{0}",
        "%s",
        "\0",
        "\ud800",
        "é" * 500,
    ),
]
RARELY = ("end", "remove", "surrender", "flee", "pause")
"""These cut a fight short."""


def plays(number):
    # Each example is a whole game, and a seed does not shrink to anything simpler.
    quick = settings(
        max_examples=number,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: quick(given(random=st.randoms(use_true_random=True))(test))


def some_game(key, random):
    """With each setting that is a choice made at random, and some foes made large."""
    options = {
        name: random.choice(list(mark.labels))
        for name, field in GAMES[key].options_model.model_fields.items()
        for mark in field.metadata
        if isinstance(mark, Labels)
    }
    shelves = GAMES[key].starting_catalogue()
    foes = {
        name: foe.model_copy(update={"size": random.choice([1, 1, 2])})
        for name, foe in shelves["foes"].items()
    }
    return GAMES[key](options, {**shelves, "foes": foes})


def party(game, dice):
    drafts = (game.create(Ask(game.random_choices(dice), strict=True)) for _ in range(3))
    return {f"p{n}": Actor(f"Player {n}", draft.sheet) for n, draft in enumerate(drafts, start=1)}


def with_powers(game, actor, random):
    """With all that has an effect, two things to build and, if the game has any, every formula."""
    sheet, goods = actor.sheet, game.book.goods
    blueprints = random.sample(sorted(game.catalogue["blueprints"]), 2)
    keys = [
        key
        for key, thing in goods.items()
        if getattr(thing, "effect", "") or getattr(thing, "focus", "")
    ]
    keys += [
        *blueprints,
        *(k for b in blueprints for k, n in goods[b].materials.items() for _ in range(n)),
    ]
    sheet = replace(sheet, items={k: replace(i, place="pack") for k, i in sheet.items.items()})
    for key in sorted(keys, key=lambda key: not getattr(goods[key], "focus", "")):
        sheet = carrying.added(sheet, game.book.bundle(goods[key]), ready=key != "silver_focus")
    talents = {key: each for key, each in game.catalogue.get("talents", {}).items() if each.effect}
    sheet = replace(sheet, proficiencies={**sheet.proficiencies, **talents})
    if formulae := game.catalogue.get("formulae"):
        mage = {**sheet.proficiencies, "invocation": game.catalogue["proficiencies"]["invocation"]}
        sheet = replace(sheet, proficiencies=mage, formulae=formulae, spirit="nox")
    return replace(actor, sheet=sheet)


class Playing:
    """Random people who do random things, and checks on each thing that they do."""

    def __init__(self, key, random):
        self.random, self.game = random, some_game(key, random)
        self.dice = SeededDice(random.getrandbits(32))

    def step(self):
        actor, by_gm = self.someone()
        listed = self.offers(actor, by_gm)
        available = [offer for offer in listed if not offer.reason]
        self.try_what_is_not_offered(actor, by_gm, {offer.key for offer in available})
        if not available:
            return
        weights = [self.weight(offer) for offer in available]
        (offer,) = self.random.choices(available, weights)
        intent = Intent(offer.key, actor, by_gm=by_gm)
        self.try_junk(intent, offer)
        offer = self.offer(intent)
        for name in [each.name for each in offer.inputs]:
            if self.random.random() < 0.5 or not offer.complete:
                offer = self.answer(intent, offer, name)
        if offer.reason:
            return
        intent = replace(intent, args=offer.args)
        if not offer.complete:
            with pytest.raises(Refusal):
                self.resolve(intent)
            return
        odds = [*offer.odds, *(chance for each in offer.prospects for chance in each.odds)]
        assert all(0 <= chance.value <= 1 for chance in odds)
        before, outcome = self.state, self.resolve(intent)
        self.state = outcome.state
        self.check(before, intent, outcome)

    def weight(self, offer):
        return (
            0.1 if offer.key in RARELY else 8 if offer.urgent else 3 if offer.group == "main" else 1
        )

    def answer(self, intent, offer, name):
        """The offer once one input has been changed as a form would allow."""
        random, question = self.random, next((i for i in offer.inputs if i.name == name), None)
        if question is None or question.kind == "dice":
            return offer
        keys = [option.key for option in question.options if not option.reason]
        value = {
            "choice": lambda: random.choice(keys),
            "many": lambda: ",".join(key for key in keys if random.random() < 0.5),
            "number": lambda: random.randint(question.low, min(question.high, question.low + 7)),
            "text": lambda: random.choice(["the cold", "Ünter 2"]),
            "flag": lambda: random.choice(["yes", "no"]),
            "square": lambda: random.choice(sorted(offer.squares) or SQUARES),
            "areas": lambda: ":".join(random.sample(SQUARES, 2)),
            "lines": lambda: f"{random.choice(SQUARES)} {random.choice(['top', 'left'])}",
        }[question.kind]()
        return self.offer(replace(intent, args={**offer.args, name: str(value)}))

    def try_what_is_not_offered(self, actor, by_gm, offered):
        others = sorted({"no such action", *(action.key for action in self.actions)} - offered)
        if self.state.fight.ended and by_gm:
            others.remove("explore")  # A map can be opened again.
        for action in self.random.sample(others, min(len(others), 4)):
            with pytest.raises(Refusal):
                self.resolve(Intent(action, actor, by_gm=by_gm))

    def try_junk(self, intent, offer):
        """It may be accepted or refused, but nothing else may be raised."""
        name = self.random.choice([*offer.args, "unheard of"])
        junk = replace(intent, args={**offer.args, name: self.random.choice(JUNK)})
        self.offer(junk)
        for attempt in (junk, replace(intent, actor=self.random.choice(JUNK))):
            with suppress(Refusal):
                self.resolve(attempt)

    def check(self, before, intent, outcome):
        for key, actor in self.state.actors.items():
            if key in before.actors and actor.sheet is not before.actors[key].sheet:
                check_sheet(self.game, before.actors[key].sheet, actor.sheet)
        for event in outcome.events:
            assert stored_and_loaded(type(event), event) == event


class Fighting(Playing):
    boards, opening = (BOARD, CROOKED, CROOKED, None), "start"

    def __init__(self, key, random):
        super().__init__(key, random)
        board = random.choice(self.boards)
        empty = fight.begin(self.game, has_map=bool(board))
        self.state = State(party(self.game, self.dice), empty, board, players={"pat": "Pat"})
        foes = random.sample(sorted(self.game.catalogue["foes"]), 2)
        setup = [("add_characters", {}), *(("add_foes", {"foe": foe}) for foe in foes)]
        for action, args in setup + [(self.opening, {})] * (random.random() < 0.8):
            intent = Intent(action, "", args, by_gm=True)
            # So small a map may have no room for a second large foe.
            if action != "add_foes" or self.offer(intent).complete:
                self.state = self.resolve(intent).state

    @property
    def actions(self):
        return [*fight.actions(self.game), *fight.actions(self.game, self.state.fight)]

    def someone(self):
        waiting = fight.pending(self.game, self.state)
        turn = waiting.actor if waiting else self.state.fight.turn
        if turn and self.random.random() < 0.7:
            return turn, self.state.actors[turn].foe or self.random.random() < 0.2
        return self.random.choice([*self.state.actors, ""]), self.random.random() < 0.8

    def offers(self, actor, by_gm):
        return fight.offers(self.game, self.state, actor, by_gm=by_gm)

    def offer(self, intent):
        return fight.offer(self.game, self.state, intent)

    def resolve(self, intent):
        return fight.resolve(self.game, self.state, intent, self.dice)

    def check(self, before, intent, outcome):
        super().check(before, intent, outcome)
        now, play = self.state.fight, engine.Play(self.game, self.state)
        assert outcome.events, "Nothing happens off the record."
        assert stored_and_loaded(Fight[self.game.stance_type], now) == now
        assert len(set(now.acted)) == len(now.acted), "Nobody has two turns in a round."
        if waiting := fight.pending(self.game, self.state):
            answers = [offer for offer in self.offers(waiting.actor, True) if not offer.reason]
            assert answers
            assert {offer.group for offer in answers} == {"answer"}
        elif now.running and any(map(play.is_awake, now.combatants)):
            assert fight.may_act(self.game, self.state, now.turn)
        assert not (now.turn and play.combatant(now.turn).dormant), "The dormant have no turn."
        if now.exploring:
            assert (now.round, now.turn, now.ended) == (0, "", False)
            foes = (c for c in now.combatants if c.side != "party" and not self.state.is_party(c))
            assert all(each.dormant for each in foes)
        for each in now.combatants:
            budget = self.game.readiness(play, each.key).budget
            assert 0 <= budget.value <= budget.size
            assert each.key == now.turn or not each.counting, "Each round is counted as it ends."
        self.check_moves(before, play)
        self.check_secrecy(before, outcome)

    def check_moves(self, before, play):
        was = {each.key: each.place for each in before.fight.combatants}
        standing = [each for each in play.fight.combatants if each.place and play.is_standing(each)]
        crowd = Counter(square for each in standing for square in each.squares)
        moved = (each for each in standing if each.place != was.get(each.key))
        assert all(crowd[square] == 1 for each in moved for square in each.squares)
        assert all(s in play.state.board for each in play.fight.combatants for s in each.squares)
        for one, other in combinations(play.fight.keys, 2):
            for question in (play.distance, play.sees, play.reaches):
                assert question(one, other) == question(other, one)
            assert play.sees(one, other) or not play.reaches(one, other)

    def check_secrecy(self, before, outcome):
        def seen(state):
            return {state.actors[key].name for key in state.seen_by_players().fight.keys}

        named = {name for event in outcome.public_events for name in event.names}
        assert named <= seen(before) | seen(self.state)
        closed = before.closed() & self.state.closed()
        for event in outcome.public_events:
            assert not any(roll.reading for roll in event.rolls if roll.secret_of in closed)
            assert closed.isdisjoint(reason.secret_of for reason in event.reasons)


class Exploring(Fighting):
    """It goes back and forth between exploring and fights."""

    boards, opening = (BOARD, CROOKED), "explore"

    def someone(self):
        if self.state.fight.exploring and self.random.random() < 0.6:
            return self.random.choice(["p1", "p2", "p3"]), False
        return super().someone()

    def weight(self, offer):
        return {"stand_down": 12, "start": 6}.get(offer.key) or super().weight(offer)


class Resting(Playing):
    def __init__(self, key, random):
        super().__init__(key, random)
        game, self.actions = self.game, self.game.sheet_actions
        foe = game.foe_sheet(random.choice(sorted(game.catalogue["foes"])))
        others = {
            "foe": Actor("Foe", foe, foe=True),
            "stash": Actor("The stash", game.empty_sheet(), stash=True),
        }
        self.state = State(party(game, self.dice) | others)

    def someone(self):
        return self.random.choice(["p1", "p2", *self.state.actors, ""]), self.random.random() < 0.6

    def offers(self, actor, by_gm):
        return engine.offers(self.game, self.actions, self.state, actor, by_gm=by_gm)

    def offer(self, intent):
        return engine.offer(self.game, self.actions, self.state, intent)

    def resolve(self, intent):
        return engine.resolve(self.game, self.actions, self.state, intent, self.dice)


POWERS = (
    "cast",
    "use",
    "talent",
    "effect",
    "add_condition",
    "answer",
    "build",
    "copy",
    "save_spell",
    "time",
)


def powerful(playing):
    """The same play, by a party that mostly casts, throws and builds."""
    actors = playing.state.actors
    party = {
        key: with_powers(playing.game, actors[key], playing.random) for key in ("p1", "p2", "p3")
    }
    playing.state = replace(playing.state, actors={**actors, **party})
    usual = playing.weight
    playing.weight = lambda offer: 15 if offer.key in POWERS else usual(offer)
    return playing


def reordered(data):
    """As a database may hand JSON back."""
    if isinstance(data, dict):
        return {key: reordered(data[key]) for key in reversed(data)}
    return [reordered(each) for each in data] if isinstance(data, list) else data


def stored_and_loaded(kind, value):
    return storage.load(kind, reordered(json.loads(json.dumps(storage.dump(kind, value)))))


def check_sheet(game, before, after):
    summary = game.summary(after)
    for track in summary.tracks:
        # A bad track, such as damage, may run past its size.
        assert track.value >= 0
        assert track.value <= track.size or track.tone == "bad"
    loaded = stored_and_loaded(game.sheet_type, after)
    assert (loaded, game.summary(loaded)) == (after, summary)
    old, new = (storage.dump(game.sheet_type, sheet) for sheet in (before, after))
    data = new["data"]
    for change in storage.changes(old["data"], new["data"]):
        assert storage.read(data, change.path) == change.after
        assert all(game.describe_field(change.path, change.before))
        assert all(game.describe_field(change.path, change.after))
        data = storage.written(data, change.path, change.before)
    assert storage.load(game.sheet_type, {**new, "data": data}) == before


def reloaded(game, state):
    actors = {
        key: replace(actor, sheet=stored_and_loaded(game.sheet_type, actor.sheet))
        for key, actor in state.actors.items()
    }
    board = state.board and stored_and_loaded(Board, state.board)
    stored = stored_and_loaded(Fight[game.stance_type], state.fight)
    return replace(state, actors=actors, fight=stored, board=board)


def play_out(playing, steps):
    """Play, and then hold that every offer is as good on a stored copy as on the original."""
    for _ in range(steps):
        playing.step()
    actor, by_gm = playing.someone()
    listed = playing.offers(actor, by_gm)
    playing.state = reloaded(playing.game, playing.state)
    assert playing.offers(actor, by_gm) == listed
    for offer in listed:
        if offer.complete:
            assert playing.resolve(Intent(offer.key, actor, offer.args, by_gm)).state.actors


@plays(12)
@pytest.mark.slow
def test_random_fights_keep_the_contract(key, random):
    play_out(Fighting(key, random), 60)


@plays(6)
@pytest.mark.slow
def test_random_exploring_keeps_the_contract(key, random):
    play_out(Exploring(key, random), 60)


@plays(6)
def test_random_downtime_keeps_the_contract(key, random):
    playing = Resting(key, random)
    play_out(playing, 40)
    for actor in playing.state.actors.values():
        assert playing.game.sections(actor.sheet)


@pytest.mark.parametrize("manner", [Fighting, Exploring, Resting])
@plays(4)
@pytest.mark.slow
def test_random_play_with_magic_effects_and_projects_keeps_the_contract(key, manner, random):
    play_out(powerful(manner(key, random)), 50)


@plays(10)
def test_random_choices_are_legal_and_junk_is_only_refused(key, random):
    game = some_game(key, random)
    choices = game.random_choices(SeededDice(random.getrandbits(32)))
    assert game.create(Ask(choices, strict=True)).problems == []
    for name in choices:
        junk = {**choices, name: random.choice(JUNK)}
        assert game.create(Ask(junk, strict=False)).steps
        with suppress(Refusal):
            game.create(Ask(junk, strict=True))


def test_every_foe_stands_and_can_be_stored(key):
    game = GAMES[key]({}, GAMES[key].starting_catalogue())
    for sheet in map(game.foe_sheet, game.catalogue["foes"]):
        assert game.is_standing(sheet)
        assert stored_and_loaded(game.sheet_type, sheet) == sheet


def test_every_advance_has_its_price_and_can_be_refunded(key):
    game = GAMES[key]({}, GAMES[key].starting_catalogue())
    sheet = party(game, SeededDice(0))["p1"].sheet
    for advance in game.advances(sheet):
        assert advance.pool in game.pools
        assert game.price(advance.key, advance.basis) == advance.cost > 0
        if not advance.reason:
            assert game.refund(game.advance(sheet, advance.key), advance.key) == sheet


def test_every_action_has_its_own_key_and_cites_a_rule_of_the_manual(key):
    game = GAMES[key]({}, GAMES[key].starting_catalogue())
    labels = {rule.label for chapter in game.manual().chapters for rule in chapter.rules}
    exploring = fight.actions(game, Fight(exploring=True))
    for actions in (fight.actions(game), exploring, game.sheet_actions):
        assert len({action.key for action in actions}) == len(actions)
        assert {action.rule for action in actions if action.rule} <= labels


def test_stored_data_of_another_version_is_not_guessed_at(key):
    game = GAMES[key]({}, GAMES[key].starting_catalogue())
    stored = storage.dump(game.sheet_type, game.empty_sheet())
    with pytest.raises(ValueError, match="version"):
        storage.load(game.sheet_type, {**stored, "version": storage.VERSION + 1})
