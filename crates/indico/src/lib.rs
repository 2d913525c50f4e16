//! A typed client for Indico, the event management system.
