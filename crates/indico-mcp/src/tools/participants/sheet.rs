//! A sheet with a row for each person.

use std::collections::{BTreeMap, BTreeSet};

use indico::registration::registering::SubmissionForm;
use indico_agenda::sheet::{ListReading, bare_heading};
use indico_model::all_or_refusals;
use indico_model::questions::Answer;
use indico_model::text::{comma_list, fold};

use crate::files::{read_list, sheet_bytes};
use crate::tools::prelude::*;

const IGNORE: &str = "ignore";
/// What else a role's column is headed, as [`bare_heading`] gives it.
const SPELLINGS: [(&str, &[&str]); 7] = [
    ("registration_id", &["registrationid"]),
    ("email", &["email", "emailaddress", "mail", "emailadresse", "courriel"]),
    ("new_email", &["newemail"]),
    ("first_name", &["firstname", "givenname", "vorname", "prenom"]),
    ("last_name", &["lastname", "familyname", "surname", "nachname"]),
    ("affiliation", &["institute", "institution", "organisation", "organization"]),
    ("withdraw", &["withdrawn"]),
];
/// Columns of exported lists, which Indico fills by itself.
const ASIDES: &[&str] = &[
    "id",
    "registration_id",
    "name",
    "state",
    "registrationstate",
    "checkedin",
    "checkedinat",
    "tags",
    "price",
    "currency",
    "registeredat",
    "registrationdate",
];

// Tools flatten it into their parameters.
#[derive(Deserialize, JsonSchema)]
pub struct SheetFile {
    /// A CSV, XLSX or ODS file in INDICO_UPLOAD_DIR, with a row for each person and a column for each question.
    file_path: Option<String>,
    /// Names its columns: ["Contact=email", "Food=Diet", "Amount=ignore"].
    #[serde(default)]
    columns: Vec<String>,
    /// Of a workbook that has several.
    tab: Option<String>,
    /// Of a CSV file, if guessed wrongly.
    encoding: Option<String>,
}

/// Filled cells by their row.
pub type Cells = BTreeMap<usize, String>;

pub struct Sheet {
    /// Those that are not taken yet.
    columns: Vec<Column>,
}

struct Column {
    heading: String,
    /// What the caller says that it holds.
    told: Option<String>,
    role: String,
    cells: Cells,
}

impl SheetFile {
    /// `keys` are the roles of which the sheet needs one.
    pub async fn read(&self, call: &Call, keys: &[&str]) -> Result<Option<Sheet>> {
        let Some(path) = &self.file_path else {
            return match self.columns.is_empty() && self.tab.is_none() && self.encoding.is_none() {
                true => Ok(None),
                false => Err(Error::invalid_input("columns, tab and encoding are for a sheet in file_path.")),
            };
        };
        let told = all_or_refusals(self.columns.iter().map(|pair| {
            let unclear = || Error::invalid_input(format!("columns: write {pair:?} as \"Heading=what it holds\"."));
            pair.rsplit_once('=').map(|(heading, role)| (heading.trim(), role.trim())).ok_or_else(unclear)
        }))?;
        let spellings =
            SPELLINGS.iter().filter(|(role, _)| keys.contains(role)).flat_map(|(_, all)| all.iter().copied());
        let told_keys =
            told.iter().filter(|(_, role)| keys.contains(&role_of(role).as_str())).map(|(heading, _)| *heading);
        let mut seen = BTreeSet::new();
        let headings =
            keys.iter().copied().chain(told_keys).chain(spellings).filter(|it| seen.insert(bare_heading(it)));
        let reading = ListReading {
            keys: headings.map(str::to_owned).collect(),
            tab: self.tab.clone(),
            encoding: self.encoding.clone(),
        };
        let list = read_list(&sheet_bytes(call.uploads(), path)?, &reading).await?;
        call.client().warn_of(&list.notes);

        let mut columns = Vec::new();
        for column in list.columns {
            let told = told.iter().find(|(heading, _)| fold(heading) == fold(&column.heading)).map(|(_, role)| *role);
            let role = role_of(told.unwrap_or(&column.heading));
            columns.push(Column { role, told: told.map(str::to_owned), heading: column.heading, cells: column.cells });
        }
        let unused = told.iter().filter(|(heading, _)| columns.iter().all(|it| fold(&it.heading) != fold(heading)));
        call.client().warn_of(unused.map(|(heading, _)| format!("columns: no filled column is headed {heading:?}.")));
        columns.retain(|column| column.told.is_none() || column.role != IGNORE);
        Ok(Some(Sheet { columns }))
    }
}

