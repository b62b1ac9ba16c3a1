import logging
import re

_TOKEN = re.compile(
    r"/(first|demo|join|reset|invites|unsubscribe)/[\w/-]{16,}(:[\w-]+/)?(?![\w./-])"
)


class WithoutTokens(logging.Formatter):
    """An error is logged with its path, and some paths are as good as a password."""

    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub(r"/\1/...", super().format(record))
