//! A case's data in a running Indico.

use lab::{Lab, Mcp};
use regex_lite::{Captures, Regex};
use serde_json::Value;

use super::Case;

pub struct Scene<'a> {
    case: &'a Case,
    /// The fixture's reply.
    pub facts: Value,
    placeholder: Regex,
}

impl<'a> Scene<'a> {
    pub fn build(case: &'a Case) -> Self {
        let facts = Lab::get().fixture(case.fixture, case.fixture_arguments.clone());
        Self { case, facts, placeholder: Regex::new(r#""\$(\w+)"|\$(\w+)"#).unwrap() }
    }

    /// A placeholder that is a whole JSON string takes its value's type.
    fn fill(&self, text: &str) -> String {
        let fact = |key: &str| self.facts.get(key).unwrap_or_else(|| panic!("{} gives no {key}", self.case.fixture));
        let filled = |found: &Captures| match found.get(1) {
            Some(whole) => fact(whole.as_str()).to_string(),
            None => fact(&found[2]).to_string().trim_matches('"').to_owned(),
        };
        self.placeholder.replace_all(text, filled).into_owned()
    }

    pub fn arguments(&self) -> Value {
        serde_json::from_str(&self.fill(&self.case.arguments.to_string())).unwrap()
    }

    pub fn token(&self) -> &str {
        self.facts[format!("{}_token", self.case.caller)].as_str().unwrap()
    }

    /// How many mails the event has logged, and its two users have had.
    pub fn mails(&self) -> usize {
        let (lab, event) = (Lab::get(), &self.facts["event"]);
        let logged = lab.sql(&format!("select from events.logs where event_id = {event} and type = 'email'")).len();
        let received =
            ["organiser_email", "guest_email"].map(|key| lab.mails_to(self.facts[key].as_str().unwrap()).len());
        logged + received.iter().sum::<usize>()
    }

    /// What each query of each step counts in Indico's database now.
    pub fn counts(&self) -> Vec<Vec<u64>> {
        let step = |queries: &Vec<&str>| {
            let counts: Vec<_> = queries.iter().map(|query| format!("(select count(*) from {query})")).collect();
            format!("json_build_array({})", counts.join(", "))
        };
        let steps: Vec<_> = self.case.steps.iter().map(step).collect();
        let mut rows = Lab::get().sql(&self.fill(&format!("select json_build_array({}) counts", steps.join(", "))));
        serde_json::from_value(rows[0]["counts"].take()).unwrap()
    }
}

/// The program with every tool on. It may upload from the folder `files`.
pub fn start_program(url: &str, token: &str, more_settings: &[(&str, &str)]) -> Mcp {
    let settings = [
        ("INDICO_URL", url),
        ("INDICO_TOKEN", token),
        ("INDICO_TOOLSETS", "all"),
        ("INDICO_ALLOW_DELETE", "1"),
        ("INDICO_UPLOAD_DIR", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/files")),
    ];
    Mcp::start(env!("CARGO_BIN_EXE_indico-mcp"), &[&settings, more_settings].concat())
}
