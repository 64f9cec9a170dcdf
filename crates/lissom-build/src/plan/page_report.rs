//! Shares an atlas page out among its sprites, for the report.

use super::atlases::PackedPage;
use super::outcome::Outcome;
use super::{Edition, rounded_down};
use crate::atlas::export;
use crate::job::ImageFacts;
use crate::report::PageReport;

impl Edition {
    /// Reports a page that has been placed, and its sprites, each with its share of the bytes.
    pub(super) fn report_page(
        &mut self,
        packed: &PackedPage,
        output: &str,
        astc_output: Option<&str>,
    ) {
        let PackedPage { page, plain, astc, .. } = packed;
        let name = export::page_stem(packed.atlas, packed.number);
        let areas = page.sprites.iter().map(|placed| {
            placed
                .cutout
                .pieces
                .iter()
                .map(|piece| piece.in_sprite.area() * usize::from(!placed.duplicate))
                .sum()
        });
        let areas: Vec<usize> = areas.collect();
        let covered: usize = areas.iter().sum();

        let mut before = 0;
        for (position, (member, area)) in packed.members.iter().zip(areas).enumerate() {
            // Shares are cut from the running sum, so that they add up exactly.
            let weight = if covered == 0 { usize::from(position == 0) } else { area };
            let share = |bytes: u64| {
                bytes * (before + weight) as u64 / covered.max(1) as u64
                    - bytes * before as u64 / covered.max(1) as u64
            };
            let part_of = |whole: &Outcome| {
                let mut part = whole.clone();
                (part.blob.len, part.blob.zipped_len) =
                    (share(whole.blob.len), share(whole.blob.zipped_len));
                part.image = part.image.map(|image| ImageFacts {
                    logical_size: member.measured.logical_size,
                    size: [
                        member.measured.sprite.width as u32,
                        member.measured.sprite.height as u32,
                    ],
                    scores: image.scores.get(position).copied().into_iter().collect(),
                    gpu_bytes: share(image.gpu_bytes),
                    ..image
                });
                part
            };
            let mut sprite = part_of(plain);
            let kept = member
                .measured
                .exactness
                .as_ref()
                .map(|why| format!(" Its pixels are kept, as {why}."));
            sprite.reason =
                format!("In the atlas page {name}. {}{}", sprite.reason, kept.unwrap_or_default());
            if member.measure.astc.is_some() && astc_output.is_none() {
                sprite.reason +=
                    " It has no ASTC, as it must stay exact or no allowed block size passes.";
            }
            let row = self.add_row(member.file.0, &sprite, output.to_owned());
            (row.atlas, row.pictures) = (Some(name.clone()), None);
            astc_output.inspect(|output| row.note_astc(&part_of(astc), (*output).to_owned()));
            before += weight;
        }

        self.report.pages.push(PageReport {
            name,
            atlas: packed.atlas.to_owned(),
            output: output.to_owned(),
            width: page.width as u32,
            height: page.height as u32,
            sprites: page.sprites.len(),
            occupancy: rounded_down(covered as f32 / (page.width * page.height) as f32),
            bytes: plain.blob.len,
            block: astc.image.as_ref().and_then(|image| Some(image.blocks?.0)),
            preview: None,
            picture: None,
        });
    }
}
