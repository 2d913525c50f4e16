use indico::rooms::{self, BookingAction, StateChange};
use indico_model::Title;
use indico_model::time::Day;

use super::state_change::EFFECTS;
use crate::tools::prelude::*;
use crate::workflows::rooms::state_change;

pub fn tool() -> Tool {
    let description =
        "Approve a pre-booking, or reject a booking, of a room that you moderate. Indico mails the booker.";
    Tool::write("moderate_booking", EFFECTS, description, prepare).routes(&[rooms::CHANGE_STATE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// From list_bookings.
    booking_id: BookingId,
    action: Action,
    /// The booker sees it. Needed to reject.
    reason: Option<Title>,
    /// Reject only this day of a series, YYYY-MM-DD.
    day: Option<Day>,
    /// Approve even if that rejects other pre-bookings.
    #[serde(default)]
    reject_rivals: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Approve,
    Reject,
}

async fn prepare(call: Call, given: Parameters) -> Result<StateChange> {
    let (client, Parameters { booking_id, action, reason, day, reject_rivals }) = (call.client(), given);
    match (action, reason) {
        (Action::Approve, _) if day.is_some() => {
            Err(Error::invalid_input("Indico approves only whole bookings. Reject the unwanted days first."))
        }
        (Action::Approve, reason) => state_change::prepare_approval(client, booking_id, reason, reject_rivals).await,
        (Action::Reject, Some(reason)) => {
            state_change::prepare(client, booking_id, BookingAction::Reject { reason }, day).await
        }
        (Action::Reject, None) => Err(Error::invalid_input("To reject, give a reason.")),
    }
}
