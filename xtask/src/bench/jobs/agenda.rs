//! Building and repairing whole agendas.

use std::cell::Cell;
use std::io::Write;

use serde_json::{Value, json};

use super::same;
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

const TALKS_PER_BLOCK: usize = 10;
const BLOCKS_PER_DAY: usize = 6;
const TALKS_PER_DAY: usize = 60;

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("10-talk meeting with a break", |trial| meeting().build(trial))
            .indico_cli(|trial| meeting().build_with_cli(trial))
            .targets(&[Calls(2), SpeedUp(2.5)]),
        Job::new("60-talk workshop in 6 blocks", |trial| workshop(6).build(trial))
            .indico_cli(|trial| workshop(6).build_with_cli(trial))
            .targets(&[Calls(2), SpeedUp(2.0)]),
        Job::new("600-talk workshop in 60 blocks, one run", |trial| workshop(60).build(trial)).once(),
        Job::new("300-talk meeting with no sessions, one run", |trial| long_meeting().build(trial))
            .indico_cli(|trial| long_meeting().build_with_cli(trial))
            .once()
            .targets(&[Requests(750), SpeedUp(2.0)]),
        Job::new("The same 60 talks again", |trial| workshop(6).apply_unchanged(trial)),
        Job::new("The same 600 talks again", |trial| workshop(60).apply_unchanged(trial)),
        Job::new("Undo an agenda of 60 talks", |trial| workshop(6).undo(trial))
            .beside("applying it", |trial| workshop(6).apply_to_new_event(trial).map(drop))
            .targets(&[Calls(1), SpeedUp(1.0)]),
        Job::new("Undo an agenda of 600 talks, one run", |trial| workshop(60).undo(trial))
            .beside("applying it", |trial| workshop(60).apply_to_new_event(trial).map(drop))
            .once(),
        Job::new("Apply 60 talks, with a history", |trial| workshop(6).apply_to_new_event(trial).map(drop))
            .beside("without", |trial| workshop(6).apply_to_new_event(without_history(trial)).map(drop))
            .targets(&[SpeedUp(0.95)]),
        Job::new("Rename a talk, with a history", rename)
            .beside("without", |trial| rename(without_history(trial)))
            .targets(&[SpeedUp(0.95)]),
        Job::new("Insert a talk and push 6 back", insert).targets(&[Calls(1)]),
    ]
}

/// Ten-minute items from 08:00 on 3 May 2027, either at the top level or in blocks of a session each.
struct Agenda {
    event_type: &'static str,
    top_level: Vec<Item>,
    blocks: Vec<Block>,
}

enum Item {
    Talk(usize),
    Break,
}

struct Block {
    session: String,
    start: String,
    items: Vec<Item>,
}

fn meeting() -> Agenda {
    let top_level = (0..5).map(Item::Talk).chain([Item::Break]).chain((5..10).map(Item::Talk)).collect();
    Agenda { event_type: "meeting", top_level, blocks: Vec::new() }
}

fn long_meeting() -> Agenda {
    Agenda { event_type: "meeting", top_level: (0..300).map(Item::Talk).collect(), blocks: Vec::new() }
}

fn workshop(blocks: usize) -> Agenda {
    let block = |number: usize| Block {
        session: format!("Session {number}"),
        start: format!("2027-05-{:02}T{:02}:00", 3 + number / BLOCKS_PER_DAY, 8 + 2 * (number % BLOCKS_PER_DAY)),
        items: (0..TALKS_PER_BLOCK).map(|position| Item::Talk(number * TALKS_PER_BLOCK + position)).collect(),
    };
    Agenda { event_type: "conference", top_level: Vec::new(), blocks: (0..blocks).map(block).collect() }
}

impl Item {
    /// Each program has its own names for a break's mark and for a talk's people.
    fn described(&self, kind: &str, people: &str) -> Value {
        match self {
            Self::Break => json!({kind: "break", "title": "Coffee", "duration_minutes": 10}),
            Self::Talk(number) => {
                let email = format!("s{number}@example.org");
                let speaker = json!({"first_name": "Sam", "last_name": format!("S{number}"), "email": email});
                json!({"title": format!("Talk {number}"), "duration_minutes": 10, people: [speaker]})
            }
        }
    }
}

impl Agenda {
    fn header(&self, trial: &Trial) -> Value {
        let days = self.blocks.len().div_ceil(BLOCKS_PER_DAY).max(self.top_level.len().div_ceil(TALKS_PER_DAY));
        json!({
            "category_id": trial.lab.seed()["categories"]["scratch"],
            "title": format!("Benchmark agenda {}", trial.number),
            "start": "2027-05-03T08:00",
            "end": format!("2027-05-{:02}T20:00", 2 + days),
            // indico-cli schedules talks in UTC whatever the event's timezone, and fails in any other.
            "timezone": "UTC",
        })
    }

    fn top_level_items(&self, kind: &str, people: &str) -> Vec<Value> {
        let mut items: Vec<_> = self.top_level.iter().map(|item| item.described(kind, people)).collect();
        for (day, first) in items.iter_mut().step_by(TALKS_PER_DAY).enumerate().skip(1) {
            first["start"] = json!(format!("2027-05-{:02}T08:00", 3 + day));
        }
        items
    }

    fn items(&self) -> Vec<Value> {
        let mut items = self.top_level_items("kind", "persons");
        for block in &self.blocks {
            for (position, item) in block.items.iter().enumerate() {
                let mut item = item.described("kind", "persons");
                item["session"] = json!(block.session);
                if position == 0 {
                    item["start"] = json!(block.start);
                }
                items.push(item);
            }
        }
        items
    }

