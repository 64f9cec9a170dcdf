//! Trees and lotus. Each grows from the origin.

use glam::{Vec2, Vec3, vec2};

use crate::brush::{Canvas, arc, oval};
use crate::palette::*;

fn turf(canvas: &mut Canvas, radius: f32) {
    canvas.bleed(vec2(6.0, 0.0), vec2(radius, 0.42 * radius), WILLOW.lerp(DAMP, 0.45), 0.3);
    for _ in 0..9 {
        let (root, lean) = (canvas.scatter(vec2(0.6, 0.25) * radius), canvas.between(-3.0, 3.0));
        canvas.taper(&[root, root + vec2(lean, -6.0)], [1.5, 0.4], PINE, 0.6);
    }
}

pub fn willow(canvas: &mut Canvas, height: f32) {
    turf(canvas, 40.0);
    let lean = canvas.between(-20.0, 20.0);
    let fork = vec2(lean, -0.45 * height);
    let boughs: Vec<_> = (0..8)
        .map(|bough| {
            let across = (bough as f32 / 3.5 - 1.0) * 0.42 + canvas.between(-0.04, 0.04);
            let rise = (0.55 - 1.3 * across * across) * canvas.between(0.72, 1.0);
            let tip = fork + vec2(across, -rise) * height;
            arc(fork, vec2(fork.x + 0.3 * across * height, tip.y - 0.12 * height), tip)
        })
        .collect();
    for bough in &boughs {
        let colour = SPRING.lerp(WILLOW, canvas.between(0.0, 0.7));
        canvas.bleed(bough[10] + vec2(0.0, 0.2 * height), vec2(0.14, 0.27) * height, colour, 0.55);
    }
    canvas.taper(
        &arc(Vec2::ZERO, vec2(-0.6 * lean, -0.25 * height), fork),
        [10.0, 5.0],
        INK.lerp(DARK_TIMBER, 0.5),
        1.2,
    );
    boughs.iter().for_each(|bough| canvas.taper(bough, [3.8, 0.7], INK, 0.85));
    for strand in 0..150 {
        let start = boughs[strand % 8][canvas.random.usize(5..11)] + canvas.scatter(vec2(7.0, 5.0));
        let out = (start.x - fork.x) * 0.2 + canvas.between(-9.0, 9.0);
        let length = (canvas.between(0.25, 0.68) * height).min(-start.y - 8.0);
        let path = arc(start, start + vec2(out, -9.0), start + vec2(out + 0.09 * length, length));
        let colour =
            [SPRING, WILLOW, SPRING.lerp(WILLOW, 0.5), WILLOW.lerp(PINE, 0.6), SPRING * 1.08]
                [strand % 5];
        canvas.taper(&path, [1.5, 0.6], colour, 0.75);
        for &at in &path[3..] {
            let at = at + canvas.scatter(vec2(1.8, 3.0));
            if canvas.random.bool() {
                canvas.dab(at, vec2(1.0, 2.6), colour, 0.65);
            }
        }
    }
}

/// Paints a bough and all that forks from it, and notes where the twigs end.
fn branch(canvas: &mut Canvas, from: Vec2, reach: Vec2, width: f32, tips: &mut Vec<Vec2>) {
    let kink = from + reach / 2.0 + reach.perp() * canvas.between(-0.3, 0.3);
    canvas.taper(
        &arc(from, kink, from + reach),
        [width, 0.65 * width],
        INK.lerp(DARK_TIMBER, 0.4),
        1.1,
    );
    if width < 4.0 {
        tips.push(from + reach);
    }
    for side in [-1.0, 1.0].into_iter().filter(|_| width > 1.9) {
        let turned = Vec2::from_angle(side * canvas.between(0.3, 0.8)).rotate(reach);
        let onwards = (turned - vec2(0.0, 0.12 * reach.length())) * canvas.between(0.6, 0.82);
        branch(canvas, from + reach, onwards, 0.62 * width, tips);
    }
}

