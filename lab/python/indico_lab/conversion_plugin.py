"""Stands in for plugins such as CERN's "Convert to PDF", which add a ticked box to the forms for new material.

It acts only in events that turn it on, and records how each form came back.
"""

from collections.abc import Iterator
from typing import Any

from indico.core import signals
from indico.modules.attachments.forms import AddAttachmentFilesForm, AddAttachmentLinkForm
from indico.modules.events.settings import EventSettingsProxy
from indico.web.forms.widgets import SwitchWidget
from wtforms import BooleanField

settings = EventSettingsProxy("lab_conversion", {"enabled": False, "received": []})


def _add_box(form_class: type, form_kwargs: dict[str, Any], **others: Any) -> Iterator[tuple[str, BooleanField]]:
    if not issubclass(form_class, (AddAttachmentFilesForm, AddAttachmentLinkForm)):
        return
    event = getattr(form_kwargs["linked_object"], "event", None)
    if event and settings.get(event, "enabled"):
        yield "convert_to_pdf", BooleanField("Convert to PDF", widget=SwitchWidget(), default=True)


def _record(form: Any, **others: Any) -> None:
    if "ext__convert_to_pdf" in form:
        settings.set(form.event, "received", [*settings.get(form.event, "received"), form.ext__convert_to_pdf.data])


def connect() -> None:
    signals.core.add_form_fields.connect(_add_box)
    signals.core.form_validated.connect(_record)
