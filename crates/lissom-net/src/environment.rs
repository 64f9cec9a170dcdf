//! Where secrets come from, and how they are kept out of what is printed or published.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::error::{Result, refuse};

/// The variable that holds the key that signs releases.
pub const SIGNING_KEY: &str = "LISSOM_SIGNING_KEY";
/// The variable that holds the key that encrypts them.
pub const ENCRYPTION_KEY: &str = "LISSOM_ENCRYPTION_KEY";

/// The ends of the names of variables that no file may give away. A game ships its encryption key.
const NEVER_SHIPPED: [&str; 3] = [SIGNING_KEY, "_SECRET_ACCESS_KEY", "_SESSION_TOKEN"];
const NEVER_PRINTED: [&str; 2] = [ENCRYPTION_KEY, "_ACCESS_KEY_ID"];

/// Environment variables. They cannot be printed.
#[derive(Clone, Default)]
pub struct Environment(BTreeMap<String, String>);

impl<S: Into<String>> FromIterator<(S, S)> for Environment {
    fn from_iter<I: IntoIterator<Item = (S, S)>>(variables: I) -> Self {
        let trimmed = |(name, value): (S, S)| (name.into(), value.into().trim().to_owned());
        Self(variables.into_iter().map(trimmed).collect())
    }
}

impl Environment {
    /// This process's variables.
    pub fn of_process() -> Self {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// Reads a key, if its variable is set. An empty one is an error, as that is how a CI system
    /// passes a secret that it lacks.
    pub fn key<K: FromStr>(&self, name: &str) -> Result<Option<K>> {
        match self.0.get(name).map(|value| value.parse()) {
            Some(Err(_)) => {
                refuse!("{name} is not 64 hexadecimal digits. `lissom keys` makes keys.")
            }
            key => Ok(key.and_then(Result::ok)),
        }
    }

    /// Replaces each secret with its variable's name.
    pub fn redact(&self, text: &str) -> String {
        let secrets = self.named(&NEVER_SHIPPED).chain(self.named(&NEVER_PRINTED));
        secrets
            .filter(|(_, value)| value.len() >= 8)
            .fold(text.to_owned(), |text, (name, value)| text.replace(value, &format!("${name}")))
    }

    /// The variable whose secret is in `bytes`, as when a bundler has inlined the environment.
    pub(crate) fn secret_in(&self, bytes: &[u8]) -> Option<&str> {
        self.find(&NEVER_SHIPPED, bytes)
    }

    /// Refuses a text that is to be stored and shown, if it holds a secret. `what` names the text.
    pub fn check_public(&self, what: &str, text: &str) -> Result<()> {
        let bytes = text.as_bytes();
        if let Some(name) = self.secret_in(bytes).or(self.find(&NEVER_PRINTED, bytes)) {
            refuse!("{what} holds the value of {name}, and would be published. Take it out.");
        }
        Ok(())
    }

    fn find(&self, ends: &[&str], bytes: &[u8]) -> Option<&str> {
        // A short one is a word, such as a test server's password, and may be there by chance.
        let mut secrets = self.named(ends).filter(|(_, value)| value.len() >= 20);
        secrets
            .find_map(|(name, value)| memchr::memmem::find(bytes, value.as_bytes()).map(|_| name))
    }

    fn named(&self, ends: &[&str]) -> impl Iterator<Item = (&str, &str)> {
        let all = self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        all.filter(move |(name, _)| ends.iter().any(|end| name.ends_with(end)))
    }
}
