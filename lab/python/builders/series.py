"""A weekly meeting with talks, slides and minutes."""

from datetime import date, timedelta
from typing import Any

from . import declared, invented, material

FIRST_DAY = date(2026, 1, 6)
_PARTS = ["cooling loop", "pixel layer", "strip module", "readout chip", "power cable", "support frame", "bias supply"]


def minutes(week: int) -> str:
    part = _PARTS[week % len(_PARTS)]
    return (
        f"## Decisions\n\n- Decision {week}: replace the {part} in sector {week % 12 + 1} before the next run.\n"
        f"- The alignment constants of week {week} are approved for production.\n\n"
        f"## Discussion\n\n{invented.abstract(week, words=36)}\n\n"
        f"## Actions\n\n- {invented.someone(week)['first_name']} reports on the {part} next week.\n"
    )


def slides(week: int) -> bytes:
    return material.pdf(
        f"Slide {page}\nTracking efficiency in week {week} is {80 + page} percent in layer {page}."
        for page in range(1, 21)
    )


def meeting(category_id: int, week: int) -> dict[str, Any]:
    """Every fourth week Anna Müller talks on tracking, with twenty slides."""
    day = FIRST_DAY + timedelta(weeks=week - 1)
    talks = [
        {"title": "News and announcements", "minutes": 10, "speakers": ["Petra Lindqvist"]},
        {"title": invented.title(f"the {_PARTS[week % len(_PARTS)]}", week), "speakers": [invented.someone(week)]},
        {"title": invented.title("module assembly", week), "speakers": [invented.someone(week + 700)]},
    ]
    if week % 4 == 0:
        files = [{"title": "slides.pdf", "content": slides(week)}]
        talks.append({"title": invented.title("tracking", week), "speakers": ["Anna Müller"], "files": files})
    return declared.build(
        type="meeting",
        title="Tracker meeting",
        category_id=category_id,
        start=f"{day}T09:00",
        end=f"{day}T10:30",
        room="Seminar Room 2",
        chairs=["Petra Lindqvist"],
        entries=talks,
        notes=minutes(week),
    )


def build(category_id: int, weeks: int) -> dict[str, Any]:
    event_ids = [meeting(category_id, week)["event_id"] for week in range(1, weeks + 1)]
    return {"category_id": category_id, "event_ids": event_ids}
