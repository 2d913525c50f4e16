"""An event built from a JSON description, with a reply that gives every id by title."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Any

from indico.core.db import db
from indico.modules.events import Event
from indico.modules.events.contributions.models.contributions import Contribution
from indico.modules.events.sessions.models.sessions import Session
from indico.modules.events.timetable.models.entries import TimetableEntry
from indico.modules.events.util import track_time_changes

from . import events, material, programme

Spec = dict[str, Any]
GROUPS = ("sessions", "blocks", "talks", "breaks", "subcontributions", "files")


class Declared:
    def __init__(self, event: Event) -> None:
        self.event = event
        # Ids exist only after a flush, and one flush for many rows is far quicker than one each.
        self._named: list[tuple[str, str, Callable[[], Spec]]] = []
        self._to_furnish: list[tuple[Any, Spec]] = []
        self.end = event.end_dt

    def _start(self, given: str | None, default: datetime) -> datetime:
        """A full local time, `HH:MM` on the day of the default, or the default."""
        if given is None:
            return default
        zone = self.event.timezone
        return events.instant(given if "T" in given else f"{events.local(default, zone)[:10]}T{given}", zone)

    def _schedule(self, thing: Any, start: datetime, parent: TimetableEntry | None = None) -> TimetableEntry:
        self.end = max(self.end, start + thing.duration)
        return programme.schedule(self.event, thing, start, parent)

    def furnish_later(self, owner_of: Callable[..., Any], spec: Spec) -> Any:
        """Builds the owner from `spec`, and keeps what hangs on it for when it has an id."""
        extras = {key: spec.pop(key) for key in ("files", "notes", "subcontributions") if key in spec}
        owner = owner_of(**spec)
        self._to_furnish.append((owner, extras))
        return owner

    def furnish(self, owner: Any, files: Sequence[Spec] = (), notes: str = "", subcontributions: Any = ()) -> None:
        for file in files:
            self._named.append(("files", file["title"], material.attachment(owner, **file).copy))
        if notes:
            material.note(owner, notes)
        for spec in subcontributions:
            part = self.furnish_later(lambda **fields: programme.subcontribution(owner, **fields), spec)
            self._named.append(("subcontributions", part.title, {"subcontribution_id": part.id}.copy))

    def session(self, blocks: Sequence[Spec] = (), unscheduled: Sequence[Spec] = (), **spec: Any) -> None:
        session = self.furnish_later(lambda **fields: programme.session(self.event, **fields), spec)
        self._named.append(("sessions", session.title, lambda: {"session_id": session.id}))
        for block in blocks:
            self.block(session, **block)
        for talk in unscheduled:
            self.talk(session=session, **talk)

    def block(self, session: Session, start: str | None = None, entries: Sequence[Spec] = (), **spec: Any) -> None:
        spec.setdefault("minutes", sum(entry.get("minutes", 20) for entry in entries) or 60)
        block = programme.block(session, **spec)
        entry = self._schedule(block, self._start(start, self.event.start_dt))

        def ids() -> Spec:
            return {"session_block_id": block.id, "entry_id": entry.id, "session_id": session.id}

        self._named.append(("blocks", block.title or session.title, ids))
        self.entries(entries, entry)

    def talk(self, **spec: Any) -> Contribution:
        talk = self.furnish_later(lambda **fields: programme.talk(self.event, **fields), spec)

        def ids() -> Spec:
            slot = {"entry_id": talk.timetable_entry.id} if talk.timetable_entry else {}
            return {"contribution_id": talk.id, "public_id": talk.friendly_id, **slot}

        self._named.append(("talks", talk.title, ids))
        return talk

    def pause(self, **spec: Any) -> Any:
        pause = programme.pause(**spec)
        self._named.append(("breaks", pause.title, lambda: {"entry_id": pause.timetable_entry.id}))
        return pause

    def entries(self, specs: Sequence[Spec], parent: TimetableEntry | None = None) -> None:
        """An entry without a start follows the one before it."""
        next_start = (parent or self.event).start_dt
        for spec in map(dict, specs):
            start = self._start(spec.pop("start", None), next_start)
            thing = self.pause(**spec) if spec.pop("break", False) else self.talk(**spec)
            self._schedule(thing, start, parent)
            next_start = start + timedelta(minutes=spec.get("minutes", 20))

    def finish(self) -> dict[str, Spec]:
        """Adds files, minutes and subcontributions, and names everything. A repeated title becomes `Title #2`."""
        for owner, extras in self._to_furnish:
            self.furnish(owner, **extras)
        db.session.flush()
        reply: dict[str, Spec] = {group: {} for group in GROUPS}
        for group, title, ids in self._named:
            key, copies = title, 1
            while key in reply[group]:
                copies += 1
                key = f"{title} #{copies}"
            reply[group][key] = ids()
        return reply


def build(
    sessions: Sequence[Spec] = (),
    entries: Sequence[Spec] = (),
    unscheduled: Sequence[Spec] = (),
    files: Sequence[Spec] = (),
    notes: str = "",
    locked: bool = False,
    **header: Any,
) -> Spec:
    event = events.event(**header)
    declared = Declared(event)
    with db.session.no_autoflush:
        for session in sessions:
            declared.session(**session)
        declared.entries(entries)
        for talk in unscheduled:
            declared.talk(**talk)
    # Draw all public numbers before the event's row is changed, and so locked, below.
    db.session.flush()
    if "end" not in header:
        with track_time_changes():
            event.end_dt = declared.end
    event.is_locked = locked
    declared.furnish(event, files, notes)
    return {
        **declared.finish(),
        "event_id": event.id,
        "category_id": event.category_id,
        "title": event.title,
        "timezone": event.timezone,
        "start": events.local(event.start_dt, event.timezone),
        "end": events.local(event.end_dt, event.timezone),
    }
