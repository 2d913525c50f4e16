use crate::Cause;

/// Something that a call does or finds besides what was asked, in whole sentences.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    pub message: String,
    pub cause: Option<Cause>,
}

impl Warning {
    pub fn because(cause: Cause, message: impl Into<String>) -> Self {
        Self { message: message.into(), cause: Some(cause) }
    }
}

impl<T: Into<String>> From<T> for Warning {
    fn from(message: T) -> Self {
        Self { message: message.into(), cause: None }
    }
}
