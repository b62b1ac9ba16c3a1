"""The party's XP in sums and over time, for the audit desk."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, Sum

from campaigns.models import Campaign
from campaigns.rulebook import game_of
from characters import namesakes
from characters.models import Character

# A refund lessens what was spent, and any other reversal what was earned.
_SPENDING = Q(kind="purchase") | Q(reverses__kind="purchase")
WIDTH, HEIGHT = 640, 220


@dataclass(frozen=True)
class Sums:
    earned: int = 0
    spent: int = 0

    @property
    def left(self) -> int:
        return self.earned - self.spent


@dataclass(frozen=True)
class Row:
    character: Character
    pools: list[tuple[str, Sums]]
    total: Sums
    name: str = ""
    """Told apart from any namesake's."""


@dataclass(frozen=True)
class Chart:
    lines: list[tuple[str, int, str]]
    """Each character's name, XP earned in all, and SVG path."""
    ticks: list[tuple[int, int]]
    """Each gridline's height and value."""
    start: datetime
    end: datetime


def rows(campaign: Campaign) -> list[Row]:
    totals = campaign.xp_entries.values("character", "pool").annotate(
        left=Sum("amount"), spent=-Sum("amount", filter=_SPENDING, default=0)
    )
    sums = {(t["character"], t["pool"]): Sums(t["left"] + t["spent"], t["spent"]) for t in totals}
    found, names = [], namesakes.approved(campaign)
    for character in campaign.characters.approved():
        pools = [(pool, sums.get((character.pk, pool), Sums())) for pool in game_of(campaign).pools]
        total = Sums(sum(s.earned for _, s in pools), sum(s.spent for _, s in pools))
        found.append(Row(character, pools, total, names[character.key]))
    return found


def chart(campaign: Campaign) -> Chart | None:
    """XP earned so far, by character."""
    earnings = campaign.xp_entries.exclude(_SPENDING).order_by("number")
    entries = list(
        earnings.values_list("character__key", "character__name", "command__created", "amount")
    )
    if not entries:
        return None
    start, end = min(entry[2] for entry in entries), max(entry[2] for entry in entries)
    span = (end - start).total_seconds() or 1
    earned: Counter[str] = Counter()
    # By column of the picture, so that its size does not grow with the ledger.
    points: defaultdict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for character, name, when, amount in entries:
        earned[character] += amount
        points[character, name][round((when - start).total_seconds() / span * (WIDTH - 20))] = (
            earned[character]
        )
    step = max(-(-max(max(line.values()) for line in points.values()) // 4), 1)

    def height(value: int) -> int:
        return round(HEIGHT - value * HEIGHT / (4 * step))

    names = namesakes.approved(campaign)
    lines = [
        (
            names.get(character, name),
            earned[character],
            f"M0 {HEIGHT}" + "".join(f"H{x}V{height(v)}" for x, v in line.items()) + f"H{WIDTH}",
        )
        for (character, name), line in points.items()
    ]
    return Chart(sorted(lines), [(height(n * step), n * step) for n in range(5)], start, end)
