//! What a tool is, which tools are exposed, and the way of every call through them.

mod call;
mod catalogue;
mod change;
mod coerce;
mod credential;
mod effects;
mod fingerprint;
mod gates;
mod instances;
mod instructions;
mod lengths;
mod link;
mod linked_part;
mod paging;
mod pasted;
mod placeholder;
mod progress;
mod reading;
mod recording;
mod result;
mod schema;
pub mod settings;
mod split;
mod summary;
mod tool;
mod writing;

use std::path::PathBuf;
use std::sync::Arc;

use indico_model::{Cause, Error, Result};
use serde_json::{Map, Value};

pub use call::{Call, Caller, Image};
pub use catalogue::{Catalogue, Toolset};
pub use change::{Change, Losses, Preview, Receipt};
pub use credential::Credential;
pub use effects::{Deletes, Effects, Mails, Undo};
pub use fingerprint::Fingerprint;
pub use instances::{ConnectionOptions, Instance, Instances};
pub(crate) use lengths::brief;
pub use link::CATEGORY_IDS;
pub use paging::bad_cursor;
#[doc(hidden)]
pub use paging::fuzz_cursor;
pub use pasted::as_link;
pub(crate) use placeholder::refuse_unexpanded;
pub use result::{result_size, without_empty};
pub use schema::Nullable;
pub use settings::Settings;
pub use tool::Tool;

use crate::files::FileAccess;
use crate::store;
use instances::how_to_begin;
use link::Destination;
use paging::PageCache;
use tool::Handler;

pub type Object = Map<String, Value>;

/// Who is calling, which decides the defaults and the access to local files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Front {
    Stdio,
    Http,
    CommandLine,
}

pub(crate) struct CallResult {
    pub json: Object,
    pub images: Vec<Image>,
    pub drawing: Option<Value>,
    /// The name of the instance that the call went to.
    pub instance: String,
}

pub(crate) struct Runtime {
    pub settings: Settings,
    catalogue: &'static Catalogue,
    front: Front,
    uploads: FileAccess,
    downloads: FileAccess,
    /// `None` if nothing is kept on disk.
    data_dir: Option<PathBuf>,
    toolsets: Vec<Toolset>,
    tools: Vec<(Toolset, Tool)>,
    pages: PageCache,
}

impl Runtime {
    pub fn new(catalogue: &'static Catalogue, settings: Settings, front: Front) -> Arc<Self> {
        let data_dirs = [settings.data_dir.clone(), store::usual_folder()].into_iter().flatten();
        let secrets: Vec<_> = data_dirs.map(|data_dir| store::token_folder(&data_dir)).collect();
        let inside = |folder: &Option<_>| {
            folder.clone().map_or(FileAccess::Nowhere, |folder| FileAccess::Inside { folder, secrets: secrets.clone() })
        };
        let (uploads, downloads) = match front {
            Front::CommandLine => (FileAccess::Anywhere, FileAccess::Anywhere),
            Front::Stdio => (inside(&settings.upload_dir), inside(&settings.download_dir)),
            Front::Http => (inside(&settings.upload_dir), FileAccess::Nowhere),
        };
        // Toolsets spare an agent's context, which a person does not need.
        let is_usual = |set: &Toolset| set.is_default || front == Front::CommandLine;
        let usual = || catalogue.toolsets.iter().copied().filter(is_usual).collect();
        let (tools, pages) = (catalogue.tools(), PageCache::default());
        let mut toolsets: Vec<_> = settings.toolsets.clone().unwrap_or_else(usual);
        // The history goes with any toolset, as each has writes to undo.
        toolsets.extend(tools.iter().filter(|(_, tool)| tool.uses_history).map(|(toolset, _)| *toolset));
        let data_dir = settings.data_dir.clone().or_else(|| store::usual_folder().filter(|_| front != Front::Http));
        Arc::new(Self { settings, catalogue, front, uploads, downloads, data_dir, toolsets, tools, pages })
    }

    pub fn exposed(&self) -> impl Iterator<Item = &Tool> {
        self.tools.iter().filter(|(toolset, tool)| self.closed_gates(toolset, tool).is_empty()).map(|(_, tool)| tool)
    }

    /// Also one that is off.
    pub fn find(&self, name: &str) -> Option<&(Toolset, Tool)> {
        self.tools.iter().find(|(_, tool)| tool.name == name)
    }

    pub async fn call(self: &Arc<Self>, name: &str, arguments: Object, caller: Caller) -> Result<CallResult> {
        let (_, tool) = self.find(name).ok_or_else(|| Error::not_found(format!("There is no tool {name:?}.")))?;
        self.call_tool(tool, arguments, caller).await
    }

    /// Also runs a command that is declared like a tool but is in no toolset, and so has no gate.
    pub async fn call_tool(self: &Arc<Self>, tool: &Tool, arguments: Object, caller: Caller) -> Result<CallResult> {
        let outcome = self.run(tool, arguments, caller).await;
        outcome.map_err(|error| self.settings.instances.wrong_addresses().fold(self.advised(error), Error::and))
    }

    async fn run(self: &Arc<Self>, tool: &Tool, mut arguments: Object, caller: Caller) -> Result<CallResult> {
        if let Some((toolset, _)) = self.find(tool.name) {
            self.permit_tool(toolset, tool)?;
        }
        let caller = Caller { on_progress: caller.on_progress.map(progress::rising), ..caller };
        let destination = Destination::take(&self.settings.instances, tool, &mut arguments)?;
        let writer = destination.connect(&caller)?;
        destination.add_linked_ids(&writer, tool, &mut arguments).await?;
        let arguments = coerce::arguments(tool.full_schema(), arguments)?;
        destination.refuse_whole_for_part(&writer, tool, &arguments).await?;
        let writer = writer.with_client(|client| client.declaring(tool.routes));
        let call = Call::new(self.clone(), caller, indico::Client::clone(&writer), destination.as_named);
        let json = match &tool.handler {
            Handler::Read(read) => self.read(tool, read, arguments, &call).await?,
            Handler::Write(prepare) => self.write(tool, prepare, arguments, &call, &writer).await?,
        };
        let (images, drawing) = call.take_attachments();
        Ok(CallResult { json, images, drawing, instance: writer.site().name.clone() })
    }

    /// The error with the advice for its causes at the end of its message.
    fn advised(&self, mut error: Error) -> Error {
        let advice = std::mem::take(&mut error.causes).into_iter().map(|cause| self.advice(&cause));
        advice.filter(|advice| !advice.is_empty()).fold(error, Error::and)
    }

    fn advice(&self, cause: &Cause) -> String {
        (self.catalogue.advice)(cause, &self.settings)
    }
}
