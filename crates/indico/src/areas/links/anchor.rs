//! On a meeting's page, talks have no address but an anchor. It has their numbers within the event, and not their
//! ids. The words after the numbers are the title at the time of copying, and so say nothing.

use indico_model::ids::{EntryId, PublicId};
use url::Url;

use super::LinkedPart;

/// `None` if the link has no anchor, or one that leaves it the event's. `path` is below the site's address.
pub(super) fn part_in(path: &str, link: &Url) -> Option<LinkedPart> {
    let anchor = link.fragment()?;
    if let Some(file) = anchor.strip_prefix("preview:") {
        return Some(file.parse().map_or(LinkedPart::Unknown, |file| LinkedPart::File(None, file)));
    }
    if !shows_programme(path) {
        return None;
    }
    // A timetable puts the open day into its address unasked, so only a block that was opened means anything.
    let (day, view) = anchor.split_once('.').unwrap_or((anchor, ""));
    if day == "all" || (day.len() == 8 && day.bytes().all(|byte| byte.is_ascii_digit())) {
        return view.strip_prefix('s')?.parse().ok().map(|entry| LinkedPart::BlockEntry(EntryId(entry)));
    }
    let words: Vec<_> = anchor.split('-').collect();
    let part = match words[..] {
        ["day", ..] => return None,
        ["b", block, ..] => block.parse().ok().map(LinkedPart::Block),
        ["sc", talk, part, ..] => {
            talk.parse().ok().zip(part.parse().ok()).map(|(talk, part)| LinkedPart::NumberedSubcontribution(talk, part))
        }
        [talk, ..] => talk.parse().ok().map(|talk| LinkedPart::NumberedContribution(PublicId(talk))),
        [] => None,
    };
    part.or_else(|| anchor.contains(|letter: char| letter.is_ascii_digit()).then_some(LinkedPart::Unknown))
}

/// Other pages, such as a conference's own, may use any anchor for anything.
pub(super) fn shows_programme(path: &str) -> bool {
    match path.trim_end_matches('/').split('/').collect::<Vec<_>>()[..] {
        ["event" | "e", _] | ["event", _, "overview" | "timetable" | "other-view"] => true,
        ["event", _, "manage", "timetable", ..] => true,
        [script] => script.starts_with("conference"),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use indico_model::ids::{AttachmentId, SessionBlockId};

    use super::*;

    #[test]
    fn an_anchor_holds_numbers_only_where_indico_made_it() {
        let talk = |number| Some(LinkedPart::NumberedContribution(PublicId(number)));
        for (rest, part) in [
            ("event/7/#12-2027-plans", talk(12)),
            ("e/weekly?view=standard#12", talk(12)),
            ("event/7/timetable/?note=4#3-x", talk(3)),
            ("event/7/#sc-3-4-5-sigma", Some(LinkedPart::NumberedSubcontribution(PublicId(3), 4))),
            ("event/7/#b-5-sensors", Some(LinkedPart::Block(SessionBlockId(5)))),
            ("event/7/manage/timetable/#20270503.s31", Some(LinkedPart::BlockEntry(EntryId(31)))),
            ("event/7/contributions/12/#preview:9", Some(LinkedPart::File(None, AttachmentId(9)))),
            ("event/7/#session-2", Some(LinkedPart::Unknown)),
            ("event/7/#99999999999-x", Some(LinkedPart::Unknown)),
            ("event/7/timetable/#20270503", None),
            ("event/7/timetable/#20270503.detailed", None),
            ("event/7/timetable/#all.detailed", None),
            ("event/7/#day-2027-05-03", None),
            ("event/7/#", None),
            ("event/7/page/3-venue#1-by-train", None),
        ] {
            let link = Url::parse(&format!("https://example.org/{rest}")).unwrap();
            assert_eq!(part_in(link.path().trim_start_matches('/'), &link), part, "{rest}");
        }
    }
}
