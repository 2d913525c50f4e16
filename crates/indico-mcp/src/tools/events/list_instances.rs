use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "List the configured Indico servers, and whether each has a token.";
    Tool::read("list_instances", description, run).lists(&["instances"]).needs_no_instance()
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {}

#[derive(Serialize)]
struct Instances {
    instances: Vec<Instance>,
    default: Option<String>,
}

#[derive(Serialize)]
struct Instance {
    name: String,
    url: String,
    token: bool,
}

async fn run(call: Call, _: Parameters) -> Result<Instances> {
    let configured = &call.settings().instances;
    let instances = configured.all.iter().map(|instance| Instance {
        name: instance.site.name.clone(),
        url: instance.site.base().as_str().trim_end_matches('/').to_owned(),
        token: instance.credential.has_token() || call.brought_token_for(&instance.site.name),
    });
    Ok(Instances { instances: instances.collect(), default: configured.default.clone() })
}
