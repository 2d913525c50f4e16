use indico::categories::{self, NewCategory};
use indico_model::Title;

use crate::tools::prelude::*;
use crate::workflows::category_creation;

pub fn tool() -> Tool {
    let description =
        "Create a subcategory, with its parent's protection and managers. update_event moves events into it.";
    Tool::write("create_category", Effects::ADDS, description, prepare).routes(&[categories::CREATE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// A category that the user manages, from list_categories.
    parent_id: CategoryId,
    title: Title,
}

#[derive(Serialize)]
struct Created {
    category_id: Option<CategoryId>,
    title: String,
    parent_id: CategoryId,
    protected: bool,
    url: Option<String>,
}

async fn prepare(call: Call, given: Parameters) -> Result<NewCategory> {
    NewCategory::prepare(call.client(), given.parent_id, given.title).await
}

impl Created {
    fn planned(NewCategory { parent, title, .. }: &NewCategory) -> Self {
        let (parent_id, protected) = (parent.id, parent.is_protected);
        Self { category_id: None, title: title.to_string(), parent_id, protected, url: None }
    }
}

impl Change for NewCategory {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        let changes = Changes::creating(json!({"title": &*self.title, "parent_id": self.parent.id}));
        Ok(Preview::new(Created::planned(self), changes))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let planned = Created::planned(&self);
        let id = category_creation::create(writer, self).await?;
        Ok(Receipt::new(Created { category_id: Some(id), url: Some(categories::url(writer, id)), ..planned }))
    }
}
