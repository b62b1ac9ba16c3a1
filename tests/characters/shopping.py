"""Shops and hoards for tests, made through the real services."""

from characters.services import stores
from tests.journal.writing import write


def shop(cast, title, things, *, revealed=True, **terms):
    """The page of a place, and the row of its shop, which is open."""
    page = write(cast.gm, title, kind="place", revealed=revealed)
    row = stores.make_shop(cast.gm, page)
    cast.for_party("add_wares", shop=row.key, things=things, **terms)
    cast.for_party("open_shop", shop=row.key)
    return page, row


def hoard(cast, name, money, *things):
    row = stores.make_hoard(cast.gm, name)
    cast.for_party("set_hoard_money", hoard=row.key, money=str(money))
    for thing in things:
        cast.for_party("add_to_hoard", hoard=row.key, **thing)
    return row
