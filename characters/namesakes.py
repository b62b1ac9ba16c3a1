"""Telling players' characters of one name apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from campaigns.models import Campaign
from campaigns.web import page_cache
from characters.models import Character


def names(characters: Iterable[Character]) -> dict[str, str]:
    """By key. Those who share a name get their player's too and, if that is shared, a number."""
    found, by_name = {}, defaultdict(list)
    for each in characters:
        found[each.key] = str(each)
        if each.kind == Character.Kind.PLAYER and each.name:
            by_name[each.name.casefold()].append(each)
    for namesakes in (group for group in by_name.values() if len(group) > 1):
        players = {each.key: each.player.name if each.player else "no player" for each in namesakes}
        so_far: Counter[str] = Counter()
        for key, player in sorted(players.items()):
            so_far[player] += 1
            shared = list(players.values()).count(player) > 1
            found[key] += f" ({player} {so_far[player]})" if shared else f" ({player})"
    return found


def approved(campaign: Campaign) -> dict[str, str]:
    """The `names` of all who have a ledger, read once for all pages."""
    rows = campaign.characters.approved().select_related("player")
    return page_cache.get_or_set(campaign, "approved names", lambda: names(rows))


def name_in(campaign: Campaign, character: Character) -> str:
    return approved(campaign).get(character.key, str(character))
