//! An event's programme: sessions, talks and the timetable.

mod agenda_report;
mod apply_agenda;
mod assign_contribution_session;
mod attachments;
mod check_timetable;
mod create_break;
mod create_contribution;
mod create_session;
mod create_session_block;
mod delete_contribution;
mod delete_session;
mod entry_change;
mod get_contribution;
mod get_timetable;
mod list_contributions;
mod list_sessions;
mod move_timetable_entry;
mod schedule_contribution;
mod shifting;
mod unschedule_timetable_entry;
mod update_break;
mod update_contribution;
mod update_session;
mod update_session_block;

super::toolset![
    get_timetable,
    list_contributions,
    get_contribution,
    list_sessions,
    check_timetable,
    create_session,
    update_session,
    create_session_block,
    update_session_block,
    create_break,
    update_break,
    create_contribution,
    update_contribution,
    assign_contribution_session,
    schedule_contribution,
    move_timetable_entry,
    unschedule_timetable_entry,
    apply_agenda,
    delete_contribution,
    delete_session,
];
