use indico::access::{self, Access};
use indico::users::principals::{self, UserSearch};
use indico_model::text::Words;

use super::protectable::ProtectableIds;
use super::rows::PrincipalRow;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Find users and groups, to use as a principal in update_access. With the id of something you \
                       manage, also its roles, registration forms and networks.";
    Tool::read("search_principals", description, run).lists(&["principals"]).routes(&[
        access::FORMS,
        principals::PUBLIC_SEARCH,
        principals::SEARCH_USERS,
        principals::SEARCH_GROUPS,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// Part of a name or email. Without it, only roles, forms and networks are listed.
    query: Option<String>,
    #[serde(flatten)]
    ids: ProtectableIds,
}

#[derive(Serialize)]
struct Principals {
    principals: Vec<PrincipalRow>,
}

async fn run(call: Call, given: Parameters) -> Result<Principals> {
    let (client, query) = (call.client(), given.query.as_deref().map(str::trim).filter(|query| !query.is_empty()));
    let (users, offered) = match given.ids.if_any()? {
        Some(protectable) => Access::load(client, protectable).await.map(|access| (access.users, access.offered))?,
        None if query.is_some() => (UserSearch::public(client).await?, Vec::new()),
        None => return Err(Error::invalid_input("Give a query, or the id of something whose roles to list.")),
    };
    let mut all = Vec::new();
    if let Some(query) = query {
        let (users, groups) = tokio::try_join!(users.matching(query), principals::groups(client, query))?;
        for found in users.into_iter().chain([groups]) {
            if found.total > found.principals.len() {
                call.warn("Indico shows only the first ten matches of a search, and there are more. Narrow the query.");
            }
            let new: Vec<_> = found.principals.into_iter().filter(|principal| !all.contains(principal)).collect();
            all.extend(new);
        }
    }
    let words = Words::new(query);
    all.extend(offered.into_iter().filter(|principal| words.all_in([&principal.name])));
    Ok(Principals { principals: all.iter().map(PrincipalRow::new).collect() })
}
