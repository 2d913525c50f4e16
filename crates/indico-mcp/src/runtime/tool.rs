use std::sync::{Arc, OnceLock};

use futures::future::BoxFuture;
use indico::Route;
use indico_model::{Error, Result};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::change::AnyChange;
use super::paging::LARGEST_LIMIT;
use super::{Call, Change, Deletes, Effects, Mails, Object, schema};

pub(super) type Read = Box<dyn Fn(Call, Object) -> BoxFuture<'static, Result<Value>> + Send + Sync>;
pub(super) type Prepare = Box<dyn Fn(Call, Object) -> BoxFuture<'static, Result<Box<dyn AnyChange>>> + Send + Sync>;

pub(super) enum Handler {
    Read(Read),
    Write(Prepare),
}

/// The one declaration of a tool, from which its MCP listing, its subcommand and its reference entry are derived.
pub struct Tool {
    /// Without the `indico_` that MCP clients see.
    pub name: &'static str,
    /// What clients show to people in place of the name.
    pub title: &'static str,
    /// `None` if it only reads.
    pub effects: Option<Effects>,
    pub description: &'static str,
    pub routes: &'static [Route],
    /// The keys under which its result may have the list that is paged.
    pub lists: &'static [&'static str],
    pub(super) default_limit: usize,
    pub needs_local_files: bool,
    pub saves_files: bool,
    pub draws: bool,
    pub uses_history: bool,
    pub(super) takes_own_locks: bool,
    pub(super) takes_delete_contents: bool,
    pub(super) needs_instance: bool,
    pub(super) local_parameter: Option<&'static str>,
    pub(super) prefers_linked_event: bool,
    parameters: fn() -> Object,
    full_schema: OnceLock<Object>,
    input_schema: OnceLock<Arc<Object>>,
    pub(super) handler: Handler,
}

impl Tool {
    /// The handler's parameter type gives the input schema, and its doc comments the descriptions.
    pub fn read<P, R, F>(name: &'static str, description: &'static str, read: fn(Call, P) -> F) -> Self
    where
        P: DeserializeOwned + JsonSchema + 'static,
        R: Serialize,
        F: Future<Output = Result<R>> + Send + 'static,
    {
        let read: Read = Box::new(move |call, arguments| {
            let reading = parameters(arguments).map(|parameters| read(call, parameters));
            Box::pin(async move { serde_json::to_value(reading?.await?).map_err(unwritable) })
        });
        Self::new(name, None, description, schema::of::<P>, Handler::Read(read))
    }

    /// As [`Tool::read`]. The runtime adds `dry_run` or `send` to its parameters, and previews or applies its change.
    pub fn write<P, C, F>(
        name: &'static str,
        effects: Effects,
        description: &'static str,
        prepare: fn(Call, P) -> F,
    ) -> Self
    where
        P: DeserializeOwned + JsonSchema + 'static,
        C: Change,
        F: Future<Output = Result<C>> + Send + 'static,
    {
        let prepare: Prepare = Box::new(move |call, arguments| {
            let preparing = parameters(arguments).map(|parameters| prepare(call, parameters));
            Box::pin(async move { Ok(Box::new(preparing?.await?) as Box<dyn AnyChange>) })
        });
        Self::new(name, Some(effects), description, schema::of::<P>, Handler::Write(prepare))
    }

    fn new(
        name: &'static str,
        effects: Option<Effects>,
        description: &'static str,
        parameters: fn() -> Object,
        handler: Handler,
    ) -> Self {
        Self {
            name,
            title: "",
            effects,
            description,
            routes: &[],
            lists: &[],
            default_limit: LARGEST_LIMIT,
            needs_local_files: false,
            saves_files: false,
            draws: false,
            uses_history: false,
            takes_own_locks: false,
            takes_delete_contents: false,
            needs_instance: true,
            local_parameter: None,
            prefers_linked_event: false,
            parameters,
            full_schema: OnceLock::new(),
            input_schema: OnceLock::new(),
            handler,
        }
    }

    pub fn titled(self, title: &'static str) -> Self {
        Self { title, ..self }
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

    /// For an agent, it exists only with `INDICO_DOWNLOAD_DIR`. On the command line it runs to its end.
    pub fn saves_files(self) -> Self {
        Self { saves_files: true, ..self }
    }

    /// Its [`Change::losses`] may hold contributions, so it gets the parameter `delete_contents`.
    pub fn may_delete_contents(self) -> Self {
        Self { takes_delete_contents: true, ..self }
    }

    /// Its handler calls [`Call::draw`], so it has an MCP App and `--html`.
    pub fn draws(self) -> Self {
        Self { draws: true, ..self }
    }

    /// It calls [`Call::history`], and so exists only where one is kept. Its own writes are not recorded.
    pub fn uses_history(self) -> Self {
        Self { uses_history: true, ..self }
    }

    /// It may write to several events, whose locks must be taken together. So the runtime takes none for it.
    pub fn takes_own_locks(self) -> Self {
        Self { takes_own_locks: true, ..self }
    }

    /// It works without `instance`, however many there are.
    pub fn needs_no_instance(self) -> Self {
        Self { needs_instance: false, ..self }
    }

    /// The same, but only in a call that gives this parameter.
    pub fn needs_no_instance_for(self, parameter: &'static str) -> Self {
        Self { local_parameter: Some(parameter), ..self }
    }

    /// Though it does not require `event_id`, a link in `instance` gives it, unless the call names a category.
    pub fn prefers_linked_event(self) -> Self {
        Self { prefers_linked_event: true, ..self }
    }

    /// What clients are shown. It is derived by itself, as a listing needs no `full_schema`.
    pub fn input_schema(&self) -> &Arc<Object> {
        self.input_schema.get_or_init(|| Arc::new(schema::for_clients(self.derive_schema())))
    }

    /// What arguments are checked against: the input schema with our own marks.
    pub(super) fn full_schema(&self) -> &Object {
        self.full_schema.get_or_init(|| self.derive_schema())
    }

    fn derive_schema(&self) -> Object {
        schema::with_common_parameters((self.parameters)(), self)
    }

    /// Each with its schema.
    pub fn parameters(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.full_schema().get("properties").and_then(Value::as_object).into_iter().flatten()
    }

    pub fn requires(&self, parameter: &str) -> bool {
        schema::required(self.full_schema()).any(|name| name == parameter)
    }

    pub fn takes(&self, parameter: &str) -> bool {
        self.parameters().any(|(name, _)| name == parameter)
    }

    pub fn writes(&self) -> bool {
        self.effects.is_some()
    }

    pub(super) fn always_deletes(&self) -> bool {
        self.effects.is_some_and(|effects| effects.deletes == Deletes::Always)
    }

    pub(super) fn needs_send(&self) -> bool {
        self.effects.is_some_and(|effects| effects.mails == Mails::OnSend)
    }
}

fn parameters<P: DeserializeOwned>(arguments: Object) -> Result<P> {
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(invalid)
}

fn invalid(error: serde_path_to_error::Error<serde_json::Error>) -> Error {
    let (path, refusal) = (error.path().to_string(), Error::invalid_input(error.inner().to_string()));
    if path == "." { refusal } else { refusal.about(path) }
}

pub(super) fn unwritable(error: serde_json::Error) -> Error {
    Error::unsupported(format!("The result cannot be written as JSON: {error}."))
}
