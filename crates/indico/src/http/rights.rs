//! Which right each route takes, by the `_check_access` of its controller in Indico. A 403 does not say, and what it
//! does say is translated. Permissions are named as on Indico's protection pages.

use indico_model::{Code, Error};

const TAKES: &str = "It takes ";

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
        // A write may begin with a read, and then takes more.
        let is_reading = matches!(self, Self::ReadEvent | Self::ReadPart(_) | Self::ReadAbstract | Self::ReadCategory);
        let takes = if is_reading { "Reading it takes " } else { TAKES };
        Error::forbidden(what_happened).and(format_args!("{takes}{}.", self.in_words()))
    }

    /// For a job that takes this right, though a lesser one would do for the request that was refused.
    pub fn in_place_of_lesser(self, error: Error) -> Error {
        match error.message.rsplit_once(TAKES).filter(|_| error.code == Code::Forbidden) {
            Some((what_happened, _)) => self.refusal(what_happened.trim_end()),
            None => error,
        }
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

    /// `None` where it depends on more than the route, or is nothing that a user can be given.
    pub(super) fn for_request(path: &str, writes: bool) -> Option<Self> {
        let segments: Vec<_> = path.split('/').filter(|segment| !segment.is_empty()).collect();
        Some(match segments.as_slice() {
            ["api", "checkin", ..] if writes => Self::Registration("check-in only"),
            ["api", "checkin", ..] => Self::Permission("Registration"),
            ["event", "create", ..] => Self::CreateEvents,
            ["event", _, "manage", rest @ ..] => Self::in_management(rest, writes),
            ["event", _, "abstracts", rest @ ..] => Self::for_abstracts(rest),
            ["event", _, "papers", "api", _] if writes => Self::JudgePaper,
            ["event", _, "papers", rest @ ..] => Self::for_papers(rest),
            ["event", _, rest @ ..] => Self::in_event(rest)?,
            ["e", _] => Self::ReadEvent,
            ["event-series", ..] => Self::ManageSeries,
            ["category", _, "manage", ..] => Self::ManageCategory,
            ["category", _, "attachments", ..] | ["export", "event", _, "material", ..] => Self::ReadPart("file"),
            ["category", _, ..] => Self::ReadCategory,
            ["export", "attachments" | "note", ..] => Self::ReadPart("event, session or talk"),
            ["rooms", "api", "booking", "create"] => Self::BookRoom,
            ["rooms", "api", "bookings", .., "cancel"] => Self::CancelBooking,
            ["rooms", "api", "bookings", .., "approve" | "reject"] => Self::ModerateRoom,
            ["rooms", ..] => Self::UseRooms,
            _ => return None,
        })
    }

    fn in_event(path: &[&str]) -> Option<Self> {
        Some(match path {
            ["api", "note"] => Self::Permission("Submission"),
            ["sessions", _, "api", "note"] => Self::ManageSession,
            ["contributions", .., "api", "note"] => Self::SubmitForTalk,
            ["contributions", _, "paper", ..] => Self::SubmitPaper,
            [.., "attachments", _, _, _] => Self::ReadPart("file"),
            ["contributions" | "sessions", "mine" | "customize"] => Self::ReadEvent,
            ["contributions", _, ..] => Self::ReadPart("talk"),
            ["sessions", _, ..] => Self::ReadPart("session"),
            ["page", _] => Self::ReadPart("page"),
            ["api", "registration", _, "invitations" | "tags", ..] => Self::Permission("Registration"),
            ["registrations", _, ..] => Self::ReadPart("registration form"),
            ["check-person-email"] | ["editing", ..] => return None,
            _ => Self::ReadEvent,
        })
    }

    fn in_management(path: &[&str], writes: bool) -> Self {
        match path {
            ["attachments", ..] => Self::SubmitForEvent,
            ["contributions", "published"] => Self::ManageEvent,
            ["contributions", talk, rest @ ..] if is_id(talk) => match rest {
                ["attachments", ..] | ["subcontributions", _, "attachments", ..] => Self::SubmitForTalk,
                [.., "edit"] => Self::EditTalk,
                _ => Self::ManageTalk,
            },
            ["contributions", ..] | ["api", "persons", "email", ..] => Self::Permission("Contributions"),
            ["sessions", session, ..] if is_id(session) => Self::ManageSession,
            ["timetable", "session", _, rest @ ..] => match rest {
                [] | ["add-break" | "not-scheduled"] | [.., "schedule" | "info"] => Self::CoordinateSession,
                ["add-contribution"] => Self::ManageSession,
                _ => Self::ChangeInSession,
            },
            ["registration", _, "registrations", rest @ ..] if writes => match rest {
                [.., "approve" | "reject" | "reset" | "withdraw"] => Self::Registration("moderation only"),
                [.., "create" | "edit" | "delete"] => Self::Registration("manage participants only"),
                _ => Self::Permission("Registration"),
            },
            ["registration" | "receipts", ..] => Self::Permission("Registration"),
            ["abstracts", _, "edit"] => Self::EditAbstract,
            ["abstracts", ..] => Self::Permission("Abstracts"),
            ["papers", ..] => Self::Permission("Paper Manager"),
            ["surveys", ..] => Self::Permission("Surveys"),
            ["move"] => Self::MoveEvent,
            ["api", "principals"] | ["api", "persons", "search"] => Self::ReadEvent,
            _ => Self::ManageEvent,
        }
    }

    fn for_abstracts(path: &[&str]) -> Self {
        match path {
            ["submit"] => Self::SubmitAbstract,
            [_, "edit"] => Self::EditAbstract,
            [_, "withdraw"] => Self::WithdrawAbstract,
            [_, "comment"] => Self::CommentOnAbstract,
            [_, "comments", _] => Self::Authorship,
            [_, "review" | "reviews", ..] => Self::ReviewAbstract,
            [_, "judge" | "reset" | "notifications" | "reviewing-tracks"] => Self::JudgeAbstract,
            [one, ..] if is_id(one) => Self::ReadAbstract,
            _ => Self::ReadEvent,
        }
    }

    fn for_papers(path: &[&str]) -> Self {
        match path {
            ["judging", ..] => Self::PaperTeam("paper judges"),
            ["reviewing"] => Self::PaperTeam("paper reviewers or judges"),
            ["api", _, "paper", ..] => Self::SubmitPaper,
            ["api", _, "judge"] => Self::JudgePaper,
            ["api", _, "comment"] => Self::CommentOnPaper,
            ["api", .., "comment", _] => Self::Authorship,
            ["api", _, "review", _] | ["api", .., "review", _, "edit"] => Self::ReviewPaper,
            ["api", talk] | [talk, "files", ..] if is_id(talk) => Self::ReadPart("talk"),
            _ => Self::ReadEvent,
        }
    }
}

fn is_id(segment: &str) -> bool {
    segment.bytes().all(|byte| byte.is_ascii_digit())
}
