//! From the plan for one file to its result.

use super::{File, Materials};
use crate::Target;
use crate::audio::{self, AudioFacts};
use crate::error::Result;
use crate::job::{Encode, ImageFacts, ImageInput, Pixels, PlainRecipe};
use crate::paths::extension;
use crate::settings::Treatment;
use crate::store::Blob;
use crate::survey::Content;
use crate::workshop::Done;

pub(super) enum Plan<'a> {
    Copy {
        reason: String,
    },
    /// Copy, with a warning that completes a sentence about the file.
    Warn(String),
    Encode(Encode<'a>),
}

/// What stands for a source in the output.
#[derive(Clone)]
pub(super) struct Outcome {
    pub blob: Blob,
    /// The extension that suits the bytes, whatever the source was called.
    pub extension: String,
    pub is_new: bool,
    pub reason: String,
    pub warning: Option<String>,
    pub image: Option<ImageFacts>,
    pub sound: Option<AudioFacts>,
}

impl<'a> Plan<'a> {
    /// For a variant that is not wanted.
    pub const NOTHING: Self = Self::Copy { reason: String::new() };

    pub fn astc(pixels: Pixels<'a>, treatment: &Treatment) -> Self {
        let job = Encode::Astc {
            pixels,
            options: treatment.astc.clone(),
            premultiply: treatment.premultiply,
        };
        if treatment.astc.blocks.is_empty() { Self::NOTHING } else { Self::Encode(job) }
    }

    /// A sound in a format that the target plays.
    pub fn sound((asset, treatment): File<'a>, target: Target) -> Self {
        let kbps_per_channel = treatment.audio_kbps.unwrap_or(target.default_kbps_per_channel());
        Self::Encode(Encode::Sound { asset, playable: target.audio_formats(), kbps_per_channel })
    }

    /// The plan that no game can notice.
    pub fn drop_in(file @ (asset, treatment): File<'a>) -> Self {
        if let Some(reason) = untouchable(file) {
            return Self::Copy { reason };
        }
        match &asset.content {
            Content::Image { .. } => {
                let recipe = PlainRecipe { quality: treatment.quality, formats: &[] };
                Self::Encode(Encode::Plain(
                    Pixels::File(ImageInput::stored(asset, treatment)),
                    recipe,
                ))
            }
            Content::Sound(_) if treatment.lossless => {
                Self::Copy { reason: "Copied, as the settings ask for every sample.".into() }
            }
            Content::Sound(audio::AudioFormat::Vorbis | audio::AudioFormat::Mp3) => {
                let kbps_per_channel =
                    treatment.audio_kbps.unwrap_or(audio::DEFAULT_KBPS_PER_CHANNEL);
                Self::Encode(Encode::Sound { asset, playable: &[], kbps_per_channel })
            }
            Content::Json => Self::Encode(Encode::Json(asset)),
            Content::Font if let Some(characters) = &treatment.characters => {
                Self::Encode(Encode::Font { asset, characters })
            }
            Content::Impostor(what) => Self::Warn(format!("is {what}.")),
            Content::Sound(_) | Content::Font | Content::Other => {
                Self::Copy { reason: "Copied, as its format has nothing to gain.".into() }
            }
        }
    }
}

/// Why not a byte of a file may change.
pub(super) fn untouchable((asset, treatment): File) -> Option<String> {
    let pinned =
        asset.pinned_by.as_ref().map(|holder| format!("Copied, as {holder} holds its checksum."));
    pinned.or(treatment.skip.then(|| "Copied, as a rule skips it.".into()))
}

impl Outcome {
    /// The same file with other bytes.
    pub fn with(self, blob: Blob, reason: &str) -> Self {
        Self { blob, is_new: true, reason: reason.to_owned(), ..self }
    }

    pub fn copy((asset, _): File, reason: String) -> Self {
        let extension = match asset.content {
            Content::Image { format, .. } => format.extension().to_owned(),
            Content::Sound(format) => format.extension().to_owned(),
            _ => extension(&asset.path),
        };
        Self {
            blob: asset.blob.clone(),
            extension,
            is_new: false,
            reason,
            warning: None,
            image: None,
            sound: None,
        }
    }

    fn warn(file: File, warning: String) -> Self {
        Self {
            warning: Some(warning.clone()),
            ..Self::copy(file, format!("Copied, as it {warning}"))
        }
    }

    /// Puts a sentence before the reason.
    pub fn after(mut self, sentence: Option<&String>) -> Self {
        if let Some(sentence) = sentence.filter(|_| self.warning.is_none()) {
            self.reason = format!("{sentence} {}", self.reason);
        }
        self
    }

    /// Why an ASTC texture that was asked for is not there.
    pub fn excuse(&self) -> Option<&String> {
        Some(&self.reason).filter(|reason| !self.is_new && !reason.is_empty())
    }

    pub fn of(file: File, done: Done<Encode>) -> Self {
        let (made, blob) = match done {
            Ok(done) => done,
            Err(fault) => return Self::warn(file, fault.to_string()),
        };
        let kept = Self {
            image: made.image,
            sound: made.sound,
            ..Self::copy(file, made.verdict.to_string())
        };
        match made.extension {
            Some(own) if own.is_empty() => Self { blob, is_new: true, ..kept },
            Some(extension) => Self { blob, extension, is_new: true, ..kept },
            None => kept,
        }
    }
}

impl Materials<'_> {
    /// Carries out plans, all their jobs at once.
    pub(super) fn carry_out<'a>(
        &self,
        stage: &str,
        plans: impl IntoIterator<Item = (File<'a>, Plan<'a>)>,
    ) -> Result<Vec<Outcome>> {
        let mut jobs = Vec::new();
        let set_aside = |(file, plan)| match plan {
            Plan::Copy { reason } => Ok(Outcome::copy(file, reason)),
            Plan::Warn(warning) => Ok(Outcome::warn(file, warning)),
            Plan::Encode(job) => {
                jobs.push(job);
                Err(file)
            }
        };
        let known: Vec<_> = plans.into_iter().map(set_aside).collect();
        let mut done = self.workshop.run(stage, &jobs)?.into_iter();
        Ok(known
            .into_iter()
            .map(|known| {
                known.unwrap_or_else(|file| {
                    Outcome::of(file, done.next().expect("a result for each job"))
                })
            })
            .collect())
    }
}
