//! Why something failed or needs attention, as a fact. Only the tools know what a caller can do about it.

use crate::{EntryKind, LinkKind};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    /// An id names nothing.
    Unknown(IdKind),
    /// A link is of another kind than the call needs.
    LinkTo(LinkKind),

    // Reaching Indico
    /// There is no token, or none that the site of this name accepts.
    NeedsToken {
        site: String,
    },
    TimedOut,
    /// The message names the right that the request takes, in this sentence.
    TakesRight(String),
    /// Indico turned down the OAuth application, and not the user's code.
    ApplicationRefused,
    /// Indico sent a form back with a complaint about the field of this name.
    RejectedField(String),

    // The history
    HistoryOff,
    HistoryIsNewer,
    HistoryUnusable,
    /// An undo would let more people see something, or arm something again.
    UndoOpens,
    /// A call failed after it had recorded something.
    PartlyDone {
        change_id: String,
    },

    // Texts
    /// Storing the text would lose something that Markdown cannot hold.
    LosesFormatting,
    /// Replacing all of a description would lose formatting that an edit of some words keeps.
    ReplacesFormattedDescription,
    ReplacesFormattedMinutes,
    WordsToEditAbsent,
    WordsToEditRepeated,
    EditHidesRaisedDigits,
    EditChangesLayout,
    PastedPicture,

    // Events and access
    /// An event exists, but not yet as it was asked for.
    EventUnfinished,
    MayNotCreateEvents,
    NoUnlistedEvents,
    OnlyLecturesRecur,
    InNoSeries,
    RemindersNotCopied,
    TypesNotCopied,
    CopyIsDraft,
    CopyMayBePublished,
    /// Entries were left off their local times.
    TimetableDrifted,
    /// Only managers may search for users.
    UserSearchRestricted,
    /// No account has this address, but the list would take the bare address.
    NoAccount {
        email: String,
    },
    /// The caller may owe their own rights to a group or role that is to lose them.
    ManagesThroughOthers,
    SubcontributionHasNoList,
    AddressAsName,
    AffiliationNotPredefined,

    // The programme
    /// An id is that of another kind of entry, namely this one.
    OtherKindOfEntry(EntryKind),
    /// The caller sees only the sessions that they coordinate.
    PartialDraft,
    /// A time is on none of the event's days.
    OutsideEvent,
    /// An item cannot follow the one before it.
    NeedsStart,
    /// A contribution's session has no block at a time, or several.
    NeedsBlock,
    SeveralBlocks,
    /// What was to change belongs to the session, and not to one of its blocks.
    BelongsToSession,
    MoreOverlaps,
    NowUnscheduled,
    /// Contributions got a protection of their own.
    NowProtected,
    /// A contribution would be open to people who may not read its event.
    OpenToOutsiders,

    // Material, minutes and search
    MaterialIsLink,
    MaterialIsFile,
    NotAFileAddress,
    TemplateUnchosen,
    /// An upload is stored, but under its file name.
    UploadUntitled,
    MinutesAbsent,
    /// Minutes were to be replaced by someone who has not read them.
    MinutesUnread,
    MinutesChanged,
    ScanGaveUp,
    TooManyHits,
    TooManyTitles,

    // Local files
    UploadsOff,
    OutsideUploadFolder,
    DownloadsOff,
    DocumentTooLong,
    DocumentUnreadable,
    /// A document has no text, but can be looked at.
    OnlyAsImages,
    OnlyAsText,
    PagesTooIntricate,
    SheetTooLarge,
    /// A sheet's columns or layout are not understood.
    SheetUnclear,
    /// Some of a sheet's cells are not understood.
    SheetFaulty,
    SeveralTabs,
    // Registration and surveys
    /// A title fits several questions.
    AmbiguousQuestion,
    /// Someone sent another amount than their price.
    OtherAmount,
    /// Joined captions can be taken apart in several ways.
    AmbiguousChoices,
    /// The token has to read each person singly, and they are too many.
    TooManyToReadSingly,
    NamesMayBeShortened,
    /// Those who were rejected or withdrew were not selected.
    InactiveLeftOut,
    ClosesBeforeOpening,
    /// A placeholder would be garbled in a mail's subject.
    GarbledInSubject,
    /// A placeholder that becomes a whole link stands as a link's address.
    LinkAsAddress,
    /// A link in a mail opens one person's registration or invitation.
    PersonalLink,
    SurveyMayBePrivate,
    // Abstracts and papers
    /// Turning a feature on would reopen a call.
    EarlierCall,
    CallEndsBeforeStart,
    /// The event has no call for abstracts yet.
    NeedsCall,
    NotATrackReviewer,
    /// The track to accept an abstract into cannot be told.
    NeedsTrack,
    /// Saving an abstract would drop some of its tracks.
    NeedsTracks,
    AbstractJudged,
    TalkOutlastsReset,
    /// An abstract that is accepted anew has its talk already.
    TalkOutlastsAcceptance,
    /// Accepted abstracts would be open to people who may not read their event.
    SessionOpenToOutsiders,
    ReviewTypeOff,
    NotAssignedToPaper,
    NeedsReviewType,
    AwaitsCorrections,
    // Rooms
    NeedsPeriod,
    PastMidnight,
    TooFarAhead,
    BookingTooLong,
    /// A series clashes, but not on this many of its days.
    SomeDaysFree(usize),
    RoomJustTaken,
    /// Confirming a booking would reject other people's.
    HasRivals,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IdKind {
    Change,
    Abstract,
    Attachment,
    Booking,
    Category,
    Contribution,
    Entry,
    Event,
    Paper,
    Principal,
    Registration,
    RegistrationForm,
    Room,
    Session,
    SessionBlock,
    Subcontribution,
    Survey,
    Track,
}
