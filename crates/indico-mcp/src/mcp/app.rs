//! The timetable page as an MCP App. Its drawing travels in a result's `_meta`, which the model never sees.

use rmcp::model::{MetaObject, ReadResourceResult, Resource, ResourceContents};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};

use crate::runtime::{Object, brief};
use crate::view;

const EXTENSION: &str = "io.modelcontextprotocol/ui";
const URI: &str = "ui://indico/timetable.html";
const MIME_TYPE: &str = "text/html;profile=mcp-app";
/// Holds the drawing in a result. In a request, it is the page asking for one.
const DRAWING: &str = "indico-mcp/drawing";

pub fn resource() -> Resource {
    Resource::new(URI, "timetable").with_description("Draws a day as rooms by time.").with_mime_type(MIME_TYPE)
}

pub fn read(uri: &str) -> Result<ReadResourceResult, ErrorData> {
    if uri != URI {
        return Err(ErrorData::resource_not_found("There is no such resource.", Some(json!({"uri": brief(uri)}))));
    }
    Ok(ReadResourceResult::new(vec![ResourceContents::text(view::page(None), URI).with_mime_type(MIME_TYPE)]))
}

pub fn tool_meta() -> MetaObject {
    meta("ui", json!({"resourceUri": URI}))
}

pub fn result_meta(drawing: Value) -> MetaObject {
    meta(DRAWING, drawing)
}

pub fn is_wanted(context: &RequestContext<RoleServer>) -> bool {
    let extensions = context.client_capabilities().and_then(|capabilities| capabilities.extensions);
    extensions.is_some_and(|extensions| extensions.contains_key(EXTENSION)) || context.meta.contains_key(DRAWING)
}

fn meta(key: &str, value: Value) -> MetaObject {
    MetaObject(Object::from_iter([(key.to_owned(), value)]))
}
