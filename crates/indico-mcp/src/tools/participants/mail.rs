//! A mail in a result.

use indico::mail::Mail;
use serde::Serialize;

use crate::runtime::Fingerprint;

const MOST_SHOWN: usize = 200;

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
        if recipient_count > MOST_SHOWN {
            recipients.truncate(MOST_SHOWN);
            recipients.push(format!("… and {} more", recipient_count - MOST_SHOWN));
        }
        Self { sender, subject, text, recipient_count, recipients, fingerprint }
    }
}
