"""Offering and resolving. Both plan from what the person may know, and with the same code."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from rules.dice import Dice, KeptDice, TableDice
from rules.engine.actions import AnyAction, Intent, Offer, Outcome, Plan
from rules.engine.ask import Ask
from rules.engine.play import AnyPlay, Play
from rules.engine.state import AnyState
from rules.frozen import changed
from rules.refusal import Refusal
from rules.words import count, sentence

if TYPE_CHECKING:
    from rules.system import AnyGame


def offers(
    game: "AnyGame",
    actions: Iterable[AnyAction],
    state: AnyState,
    actor: str,
    *,
    by_gm: bool,
    planned: Callable[[AnyAction], bool] = lambda action: True,
) -> list[Offer]:
    """Each action with its cost, or the reason why not, but without odds or squares.

    One that is not `planned` is only named.
    """
    view = _view(game, state, Intent("", actor, by_gm=by_gm))
    return [
        _offer(view, action, {}, full=False) if planned(action) else _bare(action)
        for action in actions
        if _listed(view, action)
    ]


def offer(game: "AnyGame", actions: Iterable[AnyAction], state: AnyState, intent: Intent) -> Offer:
    """One action in full, following the choices made so far."""
    view = _view(game, state, intent)
    return _offer(view, _find(view, actions, intent.action), dict(intent.args), full=True)


def resolve(
    game: "AnyGame",
    actions: Iterable[AnyAction],
    state: AnyState,
    intent: Intent,
    dice: Dice,
    then: Callable[[AnyPlay], None] = lambda play: None,
) -> Outcome:
    """The state after a command and what happened, or a `Refusal`.

    `then` carries out what follows by itself, which dice from the table never reach.
    """
    view = _view(game, state, intent)
    ask = Ask(intent.args, strict=True)
    plan, faces = _plan(view, _find(view, actions, intent.action), ask)
    ask.refuse_extras()
    table_dice = TableDice(faces, then=dice)
    play = Play(game, state, actor=intent.actor, by_gm=intent.by_gm, dice=table_dice)
    if faces or state.fight.table_dice:
        _run_with_table_dice(play, plan, table_dice)
    else:
        plan.run(play)
    play.dice = play.new_dice = dice
    then(play)
    events = tuple(play.events)
    public_events = () if plan.audience == "gm" else tuple(play.public_events)
    return Outcome(
        play.state,
        events,
        public_events,
        plan.audience,
        plan.why,
        plan.barrier,
        tuple(play.calls),
        plan.follows,
        plan.again,
        verdicts=tuple(play.verdicts),
        is_reroll=plan.is_reroll,
    )


def _view(game: "AnyGame", state: AnyState, intent: Intent) -> AnyPlay:
    known = state if intent.by_gm else state.seen_by_players()
    return Play(game, known, actor=intent.actor, by_gm=intent.by_gm)


def _listed(view: AnyPlay, action: AnyAction) -> bool:
    return (
        (view.by_gm or not action.gm_only)
        and (not action.needs_actor or (view.actor in view.state.actors and view.knows(view.actor)))
        and action.applies(view)
    )


def _find(view: AnyPlay, actions: Iterable[AnyAction], key: str) -> AnyAction:
    for action in actions:
        if action.key == key and _listed(view, action):
            return action
    raise Refusal("That cannot be done now.")


def _plan(view: AnyPlay, action: AnyAction, ask: Ask) -> tuple[Plan[AnyPlay], tuple[int, ...]]:
    plan = action.plan(view, ask)
    if not (plan.rolls and view.by_gm):
        return plan, ()
    hint = "The faces in the order that they are rolled. Any further rolls are made here."
    if kept := view.fight.table_dice:
        hint += f" Kept for the rest of the action: {' '.join(map(str, kept))}."
    return plan, ask.faces("dice", "Dice from the table", help=hint)


def _bare(action: AnyAction) -> Offer:
    return Offer(
        action.key,
        action.label,
        action.group,
        action.rule,
        role=action.role,
        needs_actor=action.needs_actor,
    )


def _offer(view: AnyPlay, action: AnyAction, args: dict[str, str], *, full: bool) -> Offer:
    bare, ask = _bare(action), Ask(args, strict=False)
    try:
        plan, _ = _plan(view, action, ask)
    except Refusal as refusal:
        return changed(bare, reason=str(refusal), target_name=ask.target_name, held=args)
    if ask.stands_in:
        plan = Plan(plan.run, targets=plan.targets, urgent=plan.urgent, links=plan.links)
    return changed(
        bare,
        rule=plan.rule or action.rule,
        cost=plan.cost,
        inputs=tuple(ask.inputs),
        complete=ask.complete,
        headline=plan.headline or action.label,
        detail=plan.detail,
        note=plan.note,
        button=plan.button or action.label,
        preview=plan.preview,
        odds=tuple(plan.odds()) if full else (),
        squares=frozenset(plan.squares() if full else ()),
        targets=plan.targets,
        urgent=plan.urgent,
        on_request=plan.on_request,
        abandons=plan.abandons,
        target_name=ask.target_name,
        area=frozenset(plan.area() if full else ()),
        prospects=tuple(plan.prospects()) if full else (),
        links=plan.links,
        purpose=plan.purpose,
    )


def _run_with_table_dice(play: AnyPlay, plan: Plan[AnyPlay], new: TableDice) -> None:
    entered, earlier = new.left, len(play.fight.table_dice)
    play.dice = kept = KeptDice(play.fight.table_dice, then=new)
    plan.run(play)
    left = kept.unused + new.unused
    paused = play.fight.running and play.game.pending(play) is not None
    play.change_fight(table_dice=left if paused else ())

    parts = []
    if entered:
        parts.append(f"the GM entered {count(entered, 'die', 'dice')} rolled at the table")
    if earlier:
        parts.append(f"{count(earlier, 'die', 'dice')} from the table had been kept")
    if left:
        parts.append(f"{len(left)} {'kept until the choice is made' if paused else 'went unused'}")
    if new.made_up:
        parts.append(f"{new.made_up} more rolled here")
    play.tell(sentence("; ".join(parts)), gm_only=not play.public_events)
