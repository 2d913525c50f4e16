//! Which right each route takes, by the `_check_access` of its controller in Indico. A 403 does not say, and what it
//! does say is translated.

use super::Right;

impl Right {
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
