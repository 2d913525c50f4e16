"""Installs one of the programs that checks and comparisons use, and prints its folder."""

import sys

from . import install

TOOLS = {
    "ruff": lambda: install.venv("ruff", ["ruff==0.17.8"]),
}

print(TOOLS[sys.argv[1]]())
