import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "winterwynd.settings")
django.setup(set_prefix=False)

# These need the apps to be loaded.
from campaigns.live.page_queue import PageQueue  # noqa: E402
from campaigns.live.pushing import Pusher  # noqa: E402
from campaigns.live.stream import Streams  # noqa: E402
from winterwynd.server import assets, background, handler  # noqa: E402
from winterwynd.server.sizes import SizeLimit  # noqa: E402

threads = handler.Threads()
django_application = handler.Handler(threads)
queue = PageQueue(django_application)
pages = SizeLimit(Streams(queue, background.running, Pusher(queue.turn, threads.run).add))
application = assets.served(pages)
