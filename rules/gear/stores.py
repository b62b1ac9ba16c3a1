"""Shops, hoards and those who can be paid. They are in a state only for the actions on them."""

from dataclasses import dataclass
from typing import Any, TypeVar

from rules.engine import Actor, AnyPlay
from rules.refusal import Refusal

GENERAL = "general"
"""The key of the shop that sells the whole catalogue."""


@dataclass(frozen=True)
class Store(Actor[Any]):
    """Like the party's stash, it is nobody's character. Its name may be a secret."""

    stash: bool = True


@dataclass(frozen=True)
class Shop(Store):
    is_known: bool = True
    """Whether every player may be told its name."""


@dataclass(frozen=True)
class Hoard(Store):
    """Loot that the GM has prepared."""


@dataclass(frozen=True)
class Payee(Store):
    """A person of the journal whom the payer knows of."""

    told_as: str = ""
    """What those who read the scene may be told that they are called."""
    purse: str = ""
    """The key of their own sheet, if they have one."""


K = TypeVar("K", bound=Store)


def of_kind(view: AnyPlay, kind: type[K]) -> dict[str, K]:
    return {key: each for key, each in view.state.actors.items() if isinstance(each, kind)}


def general_shop(sheet: Any) -> Shop:
    return Shop("The general shop", sheet)


def shops(view: AnyPlay) -> dict[str, Shop]:
    """A state that lacks the general shop has it open."""
    return {GENERAL: general_shop(view.game.empty_sheet())} | of_kind(view, Shop)


def at(key: str, shop: Shop) -> str:
    """Where something happens, for a line that any player may read."""
    return f" at {shop.name}" if shop.is_known and key != GENERAL else ""


def is_party_stash(actor: Actor[Any]) -> bool:
    return actor.stash and not isinstance(actor, Store)


def party_stash(view: AnyPlay) -> str:
    for key, actor in view.state.actors.items():
        if is_party_stash(actor):
            return key
    raise Refusal("The party has no stash.")
