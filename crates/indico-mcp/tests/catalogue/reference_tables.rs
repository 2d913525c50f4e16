//! Writes the tables that stand within hand-written pages of the reference.

use std::path::PathBuf;

use indico_mcp::CATALOGUE;
use indico_mcp::runtime::settings::CHOICES;
use indico_mcp::runtime::{Mails, Toolset, Undo};
use regex_lite::Regex;
use serde_json::{Value, json};

use crate::reference::GENERATED;

const END: &str = "<!-- End of the generated table. -->";

/// `page` with each of `tables`, in order, between a pair of markers.
pub fn put_into(page: &str, tables: &[String]) -> String {
    let mut parts = page.split(GENERATED);
    let head = parts.next().unwrap().to_owned();
    assert_eq!(parts.clone().count(), tables.len(), "the page marks where each table begins");
    parts.zip(tables).fold(head, |page, (part, table)| {
        let (_, tail) = part.split_once(END).expect("the page marks where each table ends");
        format!("{page}{GENERATED}\n\n{table}\n{END}{tail}")
    })
}

fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: String = rows.into_iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    assert!(!rows.is_empty(), "nothing was found for {header:?}");
    format!("| {} |\n{}|\n{rows}", header.join(" | "), "|---".repeat(N))
}

/// The groups of each match in a folder of the program's source, for facts that the program does not export.
pub fn found_in_source<const N: usize>(folder: &str, pattern: &str) -> Vec<[String; N]> {
    let (pattern, mut found) = (Regex::new(pattern).unwrap(), Vec::new());
    let mut paths = vec![PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("src").join(folder)];
    while let Some(path) = paths.pop() {
        match std::fs::read_to_string(&path) {
            Ok(text) => found.extend(pattern.captures_iter(&text).map(|it| it.extract::<N>().1.map(str::to_owned))),
            Err(_) => paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path())),
        }
    }
    found
}

pub fn mail() -> String {
    let occasions = [
        (Mails::OnSend, "Only with `send: true`; otherwise they show the recipients and the text"),
        (Mails::Always, "Always"),
        (Mails::Sometimes, "Depending on the call, or on how the category or event is set up"),
    ];
    let rows = occasions.map(|(mails, when)| {
        let tools = CATALOGUE.tools().into_iter().map(|(_, tool)| tool);
        let tools = tools.filter(|tool| tool.effects.is_some_and(|effects| effects.mails == mails));
        [when.to_owned(), tools.map(|tool| format!("`{}`", tool.name)).collect::<Vec<_>>().join(", ")]
    });
    table(["When", "Tools"], rows)
}

pub fn undo() -> String {
    let mut groups: Vec<(Undo, Vec<String>)> = Vec::new();
    for (_, tool) in CATALOGUE.tools() {
        let Some(undo) = tool.effects.map(|effects| effects.undo) else { continue };
        match groups.iter_mut().find(|(known, _)| *known == undo) {
            Some((_, tools)) => tools.push(format!("`{}`", tool.name)),
            None => groups.push((undo, vec![format!("`{}`", tool.name)])),
        }
    }
    groups.sort_by_key(|(undo, _)| (*undo != Undo::Whole, matches!(undo, Undo::Never(_))));
    let row = |(undo, tools): (Undo, Vec<String>)| match undo {
        Undo::Whole => [tools.join(", "), "Nothing".to_owned()],
        Undo::Except(part) => [tools.join(", "), part.to_owned()],
        Undo::Never(reason) => [tools.join(", "), format!("**All.** {reason}")],
    };
    table(["Tools", "What may stay"], groups.into_iter().map(row))
}

pub fn stored_settings() -> String {
    let rows =
        CHOICES.iter().map(|it| [format!("`--{}`", it.flag()), format!("`{}`", it.variable), it.help.to_owned()]);
    table(["Flag of `settings`", "Variable", "Meaning"], rows)
}

pub fn toolsets() -> String {
    let row = |set: &Toolset| {
        let default = if set.is_default { " (default)" } else { "" };
        [format!("[`{0}`](../tools.md#{0}){default}", set.name), set.allows(false).unwrap()]
    };
    table(["Toolset", "Lets an agent"], CATALOGUE.toolsets.iter().map(row))
}

pub fn serving_options() -> String {
    let help = lab::program(env!("CARGO_BIN_EXE_indico-mcp"), &[("COLUMNS", "500")]).arg("commands").output();
    let help = String::from_utf8(help.unwrap().stdout).unwrap();
    let option = Regex::new(r"(?m)^ +(--\S+ <\S+>) +(.+)$").unwrap();
    table(["Option", "Meaning"], option.captures_iter(&help).map(|it| [format!("`{}`", &it[1]), it[2].to_owned()]))
}

pub fn prompts() -> String {
    let listed = crate::start(&[]).request("prompts/list", json!({}));
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let row = |prompt: &Value| {
        let arguments = prompt["arguments"].as_array().unwrap().iter().map(|it| format!("`{}`", text(&it["name"])));
        [format!("`{}`", text(&prompt["name"])), arguments.collect::<Vec<_>>().join(", "), text(&prompt["description"])]
    };
    table(["Prompt", "Arguments", "Job"], listed["result"]["prompts"].as_array().unwrap().iter().map(row))
}

pub fn error_codes() -> String {
    let rows = found_in_source("cli", r"Code::(\w+) => (\d+),").into_iter().map(|[variant, exit]| {
        let code = Regex::new(r"\B[A-Z]").unwrap().replace_all(&variant, "_$0").to_lowercase();
        [format!("`{code}`"), exit, meaning(&code).to_owned()]
    });
    table(["Code", "Exit status", "Meaning"], rows)
}

fn meaning(code: &str) -> &'static str {
    match code {
        "invalid_input" => "An argument, flag or setting is wrong. Nothing was written",
        "not_found" => "There is no such thing, or not in this event",
        "auth" => "The token is missing or invalid, or lacks the scope that is named",
        "forbidden" => "It exists, but this user may not see or do it. The message names the right that it takes",
        "unpublished" => "The programme is still a draft",
        "locked" => "The event is locked in Indico",
        "conflict" => "Something has changed, clashes or would be lost. Read again and decide",
        "disabled" => "The named setting, or feature of Indico, is off",
        "rejected" => "Indico refused the write, and stored nothing of it",
        "unsupported" => "This Indico, or the form that it shows this user, lacks something",
        "too_large" => "The call is past one of the [limits](limits.md)",
        "unavailable" => "Indico could not be reached, or something else answered in its place",
        "unknown_outcome" => "A write was sent and its answer was lost. Read before you repeat it",
        _ => panic!("say here what {code} means"),
    }
}
