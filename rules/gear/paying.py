"""Paying for what is no item, such as a room or a bribe (P1)."""

import re

from rules.engine import AnyPlay, Ask, Audience, Option, Plan
from rules.gear import stores
from rules.gear.asking import living
from rules.gear.stores import Payee
from rules.refusal import Refusal


def pay(view: AnyPlay, ask: Ask) -> Plan[AnyPlay]:
    sheet, book = living(view), view.book
    if sheet.money < 1:
        raise Refusal(f"{view.name(view.actor)} has no {book.money}.")
    amount = ask.number("amount", "How much", 1, sheet.money)
    why = ask.text("why", "What for", required=True, limit=150, help="Such as “a room”.")
    payee, audience = _ask_payee(view, ask), _ask_audience(view, ask)
    money, whom = book.amount(amount), ""
    if payee:
        # A player who keeps it private tells only the GM, who knows everyone.
        whom = f" to {payee.name if audience == 'private' and not view.by_gm else payee.told_as}"

    def run(play: AnyPlay) -> None:
        play.change_sheet(play.actor, money=sheet.money - amount)
        if payee and payee.purse:
            play.change_sheet(payee.purse, money=play.sheet(payee.purse).money + amount)
        reason = re.sub(r"(?i)^for ", "", why).rstrip(".")
        play.tell(f"{play.name(play.actor)} pays {money}{whom} for {reason}.", play.actor)

    return Plan(
        run,
        f"Pay {money}{f' to {payee.name}' if payee else ''}",
        f"of your {sheet.money}",
        note="To hand money to a companion, use Give.",
        audience=audience,
        why=f"Paid: {why}",
    )


def _ask_payee(view: AnyPlay, ask: Ask) -> Payee | None:
    options = [Option[Payee | None]("nobody", "Nobody in particular", None)]
    for key, each in stores.of_kind(view, Payee).items():
        if each.purse != view.actor:
            options.append(Option[Payee | None](key, each.name, each))
    return ask.choice("to", "To", options)


def _ask_audience(view: AnyPlay, ask: Ask) -> Audience:
    """Never the GM alone, since the player sees the money go."""
    options: list[Option[Audience]] = [
        Option("table", "Everyone", "table"),
        Option("private", "The player and the GM" if view.by_gm else "Me and the GM", "private"),
    ]
    return ask.choice("audience", "Seen by", options)
