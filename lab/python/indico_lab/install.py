"""Installs programs from conda-forge and PyPI. Runs on the system's Python, so it needs only the standard library."""

from __future__ import annotations

import asyncio
import importlib
import os
import subprocess
import sys
from pathlib import Path
from types import ModuleType

from .store import STORE, cached


def run(*command: object, env: dict[str, str] | None = None) -> None:
    subprocess.run([str(part) for part in command], check=True, stdout=sys.stderr, env=env)


def _rattler() -> ModuleType:
    """py-rattler installs conda packages from any Python, so nobody needs conda itself."""

    def build(folder: Path) -> None:
        environment = {**os.environ, "PIP_ROOT_USER_ACTION": "ignore"}
        run(sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, "py-rattler", env=environment)

    sys.path.insert(0, str(cached("rattler", sys.version_info[:2], build)))
    return importlib.import_module("rattler")


def conda(name: str, packages: list[str]) -> Path:
    """A prefix holding these conda-forge packages."""

    async def build(folder: Path) -> None:
        rattler = _rattler()
        records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, folder, cache_dir=STORE / "downloads", show_progress=False)

    return cached(name, packages, lambda folder: asyncio.run(build(folder)))


def runtime() -> Path:
    """Python 3.12 for Indico, the libraries that Indico loads, and Redis."""
    return conda("runtime", ["python=3.12", "uv", "libpq=17", "pango", "redis-server"])


def postgres() -> Path:
    """A prefix of its own, small enough to install again where an unprivileged user can reach it."""
    return conda("postgres", ["postgresql=17"])


def venv(name: str, requirements: list[str]) -> Path:
    """A virtual environment holding these PyPI packages."""
    programs = runtime() / "bin"

    def build(folder: Path) -> None:
        # psycopg2 is built from source and looks for pg_config on the PATH. Its wheel then points
        # into this store, so uv's cache must not be shared with another one.
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, "UV_CACHE_DIR": str(STORE / "downloads" / programs.parent.name)}
        uv = (programs / "uv", "--quiet")
        run(*uv, "venv", "--python", programs / "python", folder, env=environment)
        run(*uv, "pip", "install", "--compile-bytecode", "--python", folder, *requirements, env=environment)

    return cached(name, (programs.parent.name, requirements), build)


def indico(version: str) -> Path:
    return venv(f"indico-{version}", [f"indico=={version}", "gunicorn", "aiosmtpd"])


def copy_prefix(source: Path, target: Path) -> None:
    """Installs the packages of `source` again, from the download cache. A plain copy would keep the old paths."""
    rattler = _rattler()
    records = [rattler.PrefixRecord.from_path(path) for path in (source / "conda-meta").glob("*.json")]
    asyncio.run(rattler.install(records, target, cache_dir=STORE / "downloads", show_progress=False))
