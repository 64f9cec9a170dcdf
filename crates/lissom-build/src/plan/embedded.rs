//! Makes an image of each one that lies inside a compiled model. The model's rules hold for it.

use std::collections::BTreeMap;

use lissom_format::compiled::Format;
use lissom_format::model::Model;

use super::outcome::Outcome;
use super::parts::{self, Part};
use super::{File, Materials};
use crate::error::Result;
use crate::job::{Compile, Surroundings, Unpack};
use crate::report::Report;
use crate::settings::Treatment;
use crate::survey::{Asset, Content};

#[derive(Default)]
pub(super) struct Embedded(Vec<Part>);

impl Embedded {
    pub fn unpack(
        materials: &Materials,
        files: &[File],
        compiled: &BTreeMap<usize, Outcome>,
    ) -> Result<Self> {
        let is_model = |at: &usize| {
            compiled[at].is_new && files[*at].0.compiles_to.as_deref() == Some(Model::KIND)
        };
        let (models, mut images): (Vec<_>, _) =
            (compiled.keys().copied().filter(is_model).collect(), Self::default());
        if models.is_empty() {
            return Ok(images);
        }
        let among = &Surroundings::new(materials.assets);
        let jobs: Vec<_> = (models.iter().map(|&model| files[model].0))
            .map(|model| Unpack(Compile { path: &model.path, source_bytes: model.blob.len, among }))
            .collect();
        for (&model, done) in models.iter().zip(materials.workshop.run("Unpacking models", &jobs)?)
        {
            let Ok((listed, blob)) = done else { continue };
            let mut rest = &blob.read()?[..];
            for (name, length) in listed {
                let file = rest.split_off(..length).expect("the job gave its length");
                let content = Content::of_image(file).expect("the compiler has checked it");
                let blob = materials.workshop.cache.keep(file)?;
                images.0.push(Part::new(files, model, name, content, blob));
            }
        }
        Ok(images)
    }

    /// Each image, with what its model's rules say about it.
    pub fn treat<'a>(&'a self, files: &[File<'a>]) -> Vec<(&'a Asset, Treatment<'a>)> {
        let treat = |model: &Treatment<'a>| Treatment {
            keep_path: false,
            nine_slice: None,
            ..model.clone()
        };
        self.0.iter().map(|image| (&image.asset, treat(files[image.whole].1))).collect()
    }

    pub fn sum_up(&self, files: &[File], report: &mut Report) {
        parts::sum_up(self.0.iter(), files, report, |count| match count {
            1 => "The image in it counts here.".into(),
            _ => format!("The {count} images in it count here."),
        });
    }
}
