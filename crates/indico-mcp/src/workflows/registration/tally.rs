//! Counting registrants' answers, and adding up what they pay.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indico::registration::{FieldAnswer, Registration};
use indico_model::Price;
use indico_model::text::fold;

pub struct Count {
    /// Empty for those who gave none.
    pub answer: String,
    pub people: u64,
    /// Whom they bring to this choice.
    pub guests: u64,
}

/// The most frequent first. Each of several choices counts by itself, and spellings that differ only in case are one.
pub fn count<'a>(answers: impl Iterator<Item = &'a FieldAnswer>) -> Vec<Count> {
    let mut counts = BTreeMap::new();
    for (answer, guests) in answers.flat_map(FieldAnswer::parts) {
        let count = counts.entry(fold(&answer)).or_insert(Count { answer, people: 0, guests: 0 });
        count.people += 1;
        count.guests += guests;
    }
    let mut counts: Vec<_> = counts.into_values().collect();
    counts.sort_by_key(|count| Reverse(count.people));
    counts
}

/// One for each currency.
pub fn sums<'a>(people: impl Iterator<Item = &'a Registration>) -> Vec<Price> {
    let mut sums = BTreeMap::<&str, f64>::new();
    for price in people.filter_map(|person| person.price.as_ref()) {
        *sums.entry(&price.currency).or_default() += price.amount;
    }
    sums.into_iter().map(|(currency, amount)| Price::new(amount, currency)).collect()
}
