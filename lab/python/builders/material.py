"""Files, links and minutes, on an event, a session, a talk or a subcontribution."""

from __future__ import annotations

import mimetypes
from collections.abc import Iterable
from io import BytesIO
from typing import Any

from indico.core.db import db
from indico.core.db.sqlalchemy.descriptions import RenderMode
from indico.modules.attachments.models.attachments import Attachment, AttachmentFile, AttachmentType
from indico.modules.attachments.models.folders import AttachmentFolder
from indico.modules.events.notes.models.notes import EventNote
from reportlab.pdfgen.canvas import Canvas

from . import manager
from .events import protection


def pdf(pages: Iterable[str]) -> bytes:
    """Slides with one page for each text."""
    output = BytesIO()
    canvas = Canvas(output, pagesize=(800, 450), invariant=True)
    for page in pages:
        text = canvas.beginText(40, 400)
        text.textLines(page)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def attachment(
    owner: Any,
    title: str,
    content: bytes | str = b"",
    url: str = "",
    folder: str | None = None,
    protected: bool = False,
    folder_protected: bool = False,
    description: str = "",
) -> dict[str, Any]:
    """A link if `url` is given, else a file named `title`. Returns its ids."""
    user = manager()
    parent = AttachmentFolder.get_or_create(owner, folder)
    if folder_protected:
        parent.protection_mode = protection(True)
    kind = AttachmentType.link if url else AttachmentType.file
    created = Attachment(
        folder=parent, user=user, title=title, description=description, type=kind, protection_mode=protection(protected)
    )
    if url:
        created.link_url = url
    else:
        content_type = mimetypes.guess_type(title)[0] or "application/octet-stream"
        created.file = AttachmentFile(user=user, filename=title, content_type=content_type)
        created.file.save(BytesIO(content.encode() if isinstance(content, str) else content))
    db.session.add(created)
    db.session.flush()
    return {"attachment_id": created.id, "folder_id": parent.id}


def note(owner: Any, source: str, render_mode: str = "markdown") -> dict[str, Any]:
    user = manager()
    created = EventNote.get_or_create(owner)
    revision = created.create_revision(RenderMode[render_mode], source, user)
    db.session.add(created)
    db.session.flush()
    return {"note_id": created.id, "revision_id": revision.id}
