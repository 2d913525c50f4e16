//! What people call the columns of a sheet of registrants.

use indico_agenda::sheet::{all_letters, personal_headings};

/// By role, beyond those that agendas have too, and as [`all_letters`] gives them.
const SPELLINGS: [(&str, &str); 11] = [
    ("registration_id", "registrationid"),
    ("new_email", "newemail"),
    ("name", "fullname nom nombre nome"),
    ("last_name", "apellido apellidos cognome"),
    ("country", "pays land pais paese"),
    ("phone", "telephone telefon telefono"),
    ("address", "adresse anschrift direccion indirizzo"),
    ("paid", "paye regle bezahlt pagado pagato"),
    ("withdraw", "withdrawn desiste abgemeldet zuruckgezogen retirado ritirato"),
    (
        "amount",
        "amount amountpaid paidamount amountreceived credit montant montantpaye betrag gutschrift importe importo",
    ),
    ("currency", "devise monnaie wahrung waehrung moneda divisa"),
];
pub const TOTALS: [&str; 7] = ["total", "totale", "totaux", "sum", "summe", "gesamt", "suma"];
/// A heading that means the whole name, the one beside which it means only a half, and which.
pub const HALVES_OF_NAMES: [(&str, &str, &str); 4] = [
    ("nom", "prenom", "last_name"),
    ("name", "vorname", "last_name"),
    ("nombre", "apellido", "first_name"),
    ("nome", "cognome", "first_name"),
];

/// Each role with each of its headings.
pub fn spellings() -> impl Iterator<Item = (&'static str, &'static str)> {
    personal_headings().chain(SPELLINGS).flat_map(|(role, all)| all.split(' ').map(move |heading| (role, heading)))
}

pub fn role_of(heading: &str) -> String {
    let role = |heading: &str| {
        let bare = all_letters(heading);
        spellings().find(|(_, spelling)| *spelling == bare).map_or(bare, |(role, _)| role.to_owned())
    };
    with_currency(heading).map(|(rest, _)| role(rest)).filter(|role| role == "amount").unwrap_or_else(|| role(heading))
}

/// Parts `Amount (EUR)` or `Betrag in €` into the heading proper and the currency.
pub fn with_currency(heading: &str) -> Option<(&str, &str)> {
    let (rest, currency) = heading.trim_end_matches([')', ']', ':', ' ']).rsplit_once([' ', '(', '[', '_'])?;
    let is_code = currency.len() == 3 && currency.bytes().all(|letter| letter.is_ascii_uppercase());
    let is_sign = ["€", "$", "£", "¥", "Euro", "euros"].contains(&currency);
    (is_code || is_sign).then(|| (rest.trim_end_matches(" in").trim_end_matches(" en"), currency))
}
