import argparse
import json
import sys

from benchmarks import chromium, figures, heavy
from tests import postgres

TARGETS = {
    "attack": 5,
    "page": 5,
    "second_viewer": 8,
    "all_viewers": 25,
    "weight_kb": 70,
    "history": 1.3,
    "journal": 2,
    "big_map": 3,
    "many_tables": 60,
    "idle_mb": 150,
    "worst_neighbour_ms": 2000,
    "worst_mb": 600,
    "forecast_ms": 3000,
    "soak": 1.1,
    "catch_up_ms": 10_000,
    "paint_ms": None,
    # These are for comparing two checkouts in one sitting, so they have no fixed limit.
    **dict.fromkeys(["attack_ms", "second_viewer_ms", "all_viewers_ms", "many_tables_ms"]),
}
HEAVY = ("worst_neighbour_ms", "worst_mb")
APART = (*HEAVY, "journal", "forecast_ms", "soak", "catch_up_ms", "paint_ms")


def tell(title, times):
    said = ", ".join(f"{name} {seconds * 1000:.1f}" for name, seconds in times.items())
    print(f"{title}, in ms: {said}", file=sys.stderr, flush=True)


def measure(wanted, tables, pages):
    found = {}
    if {*wanted} & {*HEAVY}:
        seconds, megabytes = heavy.worst()
        found |= {"worst_neighbour_ms": seconds * 1000, "worst_mb": megabytes}
    if "journal" in wanted:
        found["journal"] = measure_journal(pages)
    if "forecast_ms" in wanted:
        found["forecast_ms"] = figures.first_forecast() * 1000
    if "soak" in wanted:
        sizes = figures.soak()
        print("The soak, in MB:", *map(round, sizes), file=sys.stderr)
        found["soak"] = max(sizes[5:]) / max(sizes[:5])
    if "catch_up_ms" in wanted:
        found["catch_up_ms"] = figures.catching_up() * 1000
    if "paint_ms" in wanted:
        own, other = chromium.click_to_paint()
        tell("From click to paint", {"the attacker": own, "another player": other})
        found["paint_ms"] = other * 1000
    if {*wanted} - {*APART}:
        found |= measure_play(wanted, tables)
    return {name: round(found[name], 2) for name in TARGETS if name in wanted}


def measure_journal(pages):
    times = {"SQLite": figures.small_and_large_journal(pages)}
    if programs := postgres.find_programs():
        with postgres.cluster(programs) as one, postgres.cluster(programs) as other:
            times["PostgreSQL"] = figures.small_and_large_journal(pages, (one.url, other.url))
    else:
        print("PostgreSQL is not installed, so it is left out.", file=sys.stderr)
    for database, (small, large) in times.items():
        tell(f"A small journal on {database}", small)
        tell(f"A large journal on {database}", large)
    return max(large[name] / small[name] for small, large in times.values() for name in small)


def measure_play(wanted, tables):
    usual, big, weight = figures.usual_and_big()
    tell("The table", usual)
    tell("The big map", big)
    floor, page = usual["floor"], figures.slowest_page(usual)
    found = {name: usual[name] / floor for name in ("attack", "second_viewer", "all_viewers")}
    found |= {f"{name}_ms": usual[name] * 1000 for name in found}
    found |= {"page": page / floor, "weight_kb": weight / 1000}
    found["big_map"] = max(big["attack"] / usual["attack"], figures.slowest_page(big) / page)
    if "history" in wanted:
        short, long = figures.short_and_long()
        tell("A short history", short)
        tell("A long history", long)
        compared = ("attack", "encounter", "encounter, GM", "table", "sheet", "ledger")
        found["history"] = max(long[name] / short[name] for name in compared)
    if {"many_tables", "many_tables_ms"} & {*wanted}:
        times = {"SQLite": figures.many_tables(tables)}
        if programs := postgres.find_programs():
            with postgres.cluster(programs, durable=True) as cluster:
                times["PostgreSQL"] = figures.many_tables(tables, cluster.url)
        else:
            print("PostgreSQL is not installed, so it is left out.", file=sys.stderr)
        tell("Many tables", times)
        found["many_tables"] = max(times.values()) / floor
        found["many_tables_ms"] = max(times.values()) * 1000
    if "idle_mb" in wanted:
        found["idle_mb"], threads = figures.idle()
        print(f"With idle viewers the server has {threads} threads.", file=sys.stderr)
    return found


parser = argparse.ArgumentParser("scripts/bench", description="See docs/performance.md.")
parser.add_argument("--json", action="store_true", help="print one object of the figures")
parser.add_argument("--only", nargs="+", choices=TARGETS, default=TARGETS, metavar="FIGURE")
parser.add_argument("--tables", type=int, default=50, help="how many play in many_tables")
parser.add_argument("--pages", type=int, default=2000, help="how many the large journal has")
options = parser.parse_args()
results = measure(options.only, options.tables, options.pages)
if options.json:
    print(json.dumps(results))
else:
    for name, value in results.items():
        limit = TARGETS[name]
        verdict = "" if limit is None else f"{'within' if value <= limit else 'OVER':6} {limit}"
        print(f"{name:20}{value:8} {verdict}")
