//! The answers of many people in a few requests: from the managers' table, and from elsewhere what that leaves open.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use indico_model::ids::RegistrationId;
use indico_model::{Result, if_allowed};

use super::blocks::Blocks;
use super::cells::{Cell, Lack};
use super::columns::{Column, Columns, Kind};
use super::sheet::Sheet;
use super::table::{self, Entry};
use super::{Answer, FEW, MOST_READ_SINGLY, Registration, Roll, State};
use crate::http::WebSession;

/// Who has made a choice, by the filter's name and the choice's id.
type Choosers<'a> = BTreeMap<(&'a str, &'a str), BTreeSet<RegistrationId>>;

/// An answer that is not complete yet: its row, its column and what it lacks.
type Gap = (usize, usize, Lack);

pub(super) async fn read(
    roll: Roll<'_>,
    state: Option<State>,
    (columns, asked): (&Columns, &[&Column]),
    is_wanted: &(dyn Fn(&Registration) -> bool + Sync),
) -> Result<Vec<Registration>> {
    let has_sessions = asked.iter().any(|column| column.kind() == Kind::Sessions);
    let blocks = async { if has_sessions { Blocks::read(roll).await } else { Ok(Blocks::default()) } };
    let ((mut entries, session), mut blocks) = tokio::try_join!(table::read(roll, state, columns, asked), blocks)?;
    blocks.add_missing(columns.blocks());
    entries.retain(|entry| is_wanted(&entry.person));
    let choosers = ask_who_chose(roll, &entries, asked).await?;
    let mut gaps = Vec::new();
    for (row, entry) in entries.iter_mut().enumerate() {
        for (place, (column, cell)) in asked.iter().zip(&entry.cells).enumerate() {
            let (answer, lack) = match is_list(column) {
                true => chosen_in(cell, column, entry.person.id, &choosers, &blocks),
                false => cell.answer(column, entry.has_other_name_format),
            };
            entry.person.answers.push(Answer { field: column.title.clone(), id: column.number(), ..answer });
            gaps.extend(lack.map(|lack| (row, place, lack)));
        }
    }
    fill_from_sheet(roll, &mut entries, &mut gaps, asked, session).await?;
    fill_from_records(roll, &mut entries, &gaps).await?;
    Ok(entries.into_iter().map(|entry| entry.person).collect())
}

fn is_list(column: &Column) -> bool {
    matches!(column.kind(), Kind::Choices | Kind::Sessions)
}

/// Where one caption is part of another, Indico's own filter tells them apart: a request for each such choice.
async fn ask_who_chose<'a>(roll: Roll<'_>, entries: &[Entry], asked: &[&'a Column]) -> Result<Choosers<'a>> {
    let mut unclear = BTreeSet::new();
    let cells = entries.iter().flat_map(|entry| asked.iter().zip(&entry.cells));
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
        let (table, _) = table::show(roll, Some((filter.to_owned(), choice.to_owned())), &["state"]).await?;
        Ok(((filter, choice), table::rows(&table.parse())?.iter().map(|row| row.id).collect()))
    };
    let answers: Result<Vec<_>> = try_join_all(unclear.into_iter().map(ask).collect::<Vec<_>>()).await;
    Ok(answers?.into_iter().collect())
}

fn chosen_in(
    cell: &Cell,
    column: &Column,
    person: RegistrationId,
    choosers: &Choosers,
    blocks: &Blocks,
) -> (Answer, Option<Lack>) {
    let list = cell.list(column);
    let mut candidates = list.candidates(&column.choices);
    candidates.retain(|choice| choosers.get(&(&column.filter, &choice.id)).is_none_or(|ids| ids.contains(&person)));
    match list.made_of(&candidates) {
        None => (Answer::plain(&list.text), Some(Lack::Record)),
        Some(chosen) if column.kind() == Kind::Sessions => {
            (Answer::sessions(&chosen.iter().map(|(choice, _)| choice.id.clone()).collect::<Vec<_>>(), blocks), None)
        }
        Some(chosen) => (Answer::choices(&chosen), None),
    }
}

fn ids_of<'a>(entries: &[Entry], gaps: impl IntoIterator<Item = &'a Gap>) -> Vec<RegistrationId> {
    let ids: BTreeSet<_> = gaps.into_iter().filter_map(|(row, ..)| Some(entries.get(*row)?.person.id)).collect();
    ids.into_iter().collect()
}

/// Closes the gaps that the export can.
async fn fill_from_sheet(
    roll: Roll<'_>,
    entries: &mut [Entry],
    gaps: &mut Vec<Gap>,
    asked: &[&Column],
    session: Option<WebSession>,
) -> Result<()> {
    let lodgers = ids_of(entries, gaps.iter().filter(|(.., lack)| *lack == Lack::Days));
    if lodgers.len() <= FEW {
        return Ok(());
    }
    let sheet = if_allowed(Sheet::of(roll, &lodgers, session.as_ref()).await)?.unwrap_or_default();
    let mut fill = |(row, place, lack): &Gap| {
        let entry = entries.get_mut(*row).filter(|_| *lack == Lack::Days)?;
        let stay = sheet.stay(&entry.number, &asked.get(*place)?.heading)?;
        entry.person.answers.get_mut(*place).map(|answer| answer.text = stay.text)
    };
    gaps.retain(|gap| fill(gap).is_none());
    Ok(())
}

/// Those who may only moderate have no other source than the table, and keep its words.
async fn fill_from_records(roll: Roll<'_>, entries: &mut [Entry], gaps: &[Gap]) -> Result<()> {
    let ids = ids_of(entries, gaps);
    if ids.is_empty() || ids.len() > MOST_READ_SINGLY {
        return Ok(());
    }
    let records = if_allowed(roll.read_each(&ids).await)?.unwrap_or_default();
    let records: BTreeMap<_, _> = records.into_iter().map(|(person, _)| (person.id, person.answers)).collect();
    let mut fill = |(row, place, _): &Gap| {
        let person = &mut entries.get_mut(*row)?.person;
        let answer = person.answers.get_mut(*place)?;
        let whole = records.get(&person.id)?.iter().find(|whole| whole.id == answer.id)?;
        *answer = Answer { field: std::mem::take(&mut answer.field), ..whole.clone() };
        Some(())
    };
    gaps.iter().for_each(|gap| _ = fill(gap));
    Ok(())
}
