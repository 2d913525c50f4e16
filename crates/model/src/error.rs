//! One error type, classified by what the caller can do next.

use std::fmt;

use crate::Cause;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub code: Code,
    /// What happened, in whole sentences. It names no tool and no setting.
    pub message: String,
    /// The facts that a tool has advice for. There are several only if several faults are told at once.
    pub causes: Vec<Cause>,
}

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident $name:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Code {
            $($(#[$doc])* $variant,)*
        }

        impl Code {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($name),)*
                }
            }
        }

        impl Error {
            $($(#[$doc])*
            pub fn $name(message: impl Into<String>) -> Self {
                Self { code: Code::$variant, message: message.into(), causes: Vec::new() }
            })*
        }
    };
}

codes! {
    /// The caller's input is wrong, and nothing was sent.
    InvalidInput invalid_input,
    NotFound not_found,
    Forbidden forbidden,
    /// The programme exists but is still a draft.
    Unpublished unpublished,
    /// The token is missing, invalid or lacks a scope.
    Auth auth,
    Locked locked,
    /// Something changed or clashes; read again and decide.
    Conflict conflict,
    /// A setting of ours or a feature of Indico is off.
    Disabled disabled,
    /// Indico refused a write, and stored nothing of it.
    Rejected rejected,
    /// This Indico differs from those we know.
    Unsupported unsupported,
    TooLarge too_large,
    Unavailable unavailable,
    /// A write may or may not have been stored.
    UnknownOutcome unknown_outcome,
}

impl Error {
    pub fn because(mut self, cause: Cause) -> Self {
        if !self.causes.contains(&cause) {
            self.causes.push(cause);
        }
        self
    }

    /// Names what the message is about: `start: 02:30 does not exist…`.
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        self.message = format!("{subject}: {}", self.message);
        self
    }

    /// Adds a sentence at the end.
    pub fn and(mut self, sentence: impl fmt::Display) -> Self {
        let stop = if self.message.ends_with(['.', '?', '!']) { "" } else { "." };
        self.message = format!("{}{stop} {sentence}", self.message);
        self
    }

    /// Replaces Indico's bare "not found" with one that names the thing.
    pub fn or_missing(self, missing: Self) -> Self {
        if self.code == Code::NotFound { missing } else { self }
    }

    /// Whether Indico keeps this route from the caller or their token, so that another route may serve.
    pub fn is_denial(&self) -> bool {
        matches!(self.code, Code::Forbidden | Code::Auth | Code::Unpublished)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] {}", self.code.name(), self.message)
    }
}

impl std::error::Error for Error {}

/// Turns a denial into `None`, for reads that only some callers may make.
pub fn if_allowed<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_denial() => Ok(None),
        other => other.map(Some),
    }
}

/// `None` for what does not exist.
pub fn if_found<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.code == Code::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// `None` for what is missing or kept from the caller: of a draft, Indico may say either.
pub fn if_visible<T>(result: Result<T>) -> Result<Option<T>> {
    if_found(if_allowed(result)).map(Option::flatten)
}
