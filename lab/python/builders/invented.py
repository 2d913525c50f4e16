"""Names, institutes and texts that look like a physics conference's, the same on every run."""

from random import Random
from typing import Any

FIRST_NAMES = """Ada Amir Anna Beatriz Bruno Carla Chen Dagny Dmitri Elif Emeka Erik Farah Felix Giulia Goran Hana Hugo
Imani Ines Jakub Jonas Kaito Katja Lars Leila Luca Maja Mateo Mei Nadia Niko Noor Olga Omar Paolo Petra Priya Quentin
Rafael Rosa Sanna Sergei Sofia Søren Tariq Tereza Timo Ulla Uma Valentin Vera Wei Xenia Yara Yusuf Zoë Zoltán Émile
Łucja""".split()  # noqa: SIM905
LAST_NAMES = """Abara Albrecht Andersen Aydin Baptiste Bergström Bianchi Castillo Chaudhry Costa Dąbrowski Delacroix
Dvořák Eriksen Esposito Farouk Fontaine García Grünwald Haddad Horváth Ibarra Ivanova Jansen Jelínek Kaplan Kimura
Kowalczyk Laurent Lindqvist Mäkinen Marchetti Müller Nakamura Novák Nyberg Okafor Oliveira Papadaki Petrov Quintero
Rahman Rossi Santos Schneider Sørensen Takahashi Thorsen Ulrich Uzun Vargas Virtanen Wagner Weiss Xu Yamada Yilmaz Zeman
Zhou Østby Çelik""".split()  # noqa: SIM905
INSTITUTES = [
    "Example Laboratory",
    "University of Northfield",
    "Lakeside Institute of Technology",
    "Istituto Monteverde",
    "Université de Valclair",
    "Southern Cross Accelerator Centre",
    "Hochschule Tannenberg",
]
PRAGUE_INSTITUTE = "Vltava Institute of Physics, Prague"

_OPENINGS = [
    "Status of",
    "First results on",
    "Prospects for",
    "A new approach to",
    "Lessons learned from",
    "Performance of",
    "Systematic effects in",
    "Machine learning for",
    "Ten years of",
    "Open problems in",
]
_SETTINGS = [
    "at high luminosity",
    "with the 2026 data",
    "in the forward region",
    "on GPUs",
    "in test beams",
    "for the next upgrade",
    "at low momentum",
    "in heavy-ion runs",
    "under irradiation",
    "in real time",
]
_WORDS = """we present measure compare describe improve the a of in with for and new first precise simulated recorded
detector sample method model signal background efficiency resolution uncertainty calibration energy momentum result
analysis selection design prototype data beam response study shows reduces agrees within expected""".split()  # noqa: SIM905


def someone(number: int) -> dict[str, Any]:
    """A different person for each number. The lists' lengths share no factor, so all pairs come before any repeats."""
    first_name, last_name = FIRST_NAMES[number % len(FIRST_NAMES)], LAST_NAMES[number % len(LAST_NAMES)]
    if repeat := number // (len(FIRST_NAMES) * len(LAST_NAMES)):
        first_name += f" {chr(ord('A') + repeat - 1)}"
    return {"first_name": first_name, "last_name": last_name, "affiliation": INSTITUTES[number % len(INSTITUTES)]}


def title(topic: str, number: int) -> str:
    """A hundred different titles for each topic."""
    return f"{_OPENINGS[number % 10]} {topic} {_SETTINGS[(number + number // 10) % 10]}"


def abstract(number: int, words: int = 120) -> str:
    random = Random(number)
    return " ".join(f"{' '.join(random.choices(_WORDS, k=12)).capitalize()}." for _ in range(words // 12))
