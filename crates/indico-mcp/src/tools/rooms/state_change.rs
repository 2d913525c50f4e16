//! The preview and result of cancelling or moderating a booking.

use std::collections::BTreeSet;

use indico::rooms::{Booking, StateChange};
use indico_model::rooms::BookingState;
use indico_model::time::Date;

use crate::tools::prelude::*;
use crate::workflows::rooms::state_change;

/// A state that already holds is not sent again.
pub const EFFECTS: Effects = Effects {
    mails: Mails::Always,
    undo: Undo::Never("Indico has no way back from cancelling, approving or rejecting a booking."),
    ..Effects::EDITS
};

#[derive(Serialize)]
struct AboutBooking<'a> {
    booking_id: BookingId,
    room_id: RoomId,
    reason: &'a str,
    url: &'a str,
}

impl<'a> AboutBooking<'a> {
    fn new(booking: &'a Booking) -> Self {
        Self { booking_id: booking.id, room_id: booking.room_id, reason: &booking.reason, url: &booking.url }
    }
}

#[derive(Serialize)]
struct ChangedBooking<'a> {
    #[serde(flatten)]
    booking: AboutBooking<'a>,
    state: BookingState,
    /// Those that still hold.
    days: BTreeSet<Date>,
}

impl Change for StateChange {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let changes = self.changes(client).await?;
        if !changes.is_empty() {
            client.warn("Indico mails the booker and the room's owner.");
        }
        Ok(Preview::new(AboutBooking::new(&self.booking), changes))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let after = state_change::send(writer, &self).await?;
        let result = ChangedBooking { booking: AboutBooking::new(&after), state: after.state, days: after.days() };
        Ok(Receipt::changed(result, self.booking.changes_to(after.state, after.days())))
    }
}
