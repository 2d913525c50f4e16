//! Checks arguments against a tool's schema, and repairs what clients are known to bend: numbers, switches, lists and
//! objects sent as strings, and `null` for "not given".

use indico_model::text::{comma_list, shorten, yes_or_no};
use indico_model::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Object, lengths, schema};

pub(super) fn arguments(schema: &Object, arguments: Object) -> Result<Object> {
    object(schema, arguments, "")
}

/// Removes an optional text argument that the runtime itself needs.
pub(super) fn take_text(arguments: &mut Object, name: &str) -> Result<Option<String>> {
    match arguments.shift_remove(name) {
        None | Some(Value::Null) => Ok(None),
        Some(Value::String(text)) => {
            lengths::check(name, &text)?;
            Ok(Some(text).filter(|text| !text.trim().is_empty()))
        }
        Some(other) => Err(mismatch(name, "text", &other)),
    }
}

/// `None` if it is missing, or is no such id.
pub(super) fn id_in<T: DeserializeOwned>(object: &Object, name: &str) -> Option<T> {
    T::deserialize(object.get(name)?).ok()
}

fn object(schema: &Object, given: Object, path: &str) -> Result<Object> {
    let Some(properties) = schema.get("properties").and_then(Value::as_object) else { return Ok(given) };
    let place = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
    let mut checked = Object::new();
    for (name, given) in given {
        let Some(property) = properties.get(&name).and_then(Value::as_object) else {
            let unknown = shorten(&place(&name), 80);
            return Err(Error::invalid_input(format!(
                "{unknown:?} is not a parameter. The valid ones are: {}.",
                comma_list(properties.keys(), 40)
            )));
        };
        let value = value(property, given, &place(&name))?;
        if !value.is_null() || property.contains_key(schema::NULLABLE) {
            checked.insert(name, value);
        }
    }
    match schema::required(schema).filter(|name| !checked.contains_key(*name)).map(place).collect::<Vec<_>>() {
        missing if missing.is_empty() => Ok(checked),
        missing => Err(Error::invalid_input(format!("Required, but not given: {}.", missing.join(", ")))),
    }
}

fn value(schema: &Object, given: Value, path: &str) -> Result<Value> {
    let kind = schema.get("type").and_then(Value::as_str).unwrap_or_default();
    match (kind, unquote(kind, given)) {
        (_, Value::Null) => Ok(Value::Null),
        ("string", Value::String(text)) => string(schema, text, path),
        ("string", Value::Number(number)) => string(schema, number.to_string(), path),
        ("string", Value::Bool(switch)) => string(schema, switch.to_string(), path),
        ("string", other) => Err(mismatch(path, "text", &other)),
        ("integer", given) => whole_number(&given)
            .ok_or_else(|| mismatch(path, "a whole number", &given))
            .and_then(|n| in_range(schema, n, path)),
        ("number", given @ Value::Number(_)) => in_range(schema, given, path),
        ("number", other) => Err(mismatch(path, "a number", &other)),
        ("boolean", given) => switch(&given).map(Value::Bool).ok_or_else(|| mismatch(path, "true or false", &given)),
        ("array", Value::Array(items)) => array(schema, items, path),
        ("array", single) => array(schema, vec![single], path),
        ("object", Value::Object(given)) => object(schema, given, path).map(Value::Object),
        ("object", other) => Err(mismatch(path, "an object", &other)),
        (_, given) => Ok(given),
    }
}

/// The JSON inside a string, where the schema wants something else than text.
fn unquote(kind: &str, given: Value) -> Value {
    match &given {
        Value::String(text) if kind == "array" && !text.trim_start().starts_with(['[', '{']) && text != "null" => given,
        Value::String(text) if kind != "string" => serde_json::from_str(text).unwrap_or(given),
        _ => given,
    }
}

fn string(schema: &Object, text: String, path: &str) -> Result<Value> {
    lengths::check(path, &text)?;
    if text.contains('\0') {
        return Err(Error::invalid_input(format!("{path} has a NUL character, which Indico cannot store.")));
    }
    let Some(allowed) = schema.get("enum").and_then(Value::as_array) else { return Ok(text.into()) };
    let names = || allowed.iter().filter_map(Value::as_str);
    match names().find(|name| name.eq_ignore_ascii_case(text.trim())) {
        Some(name) => Ok(name.into()),
        None => Err(mismatch(path, &format!("one of {}", comma_list(names(), 30)), &text.into())),
    }
}

fn whole_number(given: &Value) -> Option<Value> {
    let number = given.as_f64().filter(|number| number.fract() == 0.0)?;
    // Some clients write 20 as 20.0.
    format!("{number:.0}").parse::<i64>().ok().map(Value::from)
}

fn in_range(schema: &Object, number: Value, path: &str) -> Result<Value> {
    let bound = |name| schema.get(name).filter(|bound| bound.is_number());
    match (bound("minimum"), bound("maximum")) {
        (Some(least), _) if number.as_f64() < least.as_f64() => {
            Err(mismatch(path, &format!("at least {least}"), &number))
        }
        (_, Some(most)) if number.as_f64() > most.as_f64() => Err(mismatch(path, &format!("at most {most}"), &number)),
        _ => Ok(number),
    }
}

fn switch(given: &Value) -> Option<bool> {
    yes_or_no(&given.as_str().map_or_else(|| given.to_string(), str::to_owned))
}

fn array(schema: &Object, items: Vec<Value>, path: &str) -> Result<Value> {
    let most = schema.get("maxItems").and_then(Value::as_u64).unwrap_or(lengths::MOST_ITEMS);
    if items.len() as u64 > most {
        return Err(Error::too_large(format!("{path} has {} items; the limit is {most}.", items.len())));
    }
    let Some(item) = schema.get("items").and_then(Value::as_object) else { return Ok(items.into()) };
    items.into_iter().enumerate().map(|(index, given)| value(item, given, &format!("{path}[{index}]"))).collect()
}

fn mismatch(path: &str, expected: &str, given: &Value) -> Error {
    Error::invalid_input(format!("{path} must be {expected}, not {}.", shorten(&given.to_string(), 80)))
}
