"""Installs some of the programs that checks and comparisons use, and prints their folders."""

import os
import sys
from pathlib import Path

from . import install
from .store import STORE, cached


def node_with(packages: list[str]) -> Path:
    """A folder with these npm packages in `node_modules`, and Node itself as `node`."""
    programs = install.conda("node", ["nodejs=22"]) / "bin"

    def build(folder: Path) -> None:
        environment = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
        options = ("--prefix", folder, "--cache", STORE / "downloads" / "npm", "--ignore-scripts", "--loglevel=error")
        install.run(programs / "npm", "install", *options, *packages, env=environment)
        (folder / "node").symlink_to(programs / "node")

    return cached("npm", (programs.parent.name, packages), build)


def firefox() -> Path:
    """The package does not name the desktop libraries that Firefox loads on Linux, even when headless."""
    libraries = ["gtk3", "alsa-lib", "dbus"] if sys.platform == "linux" else []
    return install.conda("firefox", ["firefox=157", *libraries])


TOOLS = {
    "ruff": lambda: install.venv("ruff", ["ruff==0.17.8"]),
    "indico-cli": lambda: install.venv("indico-cli", ["indico-cli==0.8.0"]),
    "python-mcp-1": lambda: install.venv("python-mcp-1", ["mcp==1.30.0"]),
    "python-mcp-2": lambda: install.venv("python-mcp-2", ["mcp==2.4.1"]),
    "typescript-mcp": lambda: node_with(["@modelcontextprotocol/sdk@1.32.3", "@modelcontextprotocol/client@2.6.0"]),
    "app-host": lambda: node_with(
        [
            "@modelcontextprotocol/ext-apps@2.2.0",
            "@modelcontextprotocol/client@2.6.0",
            "esbuild@0.28.2",
            "puppeteer-core@26.3.0",
        ]
    ),
    "firefox": firefox,
    "conformance": lambda: node_with(["@modelcontextprotocol/conformance@0.2.0-alpha.12"]),
    "mcpb": lambda: node_with(["@anthropic-ai/mcpb@2.1.2"]),
    "nginx": lambda: install.conda("nginx", ["nginx"]),
    "poppler": lambda: install.conda("poppler", ["poppler=26.09"]),
    "actionlint": lambda: install.conda("actionlint", ["actionlint"]),
    "uv": install.runtime,
}

for name in sys.argv[1:]:
    print(TOOLS[name]())
