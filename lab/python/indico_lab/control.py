"""The control API: POST `<control url>/<fixture>` with its arguments as a JSON object."""

import json
import os
import runpy
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flask import Flask
from werkzeug import Request, Response

from builders import acting_as_manager

from .store import SOURCES

ADDRESS = urlsplit(os.environ["LAB_CONTROL_URL"])

Fixture = Callable[..., Any]
_loaded: dict[Path, tuple[int, dict[str, Fixture]]] = {}
_loading = threading.Lock()


def fixture(function: Fixture) -> Fixture:
    """Offers a function of `fixtures/*.py` to tests, under its name. It runs as the manager and is committed."""
    function.is_fixture = True
    return function


def _fixtures_in(path: Path) -> dict[str, Fixture]:
    modified = path.stat().st_mtime_ns
    if path not in _loaded or _loaded[path][0] != modified:
        names = runpy.run_path(str(path))
        own = {name: it for name, it in names.items() if _is_fixture(it) and it.__module__ == names["__name__"]}
        _loaded[path] = modified, own
    return _loaded[path][1]


def _is_fixture(value: object) -> bool:
    return type(value) is type(fixture) and hasattr(value, "is_fixture")


def _find(name: str) -> Fixture:
    with _loading:
        files = {path.name: _fixtures_in(path) for path in SOURCES.glob("fixtures/*.py")}
    homes = [file for file, fixtures in files.items() if name in fixtures]
    if len(homes) != 1:
        raise LookupError(f"exactly one file must define the fixture {name!r}; found it in {homes}")
    return files[homes[0]][name]


def respond(app: Flask, environ: dict[str, Any]) -> Response:
    request = Request(environ)
    secret, _, name = request.path.rpartition("/")
    if secret != ADDRESS.path:
        return Response(status=404)
    try:
        with acting_as_manager(app):
            reply = json.dumps(_find(name)(**json.loads(request.get_data()) or {}), default=str)
    except Exception:
        return Response(traceback.format_exc(), status=400)
    return Response(reply, content_type="application/json")
