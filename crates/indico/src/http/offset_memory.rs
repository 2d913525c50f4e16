//! The offsets that a site has shown lately. They are the same for all its users.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indico_model::ids::EventId;
use indico_model::time::{Offsets, Sample, Zone};

use super::locked;

/// A site's tables change only when it is upgraded.
const LIFETIME: Duration = Duration::from_mins(10);
const MOST_SAMPLES: usize = 10_000;

#[derive(Default)]
pub(crate) struct OffsetMemory(Mutex<HashMap<String, KnownOffsets>>);

/// All that is known of one zone. A call works on its own copy, so nothing expires under it.
#[derive(Clone)]
pub(crate) struct KnownOffsets {
    pub offsets: Arc<Offsets>,
    /// The events whose entries have been compared.
    pub examined: Arc<HashSet<EventId>>,
    since: Instant,
}

impl KnownOffsets {
    pub fn add(&mut self, samples: &[Sample], examined: Option<EventId>) {
        samples.iter().for_each(|sample| Arc::make_mut(&mut self.offsets).add(*sample));
        examined.into_iter().for_each(|event| _ = Arc::make_mut(&mut self.examined).insert(event));
    }

    pub fn applied_to(&self, zone: &Zone) -> Zone {
        zone.corrected_by(self.offsets.clone())
    }
}

impl OffsetMemory {
    pub(crate) fn recall(&self, zone: &Zone) -> KnownOffsets {
        let mut zones = locked(&self.0);
        zones.retain(|_, known| known.since.elapsed() < LIFETIME && known.offsets.sample_count() < MOST_SAMPLES);
        let unknown = || KnownOffsets { offsets: Arc::default(), examined: Arc::default(), since: Instant::now() };
        zones.entry(zone.name().to_owned()).or_insert_with(unknown).clone()
    }

    /// Adds to a call's copy, and keeps the same for later calls.
    pub(crate) fn note(&self, zone: &Zone, copy: &mut KnownOffsets, samples: &[Sample], examined: Option<EventId>) {
        copy.add(samples, examined);
        locked(&self.0).get_mut(zone.name()).into_iter().for_each(|kept| kept.add(samples, examined));
    }
}