fn role_of(heading: &str) -> String {
    let bare = bare_heading(heading);
    SPELLINGS.iter().find(|(_, all)| all.contains(&bare.as_str())).map_or(bare, |(role, _)| (*role).to_owned())
}

impl Sheet {
    pub fn rows(&self) -> BTreeSet<usize> {
        self.columns.iter().flat_map(|column| column.cells.keys().copied()).collect()
    }

    pub fn has(&self, role: &str) -> bool {
        self.columns.iter().any(|column| column.role == role)
    }

    /// Gives each column the name of its field as its role, unless it has one of the tool's `own` roles.
    pub fn match_questions(&mut self, client: &Client, form: &SubmissionForm, own: &[&str]) -> Result<()> {
        let (mut asides, fields) = (Vec::new(), form.describe());
        let matched = std::mem::take(&mut self.columns).into_iter().map(|column| {
            let is_own = own.contains(&column.role.as_str());
            // An export's `tags` are not the answers to a question "Tags".
            let is_aside = column.told.is_none()
                && ASIDES.contains(&column.role.as_str())
                && fields.iter().all(|field| field.title != column.heading);
            let field = form.field_called(column.told.as_ref().unwrap_or(&column.heading));
            let is_spelt_otherwise = SPELLINGS.iter().any(|(role, _)| *role == column.role);
            match field.or_else(|error| if is_spelt_otherwise { form.field_called(&column.role).or(Err(error)) } else { Err(error) }) {
                Ok(field) if is_own && column.told.is_none() => Err(Error::invalid_input(format!(
                    "The column {0:?} is also a question of the form. Give columns: [\"{0}={1}\"], or [\"{0}={field}\"] for the question.",
                    column.heading, column.role
                ))),
                _ if is_own => Ok(Some(column)),
                _ if is_aside => {
                    asides.push(column);
                    Ok(None)
                }
                Ok(role) => Ok(Some(Column { role, ..column })),
                Err(error) => Err(error.about(format_args!("Column {:?}", column.heading))),
            }
        });
        let matched = all_or_refusals(matched).map_err(|error| {
            error.and("Say in columns what it holds, as \"Heading=Question\" or \"Heading=ignore\".")
        })?;
        self.columns = matched.into_iter().flatten().collect();
        Self { columns: asides }.ignore_rest(client);
        Ok(())
    }

    pub fn take(&mut self, role: &str) -> Result<Option<Cells>> {
        let mut found: Vec<_> = self.columns.extract_if(.., |column| column.role == role).collect();
        // An exported list has the email twice.
        found.dedup_by(|one, other| one.cells == other.cells);
        if let [one, other, ..] = found.as_slice() {
            return Err(Error::invalid_input(format!(
                "The columns {:?} and {:?} both give {role}. Leave one out with columns: [\"Heading=ignore\"].",
                one.heading, other.heading
            )));
        }
        Ok(found.pop().map(|column| column.cells))
    }

    /// What the columns that are left say in a row. An empty cell says nothing.
    pub fn answers(&self, row: usize) -> Vec<Answer> {
        self.columns.iter().filter_map(|column| Some(Answer::new(&column.role, column.cells.get(&row)?))).collect()
    }

    pub fn ignore_rest(&mut self, client: &Client) {
        if !self.columns.is_empty() {
            let headings = self.columns.drain(..).map(|column| format!("{:?}", column.heading));
            client.warn(format!("Ignored columns: {}.", comma_list(headings, 20)));
        }
    }
}
