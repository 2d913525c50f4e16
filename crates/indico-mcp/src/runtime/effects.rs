//! What a writing tool declares of itself. Its gates, its hints for clients and the manual's tables follow from that.

/// Start from [`Effects::ADDS`] or [`Effects::EDITS`], and name what differs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Effects {
    /// Whether it may replace or take away a value that was there.
    pub overwrites: bool,
    pub deletes: Deletes,
    pub mails: Mails,
    /// Whether the same call again changes nothing more, and mails nobody again.
    pub repeatable: bool,
    pub undo: Undo,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Undo {
    Whole,
    /// For the manual: what may stay. A call says what does, with `cannot_undo` or `cannot_undo_part` of its client.
    Except(&'static str),
    /// The reason, which every preview and result gives.
    Never(&'static str),
}

impl Undo {
    pub const BUT_MAIL: Self = Self::Except("Mail that has gone out");
    pub const MAIL: Self = Self::Never("Mail cannot be called back.");
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deletes {
    Never,
    /// Some calls do, and name what in [`Change::losses`](super::Change::losses).
    Sometimes,
    Always,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mails {
    Never,
    /// It depends on the call, or on how the category or event is set up.
    Sometimes,
    Always,
    /// Mail is what it is for, so it previews unless the call says `send`.
    OnSend,
}

impl Effects {
    /// Adds something and takes nothing away; calling twice adds twice.
    pub const ADDS: Self =
        Self { overwrites: false, deletes: Deletes::Never, mails: Mails::Never, repeatable: false, undo: Undo::Whole };
    /// Replaces values; calling twice is like calling once.
    pub const EDITS: Self = Self { overwrites: true, repeatable: true, ..Self::ADDS };
    pub const DELETES: Self = Self {
        deletes: Deletes::Always,
        repeatable: true,
        undo: Undo::Never("Only an administrator of Indico can bring back what is deleted."),
        ..Self::ADDS
    };

    /// Whether a person should approve it: a mail that is sure to go out cannot be taken back either.
    pub fn is_destructive(self) -> bool {
        self.overwrites || self.deletes != Deletes::Never || matches!(self.mails, Mails::Always | Mails::OnSend)
    }
}
