"""Paying and buying in words: "pay 5 to the ferryman for the crossing", "buy 2 rope at Varrow"."""

import re
from collections.abc import Mapping

from rules.engine import AnyPlay
from rules.gear import shopping, stores
from rules.gear.stores import GENERAL, Payee
from rules.refusal import Refusal
from rules.words import suggestion

_PAY = re.compile(r"([0-9]{1,9})(?: (?!to |for )\S+)?(?: to (.+?))? for (.+)", re.IGNORECASE)
_BUY = re.compile(r"(?:([0-9]{1,5}) )?(.+?)(?: at (.+))?", re.IGNORECASE)


def read(view: AnyPlay, action: str, text: str) -> dict[str, str]:
    """The inputs of the action "pay" or "buy", from the words after that verb."""
    return (_pay if action == "pay" else _buy)(view, " ".join(text.split()))


def _pay(view: AnyPlay, text: str) -> dict[str, str]:
    if not (found := _PAY.fullmatch(text)):
        raise Refusal("Say how much and what for, such as /pay 5 for a room.")
    amount, whom, why = found.groups()
    payees = {key: each.name for key, each in stores.of_kind(view, Payee).items()}
    try:
        payee = _named(whom, payees) if whom else "nobody"
    except Refusal as refusal:
        advice = f"To pay anyone else, leave out “to {whom[:40]}”. For a companion, use Give."
        raise Refusal(f"{refusal} {advice}") from None
    return {"amount": amount, "why": why, "to": payee}


def _buy(view: AnyPlay, text: str) -> dict[str, str]:
    if not (found := _BUY.fullmatch(text)):
        raise Refusal("Say what to buy, such as /buy rope.")
    number, what, where = found.groups()
    shops = {key: each.name for key, each in stores.shops(view).items() if not each.sheet.closed}
    shop = _named(where, shops) if where else GENERAL
    if shop not in shops:
        raise Refusal("The general shop is closed. Say where, such as /buy rope at the market.")
    things = {each.key: each.thing for each in shopping.listings(view, shop) if each.price}
    key = _named(what, {key: thing.name for key, thing in things.items()})
    args = {"shop": shop, "thing": key}
    if number and things[key].stacks:
        # "20 arrows" is two bundles of ten.
        args["number"] = str(-(-int(number) // things[key].bought_at_once))
    elif number and int(number) != 1:
        raise Refusal(f"Buy one {things[key].name} at a time.")
    return args


def _named(said: str, names: Mapping[str, str]) -> str:
    keys = [key for key, name in names.items() if _plain(name) == _plain(said)]
    if len(keys) > 1:
        raise Refusal(f"“{said[:40]}” names more than one. Use the form instead.")
    if not keys:
        raise Refusal(f"“{said[:40]}” means nothing here. {suggestion(said, names.values())}")
    return keys[0]


def _plain(name: str) -> str:
    return re.sub(r"^(the|an?) |[\W_]", "", name.casefold())
