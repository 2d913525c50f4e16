//! What a tool is, which tools are exposed, and the way of every call through them.

mod call;
mod coerce;
mod lengths;
mod paging;
mod progress;
mod result;
mod schema;
mod split;
mod tool;

use std::sync::Arc;

use indico::ids::EventId;
use indico::text::listed;
use indico::{Error, Result};
use serde_json::{Map, Value};

pub use call::{Call, Caller, Image};
pub(crate) use lengths::brief;
#[doc(hidden)]
pub use paging::fuzz_cursor;
pub use progress::Progress;
pub use schema::Nullable;
pub use tool::{Effect, Tool, Toolset};

use crate::config::Settings;
use crate::files::Reach;
use paging::{Copies, PageRequest, Pages};

pub type Object = Map<String, Value>;

/// More than any list has, with room for a handler to add to it.
const ALL_ITEMS: usize = 1 << 30;

/// Who is calling, which decides the defaults and the reach into local files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Front {
    Stdio,
    Http,
    CommandLine,
}

pub(crate) struct Answer {
    pub json: Object,
    pub images: Vec<Image>,
    pub drawing: Option<Value>,
}

pub(crate) struct Registry {
    pub settings: Settings,
    uploads: Reach,
    downloads: Reach,
    toolsets: Vec<Toolset>,
    tools: Vec<(Toolset, Tool)>,
    copies: Copies,
}

impl Registry {
    pub fn new(settings: Settings, front: Front) -> Arc<Self> {
        let inside = |folder: &Option<_>| folder.clone().map_or(Reach::Nowhere, Reach::Inside);
        let (uploads, downloads) = match front {
            Front::CommandLine => (Reach::Anywhere, Reach::Anywhere),
            Front::Stdio => (inside(&settings.upload_dir), inside(&settings.download_dir)),
            Front::Http => (inside(&settings.upload_dir), Reach::Nowhere),
        };
        // Toolsets spare an agent's context, which a person does not need.
        let usual =
            || Toolset::ALL.iter().copied().filter(|set| set.is_default || front == Front::CommandLine).collect();
        let toolsets = settings.toolsets.clone().unwrap_or_else(usual);
        Arc::new(Self {
            settings,
            uploads,
            downloads,
            toolsets,
            tools: Toolset::catalogue(),
            copies: Copies::default(),
        })
    }

    pub fn exposed(&self) -> impl Iterator<Item = &Tool> {
        self.tools.iter().filter(|(toolset, tool)| self.gate(toolset, tool).is_ok()).map(|(_, tool)| tool)
    }

    pub fn toolsets_off(&self) -> impl Iterator<Item = &'static str> {
        Toolset::ALL.iter().filter(|set| !self.toolsets.contains(set)).map(|set| set.name)
    }

    pub fn knows(&self, name: &str) -> bool {
        self.tools.iter().any(|(_, tool)| tool.name == name)
    }

    /// The one place that decides whether a tool exists.
    fn gate(&self, toolset: &Toolset, tool: &Tool) -> Result<()> {
        let remedy = if self.settings.read_only && tool.effect != Effect::Read {
            "INDICO_READ_ONLY is set".to_owned()
        } else if !self.toolsets.contains(toolset) {
            format!("add {} to INDICO_TOOLSETS", toolset.name)
        } else if tool.effect == Effect::Delete && !self.settings.allow_delete {
            "set INDICO_ALLOW_DELETE=1 to allow deleting".to_owned()
        } else if tool.needs_local_files && matches!(self.uploads, Reach::Nowhere) {
            "set INDICO_UPLOAD_DIR to the folder that files may be read from".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::disabled(format!("{} is off: {remedy}.", tool.name)))
    }

    pub async fn call(self: &Arc<Self>, name: &str, arguments: Object, caller: Caller) -> Result<Answer> {
        let found = self.tools.iter().find(|(_, tool)| tool.name == name);
        let (_, tool) = found.ok_or_else(|| Error::not_found(format!("There is no tool {name:?}.")))?;
        self.call_tool(tool, arguments, caller).await
    }

    /// Also runs a command that is declared like a tool but is in no toolset, and so has no gate.
    pub async fn call_tool(self: &Arc<Self>, tool: &Tool, mut arguments: Object, caller: Caller) -> Result<Answer> {
        if let Some((toolset, _)) = self.tools.iter().find(|(_, known)| known.name == tool.name) {
            self.gate(toolset, tool)?;
        }
        let instance = coerce::take_text(&mut arguments, "instance")?;
        let call = Call::new(self.clone(), tool, instance.as_deref(), caller)?;
        if tool.requires("event_id")
            && arguments.get("event_id").is_none_or(Value::is_null)
            && let Some(event) = call.linked_event().await?
        {
            arguments.insert("event_id".to_owned(), event.0.into());
        }
        let arguments = coerce::arguments(tool.full_schema(), arguments)?;
        let json = match tool.effect {
            Effect::Read => self.read(tool, arguments, &call).await?,
            _ => write(tool, arguments, &call).await.map_err(|error| with_what_was_done(error, &call))?,
        };
        Ok(Answer { json, images: call.take_images(), drawing: call.take_drawing() })
    }

    async fn read(&self, tool: &Tool, mut arguments: Object, call: &Call) -> Result<Object> {
        if call.wants_all() {
            call.set_items_wanted(ALL_ITEMS);
            return Ok(result::finish(tool.run(call.clone(), arguments).await?, tool, call));
        }
        let request = PageRequest::take(tool, &mut arguments, call)?;
        if let Some(copy) = self.copies.get(&request) {
            return copy.page(&request);
        }
        call.set_items_wanted(request.items_wanted());
        let result = result::finish(tool.run(call.clone(), arguments).await?, tool, call);
        let pages = Pages::new(result, tool.lists, call.is_complete(), &request);
        let page = pages.page(&request)?;
        if page.contains_key("next_cursor") {
            self.copies.keep(&request, pages);
        }
        Ok(page)
    }
}

async fn write(tool: &Tool, arguments: Object, call: &Call) -> Result<Object> {
    call.client().require_token()?;
    let event = arguments.get("event_id").and_then(|id| serde_json::from_value::<EventId>(id.clone()).ok());
    let _lock = match event {
        Some(event) => Some(call.client().site().lock_event(event).await),
        None => None,
    };
    let result = result::finish(tool.run(call.clone(), arguments).await?, tool, call);
    Ok(if call.wants_all() { result } else { result::cut_to_size(result) })
}

fn with_what_was_done(error: Error, call: &Call) -> Error {
    match call.client().written() {
        written if written.is_empty() => error,
        written => error.and(format_args!("Indico had accepted before that: {}.", listed(written, 25))),
    }
}
