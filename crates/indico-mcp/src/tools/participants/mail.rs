//! A mail in a result.

use indico::mail::Mail;
use serde::Serialize;

const MOST_SHOWN: usize = 200;

/// Tools flatten it into their results. The recipients come last, so that a long list never pushes the text out.
#[derive(Serialize)]
pub struct ShownMail {
    sender: String,
    subject: String,
    text: String,
    recipient_count: usize,
    recipients: Vec<String>,
}

impl ShownMail {
    pub fn new(mail: &Mail, recipients: impl IntoIterator<Item: ToString>) -> Self {
        let mut recipients: Vec<_> = recipients.into_iter().map(|recipient| recipient.to_string()).collect();
        let recipient_count = recipients.len();
        if recipient_count > MOST_SHOWN {
            recipients.truncate(MOST_SHOWN);
            recipients.push(format!("… and {} more", recipient_count - MOST_SHOWN));
        }
        let Mail { sender, subject, text, .. } = mail.clone();
        Self { sender, subject, text, recipient_count, recipients }
    }
}
