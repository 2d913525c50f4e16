//! Creating many contributions outside any session. One file gives them their titles, lengths and slots, and each one's
//! form then gives it the rest. Neither reply grows with the event.
//!
//! The file could name a speaker too, but only one, only with an email, and without the right to submit.

use indico_model::Result;
use indico_model::ids::{ContributionId, EventId};
use indico_model::time::{Date, LocalTime};
use serde::de::IgnoredAny;

use crate::contributions::{
    CREATE, ContributionCreated, ContributionEdit, CreationForms, EDIT, PEOPLE, READ_STORED, StoredContribution,
};
use crate::form::{Fields, Form};
use crate::http::{Client, Route, TextFile, Verb, Writer, confirm};
use crate::people::Directory;

pub const IMPORT: Route =
    Route::new(Verb::Post, "event/{event}/manage/contributions/import").also(&[CREATE, EDIT, READ_STORED]);

/// A row of the file, and the form that follows it.
pub struct ImportRow {
    form: Fields,
    start: Option<LocalTime>,
    pub record: ContributionCreated,
}

impl ImportRow {
    /// Indico splits the file at anything that Python takes for the end of a line.
    pub fn can_have(title: &str) -> bool {
        !title.contains(|sign: char| sign.is_control() || matches!(sign, '\u{2028}' | '\u{2029}'))
    }

    /// For the event's managers. `day` is any day of the event, and `namesakes` have the title already.
    pub async fn prepare(
        client: &Client,
        (event, day): (EventId, Date),
        (new, start): (&ContributionEdit, Option<LocalTime>),
        (forms, directory): (&CreationForms, &Directory),
        namesakes: Vec<ContributionId>,
    ) -> Result<Self> {
        // The dialog is usually loaded by now, but may show a block's venue.
        let mut form = if new.place.is_given() {
            forms.unscheduled.fields(client, CREATE.at(&[&event])).await?.clone()
        } else {
            let mut dialog = forms.of_contribution(client, event, day).await?.clone();
            dialog.inherit_place();
            dialog
        };
        new.fill(&mut form)?;
        directory.fill(client, &mut form, PEOPLE, &new.people).await?;
        let mut record = ContributionCreated::of(event, &form, namesakes)?;
        record.may_lack_details = record.has_details();
        Ok(Self { form, start, record })
    }

    pub fn title(&self) -> &str {
        self.form.text("title")
    }

    fn line(&self) -> String {
        let start = self.start.map(|start| start.to_string()).unwrap_or_default();
        let minutes = self.form.minutes("duration").unwrap_or_default();
        format!("{start},{minutes},\"{}\",,,,", self.title().replace('"', "\"\""))
    }

    /// Only a lost reply is looked into here. [`confirm_details`] looks at them all.
    pub async fn add_details(&self, writer: &Writer, id: ContributionId) -> Result<()> {
        if !self.record.may_lack_details {
            return Ok(());
        }
        let event = self.record.event;
        let mut form = Form::with_fields(EDIT.at(&[&event, &id]), self.form.clone());
        match form.submit::<IgnoredAny>(writer, format!("giving talk {id} its details")).await {
            Ok(_) => Ok(()),
            sent => confirm(sent, have_details(writer, event, &[id])).await,
        }
    }
}

/// Indico takes all rows or none, numbers them in order, and does not tell their ids.
pub async fn import(writer: &Writer, event: EventId, rows: &[ImportRow]) -> Result<()> {
    let mut form = Form::unloaded(IMPORT.at(&[&event]));
    form.add("delimiter", "comma");
    form.attach_text(TextFile::csv(rows.iter().map(ImportRow::line)));
    form.submit::<IgnoredAny>(writer, format!("creating {} talks", rows.len())).await.map(drop)
}

/// Sees with one read that each [`ImportRow::add_details`] took effect.
pub async fn confirm_details(client: &Client, event: EventId, rows: &mut [ImportRow]) -> Result<()> {
    let records = rows.iter().map(|row| &row.record);
    let ids: Vec<_> = records.filter_map(|record| record.id.filter(|_| record.may_lack_details)).collect();
    confirm(Ok(()), have_details(client, event, &ids)).await?;
    rows.iter_mut().for_each(|row| row.record.may_lack_details = false);
    Ok(())
}

/// A form is saved whole or not at all, so any detail stands for the others.
async fn have_details(client: &Client, event: EventId, ids: &[ContributionId]) -> Result<Option<()>> {
    let stored = StoredContribution::read_all(client, event, ids).await?;
    Ok((stored.iter().filter(|contribution| contribution.has_details()).count() == ids.len()).then_some(()))
}
