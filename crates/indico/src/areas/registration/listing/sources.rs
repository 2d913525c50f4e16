//! Reading from the cheapest source that the caller's rights and token allow.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico_model::ids::RegistrationId;
use indico_model::registration::RegistrationState;
use indico_model::text::pick;
use indico_model::{Cause, Code, Error, Result};

use super::columns::{self, Columns};
use super::{FEW, MOST_READ_SINGLY, RegistrationDetails, export, records, table, table_answers};
use crate::http::Route;
use crate::registration::{Registration, RegistrationForm, layout, or_other_route, session_blocks};

pub const READ: Route = Route::group(&[
    records::READ,
    columns::COLUMNS,
    table::SHOW,
    layout::FOR_OTHERS,
    layout::FOR_ONESELF,
    session_blocks::BLOCKS,
    export::ROUTES,
]);
pub const LIST: Route = Route::group(&[records::LIST, READ]);

impl RegistrationForm {
    /// Everyone, without answers, and with names as Indico shows them until [`Self::spell_out_names`].
    pub async fn list(&self) -> Result<Vec<Registration>> {
        match records::list(self).await {
            Err(error) if error.code == Code::Forbidden => {
                or_other_route(error, self.read_table(Some(&[]), &|_| true)).await
            }
            other => other.map_err(|error| self.explain(error)),
        }
    }

    /// Those who are wanted, with their answers to the fields that have these titles, in that order.
    pub async fn list_with_answers(
        &self,
        state: Option<RegistrationState>,
        titles: &[&str],
        is_wanted: &(dyn Fn(&Registration) -> bool + Sync),
    ) -> Result<Vec<Registration>> {
        let columns = match Columns::read_for(self, Some(titles)).await {
            Err(error) if error.code == Code::Auth => return self.read_singly(state, titles, is_wanted, error).await,
            other => other.map_err(|error| self.explain(error))?,
        };
        let asked = columns.titled(Some(titles))?;
        match table_answers::read(self, state, (&columns, &asked), is_wanted).await {
            Err(error) if error.code == Code::Auth => {
                let titles: Vec<_> = asked.iter().map(|column| column.title.as_str()).collect();
                self.read_singly(state, &titles, is_wanted, error).await
            }
            other => other,
        }
    }

    /// Of all fields that have answers, disabled ones too.
    pub async fn field_titles(&self) -> Result<Vec<String>> {
        let columns = Columns::read_for(self, None).await.map_err(|error| self.explain(error))?;
        Ok(columns.fields().map(|field| field.title.clone()).collect())
    }

    /// For a token that may not choose the table's columns.
    async fn read_singly(
        &self,
        state: Option<RegistrationState>,
        titles: &[&str],
        is_wanted: &(dyn Fn(&Registration) -> bool + Sync),
        denial: Error,
    ) -> Result<Vec<Registration>> {
        let mut people = self.list().await?;
        people.retain(|person| state.is_none_or(|state| state == person.state));
        let has_names = self.spell_out_names(&mut people, state).await?;
        let ids: Vec<_> = people.iter().filter(|person| is_wanted(person)).map(|person| person.id).collect();
        if ids.len() > MOST_READ_SINGLY || !has_names {
            let limit = format!("Without it, answers can be read for {MOST_READ_SINGLY} people at most.");
            return Err(denial.and(limit).because(Cause::TooManyToReadSingly));
        }
        let with_asked = |(person, _): (Registration, _)| {
            let answers =
                titles.iter().map(|title| pick(&person.answers, title, |answer| vec![&answer.field]).cloned());
            Ok(Registration { answers: answers.collect::<Result<_>>()?, ..person })
        };
        self.read_each(&ids).await?.into_iter().map(with_asked).collect()
    }

    async fn read_table(
        &self,
        titles: Option<&[&str]>,
        is_wanted: &(dyn Fn(&Registration) -> bool + Sync),
    ) -> Result<Vec<Registration>> {
        let columns = Columns::read_for(self, titles).await?;
        table_answers::read(self, None, (&columns, &columns.titled(titles)?), is_wanted).await
    }

    /// One person with all their answers.
    pub async fn read(&self, id: RegistrationId) -> Result<(Registration, RegistrationDetails)> {
        let found = match self.read_each(&[id]).await {
            Err(error) if error.code == Code::Forbidden => {
                let rows = or_other_route(error, self.read_table(None, &|person| person.id == id)).await?;
                rows.into_iter().next().map(|person| (person, RegistrationDetails::default()))
            }
            other => other?.pop(),
        };
        found.ok_or_else(|| self.missing(id))
    }

    /// Each once, by id. An id that the form does not have is an error.
    pub async fn list_by_id(&self, ids: &[RegistrationId]) -> Result<Vec<Registration>> {
        let mut ids: BTreeSet<_> = ids.iter().copied().collect();
        if ids.len() <= FEW {
            let reads: Vec<_> = ids.into_iter().map(|id| self.read(id)).collect();
            return Ok(try_join_all(reads).await?.into_iter().map(|(person, _)| person).collect());
        }
        let mut people = self.list().await?;
        people.retain(|person| ids.remove(&person.id));
        people.sort_by_key(|person| person.id);
        if let Some(absent) = ids.first() {
            return Err(self.missing(*absent));
        }
        self.spell_out_names(&mut people, None).await?;
        Ok(people)
    }
}
