import re
import signal
import socket
import subprocess

import pytest

from tests.server import COMMAND, Visitor, environment, run


def one_line(result):
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


def test_a_fresh_install_from_its_first_account_to_a_forgotten_password(serve, database_url):
    server = serve(from_nothing=True, WINTERWYND_DEBUG="1", WINTERWYND_OPEN_SIGNUP="yes")
    with Visitor(server.url) as visitor:
        home = visitor.sign_up(server.first_account_link, "Keeper")
        assert visitor.get(server.first_account_link).status_code == 404
        assert visitor.get("/sign-up/").status_code == 200
        files = re.findall(r'"(/static/[^"]+)"', home.text)
        assert any("htmx" in path for path in files)
        for path in [*files, "/static/admin/css/base.css"]:
            assert visitor.get(path).status_code == 200, path
        assert "DEBUG" not in visitor.get("/nowhere/").text

    def reset(name):
        return run("reset-password", name, "--data", server.data, DATABASE_URL=database_url)

    assert one_line(reset("Kepper")) == "No account is named “Kepper”. There are: Keeper."
    link = reset("keeper").stdout.split()[-1]
    assert link.startswith(f"{server.url}/reset/")
    with Visitor(server.url) as visitor:
        new = {"new_password1": "eight thawed ponds", "new_password2": "eight thawed ponds"}
        assert "Your password is set." in visitor.send_form(visitor.get(link).url, **new).text


def test_a_taken_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = one_line(run("serve", "--port", port, "--data", tmp_path))
    assert line == f"Port {port} is already in use. Choose another with --port."
    assert not list(tmp_path.glob("*.sqlite3"))


def test_an_unwritable_folder_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    line = one_line(run("serve", "--port", 0, "--data", tmp_path / "file" / "data"))
    assert line.startswith("Cannot write to the data folder")


def test_a_bad_database_url_gets_one_line_without_its_password(tmp_path):
    def refusal(url):
        return one_line(run("serve", "--port", 0, "--data", tmp_path, DATABASE_URL=url))

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        unreachable = refusal(f"postgres://me:sesame@127.0.0.1:{deaf.getsockname()[1]}/games")
    assert unreachable.startswith("Cannot use the database: ")
    assert "sesame" not in unreachable
    assert refusal("sesame") == "DATABASE_URL must look like postgres://user:password@host/name."


@pytest.fixture
def demo(tmp_path):
    """Starts `serve --demo` with no --data, stopping the one before. Returns what it printed."""
    running = []
    changes = {
        "HOME": str(tmp_path / "home"),
        "XDG_DATA_HOME": str(tmp_path / "home"),
        "WINTERWYND_DATA": str(tmp_path / "real"),
        "DATABASE_URL": "not a database",
    }

    def stop():
        while running:
            process = running.pop()
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=20)

    def start():
        stop()
        command = [*COMMAND, "serve", "--demo", "--port", "0"]
        running.append(
            subprocess.Popen(command, env=environment(**changes), stdout=subprocess.PIPE, text=True)
        )
        output = ""
        while "Ctrl-C" not in output:
            line = running[0].stdout.readline()
            assert line, "The server did not start."
            output += line
        return output

    yield start
    stop()


@pytest.mark.slow
def test_the_demo_is_added_once_and_keeps_out_of_the_real_data(demo, tmp_path):
    def visit_all(output):
        url = re.search(r"is at (\S+)/", output)[1]
        seats, links = [], []
        for name, role, link in re.findall(r"^(.+) \((GM|player)\): (\S+)$", output, re.MULTILINE):
            with Visitor(url) as visitor:
                home = visitor.get(link).text
            assert f"you are a {role}" in home
            seats.append((name, role, re.findall(r'href="/c/(\w+)/"', home)))
            links.append(link.removeprefix(url))
        return url, seats, links

    _, seats, old_links = visit_all(output := demo())
    assert {role for _, role, _ in seats} == {"GM", "player"}
    assert f"Its data is in {tmp_path.resolve() / 'home'}" in output
    url, seats_again, _ = visit_all(demo())
    assert seats_again == seats
    with Visitor(url) as visitor:
        assert {visitor.get(link).status_code for link in old_links} == {404}
    assert not (tmp_path / "real").exists()
