use indico::if_allowed;
use indico::users::{self, Scopes, User};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Show whose token is in use, what its scopes allow, and Indico's version.";
    Tool::new("whoami", Effect::Read, description, run).routes(&[users::WHO, users::PROBE_SCOPES, users::VERSION])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {}

#[derive(Serialize)]
struct Identity {
    user: Option<User>,
    token_allows: Option<Scopes>,
    missing_scopes: Vec<&'static str>,
    indico_version: Option<String>,
    url: String,
}

async fn run(call: Call, _: Parameters) -> Result<Identity> {
    let client = call.client();
    let scopes = async {
        match client.token() {
            Some(_) => Scopes::probe(client).await.map(Some),
            None => Ok(None),
        }
    };
    let (user, scopes, version) = tokio::join!(users::who(client), scopes, users::version(client));
    let token_allows = scopes?;
    Ok(Identity {
        user: if_allowed(user)?.flatten(),
        token_allows,
        missing_scopes: token_allows.map(Scopes::missing).unwrap_or_default(),
        // A site may keep its pages behind a sign-in while its API is open.
        indico_version: version.ok().flatten(),
        url: client.site().base().to_string(),
    })
}
