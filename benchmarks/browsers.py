"""What a page's scripts do, over plain sockets, so that measuring costs the machine little."""

import gzip
import json
import queue
import re
import socket
import statistics
import threading
import time
import uuid
from http.client import HTTPConnection
from urllib.parse import urlencode

CSRF = "a" * 32
IDLE_SECONDS = 60


class Browser:
    def __init__(self, port, session):
        self.port, self.connection = port, HTTPConnection("127.0.0.1", port, timeout=60)
        self.cookies = f"sessionid={session}; csrftoken={CSRF}"
        self.used = 0.0

    def fetch(self, path, form=None, *, partial=False, queued=False, page=""):
        """The reply's bytes as they travel."""
        headers = {"Cookie": self.cookies, "Accept-Encoding": "gzip, br"}
        if partial or form:
            headers["HX-Request"] = "true"
        if queued:
            headers["X-Queued"] = "yes"
        if page:
            headers["X-Page"] = page
        if form:
            headers |= {"X-CSRFToken": CSRF, "Content-Type": "application/x-www-form-urlencoded"}
        body = form and urlencode({"once": uuid.uuid4().hex, **form}).encode()
        # The server closes a connection that is left idle, and a browser opens another.
        if time.monotonic() - self.used > IDLE_SECONDS:
            self.connection.close()
        self.used = time.monotonic()
        self.connection.request("POST" if form else "GET", path, body, headers)
        reply = self.connection.getresponse()
        content, self.encoding = reply.read(), reply.getheader("Content-Encoding")
        if reply.status != 200:
            raise RuntimeError(f"{path} answered {reply.status}: {text(content)[:400]}")
        return content

    def timed(self, path, form=None):
        start = time.perf_counter()
        self.fetch(path, form)
        return time.perf_counter() - start

    def seen(self, fight):
        return seen_in(self.fetch(fight, partial=True))

    def listen(self, page):
        stream = socket.create_connection(("127.0.0.1", self.port))
        request = f"GET {page}stream/ HTTP/1.1\r\nHost: localhost\r\nCookie: {self.cookies}\r\n\r\n"
        stream.sendall(request.encode())
        heard = b""
        while not heard.endswith(b"changed\n\n\r\n"):
            heard += (more := stream.recv(4096))
            if not more:
                raise RuntimeError("A stream was refused.")
        return stream


class Viewer(threading.Thread):
    """An open encounter page. It puts together what its stream sends, or asks if it is told to."""

    def __init__(self, port, session, world):
        super().__init__(daemon=True)
        self.browser, self.fight, self.drawn = Browser(port, session), world["fight"], queue.Queue()
        self.seen, self.stream = self.browser.seen(self.fight), self.browser.listen(self.fight)
        self.shown, self.is_open = {self.seen}, True
        self.start()

    def run(self):
        try:
            self._follow()
            # The server ends a stream after half an hour.
            while self.is_open:
                self.stream = self.browser.listen(self.fight)
                self._ask()
                self._follow()
        except (OSError, RuntimeError) as error:
            self.drawn.put((None, error))

    def _follow(self):
        lines = []
        for event, data in events(self.stream):
            if event == "page":
                parts = (
                    [part] if isinstance(part, str) else lines[part[0] : sum(part)]
                    for part in json.loads(data)
                )
                lines = [line for part in parts for line in part]
                self.show("\n".join(lines).encode())
            elif data == "changed":
                self._ask()

    def _ask(self):
        self.show(self.browser.fetch(self.fight, partial=True, queued=True))

    def close(self):
        self.is_open = False
        self.stream.shutdown(socket.SHUT_RDWR)

    def show(self, content):
        self.drawn.put((time.perf_counter(), content))

    def caught_up(self):
        """When the page showed a step that it had not shown before."""
        while self.seen in self.shown:
            when, content = self.drawn.get(timeout=60)
            if when is None:
                raise content
            self.seen = seen_in(content)
        self.shown.add(self.seen)
        return when

    def showed(self, step):
        """When the page came to this step, whatever it left out on the way."""
        while self.seen != step:
            when = self.caught_up()
        return when


class Table:
    """Six viewers: the GM, the player who acts, and four others."""

    def __init__(self, port, world):
        self.world, self.viewers = world, [Viewer(port, each, world) for each in world["sessions"]]
        self.gm, self.player = (Browser(port, each) for each in world["sessions"][:2])

    def attack(self):
        return self._act(self.player, self.viewers[1], "act/", self.world["attack"])

    def undo(self):
        return self._act(self.gm, self.viewers[0], "undo/", {})

    def _act(self, browser, page, path, form):
        """Seconds until the reply, with the actor's page, and until each viewer has theirs."""
        start, fight = time.perf_counter(), self.world["fight"]
        page.show(browser.fetch(fight + path, {**form, "seen": page.seen}, page=fight))
        reply = time.perf_counter() - start
        return reply, [viewer.caught_up() - start for viewer in self.viewers]

    def rush(self, seconds):
        """Steps as fast as they are answered, with no wait for the viewers. Returns the last."""
        fight, seen, end = self.world["fight"], self.viewers[0].seen, time.perf_counter() + seconds
        while time.perf_counter() < end:
            attack = {**self.world["attack"], "seen": seen}
            seen = seen_in(self.player.fetch(f"{fight}act/", attack, page=fight))
            seen = seen_in(self.gm.fetch(f"{fight}undo/", {"seen": seen}, page=fight))
        return seen

    def close(self):
        for viewer in self.viewers:
            viewer.close()


def events(stream):
    """Each message of a stream whose greeting has been read. One HTTP chunk holds whole ones."""
    reader = stream.makefile("rb")
    while (size := reader.readline().strip()) not in (b"", b"0"):
        for message in reader.read(int(size, 16) + 2).decode().strip().split("\n\n"):
            fields = dict(line.split(": ", 1) for line in message.split("\n"))
            yield fields.get("event"), fields["data"]


def text(content):
    return (gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content).decode()


def seen_in(content):
    return re.search(r'name="seen" value="(\w*)"', text(content))[1]


def p95(times):
    return statistics.quantiles(times, n=20)[-1]
