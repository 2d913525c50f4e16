//! The rights that a refusal can name. Permissions are named as on Indico's protection pages.

use indico_model::{Cause, Error};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Right {
    ReadEvent,
    /// What may have a protection of its own, under this name.
    ReadPart(&'static str),
    ManageEvent,
    /// One of an event's permissions, which its managers have too.
    Permission(&'static str),
    /// The "Registration" permission, or the part of it that has this name in newer releases. It is named only for
    /// writes: jobs of all kinds begin with the same reads, and a part that allows those may not allow the job.
    Registration(&'static str),
    ManageSeries,
    MoveEvent,
    SubmitForEvent,

    ManageSession,
    CoordinateSession,
    /// Coordinating a session, with the further rights that an event can give its coordinators.
    ChangeInSession,
    ManageTalk,
    EditTalk,
    SubmitForTalk,

    ReadAbstract,
    SubmitAbstract,
    EditAbstract,
    WithdrawAbstract,
    CommentOnAbstract,
    ReviewAbstract,
    JudgeAbstract,
    SubmitPaper,
    CommentOnPaper,
    ReviewPaper,
    JudgePaper,
    /// One of the teams of a call for papers, under this name.
    PaperTeam(&'static str),
    Authorship,

    ReadCategory,
    CreateEvents,
    ManageCategory,

    UseRooms,
    BookRoom,
    ModerateRoom,
    CancelBooking,
}

impl Right {
    /// Says what the job takes, and not what the user lacks: Indico also answers 403 for a passed deadline or the like.
    pub fn refusal(self, what_happened: impl Into<String>) -> Error {
        let refusal = Error::forbidden(what_happened);
        // A write may begin with a read, and then takes more.
        if matches!(self, Self::ReadEvent | Self::ReadPart(_) | Self::ReadAbstract | Self::ReadCategory) {
            return refusal.and(format_args!("Reading it takes {}.", self.in_words()));
        }
        refusal.and(self.sentence()).because(Cause::TakesRight(self.sentence()))
    }

    /// For a job that takes this right, though a lesser one would do for the request that was refused.
    pub fn in_place_of_lesser(self, mut error: Error) -> Error {
        for cause in &mut error.causes {
            if let Cause::TakesRight(sentence) = cause {
                let lesser = std::mem::replace(sentence, self.sentence());
                error.message = error.message.replace(&lesser, sentence);
            }
        }
        error
    }

    fn sentence(self) -> String {
        format!("It takes {}.", self.in_words())
    }

    pub(crate) fn in_words(self) -> String {
        let or_manage = "or the right to manage the event";
        let words = match self {
            Self::ReadEvent => "read access to the event",
            Self::ReadPart(part) => return format!("read access to the {part}, which may be protected by itself"),
            Self::ManageEvent => "the right to manage the event",
            Self::Permission(name) => return format!("the event's \"{name}\" permission, {or_manage}"),
            Self::Registration(part) => {
                return format!(
                    "the event's \"Registration\" permission (where Indico divides that, \"{part}\" will do), {or_manage}"
                );
            }
            Self::ManageSeries => "the right to manage every event of the series",
            Self::MoveEvent => "the right to manage the event, and to create events in the category that it goes to",
            Self::SubmitForEvent => {
                "the right to manage the event, or its \"Submission\" permission unless it keeps material to managers"
            }

            Self::ManageSession => "the right to manage the session or the event",
            Self::CoordinateSession => {
                "the session's \"Coordination\" permission, or the right to manage it or the event"
            }
            Self::ChangeInSession => {
                "the right to manage the session or the event. The session's \"Coordination\" permission will do, but \
                 to change blocks or edit talks only if the event allows that to coordinators"
            }
            Self::ManageTalk => {
                "the right to manage the talk, its session or the event, or the event's \"Contributions\" permission"
            }
            Self::EditTalk | Self::SubmitForTalk => {
                let condition = match self {
                    Self::EditTalk => "if the event lets submitters edit",
                    _ => "unless the event keeps material to managers",
                };
                let managing = Self::ManageTalk.in_words();
                return format!("{managing}. The talk's \"Submission\" permission will do {condition}");
            }

            Self::ReadAbstract => {
                "being an author of the abstract or a reviewer or convener of its track, or the event's \"Abstracts\" \
                 permission"
            }
            Self::SubmitAbstract => "read access to the event, and an open call for abstracts",
            Self::EditAbstract => {
                "being the abstract's submitter or an author whom the call lets edit, or the event's \"Abstracts\" \
                 permission until it is judged"
            }
            Self::WithdrawAbstract => {
                "being the abstract's submitter, until it is judged, or the event's \"Abstracts\" permission"
            }
            Self::CommentOnAbstract => {
                "being a reviewer or convener of the abstract's track, or the event's \"Abstracts\" permission, and a \
                 call that allows comments"
            }
            Self::ReviewAbstract => "being a reviewer of the abstract's track, until it is judged",
            Self::JudgeAbstract => {
                "the event's \"Abstracts\" permission, or being a convener of the abstract's track if the call allows \
                 that to conveners"
            }
            Self::SubmitPaper => "the talk's \"Submission\" permission, or being the submitter of its abstract",
            Self::CommentOnPaper => return format!("being a submitter, reviewer or judge of the paper, {or_manage}"),
            Self::ReviewPaper => "being a reviewer of the paper, until it is judged or the deadline passes",
            Self::JudgePaper => return format!("being a judge of the paper {or_manage}, until the deadline"),
            Self::PaperTeam(team) => {
                return format!("being one of the event's {team}, or its \"Paper Manager\" permission");
            }
            Self::Authorship => "being the one who wrote it",

            Self::ReadCategory => "read access to the category",
            Self::CreateEvents => "the category's \"Event creation\" permission, or the right to manage the category",
            Self::ManageCategory => "the right to manage the category",

            Self::UseRooms => "access to room booking, which the site's administrators give",
            Self::BookRoom => {
                "the room's \"Book\" or \"Prebook\" permission, which its owner gives, and a room that is open for booking"
            }
            Self::ModerateRoom => {
                "the room's \"Moderate\" permission, or the right to manage the room, as its owner has"
            }
            Self::CancelBooking => "being the one who booked or was booked for, until the booking has begun",
        };
        words.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_right_that_a_refusal_names_gives_way_to_a_wider_one() {
        let widened = |error| Right::ManageEvent.in_place_of_lesser(error);
        assert_eq!(widened(Right::ManageSession.refusal("No.").about("A")), Right::ManageEvent.refusal("A: No."));
        let of_reading = Right::ReadEvent.refusal("The talk \"It takes two\" is protected.");
        assert_eq!(widened(of_reading.clone()), of_reading);
    }
}
