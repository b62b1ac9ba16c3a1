"""The real settings, on a throwaway data folder and never on anyone's DATABASE_URL."""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("WINTERWYND_")]:
    del os.environ[_name]
os.environ["WINTERWYND_DATA"] = _folder = tempfile.mkdtemp(prefix="winterwynd-test-")
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from winterwynd.settings import *  # noqa: E402, F403
from winterwynd.settings import DATA_FOLDER, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads really do race for it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_FOLDER / "test.sqlite3")}
    # So that relying on an order that no query asked for fails every time, not now and then.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA reverse_unordered_selects=ON"
    # Nobody needs this one after a power cut. The real servers that tests start still sync theirs.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RUN_KEY = "a run of the tests"
