//! Every kind of record that a history may hold.

use futures::future::BoxFuture;
use indico::Route;
use indico::undo::{Record, Reversal, Undoing, parse};
use indico_model::{Error, Result};
use serde_json::{Value, json};

pub struct Kind {
    pub name: &'static str,
    pub(super) includes: &'static [&'static str],
    pub(super) reverse: for<'a> fn(&'a Value, &'a Undoing) -> BoxFuture<'a, Result<Reversal>>,
    /// Reads a record and writes it again, for the test of stored samples.
    pub rewrite: fn(&Value) -> Result<Value>,
}

impl Kind {
    const fn of<R: Record>() -> Self {
        Self {
            name: R::KIND,
            includes: R::INCLUDES,
            reverse: |data, undoing| Box::pin(async { parse::<R>(data)?.reverse(undoing).await }),
            rewrite: |data| Ok(json!(parse::<R>(data)?)),
        }
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        KINDS.iter().find(|kind| kind.name == name).ok_or_else(|| {
            Error::unsupported(format!("A newer release made this change, and only it can undo a {name}."))
        })
    }
}

macro_rules! kinds {
    ($($record:ty,)*) => {
        pub const KINDS: &[Kind] = &[$(Kind::of::<$record>()),*];
        pub const ROUTES: Route = Route::group(&[$(<$record>::ROUTES),*]);
    };
}

kinds! {
    // Events and access
    indico::access::AccessEdited,
    indico::events::EventEdited,
    indico::events::PublicationSet,
    indico::events::features::FeatureEnabled,
    crate::workflows::event_creation::EventsCreated,
    crate::workflows::event_dates::EventMoved,
    crate::workflows::refiling::EventRefiled,
    crate::workflows::category_creation::CategoryCreated,
    crate::workflows::contribution_types::TypeCreated,
    indico::contributions::types::TypeEdited,

    // Sessions, contributions and people
    indico::sessions::SessionCreated,
    indico::sessions::SessionEdited,
    indico::contributions::ContributionCreated,
    indico::contributions::ContributionEdited,
    indico::contributions::SubcontributionCreated,
    indico::contributions::SubcontributionEdited,
    indico::people::SubmittersJoined,
    crate::workflows::contribution_undo::LengthChanged,
    crate::workflows::contribution_undo::SessionAssigned,
    crate::workflows::track_assignment::TrackChanged,

    // The timetable
    crate::workflows::timetable::TimetableChanged,
    crate::workflows::timetable::Progress,
    crate::workflows::timetable::EntryEdited,

    // A conference's site
    indico::layout::PageCreated,
    indico::layout::PageEdited,
    indico::layout::LogoSet,

    // Material, minutes and rooms
    indico::material::FolderCreated,
    indico::material::AttachmentAdded,
    indico::material::AttachmentEdited,
    indico::minutes::MinutesSaved,
    indico::rooms::RoomBooked,

    // Registration, reminders and surveys
    indico::registration::checkin::CheckinSet,
    indico::registration::Moderated,
    indico::registration::RegistrationsMade,
    indico::registration::RegistrationSent,
    indico::registration::updating::RegistrationsUpdated,
    indico::registration::updating::RegistrationUpdated,
    indico::registration::Invited,
    indico::registration::tags::Tagged,
    indico::registration::tags::TagCreated,
    indico::registration::forms::FormCreated,
    indico::registration::forms::FormScheduled,
    indico::registration::forms::FormEdited,
    indico::registration::forms::QuestionEdited,
    indico::registration::forms::QuestionSwitched,
    indico::registration::forms::QuestionsAdded,
    indico::reminders::ReminderAdded,
    indico::surveys::SurveyCreated,
    indico::surveys::SurveySwitched,
    indico::surveys::SurveyEdited,
    indico::surveys::SurveyQuestionEdited,
    indico::surveys::SurveyQuestionsAdded,

    // Tracks, abstracts and papers
    crate::workflows::track_creation::TrackCreated,
    crate::workflows::review_questions::QuestionAdded,
    indico::reviewing::CallScheduled,
    indico::reviewing::ReviewQuestionEdited,
    indico::abstracts::TeamsChanged,
    indico::abstracts::StandardMailsAdded,
    indico::abstracts::AbstractSubmitted,
    indico::abstracts::AbstractEdited,
    indico::abstracts::ReviewingTracksChanged,
    indico::abstracts::AbstractWithdrawn,
    indico::tracks::TrackEdited,
    indico::abstracts::ReviewEdited,
    indico::abstracts::CommentAdded,
    crate::workflows::judging::AbstractsJudged,
    indico::papers::LayoutSwitched,
    indico::papers::PapersAssigned,
    indico::papers::ReviewEdited,
    indico::papers::CommentAdded,
    indico::papers::PaperJudged,
    indico::papers::PaperResetBegun,

}
