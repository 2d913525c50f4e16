use indico::abstracts::{self, NewAbstract};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Submit an abstract to an open call; managers can also after it has closed. Indico mails the \
                       authors if the event is set up to.";
    Tool::old_write("submit_abstract", Effects::ADDS, description, run).routes(&[abstracts::SUBMIT])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[serde(flatten)]
    new: NewAbstract,
    /// Files to attach, if the call takes any.
    file_paths: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Submitted {
    event_id: EventId,
    abstract_id: AbstractId,
    public_id: PublicId,
    title: String,
    url: String,
}

async fn run(call: Call, Parameters { event_id, new, file_paths }: Parameters) -> Result<Submitted> {
    let files = file_paths.iter().flatten().map(|path| call.uploads().open(path)).collect::<Result<_>>()?;
    let (submitted, notes) = new.submit(call.client(), event_id, files).await?;
    notes.into_iter().for_each(|note| call.warn(note));
    let url = abstracts::url(call.client(), event_id, submitted.id);
    Ok(Submitted { event_id, abstract_id: submitted.id, public_id: submitted.public_id, title: submitted.title, url })
}
