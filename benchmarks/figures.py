"""Each function measures one or more figures. Times are in seconds."""

import json
import re
import resource
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urljoin

import brotli

from benchmarks.browsers import Browser, Table, p95, text
from tests.server import Server, run

ROUNDS = 40


@contextmanager
def served(*tables, workers=1, database=""):
    """A server of its own, and each of its tables."""
    with tempfile.TemporaryDirectory() as data:
        code = (
            "import json; from winterwynd.server import database; database.bring_up_to_date()\n"
            "from benchmarks import worlds\n"
            f"print(json.dumps([worlds.table(**each) for each in {tables!r}]))"
        )
        made = run(
            "manage", "--data", data, "shell", "-v0", "-c", code, timeout=900, DATABASE_URL=database
        )
        if made.returncode:
            raise RuntimeError(made.stderr)
        server = Server(
            data, ["--workers", str(workers)], {"DATABASE_URL": database}, "benchmarks.server"
        )
        try:
            yield server.start(), json.loads(made.stdout)
        finally:
            server.stop()
        if server.errors():
            raise RuntimeError(server.errors())


def play(*tables, pages=lambda world: {}):
    """Turn by turn across the tables, so that a slow moment of the machine falls on all alike."""
    times = [defaultdict(list) for _ in tables]
    for number in range(-5, ROUNDS):
        for table, found in zip(tables, times, strict=True):
            reply, drawn = table.attack()
            table.undo()
            world = table.world
            now = {
                "floor": table.player.timed("/floor/"),
                "attack": reply,
                "second_viewer": min(drawn[:1] + drawn[2:]),
                "own page": drawn[1],
                "all_viewers": max(drawn),
                "encounter": table.player.timed(world["fight"]),
                "encounter, GM": table.gm.timed(world["fight"]),
                "sheet": table.player.timed(world["sheet"]),
                **{name: table.gm.timed(path) for name, path in pages(world).items()},
            }
            # The first few rounds fill the caches.
            for name, seconds in now.items() if number >= 0 else ():
                found[name].append(seconds)
    for table in tables:
        table.close()
    return [
        {name: (p95 if name == "all_viewers" else median)(each) for name, each in found.items()}
        for found in times
    ]


def slowest_page(times):
    return max(times[name] for name in ("encounter", "encounter, GM", "sheet"))


def usual_and_big():
    with served({}, {"big": True}) as (server, worlds):
        usual, big = play(*(Table(server.port, world) for world in worlds))
        return (
            usual,
            big,
            weight(Browser(server.port, worlds[0]["sessions"][0]), worlds[0]["fight"]),
        )


def weight(browser, page):
    waiting, sizes = [page], {}
    while waiting:
        if (path := waiting.pop()) not in sizes:
            content = browser.fetch(path)
            sizes[path] = len(content)
            content = brotli.decompress(content) if browser.encoding == "br" else content
            # What a script imports only when it is needed is not part of loading the page.
            links = re.findall(r'(?<!import\()"(/static/[^"]+|\./\w+\.js)"', text(content))
            waiting += [urljoin(path, link) for link in links]
    return sum(sizes.values())


def short_and_long():
    def pages(world):
        return {"table": world["table"], "ledger": "/admin/characters/xpentry/"}

    with (
        served({"entries": 100, "steps": 30}) as (one, (short,)),
        served({"entries": 50_000, "steps": 2000}) as (other, (long,)),
    ):
        return play(Table(one.port, short), Table(other.port, long), pages=pages)


def small_and_large_journal(pages=2000, databases=("", "")):
    """Each has a server and a database of its own, so that the small one's indexes are small."""
    sizes = [{"pages": each, "posts": 10 * each, "lines": 1} for each in (20, pages)]
    with (
        served(sizes[0], database=databases[0]) as small,
        served(sizes[1], database=databases[1]) as large,
    ):
        visits = [
            (size, f"{name}{who}", Browser(server.port, session), path)
            for size, (server, (world,)) in enumerate([small, large])
            for who, session in zip([", GM", ""], world["sessions"], strict=False)
            for name, path in world["journal"].items()
        ]
        visits.sort(key=lambda visit: visit[1])
        times = [defaultdict(list), defaultdict(list)]
        for _ in range(5 + ROUNDS):
            for size, name, browser, path in visits:
                times[size][name].append(browser.timed(path))
    return [{name: median(each[5:]) for name, each in found.items()} for found in times]


def many_tables(number, database="", *, every=10, rounds=6):
    """From a click until all six have drawn it. Attacks and undos alternate."""

    def keep_playing(place, table):
        for turn in range(rounds):
            time.sleep(max(start + (turn + place / number) * every - time.perf_counter(), 0))
            yield max((table.undo if turn % 2 else table.attack)()[1])

    with served(*[{"lines": 15}] * number, workers=2, database=database) as (server, worlds):
        tables = [Table(server.port, world) for world in worlds]
        start = time.perf_counter()
        with ThreadPoolExecutor(number) as pool:
            played = list(pool.map(lambda pair: list(keep_playing(*pair)), enumerate(tables)))
        for table in tables:
            table.close()
    return p95([seconds for each in played for seconds in each])


def catching_up(number=30, seconds=20):
    """From the end of a rush at every table until the last viewer has the newest step."""
    with served(*[{"lines": 15}] * number, workers=2) as (server, worlds):
        tables = [Table(server.port, world) for world in worlds]
        with ThreadPoolExecutor(number) as pool:
            steps = list(pool.map(lambda table: table.rush(seconds), tables))
        end = time.perf_counter()
        last = max(
            viewer.showed(step)
            for table, step in zip(tables, steps, strict=True)
            for viewer in table.viewers
        )
        for table in tables:
            table.close()
    return last - end


def idle(viewers=1000):
    """The server's resident megabytes and its threads, as Linux counts them."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with served({}) as (server, (world,)):
        browsers = [Browser(server.port, session) for session in world["sessions"]]
        for browser in browsers:
            browser.fetch(world["fight"])
        streams = [browsers[number % 6].listen(world["fight"]) for number in range(viewers)]
        time.sleep(2)
        found = _status(server, "VmRSS") / 1024, _status(server, "Threads")
        for stream in streams:
            stream.close()
    return found


def soak(steps=6000):
    """The server's resident megabytes after each tenth of a long run at one table."""
    sizes = []
    with served({}) as (server, (world,)):
        table = Table(server.port, world)
        for _ in range(10):
            for _ in range(steps // 20):
                table.attack()
                table.undo()
            sizes.append(_status(server, "VmRSS") / 1024)
        table.close()
    return sizes


def first_forecast():
    """Five characters against ten foes, with the forecast's processes yet to start."""
    with served({"bandits": 9, "lines": 0}) as (server, (world,)):
        gm = Browser(server.port, world["sessions"][0])
        gm.fetch(f"{world['fight']}forecast/")
        start = time.perf_counter()
        answer = text(gm.fetch(f"{world['fight']}forecast/?so_far=", partial=True))
        seconds = time.perf_counter() - start
    if "figures-row" not in answer:
        raise RuntimeError("The forecast gave no figures.")
    return seconds


def _status(server, name):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(rf"{name}:\s*(\d+)", status)[1])
