//! A tool as a subcommand. Flags carry text, which the registry coerces as it does for any client.

use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::Value;

use crate::registry::{Object, Tool};

pub fn name(tool: &Tool) -> String {
    tool.name.replace('_', "-")
}

pub fn build(tool: &Tool, with_flags: bool) -> Command {
    let summary = tool.description.split(". ").next().unwrap_or_default().trim_end_matches('.');
    let command = Command::new(name(tool)).about(summary).long_about(tool.description);
    if !with_flags {
        return command;
    }
    let flags = parameters(tool).map(|(name, schema)| flag(name, schema, tool.requires(name)));
    command
        .args(flags)
        .arg(Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print the result as one line of JSON"))
}

pub fn arguments(tool: &Tool, flags: &ArgMatches) -> Object {
    let given = parameters(tool).filter_map(|(name, _)| {
        let mut texts: Vec<_> = flags.get_many::<String>(name)?.cloned().map(Value::String).collect();
        Some((name.clone(), if texts.len() == 1 { texts.pop()? } else { texts.into() }))
    });
    given.collect()
}

fn parameters(tool: &Tool) -> impl Iterator<Item = (&String, &Value)> {
    tool.input_schema().get("properties").and_then(Value::as_object).into_iter().flatten()
}

/// A parameter called `file` is given without a flag.
fn flag(name: &str, schema: &Value, is_required: bool) -> Arg {
    let flag = Arg::new(name.to_owned()).help(help(schema, is_required));
    if name == "file" {
        return flag.value_name("FILE");
    }
    let flag = flag.long(name.replace('_', "-"));
    match schema.get("type").and_then(Value::as_str) {
        Some("boolean") => flag.value_name("BOOL").num_args(0..=1).default_missing_value("true"),
        Some("array") => flag.value_name("ITEM").action(ArgAction::Append),
        // Dates such as -30d and Markdown lists start with a hyphen.
        Some("string") => flag.value_name("TEXT").allow_hyphen_values(true),
        Some("object") => flag.value_name("JSON"),
        _ => flag.value_name("NUMBER"),
    }
}

fn help(schema: &Value, is_required: bool) -> String {
    let names = |values: Vec<&str>| values.join(", ");
    let choices = schema.get("enum").or(schema.pointer("/items/enum")).and_then(Value::as_array);
    let keys = schema.pointer("/items/properties").and_then(Value::as_object);
    let sentences = [
        is_required.then(|| "Required.".to_owned()),
        schema.get("description").and_then(Value::as_str).map(str::to_owned),
        choices.map(|choices| format!("One of {}.", names(choices.iter().filter_map(Value::as_str).collect()))),
        keys.map(|keys| format!("A JSON object with {}.", names(keys.keys().map(String::as_str).collect()))),
        schema.get("items").map(|_| "Repeat the flag, or give a JSON list.".to_owned()),
        schema.get("default").map(|default| format!("Default: {default}.")),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
