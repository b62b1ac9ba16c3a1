import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from tests.cast import PASSWORD
from tests.postgres import free_port
from tests.server import Visitor, environment

ROOT = Path(__file__).parents[2]


@pytest.fixture
def manage(tmp_path, database_url):
    variables = environment(
        WINTERWYND_DATA=str(tmp_path), DATABASE_URL=database_url, DJANGO_SUPERUSER_PASSWORD=PASSWORD
    )
    variables.pop("DJANGO_SETTINGS_MODULE", None)
    started = []

    def start(*args):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        command = [sys.executable, "manage.py", *args]
        started.append(subprocess.Popen(command, cwd=ROOT, env=variables, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()


def finished(process):
    output = process.communicate(timeout=120)[0]
    assert process.returncode == 0, output
    return output


def wait_for(visitor):
    for _ in range(600):
        try:
            return visitor.get("/sign-in/")
        except httpx.ConnectError:
            time.sleep(0.1)
    raise TimeoutError("The server did not start.")


@pytest.mark.slow
def test_a_django_developers_first_steps(manage):
    assert "no issues" in finished(manage("check"))
    finished(manage("migrate"))
    finished(manage("createsuperuser", "--no-input", "--username=Dev", "--email=dev@example.org"))
    port = free_port()
    manage("runserver", "--noreload", f"127.0.0.1:{port}")
    with Visitor(f"http://127.0.0.1:{port}") as visitor:
        wait_for(visitor)
        visitor.send_form("/sign-in/", username="dev", password=PASSWORD)
        assert visitor.get("/admin/campaigns/user/").url.path == "/admin/campaigns/user/"
        assert visitor.get("/static/css/base.css").status_code == 200
        table = visitor.send_form("/new/?game=wolves", name="Frost", hit_test="challenge")
        assert visitor.get(f"{table.url}stream/").text == "data: poll\n\n"


def test_the_test_command_runs_pytest(manage):
    assert "1 passed" in finished(manage("test", "tests/campaigns/test_stream.py"))
