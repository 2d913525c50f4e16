"""The folder that holds everything installed or seeded, shared safely between concurrent runs."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent
STORE = Path(os.environ.get("INDICO_LAB_DIR") or SOURCES.parent.parent / ".lab").resolve()


def say(message: str) -> None:
    """Reports progress on stderr; stdout is kept for what the caller parses."""
    print(f"lab: {message}", file=sys.stderr, flush=True)


def cached(name: str, recipe: object, build: Callable[[Path], None]) -> Path:
    """The folder that `build` fills, built once per recipe. An interrupted build starts over."""
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()[:10]
    folder = STORE / f"{name}-{digest}"
    complete = folder / ".complete"
    STORE.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            say(f"preparing {name} (first run only)")
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            complete.touch()
    return folder
