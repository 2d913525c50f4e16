"""Stands in for Indico's Citadel plugin, which needs a search service.

Like it, this looks inside files, counts its pages and marks the words that match. It answers only queries with the
word in `MARK`, and from the events that have that word in their title.
"""

import math
from collections.abc import Iterator
from typing import Any

from flask import has_request_context, request
from indico.core import signals
from indico.modules.attachments.models.attachments import Attachment
from indico.modules.attachments.models.folders import AttachmentFolder
from indico.modules.events import Event
from indico.modules.events.notes.models.notes import EventNote
from indico.modules.search.base import IndicoSearchProvider, SearchTarget
from indico.modules.search.result_schemas import ResultSchema
from indico.modules.search.schemas import AttachmentSchema, HTMLStrippingEventNoteSchema

MARK = "fulltext"

Record = dict[str, Any]


def _records(kinds: list[SearchTarget]) -> Iterator[tuple[Record, str]]:
    """Each with the text that is indexed for it."""
    is_marked = Event.title.contains(MARK)
    if SearchTarget.attachment in kinds:
        for attachment in Attachment.query.join(Attachment.folder).filter(AttachmentFolder.event.has(is_marked)):
            with attachment.file.open() as file:
                yield AttachmentSchema().dump(attachment), file.read().decode()
    if SearchTarget.event_note in kinds:
        for note in EventNote.query.filter(EventNote.event.has(is_marked)):
            record = HTMLStrippingEventNoteSchema().dump(note)
            yield record, record["content"]


def _highlight(text: str, words: list[str]) -> Record:
    marked = [f"<em>{word}</em>" if word in words else word for word in text.split()]
    places = [place for place, word in enumerate(marked) if word.startswith("<em>")]
    return {"content": [" ".join(marked[max(place - 2, 0) : place + 3]) for place in places]}


class FullTextSearch(IndicoSearchProvider):
    def search(self, query: str, user: Any = None, page: int | None = None, kinds: Any = (), **others: Any) -> Record:
        words = [word for word in query.split() if word != MARK]
        hits = [
            {**record, "highlight": _highlight(text, words)}
            for record, text in _records(kinds)
            if all(word in text for word in words)
        ]
        size = self.RESULTS_PER_PAGE
        shown = hits[((page or 1) - 1) * size :][:size]
        return ResultSchema().load({"total": len(hits), "pages": math.ceil(len(hits) / size), "results": shown})


def _provider(sender: Any, **others: Any) -> type[FullTextSearch] | None:
    return FullTextSearch if has_request_context() and MARK in request.args.get("q", "").split() else None


def connect() -> None:
    signals.core.get_search_providers.connect(_provider)
