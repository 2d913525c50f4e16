//! The answers of many people in a few requests: from the managers' table, and from elsewhere what that leaves open.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use indico_model::ids::RegistrationId;
use indico_model::registration::RegistrationState;
use indico_model::{Result, if_allowed};

use super::cells::{Cell, Missing};
use super::columns::{Column, ColumnKind, Columns};
use super::export::Export;
use super::table::{self, TableEntry};
use super::{FEW, MOST_READ_SINGLY, records};
use crate::http::WebSession;
use crate::registration::session_blocks::SessionBlocks;
use crate::registration::{FieldAnswer, Registration, RegistrationForm};

/// Who has made a choice, by the filter's name and the choice's id.
type WhoChose<'a> = BTreeMap<(&'a str, &'a str), BTreeSet<RegistrationId>>;

/// An answer that is not complete yet: its row, its column and what it lacks.
type Gap = (usize, usize, Missing);

pub(super) async fn read(
    regform: &RegistrationForm,
    state: Option<RegistrationState>,
    (columns, asked): (&Columns, &[&Column]),
    is_wanted: &(dyn Fn(&Registration) -> bool + Sync),
) -> Result<Vec<Registration>> {
    let has_sessions = asked.iter().any(|column| column.kind() == ColumnKind::Sessions);
    let blocks = async { if has_sessions { SessionBlocks::read(regform).await } else { Ok(SessionBlocks::default()) } };
    let ((mut entries, session), mut blocks) = tokio::try_join!(table::read(regform, state, columns, asked), blocks)?;
    blocks.add_missing(columns.blocks());
    entries.retain(|entry| is_wanted(&entry.person));
    let who_chose = ask_who_chose(regform, entries.iter().map(|entry| &entry.cells).collect(), asked).await?;
    let mut gaps = Vec::new();
    for (row, entry) in entries.iter_mut().enumerate() {
        for (place, (column, cell)) in asked.iter().zip(&entry.cells).enumerate() {
            let (answer, missing) =
                answer_in(cell, column, (entry.person.id, entry.has_other_name_format), &who_chose, &blocks);
            entry.person.answers.push(answer);
            gaps.extend(missing.map(|missing| (row, place, missing)));
        }
    }
    fill_from_export(regform, &mut entries, &mut gaps, asked, session).await?;
    fill_from_records(regform, &mut entries, &gaps).await?;
    name_currencies(regform, &mut entries).await?;
    Ok(entries.into_iter().map(|entry| entry.person).collect())
}

impl RegistrationForm {
    /// These people's answers to the fields with these `titles`, and nothing else, which takes Indico half as long.
    /// Anyone is left out of whom the table does not tell all. It is not for sessions or accompanying persons.
    pub(crate) async fn answers_in_table(
        &self,
        ids: &[RegistrationId],
        titles: &[&str],
    ) -> Result<BTreeMap<RegistrationId, Vec<FieldAnswer>>> {
        let columns = Columns::read_for(self, Some(titles)).await?;
        let asked = columns.titled(Some(titles))?;
        let mut rows = table::read_cells(self, &columns, &asked).await?;
        rows.retain(|id, _| ids.contains(id));
        let (who_chose, blocks) =
            (ask_who_chose(self, rows.values().collect(), &asked).await?, SessionBlocks::default());
        let whole = |(id, cells): (RegistrationId, Vec<Cell>)| {
            let answers = cells.iter().zip(&asked).map(|(cell, column)| {
                let (answer, missing) = answer_in(cell, column, (id, false), &who_chose, &blocks);
                missing.is_none().then_some(answer)
            });
            Some((id, answers.collect::<Option<Vec<_>>>()?))
        };
        Ok(rows.into_iter().filter_map(whole).collect())
    }
}

fn answer_in(
    cell: &Cell,
    column: &Column,
    (person, has_other_name_format): (RegistrationId, bool),
    who_chose: &WhoChose,
    blocks: &SessionBlocks,
) -> (FieldAnswer, Option<Missing>) {
    let (answer, missing) = match is_list(column) {
        true => chosen_in(cell, column, person, who_chose, blocks),
        false => cell.answer(column, has_other_name_format),
    };
    (FieldAnswer { field: column.title.clone(), id: column.number(), ..answer }, missing)
}

/// One registration tells the code behind a sign such as `$`. Those who may only moderate keep the sign.
async fn name_currencies(regform: &RegistrationForm, entries: &mut [TableEntry]) -> Result<()> {
    let mut codes = BTreeMap::new();
    for TableEntry { person, .. } in entries {
        let Some(price) = &mut person.price else { continue };
        if !codes.contains_key(&price.currency) {
            let record = if_allowed(records::read(regform, person.id).await)?;
            codes.insert(price.currency.clone(), record.map(|record| record.details.currency));
        }
        if let Some(Some(code)) = codes.get(&price.currency) {
            price.currency.clone_from(code);
        }
    }
    Ok(())
}

