"""How people set up their accounts and events."""

import os
from typing import Any

from indico.core import signals
from indico.modules.events import Event
from indico.modules.events.settings import event_language_settings
from indico.modules.users import User
from indico.modules.users.models.affiliations import Affiliation
from indico.modules.users.models.users import NameFormat, UserTitle

from . import future_clocks

ARE_ON = os.environ["LAB_PROFILE"] == "real-site"


def furnish_account(account: User) -> None:
    """A title, the second address `second.<first address>`, names shown as "DOE, J." and times as in Tokyo."""
    account.title = UserTitle.dr
    account.secondary_emails.add(f"second.{account.email}")
    account.affiliation_link = Affiliation.query.filter_by(name=account.affiliation).first()
    preferences = {"name_format": NameFormat.last_f_upper, "timezone": "Asia/Tokyo", "force_timezone": True}
    account.settings.set_multi({**preferences, "lang": "fr_FR"})


def enforce_french(event: Event, **signalled: Any) -> None:
    event_language_settings.set_multi(event, {"default_locale": "fr_FR", "enforce_locale": True})


def connect() -> None:
    if ARE_ON:
        future_clocks.apply()
        signals.event.created.connect(enforce_french)
