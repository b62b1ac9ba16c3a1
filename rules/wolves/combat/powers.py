"""What casting a spell and using gear cost in a fight (Z2, E4)."""

from rules.effects import gear
from rules.engine import Ask
from rules.frozen import changed
from rules.wolves import using
from rules.wolves.combat.turn import Deed, deed
from rules.wolves.magic import casting
from rules.wolves.stance import Action, Play


def cast(view: Play, ask: Ask) -> Deed:
    declared = casting.declare(view, ask)
    spell = declared.composed.spell

    def run(play: Play) -> None:
        if declared.on_an_enemy:
            play.change_stance(play.actor, prepared=())
        declared.plan.run(play)

    return Deed(
        changed(declared.plan, run=run),
        declared.composed.actions,
        doing="casting",
        subject=" ".join((spell.spirit, spell.form, *spell.shapes)),
        ends_turn=declared.on_an_enemy,
    )


def use(view: Play, ask: Ask) -> Deed:
    plan, stamina = using.plan(view, ask)
    return Deed(plan, stamina=stamina)


CAST: Action = deed(
    "cast", "Cast", cast, "main", "Z2", lambda p: p.fight.running and casting.is_mage(p)
)
USE: Action = deed(
    "use", "Use an item", use, "more", "E4", lambda p: p.fight.running and gear.has_any(p)
)
