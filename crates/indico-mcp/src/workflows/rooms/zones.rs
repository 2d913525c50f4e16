//! The timezone of the rooms and the one that the caller writes in, both as Indico has them.

use indico::Client;
use indico::events::{Event, clocks};
use indico_model::Result;
use indico_model::time::{LocalTime, Timestamp, Zone};

pub struct Zones {
    pub site: Zone,
    /// The event's, or else the site's.
    pub callers: Zone,
    /// Whether a conversion rests on our own tables, because the token may not ask Indico.
    pub is_in_doubt: bool,
}

impl Zones {
    /// Both agree with the site at the event's start and end, which any token can find out.
    pub(super) async fn at(client: &Client, site: Zone, event: Option<&mut Event>) -> Result<Self> {
        let Some(event) = event else { return Ok(Self { callers: site.clone(), site, is_in_doubt: false }) };
        let callers = std::mem::replace(&mut event.zone, site);
        clocks::align_bounds(client, [&mut *event]).await?;
        Ok(Self { site: std::mem::replace(&mut event.zone, callers.clone()), callers, is_in_doubt: false })
    }

    pub fn differ(&self) -> bool {
        self.site != self.callers
    }

    /// Makes both agree with the site around these spans too.
    pub async fn align(&mut self, client: &Client, spans: Vec<(Timestamp, Timestamp)>) -> Result<()> {
        let aligned = async |zone: &Zone| {
            let spans: Vec<_> = spans.iter().map(|(start, end)| (zone.local(*start), zone.local(*end))).collect();
            clocks::around(client, zone, &spans).await
        };
        let both = async { tokio::try_join!(aligned(&self.site), aligned(&self.callers)) };
        match client.if_entitled(both).await? {
            Some(zones) => (self.site, self.callers) = zones,
            None => self.is_in_doubt = self.differ(),
        }
        Ok(())
    }

    pub fn as_caller_writes(&self, time: LocalTime) -> LocalTime {
        if self.differ() { self.callers.local(self.site.stored(time)) } else { time }
    }
}
