use std::sync::OnceLock;

use futures::future::BoxFuture;
use indico::{Error, Result, Route};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::paging::LARGEST_LIMIT;
use super::{Call, Object, schema};

/// What a tool does to Indico. It decides the gates, the event's write lock and the hints that clients get.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Read,
    /// Adds something and takes nothing away; calling twice adds twice.
    Create,
    /// Overwrites something; calling twice is like calling once.
    Update,
    /// Cannot be taken back, and calling twice does it twice: sending mail, or shifting and appending.
    Act,
    /// Exists only with `INDICO_ALLOW_DELETE`.
    Delete,
}

#[derive(Debug, Clone, Copy)]
pub struct Toolset {
    pub name: &'static str,
    pub is_default: bool,
    pub tools: fn() -> Vec<Tool>,
}

impl PartialEq for Toolset {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Toolset {
    pub const ALL: &[Self] = crate::tools::TOOLSETS;

    /// Every tool, in a stable order.
    pub fn catalogue() -> Vec<(Self, Tool)> {
        Self::ALL.iter().flat_map(|set| (set.tools)().into_iter().map(|tool| (*set, tool))).collect()
    }
}

type Handler = Box<dyn Fn(Call, Object) -> BoxFuture<'static, Result<Value>> + Send + Sync>;

/// The one declaration of a tool, from which its MCP listing, its subcommand and its reference entry are derived.
pub struct Tool {
    /// Without the `indico_` that MCP clients see.
    pub name: &'static str,
    pub effect: Effect,
    pub description: &'static str,
    pub routes: &'static [Route],
    /// The keys under which its result may have the list that is paged.
    pub lists: &'static [&'static str],
    pub(super) default_limit: usize,
    pub needs_local_files: bool,
    pub draws: bool,
    pub(super) needs_instance: bool,
    parameters: fn() -> Object,
    full_schema: OnceLock<Object>,
    input_schema: OnceLock<Object>,
    handler: Handler,
}

impl Tool {
    /// The handler's parameter type gives the input schema, and its doc comments the descriptions.
    pub fn new<P, R, F>(
        name: &'static str,
        effect: Effect,
        description: &'static str,
        handler: fn(Call, P) -> F,
    ) -> Self
    where
        P: DeserializeOwned + JsonSchema + 'static,
        R: Serialize,
        F: Future<Output = Result<R>> + Send + 'static,
    {
        let handler: Handler = Box::new(move |call, arguments| {
            let running =
                serde_path_to_error::deserialize(Value::Object(arguments)).map(|parameters| handler(call, parameters));
            Box::pin(async move { serde_json::to_value(running.map_err(invalid)?.await?).map_err(unwritable) })
        });
        Self {
            name,
            effect,
            description,
            routes: &[],
            lists: &[],
            default_limit: LARGEST_LIMIT,
            needs_local_files: false,
            draws: false,
            needs_instance: true,
            parameters: schema::of::<P>,
            full_schema: OnceLock::new(),
            input_schema: OnceLock::new(),
            handler,
        }
    }

    /// The endpoints of Indico that it may call.
    pub fn routes(self, routes: &'static [Route]) -> Self {
        Self { routes, ..self }
    }

    /// Pages the list that a reading tool's result has under one of these keys, and adds `limit` to its parameters.
    pub fn lists(self, lists: &'static [&'static str]) -> Self {
        Self { lists, ..self }
    }

    pub fn default_limit(self, default_limit: usize) -> Self {
        Self { default_limit, ..self }
    }

    /// For an agent, it exists only with `INDICO_UPLOAD_DIR`.
    pub fn needs_local_files(self) -> Self {
        Self { needs_local_files: true, ..self }
    }

    /// Its handler calls [`Call::draw`], so it has an MCP App and `--html`.
    pub fn draws(self) -> Self {
        Self { draws: true, ..self }
    }

    /// It works without `instance`, however many there are.
    pub fn needs_no_instance(self) -> Self {
        Self { needs_instance: false, ..self }
    }

    pub fn input_schema(&self) -> &Object {
        self.input_schema.get_or_init(|| schema::for_clients(self.full_schema().clone()))
    }

    /// What arguments are checked against: the input schema with our own marks.
    pub(super) fn full_schema(&self) -> &Object {
        self.full_schema.get_or_init(|| schema::with_common_parameters((self.parameters)(), self))
    }

    pub fn requires(&self, parameter: &str) -> bool {
        schema::required(self.input_schema()).any(|name| name == parameter)
    }

    pub(super) async fn run(&self, call: Call, arguments: Object) -> Result<Value> {
        (self.handler)(call, arguments).await
    }
}

fn invalid(error: serde_path_to_error::Error<serde_json::Error>) -> Error {
    let (path, refusal) = (error.path().to_string(), Error::invalid_input(error.inner().to_string()));
    if path == "." { refusal } else { refusal.about(path) }
}

fn unwritable(error: serde_json::Error) -> Error {
    Error::unsupported(format!("The result cannot be written as JSON: {error}."))
}
