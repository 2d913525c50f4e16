//! Opening and closing a survey.

use indico_model::ids::{EventId, SurveyId};
use indico_model::{Code, Error, Result};

use super::list::{MANAGED, find};
use super::read::SETTINGS;
use super::rescheduling::{self, SCHEDULE};
use super::{SurveyState, SurveySummary, SurveySwitched, feature};
use crate::events::features::{DisabledFeature, Feature};
use crate::form::{Form, ScheduleDialog};
use crate::http::{Client, Route, Verb, Writer, confirm};

pub(super) const OVERVIEW: Route = Route::get("event/{event}/manage/surveys/{survey}/");
const OPEN: Route = Route::new(Verb::Post, "event/{event}/manage/surveys/{survey}/open");
const CLOSE: Route = Route::new(Verb::Post, "event/{event}/manage/surveys/{survey}/close");
pub const SET_OPEN: Route = Route::group(&[MANAGED, SETTINGS, OVERVIEW, OPEN, CLOSE, SCHEDULE, feature::ENABLE]);

const ANNOUNCEMENT: &str = "Any mail that announces the survey cannot be called back.";

/// Opening or closing a survey now. Opening also turns the feature on.
pub struct SurveyStateUpdate {
    pub event: EventId,
    pub survey: SurveyId,
    open: bool,
    pub disabled_feature: Option<DisabledFeature>,
    /// `None` while the feature is off.
    pub before: Option<SurveySummary>,
}

impl SurveyStateUpdate {
    pub async fn prepare(client: &Client, event: EventId, survey: SurveyId, open: bool) -> Result<Self> {
        let mut switch = Self { event, survey, open, disabled_feature: None, before: None };
        match switch.inspect(client).await {
            Err(error) if open && error.code == Code::Disabled => {
                switch.disabled_feature = Some(Feature::Surveys.if_disabled(client, event).await?.ok_or(error)?);
                client.cannot_undo_part(ANNOUNCEMENT);
            }
            inspected => switch.before = Some(inspected?),
        }
        Ok(switch)
    }

    pub fn wanted_state(&self) -> SurveyState {
        if self.open { SurveyState::Open } else { SurveyState::Closed }
    }

    /// The survey as it is, if it can be switched.
    async fn inspect(&self, client: &Client) -> Result<SurveySummary> {
        let Self { event, survey, open, .. } = *self;
        let found = find(client, event, survey).await?;
        if found.state != self.wanted_state() {
            let mails = async { Ok(open && announces(&Form::load(client, SETTINGS.at(&[&event, &survey])).await?)) };
            let ((), mails) = tokio::try_join!(require_button(client, event, survey, found.state, open), mails)?;
            if mails {
                client.warn("The survey's notifications are on, so its recipients are mailed that it is open.");
                client.cannot_undo_part(ANNOUNCEMENT);
            }
        }
        Ok(found)
    }

    /// Gives the survey's state before, and the survey as it is then.
    pub async fn save(mut self, writer: &Writer) -> Result<(SurveyState, SurveySummary)> {
        let Self { event, survey, .. } = self;
        let wanted = self.wanted_state();
        if let Some(disabled) = self.disabled_feature {
            feature::enable(writer, disabled, event, Some(survey)).await?;
        }
        let before = match self.before.take() {
            Some(before) => before,
            None => self.inspect(writer).await?,
        };
        if before.state == wanted {
            return Ok((if self.disabled_feature.is_some() { SurveyState::NotOpen } else { wanted }, before));
        }
        let dates = match writer.keeps_records() {
            true => Some(rescheduling::dialog(writer, event, survey).await?),
            false => None,
        };
        Ok((before.state, self.switch(writer, before.state, dates).await?))
    }

    /// For one that has just been made, and so has questions, no dates and no notifications.
    pub async fn open_new(writer: &Writer, event: EventId, survey: SurveyId) -> Result<()> {
        let opening = Self { event, survey, open: true, disabled_feature: None, before: None };
        opening.switch(writer, SurveyState::NotOpen, None).await.map(drop)
    }

    async fn switch(
        &self,
        writer: &Writer,
        state: SurveyState,
        dates: Option<ScheduleDialog>,
    ) -> Result<SurveySummary> {
        let Self { event, survey, open, .. } = *self;
        let wanted = self.wanted_state();
        let record = SurveySwitched::intended((event, survey), (state, open), dates.as_ref());
        let writer = &writer.recording(&record);
        let (route, doing) = if open { (OPEN, "opening") } else { (CLOSE, "closing") };
        let request = writer.write(route.at(&[&event, &survey]), format!("{doing} survey {survey}"));
        let sent = request.expect_redirect().done().await;
        let look = async { Ok(Some(find(writer, event, survey).await?).filter(|now| now.state == wanted)) };
        let after = confirm(sent, look).await?;
        // The record does without this read, as long as our clock is near Indico's.
        if writer.keeps_records()
            && let Ok(confirmed) = record.confirmed(writer).await
        {
            writer.amend(&confirmed);
        }
        Ok(after)
    }
}

fn announces(settings: &Form) -> bool {
    let has_addresses = settings.values("start_notification_emails").iter().any(|list| list.contains('@'));
    settings.is_ticked("notifications_enabled") && (has_addresses || settings.is_ticked("notify_participants"))
}

/// Where the survey's page has no button for it, opening or closing is a 500. That page lists every submission, so
/// it is not read for an open survey, which can always be closed.
async fn require_button(
    client: &Client,
    event: EventId,
    survey: SurveyId,
    state: SurveyState,
    open: bool,
) -> Result<()> {
    let (verb, why) = match open {
        true => ("open", "it has no questions, or has as many answers as it allows"),
        false if state == SurveyState::Open => return Ok(()),
        false => ("close", "it has not opened"),
    };
    match client.read(OVERVIEW.at(&[&event, &survey])).page().await?.contains(&format!("/surveys/{survey}/{verb}\"")) {
        true => Ok(()),
        false => Err(Error::conflict(format!("Indico cannot {verb} this survey: {why}."))),
    }
}
