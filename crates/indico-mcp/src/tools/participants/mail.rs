//! A mail in a result.

use indico::mail::Mail;
use serde::Serialize;

use crate::runtime::Fingerprint;

const MOST_SHOWN: usize = 200;
/// Lines that name a talk are long, and a result that is cut would not say how many are missing.
const MOST_BYTES_SHOWN: usize = 18_000;

/// Tools flatten it into their results. The recipients come last, so that a long list never pushes the text out.
#[derive(Serialize)]
pub struct ShownMail {
    sender: String,
    subject: String,
    text: String,
    recipient_count: usize,
    recipients: Vec<String>,
    /// Of all recipients in any order, shown or not.
    #[serde(skip)]
    pub fingerprint: Fingerprint,
}

impl ShownMail {
    pub fn new(mail: &Mail, recipients: impl IntoIterator<Item: ToString>) -> Self {
        let mut recipients: Vec<_> = recipients.into_iter().map(|recipient| recipient.to_string()).collect();
        let Mail { sender, subject, text, .. } = mail.clone();
        let mut in_order: Vec<_> = recipients.iter().collect();
        in_order.sort();
        let fingerprint = Fingerprint::of(&(&sender, &subject, &text, in_order));
        let recipient_count = recipients.len();
        let sizes = recipients.iter().take(MOST_SHOWN).scan(0, |bytes, line| {
            *bytes += line.len();
            Some(*bytes)
        });
        let shown = sizes.take_while(|bytes| *bytes <= MOST_BYTES_SHOWN).count();
        if recipient_count > shown {
            recipients.truncate(shown);
            recipients.push(format!("… and {} more", recipient_count - shown));
        }
        Self { sender, subject, text, recipient_count, recipients, fingerprint }
    }
}
