//! Reversing an edit of a contribution's form.

use indico_model::text::comma_list;
use indico_model::{Result, if_allowed};

use crate::access::{self, Access};
use crate::contributions::{self, ContributionEdited};
use crate::http::{Client, Route};
use crate::people::{self, Restored};
use crate::undo::{Record, Reversal, Undoing};
use crate::{Owner, material};

impl Record for ContributionEdited {
    const KIND: &'static str = "contribution_edited";
    const ROUTES: Route = Route::group(&[contributions::EDIT, people::RESTORE, access::FORMS, material::LIST]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, Self { event, contribution, .. }) = (&undoing.client, &self);
        let Restored { reversal, regaining } = self.restored(client).await?;
        if regaining.is_empty() || !is_protected(client, Owner::Contribution(*event, *contribution)).await? {
            return Ok(reversal);
        }
        let people = comma_list(regaining, 10);
        Ok(reversal.opening([format!("{people} can open talk {contribution} again, which is protected.")]))
    }
}

/// A submitter may not read the protection, but can try it as a visitor.
async fn is_protected(client: &Client, owner: Owner) -> Result<bool> {
    match if_allowed(Access::load(client, owner).await)? {
        Some(access) => Ok(access.is_protected()),
        None => Ok(if_allowed(material::folders_of(&client.as_visitor(), owner).await)?.is_none()),
    }
}
