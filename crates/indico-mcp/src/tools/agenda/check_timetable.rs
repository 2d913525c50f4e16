use std::collections::BTreeMap;

use indico_agenda::checks::{self, ProblemKind};
use indico_model::time::{Day, LocalTime, Zone};

use crate::tools::common::drawing::Drawing;
use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme};

pub fn tool() -> Tool {
    let description = "Find what needs fixing: clashes of rooms, plenaries, breaks and people, gaps, overrunning \
        subcontributions, and talks without a slot, speaker or material.";
    Tool::read("check_timetable", description, run).lists(&["problems"]).draws().routes(&[timetable::READ_ALL])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    day: Option<Day>,
    kinds: Option<Vec<ProblemKind>>,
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

async fn run(call: Call, Parameters { event_id, day, kinds }: Parameters) -> Result<Problems> {
    let kinds = kinds.unwrap_or_default();
    let LiveProgramme { event, programme, .. } =
        LiveProgramme::read_for_checks(call.client(), event_id, &kinds).await?;
    let day = day.map(|day| day.date_in(&programme.zone));
    let mut found = checks::problems(&programme, day);
    found.retain(|problem| kinds.is_empty() || kinds.contains(&problem.kind));
    call.draw(async {
        let drawing = Drawing::of_problems(&event.title, &programme, day, &found).only_of(&kinds);
        drawing.with_subcontributions(call.client(), &event).await
    })
    .await;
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
