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
}

/// Each column's names. Of two headers for one column the earlier name wins, so that `Date`
/// beats `Day` and `Title` beats `Topic`.
const NAMES: [(Column, &str); 21] = [
    (Column::Date, "date startdate datum fecha data day jour tag"),
    (
        Column::Start,
        "start starttime starts begin begins from time times datetime dateandtime timeslot slot when beginn uhrzeit zeit debut heure horaire hora ora",
    ),
    (Column::End, "end endtime ends finish until to ende fin"),
    (
        Column::Duration,
        "duration durationminutes durationmin durationmins length minutes mins min durationhours hours dauer duree durata duracion",
    ),
    (Column::Kind, "kind entrytype type typ category format"),
    (
        Column::Title,
        "title talktitle contributiontitle presentationtitle titel titre titolo titulo talk contribution presentation topic subject agendaitem item activity",
    ),
    (
        Column::Speakers,
        "speakers speaker speakername speakernames presenters presenter persons people who sprecher referent orateur intervenant name authors author",
    ),
    (Column::FirstName, "firstname givenname vorname prenom"),
    (Column::LastName, "lastname familyname surname nachname"),
    (Column::Email, "email emails speakeremail speakeremails emailaddress mail"),
    (
        Column::Affiliation,
        "affiliation affiliations speakeraffiliation institute institution organisation organization company",
    ),
    (Column::Session, "session sessiontitle sessionname sitzung"),
    (Column::Room, "room roomname raum salle sala location where place"),
    (Column::Description, "abstract description summary beschreibung resume"),
    (Column::ContributionId, "contributionid"),
    (Column::SubcontributionId, "subcontributionid"),
    (Column::EntryId, "entryid"),
    (Column::Checksum, "exportchecksum"),
    (Column::Track, "track"),
    (Column::ContributionType, "contributiontype"),
    (Column::BoardNumber, "boardnumber"),
];

/// The letters of a header or keyword, without case, accents or a remark in brackets.
pub(super) fn letters(text: &str) -> String {
    let name = text.split(['(', '[']).next().unwrap_or(text);
    fold(name).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The column that a header names, and how far down its list of names it is.
pub(super) fn named(header: &str) -> Option<(Column, usize)> {
    let header = letters(header);
    NAMES.iter().find_map(|(column, names)| {
        let rank = names.split(' ').position(|name| name == header)?;
        Some((*column, rank))
    })
}

/// How many minutes a bare number under this duration header stands for.
pub(super) fn duration_unit(header: &str) -> f64 {
    let header = fold(header);
    let in_hours = header.contains("hours") || header.contains("(h)") || header.contains("[h]");
    if in_hours { 60.0 } else { 1.0 }
}

/// `A` for the first column, `AA` for the 27th.
pub(crate) fn label(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    match index / 26 {
        0 => letter.to_string(),
        rest => format!("{}{letter}", label(rest - 1)),
    }
}
