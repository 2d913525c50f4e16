use indico::inspect::Scopes;
use indico::users;

use crate::tools::prelude::*;
use crate::workflows::identity::{self, Identity};

pub fn tool() -> Tool {
    let description = "Show whose token is in use, what its scopes allow, and Indico's version.";
    Tool::read("whoami", description, run).routes(&[identity::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {}

#[derive(Serialize)]
struct IdentityResult {
    user: Option<User>,
    token_allows: Option<TokenAllows>,
    missing_scopes: Vec<&'static str>,
    indico_version: Option<String>,
    url: String,
}

#[derive(Serialize)]
struct User {
    user_id: UserId,
    first_name: String,
    last_name: String,
    email: String,
    admin: bool,
}

#[derive(Serialize)]
struct TokenAllows {
    exports: bool,
    reading: bool,
    writing: bool,
}

async fn run(call: Call, _: Parameters) -> Result<IdentityResult> {
    let identity = Identity::read(call.client()).await?;
    Ok(IdentityResult {
        missing_scopes: identity.missing_scopes(true),
        user: identity.user.map(|users::User { user_id, first_name, last_name, email, admin }| User {
            user_id,
            first_name,
            last_name,
            email,
            admin,
        }),
        token_allows: identity.scopes.map(|Scopes { exports, reading, writing }| TokenAllows {
            exports,
            reading,
            writing,
        }),
        indico_version: identity.indico_version,
        url: call.client().site().base().to_string(),
    })
}
