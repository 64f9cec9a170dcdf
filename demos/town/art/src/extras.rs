//! What is not on the map: banners, mist, the paper's edge and the buttons.

use std::f32::consts::TAU;

use anyhow::Result;
use glam::{Vec2, vec2};

use crate::Folder;
use crate::brush::{Canvas, arc, curve, oval};
use crate::noise::{cloudy, ramp};
use crate::palette::*;

pub fn write(folder: &Folder) -> Result<()> {
    for frame in 0..8 {
        folder.picture(&format!("air/banner-{frame}.png"), &banner(frame as f32 / 8.0))?;
    }
    (0..2).try_for_each(|seed| folder.picture(&format!("air/mist-{seed}.png"), &mist(seed)))?;
    folder.picture("screen/margin.png", &margin())?;
    folder.picture("screen/seal.png", &seal())?;
    ["move", "pave", "flip"]
        .into_iter()
        .try_for_each(|name| folder.picture(&format!("screen/{name}.png"), &button(name)))
}

/// It hangs from the middle of its top edge.
fn banner(phase: f32) -> Canvas {
    let mut canvas = Canvas::new([36, 48], [18, 0], 1);
    let at = |across: f32, down: f32| {
        vec2(across + down * 4.5 * (TAU * (0.8 * down - phase)).sin(), 1.0 + 42.0 * down)
    };
    let cloth =
        [curve(10, |down| at(-6.5, down)), vec![at(0.0, 0.88)], curve(10, |up| at(6.5, 1.0 - up))]
            .concat();
    canvas.wash(&cloth, [PAPER, LAMPLIGHT], 1.0);
    canvas.taper(&cloth, [2.6; 2], VERMILION, 1.1);
    for down in [0.2, 0.42, 0.64] {
        canvas.stroke(
            &[at(-2.6, down), at(2.6, down - 0.03), at(-1.5, down + 0.1), at(2.4, down + 0.1)],
            1.3,
            INK,
            0.9,
        );
    }
    canvas
}

fn mist(seed: u32) -> Canvas {
    let mut canvas = Canvas::new([400, 140], [200, 70], 0);
    canvas.cover(|at| {
        let inside = 1.0 - (at / vec2(198.0, 68.0)).length();
        (
            PAPER,
            ramp(0.0, 0.5, inside)
                * ramp(
                    0.2,
                    0.85,
                    0.55 * inside + 0.75 * cloudy(at / vec2(90.0, 20.0), 9 * seed) - 0.15,
                ),
        )
    });
    canvas
}

/// It is stretched over the screen, so that the painting runs out into bare paper.
fn margin() -> Canvas {
    let mut canvas = Canvas::new([480, 270], [240, 135], 0);
    canvas.cover(|at| {
        let out = (at / vec2(240.0, 135.0)).abs().powf(5.0).element_sum().powf(0.2);
        (PAPER, ramp(0.8, 1.1, out + 0.26 * (cloudy(at / vec2(56.0, 26.0), 4) - 0.5)))
    });
    canvas
}

/// The character for water, cut in a seal.
fn seal() -> Canvas {
    let mut canvas = Canvas::new([112, 112], [56, 56], 3);
    let corners = [(-50.0, -49.0), (49.0, -51.0), (51.0, 50.0), (-49.0, 50.0)].map(Vec2::from);
    canvas.fill(&corners, 1.3, |at, _| (VERMILION * 0.92, 0.8 + 0.3 * cloudy(at / 7.0, 2)));
    let strokes = [
        (vec![vec2(0.0, -38.0), vec2(1.0, 0.0), vec2(0.0, 37.0), vec2(-11.0, 29.0)], [9.0, 6.0]),
        (
            [
                vec![vec2(-36.0, -12.0)],
                arc(vec2(-13.0, -15.0), vec2(-19.0, 10.0), vec2(-38.0, 25.0)),
            ]
            .concat(),
            [8.0, 4.0],
        ),
        (arc(vec2(31.0, -26.0), vec2(22.0, -13.0), vec2(9.0, -6.0)), [9.0, 4.0]),
        (arc(vec2(4.0, -16.0), vec2(14.0, 14.0), vec2(38.0, 24.0)), [4.0, 10.0]),
    ];
    strokes.iter().for_each(|(path, widths)| canvas.taper(path, *widths, PAPER, 1.5));
    canvas
}

fn button(name: &str) -> Canvas {
    let mut canvas = Canvas::new([112, 112], [56, 56], 5);
    canvas.wash(&oval(Vec2::ZERO, Vec2::splat(47.0)), [WHITEWASH, PAPER], 0.96);
    canvas.taper(
        &curve(40, |t| 47.0 * Vec2::from_angle(2.0 + 0.96 * TAU * t)),
        [8.0, 2.0],
        INK,
        1.0,
    );
    let mut stroke = |points: &[Vec2], width: f32| canvas.stroke(points, width, INK, 1.2);
    match name {
        "move" => {
            stroke(
                &[(-19.0, -2.0), (-19.0, 22.0), (19.0, 22.0), (19.0, -2.0)].map(Vec2::from),
                4.0,
            );
            stroke(&[vec2(0.0, 22.0), vec2(0.0, 7.0)], 9.0);
            [-1.0, 1.0].into_iter().for_each(|side| {
                stroke(
                    &arc(vec2(0.0, -23.0), vec2(14.0 * side, -2.0), vec2(30.0 * side, -6.0)),
                    8.0,
                )
            });
        }
        "pave" => {
            for (at, half) in [(-22.0, 6.0), (-9.0, 10.0), (6.0, 14.0), (23.0, 18.0)] {
                let sway = 7.0 * f32::sin(at / 11.0);
                stroke(&[vec2(sway - half, at), vec2(sway + half, at)], 6.0 + half / 3.0);
            }
        }
        _ => {
            stroke(&[vec2(0.0, -27.0), vec2(0.0, 27.0)], 3.0);
            for side in [-1.0, 1.0] {
                stroke(
                    &[(9.0, -16.0), (29.0, 0.0), (9.0, 16.0), (9.0, -16.0)]
                        .map(|(x, y)| vec2(side * x, y)),
                    5.0,
                );
            }
        }
    }
    canvas
}
