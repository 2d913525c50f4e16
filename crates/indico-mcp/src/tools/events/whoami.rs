use crate::operations::identity::{self, Identity};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Show whose token is in use, what its scopes allow, and Indico's version.";
    Tool::new("whoami", Effect::Read, description, run).routes(&[identity::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {}

async fn run(call: Call, _: Parameters) -> Result<Identity> {
    Identity::read(call.client()).await
}
