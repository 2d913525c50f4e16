use indico::abstracts::{self, AbstractValues, Heading, NewAbstract};
use indico_model::Title;
use indico_model::people::Person;
use indico_model::questions::Answer;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Submit an abstract to an open call; managers can also after it has closed. Indico mails the \
                       authors if the event is set up to.";
    let effects = Effects {
        mails: Mails::Sometimes,
        undo: Undo::Except("Mail that has gone out; all of it, unless the caller manages the event"),
        ..Effects::ADDS
    };
    Tool::write("submit_abstract", effects, description, prepare).routes(&[abstracts::SUBMIT])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    title: Title,
    description: Option<String>,
    /// By default you. author_type defaults to primary.
    persons: Option<Vec<Person>>,
    /// From list_tracks. Reviewers see only the abstracts of their tracks.
    track_ids: Option<Vec<TrackId>>,
    /// One of the event's types of talk.
    r#type: Option<String>,
    /// For the organisers.
    comment: Option<String>,
    /// For further fields that the event asks for.
    answers: Option<Vec<Answer>>,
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

struct Submitting {
    event_id: EventId,
    submission: NewAbstract,
}

async fn prepare(call: Call, given: Parameters) -> Result<Submitting> {
    let values = AbstractValues {
        title: given.title,
        description: given.description,
        persons: given.persons.unwrap_or_default(),
        tracks: given.track_ids.unwrap_or_default(),
        contribution_type: given.r#type,
        comment: given.comment,
        answers: given.answers.unwrap_or_default(),
        files: given.file_paths.iter().flatten().map(|path| call.uploads().open(path)).collect::<Result<_>>()?,
    };
    Ok(Submitting { event_id: given.event_id, submission: values.prepare(call.client(), given.event_id).await? })
}

impl Change for Submitting {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        self.submission.foretell_undo(client).await?;
        client.warn("Indico mails the authors if the event is set up to.");
        Ok(Preview::new(json!({"event_id": self.event_id}), self.submission.changes()?))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let (event_id, Heading { id, public_id, title }) = (self.event_id, self.submission.create(writer).await?);
        Ok(Receipt::new(Submitted {
            event_id,
            abstract_id: id,
            public_id,
            title,
            url: abstracts::url(writer, event_id, id),
        }))
    }
}
