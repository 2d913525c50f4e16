//! Who has registered: reading, checking in and moderating.

mod get_registration;
mod list_people;
mod list_registration_forms;
mod list_registrations;
mod moderate_registration;
mod set_checkin;
mod timezone;

super::toolset![
    list_registration_forms: "List registration forms",
    list_registrations: "List registrations",
    get_registration: "Read a registration",
    set_checkin: "Check people in or out",
    moderate_registration: "Approve or reject registrations",
    list_people: "List an event's people",
];
