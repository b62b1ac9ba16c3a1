"""A page as its difference from the last one sent. `static/js/live.js` puts it together."""

import re
from array import array

Part = str | list[int]
"""A new line, or the start and the length of a run of the last page's lines."""

# Deeply indented lines stay with the one above. Comparing each would take a fifth of a page's time.
_BREAK = re.compile(r"\n(?= {0,4}<)")


class Differences:
    def __init__(self) -> None:
        # Hashes, since a thousand open pages would otherwise be kept whole.
        self.sent = array("q")

    def of(self, html: str) -> list[Part]:
        lines = _BREAK.split(html)
        old, self.sent = self.sent, array("q", map(hash, lines))
        places = {line: number for number, line in enumerate(old)}
        parts: list[Part] = []
        run, following = [0, 0], len(old)
        for line, key in zip(lines, self.sent, strict=True):
            if following < len(old) and old[following] == key:
                run[1] += 1
                following += 1
            elif key in places:
                parts.append(run := [places[key], 1])
                following = places[key] + 1
            else:
                parts.append(line)
                following = len(old)
        return parts
