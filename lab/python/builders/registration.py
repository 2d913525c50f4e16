"""A moderated registration form and its registrants."""

from typing import Any

from indico.core.db import db
from indico.modules.events import Event
from indico.modules.events.features.util import set_feature_enabled
from indico.modules.events.registration.models.form_fields import RegistrationFormField
from indico.modules.events.registration.models.forms import RegistrationForm
from indico.modules.events.registration.models.items import RegistrationFormSection
from indico.modules.events.registration.models.registrations import Registration, RegistrationData, RegistrationState
from indico.modules.events.registration.util import create_personal_data_fields
from indico.util.date_time import now_utc

from . import invented, people

DIETS = ["No restrictions", "Vegetarian", "Vegan"]


def _field(section: RegistrationFormSection, title: str, input_type: str, **setup: Any) -> None:
    field = RegistrationFormField(title=title, input_type=input_type)
    field.data, field.versioned_data = field.field_impl.process_field_data(setup)
    field.registration_form, field.parent = section.registration_form, section
    db.session.flush()


def form(event: Event, title: str = "Participants") -> RegistrationForm:
    set_feature_enabled(event, "registration", True)
    created = RegistrationForm(event=event, title=title, currency="EUR", moderation_enabled=True, start_dt=now_utc())
    create_personal_data_fields(created)
    db.session.flush()
    section = RegistrationFormSection(registration_form=created, title="Your stay")
    db.session.flush()
    _field(section, "Comments", "text")
    choices = [{"caption": caption, "is_enabled": True} for caption in DIETS]
    _field(section, "Diet", "single_choice", item_type="dropdown", with_extra_slots=False, choices=choices)
    _field(section, "Conference dinner", "checkbox", price=0, places_limit=0)
    db.session.commit()
    return created


def registrant(owner: RegistrationForm, fields: list[Any], state: str, answers: dict[str, Any]) -> Registration:
    """`answers` go by field title. No mail is sent."""
    columns = {
        "first_name": answers["First Name"],
        "last_name": answers["Last Name"],
        "email": answers["Email Address"],
    }
    created = Registration(registration_form=owner, currency=owner.currency, state=RegistrationState[state], **columns)
    for field in fields:
        value = answers.get(field.title, field.field_impl.default_value)
        if value is not NotImplemented:
            created.data.append(RegistrationData(**field.field_impl.process_form_data(created, value)))
    return created


def build(event: Event, count: int, pending: int, rejected: int = 1, withdrawn: int = 1) -> dict[str, Any]:
    """The first are pending, every eighth of them from Prague; then the rejected, the withdrawn and the complete."""
    created = form(event)
    fields = list(created.active_fields)
    diets = {caption: key for field in fields for key, caption in (field.data or {}).get("captions", {}).items()}
    states = ["pending"] * pending + ["rejected"] * rejected + ["withdrawn"] * withdrawn + ["complete"] * count
    registrants = []
    with db.session.no_autoflush:
        for number, state in enumerate(states[:count]):
            who = invented.someone(number)
            answers = {
                "First Name": who["first_name"],
                "Last Name": who["last_name"],
                # Unique to the form, so that a test finds only its own mails.
                "Email Address": f"f{created.id}." + people.email_of(who["first_name"], who["last_name"]),
                "Affiliation": invented.PRAGUE_INSTITUTE if number % 8 == 0 else who["affiliation"],
                "Comments": f"Arriving on day {number % 3 + 1}",
                "Diet": {diets[DIETS[number % 3]]: 1},
                "Conference dinner": number % 2 == 0,
            }
            described = {**who, "affiliation": answers["Affiliation"], "diet": DIETS[number % 3], "state": state}
            registrants.append((registrant(created, fields, state, answers), described))
    db.session.flush()
    rows = [{"registration_id": row.id, "email": row.email, **described} for row, described in registrants]
    return {"event_id": event.id, "form_id": created.id, "registrations": rows}
