//! Changing when a form takes registrations, and what becomes of the dates that are not given.

use indico::events::clocks;
use indico::registration::RegistrationForm;
use indico::registration::forms::{FormStateUpdate, FormSummary, ScheduleEdit, ScheduleUpdate};
use indico::{Client, Writer};
use indico_model::time::{LocalTime, Timestamp, Zone};
use indico_model::{Cause, Error, Result};

/// What was asked for. Without times, the form opens or closes now.
pub struct Period {
    open: Option<bool>,
    pub start: Option<LocalTime>,
    pub end: Option<LocalTime>,
    opens: Option<Timestamp>,
    closes: Option<Timestamp>,
    pub zone: Zone,
}

pub struct PeriodUpdate {
    pub before: FormSummary,
    /// The form as it should be afterwards. A date that depends on when that is equals `now`.
    pub expected: FormSummary,
    pub now: Timestamp,
    pub zone: Zone,
    update: Update,
}

enum Update {
    Switch(FormStateUpdate),
    Schedule(Box<ScheduleUpdate>),
}

impl Period {
    pub async fn new(
        client: &Client,
        zone: &Zone,
        open: Option<bool>,
        start: Option<LocalTime>,
        end: Option<LocalTime>,
    ) -> Result<Self> {
        let given: Vec<_> = start.into_iter().chain(end).map(|time| (time, time)).collect();
        let (zone, now) = (clocks::around(client, zone, &given).await?, Timestamp::now());
        let [opens, closes] = [start, end].map(|time| time.map(|time| zone.instant(time)).transpose());
        let (opens, closes) = (opens?, closes?);
        if closes.is_some_and(|closes| closes <= opens.unwrap_or(now).max(now)) {
            return Err(Error::invalid_input("end must be after start, and in the future."));
        }
        Ok(Self { open, start, end, opens, closes, zone })
    }

    pub async fn prepare(&self, client: &Client, regform: &RegistrationForm) -> Result<PeriodUpdate> {
        let (before, now) = (regform.summary().await?, Timestamp::now());
        let zone = clocks::at_instants(client, &self.zone, [before.dates(), vec![now]].concat()).await?;
        let (update, [start_dt, end_dt]) = if self.start.or(self.end).is_some() {
            let (schedule, dates) = self.schedule(&before, &zone, now)?;
            (Update::Schedule(Box::new(schedule.prepare(regform).await?)), dates)
        } else {
            let switch = FormStateUpdate { before: before.clone(), open: self.open != Some(false) };
            let dates = switch.dates_after(now);
            (Update::Switch(switch), dates)
        };
        let is_open = start_dt.is_some_and(|start| start <= now) && end_dt.is_none_or(|end| end > now);
        let expected = FormSummary { is_open: Some(is_open), start_dt, end_dt, ..before.clone() };
        Ok(PeriodUpdate { before, expected, now, zone, update })
    }

    /// Also gives the start and end that the form then has.
    fn schedule(
        &self,
        before: &FormSummary,
        zone: &Zone,
        now: Timestamp,
    ) -> Result<(ScheduleEdit, [Option<Timestamp>; 2])> {
        let opens_now = before.start_dt.is_none_or(|planned| planned > now && self.open == Some(true));
        let has_ended = before.end_dt.is_some_and(|ended| ended <= now);
        let opens = self.opens.or(opens_now.then_some(now)).or(before.start_dt);
        let closes = self.closes.or(before.end_dt.filter(|_| !has_ended));
        if let Some((opens, closes)) = opens.zip(closes).filter(|(opens, closes)| closes <= opens) {
            let (opens, closes) = (zone.local(opens), zone.local(closes));
            let message = format!("The form would close at {closes}, and not open until {opens}.");
            return Err(Error::invalid_input(message).because(Cause::ClosesBeforeOpening));
        }
        let schedule = ScheduleEdit {
            start: self.start.or(opens_now.then(|| zone.local(now))),
            end: (self.end.is_some() || has_ended).then_some(self.end),
        };
        Ok((schedule, [opens, closes]))
    }
}

impl PeriodUpdate {
    /// The old and new deadline for changing a registration, if that moves too.
    pub fn moved_deadline(&self) -> Option<(LocalTime, LocalTime)> {
        match &self.update {
            Update::Switch(_) => None,
            Update::Schedule(edit) => edit.moved_deadline,
        }
    }

    pub async fn save(self, writer: &Writer, regform: &RegistrationForm) -> Result<FormSummary> {
        match self.update {
            Update::Switch(switch) => switch.save(writer, regform).await,
            Update::Schedule(edit) => edit.save(writer, regform, [&self.before, &self.expected]).await,
        }
    }
}
