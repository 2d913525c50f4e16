"""Installs programs from conda-forge and PyPI. Runs on the system's Python, so it needs only the standard library."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

from .store import STORE, cached


def run(*command: object, env: dict[str, str] | None = None) -> None:
    subprocess.run([str(part) for part in command], check=True, stdout=sys.stderr, env=env)


def _rattler(*arguments: object) -> None:
    """py-rattler installs conda packages from any Python, so nobody needs conda itself."""

    def build(folder: Path) -> None:
        environment = {**os.environ, "PIP_ROOT_USER_ACTION": "ignore"}
        run(sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, "py-rattler", env=environment)

    environment = {**os.environ, "PYTHONPATH": str(cached("rattler", sys.version_info[:2], build))}
    script = Path(__file__).parent.parent / "conda_prefix.py"
    run(sys.executable, script, STORE / "downloads", *arguments, env=environment)


def conda(name: str, packages: list[str]) -> Path:
    """A prefix holding these conda-forge packages."""
    return cached(name, packages, lambda folder: _rattler(folder, "solve", *packages))


def runtime() -> Path:
    """Python 3.12 for Indico, the libraries that Indico loads, and Redis."""
    return conda("runtime", ["python=3.12", "uv", "libpq=17", "pango", "redis-server"])


def postgres() -> Path:
    """A prefix of its own, small enough to install again where an unprivileged user can reach it."""
    return conda("postgres", ["postgresql=17"])


def _uv(*arguments: object) -> None:
    programs = runtime() / "bin"
    # psycopg2 is built from source and looks for pg_config on the PATH. Its wheel then points
    # into this store, so uv's cache must not be shared with another one.
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "UV_CACHE_DIR": str(STORE / "downloads" / programs.parent.name)}
    run(programs / "uv", "--quiet", *arguments, env=environment)


def venv(name: str, requirements: list[str]) -> Path:
    """A virtual environment holding these PyPI packages."""

    def build(folder: Path) -> None:
        _uv("venv", "--python", runtime() / "bin" / "python", folder)
        _uv("pip", "install", "--compile-bytecode", "--python", folder, *requirements)

    return cached(name, (runtime().name, requirements), build)


def overlay(name: str, requirements: list[str]) -> Path:
    """These PyPI packages alone, to be found before those of a virtual environment."""

    def build(folder: Path) -> None:
        _uv("pip", "install", "--no-deps", "--python", runtime() / "bin" / "python", "--target", folder, *requirements)

    return cached(name, (runtime().name, requirements), build)


def indico(version: str) -> Path:
    return venv(f"indico-{version}", [f"indico=={version}", "gunicorn", "aiosmtpd"])


def copy_prefix(source: Path, target: Path) -> None:
    """Installs the packages of `source` again, from the download cache. A plain copy would keep the old paths."""
    _rattler(target, "copy", source)
