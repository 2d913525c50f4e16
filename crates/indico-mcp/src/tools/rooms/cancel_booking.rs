use indico::rooms::{self, Booking, Verdict};
use indico_model::time::Day;

use crate::tools::prelude::*;
use crate::workflows::rooms::{Decided, decide};

pub fn tool() -> Tool {
    let description = "Cancel your room booking, or one day of it, for good. Indico mails you and the room's owner.";
    Tool::old_write("cancel_booking", Effects::EDITS, description, run).routes(&[rooms::ACT, rooms::SITE_ZONE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// From list_bookings.
    booking_id: BookingId,
    /// Only this day of a series, YYYY-MM-DD, as list_bookings shows it.
    day: Option<Day>,
}

async fn run(call: Call, Parameters { booking_id, day }: Parameters) -> Result<Decided> {
    let booking = Booking::read(call.client(), booking_id).await?;
    decide(call.client(), &booking, Verdict::Cancel, day).await
}
