//! One call of every tool on one event, which is left in the shape that it had.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use super::shapes::Shape;
use super::{optional_tools, usual_tools};
use crate::bench::{Figures, Trial};
use crate::{Result, ensure};

/// A call, by its tool's name and, after a comma, what is special about it.
pub struct Stop {
    pub name: &'static str,
    pub figures: Figures,
    /// In seconds since 1970, as in Indico's log.
    ended: f64,
}

pub struct Tour<'a> {
    pub trial: Trial<'a>,
    pub shape: &'a Shape,
    /// `event_id` and `form_id`.
    pub ids: Value,
    stops: Vec<Stop>,
}

impl<'a> Tour<'a> {
    pub fn take(mut trial: Trial<'a>, shape: &'a Shape) -> Result<Vec<Stop>> {
        trial.toolsets = "all";
        trial.saves_files = !trial.is_over_http();
        trial.upload_dir = lab::repository().join("crates/documents/samples").to_string_lossy().into();
        let listing = trial.start_and_list_tools()?;
        trial.take_figures();
        let mut tour = Self { ids: shape.ids(&trial), trial, shape, stops: Vec::new() };
        usual_tools::call_all(&mut tour)?;
        optional_tools::call_all(&mut tour)?;
        tour.require_all_of(&listing)?;
        let mut requests = tour.trial.requests().into_iter().peekable();
        for stop in &mut tour.stops {
            stop.figures.requests.extend(std::iter::from_fn(|| requests.next_if(|next| next.started < stop.ended)));
        }
        Ok(tour.stops)
    }

    /// A new tool must get a stop. Some exist only for conferences, and the command line has no listing to go by.
    fn require_all_of(&self, listing: &str) -> Result {
        let listing: Value = serde_json::from_str(listing).unwrap_or_default();
        let names = listing["tools"].as_array().into_iter().flatten().filter_map(|tool| tool["name"].as_str());
        let is_called = |name: &str| self.stops.iter().any(|stop| name == format!("indico_{}", tool_of(stop.name)));
        let missed: Vec<_> = names.filter(|name| self.shape.is_conference && !is_called(name)).collect();
        ensure(missed.is_empty(), format!("the tour does not call {}", missed.join(", ")))
    }

    /// Calls a tool that takes no `event_id`.
    pub fn on_site(&mut self, name: &'static str, arguments: Value) -> Result<Value> {
        let result = self.trial.call(tool_of(name), arguments).map_err(|error| format!("{name}: {error}"))?;
        let ended = SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs_f64();
        self.stops.push(Stop { name, figures: self.trial.take_figures(), ended });
        Ok(result)
    }

    pub fn call(&mut self, name: &'static str, mut arguments: Value) -> Result<Value> {
        arguments["event_id"] = self.ids["event_id"].clone();
        self.on_site(name, arguments)
    }

    pub fn on_form(&mut self, name: &'static str, mut arguments: Value) -> Result<Value> {
        arguments["form_id"] = self.ids["form_id"].clone();
        self.call(name, arguments)
    }

    /// The first item of a list, which must not be empty.
    pub fn first(&mut self, name: &'static str, list: &str, arguments: Value) -> Result<Value> {
        let first = self.call(name, arguments)?[list][0].take();
        ensure(!first.is_null(), format!("{name} found no {list}")).map(|()| first)
    }

    /// A time of the event's first day.
    pub fn at(&self, time: &str) -> String {
        format!("{}T{time}", self.shape.first_day)
    }

    pub fn unique(&self, title: &str) -> String {
        format!("{title} {}", self.trial.number)
    }

    pub fn newcomer(&self, name: &str) -> Value {
        let email = format!("{name}{}@example.org", self.trial.number);
        json!({"first_name": name, "last_name": self.unique("Newcomer"), "email": email})
    }

    /// The command line takes a relative path from its working folder, so this is absolute.
    pub fn slides(&self) -> String {
        format!("{}/beamer.pdf", self.trial.upload_dir)
    }
}

fn tool_of(name: &str) -> &str {
    name.split(',').next().unwrap_or(name)
}
