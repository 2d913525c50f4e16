//! The examples in `--help`: those written here, or else one made up from the tool's schema.

use serde_json::{Value, json};

use super::terminal::HEADING;
use super::{PROGRAM, flags, main_argument, subcommand, terminal};
use crate::runtime::Tool;

const FIRST_STEPS: &[&str] = &[
    "login https://indico.example.org/event/7/",
    "search-events tracker workshop --from-date -30d",
    "get-timetable https://indico.example.org/event/7/ --day today",
    "search https://indico.example.org/category/4/ cooling",
];

/// For commands whose required parameters alone do not show their use.
const WRITTEN: &[&str] = &[
    "search-events tracker workshop --from-date -30d",
    "list-category-events https://indico.example.org/category/4/",
    "search https://indico.example.org/event/7/ cooling plant",
    "list-category-events 4 --from-date -90d --newest-first",
    "search --speaker 'Ann Ames' --category-id 4 --from-date -365d",
    "get-event https://indico.example.org/event/7/",
    "get-event 7 --detail sessions",
    "update-event 7 --room-name 'Main hall' --keywords tracking --keywords upgrade",
    "get-timetable https://indico.example.org/event/7/ --day today",
    "get-timetable 7 --query 'anna müller' --all --json",
    "get-contribution https://indico.example.org/event/7/contributions/12/",
    "get-contribution 7 --public-id 3",
    r#"create-contribution 7 --title 'Welcome' --persons '{"first_name":"Ann","last_name":"Ames"}'"#,
    "assign-contribution-session 7 --contribution-id 12 --session-id 4",
    "assign-contribution-session 7 --contribution-id 12 --session-id null",
    "check-timetable 7 --html problems.html",
    "update-session-block 7 --entry-id 31 --duration-minutes 90",
    "move-timetable-entry 7 --entry-id 31 --start 2027-05-04T14:00 --shift-later --dry-run",
    "apply-agenda 7 --file-path agenda.xlsx --dry-run --html preview.html",
    r#"apply-agenda 7 --items '{"title":"Welcome","start":"2027-05-03T09:00"}' --items '{"title":"Tea","kind":"break"}'"#,
    "read-material https://indico.example.org/event/7/attachments/3/25/a.pdf",
    "read-material 7 --attachment-id 25 --pages 1-5",
    "read-material 7 --attachment-id 25 --save",
    "download-material https://indico.example.org/event/7/",
    "download-material --category-id 4 --from-date -365d --speaker 'Ann Ames'",
    "export-file https://indico.example.org/event/7/ --what calendar --talks",
    "set-checkin 7 --form-id 2 --registration-ids 41 --registration-ids 42 --checked-in",
    "update-registration 7 --form-id 2 --registration-ids 41 --paid",
    "get-abstract 7 --public-id 3",
    "email-people 7 --to speakers --without-material --subject 'Your slides' --text 'Please upload them.'",
    "export-file 7 --what registrations --format csv",
    "export-file 7 --what certificates --checked-in",
    "write-page 7 --title Venue --text 'We meet in the **main hall**.'",
    "export-file --what calendar --event-ids 7 --event-ids 9",
    "export-file 7 --what agenda --format csv",
    "upload-file https://indico.example.org/event/7/contributions/12/ --file-path slides.pdf",
    "read-minutes https://indico.example.org/event/7/",
    "read-minutes --category-id 4 --from-date -90d --query cooling",
    "write-minutes 7 --text '- Ann orders the sensors.'",
    "list-registrations 7 --form-id 2 --state pending --answers Diet --all",
    "moderate-registration 7 --form-id 2 --registration-ids 40 --registration-ids 41 --action approve --dry-run",
    "undo c4f09a1b27e --dry-run",
    "search-principals ames",
    "get-access --category-id 4",
    r#"update-access 7 --protection-mode protected --grant '{"principal":"ann@example.org"}' --dry-run"#,
    "assign-paper-reviewers 7 --contribution-ids 12 --content-reviewers ann@example.org",
    r#"answer-survey 7 --survey-id 3 --answers '{"question":"Again?","answer":"yes"}'"#,
    "tag-registrations 7 --form-id 2 --add Volunteer --query ames",
    "email-registrants 7 --form-id 2 --state pending --subject 'Your fee' --text 'Please pay by Friday.'",
    "add-reminder 7 --hours-before 24 --participants",
];

