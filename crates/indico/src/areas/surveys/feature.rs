//! Turning the surveys feature on.

use indico_model::ids::{EventId, SurveyId};
use indico_model::text::comma_list;
use indico_model::{Error, Result};

use super::SurveyState;
use super::list::{MANAGED, find, managed};
use super::rescheduling::SCHEDULE;
use crate::events::features::{self, DisabledFeature};
use crate::form::Form;
use crate::http::{Client, Route, Writer};

pub(super) const ENABLE: Route = Route::group(&[features::ENABLE_CHECKED, MANAGED, SCHEDULE]);

/// Refuses if that would bring back open or scheduled surveys besides the one that is `opening`.
pub(super) async fn enable(
    writer: &Writer,
    feature: DisabledFeature,
    event: EventId,
    opening: Option<SurveyId>,
) -> Result<()> {
    feature.enable_checked(writer, |writer| async move { refuse_revival(&writer, event, opening).await }).await
}

async fn refuse_revival(client: &Client, event: EventId, opening: Option<SurveyId>) -> Result<()> {
    if let Some(survey) = opening {
        find(client, event, survey).await?;
    }
    let mut returning = Vec::new();
    for other in managed(client, event).await?.into_iter().filter(|it| it.state != SurveyState::Closed) {
        let Some(id) = other.survey_id.filter(|id| Some(*id) != opening) else { continue };
        if other.state == SurveyState::Open
            || Form::load(client, SCHEDULE.at(&[&event, &id])).await?.time("start_dt").is_some()
        {
            returning.push(format!("{:?} (survey_id {id})", other.title));
        }
    }
    if returning.is_empty() {
        return Ok(());
    }
    Err(Error::conflict(format!(
        "The surveys feature is off, and turning it on would bring back what is open or scheduled: {}. If that is \
         wanted, turn it on in Indico, under Features.",
        comma_list(returning, 20)
    )))
}
