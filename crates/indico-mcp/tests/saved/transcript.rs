//! A case's result and writes as text, in which nothing depends on when or where its pages were saved.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::civil::Date;
use lab::Player;
use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cases::Case;
use crate::cases::scene::start_program;

/// What differs from one saving of a case's pages to the next.
#[derive(Serialize, Deserialize)]
pub struct Occasion {
    pub version: String,
    pub arguments: Value,
    /// Which table an id is from, by its thousands.
    pub tables: BTreeMap<u64, String>,
    pub today: Date,
}

impl Occasion {
    /// Puts names in the place of addresses, ids, random keys and the time of saving.
    fn mask(&self, text: &str, url: &str) -> String {
        static RANDOM: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
            let patterns = [
                ("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "<uuid>"),
                (r"\bc[0-9a-f]{10}\b", "<change>"),
                (r#"("fingerprint": ?")[0-9a-f]{16}"#, "$1<fingerprint>"),
                (r"(User:\d+):[\w.-]+", "$1:<signature>"),
                (r"(/picture-default/)[\w.-]+", "$1<signature>"),
                // Indico picks the colours of a new session or break.
                (r"(/add-(session|break)\b.*\n(  code=.*\n)?  colors=)\{.+\}", "$1<any>"),
            ];
            patterns.map(|(pattern, name)| (Regex::new(pattern).unwrap(), name))
        });
        static TIME_OR_ID: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d[\d:.]*)?|\d{8,}").unwrap());
        let is_today = |day: &str| day.parse().is_ok_and(|day: Date| (day - self.today).get_days().abs() <= 1);
        let table_of = |id: &str| id.parse().ok().and_then(|id: u64| Some((self.tables.get(&(id / 1000))?, id % 1000)));
        let name = |found: &Captures| match (found.get(1), table_of(&found[0])) {
            (Some(day), _) if is_today(day.as_str()) => "<now>".to_owned(),
            (_, Some((table, nth))) => format!("<{table} {nth}>"),
            _ => found[0].to_owned(),
        };
        let text = text.replace(url, "<indico>");
        let text = RANDOM.iter().fold(text, |text, (pattern, name)| pattern.replace_all(&text, *name).into_owned());
        TIME_OR_ID.replace_all(&text, name).into_owned()
    }
}

/// Titled parts.
type Sections = Vec<(&'static str, String)>;

pub struct Transcript {
    version: String,
    /// Empty if the tool has none.
    pub preview: Sections,
    pub call: Sections,
}

impl Transcript {
    pub fn take(case: &Case, occasion: &Occasion, player: &Player, token: &str) -> Self {
        let player = player.clone().of_refusal(case.unsupported_on == Some(&occasion.version));
        let run = |arguments: Value| {
            let proxy = player.serve();
            let folder = tempfile::tempdir().unwrap();
            let downloads = folder.path().canonicalize().unwrap().display().to_string();
            let mut program = start_program(proxy.url(), token, &[("INDICO_DOWNLOAD_DIR", &downloads)]);
            let result = program.call(&case.full_name(), arguments);
            let traffic = player.rewind();
            assert!(
                traffic.unanswered.is_empty(),
                "{} sent a request to which no reply of Indico {} is saved. If it should, run `cargo xtask pages {0}`.\n{}",
                case.name,
                occasion.version,
                traffic.unanswered.join("\n")
            );
            let has_succeeded = case.require_expected(&result, &occasion.version);
            let result = if has_succeeded { format!("{:#}", result.structured) } else { result.text };
            [result, traffic.writes.join("\n")]
                .map(|text| occasion.mask(&text.replace(&downloads, "<downloads>"), proxy.url()))
        };
        let preview = case.preview_arguments(&occasion.arguments).map(|arguments| {
            let [result, writes] = run(arguments);
            assert!(writes.is_empty(), "the preview of {} sent {writes}", case.name);
            ("Result", result)
        });
        let [result, writes] = run(occasion.arguments.clone());
        assert!(writes.is_empty() || !case.steps.is_empty(), "{} only reads, but sent {writes}", case.name);
        let call = vec![("Result", result), ("Writes", writes)];
        Self { version: occasion.version.clone(), preview: preview.into_iter().collect(), call }
    }

    /// These sections, each followed by the lines that differ in older versions.
    pub fn beside(&self, older: &[Self], sections: fn(&Self) -> &Sections) -> String {
        let mut parts = Vec::new();
        for (place, (title, text)) in sections(self).iter().enumerate() {
            parts.extend((!text.is_empty()).then(|| format!("# {title}\n{text}")));
            let others = older.iter().map(|other| (&other.version, &sections(other)[place].1));
            let differing = others.filter(|(_, other)| *other != text);
            parts.extend(differing.map(|(version, other)| format!("# {title} on {version}\n{}", changes(text, other))));
        }
        parts.join("\n\n")
    }
}

fn changes(from: &str, to: &str) -> String {
    let lines = similar::TextDiff::from_lines(from, to);
    let lines = lines.iter_all_changes().filter(|line| line.tag() != similar::ChangeTag::Equal);
    lines.map(|line| format!("{}{}", line.tag(), line.value().trim_end())).collect::<Vec<_>>().join("\n")
}
