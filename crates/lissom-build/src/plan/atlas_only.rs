//! Atlas pages with the sheets that other engines read.

use std::collections::BTreeMap;
use std::path::Path;

use lissom_disk::list;

use super::atlases::{self, PackedPage, Purpose};
use super::outcome::Plan;
use super::{Edition, File, Materials};
use crate::atlas::export::{self, Format};
use crate::atlas::{Layout, Placed};
use crate::error::{Error, Result};
use crate::image::ImageFormat;
use crate::job::as_typed;

pub(super) fn make(materials: &Materials, files: &[File], format: Format) -> Result<Edition> {
    let files: Vec<_> = files.iter().copied().filter(|(asset, _)| asset.may_be_image()).collect();
    let packed = atlases::pack(
        materials,
        files.iter().copied(),
        Purpose { formats: &[ImageFormat::Png], astc: false, sheets: Some(format) },
    )?;
    let mut edition = Edition::default();
    for pages in packed.pages.chunk_by(|a, b| a.atlas == b.atlas) {
        // An atlas that is named after a folder still lies beside the others.
        let name = pages[0].atlas.replace('/', "-");
        let images: Vec<_> = pages
            .iter()
            .map(|page| {
                format!("{}.{}", export::page_stem(&name, page.number), page.plain.extension)
            })
            .collect();
        let source = format!("the atlas {}", pages[0].atlas);
        for (page, image) in pages.iter().zip(&images) {
            edition.place(image.into(), &page.plain.blob, &source, false)?;
            edition.report_page(page, image, None);
        }
        for sheet in sheets(&name, pages, &images, format)? {
            edition.add_index(
                Path::new(&sheet.name),
                &materials.workshop.cache.keep(&sheet.bytes)?,
                &source,
            )?;
        }
    }

    let rest: Vec<_> = files.into_iter().filter(|(asset, _)| !packed.holds(asset)).collect();
    let outcomes =
        materials.carry_out("Encoding", rest.iter().map(|&file| (file, Plan::drop_in(file))))?;
    for ((asset, _), outcome) in rest.iter().zip(outcomes) {
        let refusal = packed.refused.get(asset.path.as_str());
        edition.report.notes.extend(
            refusal
                .filter(|_| outcome.warning.is_none())
                .map(|why| format!("{}: {why}", asset.path)),
        );
        edition.add(asset, &outcome.after(refusal), asset.relative.clone())?;
    }
    Ok(edition)
}

fn sheets(
    name: &str,
    pages: &[PackedPage],
    images: &[String],
    format: Format,
) -> Result<Vec<export::File>> {
    let members = || pages.iter().flat_map(|page| &page.members);
    let first = &pages[0].members[0];
    let odd = members().filter(|member| {
        member.file.1.scale != first.file.1.scale
            || member.measured.premultiplied != first.measured.premultiplied
    });
    let odd: Vec<_> = odd.map(|member| &member.file.0.path).collect();
    if !odd.is_empty() {
        return Err(Error::Settings(format!(
            "A sheet has one scale and one kind of alpha, but in the atlas {} these differ from {}:{}\nGive them an `atlas` of their own.",
            pages[0].atlas,
            first.file.0.path,
            list(odd.into_iter())
        )));
    }

    let frames: Vec<_> = members()
        .map(|member| export::Frame {
            name: frame_name(&member.file.0.path, format).to_owned(),
            nine_slice: member.nine_slice(),
        })
        .collect();
    let mut paths = BTreeMap::new();
    for (frame, path) in frames.iter().zip(members().map(|member| &member.file.0.path)) {
        if let Some(other) = paths.insert(&frame.name, path) {
            return Err(Error::Settings(format!(
                "{other} and {path} would both be the frame {}. Rename one of them.",
                frame.name
            )));
        }
    }
    let mut numbers = 0..;
    let renumber = |packed: &PackedPage| {
        let sprites = packed
            .page
            .sprites
            .iter()
            .zip(&mut numbers)
            .map(|(placed, sprite)| Placed { sprite, ..placed.clone() })
            .collect();
        crate::atlas::Page { sprites, ..packed.page }
    };
    let layout = Layout { pages: pages.iter().map(renumber).collect() };
    let (scale, premultiplied) = (as_typed(first.file.1.scale), first.measured.premultiplied);
    let atlas =
        export::Atlas { name, layout: &layout, images, frames: &frames, scale, premultiplied };
    format.write(&atlas).map_err(|error| Error::Settings(error.to_string()))
}

/// As each engine's own packer names them.
fn frame_name(path: &str, format: Format) -> &str {
    let stem = path
        .rsplit_once('.')
        .filter(|(_, extension)| !extension.contains('/'))
        .map_or(path, |(stem, _)| stem);
    if format == Format::Libgdx { stem.trim_end_matches(".9") } else { path }
}
