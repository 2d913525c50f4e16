//! Tools as MCP sees them.

use std::sync::Arc;
use std::time::Instant;

use axum::http::request::Parts;
use base64::prelude::{BASE64_STANDARD, Engine};
use indico::http::Progress;
use indico_model::{Error, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CompleteRequestParams, CompleteResult, ContentBlock,
    GetPromptRequestParams, GetPromptResponse, Implementation, ListPromptsResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ReadResourceRequestParams, ReadResourceResponse,
    ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio_util::task::TaskTracker;

use super::{app, credentials, http, oauth, prompts};
use crate::runtime::{CallResult, Caller, Effects, Object, Runtime, Tool, brief};

pub(super) const PREFIX: &str = "indico_";

#[derive(Clone)]
pub(super) struct Server {
    runtime: Arc<Runtime>,
    calls: TaskTracker,
}

impl Server {
    pub fn new(runtime: Arc<Runtime>) -> Self {
        Self { runtime, calls: TaskTracker::new() }
    }

    /// Waits for the calls under way, so that stopping never cuts a write.
    pub async fn finish_writes(&self) {
        self.calls.close();
        self.calls.wait().await;
    }

    pub fn is_idle(&self) -> bool {
        self.calls.is_empty()
    }

    async fn run(&self, name: String, arguments: Object, context: &RequestContext<RoleServer>) -> Result<CallResult> {
        if serde_json::to_vec(&arguments).is_ok_and(|json| json.len() > super::LARGEST_REQUEST) {
            return Err(Error::too_large(
                "The arguments are over the limit of 4 MiB. Split the job into several calls.",
            ));
        }
        let headers = context.extensions.get::<Parts>().map(|request| &request.headers);
        let tokens = headers
            .map(|headers| credentials::tokens_in(headers, &self.runtime.settings))
            .transpose()?
            .unwrap_or_default();
        let (report, mut reports) = mpsc::unbounded_channel();
        let caller = Caller {
            tokens,
            cancelled: context.ct.clone(),
            on_progress: Some(Arc::new(move |progress| _ = report.send(progress))),
            wants_drawing: app::is_wanted(context),
            wants_all: false,
        };
        let runtime = self.runtime.clone();
        // A task of its own outlives a dropped connection, and contains a panic.
        let mut call = self.calls.spawn(async move { runtime.call(&name, arguments, caller).await });
        let outcome = loop {
            let Progress { done, total, message } = tokio::select! {
                biased;
                Some(progress) = reports.recv() => progress,
                outcome = &mut call => break outcome,
            };
            if let Some(token) = context.meta.get_progress_token() {
                let progress =
                    ProgressNotificationParam::new(token, done as f64).with_total(total as f64).with_message(message);
                _ = context.peer.notify_progress(progress).await;
            }
        };
        outcome.unwrap_or_else(|_| {
            Err(Error::unknown_outcome("The call ended in an internal error. Read before repeating a write."))
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_completions()
                .enable_prompts()
                .enable_resources()
                .enable_tools()
                .build(),
        )
        .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")))
        .with_instructions(self.runtime.instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.runtime.exposed().map(definition).collect()))
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list(&self.runtime)))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        prompts::get(&self.runtime, request).map(Into::into)
    }

    async fn complete(
        &self,
        request: CompleteRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CompleteResult, ErrorData> {
        prompts::complete(&request)
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(vec![app::resource()]))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        app::read(&request.uri).map(Into::into)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let name = request.name.strip_prefix(PREFIX).filter(|name| self.runtime.find(name).is_some());
        let unknown =
            || format!("There is no tool {:?}. tools/list names them, each with {PREFIX} in front.", request.name);
        let name = name.ok_or_else(|| ErrorData::invalid_params(brief(&unknown()), None))?;
        let started = Instant::now();
        let outcome = self.run(name.to_owned(), request.arguments.unwrap_or_default(), &context).await;
        if let Some(request) = context.extensions.get::<Parts>() {
            if let Err(error) = &outcome {
                oauth::note_failure(request, error);
            }
            http::log_call(name, outcome.as_ref().err(), started.elapsed());
        }
        // Errors are text only: some clients drop the message of a structured one.
        Ok(outcome
            .map_or_else(|error| CallToolResult::error(vec![ContentBlock::text(brief(&error.to_string()))]), success)
            .into())
    }
}

fn success(answer: CallResult) -> CallToolResult {
    let mut result = CallToolResult::structured(Value::Object(answer.json));
    result.content.extend(
        answer.images.iter().map(|image| ContentBlock::image(BASE64_STANDARD.encode(&image.bytes), &image.mime_type)),
    );
    // Some clients show only the structured content where there is any, and so would drop the image.
    result.structured_content = result.structured_content.filter(|_| answer.images.is_empty());
    result.meta = answer.drawing.map(app::result_meta);
    result
}

fn definition(tool: &Tool) -> rmcp::model::Tool {
    // Clients from before protocol 2025-06-18 look for the title among the hints.
    let hints = ToolAnnotations::with_title(tool.title)
        .read_only(!tool.writes())
        .destructive(tool.effects.is_some_and(Effects::is_destructive))
        .idempotent(tool.effects.is_none_or(|effects| effects.repeatable))
        .open_world(true);
    let name = format!("{PREFIX}{}", tool.name);
    let definition = rmcp::model::Tool::new(name, tool.description, tool.input_schema().clone())
        .with_title(tool.title)
        .annotate(hints);
    if tool.draws { definition.with_meta(app::tool_meta()) } else { definition }
}
