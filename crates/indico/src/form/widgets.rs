//! Typed access to the values of Indico's widgets.

use std::collections::{BTreeSet, HashSet};

use indico_model::text::{Format, TextChange, guarding_indent, pick};
use indico_model::time::{LocalTime, Zone};
use indico_model::{Error, Result};
use jiff::SignedDuration;
use jiff::civil::{Date, Time};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Fields;
use super::field::{Choice, refuse_shortened};

/// The value of a select's blank choice.
const NO_CHOICE: &str = "__None";

impl Fields {
    /// A field that holds JSON; the type's default if it is empty or absent.
    pub fn json<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        match self.text(name).trim() {
            "" | "null" => Ok(T::default()),
            json => serde_json::from_str(json).map_err(|error| {
                Error::unsupported(format!("The form field {name} has a shape that we do not know: {error}."))
            }),
        }
    }

    pub fn set_json(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        let value = serde_json::to_value(value).map_err(|error| Error::invalid_input(error.to_string()).about(name))?;
        if serde_json::from_str::<Value>(self.text(name)).is_ok_and(|current| current == value) {
            return Ok(());
        }
        self.set_all(name, vec![value.to_string()])
    }

    pub fn time(&self, name: &str) -> Option<LocalTime> {
        let [date, time] = self.values(name) else { return None };
        // Releases before 3.3.7 show the day first, and we write the month's name.
        let date = ["%Y-%m-%d", "%d/%m/%Y", "%-d %B %Y"].iter().find_map(|format| Date::strptime(format, date).ok())?;
        Some(LocalTime(date.to_datetime(time.parse::<Time>().ok()?)))
    }

    pub fn set_time(&mut self, name: &str, time: LocalTime) -> Result<()> {
        if self.time(name) == Some(time) {
            return Ok(());
        }
        self.set_all(name, time.for_forms().into())
    }

    pub fn set_zone(&mut self, zone: &Zone) -> Result<()> {
        let name = zone.to_string();
        // A form that was not loaded has no choices to check.
        let offered = self.field("timezone").filter(|field| !field.choices.is_empty());
        if offered.is_some_and(|field| field.choices.iter().all(|choice| choice.value != name)) {
            return Err(Error::invalid_input(format!(
                "timezone: Indico does not offer {name}. Use a city's, like Europe/Zurich."
            )));
        }
        self.set("timezone", &name)
    }

    pub fn minutes(&self, name: &str) -> Option<i64> {
        self.text(name).parse::<i64>().ok().map(|seconds| seconds / 60)
    }

    pub fn set_duration(&mut self, name: &str, length: SignedDuration) -> Result<()> {
        self.set(name, &length.as_secs().to_string())
    }

    pub fn is_ticked(&self, name: &str) -> bool {
        !self.values(name).is_empty()
    }

    pub fn tick(&mut self, name: &str, on: bool) -> Result<()> {
        if self.has(name) && self.is_ticked(name) == on {
            return Ok(());
        }
        self.set_all(name, on.then(|| "y".to_owned()).into_iter().collect())
    }

    /// The label of what is chosen; empty for the blank choice.
    pub fn selected_label(&self, name: &str) -> &str {
        let value = self.text(name);
        let choice = self.field(name).and_then(|field| field.choices.iter().find(|choice| choice.value == value));
        choice.filter(|choice| choice.value != NO_CHOICE).map_or("", |choice| &choice.label)
    }

    /// A field's choices but the blank one.
    pub(crate) fn offered(&self, name: &str) -> impl Iterator<Item = &Choice> {
        self.field(name).into_iter().flat_map(|field| &field.choices).filter(|choice| choice.value != NO_CHOICE)
    }

    /// The value of the choice with this label, in any case. An empty label is the blank choice.
    pub fn choice(&self, name: &str, label: &str) -> Result<String> {
        self.field(name).ok_or_else(|| self.lacks(name))?;
        if label.trim().is_empty() {
            return Ok(NO_CHOICE.to_owned());
        }
        pick(self.offered(name), label, |choice| vec![&choice.label])
            .map(|choice| choice.value.clone())
            .map_err(|e| e.about(name))
    }

    pub fn choose(&mut self, name: &str, label: &str) -> Result<()> {
        self.set(name, &self.choice(name, label)?)
    }

    /// Indico leaves out some selects once they have nothing to offer, which is the same as the blank choice.
    pub fn blank_if_absent(&mut self, name: &str) {
        if !self.has(name) {
            self.add(name, NO_CHOICE);
        }
    }

    pub fn keywords(&self) -> Result<Vec<String>> {
        match self.field("keywords") {
            Some(field) if field.is_tag_list => Ok(field.values.clone()),
            // A site that restricts keywords has one input with a JSON list.
            _ => self.json("keywords"),
        }
    }

    pub fn set_keywords(&mut self, keywords: &[String]) -> Result<()> {
        let given = keywords.iter().map(|keyword| keyword.trim()).filter(|keyword| !keyword.is_empty());
        let Some(field) = self.field("keywords").filter(|field| !field.is_tag_list) else {
            let mut seen = HashSet::new();
            return self
                .set_all("keywords", given.filter(|keyword| seen.insert(*keyword)).map(str::to_owned).collect());
        };
        let options = field.settings.get("options").and_then(Value::as_array).into_iter().flatten();
        let allowed: BTreeSet<_> = options.filter_map(|option| Some(option.get("id")?.as_str()?.to_owned())).collect();
        let spelled = |keyword: &str| match allowed.is_empty() {
            true => Ok(keyword.to_owned()),
            false => pick(&allowed, keyword, |allowed| vec![allowed]).cloned(),
        };
        let keywords = given.map(spelled).collect::<Result<BTreeSet<_>>>();
        let keywords = keywords.map_err(|error| error.about("keywords").and("This site allows no others."))?;
        self.set_json("keywords", &keywords)
    }

    /// Changes the description, which is `stored` in this `format`.
    pub fn describe(&mut self, change: Option<&TextChange>, stored: &str, format: Format) -> Result<()> {
        change.map_or(Ok(()), |change| self.change_text(["description"; 2], change, stored, format))
    }

    /// The same for any field, which callers may know by another name.
    pub fn change_text(
        &mut self,
        [field, name]: [&str; 2],
        change: &TextChange,
        stored: &str,
        format: Format,
    ) -> Result<()> {
        let about = |error: Error| error.about(name);
        let Some(new) = change.apply(stored, format).map_err(about)? else { return Ok(()) };
        let shown = if format == Format::Html { format } else { Format::Markdown };
        refuse_shortened(&shown.read(&new), &format.read(stored)).map_err(about)?;
        self.set(field, &new)
    }

    /// The same for Markdown, which the form holds as it is stored.
    pub fn describe_in_markdown(&mut self, change: Option<&TextChange>) -> Result<()> {
        let stored = self.text("description").to_owned();
        self.describe(change, &stored, Format::Markdown)
    }

    /// Gives the description back its opening indent, which the form shows stripped. `known` is the text as it was
    /// read elsewhere, and gives nothing but that indent: the form's text may be newer.
    pub fn keep_indent(&mut self, known: &str) {
        let (known, shown) = (known.trim_start_matches(['\r', '\n']), self.text("description"));
        let indent = known.strip_suffix(known.trim_start()).unwrap_or_default();
        let first_line = |text: &str| text.trim_start().lines().next().map(|line| line.trim_end().to_owned());
        if !indent.is_empty() && first_line(known) == first_line(shown) {
            self.restate("description", vec![guarding_indent(&format!("{indent}{}", shown.trim_start()))]);
        }
    }
}
