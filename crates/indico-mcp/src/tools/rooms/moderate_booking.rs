use indico::Title;
use indico::rooms::{self, Booking, BookingState, Verdict};
use indico::text::listed;
use indico::time::Day;

use crate::operations::rooms::{Decided, decide};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description =
        "Approve a pre-booking, or reject a booking, of a room that you moderate. Indico mails the booker.";
    Tool::new("moderate_booking", Effect::Update, description, run).routes(&[rooms::ACT, rooms::SITE_ZONE])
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

async fn run(call: Call, given: Parameters) -> Result<Decided> {
    let verdict = match (given.action, given.reason.as_deref()) {
        (Action::Approve, _) if given.day.is_some() => {
            return Err(Error::invalid_input("Indico approves only whole bookings. Reject the unwanted days first."));
        }
        (Action::Approve, reason) => Verdict::Approve { reason, over_rivals: given.reject_rivals },
        (Action::Reject, Some(reason)) => Verdict::Reject { reason },
        (Action::Reject, None) => return Err(Error::invalid_input("To reject, give a reason.")),
    };
    let booking = Booking::read(call.client(), given.booking_id).await?;
    let rivals = booking.rivals();
    if matches!(verdict, Verdict::Approve { .. }) && booking.state == BookingState::Pending && !rivals.is_empty() {
        let named = listed(rivals, 10);
        if !given.reject_rivals {
            return Err(Error::conflict(format!(
                "Approving would reject these pre-bookings: {named}. To do so, pass reject_rivals: true."
            )));
        }
        call.warn(format!("These pre-bookings were rejected: {named}."));
    }
    decide(call.client(), &booking, verdict, given.day).await
}
