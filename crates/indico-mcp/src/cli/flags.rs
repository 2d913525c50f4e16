//! A parameter's schema as a flag.

use std::ffi::{OsStr, OsString};

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command, ValueHint};
use indico_model::text::yes_or_no;
use serde_json::Value;

use super::{main_argument, spelling};
use crate::runtime::Tool;

/// The one parameter that has no flag.
pub const POSITIONAL: &str = "file";

pub fn long(parameter: &str) -> String {
    parameter.replace('_', "-")
}

pub fn of(tool: &Tool, name: &str, schema: &Value) -> Arg {
    let choices = schema.get("enum").or(schema.pointer("/items/enum")).and_then(Value::as_array).into_iter().flatten();
    let text = AnyText { choices: choices.filter_map(Value::as_str).map(str::to_owned).collect() };
    let flag = Arg::new(name.to_owned()).help(help(tool, name, schema)).value_parser(text);
    if name == POSITIONAL {
        return flag.value_name("FILE").value_hint(ValueHint::FilePath).required(true);
    }
    // Results in a pipe spell a parameter as agents do, so that spelling works too.
    let flag = flag.long(long(name)).aliases(name.contains('_').then(|| name.to_owned()));
    match schema.get("type").and_then(Value::as_str) {
        Some("boolean") => as_switch(flag),
        Some("array") => flag.value_name("ITEM").action(ArgAction::Append),
        Some("string") if name == "file_path" => flag.value_name("FILE").value_hint(ValueHint::FilePath),
        // Dates such as -30d and Markdown lists start with a hyphen.
        Some("string") => flag.value_name("TEXT").allow_hyphen_values(true),
        Some("object") => flag.value_name("JSON"),
        _ => flag.value_name(if name.ends_with("_id") { "ID" } else { "NUMBER" }).allow_negative_numbers(true),
    }
}

pub fn as_switch(flag: Arg) -> Arg {
    flag.value_name("BOOL").num_args(0..=1).require_equals(true).default_missing_value("true")
}

fn help(tool: &Tool, name: &str, schema: &Value) -> String {
    let keys = schema.pointer("/items/properties").or(schema.get("properties")).and_then(Value::as_object);
    let keys = keys.map(|keys| keys.keys().map(String::as_str).collect::<Vec<_>>().join(", "));
    let required = match name {
        "change_id" => "Required, or CHANGE.",
        "query" if main_argument::takes_words(tool) => "Required, or WORDS.",
        _ if main_argument::main_id(tool) == Some(name) => "Required, or LINK.",
        _ => "Required.",
    };
    let sentences = [
        tool.requires(name).then(|| required.to_owned()),
        schema.get("description").and_then(Value::as_str).map(|text| spelling::as_typed(text, tool)),
        keys.map(|keys| format!("A JSON object with {keys}.")),
        schema.get("items").map(|_| "Repeat the flag, or give a JSON list.".to_owned()),
        schema.get("default").filter(|default| **default != false).map(|default| format!("Default: {default}.")),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Makes `--listed false` into `--listed=false`. A switch takes no other word, so an event's link or id may follow it.
pub fn join_switches(program: &Command, words: Vec<OsString>) -> Vec<OsString> {
    let flags =
        words.get(1).and_then(|name| program.find_subcommand(name)).into_iter().flat_map(Command::get_arguments);
    let switches: Vec<_> = flags.filter(|flag| flag.is_require_equals_set()).collect();
    let is_truth =
        |word: &OsStr| word.to_str().filter(|word| word.parse::<u32>().is_err()).and_then(yes_or_no).is_some();
    let mut joined: Vec<OsString> = Vec::new();
    for word in words {
        match joined.last_mut() {
            Some(last) if is_truth(&word) && switches.iter().any(|switch| spells(last, switch)) => {
                last.push("=");
                last.push(word);
            }
            _ => joined.push(word),
        }
    }
    joined
}

fn spells(word: &OsStr, flag: &Arg) -> bool {
    let name = word.to_str().and_then(|word| word.strip_prefix("--")?.split('=').next());
    name.is_some_and(|name| flag.get_long() == Some(&name.replace('_', "-")))
}

/// Any text, as the runtime does the checking. The choices are for help and completion.
#[derive(Clone)]
struct AnyText {
    choices: Vec<String>,
}

impl TypedValueParser for AnyText {
    type Value = String;

    fn parse_ref(&self, command: &Command, flag: Option<&Arg>, value: &OsStr) -> Result<String, clap::Error> {
        // `--title $EMPTY --dry-run` must not write the title "--dry-run".
        if let Some(flag) = flag.filter(|_| command.get_arguments().any(|other| spells(value, other))) {
            let message = format!("{flag} has no value: the next word is the flag {}.", value.display());
            return Err(clap::Error::raw(ErrorKind::InvalidValue, message));
        }
        StringValueParser::new().parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        (!self.choices.is_empty()).then(|| Box::new(self.choices.iter().map(PossibleValue::new)) as _)
    }
}