    fn build(&self, trial: &mut Trial) -> Result {
        let event_id = self.create_event(trial)?;
        self.apply(trial, &event_id).map(drop)
    }

    fn create_event(&self, trial: &mut Trial) -> Result<Value> {
        let mut header = self.header(trial);
        header["event_type"] = json!(self.event_type);
        Ok(trial.call("create_event", header)?["event_id"].take())
    }

    fn apply(&self, trial: &mut Trial, event_id: &Value) -> Result<Value> {
        let result = trial.call("apply_agenda", json!({"event_id": event_id, "items": self.items()}))?;
        self.check(trial).map(|()| result)
    }

    /// Only the agenda is on the clock.
    fn apply_to_new_event(&self, trial: &mut Trial) -> Result<Value> {
        let event_id = self.create_event(trial)?;
        trial.start_over();
        self.apply(trial, &event_id)
    }

    fn undo(&self, trial: &mut Trial) -> Result {
        let event_id = self.create_event(trial)?;
        let before = trial.lab.essence(event_id.clone());
        let change_id = self.apply(trial, &event_id)?["change_id"].take();
        trial.start_over();
        trial.call("undo", json!({"change_id": change_id}))?;
        same("what is left", before.changed(&trial.lab.essence(event_id)), Vec::new())
    }

    fn build_with_cli(&self, trial: &mut Trial) -> Result {
        let list = |items: &[Item]| items.iter().map(|item| item.described("type", "speakers")).collect::<Vec<_>>();
        let session =
            |block: &Block| json!({"title": block.session, "start": block.start, "contributions": list(&block.items)});
        let agenda: Value =
            self.top_level_items("type", "speakers").into_iter().chain(self.blocks.iter().map(session)).collect();
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(agenda.to_string().as_bytes())?;
        let mut arguments = self.header(trial);
        arguments["type"] = json!(self.event_type);
        arguments["agenda_file"] = json!(file.path());
        trial.indico_cli("create-event-with-agenda", arguments)?;
        self.check(trial)
    }

    fn check(&self, trial: &Trial) -> Result {
        let entries = format!(
            "select count(*) from events.timetable_entries entry join events.events event on event.id = entry.event_id
             left join events.contribution_person_links link using (contribution_id)
             where event.title = 'Benchmark agenda {}' and (contribution_id is null or link.is_speaker)",
            trial.number
        );
        same("blocks, breaks and talks with a speaker", trial.count(&entries)?, self.items().len() + self.blocks.len())
    }

    fn apply_unchanged(&self, trial: &mut Trial) -> Result {
        let talks = |block: &Block| -> Vec<Value> {
            let as_declared = |mut talk: Value| json!({"title": talk["title"].take(), "minutes": 10, "speakers": talk["persons"].take()});
            block.items.iter().map(|item| as_declared(item.described("kind", "persons"))).collect()
        };
        let session = |block: &Block| json!({"title": block.session, "blocks": [{"start": block.start, "entries": talks(block)}]});
        let sessions: Vec<_> = self.blocks.iter().map(session).collect();
        let event = trial.shared_fixture("event", json!({"start": "2027-05-03T08:00", "sessions": sessions}));
        let before = trial.lab.snapshot(event["event_id"].clone());
        trial.call("apply_agenda", json!({"event_id": event["event_id"], "items": self.items()}))?;
        same("changes", before.changed(&trial.lab.snapshot(event["event_id"].clone())), Vec::new())
    }
}

/// No folder can be made inside a file.
fn without_history<'a, 'b>(trial: &'a mut Trial<'b>) -> &'a mut Trial<'b> {
    trial.data_dir = lab::repository().join("Cargo.toml/data").to_string_lossy().into();
    trial
}

/// The median of many, as one takes a tenth of a second.
fn rename(trial: &mut Trial) -> Result {
    let event = trial.lab.fixture("event", json!({"type": "meeting", "entries": [{"title": "Talk"}]}));
    let (talk_id, edits) = (&event["talks"]["Talk"]["contribution_id"], Cell::new(0));
    trial.median_of(21, |trial| {
        trial.off_the_record(|| edits.update(|count| count + 1));
        let title = format!("Talk {}", edits.get());
        trial.call(
            "update_contribution",
            json!({"event_id": event["event_id"], "contribution_id": talk_id, "title": title}),
        )?;
        let renamed = format!("select count(*) from events.contributions where id = {talk_id} and title = '{title}'");
        same("renamed talks", trial.count(&renamed)?, 1)
    })
}

fn insert(trial: &mut Trial) -> Result {
    let talks: Vec<_> = (1..=10).map(|number| json!({"title": format!("Talk {number}")})).collect();
    let event = trial.lab.fixture("event", json!({"type": "meeting", "entries": talks}));
    let talk = json!({
        "event_id": event["event_id"],
        "title": "Inserted",
        "start": "2027-05-03T10:20",
        "duration_minutes": 20,
        "shift_later": true,
    });
    trial.call("create_contribution", talk)?;
    let starts = format!(
        "select count(distinct start_dt) from events.timetable_entries
         where event_id = {} and start_dt between '2027-05-03 07:00' and '2027-05-03 10:20'",
        event["event_id"]
    );
    same("talks in a row", trial.count(&starts)?, 11)
}
