"""Accounts, their tokens, and the people named on events, blocks and talks."""

import unicodedata
from typing import Any, Union

from flask import g
from indico.core.db import db
from indico.core.oauth.models.personal_tokens import PersonalToken
from indico.modules.events import Event
from indico.modules.events.models.persons import EventPerson
from indico.modules.users import User
from indico.modules.users.models.users import UserTitle

FULL_SCOPES = ["read:legacy_api", "full:everything"]

# "First Last", or the arguments of `person`.
Person = Union[str, dict[str, Any]]


def user(name: str, email: str, admin: bool = False) -> User:
    first_name, _, last_name = name.rpartition(" ")
    created = User(first_name=first_name or "Test", last_name=last_name, email=email, is_admin=admin)
    created.affiliation = "Example Laboratory"
    db.session.add(created)
    db.session.flush()
    return created


def describe(account: User) -> dict[str, Any]:
    return {"user_id": account.id, **{name: getattr(account, name) for name in ("email", "first_name", "last_name")}}


def token(account: User, scopes: list[str] = FULL_SCOPES) -> str:
    created = PersonalToken(name=" ".join(scopes), scopes=set(scopes))
    secret = created.generate_token()
    created.user = account
    db.session.flush()
    return secret


def email_of(first_name: str, last_name: str) -> str:
    plain = unicodedata.normalize("NFKD", f"{first_name}.{last_name}").encode("ascii", "ignore").decode()
    return f"{plain.lower().replace(' ', '-').strip('.')}@people.example.org"


def details(someone: Person) -> dict[str, Any]:
    if isinstance(someone, dict):
        return dict(someone)
    first_name, _, last_name = someone.rpartition(" ")
    return {"first_name": first_name, "last_name": last_name}


def person(event: Event, user_id: int = 0, title: str = "none", **fields: str) -> EventPerson:
    """The event's one person with this account or email. Without `email` one is made up; `""` means none."""
    if user_id:
        found = EventPerson.for_user(User.get(user_id), event)
        found.populate_from_dict(fields)
    else:
        fields.setdefault("first_name", "")
        email = fields.setdefault("email", email_of(fields["first_name"], fields["last_name"]))
        # Asking the database for each of a big conference's people would take minutes.
        by_event = g.setdefault("lab_persons", {})
        if event not in by_event:
            by_event[event] = {known.email: known for known in event.persons}
        found = (email and by_event[event].get(email)) or EventPerson(event=event, **fields)
        by_event[event][email] = found
    if title != "none":
        found.title = UserTitle[title]
    db.session.add(found)
    return found


def links(link_class: type, event: Event, everyone: list[Person]) -> list[Any]:
    """Chairs, conveners or a subcontribution's speakers, depending on the class."""
    persons = [person(event, **details(someone)) for someone in everyone]
    return [link_class(person=linked, display_order=order) for order, linked in enumerate(persons, 1)]
