"""What gunicorn serves: Indico with an access log on one port, the control API on the other."""

import logging
import os
import time
import traceback
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from flask import has_request_context, request
from indico.web.flask.app import make_app
from indico.web.flask.util import discover_blueprints
from sqlalchemy.orm import configure_mappers
from werkzeug.exceptions import InternalServerError, NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from real_site import habits

from . import control, distance, journal, thrift

TOKEN_TAIL = 12

indico = make_app()
configure_mappers()
# As on every site that has run Indico since before release 2.
for old_addresses in discover_blueprints()[1]:
    indico.register_blueprint(old_addresses)
# Indico's forms and schemas can be imported only once the app has loaded all its models.
for plugin in ("conversion_plugin", "search_plugin", "video_plugin"):
    import_module(f".{plugin}", __package__).connect()
habits.connect()
if os.environ["LAB_THRIFT"]:
    thrift.tune_python()
# Indico leaves its URL prefix to the web server in front of it.
mounted = DispatcherMiddleware(NotFound(), {indico.config["APPLICATION_ROOT"].rstrip("/"): indico})


class ErrorKeeper(logging.Handler):
    """Keeps what Indico logs as an error with the request that caused it."""

    def emit(self, record: logging.LogRecord) -> None:
        if has_request_context():
            request.environ.setdefault("lab.errors", []).append(self.format(record))


logging.getLogger().addHandler(ErrorKeeper(logging.ERROR))


def logged(environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
    """Logs before the reply leaves, so a test that has its answer also finds the request."""
    record: dict[str, Any] = {
        "method": environ["REQUEST_METHOD"],
        "path": environ["RAW_URI"],
        "user_agent": environ.get("HTTP_USER_AGENT", ""),
        "token_tail": environ.get("HTTP_AUTHORIZATION", "")[-TOKEN_TAIL:],
    }

    def note_reply(status: str, headers: list[tuple[str, str]], *rest: Any) -> Any:
        record["status"] = int(status.split()[0])
        record.update(("bytes", int(value)) for name, value in headers if name.lower() == "content-length")
        return start_response(status, headers, *rest)

    started = time.time()
    try:
        body = mounted(environ, note_reply)
    except Exception:
        environ.setdefault("lab.errors", []).append(traceback.format_exc())
        body = InternalServerError()(environ, note_reply)
    if "bytes" not in record:
        stream, body = body, list(body)
        stream.close()
        record["bytes"] = sum(map(len, body))
    errors = "\n".join(environ.get("lab.errors", []))
    journal.append("requests.jsonl", {**record, "started": started, "seconds": time.time() - started, "error": errors})
    return body


def application(environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
    if environ["gunicorn.socket"].getsockname()[1] == control.ADDRESS.port:
        return control.respond(indico, environ)(environ, start_response)
    distance.travel(environ["gunicorn.socket"])
    return logged(environ, start_response)
