//! Packs and encodes the atlases that the rules ask for.

use std::collections::{BTreeMap, BTreeSet};

use super::outcome::{Outcome, Plan, untouchable};
use super::{File, Materials, blocks};
use crate::astc::{self, Block};
use crate::atlas::{self, DoesNotFit, Page, export};
use crate::error::{Error, Result};
use crate::image::ImageFormat;
use crate::job::{Encode, ImageInput, LayOut, Measure, Measured, Pixels, PlainRecipe};
use crate::settings::{AtlasSettings, OTHER_ATLASES};
use crate::survey::Asset;

/// What the pages are for.
#[derive(Clone, Copy)]
pub(super) struct Purpose {
    pub formats: &'static [ImageFormat],
    pub astc: bool,
    /// The sheets that will describe them, if not the manifest.
    pub sheets: Option<export::Format>,
}

/// An image that goes into an atlas.
#[derive(Clone)]
pub(super) struct Member<'a> {
    pub file: File<'a>,
    pub measure: Measure<'a>,
    pub measured: Measured,
}

pub(super) struct PackedPage<'a> {
    pub atlas: &'a str,
    /// Its number among the atlas's pages.
    pub number: usize,
    pub page: Page,
    /// One for each of the page's sprites.
    pub members: Vec<Member<'a>>,
    pub plain: Outcome,
    pub astc: Outcome,
}

#[derive(Default)]
pub(super) struct Packed<'a> {
    pub pages: Vec<PackedPage<'a>>,
    members: BTreeSet<&'a str>,
    /// The images that cannot join their atlas, each with a sentence on why.
    pub refused: BTreeMap<&'a str, String>,
}

/// Sprites that can share pages: of one atlas, blended one way, in one size of block.
struct Group<'a> {
    atlas: &'a str,
    block: Option<Block>,
    members: Vec<Member<'a>>,
    options: atlas::Options,
}

pub(super) fn pack<'a>(
    materials: &Materials,
    files: impl Iterator<Item = File<'a>>,
    purpose: Purpose,
) -> Result<Packed<'a>> {
    let mut packed = Packed::default();
    let mut groups = Vec::new();
    for ((atlas, _), members) in measure(materials, files, purpose, &mut packed.refused)? {
        packed.members.extend(members.iter().map(|member| member.file.0.path.as_str()));
        for (block, members) in blocks::group(materials, members)? {
            groups.push(Group {
                atlas,
                block,
                members,
                options: options(settings(materials, atlas), block, purpose)?,
            });
        }
    }

    packed.pages = encode(materials, &groups, purpose)?;
    // Sprites were tried upright. Turned, one meets the blocks differently, and may fail its page.
    let lost_astc =
        |page: &&PackedPage| page.members[0].measured.block.is_some() && !page.astc.is_new;
    let unlucky: BTreeSet<_> =
        packed.pages.iter().filter(lost_astc).map(|page| page.atlas).collect();
    if !unlucky.is_empty() {
        groups.iter_mut().for_each(|group| group.options.rotate &= !unlucky.contains(group.atlas));
        packed.pages = encode(materials, &groups, purpose)?;
    }
    Ok(packed)
}

fn encode<'a>(
    materials: &Materials,
    groups: &[Group<'a>],
    purpose: Purpose,
) -> Result<Vec<PackedPage<'a>>> {
    let lay_out = |group: &Group| LayOut {
        sprites: group.members.iter().map(|member| member.measured.sprite).collect(),
        options: group.options,
    };
    let layouts =
        materials.workshop.run("Packing", &groups.iter().map(lay_out).collect::<Vec<_>>())?;
    let mut pages = Vec::new();
    for (group, layout) in groups.iter().zip(layouts) {
        let layout = layout
            .map_err(|fault| Error::Settings(format!("The atlas {} {fault}", group.atlas)))?
            .0;
        let too_large = |misfit: DoesNotFit| {
            Error::Settings(format!("{} {misfit}", group.members[misfit.sprite].file.0.path))
        };
        pages.extend(layout.map_err(too_large)?.pages.into_iter().map(|page| (group, page)));
    }

    let plans = pages.iter().flat_map(|(group, page)| {
        plans(group, page, purpose).map(|plan| (group.members[0].file, plan))
    });
    let outcomes = materials.carry_out("Encoding pages", plans)?;
    let mut packed = Vec::<PackedPage>::new();
    if materials.workshop.shard.is_some() {
        return Ok(packed);
    }
    for ((group, page), [plain, astc]) in
        pages.into_iter().zip(outcomes.as_chunks().0.iter().cloned())
    {
        if let Some(warning) = &plain.warning {
            return Err(Error::Settings(format!("A page of the atlas {} {warning}", group.atlas)));
        }
        let number = packed
            .last()
            .filter(|last| last.atlas == group.atlas)
            .map_or(0, |last| last.number + 1);
        let members =
            page.sprites.iter().map(|placed| group.members[placed.sprite].clone()).collect();
        packed.push(PackedPage { atlas: group.atlas, number, page, members, plain, astc });
    }
    Ok(packed)
}

