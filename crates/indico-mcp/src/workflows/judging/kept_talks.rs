//! Indico never removes a talk when its abstract's acceptance is reset, nor when another judgment follows.

use indico::Client;
use indico::abstracts::MadeContribution;
use indico_model::text::comma_list;
use indico_model::{Cause, Warning};

const MOST_NAMED: usize = 50;

/// For the talks that abstracts have from an acceptance which no longer holds. `are_accepted` if they are so anew.
pub fn warn_of_kept_talks(client: &Client, talks: &[MadeContribution], are_accepted: bool) {
    if talks.is_empty() {
        return;
    }
    let names = comma_list(talks.iter().map(in_words), MOST_NAMED);
    client.warn(match are_accepted {
        true => Warning::because(
            Cause::TalkOutlastsAcceptance,
            format!("The talk from an earlier acceptance stays as it is, with its track, type and session: {names}."),
        ),
        false => Warning::because(
            Cause::TalkOutlastsReset,
            format!("The talk of an abstract that is no longer accepted stays in the programme: {names}."),
        ),
    });
}

fn in_words(MadeContribution { abstract_id, id, title, is_scheduled }: &MadeContribution) -> String {
    let id = id.map_or(format!("of abstract {abstract_id}"), |id| format!("contribution_id {id}"));
    let place = match is_scheduled {
        Some(true) => "on the timetable",
        Some(false) => "unscheduled",
        None => "perhaps on the timetable",
    };
    format!("{title:?} ({id}, {place})")
}
