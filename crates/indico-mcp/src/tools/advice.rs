//! What a caller can do about the cause of an error or a warning. Only the tools speak of tools and settings.

use indico_model::{Cause, EntryKind, IdKind, LinkKind};

use crate::runtime::settings::{DOWNLOAD_DIR, TIMEOUT, UPLOAD_DIR};
use crate::runtime::{Credential, Instance, Settings};

pub fn advice(cause: &Cause, settings: &Settings) -> String {
    let for_folder = |advice, variable| settings.with_way_to_store(advice, variable, "FOLDER");
    let advice = match cause {
        Cause::Unknown(kind) => where_ids_come_from(*kind),
        Cause::LinkTo(kind) => what_takes_a_link_to(*kind),

        // Reaching Indico
        Cause::NeedsToken { .. } if settings.oauth.is_some() => {
            "Repeat the call, and the client is asked to sign in again; or reconnect this server in the client. One who \
             sends X-Indico-Token needs a new personal token."
        }
        Cause::NeedsToken { site } => {
            let instance = settings.instances.all.iter().find(|instance| instance.site.name == *site);
            return instance.map(how_to_get_a_token).unwrap_or_default();
        }
        Cause::TimedOut => {
            return settings.with_way_to_store("INDICO_TIMEOUT sets how long to wait.", TIMEOUT, "SECONDS");
        }
        Cause::TakesRight(_) | Cause::ApplicationRefused | Cause::RejectedField(_) => "",

        // The history
        Cause::HistoryOff => "INDICO_DATA_DIR names a folder for it.",
        Cause::HistoryIsNewer => "Upgrade this program, or point INDICO_DATA_DIR to another folder.",
        Cause::HistoryUnusable => {
            "If the disk is full, make room. If the file is damaged, move it away; a new one is then begun."
        }
        Cause::UndoOpens => "If that is wanted, repeat the call with reopen: true.",
        Cause::PartlyDone { change_id } => {
            return format!("To take back as much as was done, call undo with change_id {change_id}.");
        }

        // Texts
        Cause::LosesFormatting => "Give drop_formatting: true to accept that.",
        Cause::ReplacesFormattedDescription => {
            "Use description_edit to change some words and keep the rest, or pass drop_formatting."
        }
        Cause::ReplacesFormattedMinutes => {
            "Use mode \"edit\" with find and text to change some words and keep the rest, or pass drop_formatting."
        }
        Cause::WordsToEditAbsent => "Read it again, and copy the words from there.",
        Cause::WordsToEditRepeated => "Add the words beside it, to both find and text.",
        Cause::EditHidesRaisedDigits => "Give both as they are read, such as 10<sup>53</sup>.",
        Cause::EditChangesLayout => "Edit fewer words at a time, without markup, or replace the whole text.",
        Cause::PastedPicture => "Leave it out, or keep it by editing with find and text.",

        // Events and access
        Cause::EventUnfinished => "Correct it with update_event.",
        Cause::MayNotCreateEvents => "list_categories shows where they may.",
        Cause::NoUnlistedEvents => "Leave listed out, and use protection_mode: protected to keep the event private.",
        Cause::OnlyLecturesRecur => "Repeat other events with clone_event.",
        Cause::InNoSeries => {
            "In place of and_later, name the other events in and_events; list_category_events finds them."
        }
        Cause::TypesNotCopied => {
            "Add them with update_event, or name abstract_settings in include if there is a call for abstracts."
        }
        Cause::RemindersNotCopied => "Name reminders in include to copy them.",
        Cause::CopyIsDraft => "update_event publishes it.",
        Cause::CopyMayBePublished => "Set published: false with update_event.",
        Cause::TimetableDrifted => "Check them with get_timetable, and correct them with move_timetable_entry.",
        Cause::UserSearchRestricted => "Give the event_id or category_id of something that the token's user manages.",
        Cause::NoAccount { email } => return format!("To mean whoever signs up with it, write Email:{email}."),
        Cause::ManagesThroughOthers => "Grant them manage in the same call.",
        Cause::SubcontributionHasNoList => "Leave out subcontribution_id.",
        Cause::AddressAsName => "Give it as email.",
        Cause::AffiliationNotPredefined => "Give that person one of them, or an empty affiliation.",

        // The programme
        Cause::OtherKindOfEntry(EntryKind::SessionBlock) => "Use update_session_block.",
        Cause::OtherKindOfEntry(EntryKind::Contribution) => "Use update_contribution.",
        Cause::OtherKindOfEntry(EntryKind::Break) => "Use update_break.",
        Cause::PartialDraft => "get_timetable shows the sessions that you coordinate.",
        Cause::OutsideEvent => "Correct the time, or first change the event's dates with update_event.",
        Cause::NeedsStart => {
            "In a conference, talks can do without: give scheduled: false, or for a sheet columns [\"TBD=start\"]."
        }
        Cause::NeedsBlock => {
            "Choose a time in a block, give a session_block_id to stretch one, or add one with create_session_block."
        }
        Cause::SeveralBlocks => "Give a session_block_id.",
        Cause::BelongsToSession => "A session's title and description are changed with update_session.",
        Cause::MoreOverlaps => "check_timetable lists them.",
        Cause::NowUnscheduled => "Place it with schedule_contribution.",
        Cause::NowProtected => "update_access changes that.",
        Cause::OpenToOutsiders => "With update_access, first let them read the event, or protect the talk.",

        // Material, minutes and search
        Cause::MaterialIsLink => "It takes url and not file_path.",
        Cause::MaterialIsFile => "It takes file_path and not url.",
        Cause::NotAFileAddress => {
            "Take it from list_material, or a page's from get_event; read an event with get_event, and minutes with read_minutes."
        }
        Cause::TemplateUnchosen => "Name one as template.",
        Cause::UploadUntitled => "Set its title with update_material.",
        Cause::MinutesAbsent => "Append to start them.",
        Cause::MinutesUnread => "To replace them, give the revision_id from read_minutes; or append.",
        Cause::MinutesChanged => "Read them again.",
        Cause::ScanGaveUp => "Go on from that date, or choose a narrower category.",
        Cause::TooManyHits => "Add words, or give event_id, category_id or dates.",
        Cause::TooManyTitles => "Add words, a category or dates.",

        // Local files
        Cause::UploadsOff => return for_folder("Set INDICO_UPLOAD_DIR to the folder that holds them.", UPLOAD_DIR),
        Cause::OutsideUploadFolder => {
            return for_folder("Put the file into that folder, which INDICO_UPLOAD_DIR sets.", UPLOAD_DIR);
        }
        Cause::DownloadsOff => {
            return for_folder("Set INDICO_DOWNLOAD_DIR to a folder; over HTTP it is always off.", DOWNLOAD_DIR);
        }
        Cause::DocumentTooLong => "Narrow it with pages or query.",
        Cause::DocumentUnreadable => "Open it in another program, by its url or with save.",
        Cause::OnlyAsImages => "To see it, use as_image, without query.",
        Cause::OnlyAsText => "Leave out as_image.",
        Cause::PagesTooIntricate => "Ask for one page at a time, or leave out as_image.",
        Cause::SheetTooLarge => "Keep only the agenda in it.",
        Cause::SheetUnclear => {
            "Say what the columns hold, by header or letter: columns [\"Was=title\", \"C=speakers\", \"D=ignore\"]. For \
             times down the side and rooms or days across, give layout: grid. Or look at the file with read_material, \
             and send items."
        }
        Cause::SheetFaulty => {
            "Correct the file, or the cells in this call: cells [\"D26=new text\", \"E26=\", \"27=ignore\"]. columns \
             [\"E=ignore\"] leaves out a whole column."
        }
        Cause::SeveralTabs => "Name those to read in tabs.",
        // Registration and surveys
        Cause::AmbiguousQuestion => "Give its number, as in #2.",
        Cause::OtherAmount => {
            "Indico records only whole payments. Take such rows out, and if the user accepts the difference, mark them by registration_ids."
        }
        Cause::AmbiguousChoices => "Give them one by one, in choices.",
        Cause::TooManyToReadSingly => "Narrow by state or query.",
        Cause::NamesMayBeShortened => "Narrow by state.",
        Cause::InactiveLeftOut => "To reach them, give state.",
        Cause::ClosesBeforeOpening => "Give both start and end.",
        Cause::GarbledInSubject => "Move it to the text.",
        Cause::LinkAsAddress => "Write it on its own.",
        Cause::PersonalLink => "Use the placeholder.",
        Cause::SurveyMayBePrivate => "A private one needs its link_token.",
        // Abstracts and papers
        Cause::EarlierCall => "Give open: true, or a start.",
        Cause::CallEndsBeforeStart => "Give both start and end.",
        Cause::NeedsCall => "Set it up first with set_call_for_abstracts, which does not open it unless told to.",
        Cause::NotATrackReviewer => "Even a manager must be made a reviewer, with set_call_for_abstracts.",
        Cause::NeedsTrack => "Give track_id.",
        Cause::NeedsTracks => "Give the one to keep in track_ids.",
        Cause::AbstractJudged => "Change its talk with update_contribution, or first call update_abstract with reset.",
        Cause::TalkOutlastsReset => {
            "delete_contribution removes such a talk, and unschedule_timetable_entry only its slot. Accepting the abstract \
             again keeps the talk as it is."
        }
        Cause::TalkOutlastsAcceptance => "Change it with update_contribution and assign_contribution_session.",
        Cause::SessionOpenToOutsiders => {
            "Accept without session_id; assign_contribution_session then keeps them closed."
        }
        Cause::ReviewTypeOff => "set_call_for_papers turns layout_reviewing on.",
        Cause::NotAssignedToPaper => "A manager can use assign_paper_reviewers.",
        Cause::NeedsReviewType => "Give review_type.",
        Cause::AwaitsCorrections => "Add to that with comment_paper.",
        // Rooms
        Cause::NeedsPeriod => "Give start and end, or event_id.",
        Cause::PastMidnight => "Give start and end for one part at a time.",
        Cause::TooFarAhead => "Book nearer the time, or take another room from find_rooms.",
        Cause::BookingTooLong => "Book it in parts.",
        Cause::SomeDaysFree(days) => return format!("To book only the other {days} days, pass skip_clashes: true."),
        Cause::RoomJustTaken => "Call again to see what is free.",
        Cause::HasRivals => "To accept that, pass reject_rivals: true.",
    };
    advice.to_owned()
}

