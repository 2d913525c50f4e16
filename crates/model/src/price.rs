//! Amounts of money, written alike in every language.

use std::fmt;

use crate::text::fold;

/// What is written in place of a currency's code, and the currencies that it can mean.
const SIGNS: [(&[&str], &[&str]); 9] = [
    (&["€", "euro", "euros"], &["EUR"]),
    (&["£"], &["GBP"]),
    (&["fr", "sfr"], &["CHF"]),
    (&["$"], &["USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"]),
    (&["¥"], &["JPY", "CNY"]),
    (&["kr"], &["SEK", "NOK", "DKK", "ISK"]),
    (&["zl"], &["PLN"]),
    (&["kc"], &["CZK"]),
    (&["₹"], &["INR"]),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Price {
    pub amount: f64,
    pub currency: String,
}

impl Price {
    pub fn new(amount: f64, currency: &str) -> Self {
        // Sums of floats stray in the last digits.
        Self { amount: (amount * 1000.0).round() / 1000.0, currency: currency.to_owned() }
    }

    /// From an amount as Indico shows it: `€1,250.50`, `1 250,50 €`, `¥1,250`.
    pub fn shown_as(text: &str, currency: &str) -> Option<Self> {
        let groups: Vec<_> = text.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty()).collect();
        let amount = match groups.split_last()? {
            (fraction, whole @ [_, ..]) if fraction.len() == decimals(currency) => {
                format!("{}.{fraction}", whole.concat())
            }
            _ => groups.concat(),
        };
        Some(Self::new(amount.parse().ok()?, currency))
    }

    /// From an amount as people and banks write it: `1'250.00`, `1.250,00 €`, `EUR 250`, `250.-`. It is in the `usual`
    /// currency unless it names another.
    pub fn written_as(text: &str, usual: &str) -> Option<Self> {
        let text = fold(text).replace(['−', '–', '—'], "-").replace(".-", " ").replace(",-", " ");
        let is_digit = |letter: char| letter.is_ascii_digit();
        let (before, rest) = text.split_at_checked(text.find(is_digit)?)?;
        let (number, after) = rest.split_at_checked(rest.rfind(is_digit)? + 1)?;
        if matches!(before.trim(), "." | ",") {
            return None;
        }
        let around = format!("{before}{after}");
        let currency = currency_called(&around.replace([' ', '.', '+', '-', '(', ')'], ""), usual)?;
        let sign = if around.contains(['-', '(']) { -1.0 } else { 1.0 };
        let with_fraction = || {
            let (whole, fraction) = number.rsplit_once(['.', ','])?;
            let mark = number.get(whole.len()..)?.chars().next()?;
            format!("{}.{fraction}", ungrouped(whole).filter(|_| !whole.contains(mark))?).parse::<f64>().ok()
        };
        let whole = || ungrouped(number)?.parse::<f64>().ok();
        let amount =
            if decimals(&currency) == 3 { with_fraction().or_else(whole) } else { whole().or_else(with_fraction) };
        Some(Self::new(sign * amount?, &currency))
    }

    /// `None` if there is nothing to pay.
    pub fn if_any(self) -> Option<Self> {
        (self.amount > 0.0).then_some(self)
    }
}

fn currency_called(name: &str, usual: &str) -> Option<String> {
    match SIGNS.iter().find(|(signs, _)| signs.contains(&name)) {
        Some((_, codes)) => codes.iter().find(|code| **code == usual).or(codes.first()).map(ToString::to_string),
        None if name.is_empty() => Some(usual.to_owned()),
        None => {
            (name.len() == 3 && name.bytes().all(|letter| letter.is_ascii_alphabetic())).then(|| name.to_uppercase())
        }
    }
}

/// The digits of a whole number, if its separators stand where those of thousands do. India groups by two.
fn ungrouped(number: &str) -> Option<String> {
    let groups: Vec<_> = number.split(['.', ',', ' ', '\'', '’']).collect();
    let is_grouped = match groups.as_slice() {
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && last.len() == 3
                && middle.iter().all(|group| (2..=3).contains(&group.len()))
        }
        _ => true,
    };
    let has_one_separator = !(number.contains('.') && number.contains(','));
    Some(groups.concat())
        .filter(|digits| is_grouped && has_one_separator && digits.bytes().all(|it| it.is_ascii_digit()))
}

fn decimals(currency: &str) -> usize {
    if ["BHD", "JOD", "KWD", "LYD", "OMR", "TND"].contains(&currency) { 3 } else { 2 }
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.*} {}", decimals(&self.currency), self.amount, self.currency)
    }
}

impl serde::Serialize for Price {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_read_in_any_language() {
        for (shown, currency, expected) in [
            ("€1,250.50", "EUR", "1250.50 EUR"),
            ("1\u{202f}250,50\u{a0}€", "EUR", "1250.50 EUR"),
            ("Total 1.250,00 kr.", "DKK", "1250.00 DKK"),
            ("¥1,250", "JPY", "1250.00 JPY"),
            ("¥50", "JPY", "50.00 JPY"),
            ("₹1,00,000.00", "INR", "100000.00 INR"),
            ("KWD1,250.125", "KWD", "1250.125 KWD"),
        ] {
            assert_eq!(Price::shown_as(shown, currency).unwrap().to_string(), expected);
        }
        assert_eq!(Price::shown_as("free", "EUR"), None);
    }

    #[test]
    fn an_amount_is_read_as_people_and_banks_write_it() {
        let read = |text, usual| Price::written_as(text, usual).map(|price| price.to_string());
        for text in [
            "1'250.00",
            "1’250.–",
            "1.250,00",
            "1,250",
            "1.250",
            "1\u{202f}250,0 €",
            "EUR 1250",
            "+1250,-",
            "1250 Euro",
        ] {
            assert_eq!(read(text, "EUR").unwrap(), "1250.00 EUR", "{text}");
        }
        for (text, usual, expected) in [
            ("12,5", "EUR", "12.50 EUR"),
            ("1200.4999999999", "EUR", "1200.50 EUR"),
            ("-250,00", "EUR", "-250.00 EUR"),
            ("250,00-", "EUR", "-250.00 EUR"),
            ("(250.00)", "EUR", "-250.00 EUR"),
            ("Fr. 250.-", "EUR", "250.00 CHF"),
            ("$250", "CAD", "250.00 CAD"),
            ("$250", "EUR", "250.00 USD"),
            ("1.250", "KWD", "1.250 KWD"),
        ] {
            assert_eq!(read(text, usual).unwrap(), expected);
        }
        for text in ["", "half", "04.01.2027", "2027-01-04", "50 of 250", "100+150", "2 50", ".50", "250 owed", "1.2.3"]
        {
            assert_eq!(read(text, "EUR"), None, "{text}");
        }
    }
}
