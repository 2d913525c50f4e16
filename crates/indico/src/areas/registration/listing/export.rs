//! The Excel export, for the little that only it has for everyone at once.

use std::collections::BTreeMap;

use calamine::Data;
use indico_model::ids::RegistrationId;
use indico_model::{Code, Result};

use crate::http::{Reply, Route, Verb, WebSession};
use crate::registration::{FieldAnswer, Registration, RegistrationForm};
use crate::workbook;

const OF_ALL: Route = Route::get("event/{event}/manage/registration/{form}/registrations/registrations.xlsx");
const OF_SOME: Route = Route::new(Verb::ReadByPost, OF_ALL.path);
pub(super) const ROUTES: Route = Route::group(&[OF_ALL, OF_SOME]);

/// Each row starts with the registration's number and the whole name.
#[derive(Default)]
pub(super) struct Export(Vec<Vec<Data>>);

impl Export {
    fn read(reply: &Reply) -> Result<Self> {
        workbook::rows(reply).map(Self)
    }

    /// With the columns that `session` remembers.
    pub async fn of(regform: &RegistrationForm, ids: &[RegistrationId], session: Option<&WebSession>) -> Result<Self> {
        let request = regform.client.read(regform.at(OF_SOME)).session(session);
        request.field_for_each("registration_id", ids).parse(Self::read).await
    }

    /// The lodging of the registration with this `number`, which takes three columns. Releases that write the days
    /// in the user's language give nothing.
    pub fn stay(&self, number: &str, heading: &str) -> Option<FieldAnswer> {
        let (headings, rows) = self.0.split_first()?;
        let mut places = headings.iter().enumerate().filter(|(_, cell)| *cell == heading);
        let (Some((place, _)), None) = (places.next(), places.next()) else { return None };
        let number = Data::Float(number.parse().ok()?);
        let [lodging, arrival, departure, ..] = rows.iter().find(|row| row.first() == Some(&number))?.get(place..)?
        else {
            return None;
        };
        Some(FieldAnswer::stay(&lodging.to_string(), &day_in(arrival)?, &day_in(departure)?))
    }
}

fn day_in(cell: &Data) -> Option<String> {
    let Data::DateTime(time) = cell else { return None };
    let (year, month, day, ..) = time.to_ymd_hms_milli();
    Some(format!("{year:04}-{month:02}-{day:02}"))
}

/// For a token that may only GET. `None` without the right to export, and before Indico 3.3.13.
pub(super) async fn names(
    regform: &RegistrationForm,
    people: &[Registration],
) -> Result<Option<BTreeMap<RegistrationId, String>>> {
    let Export(rows) = match regform.client.read(regform.at(OF_ALL)).parse(Export::read).await {
        Err(error) if error.is_denial() || error.code == Code::Unsupported => return Ok(None),
        other => other?,
    };
    let ids: BTreeMap<_, _> = people.iter().map(|person| (person.email.as_str(), person.id)).collect();
    let name = |row: &Vec<Data>| {
        let id = row.iter().skip(2).find_map(|cell| ids.get(cell.to_string().as_str()))?;
        Some((*id, row.get(1)?.to_string()))
    };
    Ok(Some(rows.iter().filter_map(name).collect()))
}