fn how_to_get_a_token(Instance { site, credential, .. }: &Instance) -> String {
    let application = match credential {
        Credential::Variable { name, .. } => return format!("Create one at {} and set {name}.", site.token_page()),
        Credential::Stored(sign_in) => sign_in.client_id.as_ref().map(|id| format!(" --client-id {id}")),
        Credential::Visitor => None,
    };
    format!("Sign in at a terminal: `indico-mcp login {}{}`.", site.base(), application.unwrap_or_default())
}

fn what_takes_a_link_to(kind: LinkKind) -> &'static str {
    match kind {
        LinkKind::Site | LinkKind::Other => "search_events and list_categories find events and categories.",
        LinkKind::Category => "list_category_events takes that link, as does any category_id.",
        LinkKind::Event => "get_event, get_timetable and list_material take that link.",
        LinkKind::Page => "read_material takes that link.",
        LinkKind::Session => "get_timetable, list_material and update_session take that link.",
        LinkKind::SessionBlock => "get_timetable, update_session_block and unschedule_timetable_entry take that link.",
        LinkKind::Contribution | LinkKind::Subcontribution => {
            "get_contribution, list_material and update_contribution take that link."
        }
        LinkKind::File => "read_material and update_material take that link.",
    }
}

fn where_ids_come_from(kind: IdKind) -> &'static str {
    match kind {
        IdKind::Change => "list_my_changes lists those there are.",
        IdKind::Abstract => "Take abstract_id from list_abstracts; the number that people see is another.",
        IdKind::Attachment => "Take attachment_id from list_material.",
        IdKind::Booking => "Take booking_id from list_bookings.",
        IdKind::Category => "Find its id with list_categories.",
        IdKind::Contribution => {
            "Take contribution_id from list_contributions or get_timetable; the number that people see is public_id."
        }
        IdKind::Entry => "Take entry_id from get_timetable; it is not the contribution_id.",
        IdKind::Event => "Find its id with search_events.",
        IdKind::Paper => "Take contribution_id from list_papers.",
        IdKind::Principal => "Copy a principal from search_principals, unchanged.",
        IdKind::Registration => "Take registration_id from list_registrations.",
        IdKind::RegistrationForm => "Take form_id from list_registration_forms.",
        IdKind::Room => "Take room_id from find_rooms.",
        IdKind::Session => "Take session_id from list_sessions.",
        IdKind::SessionBlock => "Take session_block_id from get_timetable; it is not the entry_id.",
        IdKind::Subcontribution => "Take subcontribution_id from get_contribution.",
        IdKind::Survey => "Take survey_id from list_surveys.",
        IdKind::Track => "Take track_id from list_tracks.",
    }
}
