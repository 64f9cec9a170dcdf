//! The GPUs of phones and tablets.

use super::{Words, score};

/// The hundreds are the generation, and the rest is the class within it.
pub(super) fn adreno(name: Words) -> Option<f32> {
    #[rustfmt::skip]
    const MODELS: &[(u32, u8)] = &[
        (0, 3), (300, 7), (320, 14), (400, 14), (418, 23), (430, 28),
        (500, 19), (508, 25), (530, 40), (540, 46),
        (600, 28), (612, 32), (615, 41), (618, 45), (620, 50), (630, 55), (640, 62), (650, 72), (660, 78),
        (700, 22), (710, 56), (720, 66), (725, 80), (740, 88), (750, 93),
        (800, 48), (810, 58), (820, 85), (830, 97), (840, 100),
    ];
    // Laptops have an X, and gaming handhelds an A.
    if name.word(0) == "x" || name.has(&["cx"]) {
        return Some(88.0);
    }
    if name.word(0) == "a" && name.number() < Some(100) {
        return Some(score(&[(0, 45), (20, 70), (30, 88)], name.number()?));
    }
    match name.number().filter(|&model| model >= 100)? {
        model @ ..900 => Some(score(MODELS, model)),
        later => Some(score(&[(0, 55), (10, 66), (20, 90), (30, 100)], later % 100)),
    }
}

/// One design comes with anything from one core to two dozen, which the name may give.
pub(super) fn mali(name: Words) -> Option<f32> {
    const PER_DOUBLING: f32 = 14.0;
    let model = name.number_after(&["g", "t"]).or(name.number())?;
    let is_g = name.number_after(&["g"]).is_some();
    // Each gives a score, and the number of cores that it is for.
    let (base, usual_cores) = match model {
        _ if !is_g => {
            (score(&[(0, 4), (600, 12), (760, 19), (800, 16), (860, 21), (880, 27)], model), None)
        }
        // Since 2025: a generation, and a word for the class.
        ..30 if name.has(&["ultra"]) => (100.0, None),
        ..30 if name.has(&["premium"]) => (90.0, None),
        ..30 => (74.0 + 4.0 * model as f32, None),
        30..50 => (15.0, None),
        50..52 => (25.0, Some(4)),
        52..57 => (29.0, Some(2)),
        57..60 => (37.0, Some(2)),
        60..70 => (50.0, Some(4)),
        70..72 => (38.0, Some(8)),
        72..76 => (46.0, Some(12)),
        76 => (60.0, Some(10)),
        77 => (68.0, Some(9)),
        78..100 => (75.0, Some(14)),
        // From 2021: the hundreds are the class, and the rest goes up by five a year.
        _ => {
            let years = ((model % 100) as f32 - 10.0).max(0.0) / 5.0;
            let (base, cores) = super::step(
                &[(0, (32.0, 1)), (5, (50.0, 4)), (6, (64.0, 4)), (7, (78.0, 7)), (9, (86.0, 12))],
                model / 100,
            );
            (base + 4.0 * years, Some(cores))
        }
    };
    let cores = name.number_after(&["mc", "mp"]).filter(|&cores| cores > 0);
    let doublings =
        cores.zip(usual_cores).map_or(0.0, |(has, usual)| (has as f32 / usual as f32).log2());
    Some(base + PER_DOUBLING * doublings.clamp(-2.0, 2.0))
}

/// Up to Series 9, letters and a number. Since then, a letter for the generation, and then XE, XM
/// or XT for the class.
pub(super) fn powervr(name: Words) -> Option<f32> {
    let lettered = (0..12).find_map(|place| match name.word(place).as_bytes() {
        [generation @ b'a'..=b'z', b'x', class, ..] => Some((generation - b'a', *class)),
        _ => None,
    });
    if let Some((generation, class)) = lettered {
        let base = match class {
            b't' => 60.0,
            b'm' => 34.0,
            _ => 20.0,
        };
        return Some(base + 7.0 * f32::from(generation));
    }
    let series = score(&[(0, 5), (6000, 15), (7000, 18), (9000, 28)], name.number()?);
    Some(series + if name.has(&["gt", "gm"]) { 9.0 } else { 0.0 })
}

/// The hundreds are the class, and the tens the generation.
pub(super) fn xclipse(name: Words) -> Option<f32> {
    Some(score(
        &[(0, 45), (530, 60), (540, 64), (550, 68), (900, 80), (940, 90), (950, 95)],
        name.number()?,
    ))
}

pub(super) fn maleoon(name: Words) -> Option<f32> {
    Some(score(&[(0, 58), (910, 72), (920, 80), (930, 85)], name.number()?))
}

/// From the K1 on, the renderer string seldom says which.
pub(super) fn tegra(name: Words) -> Option<f32> {
    Some(match name.word(0) {
        "2" | "3" | "4" => 10.0,
        "k" => 32.0,
        "x" | "orin" => 50.0,
        _ => 40.0,
    })
}

pub(super) fn apple(name: Words) -> Option<f32> {
    if let Some(generation) = name.number_after(&["m"]) {
        return Some(88.0 + 4.0 * generation as f32);
    }
    // Those with an X or a Z are about a generation ahead.
    Some(apple_chip(name.number_after(&["a"])?.saturating_add(name.has(&["x", "z"]).into())))
}

/// The score of an A-series chip, for its CPU and GPU alike.
pub(in crate::tier) fn apple_chip(number: u32) -> f32 {
    #[rustfmt::skip]
    const CHIPS: &[(u32, u8)] = &[
        (0, 8), (7, 15), (8, 21), (9, 30), (10, 38), (11, 50), (12, 60), (13, 68),
        (14, 80), (15, 85), (16, 90), (17, 95), (18, 100),
    ];
    score(CHIPS, number)
}
