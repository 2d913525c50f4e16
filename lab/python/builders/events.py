"""Categories and events."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import uuid4

import pytz
from indico.core.db import db
from indico.core.db.sqlalchemy.protection import ProtectionMode
from indico.modules.categories import Category
from indico.modules.events import Event
from indico.modules.events.contributions import contribution_settings
from indico.modules.events.models.events import EventType
from indico.modules.events.models.persons import EventPersonLink
from indico.modules.events.operations import create_event
from indico.modules.users import User

from . import manager, people

SCRATCH = "Scratch"


def protection(protected: bool) -> ProtectionMode:
    return ProtectionMode.protected if protected else ProtectionMode.inheriting


def instant(local: str, timezone: str) -> datetime:
    """By Indico's timezone tables, not this machine's. In an hour that the clocks repeat, the first pass."""
    return pytz.timezone(timezone).localize(datetime.fromisoformat(local), is_dst=True).astimezone(UTC)


def local(moment: datetime, timezone: str) -> str:
    return f"{moment.astimezone(pytz.timezone(timezone)):%Y-%m-%dT%H:%M}"


def place(room: str) -> dict[str, Any]:
    """Model arguments for a room given as free text; none means inheriting."""
    return {"inherit_location": False, "own_room_name": room} if room else {}


def scratch() -> Category:
    """Where tests' events go unless they say otherwise."""
    return Category.query.filter_by(title=SCRATCH, parent_id=0).one()


def category(title: str, parent: Category, protected: bool = False) -> Category:
    created = Category(title=title, timezone=parent.timezone, protection_mode=protection(protected))
    created.parent = parent
    db.session.flush()
    created.update_principal(manager(), full_access=True, quiet=True)
    return created


def event(
    type: str = "conference",
    title: str = "",
    start: str = "2027-05-03T09:00",
    end: str = "",
    timezone: str = "Europe/Zurich",
    category_id: int = 0,
    listed: bool = True,
    protected: bool = False,
    published: bool = True,
    manager_id: int = 0,
    reader_ids: Sequence[int] = (),
    description: str = "",
    room: str = "",
    chairs: Sequence[people.Person] = (),
) -> Event:
    start_dt = instant(start, timezone)
    data = {
        "title": title or f"Event {uuid4().hex[:10]}",
        "description": description,
        "timezone": timezone,
        "start_dt": start_dt,
        "end_dt": instant(end, timezone) if end else start_dt + timedelta(hours=9),
        "protection_mode": protection(protected),
        "creator": User.get(manager_id) if manager_id else manager(),
        "own_room_name": room,
    }
    parent = Category.get(category_id) if category_id else scratch()
    with db.session.no_autoflush:
        created = create_event(parent if listed else None, EventType[type], data)
        created.person_links = people.links(EventPersonLink, created, chairs)
    contribution_settings.set(created, "published", published)
    for user_id in reader_ids:
        created.update_principal(User.get(user_id), read_access=True, quiet=True)
    # Public numbers are drawn on a second connection, which must see the event and find it unlocked.
    db.session.commit()
    return created
