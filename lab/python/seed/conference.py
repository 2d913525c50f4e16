"""The big conference: 15 sessions, 75 blocks, 1,425 talks and 400 registrants."""

from typing import Any

from indico.modules.events import Event

from builders import declared, invented, registration

DAYS = [f"2026-10-{day:02}" for day in range(5, 10)]
TALKS_PER_BLOCK = 19
TOPICS = {
    "Plenary": "the physics programme",
    "Tracking": "tracking",
    "Calorimetry": "calorimetry",
    "Triggers": "trigger systems",
    "Neutrinos": "neutrino oscillations",
    "Dark Matter": "dark matter searches",
    "Higgs Physics": "Higgs couplings",
    "Flavour": "rare decays",
    "Accelerators": "beam dynamics",
    "Computing": "distributed computing",
    "Simulation": "fast simulation",
    "Electronics": "front-end electronics",
    "Theory": "lattice calculations",
    "Astroparticles": "cosmic ray showers",
    "Outreach": "open data",
}


def _talk(session: int, topic: str, position: int) -> dict[str, Any]:
    number = session * len(DAYS) * TALKS_PER_BLOCK + position
    speaker = invented.someone(2 * number)
    if topic == "tracking" and position % 24 == 3:
        speaker = {**speaker, "first_name": "Anna", "last_name": "Müller"}
    author = {**invented.someone(2 * number + 1), "speaker": False, "author_type": "primary"}
    text = {"title": invented.title(topic, position), "description": invented.abstract(number)}
    return {**text, "minutes": 15, "speakers": [speaker, author]}


def _session(number: int, title: str, topic: str) -> dict[str, Any]:
    """The plenary has the mornings; the others share the afternoons, each in its own room."""
    start, room = ("13:30", f"Room {100 + number}") if number else ("08:00", "Main Auditorium")
    talks = [_talk(number, topic, position) for position in range(len(DAYS) * TALKS_PER_BLOCK)]
    blocks = [
        {"start": f"{day}T{start}", "room": room, "entries": talks[n * TALKS_PER_BLOCK : (n + 1) * TALKS_PER_BLOCK]}
        for n, day in enumerate(DAYS)
    ]
    return {"title": title, "default_minutes": 15, "blocks": blocks}


def build(category_id: int) -> dict[str, Any]:
    reply = declared.build(
        title="Example Conference on Particle Detectors 2026",
        description="<p>Five days on detectors, their data and the physics they make possible.</p>",
        category_id=category_id,
        start=f"{DAYS[0]}T08:00",
        end=f"{DAYS[-1]}T20:00",
        chairs=["Petra Lindqvist"],
        sessions=[_session(number, title, topic) for number, (title, topic) in enumerate(TOPICS.items())],
    )
    form = registration.build(Event.get(reply["event_id"]), count=400, pending=80, rejected=0, withdrawn=0)
    return {**reply, "form_id": form["form_id"], "prague_institute": invented.PRAGUE_INSTITUTE}
