//! Where an instance's token comes from.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use indico::http::{Site, Token};
use indico_model::{Error, Result};

use crate::store::{StoredInstance, StoredSettings, StoredToken};

pub enum Credential {
    /// The variable that holds, or would hold, the token.
    Variable {
        name: String,
        token: Option<Token>,
    },
    Stored(SignIn),
    /// A site that is known only from a link on the command line.
    Visitor,
}

/// The token is fetched by the first call, as a keyring is slow and may ask the user.
pub struct SignIn {
    data_dir: PathBuf,
    pub client_id: Option<String>,
    last_read: Mutex<Option<(StoredInstance, Token)>>,
}

impl Credential {
    pub(super) fn stored(data_dir: PathBuf, instance: &StoredInstance) -> Self {
        Self::Stored(SignIn { data_dir, client_id: instance.client_id.clone(), last_read: Mutex::default() })
    }

    pub fn has_token(&self) -> bool {
        matches!(self, Self::Variable { token: Some(_), .. } | Self::Stored(_))
    }

    pub fn variable(&self) -> Option<&str> {
        match self {
            Self::Variable { name, .. } => Some(name),
            _ => None,
        }
    }

    pub(super) fn token(&self, site: &Site) -> Result<Option<Token>> {
        match self {
            Self::Variable { token, .. } => Ok(token.clone()),
            Self::Stored(sign_in) => sign_in.token(site.base().as_str()).map(Some),
            Self::Visitor => Ok(None),
        }
    }
}

impl SignIn {
    /// A server that is running follows a `logout`, and a new `login`.
    fn token(&self, url: &str) -> Result<Token> {
        let saved = StoredSettings::read(&self.data_dir)?;
        let instance =
            saved.instance_at(url).ok_or_else(|| Error::auth(format!("The user has signed out of {url}.")))?;
        let mut last_read = self.last_read.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, token)) = last_read.as_ref().filter(|(known, _)| known == instance) {
            return Ok(token.clone());
        }
        let token = Token::new(&StoredToken { data_dir: &self.data_dir, url }.read(&instance.token)?)?;
        *last_read = Some((instance.clone(), token.clone()));
        Ok(token)
    }
}
