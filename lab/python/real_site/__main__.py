"""Turns the seeded site into one with an administrator's rules and its people's habits."""

from indico.core.db import db
from indico.modules.events import Event
from indico.modules.events.management.settings import global_event_settings
from indico.modules.users import User, user_management_settings
from indico.modules.users.models.affiliations import Affiliation
from indico.web.flask.app import make_app
from sqlalchemy import text

from builders import invented, transaction

from . import habits

EVENT_KEYWORDS = ["detectors", "open data", "one"]
TALK_KEYWORDS = ["tracking", "silicon sensors", "a", "b", "alpha", "beta, gamma"]


def create_plugin_tables() -> None:
    tables = [table for table in db.metadata.tables.values() if table.schema.startswith("plugin_")]
    for schema in {table.schema for table in tables}:
        db.session.execute(text(f"create schema {schema}"))
    for table in tables:
        table.create(db.session.connection())


def restrict_affiliations() -> None:
    db.session.add_all(Affiliation(name=name) for name in (*invented.INSTITUTES, invented.PRAGUE_INSTITUTE))
    db.session.add(Affiliation(name="DESY", alt_names=["Deutsches Elektronen-Synchrotron"], country_code="DE"))
    db.session.flush()
    user_management_settings.set("only_predefined_affiliations", True)


with transaction(make_app()):
    create_plugin_tables()
    restrict_affiliations()
    global_event_settings.set("allowed_event_keywords", EVENT_KEYWORDS)
    global_event_settings.set("allowed_contribution_keywords", TALK_KEYWORDS)
    for account in User.query.filter(~User.is_system):
        habits.furnish_account(account)
    for event in Event.query:
        habits.enforce_french(event)
