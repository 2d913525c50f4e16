"""Sessions, blocks, talks and breaks."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from indico.core.db import db
from indico.core.db.sqlalchemy.colors import ColorTuple
from indico.modules.events import Event
from indico.modules.events.contributions.models.contributions import Contribution
from indico.modules.events.contributions.models.persons import (
    AuthorType,
    ContributionPersonLink,
    SubContributionPersonLink,
)
from indico.modules.events.contributions.models.subcontributions import SubContribution
from indico.modules.events.sessions.models.blocks import SessionBlock
from indico.modules.events.sessions.models.persons import SessionBlockPersonLink
from indico.modules.events.sessions.models.sessions import Session
from indico.modules.events.timetable.models.breaks import Break
from indico.modules.events.timetable.models.entries import TimetableEntry
from indico.modules.users import User

from . import people
from .events import place, protection


def session(
    event: Event,
    title: str,
    protected: bool = False,
    coordinator_id: int = 0,
    default_minutes: int = 20,
    description: str = "",
    room: str = "",
) -> Session:
    created = Session(
        event=event,
        title=title,
        description=description,
        protection_mode=protection(protected),
        default_contribution_duration=timedelta(minutes=default_minutes),
        **place(room),
    )
    db.session.flush()
    if coordinator_id:
        created.update_principal(User.get(coordinator_id), add_permissions={"coordinate"}, quiet=True)
    return created


def block(
    owner: Session, minutes: int, title: str = "", room: str = "", conveners: Sequence[people.Person] = ()
) -> SessionBlock:
    links = people.links(SessionBlockPersonLink, owner.event, conveners)
    duration = timedelta(minutes=minutes)
    return SessionBlock(session=owner, title=title, duration=duration, person_links=links, **place(room))


def talk(
    event: Event,
    title: str,
    minutes: int = 20,
    speakers: Sequence[people.Person] = (),
    description: str = "",
    room: str = "",
    protected: bool = False,
    **columns: Any,
) -> Contribution:
    created = Contribution(
        event=event,
        title=title,
        description=description,
        duration=timedelta(minutes=minutes),
        protection_mode=protection(protected),
        **place(room),
        **columns,
    )
    for someone in speakers:
        add_person(created, **people.details(someone))
    return created


def add_person(
    owner: Contribution, speaker: bool = True, author_type: str = "none", submitter: bool | None = None, **who: Any
) -> None:
    """People with an account may upload material unless `submitter` says otherwise."""
    person = people.person(owner.event, **who)
    order = len(owner.person_links) + 1
    roles = {"is_speaker": speaker, "author_type": AuthorType[author_type]}
    owner.person_links.append(ContributionPersonLink(person=person, display_order=order, **roles))
    if "user_id" in who if submitter is None else submitter:
        owner.update_principal(person.principal, add_permissions={"submit"}, quiet=True)


def subcontribution(
    owner: Contribution, title: str, minutes: int = 5, speakers: Sequence[people.Person] = (), description: str = ""
) -> SubContribution:
    # Its public number is drawn from the talk, on a second connection.
    db.session.commit()
    created = SubContribution(title=title, description=description, duration=timedelta(minutes=minutes))
    with db.session.no_autoflush:
        created.person_links = people.links(SubContributionPersonLink, owner.event, speakers)
        owner.subcontributions.append(created)
    db.session.commit()
    return created


def pause(title: str, minutes: int = 20, description: str = "", room: str = "") -> Break:
    colors = ColorTuple("202020", "90c0f0")
    return Break(
        title=title, description=description, duration=timedelta(minutes=minutes), colors=colors, **place(room)
    )


def schedule(
    event: Event, thing: SessionBlock | Contribution | Break, start: datetime, parent: TimetableEntry | None = None
) -> TimetableEntry:
    entry = TimetableEntry(event=event, start_dt=start)
    # The parent must be known before the object, or Indico rejects a talk that has a session.
    entry.parent = parent
    if parent and isinstance(thing, Contribution):
        thing.session_block = parent.session_block
        thing.session = parent.session_block.session
    entry.object = thing
    return entry
