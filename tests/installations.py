"""Assay as an operator runs it: real processes, reached over HTTP. The benchmarks use it too."""

import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import psutil
import psycopg
import pytest

ROOT = Path(__file__).resolve().parent.parent
PASSWORD = "correct horse battery"
AMPLE = 240  # Seconds. Only a failure takes this long, however busy the machine.
_OUR_VARIABLES = (
    "ASSAY_",
    "ANTHROPIC_",
    "OPENAI_",
    "AWS_",
    "DJANGO_",
    "DATABASE_URL",
    "REDIS_URL",
    "EMAIL_",
)
NO_MODELS = {"ASSAY_EMBEDDING_MODEL": "", "ASSAY_ENTAILMENT_MODEL": ""}


def until(condition, seconds=AMPLE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {condition.__code__}"
        time.sleep(0.1)
    return result


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as held:
        return held.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Installation:
    """An ASSAY_HOME and the processes started on it, which end with the `with` block."""

    def __init__(self, folder, *, program=(sys.executable, "-m", "config"), **variables):
        self.folder, self.home, self.program = folder, folder / "home", program
        folder.mkdir(parents=True, exist_ok=True)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_OUR_VARIABLES)}
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed Assay has its bytecode.
        own = {"ASSAY_HOME": self.home, "ASSAY_ADMIN_PASSWORD": PASSWORD, "PYTHONPATH": ROOT}
        self.variables = {k: str(v) for k, v in (inherited | own | variables).items()}
        self.started, self._opened = [], ExitStack()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._opened.close()
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGKILL)
        for process in self.started:
            process.wait()

    def run(self, *arguments, code=0):
        """A command's output, once it has ended as expected."""
        process = self.start(*arguments)
        assert process.wait(AMPLE * 4) == code, process.log.read_text()
        return process.log.read_text()

    def start(self, *arguments):
        log = self.folder / f"{len(self.started)}-{arguments[0]}.log"
        with log.open("wb") as output:
            process = psutil.Popen(
                [*self.program, *map(str, arguments)],
                cwd=self.folder,
                env=self.variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        process.log = log
        self.started.append(process)
        return process

    def serve(self, *options):
        server = self.start("serve", "--port=0", *options)

        def address():
            assert server.poll() is None, server.log.read_text()
            return re.search(r"Assay is at (http\S+)/", server.log.read_text())

        self.url = until(address)[1]
        return server

    def family(self):
        members = []
        for process in self.started:
            with suppress(psutil.NoSuchProcess):
                members += [process, *process.children(True)] if process.poll() is None else []
        return members

    def logs(self):
        return "".join(process.log.read_text() for process in self.started)

    def query(self, sql):
        return self._database.execute(sql).fetchall()

    @cached_property
    def _database(self):
        """Kept open, so that watching a benchmark takes little from its workers."""
        if url := self.variables.get("DATABASE_URL"):
            return self._opened.enter_context(closing(psycopg.connect(url, autocommit=True)))
        return self._opened.enter_context(closing(sqlite3.connect(self.home / "assay.sqlite3", 60)))


class Person:
    """Someone signed in, with a browser's cookies and a token for the API."""

    def __init__(self, url, name="admin", password=PASSWORD):
        self.http = httpx2.Client(base_url=url, timeout=AMPLE, trust_env=False)
        self.http.get("/accounts/login/")
        assert self.post("/accounts/login/", login=name, password=password).status_code == 302
        self.post("/accounts/reauthenticate/", password=password)
        page = self.post("/accounts/tokens/new/", name="A script").text
        self._bearer = {"Authorization": "Bearer " + re.search(r'value="(assay_[^"]+)', page)[1]}

    def post(self, path, *, files=None, **data):
        token = {"X-CSRFToken": self.http.cookies["csrftoken"]}
        return self.http.post(path, data=data, files=files, headers=token)

    def api(self, method, path, **content):
        answer = self.http.request(method, f"/api/v1{path}", headers=self._bearer, **content)
        assert answer.is_success, answer.text
        return answer.json()

    def open_review(self, files):
        """Its path, which is the same on the site and in the API."""
        [review_id] = self.api("POST", "/projects", json={"name": "Invented"})["review_ids"]
        for name, content in files.items():
            self.upload(f"/reviews/{review_id}", name, content)
        return f"/reviews/{review_id}"

    def upload(self, review, name, content):
        sent = {"files": {"file": ("file", content)}, "data": {"name": name}}
        [arrival] = self.api("POST", f"{review}/files", **sent)["files"]
        return arrival

    def start_run(self, review):
        return self.api("POST", f"{review}/runs", json={})["id"]

    def list(self, path):
        return self.api("GET", f"{path}?limit=500")["items"]

    def ended_run(self, review):
        until(lambda: self.list(f"{review}/runs")[0]["status"] != "running")
        return self.list(f"{review}/runs")[0]


class Redis:
    """A server of our own, which keeps nothing."""

    program = shutil.which("redis-server")

    def __init__(self, folder, *, tls=None):
        """`tls` is the paths of a certificate and its key."""
        self._folder, self._port, self._tls = folder, free_port(), tls
        self.url = f"{'rediss' if tls else 'redis'}://127.0.0.1:{self._port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        if self._tls:
            options += ["--port", "0", "--tls-port", str(self._port), "--tls-auth-clients", "no"]
            options += ["--tls-cert-file", self._tls[0], "--tls-key-file", self._tls[1]]
        self._process = subprocess.Popen(
            [self.program, *options], cwd=self._folder, stdout=subprocess.DEVNULL
        )
        until(lambda: listens(self._port))

    def kill(self):
        self._process.kill()
        self._process.wait()


@contextmanager
def new_database(server_url):
    """The address of an empty database on a PostgreSQL server, dropped afterwards."""
    name = f"assay_scratch_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def postgresql_server():
    """Skips the test where there is none."""
    return os.environ.get("CI_DATABASE_URL") or pytest.skip("CI_DATABASE_URL is not set")
