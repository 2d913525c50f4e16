//! Prompts for the common jobs. Each names the few calls that do the job.

use rmcp::ErrorData;
use rmcp::model::{
    CompleteRequestParams, CompleteResult, CompletionInfo, GetPromptRequestParams, GetPromptResult, Prompt,
    PromptArgument, PromptMessage, Role,
};
use serde_json::Value;

use crate::runtime::{Runtime, brief};

struct Template {
    name: &'static str,
    title: &'static str,
    description: &'static str,
    arguments: &'static [Argument],
    /// The job is offered only while every `indico_` tool in it exists.
    steps: &'static str,
}

struct Argument {
    name: &'static str,
    description: &'static str,
    /// An argument without one is required.
    default: Option<&'static str>,
    suggestions: &'static [&'static str],
}

const fn required(name: &'static str, description: &'static str) -> Argument {
    Argument { name, description, default: None, suggestions: &[] }
}

const EVENT: Argument = required("event", "The event's link, id or title");

const TEMPLATES: &[Template] = &[
    Template {
        name: "meeting_digest",
        title: "Digest of a meeting series",
        description: "Sum up the decisions and open actions in the minutes of a category's meetings.",
        arguments: &[
            required("category", "The category's link, id or name"),
            Argument {
                name: "since",
                description: "YYYY-MM-DD, or an offset like -30d",
                default: Some("-30d"),
                suggestions: &["-7d", "-30d", "-90d", "-365d"],
            },
        ],
        steps: "Write a digest of the meetings in the Indico category below.\n\
            1. If you have only its name, find its category_id with indico_list_categories.\n\
            2. Call indico_read_minutes with category_id, from_date set to `since` and to_date today. That covers all \
            the meetings; follow next_cursor to the end.\n\
            3. Report decisions, open actions with their owners, and topics that keep coming back. Give each its \
            meeting's date and link. Add nothing that the minutes do not say.",
    },
    Template {
        name: "build_agenda",
        title: "Build an agenda",
        description: "Turn notes or a spreadsheet into an event's timetable, with a preview first.",
        arguments: &[EVENT, required("agenda", "The talks, breaks and sessions in any form, or a spreadsheet's path")],
        steps: "Put the agenda below into the Indico event below.\n\
            1. Read the event's dates and timezone with indico_get_event (detail: events).\n\
            2. Call indico_apply_agenda with dry_run, and with file_path for a spreadsheet, or else all items at once. \
            An item without a start follows the one before it; give scheduled: false if its time is open. Invent no times, speakers or emails.\n\
            3. Show me what would change, with every warning and assumed value, and wait for my answer.\n\
            4. Repeat the call without dry_run. Then report the overlaps and gaps from indico_check_timetable.",
    },
    Template {
        name: "chase_slides",
        title: "Chase missing slides",
        description: "List the talks that have no material yet, and draft a reminder to each speaker.",
        arguments: &[EVENT],
        steps: "Find the talks without slides in the Indico event below.\n\
            1. Call indico_check_timetable, and keep the problems of kind no_material.\n\
            2. Take those talks' speakers, times and links from indico_list_contributions. If an email is needed, \
            indico_get_contribution shows it to the event's managers.\n\
            3. List them, the earliest first, and draft one short reminder per speaker with the time, the timezone and \
            the talk's link, where they can upload. Send nothing.",
    },
];

fn offered(runtime: &Runtime) -> impl Iterator<Item = &'static Template> {
    TEMPLATES.iter().filter(|job| {
        let words = job.steps.split(|letter: char| letter != '_' && !letter.is_ascii_alphabetic());
        let mut tools = words.filter_map(|word| word.strip_prefix(super::server::PREFIX));
        tools.all(|name| runtime.exposed().any(|tool| tool.name == name))
    })
}

pub fn list(runtime: &Runtime) -> Vec<Prompt> {
    let argument = |it: &Argument| {
        PromptArgument::new(it.name).with_description(it.description).with_required(it.default.is_none())
    };
    let prompt = |job: &Template| {
        Prompt::new(job.name, Some(job.description), Some(job.arguments.iter().map(argument).collect()))
            .with_title(job.title)
    };
    offered(runtime).map(prompt).collect()
}

pub fn get(runtime: &Runtime, request: GetPromptRequestParams) -> Result<GetPromptResult, ErrorData> {
    let job = offered(runtime).find(|job| job.name == request.name);
    let job =
        job.ok_or_else(|| ErrorData::invalid_params(brief(&format!("There is no prompt {:?}.", request.name)), None))?;
    let given = request.arguments.unwrap_or_default();
    let mut text = format!("{}\n", job.steps);
    for Argument { name, description, default, .. } in job.arguments {
        let value = match given.get(*name) {
            Some(Value::Number(id)) => Some(id.to_string()),
            Some(Value::String(value)) if !value.trim().is_empty() => Some(value.clone()),
            _ => default.map(str::to_owned),
        };
        let missing = || ErrorData::invalid_params(format!("{name} is required. {description}."), None);
        text.push_str(&format!("\n{name}: {}", value.ok_or_else(missing)?));
    }
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).with_description(job.description))
}

pub fn complete(request: &CompleteRequestParams) -> Result<CompleteResult, ErrorData> {
    let job = TEMPLATES.iter().filter(|job| request.r#ref.as_prompt_name() == Some(job.name));
    let argument = job.flat_map(|job| job.arguments).filter(|argument| argument.name == request.argument.name);
    let values =
        argument.flat_map(|argument| argument.suggestions).filter(|it| it.starts_with(&request.argument.value));
    let completion = CompletionInfo::with_all_values(values.map(ToString::to_string).collect());
    completion.map(CompleteResult::new).map_err(|error| ErrorData::internal_error(error, None))
}
