"""Proving each sheet and ledger from their own history."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Max, Prefetch

from campaigns.models import Campaign, Command
from campaigns.rulebook import game_of
from campaigns.services.feed import Events
from characters import namesakes, sheets
from characters.models import Character, SheetChange, XPEntry
from rules import storage
from rules.events import Award
from rules.storage import Change
from rules.system import AnyGame, optional
from rules.words import count, signed


@dataclass(frozen=True)
class Finding:
    text: str
    entry: XPEntry | None = None


@dataclass(frozen=True)
class Report:
    name: str
    entries: int
    changes: int
    findings: list[Finding]


def audit(campaign: Campaign) -> list[Report]:
    game = game_of(campaign)
    entries = XPEntry.objects.select_related("command__feed_entry", "reverses", "claim")
    changes = SheetChange.objects.filter(part=SheetChange.Part.SHEET).select_related("command")
    characters = (
        campaign.characters.approved()
        .with_sheets()
        .prefetch_related(
            Prefetch("xp_entries", entries.order_by("number")),
            Prefetch("changes", changes.order_by("id")),
        )
    )
    names = namesakes.names(characters)
    reports = [_report(game, character, names[character.key]) for character in characters]
    if findings := [*_gaps(campaign), *_lost_ending(campaign), *_strays(campaign)]:
        reports.append(Report("The whole ledger", campaign.xp_entries.count(), 0, findings))
    return reports


def _gaps(campaign: Campaign) -> Iterator[Finding]:
    numbers = set(campaign.xp_entries.values_list("number", flat=True))
    if missing := max(numbers, default=0) - len(numbers):
        yield Finding(f"The ledger’s numbering shows {count(missing, 'entry', 'entries')} missing.")


def _lost_ending(campaign: Campaign) -> Iterator[Finding]:
    """Deleting the newest entries leaves no gap, but the log still tells of them."""
    last = campaign.xp_entries.aggregate(last=Max("command__sequence"))["last"] or 0
    since = campaign.commands.filter(sequence__gt=last).select_related("feed_entry")
    for command in since.order_by("sequence").iterator():
        events = _events(command)
        if command.kind == Command.Kind.REVERSAL or any(_paid(events)):
            told = events[0].text if events else "Something"
            yield Finding(f"“{told}” is in the log, but its XP is not in the ledger.")


def _strays(campaign: Campaign) -> Iterator[Finding]:
    for entry in campaign.xp_entries.exclude(character__in=campaign.characters.approved()):
        yield Finding(f"“{entry.reason}” belongs to no approved character.", entry)


def _report(game: AnyGame, character: Character, name: str) -> Report:
    entries, changes = [*character.xp_entries.all()], [*character.changes.all()]
    findings = [*_balances(game, entries), *_amounts(game, character, entries)]
    try:
        findings.extend(_rebuild(game, character, entries, changes))
    except sheets.DAMAGE:
        findings.append(Finding("The sheet or its history is damaged, and cannot be read."))
    return Report(name, len(entries), len(changes), findings)


def _balances(game: AnyGame, entries: Sequence[XPEntry]) -> Iterator[Finding]:
    sums: Counter[str] = Counter()
    stored: Counter[str] = Counter()
    for entry in entries:
        # From the last stored balance, so that one bad entry is named once and not for ever.
        if entry.balance != (expected := stored[entry.pool] + entry.amount):
            text = f"“{entry.reason}” shows a balance of {entry.balance}; it should be {expected}."
            yield Finding(text, entry)
        sums[entry.pool] += entry.amount
        stored[entry.pool] = entry.balance
    for pool, total in sums.items():
        if pool not in game.pools:
            yield Finding(f"Some entries are for “{pool}”, which this game does not have.")
        elif total < 0:
            yield Finding(f"A debt of {game.xp(-total, pool)}.")


def _amounts(game: AnyGame, character: Character, entries: Sequence[XPEntry]) -> Iterator[Finding]:
    """Each amount against what it came from: a price, a reversed entry, an award or a roll."""
    rolled = defaultdict(list)
    for entry in entries:
        due = entry.amount
        if entry.kind == XPEntry.Kind.PURCHASE:
            try:
                price = game.price(entry.bought, entry.basis or {})
            except sheets.DAMAGE:
                yield Finding(f"“{entry.reason}” has lost the grounds for its price.", entry)
                continue
            if price != -entry.amount:
                text = f"Wrong price: “{entry.reason}” costs {price} {game.xp_name}"
                yield Finding(f"{text}, but {-entry.amount} was paid.", entry)
        elif entry.reverses:
            due = -entry.reverses.amount
        elif claim := getattr(entry, "claim", None):
            due = claim.amount
        elif entry.kind == XPEntry.Kind.AWARD:
            due = _earned(entry.command, character, entry.pool)
        else:
            rolled[entry.command, entry.pool].append(entry)
        if due != entry.amount:
            yield Finding(
                f"“{entry.reason}” is {signed(entry.amount)} {game.xp_name}, not {signed(due)}.",
                entry,
            )
    for (command, pool), paid in rolled.items():
        total, earned = sum(each.amount for each in paid), _earned(command, character, pool)
        if total != earned:
            yield Finding(
                f"“{paid[0].reason}” paid {total} XP, but the roll earned {earned}.", paid[0]
            )


def _events(command: Command) -> Events:
    """None where the log is missing or damaged, so that it vouches for nothing."""
    told = getattr(command, "feed_entry", None)
    try:
        return storage.load(Events, told.events) if told and told.events else ()
    except sheets.DAMAGE:
        return ()


def _paid(events: Events) -> Iterator[Award]:
    return (award for event in events for award in event.awards if award.at_once)


def _earned(command: Command, character: Character, pool: str) -> int:
    awards = _paid(_events(command))
    return sum(each.amount for each in awards if (each.actor, each.pool) == (character.key, pool))


def _rebuild(
    game: AnyGame, character: Character, entries: Sequence[XPEntry], changes: Sequence[SheetChange]
) -> Iterator[Finding]:
    """From the approved sheet, through every recorded change, to the sheet as it stands."""
    assert character.approved_sheet is not None
    sheet = storage.normalised(game.sheet_type, character.approved_sheet)
    purchases = {each.command_id: each for each in entries if each.kind == XPEntry.Kind.PURCHASE}
    for command, group in groupby(changes, lambda change: change.command):
        made = [change for row in group for change in sheets.changes_of(game, row)]
        if purchase := purchases.pop(command.pk, None):
            yield from _purchase(game, storage.load(game.sheet_type, sheet), purchase, made)
        elif command.kind == Command.Kind.PURCHASE:
            label, value = game.describe_field(made[0].path, made[0].after)
            yield Finding(f"{label} became {value} by a purchase that is not in the ledger.")
        for change in made:
            if (rebuilt := storage.read(sheet["data"], change.path)) != change.before:
                label, expected = game.describe_field(change.path, rebuilt)
                _, found = game.describe_field(change.path, change.before)
                yield Finding(f"{label} went from {expected} to {found} with no record of it.")
            sheet = {**sheet, "data": storage.written(sheet["data"], change.path, change.after)}
    for purchase in purchases.values():
        yield Finding(
            f"“{purchase.reason}” was paid for, but changed nothing on the sheet.", purchase
        )
    for path, rebuilt, stored in storage.changes(sheet["data"], sheets.current(game, character)):
        label, expected = game.describe_field(path, rebuilt)
        _, found = game.describe_field(path, stored)
        if found == expected:
            yield Finding(f"{label}: {found} has other numbers than its history gives it.")
        else:
            yield Finding(f"{label}: the sheet says {found}, but its history gives {expected}.")


def _purchase(
    game: AnyGame, sheet: object, entry: XPEntry, made: list[Change]
) -> Iterator[Finding]:
    advance = next((each for each in game.advances(sheet) if each.key == entry.bought), None)
    # The catalogue may have dropped or moved it since, and then its recorded price must do.
    if advance is None or advance.pool != entry.pool:
        return
    if advance.basis != entry.basis:
        text = f"Wrong price: by the sheet as it stood, “{entry.reason}” was {advance.label}"
        yield Finding(f"{text}, for {advance.cost} {game.xp_name}.", entry)
    before, after = (
        storage.dump(game.sheet_type, s)["data"] for s in (sheet, game.advance(sheet, entry.bought))
    )
    # How far these moved rested on the settings and the catalogue of that day.
    following = optional(game, "following")
    due = {c.path: c.after for c in storage.changes(before, after) if c.path not in following}
    made = [change for change in made if change.path not in following]
    # A catalogue entry's copy is compared by its key alone, since the entry may have been edited.
    if due.keys() != {change.path for change in made} or any(
        change.after != due[change.path] for change in made if not isinstance(change.after, dict)
    ):
        yield Finding(f"“{entry.reason}” changed the sheet by other than what it buys.", entry)
