"""Using a tonic or throwing a bomb, in a fight or out of one (E4)."""

from rules import engine
from rules.effects import aiming, gear, landing, outlook
from rules.engine import Ask, Chance
from rules.events import Reason
from rules.wolves import effects, numbers, trials
from rules.wolves.stance import Plan, Play
from rules.wolves.tests import Difficulty, success_odds


def plan(view: Play, ask: Ask) -> tuple[Plan, int]:
    """Also gives the Stamina that it costs."""
    chosen, actor = gear.ask_item(view, ask), view.actor
    name, effect = chosen.thing.name, chosen.effect
    use = aiming.ask_use(
        view, ask, name, effect, barred=lambda k: effects.spent_on(view, effect, k)
    )
    headline = gear.headline(view, chosen, use)
    if not chosen.is_thrown:

        def apply(play: Play) -> None:
            gear.spend(play, chosen, use)
            effects.land(play, use)

        bare: Plan = engine.Plan(
            apply, headline, button="Use it", rolls=bool(effect.damage or effect.resisted)
        )
        return outlook.shown(view, ask, bare, use, effects.odds), 0

    cost = trials.stamina_cost(view.book, "throw")
    boost = (
        trials.ask_boost(ask, numbers.stamina(view.book, view.sheet(actor)) - cost) if cost else 0
    )
    test = trials.trial(view, actor, "throw", Difficulty.NORMAL, Reason("A throw is Normal", "E4"))
    test = trials.ruled(view, trials.exerted(view, test, boost))
    success = success_odds(test.target.total, test.difficulty)
    at_once = view.by_gm or bool(landing.enemies(view, use))

    def throw(play: Play) -> None:
        gear.spend(play, chosen, use)
        told = f"{play.name(actor)}’s throw is true.", f"{play.name(actor)}’s throw goes astray."
        is_true = trials.attempt(play, test, *told, at_once=at_once).success
        if landed := use if is_true else landing.go_astray(play, use):
            effects.land(play, landed)

    bare = engine.Plan(
        throw,
        headline,
        detail=f"{test}.",
        button="Throw",
        rolls=True,
        odds=lambda: [Chance("to land true", success)],
    )
    shown = outlook.shown(
        view, ask, bare, use, effects.odds, lambda: outlook.of_a_throw(view, use, success)
    )
    return shown, cost + boost
