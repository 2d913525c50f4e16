"""Invented data, written through Indico's ORM. The seed and the fixtures are both made of these."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask, g, session
from indico.core.config import config
from indico.core.db import db
from indico.modules.users import User

MANAGER_EMAIL = "manager@example.org"


def manager() -> User:
    return User.query.filter(User.all_emails == MANAGER_EMAIL).one()


def act_as(user: User) -> None:
    session.set_session_user(user)
    # `session.user` is memoised for the request.
    g.pop("memoize_cache", None)


@contextmanager
def transaction(app: Flask) -> Iterator[None]:
    """Indico's models expect to run inside a request."""
    with app.app_context():
        base_url = config.BASE_URL
    with app.test_request_context(base_url=base_url):
        yield
        db.session.commit()


@contextmanager
def acting_as_manager(app: Flask) -> Iterator[None]:
    with transaction(app):
        act_as(manager())
        yield
