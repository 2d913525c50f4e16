//! What people without rights can see of an event and its copies, and what will go out or open by itself.

use serde::Deserialize;

#[derive(Default, Deserialize)]
pub struct Audience {
    things: Vec<Sight>,
    armed: Vec<String>,
}

#[derive(Deserialize)]
struct Sight {
    viewer: String,
    kind: String,
    id: u64,
    title: String,
    is_copy: bool,
    is_seen: bool,
}

impl Sight {
    /// A copy stands for the original's thing of the same title.
    fn is_of(&self, earlier: &Self) -> bool {
        (&self.viewer, &self.kind) == (&earlier.viewer, &earlier.kind)
            && if self.is_copy { !earlier.is_copy && self.title == earlier.title } else { self.id == earlier.id }
    }
}

impl Audience {
    /// What was closed and is open `later`, and what was armed meanwhile. New things are not counted.
    pub fn opened(&self, later: &Self) -> Vec<String> {
        self.gained(later, |sight| self.things.iter().any(|earlier| !earlier.is_seen && sight.is_of(earlier)))
    }

    /// The same, and also the new things that are open.
    pub fn widened(&self, later: &Self) -> Vec<String> {
        self.gained(later, |sight| !self.things.iter().any(|earlier| earlier.is_seen && sight.is_of(earlier)))
    }

    fn gained(&self, later: &Self, counts: impl Fn(&Sight) -> bool) -> Vec<String> {
        let opened = later.things.iter().filter(|sight| sight.is_seen && counts(sight));
        let opened = opened.map(|sight| format!("{} sees {} {:?}", sight.viewer, sight.kind, sight.title));
        let armed = later.armed.iter().filter(|what| !self.armed.contains(what));
        opened.chain(armed.map(|what| format!("armed {what}"))).collect()
    }
}
