"""Users, rooms, categories and the seeded events."""

from typing import Any

from indico.core.db import db
from indico.modules.categories import Category
from indico.modules.events.models.labels import EventLabel
from indico.modules.events.models.references import ReferenceType
from indico.modules.rb.models.locations import Location
from indico.modules.rb.models.rooms import Room
from indico.modules.users import User

from builders import act_as, declared, events, full, people, series

from . import conference

NAMES = {
    "admin": "Ada Admin",
    "manager": "Mona Manager",
    "coordinator": "Cory Coordinator",
    "speaker": "Sonia Speaker",
    "reader": "Remy Reader",
}
MANAGER_SCOPES = {
    "manager_read_only": ["read:legacy_api", "read:everything"],
    "manager_classic_only": ["read:legacy_api"],
    "manager_everything_only": ["full:everything"],
}
ROOMS = {"Aurora": 200, "Borealis": 80, "Cassiopeia": 40, "Draco": 20, "Eridanus": 8}


def _rooms(owner: User) -> dict[str, int]:
    campus = Location(name="Example Campus")
    rooms = [
        Room(location=campus, verbose_name=name, capacity=seats, building="1", floor="2", number=str(n), owner=owner)
        for n, (name, seats) in enumerate(ROOMS.items(), 1)
    ]
    db.session.add(campus)
    db.session.flush()
    return {room.verbose_name: room.id for room in rooms}


def _workshop(title: str, users: dict[str, User], **header: Any) -> dict[str, Any]:
    """One session of the coordinator's, with a talk of the speaker's."""
    talks = [
        {"title": "Opening remarks", "speakers": [{"user_id": users["speaker"].id}]},
        {"title": "Sensor tests", "speakers": ["Timo Virtanen"]},
    ]
    session = {"title": "Morning", "coordinator_id": users["coordinator"].id}
    return declared.build(title=title, sessions=[{**session, "blocks": [{"minutes": 120, "entries": talks}]}], **header)


def build() -> dict[str, Any]:
    users = {role: people.user(name, f"{role}@example.org", admin=role == "admin") for role, name in NAMES.items()}
    tokens = {role: people.token(user) for role, user in users.items()}
    tokens |= {name: people.token(users["manager"], scopes) for name, scopes in MANAGER_SCOPES.items()}
    act_as(users["manager"])
    db.session.add(ReferenceType(name="DOI", scheme="doi", url_template="https://example.org/doi/{value}"))
    db.session.add(EventLabel(title="Updated", color="blue"))
    db.session.add(EventLabel(title="Cancelled", color="red", is_event_not_happening=True))
    rooms = _rooms(users["admin"])
    titles = {"conferences": "Conferences", "tracker": "Tracker meetings", "scratch": events.SCRATCH}
    categories = {key: events.category(title, Category.get_root()).id for key, title in titles.items()}
    listed = {"category_id": categories["conferences"]}
    seed = {
        "users": {role: people.describe(user) for role, user in users.items()},
        "categories": categories,
        "rooms": rooms,
        "full": full.build(title="Fully described workshop", start="2026-11-02T09:00", **listed),
        "chicago": _workshop("Prairie workshop", users, start="2026-11-09T09:00", timezone="America/Chicago", **listed),
        "protected": _workshop("Closed review", users, start="2026-11-16T09:00", protected=True, **listed),
        "draft": _workshop("Draft symposium", users, start="2026-11-23T09:00", published=False, **listed),
        "series": series.build(categories["tracker"], weeks=52),
        "big": conference.build(categories["conferences"]),
    }
    return {"tokens": tokens, "seed": seed}
