"""A small event with every field filled, to show that an edit leaves the other fields alone."""

from __future__ import annotations

from typing import Any
from uuid import uuid4

from indico.core.db import db
from indico.core.db.sqlalchemy.colors import ColorTuple
from indico.core.db.sqlalchemy.descriptions import RenderMode
from indico.modules.events import Event
from indico.modules.events.contributions.models.contributions import Contribution
from indico.modules.events.contributions.models.fields import ContributionField, ContributionFieldValue
from indico.modules.events.contributions.models.references import ContributionReference, SubContributionReference
from indico.modules.events.contributions.models.subcontributions import SubContribution
from indico.modules.events.contributions.models.types import ContributionType
from indico.modules.events.models.labels import EventLabel
from indico.modules.events.models.references import EventReference, ReferenceType
from indico.modules.events.sessions.models.blocks import SessionBlock
from indico.modules.events.sessions.models.sessions import Session
from indico.modules.events.sessions.models.types import SessionType
from indico.modules.events.settings import event_contact_settings, event_core_settings
from indico.modules.events.timetable.models.entries import TimetableEntry
from indico.modules.events.tracks.models.tracks import Track
from indico.modules.events.util import track_location_changes
from indico.modules.rb.models.rooms import Room
from indico.modules.users import User

from . import declared, material

HTML_DESCRIPTION = 'Flow of CO<sub>2</sub> at 10<sup>3</sup> Pa.<p>See <a href="https://example.org/">the note</a>.</p>'
INDENTED_DESCRIPTION = "    fit(tracks, layers=4)\n\nThe call above opens the abstract."


def _someone(first_name: str, last_name: str, **roles: Any) -> dict[str, Any]:
    details = {
        "title": "dr",
        "affiliation": "Example Laboratory",
        "phone": "+41 00 555 01",
        "address": "1 Example Road",
    }
    return {"first_name": first_name, "last_name": last_name, **details, **roles}


def _furnishings(owner: str) -> dict[str, Any]:
    files = [
        {"title": f"{owner}.pdf", "content": material.pdf([f"First page of the {owner}", "Second page"])},
        {
            "title": f"{owner}-internal.txt",
            "content": "Internal figures",
            "folder": "Internal",
            "folder_protected": True,
        },
        {"title": f"{owner}-protected.txt", "content": "Protected figures", "protected": True},
        {"title": f"{owner} link", "url": f"https://example.org/{owner}"},
    ]
    files = [{**file, "description": f"About the {owner}"} for file in files]
    return {"files": files, "notes": f"Minutes of the **{owner}**."}


def _describe(type: str) -> dict[str, Any]:
    subcontribution = {
        "title": "Full subcontribution",
        "description": "A *part*.",
        "speakers": [_someone("Sam", "Sub")],
    }
    talk = {
        "title": "Full talk",
        "minutes": 30,
        "description": "An abstract with **bold** text and $x_2$.\n\n- one\n- two",
        "speakers": [
            _someone("Sara", "Speaker", author_type="primary", submitter=True),
            _someone("Arno", "Author", speaker=False, author_type="secondary"),
        ],
        "subcontributions": [{**subcontribution, **_furnishings("subcontribution")}],
        **_furnishings("talk"),
    }
    html_talk = {"title": "Old HTML talk", "description": HTML_DESCRIPTION, "speakers": [_someone("Hedy", "Html")]}
    indented_talk = {"title": "Indented talk", "description": INDENTED_DESCRIPTION}
    pause = {"break": True, "title": "Full break", "description": "Coffee and *cake*."}
    block = {"title": "Full block", "start": "10:00", "minutes": 180, "conveners": [_someone("Conny", "Convener")]}
    session = {"title": "Full session", "description": "About *everything*.", "default_minutes": 25}
    blocks = [{**block, "entries": [talk, html_talk, indented_talk, pause]}]
    return {
        "type": type,
        "description": f"<p>{HTML_DESCRIPTION.replace('<p>', '</p><p>')}",
        "chairs": [_someone("Charlie", "Chair")],
        "sessions": [{**session, "blocks": blocks, **_furnishings("session")}],
        **_furnishings("event"),
    }


