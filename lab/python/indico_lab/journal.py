"""Append-only files of JSON lines in the run folder, which tests read."""

import json
import os
from pathlib import Path
from typing import Any

FOLDER = Path(os.environ["LAB_FOLDER"])


def append(name: str, record: dict[str, Any]) -> None:
    """One unbuffered write, so that lines of concurrent workers never mix."""
    with open(FOLDER / name, "ab", buffering=0) as journal:
        journal.write(json.dumps(record).encode() + b"\n")
