"""Using a piece of gear or a talent that has an effect (E4)."""

from dataclasses import replace

from rules import engine
from rules.display import Modifier
from rules.effects import aiming, gear, landing, outlook
from rules.engine import Ask, Chance
from rules.events import Reason
from rules.wynd import checks, effects, resolving
from rules.wynd.entries import Effect
from rules.wynd.rolls import Check
from rules.wynd.stance import Plan, Play

THROW_DL = 7


def item(view: Play, ask: Ask) -> Plan:
    chosen = gear.ask_item(view, ask)
    use = aiming.ask_use(view, ask, chosen.thing.name, chosen.effect, effects.out_of_range)
    headline = gear.headline(view, chosen, use)
    if not chosen.is_thrown:

        def apply(play: Play) -> None:
            gear.spend(play, chosen, use)
            resolving.land(play, use)

        return outlook.shown(
            view, ask, engine.Plan(apply, headline, button="Use it"), use, effects.odds
        )

    side, dl = checks.side(view, view.actor, "throwing"), Modifier("DL", THROW_DL, "E4")
    check = Check(side, view.book.needed(THROW_DL), (dl,), purpose="throw", thrown=use)
    rolling = checks.plan(view, ask, check, headline)

    def throw(play: Play) -> None:
        gear.spend(play, chosen, use)
        rolling.run(play)

    # The check's own odds count any Fate that is spent on it.
    (success,) = (chance.value for chance in rolling.odds())
    plan = replace(
        rolling, run=throw, button="Throw", odds=lambda: [Chance("to land true", success)]
    )
    return outlook.shown(
        view, ask, plan, use, effects.odds, lambda: outlook.of_a_throw(view, use, success)
    )


def talent(view: Play, ask: Ask, key: str, effect: Effect) -> Plan:
    actor, name = view.actor, view.sheet(view.actor).proficiencies[key].name
    use = aiming.ask_use(view, ask, name, effect, effects.out_of_range)

    def run(play: Play) -> None:
        play.change_stance(actor, used_talents=(*play.stance(actor).used_talents, key))
        landing.declare(play, use)
        where, named = landing.aimed_at(play, use)
        reason = Reason(f"Once a fight. {outlook.about(play, use)}", "E4", actor)
        play.tell(f"{play.name(actor)} uses {name}{where}.", actor, *named, reasons=(reason,))
        resolving.land(play, use)

    headline = f"Use {name}{landing.aimed_at(view, use)[0]}"
    plan = engine.Plan(run, headline, note="It works once a fight.", button="Use it")
    return outlook.shown(view, ask, plan, use, effects.odds)
