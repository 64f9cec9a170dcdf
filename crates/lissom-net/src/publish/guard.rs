//! Mistakes that would strand the players of a live release.

use lissom_format::release::{Head, SigningKey};

use super::Publisher;
use super::history::History;
use super::release::Release;
use crate::error::{Result, refuse};
use crate::{ENCRYPTION_KEY, SIGNING_KEY};

/// Fewer paths say nothing of which game they are from.
const MIN_SAMPLE: usize = 16;

impl Publisher {
    pub(super) fn signer(&self) -> Option<String> {
        self.signing_key.as_ref().map(|key| key.public_key().to_string())
    }

    pub(super) fn check_game(&self, release: &Release, history: &History) -> Result<()> {
        let place = &history.destination;
        let Some(live) = history.live() else {
            if history.head.is_some() {
                refuse!(
                    "{place} has a release that is not in its history. Replace it with --take-over."
                );
            }
            return Ok(());
        };
        let advice = "Choose another destination, or replace that with --take-over.";
        let (was, now) = (&live.game, &release.game);
        if let Some(kind) = was.kind()
            && was.kind() != now.kind()
            && release.restores.is_none()
        {
            let now = now.kind().unwrap_or("plain files, with no release or target".into());
            refuse!("{place} has {kind}, and this is {now}. {advice}");
        }
        let shared = was.sample.iter().filter(|path| release.paths.contains(path)).count();
        let is_unlike = was.sample.len() >= MIN_SAMPLE && shared * 4 < was.sample.len();
        match (&was.name, &self.name) {
            (Some(was), Some(now)) if was != now => {
                refuse!("{place} has {was}, not {now}. {advice}")
            }
            (None, _) | (_, None) if is_unlike && release.restores.is_none() => refuse!(
                "{place} seems to have another game: this one lacks most of its files. {advice}"
            ),
            _ => Ok(()),
        }
    }

    pub(super) fn check_keys(&self, release: &Release, history: &History) -> Result<()> {
        let Some(live) = history.live() else { return Ok(()) };
        let (place, advice) = (&history.destination, "Or, to change keys, give --new-keys.");
        if live.signer.is_some() && live.signer != self.signer() {
            refuse!(
                "{place} is signed, and installed games would reject this release. Set {SIGNING_KEY} to the same key. {advice}"
            );
        }
        let is_rekeyed = live.head().key_id != release.head.key_id;
        match &release.restores {
            None if is_rekeyed => refuse!(
                "{place} is encrypted with another key than this release, or only one of them is. Set {ENCRYPTION_KEY} as it was. {advice}"
            ),
            None => Ok(()),
            Some(old) => {
                // Or else whoever can write to the destination could have anything signed.
                let public_key = self.signing_key.as_ref().map(SigningKey::public_key);
                if is_rekeyed || Head::from_bytes(&old.head_bytes(), public_key.as_ref()).is_err() {
                    refuse!(
                        "Release {} had other keys. Publish its output again. {advice}",
                        old.sequence
                    );
                }
                Ok(())
            }
        }
    }
}