pub(super) fn settings(materials: &Materials, atlas: &str) -> AtlasSettings {
    let tables = &materials.settings.atlases;
    tables.get(atlas).or(tables.get(OTHER_ATLASES)).copied().unwrap_or_default()
}

/// The members of each atlas, the premultiplied ones apart.
fn measure<'a>(
    materials: &Materials,
    files: impl Iterator<Item = File<'a>>,
    purpose: Purpose,
    refused: &mut BTreeMap<&'a str, String>,
) -> Result<BTreeMap<(&'a str, bool), Vec<Member<'a>>>> {
    let (mut wanted, mut jobs) = (Vec::new(), Vec::new());
    for file @ (asset, treatment) in
        files.filter(|file| file.0.is_image() && untouchable(*file).is_none())
    {
        let Some(atlas) = treatment.atlas else { continue };
        if let Some(&(sheet, _)) = asset.page_of.first() {
            refused.insert(
                &asset.path,
                format!("It joins no atlas, as it is a page of {}.", materials.assets[sheet].path),
            );
            continue;
        }
        let AtlasSettings { trim, extrude, .. } = settings(materials, atlas);
        let input = ImageInput::shown(asset, treatment, treatment.scale)
            .scaling_all(purpose.sheets.is_some());
        let has_astc = purpose.astc && !treatment.astc.blocks.is_empty();
        let astc = has_astc.then(|| {
            (astc::Options { mipmaps: false, ..treatment.astc.clone() }, treatment.premultiply)
        });
        jobs.push(Measure {
            input,
            trim,
            has_nine_slice: treatment.nine_slice.is_some(),
            extrude: extrude.into(),
            astc,
            aligned_to: None,
        });
        wanted.push((atlas, file));
    }

    let mut atlases = BTreeMap::<_, Vec<_>>::new();
    let results = materials.workshop.run("Measuring", &jobs)?;
    for (((atlas, file), measure), result) in wanted.into_iter().zip(jobs).zip(results) {
        match result.map(|(measured, _)| measured) {
            Ok(Ok(measured)) => atlases
                .entry((atlas, measured.premultiplied))
                .or_default()
                .push(Member { file, measure, measured }),
            Ok(Err(why)) => {
                drop(refused.insert(&file.0.path, format!("It joins no atlas, as {why}.")))
            }
            Err(fault) => {
                drop(refused.insert(&file.0.path, format!("It joins no atlas, as it {fault}")))
            }
        }
    }
    Ok(atlases)
}

fn options(
    settings: AtlasSettings,
    block: Option<Block>,
    purpose: Purpose,
) -> Result<atlas::Options> {
    let options = atlas::Options {
        max_side: settings.max_size.into(),
        padding: settings.padding.into(),
        extrude: settings.extrude.into(),
        rotate: settings.rotate,
        block: block.map_or([1, 1], |block| block.size().into()),
        power_of_two: settings.power_of_two,
        ..Default::default()
    };
    purpose
        .sheets
        .map_or(Ok(options), |format| format.options(options))
        .map_err(|error| Error::Settings(error.to_string()))
}

/// The plans for a page and for its ASTC. The highest floor of any sprite holds for all.
fn plans<'a>(group: &'a Group, page: &'a Page, purpose: Purpose) -> [Plan<'a>; 2] {
    let members = || page.sprites.iter().map(|placed| &group.members[placed.sprite]);
    let pixels = Pixels::AtlasPage {
        page,
        inputs: members().map(|member| member.measure.input.clone()).collect(),
        options: group.options,
    };
    let treatments = || members().map(|member| member.file.1);
    let quality = treatments().map(|treatment| treatment.quality).fold(0.0, f32::max);
    let astc = group.block.map_or(Plan::NOTHING, |block| {
        let first = group.members[0].file.1;
        let blocks = first
            .astc
            .blocks
            .iter()
            .copied()
            .filter(|other| other.area() <= block.area())
            .collect();
        let options = astc::Options { quality, blocks, ..first.astc.clone() };
        Plan::Encode(Encode::Astc {
            pixels: pixels.clone(),
            options,
            premultiply: first.premultiply,
        })
    });
    [Plan::Encode(Encode::Plain(pixels, PlainRecipe { quality, formats: purpose.formats })), astc]
}

impl Packed<'_> {
    /// Whether an image is in some page.
    pub fn holds(&self, asset: &Asset) -> bool {
        self.members.contains(asset.path.as_str())
    }
}

impl Member<'_> {
    pub fn nine_slice(&self) -> Option<[u32; 4]> {
        self.file.1.nine_slice.or(self.measured.borders)
    }
}
