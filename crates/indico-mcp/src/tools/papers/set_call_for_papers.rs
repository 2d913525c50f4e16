use indico::papers;
use indico::reviewing::{CallFor, CallUpdate};

use crate::tools::common::calls::{self, CallForParameters, CallForResult};
use crate::tools::prelude::*;
use crate::workflows::review_questions::QuestionAdded;

pub fn tool() -> Tool {
    let description = "Open, schedule or close a conference's call for papers, and set up its reviewing. Turns the \
                       feature on. What is not given stays.";
    let routes = &[CallFor::PAPERS.edit, papers::SET_LAYOUT_REVIEWING];
    Tool::write("set_call_for_papers", Effects::EDITS, description, prepare).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[serde(flatten)]
    call: CallForParameters,
    /// Review layout as well as content.
    layout_reviewing: Option<bool>,
}

struct Setup {
    event_id: EventId,
    call: CallUpdate,
    layout_reviewing: Option<bool>,
}

async fn prepare(call: Call, given: Parameters) -> Result<Setup> {
    let call = given.call.prepare(call.client(), &CallFor::PAPERS, given.event_id).await?;
    Ok(Setup { event_id: given.event_id, call, layout_reviewing: given.layout_reviewing })
}

impl Change for Setup {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let mut changes = Changes::default();
        if self.layout_reviewing.is_some() {
            let was_on = match self.call.is_feature_off() {
                true => None,
                false => Some(papers::has_layout_reviewing(client, self.event_id).await?),
            };
            changes.note("layout_reviewing", was_on, self.layout_reviewing);
        }
        calls::preview(client, self.event_id, &self.call, changes)
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let zone = self.call.zone().clone();
        let (call, mut changed) = self.call.enable_feature(writer).await?.save::<QuestionAdded>(writer).await?;
        if let Some(on) = self.layout_reviewing {
            changed.note("layout_reviewing", papers::set_layout_reviewing(writer, self.event_id, on).await?, on);
        }
        Ok(Receipt::changed(CallForResult::new(self.event_id, call, zone), changed))
    }
}
