use indico::events::features::DisabledFeature;
use indico::surveys::{self, SurveyState, SurveyStateUpdate};

use super::survey_row::{SurveyRow, UNREAD_WHILE_OFF, state_name};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Open, reopen or close a survey now. If its notifications are on, Indico mails each opening.";
    let effects = Effects { mails: Mails::Sometimes, undo: Undo::BUT_MAIL, ..Effects::EDITS };
    Tool::write("set_survey_open", effects, description, prepare).routes(&[surveys::SET_OPEN])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    survey_id: SurveyId,
    open: bool,
}

#[derive(Serialize)]
struct Switched {
    event_id: EventId,
    #[serde(flatten)]
    survey: SurveyRow,
    url: String,
}

async fn prepare(call: Call, Parameters { event_id, survey_id, open }: Parameters) -> Result<SurveyStateUpdate> {
    SurveyStateUpdate::prepare(call.client(), event_id, survey_id, open).await
}

impl Change for SurveyStateUpdate {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        client.warn_of(self.disabled_feature.map(|_| UNREAD_WHILE_OFF));
        let (title, before) = self.before.as_ref().map(|survey| (&survey.title, survey.state)).unzip();
        let result = json!({"event_id": self.event, "survey_id": self.survey, "title": title});
        Ok(Preview::new(
            result,
            changes(before.unwrap_or(SurveyState::NotOpen), self.wanted_state(), self.disabled_feature),
        ))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let (event_id, url, feature) =
            (self.event, surveys::url(writer, self.event, self.survey), self.disabled_feature);
        let (before, after) = self.save(writer).await?;
        let changed = changes(before, after.state, feature);
        Ok(Receipt::changed(Switched { event_id, survey: after.into(), url }, changed))
    }
}

fn changes(before: SurveyState, after: SurveyState, feature: Option<DisabledFeature>) -> Changes {
    let mut changes = feature.map(DisabledFeature::changes).unwrap_or_default();
    changes.note("state", state_name(before), state_name(after));
    changes
}
