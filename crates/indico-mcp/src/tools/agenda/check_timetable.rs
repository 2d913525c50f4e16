use std::collections::BTreeMap;

use indico::time::{Day, LocalTime, Zone};
use indico_agenda::checks::{self, ProblemKind};

use crate::operations::timetable::{self, Current};
use crate::tools::prelude::*;
use crate::view::Drawing;

pub fn tool() -> Tool {
    let description = "Find what needs fixing: room overlaps, a speaker in two places, gaps in blocks, and talks without \
        a slot, speaker or material.";
    Tool::new("check_timetable", Effect::Read, description, run).lists(&["problems"]).draws().routes(&[timetable::READ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    day: Option<Day>,
}

#[derive(Serialize)]
struct Problems {
    event_id: EventId,
    timezone: Zone,
    counts: BTreeMap<ProblemKind, usize>,
    problems: Vec<Problem>,
}

#[derive(Serialize)]
struct Problem {
    kind: ProblemKind,
    message: String,
    start: Option<LocalTime>,
    entry_ids: Vec<EntryId>,
    contribution_ids: Vec<ContributionId>,
}

async fn run(call: Call, Parameters { event_id, day }: Parameters) -> Result<Problems> {
    let (Current { event, programme, .. }, _) = Current::read_with_talks(&call, event_id).await?;
    let day = day.map(|day| day.date_in(&programme.zone));
    let found = checks::problems(&programme, day);
    call.draw(async { Drawing::of_problems(&event.title, &programme, day, &found) }).await;
    let (mut counts, mut problems) = (BTreeMap::new(), Vec::new());
    for problem in found {
        *counts.entry(problem.kind).or_default() += 1;
        problems.push(Problem {
            kind: problem.kind,
            message: problem.message,
            start: problem.period.map(|period| programme.zone.local(period.start)),
            entry_ids: problem.keys.iter().filter_map(|key| programme[*key].entry_id).collect(),
            contribution_ids: problem.keys.iter().filter_map(|key| programme[*key].contribution_id).collect(),
        });
    }
    Ok(Problems { event_id, timezone: programme.zone, counts, problems })
}
