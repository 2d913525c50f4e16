use crate::tools::prelude::*;
use crate::workflows::identity::{self, Identity};

pub fn tool() -> Tool {
    let description = "Show whose token is in use, what its scopes allow, and Indico's version.";
    Tool::read("whoami", description, run).routes(&[identity::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {}

async fn run(call: Call, _: Parameters) -> Result<Identity> {
    Identity::read(call.client()).await
}
