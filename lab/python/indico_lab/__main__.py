"""Serves a seeded Indico, prints the path of its description, and stops when stdin closes.

Tying the servers' life to a pipe stops them however the caller ends, even if it is killed.
"""

from __future__ import annotations

import argparse
import json
import os
import signal
import sys
from pathlib import Path

from . import install
from .profiles import PROFILES
from .site import Site
from .store import SOURCES, cached

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def seeded(version: str) -> Path:
    def build(folder: Path) -> None:
        with Site(version) as site:
            site.create_database()
            site.run_module("seed", folder / "seed.json")
            site.save(folder)

    sources = sorted([*SOURCES.glob("seed/*.py"), *SOURCES.glob("builders/*.py")])
    return cached(f"seed-{version}", [install.postgres().name, *(path.read_bytes() for path in sources)], build)


def serve(version: str, prefix: str, profile: str, thrifty: bool) -> None:
    seed = seeded(version)
    with Site(version, prefix, profile, thrifty) as site:
        site.restore(seed)
        site.start_services()
        site.start_indico()
        description = site.folder / "lab.json"
        addresses = {"url": site.url, "control_url": site.control_url, "folder": str(site.folder)}
        seeded_data = json.loads((seed / "seed.json").read_text())
        description.write_text(
            json.dumps({**addresses, "version": version, "profile": profile, **seeded_data}, indent=2)
        )
        print(description, flush=True)
        sys.stdin.read()
        ignore_signals()


def ignore_signals() -> None:
    """Lets the clean-up finish, however often Ctrl-C is pressed."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def interrupt(number: int, _frame: object) -> None:
    ignore_signals()
    sys.exit(128 + number)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--indico", required=True)
    parser.add_argument("--prefix", default="")
    parser.add_argument("--profile", default="plain", choices=PROFILES)
    parser.add_argument("--no-thrift", action="store_true", help="leave out the settings of thrift.py")
    parser.add_argument("--prepare", action="store_true", help="only install and seed")
    arguments = parser.parse_args()
    # PostgreSQL may run as another user, who must be able to read its programs.
    os.umask(0o022)
    for number in STOP_SIGNALS:
        signal.signal(number, interrupt)
    if arguments.prepare:
        seeded(arguments.indico)
    else:
        prefix = f"/{arguments.prefix.strip('/')}".rstrip("/")
        serve(arguments.indico, prefix, arguments.profile, thrifty=not arguments.no_thrift)


main()
