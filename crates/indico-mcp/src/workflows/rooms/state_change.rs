//! Cancelling and moderating a booking, so that no rival is rejected unasked.

use indico::rooms::{self, Booking, BookingAction, Rivals, StateChange};
use indico::{Client, Writer};
use indico_model::ids::BookingId;
use indico_model::time::Day;
use indico_model::{Cause, Code, Error, Result, Title};

/// For the whole booking, or one `day` of it.
pub async fn prepare(client: &Client, id: BookingId, action: BookingAction, day: Option<Day>) -> Result<StateChange> {
    let booking = Booking::read(client, id).await?;
    let day = match day {
        Some(Day::On(date)) => Some(date),
        Some(day) => Some(day.date_in(&rooms::site_zone(client).await?)),
        None => None,
    };
    StateChange::new(booking, action, day)
}

pub async fn prepare_approval(
    client: &Client,
    id: BookingId,
    reason: Option<Title>,
    rejects_rivals: bool,
) -> Result<StateChange> {
    let booking = Booking::read(client, id).await?;
    let rivals = booking.rivals(client).await?;
    // Unless forced, Indico itself refuses, which guards a rival that comes after we have looked.
    let change = StateChange::new(booking, BookingAction::Approve { reason, force: !rivals.is_empty() }, None)?;
    match (rivals.is_empty(), rejects_rivals) {
        (true, _) => {}
        (false, true) => client.warn(format!("Approving rejects these bookings on these days: {rivals}.")),
        (false, false) => return Err(in_the_way(&rivals)),
    }
    Ok(change)
}

/// As [`StateChange::send`], but it names a rival that came at the last moment.
pub async fn send(writer: &Writer, change: &StateChange) -> Result<Booking> {
    let sent = change.send(writer).await;
    if matches!(change.action, BookingAction::Approve { .. })
        && sent.as_ref().is_err_and(|error| error.code == Code::Rejected)
        && let Ok(late) = change.booking.rivals(writer).await
        && !late.is_empty()
    {
        return Err(in_the_way(&late));
    }
    sent
}

fn in_the_way(rivals: &Rivals) -> Error {
    Error::conflict(format!("Approving would reject these bookings: {rivals}.")).because(Cause::HasRivals)
}
