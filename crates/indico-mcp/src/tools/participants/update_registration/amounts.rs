//! What a sheet says that each person sent.

use indico::registration::Registration;
use indico_model::Price;
use indico_model::text::comma_list;

use crate::tools::participants::headings::with_currency;
use crate::tools::participants::sheet::{Cells, Column, Sheet};
use crate::tools::prelude::*;

pub(super) struct Amounts {
    column: Option<Column>,
    currencies: Cells,
}

impl Amounts {
    pub fn take_from(sheet: &mut Sheet) -> Self {
        // A column with no amount in it says that nobody has sent any.
        let column = sheet.take_column("amount").or_else(|| sheet.take_empty("amount"));
        Self { column, currencies: sheet.take("currency").unwrap_or_default() }
    }

    /// Amounts under a heading that we do not know would otherwise be ignored.
    pub fn require_no_others(&self, rest: &[Column]) -> Result<()> {
        let has_amounts = |column: &&Column| {
            column.cells.values().filter(|text| Price::written_as(text, "").is_some()).count() * 2 >= column.cells.len()
        };
        let headings: Vec<_> = rest.iter().filter(has_amounts).map(|column| format!("{:?}", column.heading)).collect();
        if self.column.is_some() || headings.is_empty() {
            return Ok(());
        }
        Err(Error::invalid_input(format!(
            "These columns may have what was paid: {}. Give each in columns, as \"Heading=amount\" or \"Heading=ignore\".",
            comma_list(headings, 20)
        )))
    }

    /// For someone who is to count as paid. `currency` is the form's.
    pub fn of(&self, row: usize, person: Option<&Registration>, currency: &str) -> Result<Option<Price>> {
        let Some(Column { heading, cells, .. }) = &self.column else { return Ok(None) };
        let Some(text) = cells.get(&row) else {
            let is_settled = person.is_some_and(|person| person.is_paid);
            return if is_settled { Ok(None) } else { Err(Error::invalid_input(format!("{heading} is empty."))) };
        };
        let usual = person.and_then(|person| person.price.as_ref()).map_or(currency, |price| &price.currency);
        let stated = self.currencies.get(&row).map(String::as_str).or(with_currency(heading).map(|(_, it)| it));
        // A cell that names its own currency needs no other.
        let is_bare = Price::written_as(text, "").is_some_and(|price| price.currency.is_empty());
        let text = stated.filter(|_| is_bare).map_or_else(|| text.clone(), |currency| format!("{text} {currency}"));
        let unclear = || Error::invalid_input(format!("{heading}: {text:?} is not an amount."));
        Price::written_as(&text, usual).map(Some).ok_or_else(unclear)
    }
}
