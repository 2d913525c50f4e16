use indico::Client;
use indico::rooms::{self, Booking, BookingState, Rivals, Verdict};
use indico_model::time::Day;
use indico_model::{Code, Title};

use crate::tools::prelude::*;
use crate::workflows::rooms::{Decided, decide};

pub fn tool() -> Tool {
    let description =
        "Approve a pre-booking, or reject a booking, of a room that you moderate. Indico mails the booker.";
    Tool::old_write("moderate_booking", Effects::EDITS, description, run).routes(&[rooms::ACT, rooms::SITE_ZONE])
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
    let (client, reason) = (call.client(), given.reason.as_deref());
    let rejection = match (given.action, reason) {
        (Action::Approve, _) if given.day.is_some() => {
            return Err(Error::invalid_input("Indico approves only whole bookings. Reject the unwanted days first."));
        }
        (Action::Approve, _) => None,
        (Action::Reject, Some(reason)) => Some(Verdict::Reject { reason }),
        (Action::Reject, None) => return Err(Error::invalid_input("To reject, give a reason.")),
    };
    let booking = Booking::read(client, given.booking_id).await?;
    if let Some(verdict) = rejection {
        return decide(client, &booking, verdict, given.day).await;
    }
    let rivals = rivals_of(client, &booking).await?;
    if !rivals.is_empty() {
        if !given.reject_rivals {
            return Err(in_the_way(&rivals));
        }
        call.warn(format!("These bookings were rejected on these days: {rivals}."));
    }
    // Unless forced, Indico itself refuses, which guards a rival that has come since we looked.
    let approved = decide(client, &booking, Verdict::Approve { reason, over_rivals: !rivals.is_empty() }, None).await;
    if approved.as_ref().is_err_and(|error| error.code == Code::Rejected)
        && let Ok(late) = rivals_of(client, &booking).await
        && !late.is_empty()
    {
        return Err(in_the_way(&late));
    }
    approved
}

async fn rivals_of(client: &Client, booking: &Booking) -> Result<Rivals> {
    if booking.state == BookingState::Pending { booking.rivals(client).await } else { Ok(Rivals::default()) }
}

fn in_the_way(rivals: &Rivals) -> Error {
    Error::conflict(format!("Approving would reject these bookings: {rivals}. To do so, pass reject_rivals: true."))
}