/// A tree in leaf or in flower, from its palest colour to its deepest.
pub fn tree(canvas: &mut Canvas, height: f32, [pale, deep]: [Vec3; 2], leaf: Vec2) {
    turf(canvas, 0.3 * height);
    let (mut wood, mut tips) =
        (Canvas::new(canvas.size, canvas.origin, canvas.random.u64(..)), Vec::new());
    let trunk = vec2(canvas.between(-0.08, 0.08), -0.33) * height;
    branch(&mut wood, Vec2::ZERO, trunk, 7.0, &mut tips);
    for &tip in &tips {
        let colour = pale.lerp(deep, canvas.between(0.0, 0.4));
        canvas.bleed(tip, vec2(0.17, 0.13) * height, colour, 0.62);
    }
    canvas.paste(&wood, Vec2::ZERO);
    for &tip in &tips {
        for _ in 0..(height / 3.6) as usize {
            let away = canvas.scatter(vec2(0.17, 0.13));
            // Leaves are deeper on a cluster's underside.
            let depth = (0.35 + 3.0 * away.y + canvas.between(-0.45, 0.45)).clamp(-0.2, 1.0);
            let size = canvas.between(0.6, 1.2);
            canvas.dab(
                tip + away * height,
                leaf * size,
                pale.lerp(deep, depth).min(Vec3::ONE),
                0.75,
            );
        }
    }
    for _ in 0..14 {
        let fallen = canvas.scatter(vec2(0.34, 0.14) * height);
        canvas.dab(fallen, vec2(1.6, 1.0), pale.lerp(deep, 0.5), 0.7);
    }
}

pub fn bamboo(canvas: &mut Canvas) {
    turf(canvas, 30.0);
    canvas.bleed(vec2(0.0, -66.0), vec2(28.0, 36.0), MOSS.lerp(PINE, 0.3), 0.45);
    for cane in 0..8 {
        let (root, height) = (canvas.scatter(vec2(13.0, 5.0)), canvas.between(70.0, 112.0));
        let path = arc(root, root - vec2(0.0, 0.6 * height), vec2(2.6 * root.x, -height));
        let colour = WILLOW.lerp(PINE * 0.8, cane as f32 / 7.0);
        canvas.taper(&path, [2.0, 0.8], colour, 0.9);
        for leaf in 0..20 {
            let (from, angle) =
                (path[4 + leaf % 7] + canvas.scatter(vec2(7.0, 4.0)), canvas.between(0.2, 2.9));
            canvas.taper(&[from, from + 11.0 * Vec2::from_angle(angle)], [3.0, 0.4], colour, 0.8);
        }
    }
}

pub fn lotus(canvas: &mut Canvas) {
    canvas.bleed(vec2(0.0, 16.0), vec2(52.0, 22.0), PINE, 0.13);
    for _ in 0..24 {
        let (middle, radius) =
            (canvas.scatter(vec2(56.0, 24.0)) + vec2(0.0, 12.0), canvas.between(4.0, 11.0));
        let green = WILLOW.lerp(PINE, canvas.between(0.0, 0.9));
        canvas.wash(
            &oval(middle, vec2(radius, 0.52 * radius)),
            [green, green.lerp(SPRING, 0.5)],
            0.85,
        );
        canvas.dab(middle, vec2(1.1, 0.8), INK, 0.4);
    }
    for _ in 0..4 {
        let root = canvas.scatter(vec2(40.0, 16.0)) + vec2(0.0, 10.0);
        let cup = root - vec2(0.0, 8.0);
        canvas.line(&[root, cup], 0.5);
        for petal in [-4.5, 4.5, -1.6, 1.6] {
            let tip = cup + vec2(petal, -8.0 + 0.6 * f32::abs(petal));
            canvas.taper(&[cup, tip], [4.2, 2.0], BLOSSOM, 1.2);
            canvas.dab(tip, vec2(1.2, 1.4), ROUGE, 0.9);
        }
    }
}
