"""The ways in which the lab's Indico can be set up."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Profile:
    # Lines of indico.conf.
    settings: dict[str, object] = field(default_factory=dict)
    # Installed over Indico's own.
    packages: list[str] = field(default_factory=list)
    # A module that changes the seeded database before Indico starts.
    set_up: str = ""


PROFILES = {
    "plain": Profile(),
    "real-site": Profile(
        settings={
            "DEFAULT_LOCALE": "fr_FR",
            # With no English on offer, asking for it does not help.
            "ALLOWED_LANGUAGES": {"fr_FR", "de_DE"},
            "PLUGINS": {"vc_zoom", "payment_manual"},
        },
        # These tables are from before Mexico, Iran, Greenland, Egypt, Kazakhstan and others changed their clocks.
        packages=["indico-plugin-vc-zoom==3.3.7", "indico-plugin-payment-manual==3.3.3", "pytz==2022.1"],
        set_up="real_site",
    ),
}
