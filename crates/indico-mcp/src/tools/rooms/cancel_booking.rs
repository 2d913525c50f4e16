use indico::rooms::{self, BookingAction, StateChange};
use indico_model::time::Day;

use super::state_change::EFFECTS;
use crate::tools::prelude::*;
use crate::workflows::rooms::state_change;

pub fn tool() -> Tool {
    let description = "Cancel your room booking, or one day of it, for good. Indico mails you and the room's owner.";
    Tool::write("cancel_booking", EFFECTS, description, prepare).routes(&[rooms::CHANGE_STATE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// From list_bookings.
    booking_id: BookingId,
    /// Only this day of a series, YYYY-MM-DD, as list_bookings shows it.
    day: Option<Day>,
}

async fn prepare(call: Call, Parameters { booking_id, day }: Parameters) -> Result<StateChange> {
    state_change::prepare(call.client(), booking_id, BookingAction::Cancel, day).await
}
