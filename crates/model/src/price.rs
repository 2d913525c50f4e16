//! Amounts of money, written alike in every language.

use std::fmt;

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
        let decimals = if has_thousandths(currency) { 3 } else { 2 };
        let amount = match groups.split_last()? {
            (fraction, whole @ [_, ..]) if fraction.len() == decimals => format!("{}.{fraction}", whole.concat()),
            _ => groups.concat(),
        };
        Some(Self::new(amount.parse().ok()?, currency))
    }

    /// `None` if there is nothing to pay.
    pub fn if_any(self) -> Option<Self> {
        (self.amount > 0.0).then_some(self)
    }
}

fn has_thousandths(currency: &str) -> bool {
    ["BHD", "JOD", "KWD", "LYD", "OMR", "TND"].contains(&currency)
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = if has_thousandths(&self.currency) { 3 } else { 2 };
        write!(f, "{:.decimals$} {}", self.amount, self.currency)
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
}