def _fill_event(event: Event, reference_type: ReferenceType) -> None:
    event.keywords = ["detectors", "open data"]
    event.url_shortcut = f"full-{uuid4().hex[:10]}"
    event.label, event.label_message = EventLabel.query.filter_by(title="Updated").one(), "The room has changed"
    event.references = [EventReference(reference_type=reference_type, value="10.0000/event")]
    event.own_map_url = "https://example.org/map"
    contact = {"title": "Secretariat", "emails": ["office@example.org"], "phones": ["+41 00 555 02"]}
    event_contact_settings.set_multi(event, contact)
    event_core_settings.set_multi(
        event, {"organizer_info": "Example Laboratory", "additional_info": "<p>Bring ID.</p>"}
    )


def _fill_talk(talk: Contribution, reference_type: ReferenceType) -> dict[str, Any]:
    event = talk.event
    talk.keywords, talk.code, talk.board_number = ["tracking", "silicon sensors"], "T-1", "B7"
    talk.references = [ContributionReference(reference_type=reference_type, value="10.0000/talk")]
    types = [ContributionType(event=event, name=name) for name in ("Oral", "Poster")]
    tracks = [
        Track(title=title, code=title[:3].upper(), position=n) for n, title in enumerate(("Hardware", "Software"), 1)
    ]
    event.tracks.extend(tracks)
    talk.type, talk.track = types[0], tracks[0]
    options = [{"id": str(uuid4()), "option": level, "is_deleted": False} for level in ("Beginner", "Expert")]
    fields = [
        ("Funding", "text", {"multiline": False, "max_length": None, "max_words": None}, "Grant 42"),
        ("Level", "single_choice", {"display_type": "select", "options": options}, options[1]["id"]),
    ]
    for position, (title, kind, setup, value) in enumerate(fields, 1):
        field = ContributionField(event=event, title=title, field_type=kind, field_data=setup, position=position)
        talk.field_values.append(ContributionFieldValue(contribution_field=field, data=value))
    db.session.flush()
    return {"types": {kind.name: kind.id for kind in types}, "tracks": {track.title: track.id for track in tracks}}


def build(type: str = "conference", **header: Any) -> dict[str, Any]:
    """The reply is that of a declared event, with the ids of the full things at its root."""
    reply = declared.build(**_describe(type), **header)
    ids = {
        **reply["blocks"]["Full block"],
        **reply["talks"]["Full talk"],
        **reply["subcontributions"]["Full subcontribution"],
        "block_entry_id": reply["blocks"]["Full block"]["entry_id"],
        "break_entry_id": reply["breaks"]["Full break"]["entry_id"],
    }
    event, session = Event.get(reply["event_id"]), Session.get(ids["session_id"])
    block, talk = SessionBlock.get(ids["session_block_id"]), Contribution.get(ids["contribution_id"])
    pause, part = TimetableEntry.get(ids["break_entry_id"]).break_, SubContribution.get(ids["subcontribution_id"])
    reference_type = ReferenceType.query.filter_by(name="DOI").one()
    reader = User.query.filter(User.all_emails == "reader@example.org").one()
    rooms = Room.query.order_by(Room.id).limit(5).all()

    with track_location_changes(), db.session.no_autoflush:
        _fill_event(event, reference_type)
        ids |= _fill_talk(talk, reference_type)
        Contribution.get(reply["talks"]["Old HTML talk"]["contribution_id"]).render_mode = RenderMode.html
        session.code, session.type = "S-1", SessionType(event=event, name="Parallel", code="PAR")
        session.colors, pause.colors = ColorTuple("202020", "dfe555"), ColorTuple("eff5ff", "0d316f")
        block.code, part.code = "B-1", "P-1"
        part.references = [SubContributionReference(reference_type=reference_type, value="10.0000/part")]
        for thing, room in zip((event, session, block, talk, pause), rooms):
            address = f"{room.number} Example Road"
            thing.location_data = {"inheriting": False, "room": room, "venue": room.location, "address": address}
        db.session.flush()
    for thing in (event, session, talk):
        thing.update_principal(reader, read_access=True, quiet=True)
    return {**reply, **ids, "shortcut": event.url_shortcut}
