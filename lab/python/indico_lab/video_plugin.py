"""Stands in for Indico's Zoom plugin, which needs a Zoom account: it puts a link into an event's iCalendar file."""

from typing import Any

from indico.core import signals
from indico.modules.events import Event
from indico.modules.events.settings import EventSettingsProxy

settings = EventSettingsProxy("lab_video", {"url": ""})


def _add_link(sender: str, event: Event, data: dict[str, Any], **others: Any) -> dict[str, str] | None:
    url = settings.get(event, "url")
    return {"description": f"{data['description']}\n\nZoom: {url}".strip()} if url else None


def connect() -> None:
    signals.event.metadata_postprocess.connect(_add_link, sender="ical-export")
