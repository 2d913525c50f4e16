//! Refusals mean the same in every language.
