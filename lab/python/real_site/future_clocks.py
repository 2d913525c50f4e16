"""A rule that no released timezone tables have, so that the site is also newer than the program: Lisbon gives up
summer time with 2027."""

import pytz


def apply() -> None:
    lisbon = type(pytz.timezone("Europe/Lisbon"))
    kept = sum(change.year < 2027 for change in lisbon._utc_transition_times)
    del lisbon._utc_transition_times[kept:], lisbon._transition_info[kept:]
