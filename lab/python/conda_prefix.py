"""Fills a conda prefix: `DOWNLOADS TARGET solve PACKAGE…` or `DOWNLOADS TARGET copy PREFIX`."""

from __future__ import annotations

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def fill(downloads: str, target: str, way: str, *sources: str) -> None:
    if way == "copy":
        records = [rattler.PrefixRecord.from_path(path) for path in Path(sources[0], "conda-meta").glob("*.json")]
    else:
        records = await rattler.solve(["conda-forge"], list(sources), virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, Path(target), cache_dir=Path(downloads), show_progress=False)


asyncio.run(fill(*sys.argv[1:]))
# py-rattler's threads can crash Python's orderly shutdown, which is why this is a process of its own.
os._exit(0)
