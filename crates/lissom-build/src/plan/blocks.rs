//! Groups an atlas's sprites by the ASTC block size that they can bear.
//!
//! A page has one block size, so its hardest sprite would set the memory of all. But a page for
//! each of the 14 sizes would cost draw calls, so a size gets pages only where that saves enough.

use std::cmp::Reverse;

use super::Materials;
use super::atlases::Member;
use crate::astc::Block;
use crate::error::Result;

/// What one more group must save in GPU memory: this many bytes, and a fiftieth of the atlas.
const GROUP_COST_BYTES: f32 = 32_000.0;

/// A sprite that only just passes alone may fail among neighbours, and take its whole page with it.
const MARGIN: f32 = 0.5;

type Groups<'a> = Vec<(Option<Block>, Vec<Member<'a>>)>;

pub(super) fn group<'a>(materials: &Materials, members: Vec<Member<'a>>) -> Result<Groups<'a>> {
    let (mut waiting, mut plain): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|member| member.measured.block.is_some());
    let mut groups = Groups::new();
    while let Some(block) = largest_worth_a_group(&waiting) {
        // Error is not monotone in block size, and alignment fills out a sprite's last blocks. So
        // each candidate is tried again, just as it will lie in the page.
        let is_candidate =
            |member: &Member| member.measured.block.is_some_and(|own| own.area() >= block.area());
        let retry = |member: &Member<'a>| {
            let mut measure = member.measure.clone();
            if let Some((options, _)) = &mut measure.astc {
                options.blocks.retain(|other| other.area() <= block.area());
                options.quality += MARGIN;
                measure.aligned_to = options.blocks.contains(&block).then_some(block);
            }
            measure
        };
        let retries: Vec<_> =
            waiting.iter().filter(|member| is_candidate(member)).map(retry).collect();
        let results = materials.workshop.run("Measuring", &retries)?;
        for (member, result) in
            waiting.iter_mut().filter(|member| is_candidate(member)).zip(results)
        {
            member.measured.block = result.ok().and_then(|(measured, _)| measured.ok()?.block);
        }
        plain.extend(waiting.extract_if(.., |member| member.measured.block.is_none()));
        groups.push((
            Some(block),
            waiting.extract_if(.., |member| member.measured.block == Some(block)).collect(),
        ));
    }
    groups.push((None, plain));
    groups.retain(|(_, members)| !members.is_empty());
    Ok(groups)
}

/// The first size of the cheapest way to cut the sprites, in order of block area, into groups.
fn largest_worth_a_group(members: &[Member]) -> Option<Block> {
    let pixels_at = |block| {
        members
            .iter()
            .filter(|member| member.measured.block == Some(block))
            .map(|member| member.measured.sprite.kept.map_or(1, |kept| kept.area()))
            .sum::<usize>()
    };
    let mut sizes: Vec<_> = Block::ALL
        .into_iter()
        .map(|block| (block, pixels_at(block) as f32))
        .filter(|(_, pixels)| *pixels > 0.0)
        .collect();
    sizes.sort_by_key(|(block, _)| Reverse(block.area()));
    let bytes = |pixels: f32, block: Block| pixels * Block::BYTES as f32 / block.area() as f32;
    let group_cost = GROUP_COST_BYTES
        + sizes.iter().map(|&(block, pixels)| bytes(pixels, block)).sum::<f32>() / 50.0;

    // For the sizes from each position on: the least cost, and the block of their first group.
    let mut best = vec![(0.0, None); sizes.len() + 1];
    for first in (0..sizes.len()).rev() {
        let ending_at = |last: usize| {
            let pixels = sizes[first..=last].iter().map(|(_, pixels)| pixels).sum();
            (group_cost + bytes(pixels, sizes[last].0) + best[last + 1].0, Some(sizes[last].0))
        };
        best[first] = (first..sizes.len()).map(ending_at).min_by(|a, b| a.0.total_cmp(&b.0))?;
    }
    best[0].1
}
