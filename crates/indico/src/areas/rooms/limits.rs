//! What Indico checks of a booking besides clashes: how early it may start, how far ahead it may end, and its length.

use std::collections::HashSet;

use indico_model::ids::RoomId;
use indico_model::time::{Day, Zone};
use indico_model::{Cause, Error, Result};
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::{Rights, Room, Slot};
use crate::http::{Client, Route, Target};

const CONFIG: Route = Route::get("rooms/api/config");
const NEXT_DAYS: Route = Route::get("rooms/api/rooms/{room}/availability");
const SEARCH: Route = Route::get("rooms/api/rooms/search");
pub const LIMITS: Route = Route::group(&[CONFIG, NEXT_DAYS, SEARCH]);

/// Refuses a slot that starts too long ago for any room: before today, or before the site's grace period.
pub async fn refuse_past(client: &Client, slot: Slot, site_zone: &Zone) -> Result<()> {
    #[derive(Deserialize)]
    struct Config {
        /// In hours.
        grace_period: Option<i32>,
    }

    let start = slot.start_on(slot.first_day);
    let ago = Timestamp::now().duration_since(site_zone.stored(start));
    if !ago.is_positive() {
        return Ok(());
    }
    let rule = match client.read(CONFIG.at(&[])).json::<Config>().await?.grace_period {
        None if slot.first_day < Day::TODAY.date_in(site_zone) => "before today".to_owned(),
        Some(hours) if ago > SignedDuration::from_hours(hours.into()) => format!("more than {hours} h ago"),
        _ => return Ok(()),
    };
    Err(Error::invalid_input(format!("{start} in {site_zone} is in the past, and no booking can start {rule}.")))
}

/// The limits of some rooms, held against a slot.
pub struct Limits {
    slot: Slot,
    /// By the server's own clock, which need not be in the site's timezone. Read only if a room's limit needs it.
    today: Option<Date>,
    /// The rooms that may be booked for as long. Not read for a single day.
    long_enough: Option<HashSet<RoomId>>,
}

impl Limits {
    pub async fn read(client: &Client, slot: Slot, rooms: impl IntoIterator<Item = &Room>) -> Result<Self> {
        #[derive(Deserialize)]
        struct NextDay {
            day: Date,
        }

        let limited = rooms.into_iter().find(|room| room.days_ahead().is_some()).map(|room| room.id);
        let today = async {
            let Some(room) = limited else { return Ok(None) };
            Ok(client.read(NEXT_DAYS.at(&[&room])).json::<Vec<NextDay>>().await?.first().map(|first| first.day))
        };
        let long_enough = async {
            match slot.days_spanned() {
                0 => Ok(None),
                days => allowing(client, SEARCH.at(&[]), slot, days).await.map(Some),
            }
        };
        let (today, long_enough) = tokio::try_join!(today, long_enough)?;
        Ok(Self { slot, today, long_enough })
    }

    /// Like [`Self::check`], it holds only for a room that is open at the slot's start on some day.
    pub fn allow(&self, room: &Room, rights: Rights) -> bool {
        self.passed_horizon(room, rights).is_none() && !self.is_too_long_for(room)
    }

    pub async fn check(&self, client: &Client, room: &Room, rights: Rights) -> Result<()> {
        let (name, last_day) = (&room.full_name, self.slot.last_day());
        if let Some(horizon) = self.passed_horizon(room, rights) {
            return Err(Error::invalid_input(format!(
                "{name} can so far be booked only up to {horizon}, not on {last_day}."
            ))
            .because(Cause::TooFarAhead));
        }
        if self.is_too_long_for(room) {
            let (days, longest) = (self.slot.days_spanned(), self.longest(client, room.id).await?);
            return Err(Error::invalid_input(format!(
                "A booking of {name} may not be longer than {longest} days, and this one ends {days} days after its \
                 start."
            ))
            .because(Cause::BookingTooLong));
        }
        Ok(())
    }

    /// Indico holds everyone to a room's longest booking, but hides it from those who may override the room's rules.
    pub fn know_length(&self, rights: Rights) -> bool {
        !rights.overrides || self.long_enough.is_none()
    }

    /// The last day that can be booked today, if the slot goes past it.
    fn passed_horizon(&self, room: &Room, rights: Rights) -> Option<Date> {
        let ahead = SignedDuration::from_hours(24 * (i64::from(room.days_ahead()?) - 1));
        Some(self.today?.saturating_add(ahead)).filter(|horizon| !rights.overrides && self.slot.last_day() > *horizon)
    }

    fn is_too_long_for(&self, room: &Room) -> bool {
        self.long_enough.as_ref().is_some_and(|rooms| !rooms.contains(&room.id))
    }

    async fn longest(&self, client: &Client, room: RoomId) -> Result<i32> {
        let (mut allowed, mut refused) = (0, self.slot.days_spanned());
        while refused - allowed > 1 {
            let days = allowed.midpoint(refused);
            let only_room = SEARCH.at(&[]).query("text", format_args!("#{room}"));
            let fits = allowing(client, only_room, self.slot, days).await?.contains(&room);
            (allowed, refused) = if fits { (days, refused) } else { (allowed, days) };
        }
        Ok(allowed)
    }
}

/// The rooms that take a booking which spans so many `days`. Indico shows that limit only by leaving rooms out of a
/// search, so this is a search which nothing else can make a room fail.
async fn allowing(client: &Client, search: Target, slot: Slot, days: i32) -> Result<HashSet<RoomId>> {
    #[derive(Deserialize)]
    struct Found {
        rooms: HashSet<RoomId>,
    }

    Ok(client.read(slot.long_ago(days).in_query(search)).json::<Found>().await?.rooms)
}