fn is_list(column: &Column) -> bool {
    matches!(column.kind(), ColumnKind::Choices | ColumnKind::Sessions)
}

/// Where one caption is part of another, Indico's own filter tells them apart: a request for each such choice.
async fn ask_who_chose<'a>(
    regform: &RegistrationForm,
    rows: Vec<&Vec<Cell>>,
    asked: &[&'a Column],
) -> Result<WhoChose<'a>> {
    let mut unclear = BTreeSet::new();
    let cells = rows.into_iter().flat_map(|cells| asked.iter().zip(cells));
    for (column, cell) in cells.filter(|(column, _)| is_list(column)) {
        let list = cell.list(column);
        let candidates = list.candidates(&column.choices);
        let overlaps = |id: &str, caption: &str| {
            let mut others = candidates.iter().filter(|other| other.id != id);
            others.any(|other| other.caption.contains(caption) || caption.contains(&other.caption))
        };
        if list.made_of(&candidates).is_none() {
            let doubtful = candidates.iter().filter(|choice| overlaps(&choice.id, &choice.caption));
            unclear.extend(doubtful.map(|choice| (column.filter.as_str(), choice.id.as_str())));
        }
    }
    let ask = |(filter, choice): (&'a str, &'a str)| async move {
        let (table, _) = table::show(regform, Some((filter.to_owned(), choice.to_owned())), &["state"]).await?;
        Ok(((filter, choice), table::rows(&table.parse())?.iter().map(|row| row.id).collect()))
    };
    let answers: Result<Vec<_>> = try_join_all(unclear.into_iter().map(ask).collect::<Vec<_>>()).await;
    Ok(answers?.into_iter().collect())
}

fn chosen_in(
    cell: &Cell,
    column: &Column,
    person: RegistrationId,
    who_chose: &WhoChose,
    blocks: &SessionBlocks,
) -> (FieldAnswer, Option<Missing>) {
    let list = cell.list(column);
    let mut candidates = list.candidates(&column.choices);
    candidates.retain(|choice| who_chose.get(&(&column.filter, &choice.id)).is_none_or(|ids| ids.contains(&person)));
    match list.made_of(&candidates) {
        None => (FieldAnswer::plain(&list.text), Some(Missing::Record)),
        Some(chosen) if column.kind() == ColumnKind::Sessions => (
            FieldAnswer::sessions(&chosen.iter().map(|(choice, _)| choice.id.clone()).collect::<Vec<_>>(), blocks),
            None,
        ),
        Some(chosen) => (FieldAnswer::choices(&chosen), None),
    }
}

fn ids_of<'a>(entries: &[TableEntry], gaps: impl IntoIterator<Item = &'a Gap>) -> Vec<RegistrationId> {
    let ids: BTreeSet<_> = gaps.into_iter().filter_map(|(row, ..)| Some(entries.get(*row)?.person.id)).collect();
    ids.into_iter().collect()
}

/// Closes the gaps that the export can.
async fn fill_from_export(
    regform: &RegistrationForm,
    entries: &mut [TableEntry],
    gaps: &mut Vec<Gap>,
    asked: &[&Column],
    session: Option<WebSession>,
) -> Result<()> {
    let lodgers = ids_of(entries, gaps.iter().filter(|(.., missing)| *missing == Missing::Days));
    if lodgers.len() <= FEW {
        return Ok(());
    }
    let export = if_allowed(Export::of(regform, &lodgers, session.as_ref()).await)?.unwrap_or_default();
    let mut fill = |(row, place, missing): &Gap| {
        let entry = entries.get_mut(*row).filter(|_| *missing == Missing::Days)?;
        let stay = export.stay(&entry.number, &asked.get(*place)?.heading)?;
        entry.person.answers.get_mut(*place).map(|answer| answer.text = stay.text)
    };
    gaps.retain(|gap| fill(gap).is_none());
    Ok(())
}

/// Those who may only moderate have no other source than the table, and keep its words.
async fn fill_from_records(regform: &RegistrationForm, entries: &mut [TableEntry], gaps: &[Gap]) -> Result<()> {
    let ids = ids_of(entries, gaps);
    if ids.is_empty() || ids.len() > MOST_READ_SINGLY {
        return Ok(());
    }
    let records = if_allowed(regform.read_each(&ids).await)?.unwrap_or_default();
    let records: BTreeMap<_, _> = records.into_iter().map(|(person, _)| (person.id, person.answers)).collect();
    let mut fill = |(row, place, _): &Gap| {
        let person = &mut entries.get_mut(*row)?.person;
        let answer = person.answers.get_mut(*place)?;
        let whole = records.get(&person.id)?.iter().find(|whole| whole.id == answer.id)?;
        *answer = FieldAnswer { field: std::mem::take(&mut answer.field), ..whole.clone() };
        Some(())
    };
    gaps.iter().for_each(|gap| _ = fill(gap));
    Ok(())
}
