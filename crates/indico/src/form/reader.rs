//! Reads a form's fields, and its complaints, from Indico's markup.

use indico_model::{Cause, Error};
use scraper::{ElementRef, Html};
use serde_json::{Map, Value};

use super::{Choice, Field, Fields};
use crate::html::{plain_text, select, text_of};

/// HTML parsers turn CRLF into LF, which would rewrite every stored text that a browser once saved. Form feeds are
/// white space to the parser, yet survive in values, so they stand in for the carriage return.
const CRLF_STAND_IN: &str = "\x0c\x0c\x0c\n";
const WIDGETS_WITH_RULES: &[&str] = &["setupPersonLinkWidget(", "setupSearchDropdownWidget("];

impl Fields {
    pub fn read(markup: &str) -> Self {
        Self::read_with_page(markup).0
    }

    /// Also gives the parsed page, so that it need not be parsed again for what stands beside the form. Its
    /// line breaks are still [`CRLF_STAND_IN`], so it is no source of text to show.
    pub(crate) fn read_with_page(markup: &str) -> (Self, Html) {
        let page = Html::parse_document(&markup.replace("\r\n", CRLF_STAND_IN));
        // A whole page also has forms in its header.
        let forms = select(page.root_element(), "form").into_iter();
        let form = forms.max_by_key(|form| select(*form, ".form-group").len()).unwrap_or(page.root_element());
        let mut fields = Self::default();
        for control in select(form, "input[name], textarea[name], select[name], .i-taglist-field[id]") {
            if !is_disabled(control) && !matches!(control.attr("type"), Some("submit" | "button" | "reset" | "image")) {
                fields.take_in(control, form);
            }
        }
        for script in select(page.root_element(), "script") {
            fields.take_settings(&script.text().collect::<String>());
        }
        (fields, page)
    }

    /// A widget is set up by a call with one `key: JSON,` on each line, of which `fieldId` names the field.
    fn take_settings(&mut self, script: &str) {
        if !WIDGETS_WITH_RULES.iter().any(|call| script.trim_start().starts_with(call)) {
            return;
        }
        let setting = |line: &str| {
            let (key, json) = line.trim().trim_end_matches(',').split_once(':')?;
            Some((key.to_owned(), serde_json::from_str(json).ok()?))
        };
        let settings: Map<String, Value> = script.lines().filter_map(setting).collect();
        let name = settings.get("fieldId").and_then(Value::as_str);
        if let Some(field) = self.fields.iter_mut().find(|field| Some(field.name.as_str()) == name) {
            field.settings = settings;
        }
    }

    fn take_in(&mut self, control: ElementRef, form: ElementRef) {
        let name = control.attr("name").or(control.attr("id")).unwrap_or_default();
        if !self.fields.iter().any(|field| field.name == name) {
            let warning = group_of(control).and_then(|group| select(group, ".form-field-warning").pop()).map(text_of);
            self.fields.push(Field { name: name.to_owned(), warning, ..Field::default() });
        }
        let Some(field) = self.fields.iter_mut().find(|field| field.name == name) else { return };
        if field.condition.is_none() {
            let condition = enclosing(control).find_map(|element| element.attr("data-hidden-unless"));
            field.condition = condition.and_then(|condition| serde_json::from_str(condition).ok());
        }
        match (control.value().name(), control.attr("type").unwrap_or_default()) {
            ("textarea", _) => {
                let text: String = control.text().collect();
                // The line break after the opening tag is not part of the value.
                field.values.push(restore(text.strip_prefix(CRLF_STAND_IN).unwrap_or(&text)));
            }
            ("select", _) => read_select(control, field),
            ("input", "checkbox" | "radio") => {
                let value = restore(control.attr("value").unwrap_or("on"));
                field.values.extend(control.attr("checked").map(|_| value.clone()));
                field.choices.push(Choice { value, label: label_of(control, form) });
            }
            ("input", "file") => {}
            ("input", _) => field.values.push(restore(control.attr("value").unwrap_or_default())),
            // A list of tags has no control while it is empty.
            _ => field.is_tag_list = true,
        }
    }
}

fn restore(value: &str) -> String {
    value.replace(CRLF_STAND_IN, "\r\n")
}

fn read_select(control: ElementRef, field: &mut Field) {
    let value_of = |option: &ElementRef| option.attr("value").map_or_else(|| text_of(*option), restore);
    let options = select(control, "option");
    let mut chosen: Vec<_> = options.iter().filter(|option| option.attr("selected").is_some()).collect();
    if control.attr("multiple").is_none() {
        chosen = chosen.pop().or(options.iter().find(|option| !is_disabled(**option))).into_iter().collect();
    }
    field.values.extend(chosen.into_iter().filter(|option| !is_disabled(**option)).map(value_of));
    let offered = options.iter().filter(|option| !is_disabled(**option));
    field.choices.extend(offered.map(|option| Choice { value: value_of(option), label: text_of(*option) }));
}

fn label_of(control: ElementRef, form: ElementRef) -> String {
    let around = enclosing(control).find(|element| element.value().name() == "label");
    let by_id = || select(form, "label[for]").into_iter().rfind(|label| label.attr("for") == control.attr("id"));
    around.or_else(by_id).map(text_of).unwrap_or_default()
}

/// An element and all that it is inside, innermost first.
fn enclosing(element: ElementRef) -> impl Iterator<Item = ElementRef> {
    std::iter::once(element).chain(element.ancestors().filter_map(ElementRef::wrap))
}

fn is_disabled(control: ElementRef) -> bool {
    enclosing(control).any(|element| element.attr("disabled").is_some() && element.value().name() != "div")
}

fn group_of(element: ElementRef) -> Option<ElementRef> {
    enclosing(element).find(|element| element.attr("id").is_some_and(|id| id.starts_with("form-group-")))
}

/// Why Indico sent a form back: `title: This field is required`.
pub(super) fn rejection(markup: &str) -> Error {
    let page = Html::parse_document(markup);
    let mut causes = Vec::new();
    let by_field = select(page.root_element(), "[data-error]").into_iter().map(|marked| {
        let control = select(marked, "[name]").into_iter().find_map(|control| control.attr("name"));
        let group = group_of(marked).and_then(|group| group.attr("id")?.strip_prefix("form-group-"));
        let messages = plain_text(&marked.attr("data-error").unwrap_or_default().replace("</li>", " </li>"));
        causes.extend(control.or(group).map(|name| Cause::RejectedField(name.to_owned())));
        format!("{}: {messages}", control.or(group).unwrap_or("a field"))
    });
    let general = select(page.root_element(), ".error-message-box:not(.hidden):not([style]) .message-text");
    let mut all: Vec<_> = by_field.chain(general.into_iter().map(text_of).filter(|text| !text.is_empty())).collect();
    all.dedup();
    let reasons = if all.is_empty() { "it came back with no reason given.".to_owned() } else { all.join("; ") };
    causes.into_iter().fold(Error::rejected(format!("Indico rejected the form: {reasons}")), Error::because)
}