pub fn first_steps() -> String {
    section(FIRST_STEPS)
}

pub fn of(tool: &Tool) -> String {
    let name = subcommand::name(tool);
    match WRITTEN.iter().copied().filter(|line| line.split(' ').next() == Some(&name)).collect::<Vec<_>>() {
        written if written.is_empty() => section(&[&made_up(tool)]),
        written => section(&written),
    }
}

fn section(lines: &[&str]) -> String {
    let lines: Vec<_> = lines.iter().map(|line| continued(&format!("  {PROGRAM} {line}"))).collect();
    format!("{HEADING}Examples{HEADING:#}\n{}", lines.join("\n"))
}

/// Goes on after a backslash where the terminal is too narrow, so that it can still be pasted.
fn continued(example: &str) -> String {
    let Some(width) = terminal::known_width().filter(|width| example.len() > *width) else { return example.to_owned() };
    let mut is_quoted = false;
    let ends_word = |letter: char| {
        is_quoted ^= letter == '\'';
        letter == ' ' && !is_quoted
    };
    let mut lines: Vec<String> = Vec::new();
    for word in example.split_inclusive(ends_word) {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => line.push_str(word),
            Some(_) => lines.push(format!("    {word}")),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\\\n")
}

/// The required parameters; and for an edit that requires only ids, something to change.
fn made_up(tool: &Tool) -> String {
    let mut given: Vec<_> = tool.parameters().filter(|(name, _)| tool.requires(name)).collect();
    if tool.effects.is_some_and(|effects| effects.overwrites) && given.iter().all(|(name, _)| name.ends_with("_id")) {
        given.extend(
            tool.parameters()
                .find(|(name, _)| !name.ends_with("_id") && !["instance", "dry_run"].contains(&name.as_str())),
        );
    }
    let words = given.into_iter().map(|(name, schema)| match (name.as_str(), sample(name, schema)) {
        (name, value) if name == flags::POSITIONAL || main_argument::main_id(tool) == Some(name) => quoted(&value),
        (name, value) => format!("--{} {}", flags::long(name), quoted(&value)),
    });
    [subcommand::name(tool)].into_iter().chain(words).collect::<Vec<_>>().join(" ")
}

fn sample(name: &str, schema: &Value) -> Value {
    if let Some(choice) = schema.pointer("/enum/0") {
        return choice.clone();
    }
    if let Some(item) = schema.get("items") {
        return sample(name.trim_end_matches('s'), item);
    }
    if let Some(properties) = schema.get("properties") {
        let required = schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        let mut keys: Vec<_> = required.collect();
        // Where a key has two spellings, neither is required.
        if keys.is_empty() {
            keys.extend(properties.as_object().into_iter().flatten().take(2).map(|(key, _)| key.as_str()));
        }
        return Value::from_iter(keys.into_iter().filter_map(|key| Some((key, sample(key, properties.get(key)?)))));
    }
    match (schema.get("type").and_then(Value::as_str), name) {
        (_, "event_id") => json!(7),
        (Some("boolean"), _) => json!(true),
        (Some("string"), _) => sample_text(name).into(),
        _ if name.ends_with("_minutes") => json!(30),
        _ => json!(12),
    }
}

fn sample_text(name: &str) -> &'static str {
    match name.rsplit('_').next().unwrap_or_default() {
        "start" => "2027-05-03T09:00",
        "end" => "2027-05-03T17:00",
        "day" | "date" => "2027-05-03",
        "timezone" => "Europe/Zurich",
        "title" => "Tracker upgrade",
        "query" => "tracker",
        "name" => "Ames",
        "email" | "principal" => "ann@example.org",
        "url" => "https://example.org/recording",
        "path" => "slides.pdf",
        "file" => "agenda.xlsx",
        _ => "Your text",
    }
}

/// As one word of a shell.
fn quoted(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if text.contains([' ', '"']) { format!("'{text}'") } else { text }
}
