//! Who has registered: reading, checking in and moderating.

mod get_registration;
mod list_people;
mod list_registration_forms;
mod list_registrations;
mod moderate_registration;
mod set_checkin;
mod timezone;

super::toolset![
    list_registration_forms,
    list_registrations,
    get_registration,
    set_checkin,
    moderate_registration,
    list_people
];
