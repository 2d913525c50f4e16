//! The events that tools are timed on. On its first day, each has nothing on from 19:00 to 20:00.

use serde_json::{Value, json};

use crate::bench::Trial;

type Fixture = (&'static str, fn() -> Value);

pub struct Shape {
    pub name: &'static str,
    /// The fixture that builds the event, and its arguments. Without one, it is the seeded conference.
    fixture: Option<Fixture>,
    pub first_day: &'static str,
    pub is_conference: bool,
    registrants: usize,
    /// Indico takes minutes to copy a large event, so there the copy is only previewed.
    pub is_large: bool,
}

const SMALL: Shape = Shape {
    name: "small conference, 30 talks",
    fixture: Some(("parallel_conference", || json!({"sessions": 3, "talks_each": 10}))),
    first_day: "2027-05-03",
    is_conference: true,
    registrants: 40,
    is_large: false,
};

pub const SHAPES: [Shape; 4] = [
    SMALL,
    Shape {
        name: "big conference, 1,425 talks",
        fixture: None,
        first_day: "2026-10-05",
        registrants: 400,
        is_large: true,
        ..SMALL
    },
    Shape {
        name: "flat meeting, 300 talks and no sessions",
        fixture: Some(("flat_meeting", || json!({"talks": 300}))),
        is_conference: false,
        is_large: true,
        ..SMALL
    },
    Shape {
        name: "huge conference, 5,000 talks in 200 sessions",
        fixture: Some(("parallel_conference", || json!({"sessions": 200, "talks_each": 25}))),
        registrants: 2000,
        is_large: true,
        ..SMALL
    },
];

impl Shape {
    /// Its `event_id` and `form_id`. A fifth of the registrants are pending.
    pub fn ids(&self, trial: &Trial) -> Value {
        let Some((fixture, arguments)) = self.fixture else { return trial.lab.seed()["big"].clone() };
        let event_id = &trial.shared_fixture(fixture, arguments())["event_id"];
        let form = json!({"event_id": event_id, "count": self.registrants, "pending": self.registrants / 5});
        trial.shared_fixture("registrations", form)
    }
}
