"""A weapon with Template attacks everyone in a cone toward its target (E4, M10)."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from rules.effects import landing, outlook
from rules.engine import Ask, Chance, Option
from rules.engine.actions import Prospect
from rules.grid.areas import Cone
from rules.wolves.combat import hitting
from rules.wolves.combat.hitting import Swing
from rules.wolves.stance import Plan, Play


def has_template(play: Play, swing: Swing) -> bool:
    weapon, shot = hitting.weapon_of(play, swing.attacker, swing.weapon)
    return "template" in weapon.qualities + (shot.qualities if shot else ())


def ask_others(view: Play, ask: Ask, swing: Swing, name: str = "caught") -> Swing:
    """Without a map, those who are caught beside the target are ticked."""
    if not has_template(view, swing) or _cone(view, swing):
        return swing
    options = (
        Option(each.key, view.name(each.key), each.key)
        for each in view.fight.combatants
        if each.key not in (swing.attacker, swing.defender) and each.out != "fled"
        if view.game.is_alive(view.sheet(each.key))
    )
    return replace(swing, also=tuple(ask.many(name, "Also in the cone", options)))


def spread(play: Play, swing: Swing) -> list[Swing]:
    """One swing for each who is caught, in turn order."""
    if swing.quality or not has_template(play, swing):
        return [swing]
    cone = _cone(play, swing)
    keys = {swing.defender, *(landing.within(play, cone, swing.attacker) if cone else swing.also)}
    return [replace(swing, defender=key) for key in play.fight.keys if key in keys]


def shown(view: Play, plan: Plan, swing: Swing) -> Plan:
    if not has_template(view, swing):
        return plan
    others = [each for each in spread(view, swing) if each.defender != swing.defender]
    friends = [s.defender for s in others if outlook.warning(view, s.defender)]

    def prospects() -> Iterator[Prospect]:
        for each in others:
            key, outcomes = each.defender, hitting.aim(view, each).outcomes()
            hurt = sum(chance for (_, damage), chance in outcomes.items() if damage)
            odds = (Chance("to hurt", Fraction(hurt)),) if view.shows_odds_against(key) else ()
            yield Prospect(
                key, f"{view.name(key)}, also in the cone", odds, outlook.warning(view, key)
            )

    return replace(
        plan,
        note=f"One shot attacks everyone in the cone. {plan.note}".strip(),
        button=f"{plan.button}, and catch a friend" if friends else plan.button,
        area=lambda: outlook.known(view, _cone(view, swing) or ()),
        prospects=prospects,
    )


def _cone(play: Play, swing: Swing) -> Cone | None:
    ground, start = play.ground, play.combatant(swing.attacker).place
    squares = play.combatant(swing.defender).squares
    if not (ground and start and squares):
        return None
    toward = min(squares, key=lambda square: ground.distance(start, square))
    return landing.cone(play, swing.attacker, toward, hitting.extent(play, swing))
