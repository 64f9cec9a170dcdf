//! Capitals and digits in brush strokes, so that the town needs no font file on any platform.

use lissom::art::{FontMetrics, GlyphSource};
use lissom::{FontId, Pixels, Rgba, Scene, Vec2};

use crate::Result;

/// Each letter, then its strokes. A point is two digits, x and y, on a grid on which capitals are 8
/// tall. A stroke that starts with `~` curves through the middles of its sides.
const ALPHABET: &str = "A083068 1555|B0008 ~00505404 ~04646808|C~615000085867|D0008 ~00606808|\
    E0008 0050 0444 0858|F0008 0050 0444|G~615000086864 3464|H0008 6068 0464|I0008|J~40481806|\
    K0008 5005 2368|L0008 0858|M0800 0046 8046 8088|N0008 0068 6068|O~300008686030|P0008 ~00606505|\
    Q~300008686030 4679|R0008 ~00505404 2468|S~5140000355581807|T0060 3038|U~000508686560|\
    V0038 6038|W0028 4228 4268 8068|X0068 6008|Y0034 6034 3438|Z0060 6008 0868|0~200008585020|\
    12002 2028|2~0110505408 0858|3~0110505424 ~2454581807|4400666 4048|55010 1004 ~041353581807|\
    6~40000858540405|70050 5028|8~200004545020 ~240408585424|9~185850000453|,1709|.0708";
const CAPITAL: f32 = 8.0;
/// On the same grid: the gap between letters, and a stroke's half-width where it starts and ends.
const GAP: f32 = 2.9;
const PRESSURE: [f32; 2] = [0.72, 0.44];
const STEPS_IN_A_CURVE: u8 = 6;

const INK: Rgba = [38, 40, 50, 255];
const PAPER: Rgba = [247, 241, 228, 255];

struct Brush {
    /// Logical units to a step of the grid.
    step: f32,
    /// How far a rim of paper reaches out from the ink, in steps.
    rim: f32,
}

/// Adds a font whose capitals are `height` tall, with a rim of paper if it is to lie on the town.
pub fn add(scene: &mut Scene, height: f32, has_rim: bool) -> Result<FontId> {
    let brush = Brush { step: height / CAPITAL, rim: if has_rim { 1.5 } else { 0.0 } };
    let resolution = if has_rim { crate::controls::ZOOMS[1].sqrt() } else { 1.0 };
    let metrics = FontMetrics { line_height: 1.9 * height, baseline: 1.45 * height, resolution };
    Ok(scene.add_drawn_font(brush, metrics)?)
}

fn strokes(letter: char) -> Vec<Vec<Vec2>> {
    let entry =
        ALPHABET.split('|').find_map(|entry| entry.strip_prefix(letter.to_ascii_uppercase()));
    let stroke = |text: &str| {
        let point = |&[x, y]: &[u8; 2]| Vec2::new((x - b'0').into(), (y - b'0').into());
        let points: Vec<_> =
            text.trim_matches('~').as_bytes().as_chunks().0.iter().map(point).collect();
        if text.starts_with('~') { curve(&points) } else { points }
    };
    entry.unwrap_or_default().split_whitespace().map(stroke).collect()
}

fn curve(points: &[Vec2]) -> Vec<Vec2> {
    let mut curve = vec![points[0]];
    for (at, three) in points.windows(3).enumerate() {
        let (from, bend) = (curve[curve.len() - 1], three[1]);
        let to = if at + 3 == points.len() { three[2] } else { bend.midpoint(three[2]) };
        let along =
            (1..=STEPS_IN_A_CURVE).map(|step| f32::from(step) / f32::from(STEPS_IN_A_CURVE));
        curve.extend(along.map(|along| from.lerp(bend, along).lerp(bend.lerp(to, along), along)));
    }
    curve
}

fn width(strokes: &[Vec<Vec2>]) -> f32 {
    strokes.iter().flatten().map(|point| point.x).reduce(f32::max).unwrap_or(1.5)
}

/// How far a point is outside the ink of a stroke.
fn distance(stroke: &[Vec2], point: Vec2) -> f32 {
    let from_side = |(at, side): (usize, &[Vec2])| {
        let (run, from) = (side[1] - side[0], point - side[0]);
        let along = (from.dot(run) / run.length_squared().max(1e-6)).clamp(0.0, 1.0);
        let lifted = (at as f32 + along) / (stroke.len() - 1) as f32;
        from.distance(run * along) - PRESSURE[0] - (PRESSURE[1] - PRESSURE[0]) * lifted
    };
    stroke.windows(2).enumerate().map(from_side).fold(f32::MAX, f32::min)
}

impl GlyphSource for Brush {
    fn advance(&mut self, letter: char) -> Option<f32> {
        Some((width(&strokes(letter)) + GAP) * self.step)
    }

    fn draw(&mut self, letter: char, outline: bool, pixel_ratio: f32) -> Option<(Pixels, Vec2)> {
        let strokes = strokes(letter);
        if strokes.is_empty() || (outline && self.rim == 0.0) {
            return None;
        }
        let (reach, colour) = if outline { (self.rim, PAPER) } else { (0.0, INK) };
        let (step_px, origin) = (self.step * pixel_ratio, Vec2::new(-GAP / 2.0, CAPITAL));
        let margin = 1.0 + reach + 1.0 / step_px;
        let corner = ((-origin - margin) * step_px).floor();
        let size = ((Vec2::new(width(&strokes), CAPITAL + 1.0) - origin + margin) * step_px
            - corner)
            .ceil();
        let pixels = picture(size, |at| {
            let point = (corner + at) / step_px + origin;
            let outside =
                strokes.iter().map(|stroke| distance(stroke, point)).fold(f32::MAX, f32::min);
            ((outside - reach) * step_px, colour)
        });
        Some((pixels.ok()?, corner))
    }
}

/// Paints a shape, given each pixel's distance outside it and its colour.
pub fn picture(size: Vec2, shape: impl Fn(Vec2) -> (f32, Rgba)) -> Result<Pixels> {
    let [width, height] = size.as_uvec2().to_array();
    let pixel = |at: u32| {
        let (outside, [red, green, blue, alpha]) =
            shape(Vec2::new((at % width) as f32, (at / width) as f32) + 0.5);
        [red, green, blue, (f32::from(alpha) * (0.5 - outside).clamp(0.0, 1.0)) as u8]
    };
    Ok(Pixels::from_rgba([width, height], (0..width * height).flat_map(pixel).collect())?)
}
