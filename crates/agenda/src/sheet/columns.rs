//! Which column holds what, going by the names that people give them.

use indico_model::text::fold;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Column {
    Date,
    Start,
    End,
    Duration,
    Kind,
    Title,
    Speakers,
    FirstName,
    LastName,
    Email,
    Affiliation,
    Session,
    Room,
    Description,
    Track,
    ContributionType,
    BoardNumber,
    ContributionId,
    SubcontributionId,
    EntryId,
    Checksum,
    /// Whether the talk is accepted, withdrawn and so on.
    State,
    /// What another program numbers its talks by.
    Key,
}

impl Column {
    pub(super) const IDS: [Self; 3] = [Self::ContributionId, Self::SubcontributionId, Self::EntryId];

    /// Whether more than one of a sheet's columns can hold it.
    pub(super) fn takes_several(self) -> bool {
        matches!(self, Self::Title | Self::Description | Self::Speakers | Self::Email | Self::Affiliation)
    }
}

/// Each column's names. Of two headers for one column the earlier name wins, so that `Date`
/// beats `Day` and `Title` beats `Topic`.
const NAMES: [(Column, &str); 22] = [
    (Column::Date, "date startdate datum fecha data day jour tag dia giorno"),
    (
        Column::Start,
        "start starttime startingtime timestart begintime starts begin begins startsat scheduledat from time times datetime dateandtime timeslot slot when hour beginn von uhrzeit zeit debut heure horaire hora horario inicio ora orario",
    ),
    (Column::End, "end endtime endingtime timeend finishtime ends endsat finish until to ende bis fin"),
    (
        Column::Duration,
        "duration scheduledduration durationminutes durationmin durationmins length minutes mins min durationhours hours dauer duree durata duracion",
    ),
    (Column::Kind, "kind entrytype type typ category categories format"),
    (
        Column::Title,
        "talktitle contributiontitle presentationtitle papertitle postertitle abstracttitle proposaltitle titleoftalk titleofthetalk title titles titel titre titolo titulo talk contribution presentation lecture topic topics thema subject agendaitem item activity eventtitle eventname event what content program programme programm agenda",
    ),
    (
        Column::Speakers,
        "speakers speaker speakername speakernames presenters presenter presentername presenternames presentingauthor lecturer lecturers instructor instructors persons people who sprecher referent orateur intervenant intervenants ponente fullname yourname name authors author authornames",
    ),
    (Column::FirstName, "firstname givenname vorname prenom"),
    (Column::LastName, "lastname familyname surname nachname familienname nomdefamille"),
    (
        Column::Email,
        "email emails speakeremail speakeremails presenteremail emailaddress mail emailadresse mailadresse courriel adresseemail adressemail correo correoelectronico postaelettronica indirizzoemail",
    ),
    (
        Column::Affiliation,
        "affiliation affiliations speakeraffiliation presenteraffiliation affil institute institution organisation organization company institut einrichtung etablissement institucion afiliacion istituto affiliazione",
    ),
    (Column::Session, "session sessiontitle sessionname paneltitle sitzung"),
    (Column::Room, "room roomname rooms hall stage raum salle sala location locations venue where place"),
    (
        Column::Description,
        "abstract talkabstract abstractofthetalk description desc summary blurb synopsis beschreibung resume",
    ),
    (Column::ContributionId, "contributionid"),
    (Column::SubcontributionId, "subcontributionid"),
    (Column::EntryId, "entryid"),
    (Column::Checksum, "exportchecksum"),
    (Column::Track, "track"),
    (Column::ContributionType, "contributiontype sessiontype sessionformat talktype presentationtype"),
    (Column::BoardNumber, "boardnumber board posternumber posterboard posterid posterno"),
    (Column::State, "state status proposalstate decision"),
];

/// The names of the columns for a person's details, which other lists have too, by Indico's names for those.
pub fn personal_headings() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES.into_iter().filter_map(|(column, names)| match column {
        Column::FirstName => Some(("first_name", names)),
        Column::LastName => Some(("last_name", names)),
        Column::Email => Some(("email", names)),
        Column::Affiliation => Some(("affiliation", names)),
        _ => None,
    })
}

/// The letters and digits of a text, without case or accents: `E-Mail:` is `email`.
pub fn all_letters(text: &str) -> String {
    fold(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The same of a header or keyword, without a remark in brackets.
pub(super) fn letters(text: &str) -> String {
    all_letters(text.split(['(', '[']).next().unwrap_or(text))
}

/// The column that a header names, and how far down its list of names it is.
pub(super) fn named(header: &str) -> Option<(Column, usize)> {
    match all_letters(header).as_str() {
        "enddate" => None,
        whole => among(&NAMES, whole).or_else(|| {
            let name = letters(header.lines().next()?);
            among(&NAMES, &name).or_else(|| qualified(&name))
        }),
    }
}

/// A name with more words, such as `paperAuthors` or `Authors_Name`. It ranks below all the plain ones.
fn qualified(name: &str) -> Option<(Column, usize)> {
    let name =
        ["paper", "talk", "poster", "presentation"].iter().find_map(|word| name.strip_prefix(word)).unwrap_or(name);
    let name = ["names", "name", "list"].iter().find_map(|word| name.strip_suffix(word)).unwrap_or(name);
    let (column, rank) = among(&NAMES, name)?;
    matches!(column, Column::Speakers | Column::Duration | Column::Description | Column::Room | Column::Track)
        .then_some((column, 100 + rank))
}

/// The same for one of several columns for a talk's people, such as `Speaker 2` or `company_2`, with its number.
pub(super) fn numbered(header: &str) -> Option<(Column, u8)> {
    let (digits, word): (String, String) = letters(header).chars().partition(char::is_ascii_digit);
    let (column, _) = among(&NAMES, &word).filter(|_| word != "name" || !digits.is_empty())?;
    let number = if digits.is_empty() { 1 } else { digits.parse().ok()? };
    matches!(column, Column::Speakers | Column::Email | Column::Affiliation).then_some((column, number))
}

pub(super) fn among(known: &[(Column, &str)], header: &str) -> Option<(Column, usize)> {
    known.iter().find_map(|(column, names)| Some((*column, names.split(' ').position(|name| name == header)?)))
}

/// How many minutes a bare number under this duration header stands for.
pub(super) fn duration_unit(header: &str) -> f64 {
    let header = fold(header);
    let in_hours = header.contains("hours") || header.contains("(h)") || header.contains("[h]");
    if in_hours { 60.0 } else { 1.0 }
}

pub(super) fn names_unit(header: &str) -> bool {
    duration_unit(header) > 1.0 || fold(header).contains("min")
}

/// `A` for the first column, `AA` for the 27th.
pub(crate) fn label(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    match index / 26 {
        0 => letter.to_string(),
        rest => format!("{}{letter}", label(rest - 1)),
    }
}

/// The reverse of [`label`].
pub(super) fn index_of(letters: &str) -> Option<usize> {
    // `XFD` is Excel's last column.
    const LONGEST_LABEL: usize = 3;
    let is_label = letters.len() <= LONGEST_LABEL && letters.bytes().all(|letter| letter.is_ascii_uppercase());
    let digits = letters.bytes().filter(|_| is_label).map(|letter| usize::from(letter - b'A') + 1);
    digits.fold(0, |number, digit| number * 26 + digit).checked_sub(1)
}
