//! Input schemas in the plain dialect that every client and model accepts: no references, no unions, no formats.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::paging::LARGEST_LIMIT;
use super::{Object, Tool};

/// Describes parameters that mean the same everywhere. A doc comment on the field wins.
const USUAL_MEANINGS: &[(&str, &str)] = &[
    ("event_id", "From search_events, or a link."),
    ("category_id", "From list_categories."),
    ("contribution_id", "From list_contributions or get_timetable."),
    ("session_id", "From list_sessions."),
    ("session_block_id", "From list_sessions or get_timetable."),
    ("entry_id", "From get_timetable."),
    ("abstract_id", "From list_abstracts."),
    ("track_id", "From list_tracks."),
    ("survey_id", "From list_surveys."),
    ("start", "Local to the event: 2026-10-05T14:30."),
    ("day", "YYYY-MM-DD, today or tomorrow."),
    ("from_date", "YYYY-MM-DD, today, or an offset like -30d."),
    ("description", "Markdown."),
];

/// A tool's required id that may be "none". Its schema has a single type, so 0 says that as well as `null`.
/// Every other `null` means "not given".
#[derive(Debug, Clone, Copy)]
pub struct Nullable<T>(pub Option<T>);

pub(super) const NULLABLE: &str = "x-nullable";

impl<'de, T: DeserializeOwned> Deserialize<'de> for Nullable<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            given if given == 0 => Ok(Self(None)),
            given => serde_json::from_value(given).map(Self).map_err(D::Error::custom),
        }
    }
}

impl<T: JsonSchema> JsonSchema for Nullable<T> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Nullable{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let mut schema = T::json_schema(generator);
        schema.insert(NULLABLE.to_owned(), true.into());
        schema
    }
}

pub(super) fn of<P: JsonSchema>() -> Object {
    let generator = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true).into_generator();
    let Value::Object(mut schema) = generator.into_root_schema_for::<P>().to_value() else { return Object::new() };
    schema.entry("properties").or_insert(json!({}));
    normalise(&mut schema);
    schema.shift_remove("description");
    schema
}

pub(super) fn with_common_parameters(mut schema: Object, tool: &Tool) -> Object {
    let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) else { return schema };
    for (name, meaning) in USUAL_MEANINGS {
        if let Some(property) = properties.get_mut(*name).and_then(Value::as_object_mut) {
            property.entry("description").or_insert((*meaning).into());
        }
    }
    if !tool.lists.is_empty() {
        let limit = json!({"type": "integer", "minimum": 1, "maximum": LARGEST_LIMIT, "default": tool.default_limit});
        properties.insert("limit".to_owned(), limit);
    }
    let switch = json!({"type": "boolean", "default": false});
    if tool.takes_delete_contents {
        properties.insert("delete_contents".to_owned(), switch.clone());
    }
    if tool.needs_send() {
        properties.insert("send".to_owned(), switch);
        let meaning = "The preview's. With it, nothing is sent if the recipients or the text have changed.";
        properties.insert("fingerprint".to_owned(), json!({"type": "string", "description": meaning}));
    } else if tool.writes() {
        properties.insert("dry_run".to_owned(), json!({"type": "boolean", "description": "Only preview."}));
    } else {
        properties.insert("cursor".to_owned(), json!({"type": "string", "description": "A result's next_cursor."}));
    }
    properties.insert("instance".to_owned(), json!({"type": "string", "description": "Site name or link."}));
    schema
}

pub(super) fn for_clients(mut schema: Object) -> Object {
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten();
    properties
        .filter_map(|(_, property)| property.as_object_mut())
        .for_each(|property| _ = property.shift_remove(NULLABLE));
    schema
}

pub(super) fn required(schema: &Object) -> impl Iterator<Item = &str> {
    schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn normalise(node: &mut Object) {
    dissolve_unions(node);
    if let Some(Value::Array(types)) = node.get("type") {
        let only = types.iter().find(|name| *name != "null").cloned().unwrap_or_default();
        node.insert("type".to_owned(), only);
    }
    if let Some(Value::Array(values)) = node.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::String(description)) = node.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    node.retain(|key, value| !["$schema", "title", "format"].contains(&key.as_str()) && !value.is_null());
    if let Some(Value::Object(items)) = node.get_mut("items") {
        normalise(items);
    }
    if let Some(Value::Object(properties)) = node.get_mut("properties") {
        properties.values_mut().filter_map(Value::as_object_mut).for_each(normalise);
        node.insert("additionalProperties".to_owned(), false.into());
    }
}

/// `anyOf` with null is an optional value, and `oneOf` of constants is an enumeration with documented variants.
fn dissolve_unions(node: &mut Object) {
    if let Some(Value::Array(branches)) = node.shift_remove("anyOf") {
        let branch = branches.into_iter().find(|branch| branch.get("type").is_none_or(|name| name != "null"));
        for (key, value) in branch.iter().filter_map(Value::as_object).flatten() {
            node.entry(key).or_insert(value.clone());
        }
    }
    if let Some(Value::Array(branches)) = node.shift_remove("oneOf") {
        let constants = |branch: &Value| match branch.get("enum") {
            Some(Value::Array(values)) => values.clone(),
            _ => branch.get("const").cloned().into_iter().collect(),
        };
        node.insert("type".to_owned(), "string".into());
        node.insert("enum".to_owned(), branches.iter().flat_map(constants).collect());
    }
}
