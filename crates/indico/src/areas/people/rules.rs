//! What a site and an event allow in their lists of people.

use serde_json::Value;

use crate::form::Fields;

/// As a form hands them to its person widget. By default everything is allowed.
#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub(super) only_predefined_affiliations: bool,
    /// Nobody can be typed in, and nobody's details can be changed.
    pub(super) only_known_people: bool,
    /// What a plugin asks of people who are typed in.
    pub(super) required: Vec<String>,
    /// Otherwise Indico drops the author type of a newcomer.
    pub(super) has_authors: bool,
    pub(super) may_search: bool,
    /// Releases before 3.3.7 have none, and need none.
    pub(super) search_token: Option<String>,
}

impl Rules {
    pub(crate) fn of(form: &Fields, field: &str) -> Self {
        let Some(settings) = form.field(field).map(|field| &field.settings) else { return Self::default() };
        let is = |key: &str, value: Value| settings.get(key) == Some(&value);
        let plugin_has_affiliations =
            settings.get("extraParams").and_then(|extra| extra.get("disable_affiliations")) == Some(&true.into());
        let required = settings.get("requiredPersonFields").and_then(Value::as_array).into_iter().flatten();
        let mut roles = settings.get("roles").and_then(Value::as_array).into_iter().flatten();
        Self {
            has_authors: roles.any(|role| role.get("name").is_some_and(|name| name == "primary")),
            only_predefined_affiliations: is("allowCustomAffiliations", false.into()) && !plugin_has_affiliations,
            only_known_people: is("customPersonsMode", "never".into()),
            required: required.filter_map(Value::as_str).map(str::to_owned).collect(),
            may_search: !is("searchToken", Value::Null),
            search_token: settings.get("searchToken").and_then(Value::as_str).map(str::to_owned),
        }
    }

    /// Without the rules that each event sets for itself.
    pub(crate) fn site_wide(self) -> Self {
        Self { only_predefined_affiliations: self.only_predefined_affiliations, ..Self::default() }
    }
}
