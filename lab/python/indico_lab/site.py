"""One running Indico: a temporary folder and the processes that serve from it."""

from __future__ import annotations

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from . import install, thrift
from .profiles import PROFILES
from .store import SOURCES

START_SECONDS = 180
LOGGING = """\
version: 1
root: {level: WARNING, handlers: [file]}
formatters:
  plain: {format: "%(asctime)s %(levelname)s %(name)s %(message)s"}
handlers:
  file: {class: logging.FileHandler, filename: indico.log, formatter: plain}
"""


def _listen() -> socket.socket:
    return socket.create_server(("127.0.0.1", 0), backlog=512)


def _free_port() -> int:
    with _listen() as probe:
        return probe.getsockname()[1]


def _stop(process: subprocess.Popen[bytes], how: signal.Signals) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, how)
    process.wait()


class Site(ExitStack):
    """Leaving the `with` block stops every process and removes the folder."""

    def __init__(self, version: str, prefix: str = "", profile: str = "plain", thrifty: bool = True) -> None:
        super().__init__()
        self._is_thrifty = thrifty
        self._profile = PROFILES[profile]
        packages = [install.overlay(profile, self._profile.packages)] if self._profile.packages else []
        self.programs = install.indico(version) / "bin"
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="indico-lab-")))
        self.database = self.folder / "database"
        self.storage = self.folder / "storage"
        self._web, self._control = self.enter_context(_listen()), self.enter_context(_listen())
        self._redis_port, self._mail_port = _free_port(), _free_port()
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self.url = f"http://127.0.0.1:{self._web.getsockname()[1]}{prefix}"
        # The control API runs any SQL, so other users of this machine must not be able to guess its address.
        self.control_url = f"http://127.0.0.1:{self._control.getsockname()[1]}/{secrets.token_hex(8)}"
        self._environment = {
            **os.environ,
            "INDICO_CONFIG": str(self.folder / "indico.conf"),
            "LAB_FOLDER": str(self.folder),
            "LAB_CONTROL_URL": self.control_url,
            "LAB_PROFILE": profile,
            "LAB_THRIFT": "1" if thrifty else "",
            "PYTHONPATH": os.pathsep.join(map(str, [SOURCES, *packages])),
            # Makes Indico skip its DNS check of mail domains.
            "PYTEST_CURRENT_TEST": "1",
            # Older releases refuse OAuth over plain HTTP at 127.0.0.1.
            "AUTHLIB_INSECURE_TRANSPORT": "1",
        }
        self._configure()
        self._prepare_postgres()

    def _configure(self) -> None:
        for name in ("cache", "tmp", "log", "storage"):
            (self.folder / name).mkdir()
        settings = {
            "SQLALCHEMY_DATABASE_URI": f"postgresql://indico@/indico?host={self.database}",
            "SECRET_KEY": secrets.token_bytes(32),
            "BASE_URL": self.url,
            "CELERY_BROKER": f"redis://127.0.0.1:{self._redis_port}/0",
            "REDIS_CACHE_URL": f"redis://127.0.0.1:{self._redis_port}/1",
            "DEFAULT_TIMEZONE": "Europe/Zurich",
            "DEFAULT_LOCALE": "en_GB",
            "CACHE_DIR": str(self.folder / "cache"),
            "TEMP_DIR": str(self.folder / "tmp"),
            "LOG_DIR": str(self.folder / "log"),
            "STORAGE_BACKENDS": {"default": f"fs:{self.storage}"},
            "ATTACHMENT_STORAGE": "default",
            "SUPPORT_EMAIL": "support@example.org",
            "NO_REPLY_EMAIL": "noreply@example.org",
            "ENABLE_ROOMBOOKING": True,
            "SMTP_SERVER": ("127.0.0.1", self._mail_port),
            "SMTP_USE_CELERY": False,
            **(thrift.INDICO if self._is_thrifty else {}),
            **self._profile.settings,
        }
        (self.folder / "indico.conf").write_text("".join(f"{name} = {value!r}\n" for name, value in settings.items()))
        (self.folder / "logging.yaml").write_text(LOGGING)
        for log in ("requests.jsonl", "mails.jsonl"):
            (self.folder / log).touch()

    def _prepare_postgres(self) -> None:
        """PostgreSQL refuses to run as root, and another user may be unable to reach root's checkout."""
        self._postgres = install.postgres() / "bin"
        self._as_owner: dict[str, Any] = {"cwd": self.folder}
        self.database.mkdir(mode=0o700)
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            self._as_owner.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])
            os.chown(self.folder, -1, nobody.pw_gid)
            self.folder.chmod(0o710)
            install.copy_prefix(self._postgres.parent, self.folder / "postgres")
            self._postgres = self.folder / "postgres" / "bin"

    def _own_database(self) -> None:
        if "user" in self._as_owner:
            for path in (self.database, *self.database.rglob("*")):
                os.chown(path, self._as_owner["user"], self._as_owner["group"])

    def _spawn(self, name: str, *command: object, stop: signal.Signals = signal.SIGKILL, **options: Any) -> None:
        """In a process group of its own, so that Ctrl-C reaches only us and we stop things in order."""
        with open(self.folder / "log" / f"{name}.log", "ab") as log:
            self._processes[name] = process = subprocess.Popen(
                [str(part) for part in command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self._environment,
                start_new_session=True,
                **options,
            )
        self.callback(_stop, process, stop)

    def _wait_until(self, name: str, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            if time.monotonic() > deadline:
                raise self._failure(name, "did not start in time")
            for other, process in self._processes.items():
                if process.poll() is not None:
                    raise self._failure(other, "stopped")
            time.sleep(0.1)

    def _failure(self, name: str, what: str) -> RuntimeError:
        return RuntimeError(f"{name} {what}. Its log:\n{(self.folder / 'log' / f'{name}.log').read_text()}")

    def _psql(self, database: str, statement: str) -> None:
        install.run(self._postgres / "psql", "-qX", "-h", self.database, "-U", "indico", database, "-c", statement)

    def create_database(self) -> None:
        """Starts the services on a new database that holds Indico's tables and nothing else."""
        self._own_database()
        initdb = [self._postgres / "initdb", "-U", "indico", "-A", "trust", "-E", "UTF8", "--no-sync", "--no-locale"]
        # The built-in locale folds case beyond ASCII, as a real site's does, whatever locales this machine has.
        locale = ["--locale-provider=builtin", "--builtin-locale=C.UTF-8", "--lc-ctype=C.UTF-8"]
        subprocess.run([*initdb, *locale, self.database], check=True, stdout=subprocess.DEVNULL, **self._as_owner)
        self.start_services()
        self._psql("postgres", "create database indico")
        self._psql("indico", "create extension unaccent; create extension pg_trgm")
        prepare = [self.programs / "indico", "db", "prepare"]
        subprocess.run(prepare, check=True, stdout=subprocess.DEVNULL, env=self._environment)

    def run_module(self, *arguments: object) -> None:
        install.run(self.programs / "python", "-m", *arguments, env=self._environment)

    def save(self, target: Path) -> None:
        """Stops the database and copies it, with the stored files, for `restore`."""
        self._psql("indico", "vacuum analyze")
        _stop(self._processes.pop("postgres"), signal.SIGINT)
        for folder in (self.database, self.storage):
            shutil.copytree(folder, target / folder.name)

    def restore(self, source: Path) -> None:
        for folder in (self.database, self.storage):
            shutil.copytree(source / folder.name, folder, dirs_exist_ok=True)
        self._own_database()

    def start_services(self) -> None:
        postgres = (self._postgres / "postgres", "-D", self.database, "-k", self.database, "-h", "", "-F")
        settings = ["timezone=UTC", *(thrift.POSTGRES if self._is_thrifty else [])]
        self._spawn(
            "postgres", *postgres, *(f"--{setting}" for setting in settings), stop=signal.SIGINT, **self._as_owner
        )
        redis = (install.runtime() / "bin" / "redis-server", "--bind", "127.0.0.1", "--save", "")
        self._spawn("redis", *redis, "--port", self._redis_port, cwd=self.folder)
        sink = (self.programs / "python", "-m", "aiosmtpd", "-n", "-c", "indico_lab.mail_sink.Sink")
        self._spawn("mail", *sink, "-l", f"127.0.0.1:{self._mail_port}")
        probe = [self._postgres / "pg_isready", "-q", "-h", self.database, "-U", "indico", "-d", "postgres"]
        self._wait_until("postgres", lambda: subprocess.run(probe).returncode == 0)

    def start_indico(self) -> None:
        if self._profile.set_up:
            self.run_module(self._profile.set_up)
        sockets = [self._web.fileno(), self._control.fileno()]
        workers = ("--preload", "--workers=2", "--worker-class=gthread", "--threads=4")
        # A short keep-alive would close connections just as a client reuses them.
        patience = ("--timeout=600", "--keep-alive=600")
        binds = (f"--bind=fd://{descriptor}" for descriptor in sockets)
        gunicorn = (self.programs / "gunicorn", *workers, *patience, *binds, "indico_lab.wsgi:application")
        self._spawn("indico", *gunicorn, pass_fds=sockets, cwd=self.folder)
        self._wait_until("indico", self._answers)

    def _answers(self) -> bool:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            direct.open(f"{self.url}/ping", timeout=2).close()
        except urllib.error.HTTPError as error:
            raise self._failure("indico", f"answers {error}") from None
        except OSError:
            return False
        return True
