use indico::categories::{self, Category, CategoryInfo};
use indico_model::text::Words;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Find categories by words of their title, or list the children of parent_id (default: the \
        root). Says where the user may create events.";
    Tool::read("list_categories", description, run).lists(&["categories"]).routes(&[categories::FIND, categories::READ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    query: Option<String>,
    parent_id: Option<CategoryId>,
}

#[derive(Serialize)]
struct Categories {
    parent: Option<Row>,
    categories: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    category_id: CategoryId,
    title: String,
    path: String,
    can_create_events: bool,
    /// Only when true, as is `forbidden`.
    protected: Option<bool>,
    forbidden: Option<bool>,
    event_count: u64,
    subcategory_count: u64,
    url: String,
}

async fn run(call: Call, Parameters { query, parent_id }: Parameters) -> Result<Categories> {
    let row = |category: Category| Row {
        path: category.path.iter().map(|step| step.title.as_str()).collect::<Vec<_>>().join(" > "),
        url: categories::url(call.client(), category.id),
        category_id: category.id,
        title: category.title,
        can_create_events: category.can_create_events,
        protected: category.is_protected.then_some(true),
        forbidden: (!category.can_access).then_some(true),
        event_count: category.deep_event_count,
        subcategory_count: category.deep_category_count,
    };
    let words = Words::new(query.as_deref());
    if let Some(query) = query.filter(|_| parent_id.is_none() && !words.is_empty()) {
        let found = categories::find(call.client(), &query).await?;
        if found.total_count > found.categories.len() {
            let (shown, total) = (found.categories.len(), found.total_count);
            call.warn(format!(
                "Not complete: Indico gives only the best {shown} of {total} matches. Add words, or give parent_id."
            ));
        }
        return Ok(Categories { parent: None, categories: found.categories.into_iter().map(row).collect() });
    }
    let CategoryInfo { category, subcategories } =
        CategoryInfo::read(call.client(), parent_id.unwrap_or(CategoryId(0))).await?;
    let matching = subcategories.into_iter().filter(|child| words.all_in([&child.title]));
    Ok(Categories { categories: matching.map(row).collect(), parent: Some(row(category)) })
}
