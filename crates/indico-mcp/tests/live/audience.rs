//! Who can see what, before and after a call.
